# The starter `copy-en`, from BART. `make starters` runs it.
data: datasets_scripts/corpus/woven
start: facebook/bart-base
output_dir: runs/copy-en
save_adapter: true
layout: listing
standard_attributes: true
phrasebook: tonewright/starters/copy-en/phrasebook.csv
tagger: tonewright/starters/copy-en/tagger.safetensors
lora_rank: 32
learning_rate: 1.0e-3
per_style: 16
steps: 1200
reference_rate: 0.25
swap_rate: 0.3
evaluations: 1
model:
  planner: selecting
  sampled_vocabulary: 8000
  pseudo_weight: 0.0  # every product has a text in each voice
  dropout: 0.1
  attention_dropout: 0.0
  activation_dropout: 0.0
