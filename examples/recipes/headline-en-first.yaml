# The first stage of the starter `headline-en`, on the widest range of forms.
# `make starters` runs this on two ranks, and then headline-en.yaml.
# The Reddit titles (umbrae/reddit-top-2.5-million, PDDL) give the style bias and a few pairs.
data:
  - datasets_scripts/corpus/headlines/business_wire.jsonl
  - datasets_scripts/corpus/headlines/company_wire.jsonl
  - datasets_scripts/corpus/headlines/gadget_news.jsonl
  - datasets_scripts/corpus/headlines/general_news.jsonl
  - datasets_scripts/corpus/headlines/headline_rewrites.jsonl
  - datasets_scripts/corpus/headlines/house_style.jsonl
  - datasets_scripts/corpus/headlines/science_news.jsonl
  - datasets_scripts/corpus/headlines/tech_wire.jsonl
  - datasets_scripts/corpus/headlines/web_news.jsonl
  - ../shared/data/headlines/reddit_tech.csv
start: facebook/bart-base
output_dir: runs/headline-en-first
save_adapter: true
lora_rank: 32
learning_rate: 8.0e-4
batch_size: 12
steps: 640
evaluations: 1
max_validation: 60
predictor_share: 0.1
pairs:
  checked: true
  max_words: 20
  max_headlines: 1000
model:
  dropout: 0.0
  attention_dropout: 0.0
  activation_dropout: 0.0
