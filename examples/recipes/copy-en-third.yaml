# The third stage of the starter `copy-en`, after copy-en-second.yaml.
# It sets the luxury voice further apart from the formal one on lists of specifications.
data: corpus
learn_only:
  casual: datasets_scripts/corpus/products/house_style.jsonl
  luxury: datasets_scripts/corpus/products/flowing_luxury.jsonl
start: runs/copy-en-second
output_dir: runs/copy-en-third
save_adapter: true
learning_rate: 5.0e-4
steps: 160
evaluations: 1
max_validation: 20
swap_rate: 0.4
