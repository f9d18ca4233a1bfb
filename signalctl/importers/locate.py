"""Finding a count sheet's junctions and movements in a network."""

import math
from collections.abc import Mapping
from itertools import permutations

from sumolib.net import Net
from sumolib.net.edge import Edge
from sumolib.net.node import Node

from signalctl.design.names import BEARING_DEG
from signalctl.errors import InputError
from signalctl.importers.fit import GOOD_GEH, Turn, geh

CARDINAL = {"NB", "SB", "EB", "WB"}
CLEAR_BY_DEG = 10
"""How much better, per approach, one naming of the approaches must fit the compass than the next."""
TURN_OF_DIRECTION = {"l": "L", "s": "T", "r": "R", "L": "L", "R": "R"}  # SUMO's capitals are slight turns


def car_turns(edge: Edge) -> dict[Edge, str]:
    """The edges that a car can take next, each with SUMO's letter for the direction."""
    return {after: links[0].getDirection() for after, links in edge.getAllowedOutgoing("passenger").items()}


def signal_junctions(net: Net) -> dict[str, str]:
    """The id and street names of each junction with a signal."""
    return {
        node.getID(): " & ".join(sorted({edge.getName() for edge in node.getIncoming()} - {""}))
        for node in net.getNodes()
        if node.getType().startswith("traffic_light")
    }


def find_junction(net: Net, name: str) -> Node | None:
    """By its own id, or by that of a signal which controls it alone."""
    if net.hasNode(name):
        return net.getNode(name)
    signals = [signal for signal in net.getTrafficLights() if signal.getID() == name]
    nodes = {edge.getToNode() for signal in signals for edge in signal.getEdges()}
    if len(nodes) > 1:
        ids = ", ".join(sorted(node.getID() for node in nodes))
        raise InputError(f"signal {name} controls several junctions; name one of them: {ids}")
    return nodes.pop() if nodes else None


def locate_movements(node: Node, junction: str, flow_vph: Mapping[str, float], north_deg: float) -> dict[str, Turn]:
    """A movement that the network lacks is left out if so few made it that the fit would still be good."""
    turns: dict[str, Turn] = {}
    for approach, edge in _name_approaches(node, {name[:2] for name in flow_vph}, north_deg).items():
        exits = {direction: after for after, direction in car_turns(edge).items()}
        for direction, turn in TURN_OF_DIRECTION.items():
            if direction in exits:
                if direction in "LR" and "s" not in exits and approach + turn in turns:
                    turn = "T"  # a bend, with a sharper turn beside it
                turns.setdefault(approach + turn, (edge.getID(), exits[direction].getID()))
    if lacking := [name for name, flow in flow_vph.items() if name not in turns and geh(0, flow) >= GOOD_GEH]:
        raise InputError(
            f"junction {junction} has counts for {', '.join(lacking)}, but {node.getID()} in the network allows only"
            f" {', '.join(sorted(turns)) or 'other vehicles'}. Check --junction and --north"
        )
    return {name: turns[name] for name in flow_vph if name in turns}


def _name_approaches(node: Node, counted: set[str], north_deg: float) -> dict[str, Edge]:
    headings = sorted(counted if len(counted) >= len(CARDINAL) else counted | CARDINAL)
    edges = [edge for edge in node.getIncoming() if car_turns(edge)]
    if len(edges) > len(headings):
        raise InputError(
            f"junction {node.getID()} has {len(edges)} approaches, but the sheet names {', '.join(headings)}"
        )

    def misfit_deg(names: tuple[str, ...]) -> float:
        offsets = (_bearing_deg(edge) - north_deg - BEARING_DEG[name] for name, edge in zip(names, edges, strict=True))
        return sum(abs((offset + 180) % 360 - 180) for offset in offsets)

    best, *others = sorted(permutations(headings, len(edges)), key=misfit_deg)
    if others and misfit_deg(others[0]) - misfit_deg(best) < CLEAR_BY_DEG * len(edges):
        raise InputError(
            f"the streets at {node.getID()} run diagonally, so which way is northbound is unclear."
            " Give the compass bearing of northbound traffic, such as --north 45 or --north -45"
        )
    return dict(zip(best, edges, strict=True))


def _bearing_deg(edge: Edge) -> float:
    (x0, y0), (x1, y1) = edge.getLane(0).getShape()[-2:]
    return math.degrees(math.atan2(x1 - x0, y1 - y0))
