# The paper's own choices. Give it your data:
#   accelerate launch examples/run_styled2t.py examples/recipes/styled2t-paper.yaml DATA
# The paper trains on Chinese; for that, pass --from with a Chinese BART such as fnlp/bart-base-chinese.
data: corpus
start: facebook/bart-base
output_dir: runs/styled2t-paper
ablation: null  # or a name from Table 6, such as w/o-Graph

model:
  planner_dropout: 0.0
  planner_hints: false
  planner_sees_style: false
  group_values: false
  train_plan: predicted
  style_layers: 6
  style_in_decoder: false
  loss_unit: text
  centre_distance: mean
mark_repeats: false
graph_min_products: 1
graph_back_off: false

lora_rank: null
learning_rate: 1.0e-4
decay: false
per_style: 8
epochs: 10  # the paper gives no figure
swap_rate: 0

pseudo_start: 0
pseudo_every: 1
pseudo_length: [60, 160]  # these two limits suit Chinese characters; for other text, set them to null
pseudo_perplexity: 50
pseudo_coverage: 0.95
