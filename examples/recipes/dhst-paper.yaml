# The paper's choices. It took five GPU-hours on 60,000 headlines. Name your data on the command line:
#   accelerate launch examples/run_dhst.py examples/recipes/dhst-paper.yaml headlines.csv
# The paper gives no learning rate, batch size or number of style inputs; those are ours.
start: facebook/bart-base
output_dir: runs/dhst-paper
lora_rank: null
learning_rate: 5.0e-5
epochs: 20
batch_size: 32
predictor_share: 0.1
loosen: 0.0
trainer:
  gradient_accumulation_steps: 2
pairs:
  paraphraser: tuner007/pegasus_paraphrase
  back_off: false
model:
  dropout: 0.1
  memory: pooled
  label_memory: false
  style_layers: 6
  style_inputs: 5
  hidden_dim: 768
  train_code: sampled
  category_loss: distance
  predictor_loss: reverse
  predictor_gold: 0.0
  loss_unit: text
  quantiser_weight: 0.5
  category_weight: 0.5
  gamma: 0.3
  structure_temperature: 1.0
  candidates: 3
  varied_openings: false
  ranker: FacebookAI/roberta-base
  guard: false
