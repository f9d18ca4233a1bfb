"""A design's streets and volumes, as the records of [Network], [Nodes], [Links] and [Lanes]."""

import math
from collections.abc import Iterator
from itertools import count, pairwise

from signalctl.design.defaults import Completed
from signalctl.design.demand import pedestrians_per_hour
from signalctl.design.layout import LEG_M, Place
from signalctl.design.legs import Leg
from signalctl.design.model import Design, Lane
from signalctl.design.names import HEADINGS, TURNS
from signalctl.design.streets import Point, bearing_deg
from signalctl.importers.utdf.export.document import Cell, Value
from signalctl.importers.utdf.lanes import SHARES_LEFT, SHARES_RIGHT
from signalctl.importers.utdf.streets import BEND, CHANNELISED, CONTROL, SIGN

EDGE = 1
Records = Iterator[tuple[Cell, Value]]


def street_records(done: Completed, ids: dict[str, int], plan: str | None) -> Records:
    design, places = done.design, done.layout.places
    network = {"UTDFVERSION": 8, "Metric": int(design.units == "metric"), "HV": design.trucks / 100, "PHF": 1}
    for record, value in (network | {"DefFlow": design.drivers.saturation_flow}).items():
        yield Cell("Network", 0, record), value
    unused = (number for number in count(1) if number not in ids.values())
    chains: dict[Leg, list[tuple[int, Point]]] = {}  # the nodes from a leg's junction outwards
    for place in places.values():
        kind = _code(CONTROL, place.junction.controlled_by)
        yield from _node(ids[place.name], kind, place.junction.at or (0, 0), place.name)
    for leg in (leg for place in places.values() for leg in place.legs.values() if leg not in chains):
        line = _line(design, leg)
        nodes = [ids[leg.junction], *(next(unused) for _ in line[2:])]
        nodes.append(ids[leg.far.junction] if leg.far else next(unused))
        chains[leg] = chain = list(zip(nodes, line, strict=True))
        if leg.far:
            chains[leg.far] = chain[::-1]
        for node, at in chain[1 : -1 if leg.far else None]:
            yield from _node(node, EDGE if node == nodes[-1] else BEND, at)
        leaving = done.layout.outbound.get(leg)
        lanes_out = len(leg.far.lanes) if leg.far else leaving.lanes if leaving else 0
        for step, (near, far) in enumerate(pairwise(chain)):
            inwards = leg.heading if not step else _heading(far[1], near[1])
            outwards = leg.far.heading if leg.far and far == chain[-1] else _heading(near[1], far[1])
            yield from _link(far, near, inwards, leg, len(leg.lanes))
            yield from _link(near, far, outwards, leg.far or leg, lanes_out)
    neighbours = {leg: chain[1][0] for leg, chain in chains.items()}
    periods = _periods(design, plan)
    for place in places.values():
        for movement in place.movements:
            for record, cell in _lane_group(design, place, movement, neighbours, periods).items():
                if cell is not None:
                    yield Cell("Lanes", ids[place.name], record, movement), cell


def pedestrian_calls(done: Completed, ids: dict[str, int], plan: str | None) -> Records:
    periods = _periods(done.design, plan)
    for signal in done.signals:
        for number, phase in signal.timing.phases.items():
            if walks := [signal.locate(name) for name in phase.crosswalks]:
                people = sum(_people(place, heading, periods) for place, heading in walks)
                yield Cell("Phases", ids[signal.name], "PedCalls", f"D{number}"), people


def _code(codes: dict[int, str], name: str | None) -> int:
    return next((code for code in codes if codes[code] == name), 0)


def _line(design: Design, leg: Leg) -> list[Point]:
    if leg.far or leg.approach.origin:
        return leg.line
    (x0, y0), (x1, y1) = leg.line[-2:]
    stretch = (leg.approach.length or LEG_M / design.unit_m) / math.dist(*leg.line[-2:])
    return [*leg.line[:-1], (round(x0 + stretch * (x1 - x0)), round(y0 + stretch * (y1 - y0)))]


