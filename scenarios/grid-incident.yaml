format_version: 1
name: grid-incident
description: A 4 x 4 grid with busy traffic and a road slowed to a crawl for 15 minutes.
generate:
  kind: grid
  rows: 4
  columns: 4
  demand: incident
