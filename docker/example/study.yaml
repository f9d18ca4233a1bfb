scenarios: [junction, corridor]
agents: [shipped, max-pressure, adaptive]
seeds: 5
set:
  end_s: 900
sweep:
  demand_scale: [0.8, 1.0]