def _heading(start: Point, end: Point) -> str:
    return HEADINGS[round((90 - bearing_deg(start, end)) / 45) % 8]


def _node(node: int, kind: int, at: Point, name: str = "") -> Records:
    cells: dict[str, Value] = {"TYPE": kind, "X": at[0], "Y": at[1], "Z": 0, "DESCRIPTION": name}
    return ((Cell("Nodes", node, "", column), value) for column, value in cells.items())


def _link(start: tuple[int, Point], end: tuple[int, Point], heading: str, leg: Leg, lanes: int) -> Records:
    records: dict[str, Value] = {
        "Up ID": start[0],
        "Lanes": lanes,
        "Name": leg.approach.street,
        "Distance": round(math.dist(start[1], end[1])),
        "Speed": leg.approach.speed,
    }
    return ((Cell("Links", end[0], record, heading), value) for record, value in records.items())


def _periods(design: Design, plan: str | None) -> dict[str, float]:
    """The share of each period in the file's volumes: the plan's own, or else the busiest hour's."""
    if plan in design.spans_s:
        return {plan: 1}
    spans = design.simulated_s

    def hour_from(begin_s: int) -> dict[str, float]:
        seconds = {name: min(end, begin_s + 3600) - max(start, begin_s) for name, (start, end) in spans.items()}
        return {name: part_s / 3600 for name, part_s in seconds.items() if part_s > 0}

    totals = {name: sum(sum(j.volumes.get(name, {}).values()) for j in design.junctions.values()) for name in spans}
    hours = (hour_from(begin_s) for begin_s, _ in spans.values())
    busiest = max(hours, key=lambda shares: sum(totals[name] * share for name, share in shares.items()))
    return {name: share / sum(busiest.values()) for name, share in busiest.items()}


def _hourly(counts: dict[str, dict[str, float]], name: str, periods: dict[str, float]) -> int:
    return round(sum(share * counts.get(period, {}).get(name, 0) for period, share in periods.items()))


def _people(place: Place, heading: str, periods: dict[str, float]) -> int:
    return round(sum(share * pedestrians_per_hour(place, heading, period) for period, share in periods.items()))


def _owner(lane: Lane) -> str:
    """A shared lane counts once: under the through movement, or else the left turn."""
    return next(turn for turn in ("T", "L", "R", *TURNS) if turn in lane.turns)


def _lane_group(
    design: Design, place: Place, movement: str, neighbours: dict[Leg, int], periods: dict[str, float]
) -> dict[str, Value]:
    junction, leg, turn = place.junction, place.legs[movement[:2]], movement[2:]
    lanes = [lane for lane in leg.lanes if _owner(lane) == turn]
    bays = [lane.bay for lane in lanes if lane.bay]
    shared = SHARES_LEFT * (lanes[0].turns[0] != turn) + SHARES_RIGHT * (lanes[-1].turns[-1] != turn) if lanes else None
    return {
        "Up Node": neighbours[leg],
        "Dest Node": neighbours[leg.exits[turn]],
        "Lanes": len(lanes),
        "Shared": shared,
        "Storage": max(bays, default=None),
        "StLanes": len(bays) or None,
        "IdealFlow": design.drivers.saturation_flow,
        "SatFlow": junction.saturation_flow.get(movement, 0) * len(lanes) or None,
        "Allow RTOR": int(leg.approach.right_on_red),
        "Volume": _hourly(junction.volumes, movement, periods),
        "Peds": _people(place, leg.exits[turn].heading, periods) if turn != "T" else 0,
        "PHF": 1,
        "Growth": 100,
        "HeavyVehicles": junction.trucks.get(movement, design.trucks),
        "Right Channeled": _code(CHANNELISED, leg.approach.channelised) if turn[0] == "R" else None,
        "SignControl": _code(SIGN, leg.approach.sign) if junction.controlled_by == "signs" else None,
    }
