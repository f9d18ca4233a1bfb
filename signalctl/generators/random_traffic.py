"""Random traffic: who drives, where they go, and how many of them make the load that was asked for."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import geometric_mean
from xml.etree.ElementTree import Element

from signalctl.design.stages import Signal, left_turns
from signalctl.design.streets import Movement, Node, Road
from signalctl.design.sumo_files import element
from signalctl.design.traffic import flow, route_choice
from signalctl.generators.capacity import Flows, Following, best_split, yielding_share
from signalctl.generators.draws import Draws
from signalctl.generators.random_streets import JUNCTION_WIDTH_M, SIDE_STREET_PRIORITY

FLEET = "fleet"
RAREST_TRIP = 0.003  # share of an entry's traffic
MOST_TURNS = 3
PERIOD_S = 240
LANE_ENTRY_PER_HOUR = 1500
UNSIGNALISED_SATURATION = 0.5

Trip = tuple[Movement, ...]
Demand = dict[Trip, float]  # vehicles per hour


def random_fleet(draws: Draws) -> tuple[Element, Following]:
    """Cars with a few buses and trucks. Half of all fleets stay close to SUMO's default driver."""
    if draws.chance(0.5):
        sigma, tau, gap_m, length_m = 0.5, 1.0, draws.choice((1.5, 2.5)), draws.uniform(4.3, 5)
    else:
        sigma, tau = draws.uniform(0.1, 0.7), draws.uniform(1, 1.5)
        gap_m, length_m = draws.uniform(1, 3), draws.uniform(4, 5.5)
    buses, trucks = draws.choice((0, 0.01, 0.03)), draws.choice((0, 0.02, 0.06))
    driver = {"sigma": sigma, "tau": tau, "minGap": gap_m, "speedDev": draws.uniform(0.05, 0.15)}
    types = [
        element("vType", (), id="car", length=length_m, probability=1 - buses - trucks, **driver),
        element("vType", (), id="bus", vClass="bus", probability=buses, **driver),
        element("vType", (), id="truck", vClass="truck", probability=trucks, **driver),
    ]
    following = Following(tau + 0.5 * sigma + 2 * (buses + trucks), length_m + gap_m + 7 * buses + 2 * trucks)
    return element("vTypeDistribution", types, id=FLEET), following


def random_demand(nodes: list[Node], draws: Draws) -> Demand:
    """Trips from every entry, in proportions that favour major roads and sometimes a left turn."""
    turning = {road: _turning_shares(road, draws) for node in nodes for road in node.incoming}
    minor_share, unevenness = draws.log_uniform(0.25, 1), draws.uniform(0.1, 0.6)
    demand: Demand = {}
    for road in (road for node in nodes if not node.movements for road in node.outgoing):
        importance = {SIDE_STREET_PRIORITY: 0.12, 2: minor_share}.get(road.priority, 1)
        per_hour = 300 * road.lanes * importance * draws.lognormvariate(0, unevenness)
        demand |= {trip: per_hour * share for trip, share in _trips(road, turning, (), 1)}
    return demand


def _turning_shares(road: Road, draws: Draws) -> dict[Movement, float]:
    weights = {}
    for movement in road.movements:
        weight = {"straight": 1, "right": 0.22, "left": 0.17, "back": 0.015}[movement.turn]
        if movement.turn == "left" and draws.chance(0.25 if movement.has_own_lanes else 0.06):
            weight = 0.8
        attraction = movement.target.priority**1.5 * len(movement.lanes) ** 0.5
        weights[movement] = weight * attraction * draws.lognormvariate(0, 0.45)
    return {movement: weight / sum(weights.values()) for movement, weight in weights.items()}


def _trips(
    road: Road, turning: dict[Road, dict[Movement, float]], trip: Trip, share: float
) -> Iterator[tuple[Trip, float]]:
    if not road.movements:
        yield trip, share
    for movement, part in turning[road].items():
        longer = (*trip, movement)
        turns = sum(step.turn != "straight" for step in longer)
        if share * part > RAREST_TRIP and turns <= MOST_TURNS and movement not in trip:
            yield from _trips(movement.target, turning, longer, share * part)


def flows_of(demand: Demand) -> Flows:
    flows: dict[Movement, float] = defaultdict(float)
    for trip, per_hour in demand.items():
        for movement in trip:
            flows[movement] += per_hour
    return flows


