format_version: 1
name: grid
description: A 4 x 4 grid with a morning and an evening peak in opposite directions.
generate:
  kind: grid
  rows: 4
  columns: 4
  demand: two-peak
