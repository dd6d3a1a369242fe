data:
- datasets_scripts/corpus/edited
start: runs/copy-en
seed: 0
rehearse: true
licences: {}
model:
  dropout: 0.0
lora_rank: 32
save_adapter: true
learning_rate: 0.0006
epochs: null
steps: 600
stop_at: null
minutes: null
decay: true
trainer: {}
evaluations: 1
max_validation: 8
style: null
ablation: null
mark_repeats: true
layout: null
standard_attributes: false
phrasebook: tonewright/starters/copy-en/phrasebook.csv
ranker: tonewright/starters/copy-en/ranker.json
own_words: a after also an and are as at available be by can choice choose come comes
  contains designed finished flavoured for from get go good got has have hello here
  holds if in intended is it its itself just lend lends look looking made meant meet
  mind need of offered one or pick plus re reach ready s say scented sizes something
  suit suited suits take that the their themselves there these they thing this to
  too try turn ve want weighs well when which while with you
graph_min_products: 3
graph_back_off: true
per_style: 4
reference_rate: 0.25
swap_rate: 0.2
max_rare_words: null
repeat: {}
learn_only: {}
pseudo_start: 0.5
pseudo_every: 40
pseudo_length: null
pseudo_perplexity: null
pseudo_coverage: 0.95
