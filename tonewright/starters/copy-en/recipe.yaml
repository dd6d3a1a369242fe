data:
- datasets_scripts/corpus/products/catalogue_rows.jsonl
- datasets_scripts/corpus/products/flowing_luxury.jsonl
- datasets_scripts/corpus/products/house_style.jsonl
start: runs/copy-en-third
seed: 0
rehearse: true
model: {}
lora_rank: 32
save_adapter: true
learning_rate: 0.0006
epochs: null
steps: 400
stop_at: null
minutes: null
decay: true
trainer: {}
evaluations: 1
max_validation: 20
style: null
ablation: null
mark_repeats: true
graph_min_products: 3
graph_back_off: true
per_style: 2
swap_rate: 0.3
max_rare_words: null
repeat:
  datasets_scripts/corpus/products/catalogue_rows.jsonl: 3
learn_only:
  luxury:
  - datasets_scripts/corpus/products/catalogue_rows.jsonl
  - datasets_scripts/corpus/products/flowing_luxury.jsonl
pseudo_start: 0.5
pseudo_every: 100
pseudo_length: null
pseudo_perplexity: null
pseudo_coverage: 0.95
