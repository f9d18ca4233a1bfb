"""What in a file's volumes and streets cannot be true, or has no place in a design."""

import math
from itertools import pairwise

from signalctl.design.names import HEADINGS, TURNS
from signalctl.importers.utdf.lanes import volume
from signalctl.importers.utdf.notes import Notes
from signalctl.importers.utdf.streets import SIGNAL, Leg, Streets

MOST_PER_LANE_VPH = 2400  # a motorway lane's, with no signal at all
UNBALANCED_VPH, UNBALANCED_RATIO = 500, 2
LENGTH_TOLERANCE = 0.1
_LEFT_OUT = {
    "Bicycles": "bicycles",
    "BusStops": "buses that stop in the lane, other than through the saturation flow",
    "Midblock": "the stated mid-block share; traffic joins and leaves where the counts differ",
}


def check_junction(streets: Streets, node: int, notes: Notes) -> None:
    groups, served = streets.utdf.lanes[node], streets.movements(node)
    counted = {
        m: vph for m in groups.columns("Volume") if m[:2] in HEADINGS and m[2:] in TURNS if (vph := volume(groups, m))
    }
    if not counted and streets.utdf.kind(node) == SIGNAL:
        notes.add("Signals with no volumes pass on their neighbours' traffic", node)
    for movement in (movement for movement in counted if movement not in served):
        notes.add("Cannot be true: volume on a movement that leads to no street, left out", f"{node} {movement}")
    for record, what in _LEFT_OUT.items():
        if any(groups.number(record, movement) for movement in served):
            notes.add(f"Not modelled: {what}", node)
    for leg in streets.legs[node].values():
        _check_capacity(leg, counted, notes)
        if leg.lanes and not any(groups.code("Lanes", leg.heading + turn) for turn in TURNS) and counted:
            notes.add("Cannot be true: an approach has volume but no lane, and was given one", f"{node} {leg.heading}")
        if leg.nodes[-1] in streets.legs and streets.is_too_short(leg):
            notes.add("Not modelled: the link between junctions that lie on top of each other", node)
        if far := streets.far(leg):
            _check_link(streets, leg, far, notes)


def _check_capacity(leg: Leg, counted: dict[str, float], notes: Notes) -> None:
    for turn in leg.turns:
        vph, lanes = counted.get(leg.heading + turn, 0), sum(turn in turns for turns, _ in leg.lanes)
        if vph > lanes * MOST_PER_LANE_VPH:
            place = f"{leg.nodes[0]} {leg.heading}{turn} ({vph:,.0f} veh/h on {lanes} lane{'s' * (lanes > 1)})"
            notes.add("Cannot be true: more vehicles than the lanes could carry on a constant green", place)


def _check_link(streets: Streets, leg: Leg, far: Leg, notes: Notes) -> None:
    start, end, lanes = far.nodes[0], leg.nodes[0], streets.utdf.lanes
    arriving = sum(volume(lanes[end], leg.heading + turn) for turn in leg.turns)
    feeding = [
        each.heading + t for each in streets.legs[start].values() for t in each.turns if each.exits[t] == far.heading
    ]
    fewer, more = sorted((arriving, leaving := sum(volume(lanes[start], movement) for movement in feeding)))
    if fewer and more > max(fewer + UNBALANCED_VPH, fewer * UNBALANCED_RATIO):
        finding = "Neighbours' counts are far apart, so much traffic joins or leaves mid-block"
        notes.add(finding, f"{start} to {end} ({leaving:,.0f} then {arriving:,.0f} veh/h)")
    drawn, stated = sum(math.dist(*step) for step in pairwise(streets.line(leg))), streets.stated_length(leg)
    if abs(drawn - stated) > LENGTH_TOLERANCE * stated:
        finding = "Links are as long as they are drawn, which is not their stated distance"
        notes.add(finding, f"{min(start, end)} to {max(start, end)} ({drawn:,.0f} for {stated:,.0f})")
