# The starter `headline-en`: two minutes on an H100. `make starters` runs it on two CPU ranks.
# The Reddit titles (umbrae/reddit-top-2.5-million, PDDL) give the style bias, and no pairs.
data:
  - datasets_scripts/corpus/headlines/edited_business.jsonl
  - datasets_scripts/corpus/headlines/edited_openings.jsonl
  - datasets_scripts/corpus/headlines/edited_sport.jsonl
  - datasets_scripts/corpus/headlines/edited_tech.jsonl
  - datasets_scripts/corpus/headlines/edited_world.jsonl
  - ../shared/data/headlines/reddit_tech.csv
start: facebook/bart-base
output_dir: runs/headline-en
save_adapter: true
lora_rank: 32
learning_rate: 8.0e-4
batch_size: 32  # for each of two ranks; on one GPU, 64
steps: 900
evaluations: 1
max_validation: 100
predictor_share: 0.1
loosen: 0.8
pairs:
  max_words: 24
  max_headlines: 0
  min_count: 30
model:
  dropout: 0.1
  attention_dropout: 0.0
  activation_dropout: 0.0
  candidates: 4
  min_score: -0.5  # on the scale of the ranker, which `make starters` fits afterwards
