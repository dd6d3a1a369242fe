data:
- datasets_scripts/corpus/headlines/desk_style.jsonl
- ../shared/data/headlines/reddit_tech.csv
start: runs/headline-en-first
seed: 0
rehearse: true
model:
  min_score: -0.5
lora_rank: 32
save_adapter: true
learning_rate: 0.0006
epochs: null
steps: 480
stop_at: null
minutes: null
decay: true
trainer: {}
evaluations: 1
max_validation: 100
pairs:
  checked: true
  max_words: 24
  max_headlines: 100
title_case: null
batch_size: 12
predictor_share: 0.3
loosen: 0.6
