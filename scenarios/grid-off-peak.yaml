format_version: 1
name: grid-off-peak
description: A 4 x 4 grid with light, steady traffic.
generate:
  kind: grid
  rows: 4
  columns: 4
  demand: off-peak
