format_version: 1
name: corridor
description: An arterial of five coordinated signals with side streets and a bus line, for an hour.
sumocfg: ../networks/corridor/corridor.sumocfg
