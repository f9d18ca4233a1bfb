format_version: 1
name: junction
description: One four-leg junction with crossings, pedestrians and a bus line, for 30 minutes.
sumocfg: ../networks/junction/junction.sumocfg
