format_version: 1
name: random-arterial
description: A random US arterial of one to five dual-ring signals, under its own coordinated plan, for 15 minutes.
generate: { kind: arterial, seed: 1 }
