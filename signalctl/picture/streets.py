"""What stands still: a network's shapes, in metres."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from sumolib.net import Net
from sumolib.net.connection import Connection
from sumolib.net.lane import Lane

from signalctl.network.links import is_crossing

_RIGHT_TO_LEFT = "TrRsLlt"


class Strip(NamedTuple):
    shape: np.ndarray
    width_m: float


class Head(NamedTuple):
    """A light, drawn across the end of a lane. It shows the best of its signal's `links`."""

    signal: str
    links: list[int]
    middle: np.ndarray
    heading: np.ndarray
    width_m: float
    junction: tuple[float, float]
    """The centre of the one that it faces. A signal may have several."""


class Crossing(NamedTuple):
    signal: str
    link: int
    strip: Strip


class Junction(NamedTuple):
    centre: np.ndarray
    streets: list[str]


@dataclass(frozen=True)
class Streets:
    roads: list[Strip]
    footways: list[Strip]
    areas: list[np.ndarray]
    """The outline of each junction, signalled or not."""
    junctions: dict[str, Junction]
    """By signal."""
    turn_heads: list[Head]
    approach_heads: list[Head]
    """For a small scale: one for each approach, which shows its through movement."""
    crossings: list[Crossing]
    lefthand: bool

    @classmethod
    def of(cls, net: Net, lefthand: bool) -> Self:
        lanes = [lane for edge in net.getEdges() for lane in edge.getLanes()]
        normal = [lane for lane in lanes if lane.isNormal()]
        signalled = [way for lane in lanes for way in lane.getOutgoing() if way.getTLLinkIndex() >= 0]
        by_lane, by_edge, by_signal = defaultdict(list), defaultdict(list), defaultdict(list)
        for way in (way for way in signalled if way.getFromLane().isNormal() and way.getToLane().isNormal()):
            by_lane[way.getFromLane()].append(way)
            by_edge[way.getFrom()].append(way)
            by_signal[way.getTLSID()].append(way)
        return cls(
            [_strip(lane) for lane in normal if not _is_footway(lane)],
            [_strip(lane) for lane in normal if _is_footway(lane)],
            [np.array(node.getShape()) for node in net.getNodes() if len(node.getShape() or ()) > 2],
            {signal: _junction(ways) for signal, ways in sorted(by_signal.items())},
            [head for ways in by_lane.values() for head in _turn_heads(ways)],
            [_head([way for way in ways if way.getDirection() == "s"] or ways) for ways in by_edge.values()],
            [Crossing(w.getTLSID(), w.getTLLinkIndex(), _strip(w.getToLane())) for w in filter(is_crossing, signalled)],
            lefthand,
        )


def _is_footway(lane: Lane) -> bool:
    return bool(lane.getPermissions() <= {"pedestrian"})


def _strip(lane: Lane) -> Strip:
    return Strip(np.array(lane.getShape()), lane.getWidth())


def _junction(ways: list[Connection]) -> Junction:
    centre = np.mean(sorted({way.getJunction().getCoord() for way in ways}), axis=0)
    return Junction(centre, list(filter(None, dict.fromkeys(way.getFrom().getName() for way in ways))))


def _head(ways: list[Connection]) -> Head:
    lane = ways[0].getFromLane()
    along = np.subtract(*lane.getShape()[:-3:-1])
    middle = np.mean([way.getFromLane().getShape()[-1] for way in ways], axis=0)
    links = [way.getTLLinkIndex() for way in ways]
    heading = along / max(np.hypot(*along), 1e-9)
    return Head(ways[0].getTLSID(), links, middle, heading, lane.getWidth(), ways[0].getJunction().getCoord())


def _turn_heads(ways: list[Connection]) -> list[Head]:
    """A lane's turns share its width."""
    whole = _head(ways)
    left, width_m = whole.heading[::-1] * (-1, 1), whole.width_m / len(ways)
    return [
        whole._replace(
            links=[way.getTLLinkIndex()],
            middle=whole.middle + left * width_m * (place - (len(ways) - 1) / 2),
            width_m=width_m,
        )
        for place, way in enumerate(sorted(ways, key=lambda way: _RIGHT_TO_LEFT.find(way.getDirection())))
    ]
