# German copy in two voices, from T5. docs/transformers.md has the results.
#   tonewright train styled2t --config examples/recipes/copy-de.yaml
# The texts are model-written sentences, filled in with made-up products.
data: examples/produkte.jsonl
licences: {produkte.jsonl: apache-2.0}
start: google-t5/t5-small
output_dir: runs/copy-de
layout: listing
lora_rank: 32
learning_rate: 2.0e-3
per_style: 4
steps: 450
reference_rate: 0.25
swap_rate: 0.6
evaluations: 1
model:
  sampled_vocabulary: 4000
  pseudo_weight: 0.0  # every product has a text in each voice
  dropout_rate: 0.0
