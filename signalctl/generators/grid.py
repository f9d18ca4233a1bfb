"""A grid of identical junctions, each with a left, a through and a right lane on four legs."""

import random
from collections import Counter
from itertools import pairwise, product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from signalctl.design.stages import Signal, ahead_and_right, left_turns, stage
from signalctl.design.streets import Node, Road
from signalctl.design.sumo_network import write_scenario
from signalctl.design.traffic import Route, flow, route_choice
from signalctl.generators.lanes import connect
from signalctl.generators.recipes import Built, GridRecipe

SPEED_M_S, PLATOON_SPEED_M_S = 13.89, 12.0
CYCLE_S, THROUGH_GREEN_S, LEFT_GREEN_S = 90, 25, 10  # the rest is four clearances of 5 s
HEADINGS = {"east": 0, "north": 90, "west": 180, "south": 270}
TURN_SHARE = 0.25
ROUTES_PER_STREAM = 150

# Every trip zigzags in two headings, and so is a shortest path. As many of a stream's vehicles turn into a road as
# out of it, so every road carries what an entry does and the load is the same at any size of grid.
STREAMS = list(product(("north", "south"), ("east", "west")))
MORNING, EVENING = ("south", "east"), ("north", "west")
# Vehicles per hour of one stream at one entry. Each entry feeds two streams.
OFF_PEAK, BUSY, WITH_PEAK, ACROSS_PEAK, AGAINST_PEAK = 110, 210, 360, 190, 130
PEAK_STRENGTH = (0.5, 1.0, 1.0, 1.0, 0.5, 0.0)  # through each half of a two-peak run

JUNCTIONS_PER_INCIDENT = 16
INCIDENT_SPEED_M_S = 1.0


def build_grid(recipe: GridRecipe, folder: Path) -> Built:
    rng = random.Random(recipe.seed)
    nodes = _streets(recipe)
    junctions = [node for node in nodes if node.movements]
    entries = [node.outgoing[0] for node in nodes if not node.movements]
    signals = [_signal(node, recipe.spacing_m) for node in junctions]
    programs = [signal.program() for signal in signals]
    sumocfg = write_scenario(folder, "grid", nodes, programs, _traffic(recipe, entries, rng), recipe.duration_s)
    return Built(sumocfg, _incidents(recipe, junctions, rng) if recipe.demand == "incident" else [])


def _streets(recipe: GridRecipe) -> list[Node]:
    """Junction r1c1 is the north-west one. Rows and columns 0 and n + 1 are the ends of the streets."""
    rows, columns = range(recipe.rows + 2), range(recipe.columns + 2)
    streets = [[(row, column) for column in columns] for row in rows[1:-1]]
    streets += [[(row, column) for row in rows] for column in columns[1:-1]]
    nodes = {
        (row, column): Node(f"r{row}c{column}", column * recipe.spacing_m, (rows[-1] - row) * recipe.spacing_m)
        for street in streets
        for row, column in street
    }
    for street in streets:
        for a, b in pairwise(street):
            Road(nodes[a], nodes[b], 3, SPEED_M_S)
            Road(nodes[b], nodes[a], 3, SPEED_M_S)
    for node in nodes.values():
        for road in node.incoming:
            if road.exits():
                connect(road, left_lanes=1, right_lanes=1, fan_out=False)
    return list(nodes.values())


def _heads(road: Road, heading: str) -> bool:
    return round(road.start.bearing_deg(road.end)) == HEADINGS[heading]


def _signal(node: Node, spacing_m: float) -> Signal:
    east_west = [road for road in node.incoming if road.start.y == node.y]
    north_south = [road for road in node.incoming if road.start.x == node.x]
    stages = [stage(turns(axis)) for axis in (east_west, north_south) for turns in (ahead_and_right, left_turns)]
    # Neighbours run together if a platoon's middle then meets green, and else half a cycle apart like a chessboard.
    late_s = (spacing_m / PLATOON_SPEED_M_S + THROUGH_GREEN_S / 2) % CYCLE_S
    alternate = THROUGH_GREEN_S < late_s <= THROUGH_GREEN_S + CYCLE_S / 2
    black = round((node.x + node.y) / spacing_m) % 2
    return Signal([node], stages, [THROUGH_GREEN_S, LEFT_GREEN_S] * 2, offset_s=alternate * black * CYCLE_S // 2)


def _traffic(recipe: GridRecipe, entries: list[Road], rng: random.Random) -> list[Element]:
    choices, streams = [], {}
    for entry, stream in product(entries, STREAMS):
        if any(_heads(entry, heading) for heading in stream):
            name = f"{entry.start.id}.{'-'.join(stream)}"
            streams[name] = stream
            first_turn = "left" if any(_heads(entry.exits()[-1], heading) for heading in stream) else "right"
            routes = Counter(_zigzag(entry, first_turn, rng) for _ in range(ROUTES_PER_STREAM))
            choices.append(route_choice(name, routes))
    periods = 2 * len(PEAK_STRENGTH) if recipe.demand == "two-peak" else 1
    times = pairwise(recipe.duration_s * period // periods for period in range(periods + 1))
    return choices + [
        flow(name, begin_s, end_s, _per_hour(recipe, stream, period))
        for period, (begin_s, end_s) in enumerate(times)
        for name, stream in streams.items()
    ]


def _zigzag(entry: Road, next_turn: str, rng: random.Random) -> Route:
    route = [entry]
    while route[-1].movements:
        turn = "straight"
        if rng.random() < TURN_SHARE:
            turn, next_turn = next_turn, "left" if next_turn == "right" else "right"
        route.append(next(movement.target for movement in route[-1].movements if movement.turn == turn))
    return tuple(route)


def _per_hour(recipe: GridRecipe, stream: tuple[str, str], period: int) -> float:
    if recipe.demand != "two-peak":
        return OFF_PEAK if recipe.demand == "off-peak" else BUSY
    is_evening, step = divmod(period, len(PEAK_STRENGTH))
    favoured, opposite = (EVENING, MORNING) if is_evening else (MORNING, EVENING)
    peak = {favoured: WITH_PEAK, opposite: AGAINST_PEAK}.get(stream, ACROSS_PEAK)
    return OFF_PEAK + PEAK_STRENGTH[step] * (peak - OFF_PEAK)


def _incidents(recipe: GridRecipe, junctions: list[Node], rng: random.Random) -> list[dict[str, Any]]:
    """Traffic crawls on a few approaches, each for a quarter of the run."""
    incidents = []
    for node in rng.sample(junctions, max(1, len(junctions) // JUNCTIONS_PER_INCIDENT)):
        begin_s = round(rng.uniform(0.2, 0.4) * recipe.duration_s)
        times = {"begin_s": begin_s, "end_s": begin_s + recipe.duration_s // 4}
        incidents.append({"edge": rng.choice(node.incoming).edges[0], **times, "speed_m_s": INCIDENT_SPEED_M_S})
    return incidents
