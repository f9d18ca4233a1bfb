"""The movements behind each letter of a signal's state, and which of them conflict."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
import sumolib
from numpy.typing import NDArray
from sumolib.net import Net
from sumolib.net.connection import Connection
from sumolib.net.lane import Lane
from sumolib.net.node import Node

from signalctl.xml_file import reading, root_attributes

OPPOSITE_DEG = 130  # approaches whose headings differ by more than this face each other

Conflict = Callable[[Connection, Connection], bool]


@dataclass(frozen=True)
class Links:
    """One signal's links, by their index in its state. An index may drive several movements, or none."""

    movements: list[list[Connection]]
    foes: NDArray[np.bool_]
    opposed: NDArray[np.bool_]
    """[turn, stream]: a turn across traffic, and the oncoming stream that it must cross or join."""

    @cached_property
    def used(self) -> NDArray[np.bool_]:
        return np.array([bool(movements) for movements in self.movements])

    @cached_property
    def is_crossing(self) -> NDArray[np.bool_]:
        return np.array([bool(movements) and all(map(is_crossing, movements)) for movements in self.movements])

    @cached_property
    def crossing_m(self) -> NDArray[np.float64]:
        """The length of each link's crossing."""
        lengths_m = ([m.getToLane().getLength() for m in own if is_crossing(m)] for own in self.movements)
        return np.array([max(found, default=0.0) for found in lengths_m])


def is_crossing(movement: Connection) -> bool:
    return bool(movement.getTo().getFunction() == "crossing")


def read_net(path: Path) -> Net:
    with reading(path):
        return sumolib.net.readNet(str(path), withInternal=True, withPedestrianConnections=True)


def read_links(net: Net, path: Path, widths: dict[str, int]) -> dict[str, Links]:
    """The links of each signal in `widths`, which gives the length of its states."""
    across = "rR" if root_attributes(path).get("lefthand") in ("true", "1") else "lL"
    movements: dict[str, list[list[Connection]]] = {signal: [[] for _ in range(n)] for signal, n in widths.items()}
    for edge in net.getEdges():
        for movement in (movement for lane in edge.getLanes() for movement in lane.getOutgoing()):
            signal = movement.getTLSID()
            if signal not in movements:
                continue
            # A signal inside the junction, or at a crossing's far end, guards the movement that leads to it.
            whole = movement if edge.getFunction() in ("", "walkingarea") else _entry_of(movement.getFromLane())
            for index in (movement.getTLLinkIndex(), movement.getTLLinkIndex2()):
                if index >= widths[signal]:
                    raise ValueError(f"the program of signal '{signal}' has no letter for link {index}")
                if index >= 0 and whole and whole not in movements[signal][index]:
                    movements[signal][index].append(whole)
    return {signal: _with_conflicts(found, across + "tT") for signal, found in movements.items()}


def _entry_of(inner: Lane) -> Connection | None:
    for edge in inner.getEdge().getFromNode().getIncoming():
        for movement in (movement for lane in edge.getLanes() for movement in lane.getOutgoing()):
            if inner.getID() in (movement.getViaLaneID(), movement.getToLane().getID()):
                return movement
    return None


def _with_conflicts(movements: list[list[Connection]], across: str) -> Links:
    foes, opposed = np.zeros((2, len(movements), len(movements)), bool)
    at_node = defaultdict(list)
    for index, shared in enumerate(movements):
        for movement in shared:
            at_node[movement.getJunction()].append((index, movement))
    for node, entries in at_node.items():
        conflict = (_as_listed if node.hasFoes() else _by_geometry)(node, [movement for _, movement in entries])
        for first, second in combinations(entries, 2):
            if first[0] != second[0] and conflict(first[1], second[1]):
                for (turn, turning), (stream, oncoming) in ((first, second), (second, first)):
                    foes[turn, stream] = True
                    if turning.getDirection() in across and oncoming.getDirection() not in across:
                        opposed[turn, stream] |= _face_each_other(turning, oncoming)
    return Links(movements, foes, opposed)


def _as_listed(node: Node, movements: list[Connection]) -> Conflict:
    requests = {movement: node.getLinkIndex(movement) for movement in movements}

    def conflict(first: Connection, second: Connection) -> bool:
        one, other = requests[first], requests[second]
        # Some real networks state a conflict in one direction only.
        return min(one, other) >= 0 and (node.areFoes(one, other) or node.areFoes(other, one))

    return conflict


def _by_geometry(node: Node, movements: list[Connection]) -> Conflict:
    """Paths conflict if they merge, or if their ends alternate round the junction; and with the crossings they pass."""
    ends = {m: (m.getFromLane().getShape()[-1], m.getToLane().getShape()[0]) for m in movements if not is_crossing(m)}
    x0, y0 = np.mean([end for both in ends.values() for end in both] or [node.getCoord()], axis=0)
    bearings = {movement: sorted(math.atan2(y - y0, x - x0) for x, y in both) for movement, both in ends.items()}

    def conflict(first: Connection, second: Connection) -> bool:
        if is_crossing(first) or is_crossing(second):
            crossing, other = (first, second) if is_crossing(first) else (second, first)
            return bool({other.getFrom(), other.getTo()}.intersection(crossing.getTo().getCrossingEdges()))
        if first.getFrom() is second.getFrom():
            return False
        low, high = bearings[first]
        return first.getTo() is second.getTo() or sum(low < bearing < high for bearing in bearings[second]) == 1

    return conflict


def _face_each_other(first: Connection, second: Connection) -> bool:
    if is_crossing(first) or is_crossing(second):
        return False
    difference = abs(heading_deg(first.getFromLane()) - heading_deg(second.getFromLane()))
    return min(difference, 360 - difference) > OPPOSITE_DEG


def heading_deg(lane: Lane) -> float:
    """The compass heading at the lane's end."""
    (x0, y0), (x1, y1) = lane.getShape()[-2:]
    return math.degrees(math.atan2(x1 - x0, y1 - y0)) % 360