def scaled(demand: Demand, targets: dict[Signal, float], cycle_s: int, following: Following) -> Demand:
    """Bring each signal near its target degree of saturation, then the fullest one onto it."""
    signal_at = {node: signal for signal in targets for node in signal.nodes}
    passes = {trip: [signal_at[m.source.end] for m in trip if m.source.end in signal_at] for trip in demand}
    used = list(flows_of(demand))
    blocks = {road: signal for node, signal in signal_at.items() for road in node.incoming if road.start in signal_at}
    for each_signal in (True,) * 5 + (False,) * 5:
        flows = flows_of(demand)
        room = {s: target / best_split(s, cycle_s, flows, following)[1] for s, target in targets.items()}
        if not each_signal:
            room = dict.fromkeys(room, min(room.values()))
        limits = {m: _room_outside_signals(m, m.source.end in signal_at, flows, following) for m in used}
        for block, signal in blocks.items():
            for movement, storage_room in _room_in_block(block, cycle_s, flows, following):
                limits[movement] = min(limits.get(movement, math.inf), targets[signal] * storage_room)
        # Saturation grows faster than flow where turns yield, so whole steps would overshoot.
        demand = {
            trip: per_hour
            * min(geometric_mean([room[s] for s in passes[trip]] or [1]) ** 0.7, *(limits[m] for m in trip))
            for trip, per_hour in demand.items()
        }
    return demand


def _room_outside_signals(movement: Movement, signalised: bool, flows: Flows, following: Following) -> float:
    """By how much a movement may grow before its road, or its wait for a gap, is the bottleneck instead of a signal."""
    road = movement.source
    room = LANE_ENTRY_PER_HOUR * road.lanes / sum(flows[other] for other in road.movements)
    if signalised or not (road.priority == SIDE_STREET_PRIORITY or movement.turn == "left"):
        return room
    major = [other for other in road.end.movements if other.source.priority > SIDE_STREET_PRIORITY]
    capacity = 0.5 * following.lane_per_hour(movement) * yielding_share(movement, [*major], flows)
    return min(room, UNSIGNALISED_SATURATION * capacity / flows[movement])


def _room_in_block(road: Road, cycle_s: int, flows: Flows, following: Following) -> Iterator[tuple[Movement, float]]:
    """A road between two signals must store a cycle's worth of those who turn into it, and of those who turn left."""
    lane_per_hour = (road.start.distance_m(road.end) - JUNCTION_WIDTH_M) / following.spacing_m * 3600 / cycle_s
    turning_in = [m for m in road.start.movements if m.target is road and m.turn != "straight"]
    for movements, lanes in ((turning_in, road.lanes), (left_turns([road]), 1)):
        if per_hour := sum(flows[movement] for movement in movements):
            yield from ((movement, lanes * lane_per_hour / per_hour) for movement in movements)


def arrivals(demand: Demand, duration_s: int, draws: Draws) -> list[Element]:
    """Each entry's routes, then its flows. They swell and ebb about their mean, together and each in its own way."""
    by_entry: dict[str, dict[tuple[Road, ...], float]] = defaultdict(dict)
    for trip, per_hour in demand.items():
        by_entry[trip[0].source.start.id][(trip[0].source, *(movement.target for movement in trip))] = per_hour
    periods = max(2, round(duration_s / PERIOD_S))
    common = _wave(periods, draws.uniform(0, 0.3), draws)
    own_swing = draws.uniform(0.05, 0.35)
    waves = {entry: _wave(periods, own_swing, draws) for entry in by_entry}
    # Vehicles that start along a street, as from its driveways, may pass no advance loop.
    driveway_share = draws.pick({0.0: 70, 0.35: 30})
    anywhere = {entry: draws.chance(driveway_share) for entry in by_entry}
    times = pairwise(duration_s * period // periods for period in range(periods + 1))
    return [route_choice(entry, routes) for entry, routes in by_entry.items()] + [
        flow(
            entry, begin_s, end_s, sum(routes.values()) * common[period] * waves[entry][period], FLEET, anywhere[entry]
        )
        for period, (begin_s, end_s) in enumerate(times)
        for entry, routes in by_entry.items()
    ]


def _wave(periods: int, swing: float, draws: Draws) -> list[float]:
    start = draws.uniform(0, math.tau)
    return [1 + swing * math.sin(start + math.tau * period / periods) for period in range(periods)]
