format_version: 1
name: random-district
description: A random European district of 2 to 25 signalised junctions, with crossings and bus lines, for 15 minutes.
generate: { kind: district, seed: 1 }
