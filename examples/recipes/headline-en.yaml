# The starter that ships in the package: the second stage, after headline-en-first.yaml.
# It narrows the model to the forms that an editor would print.
data:
  - datasets_scripts/corpus/headlines/desk_style.jsonl
  - ../shared/data/headlines/reddit_tech.csv
start: runs/headline-en-first
output_dir: runs/headline-en
save_adapter: true
learning_rate: 6.0e-4
batch_size: 12
steps: 480
evaluations: 1
max_validation: 100
predictor_share: 0.3
pairs:
  checked: true
  max_words: 24
  max_headlines: 100
model:
  min_score: -0.5  # below it, a rewrite is more often unusable than usable
