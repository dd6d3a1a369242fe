# The starter that ships in the package: the last stage, after copy-en-third.yaml.
# It adds specification lists, attributes with many values, and facts mined from descriptions.
data:
  - datasets_scripts/corpus/products/catalogue_rows.jsonl
  - datasets_scripts/corpus/products/flowing_luxury.jsonl
  - datasets_scripts/corpus/products/house_style.jsonl
learn_only:
  luxury:
    - datasets_scripts/corpus/products/catalogue_rows.jsonl
    - datasets_scripts/corpus/products/flowing_luxury.jsonl
repeat:
  datasets_scripts/corpus/products/catalogue_rows.jsonl: 3
start: runs/copy-en-third
output_dir: runs/copy-en
save_adapter: true
learning_rate: 6.0e-4
steps: 400
evaluations: 1
max_validation: 20
swap_rate: 0.3
pseudo_every: 100
