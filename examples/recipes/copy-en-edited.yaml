# After copy-en.yaml: a short round on the model's own best candidates, and on corrected ones.
data:
  - datasets_scripts/corpus/woven/edited.jsonl
  - datasets_scripts/corpus/woven/rows.jsonl
repeat:
  datasets_scripts/corpus/woven/edited.jsonl: 8
start: runs/copy-en
output_dir: runs/copy-en-edited
save_adapter: true
learning_rate: 3.0e-4
per_style: 2
steps: 200
reference_rate: 0.25
evaluations: 1
max_validation: 8
ranker: tonewright/starters/copy-en/ranker.json
# The words that a text may add. Verbs that suit only some goods, such as "plug" and "slip", are
# left out, since readers found most of their uses wrong.
# So is "makes": a vendor may only sell.
own_words: >-
  a also an and are as at available because both by choose comes come contains cut designed
  doing finished for from go got grab has have hello here holds if in intended is it
  its itself just keep know lends ll long look made meant measures meet of offered offers
  on one or pack pick planning plus re reach ready s say since sizes so suit suited
  suits take that the their them there these they this to too try ve wear weighs when which
  while whose with you your
