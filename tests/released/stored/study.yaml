format_version: 1
scenarios:
  - {source: city/city.sumocfg, set: {name: downtown, end_s: 40}}
agents: [shipped, policies/q-learning]
seeds: [1]
set: {warmup_s: 5}
sweep:
  rules.min_green_s: [7]
timeout_s: 600
