data:
- datasets_scripts/corpus/woven/edited.jsonl
- datasets_scripts/corpus/woven/rows.jsonl
start: runs/copy-en
seed: 0
rehearse: true
licences: {}
model: {}
lora_rank: 32
save_adapter: true
learning_rate: 0.0003
epochs: null
steps: 200
stop_at: null
minutes: 10.0
decay: true
trainer: {}
evaluations: 1
max_validation: 8
style: null
ablation: null
mark_repeats: true
layout: null
standard_attributes: false
phrasebook: null
ranker: tonewright/starters/copy-en/ranker.json
graph_min_products: 3
graph_back_off: true
per_style: 2
reference_rate: 0.25
swap_rate: 0.3
max_rare_words: null
repeat:
  datasets_scripts/corpus/woven/edited.jsonl: 8
learn_only: {}
pseudo_start: 0.5
pseudo_every: 40
pseudo_length: null
pseudo_perplexity: null
pseudo_coverage: 0.95
own_words: a also an and are as at available because both by choose comes come contains
  cut designed doing finished for from go got grab has have hello here holds
  if in intended is it its itself just keep know lends ll long look made meant measures
  meet of offered offers on one or pack pick planning plus re reach ready s say
  since sizes so suit suited suits take that the their them there these they
  this to too try ve wear weighs when which while whose with you your
