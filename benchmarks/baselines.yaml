# Every baseline beside tmrl, on three of RESCO's networks and on Jinan. Run it on a quiet machine, since it times the training,
# from a folder that holds RESCO's folders for these networks:
#
#   signalctl import cityflow roadnet_3_4.json anon_3_4_jinan_real.json --out jinan
#   signalctl batch PATH/TO/benchmarks/baselines.yaml --out baselines
#
# `--set sensing=ideal`, with another `--out`, gives every agent the simulator's view, as in the baselines' papers.
scenarios:
  - cologne1/cologne1.sumocfg
  - cologne8/cologne8.sumocfg
  - ingolstadt7/ingolstadt7.sumocfg
  - {source: jinan/scenario.yaml, set: {name: jinan}}
agents: [shipped, actuated, max-pressure, sotl, webster, advanced-mp, adaptive, tmrl]
seeds: 5
training: {seeds: 3, steps: 360000, validation_seeds: 1}  # 100 episodes of an hour
methods:
  - idqn
  - ippo
  - mplight
  - colight
  - {method: tmrl, name: tmrl fine-tuned, start_from: tmrl}
