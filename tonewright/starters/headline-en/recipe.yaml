data:
- datasets_scripts/corpus/headlines/edited_business.jsonl
- datasets_scripts/corpus/headlines/edited_openings.jsonl
- datasets_scripts/corpus/headlines/edited_sport.jsonl
- datasets_scripts/corpus/headlines/edited_tech.jsonl
- datasets_scripts/corpus/headlines/edited_world.jsonl
- ../shared/data/headlines/reddit_tech.csv
start: facebook/bart-base
seed: 0
rehearse: true
licences: {}
model:
  dropout: 0.1
  attention_dropout: 0.0
  activation_dropout: 0.0
  candidates: 6
  min_score: 0.0
lora_rank: 32
save_adapter: true
learning_rate: 0.0008
epochs: null
steps: 900
stop_at: null
minutes: 4.0
decay: true
trainer:
  dataloader_num_workers: 2
  disable_tqdm: true
  save_steps: 2000
evaluations: 1
max_validation: 100
pairs:
  max_words: 24
  max_headlines: 0
  min_count: 30
title_case: null
batch_size: 64
predictor_share: 0.1
loosen: 0.8
