format_version: 1
name: random
description: A small random town for 20 minutes. `train --networks N` draws N of them; `--set generate.seed=N` picks one.
generate: { kind: random, seed: 1 }
