"""The wide family of small networks that policies train on."""

from pathlib import Path
from typing import Any

from signalctl.design.streets import Road
from signalctl.design.sumo_files import element
from signalctl.design.sumo_network import write_scenario
from signalctl.design.traffic import pedestrians
from signalctl.generators.capacity import best_split
from signalctl.generators.draws import Draws
from signalctl.generators.random_signals import random_signals
from signalctl.generators.random_streets import Town
from signalctl.generators.random_traffic import Demand, arrivals, flows_of, random_demand, random_fleet, scaled
from signalctl.generators.recipes import Built, Load, RandomRecipe

LOADS: dict[Load, int] = {"light": 45, "moderate": 22, "heavy": 18, "oversaturated": 15}
# The fullest lane's degree of saturation, under the best fixed split of the network's own programs.
SATURATION = {"light": (0.2, 0.55), "moderate": (0.55, 0.78), "heavy": (0.78, 0.97), "oversaturated": (1.05, 1.3)}
INCIDENT_SHARE = 0.15


def build_random(recipe: RandomRecipe, folder: Path) -> Built:
    draws = Draws(recipe.seed)
    # Drawn even when given, so that one seed is the same town at every load.
    drawn_load = draws.pick(LOADS)
    load = recipe.load or drawn_load
    town, demand = _town_with_traffic(draws)
    signals = random_signals(town.signalised, draws)
    fleet, following = random_fleet(draws)

    cycle_s, saturation = draws.choice((60, 72, 90, 90, 90, 110)), draws.uniform(*SATURATION[load])
    targets = {signal: saturation * min(1, draws.uniform(0.85, 1.1)) for signal in signals}
    targets[draws.choice(signals)] = saturation
    demand = scaled(demand, targets, cycle_s, following)
    flows = flows_of(demand)
    for signal in signals:
        signal.greens_s = [round(green_s) for green_s in best_split(signal, cycle_s, flows, following)[0]]
        signal.offset_s = draws.randrange(cycle_s)

    walkers = [
        walk
        for node in town.signalised
        if node.crossings
        for walk in pedestrians(node, recipe.duration_s, per_hour=draws.log_uniform(30, 300))
    ]
    busy_roads = list(dict.fromkeys(movement.target for trip in demand for movement in trip))
    incidents = [_incident(busy_roads, recipe.duration_s, draws)] if draws.chance(INCIDENT_SHARE) else []
    traffic = [fleet, *walkers, *arrivals(demand, recipe.duration_s, draws)]
    # Now and then netconvert splits a corner's pavement in two, which leaves one walk without a way.
    lenient = [element("ignore-route-errors", value="true")] if walkers else []
    programs = [signal.program() for signal in signals]
    sumocfg = write_scenario(folder, "random", town.nodes, programs, traffic, recipe.duration_s, options=lenient)
    return Built(sumocfg, incidents, load)


def _town_with_traffic(draws: Draws) -> tuple[Town, Demand]:
    """One-way streets can cut a junction off. Such a town is drawn again."""
    while True:
        town = Town(draws)
        demand = random_demand(town.nodes, draws)
        used = {movement.source for trip in demand for movement in trip}
        if all(sum(road in used for road in node.incoming) > 1 for node in town.signalised):
            return town, demand


def _incident(roads: list[Road], duration_s: int, draws: Draws) -> dict[str, Any]:
    """A closed lane or a slow road."""
    begin_s = round(draws.uniform(0.15, 0.5) * duration_s)
    times = {"begin_s": begin_s, "end_s": begin_s + round(draws.uniform(0.15, 0.35) * duration_s)}
    spare_lanes = [lane for road in roads for lane in _spare_lanes(road)]
    if spare_lanes and draws.chance(0.6):
        return {"lane": draws.choice(spare_lanes), **times, "closed": True}
    return {"edge": draws.choice(roads).edges[0], **times, "speed_m_s": round(draws.uniform(1.5, 4), 1)}


def _spare_lanes(road: Road) -> list[str]:
    """The lanes that no route depends on."""
    ways = [{to for _, to in movement.links} for movement in road.start.movements if movement.target is road]
    ways += [set(movement.lanes) for movement in road.movements]
    spare = [lane for lane in range(road.lanes) if not road.pieces and {lane} not in ways]
    return [f"{road.edges[0]}_{lane + road.sidewalk}" for lane in spare]
