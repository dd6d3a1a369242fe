# After copy-en.yaml: one pass over texts whose sentence shapes hold for any product.
data: datasets_scripts/corpus/edited
start: runs/copy-en
output_dir: runs/copy-en-edited
save_adapter: true
learning_rate: 6.0e-4
per_style: 4
steps: 600
reference_rate: 0.25
swap_rate: 0.2
evaluations: 1
max_validation: 8
ranker: tonewright/starters/copy-en/ranker.json
phrasebook: tonewright/starters/copy-en/phrasebook.csv
tagger: tonewright/starters/copy-en/tagger.safetensors
model:
  dropout: 0.0
# The words that a text may add. Verbs that suit only some goods, such as "wear" and "pack", are left
# out, since a small model misplaces them. So is "makes": a vendor may only sell.
own_words: >-
  a after also an and are as at available be by can choice choose come comes contains designed
  finished flavoured for from get go good got has have hello here holds if in intended is it its
  itself just lend lends look looking made meant meet mind need of offered one or pick plus re reach
  ready s say scented sizes something suit suited suits take that the their themselves there
  these they thing this to too try turn ve want weighs well when which while with you
