data:
- styled2t-data
evaluations: 1
lora_rank: 2
model:
  planner_dim: 8
save_adapter: true
start: bart
steps: 4
trainer:
  bf16: false
  save_steps: 2
