"""The network as an engineer names it: junctions, their approaches, and the movements from each."""

from collections import Counter

import numpy as np
import pandas as pd
from sumolib.net.connection import Connection
from sumolib.net.lane import Lane

from signalctl.network import roads
from signalctl.network.links import heading_deg
from signalctl.network.model import Network
from signalctl.network.signal import Signal
from signalctl.network.steps import GREEN

MAP_MARGIN_M = 250
LONGEST_BAY_M = 400
_BOUNDS = ("NB", "EB", "SB", "WB")
_MOVEMENT = ["junction", "approach", "bound", "street", "turn", "source", "target", "speed_m_s", "lanes", "bay_m"]
_TURNS = {"t": "U-turn", "T": "U-turn", "l": "left", "L": "bear left", "s": "through", "R": "bear right", "r": "right"}


class Layout:
    """A movement leads from one street into another, over one or more paths: a path starts in one lane."""

    def __init__(self, network: Network) -> None:
        self.network = network
        found: dict[Connection, tuple[int, int]] = {}
        for junction, signal in enumerate(network.signals):
            for link, connections in enumerate(signal.links.movements):
                # A turn with a second signal inside the junction belongs to the one at its stop line.
                for path in filter(_carries_vehicles, connections):
                    if path not in found or link == path.getTLLinkIndex():
                        found[path] = junction, link
        paths = sorted(found, key=lambda path: (found[path][0], _bound(path), path.getFrom().getID(), _turn(path)))
        samples = {_streets(path): path for path in paths}
        self.movement_numbers = {streets: number for number, streets in enumerate(samples)}
        self.approach_numbers = {edge: n for n, edge in enumerate(dict.fromkeys(edge for edge, _ in samples))}
        self.paths = pd.DataFrame(
            [
                (*found[path], network.lane_numbers[path.getFromLane().getID()], self.movement_numbers[_streets(path)])
                for path in paths
            ],
            columns=["junction", "link", "lane", "movement"],
            dtype=int,
        ).assign(
            direction=[path.getDirection() for path in paths],
            from_kerb=[path.getFromLane().getIndex() for path in paths],
        )
        lanes: dict[tuple[str, str], dict[Lane, float]] = {streets: {} for streets in samples}
        for path in paths:
            lanes[_streets(path)][path.getFromLane()] = _bay_m(path)
        alike = Counter((path.getFrom(), _turn(path)) for path in samples.values())
        self.movements = pd.DataFrame(
            [
                (
                    found[path][0],
                    self.approach_numbers[source],
                    _BOUNDS[_bound(path)],
                    path.getFrom().getName() or source,
                    _TURNS[_direction(path)] + (f" to {target}" if alike[path.getFrom(), _turn(path)] > 1 else ""),
                    source,
                    target,
                    path.getFrom().getSpeed(),
                    len(lanes[source, target]),
                    np.mean(list(lanes[source, target].values())),
                )
                for (source, target), path in samples.items()
            ],
            columns=_MOVEMENT,
        ).astype({"junction": int, "approach": int})

    def junctions(self) -> pd.DataFrame:
        rows = []
        for signal in self.network.signals:
            places = {path.getJunction().getCoord() for paths in signal.links.movements for path in paths}
            limits, vehicle = signal.limits, signal.links.used & ~signal.links.is_crossing
            shortest_s = (min(limit[vehicle], default=np.nan) for limit in (limits.min_green_s, limits.yellow_s))
            program = signal.program.id, signal.program.kind, signal.program.offset_s
            rows.append((signal.id, *np.mean(sorted(places), axis=0), *shortest_s, limits.max_cycle_s, *program))
        columns = ["name", "x", "y", "min_green_s", "yellow_s", "max_cycle_s", "program", "kind", "offset_s"]
        return pd.DataFrame(rows, columns=columns)

    def steps(self) -> pd.DataFrame:
        rows = [
            (junction, step.state, step.duration_s, step.min_s, step.max_s, _walks(signal, step.state))
            for junction, signal in enumerate(self.network.signals)
            for step in {id(step): step for step in signal.program.lap()}.values()
        ]
        table = pd.DataFrame(rows, columns=["junction", "state", "duration_s", "min_s", "max_s", "walks"])
        return table.astype({"min_s": float, "max_s": float})

    def roads(self, junctions: pd.DataFrame) -> pd.DataFrame:
        """The streets around the signals. An approach reaches back to the street that has its advance loop."""
        net, places = self.network.net, junctions[["x", "y"]].to_numpy()
        low, high = places.min(axis=0) - MAP_MARGIN_M, places.max(axis=0) + MAP_MARGIN_M
        owners = {
            net.getLane(lane).getEdge().getID(): self.approach_numbers.get(approach.edge.getID(), -1)
            for approach in self.network.approaches
            for lane in approach.zone
        } | self.approach_numbers
        rows = []
        for number, edge in enumerate(net.getEdges(withInternal=False)):
            shape = np.array(edge.getRawShape())
            if roads.vehicle_lanes(edge) and (shape.max(axis=0) > low).all() and (shape.min(axis=0) < high).all():
                rows += [(number, x, y, owners.get(edge.getID(), -1)) for x, y in shape]
        return pd.DataFrame(rows, columns=["road", "x", "y", "approach"])


def _walks(signal: Signal, state: str) -> int:
    return sum(letter in GREEN for letter, crossing in zip(state, signal.links.is_crossing, strict=False) if crossing)


def _carries_vehicles(path: Connection) -> bool:
    return path.getFromLane().isNormal() and path.getToLane().isNormal() and roads.carries_vehicles(path.getFromLane())


def _bay_m(path: Connection) -> float:
    """From the stop line back to where a turn's own lane opens beside another. NaN if it runs the whole street."""
    lane, length_m = path.getFromLane(), 0.0
    if any(_direction(other) == "s" for other in lane.getOutgoing()):
        return np.nan
    is_inner = lane.getIndex() > min(
        (
            other.getFromLane().getIndex()
            for others in path.getFrom().getOutgoing().values()
            for other in others
            if _carries_vehicles(other) and _direction(other) != _direction(path)
        ),
        default=np.inf,
    )
    while (length_m := length_m + lane.getLength()) < LONGEST_BAY_M:
        edge = lane.getEdge()
        before = [
            other
            for other in edge.getIncoming()
            if other.getFunction() == "" and other.getFromNode() is not edge.getToNode()
        ]
        if len(before) != 1 or edge.getFromNode().getType().startswith("traffic_light"):
            break
        ways = before[0].getConnections(edge)
        feeder = next((way.getFromLane() for way in ways if way.getToLane() is lane), None)
        beside = lane.getIndex() + (-1 if is_inner else 1)
        if feeder is None or any(way.getFromLane() is feeder and way.getToLane().getIndex() == beside for way in ways):
            return length_m
        lane = feeder
    return np.nan


def _streets(path: Connection) -> tuple[str, str]:
    return path.getFrom().getID(), path.getTo().getID()


def _bound(path: Connection) -> int:
    return round(heading_deg(path.getFrom().getLane(0)) / 90) % 4


def _direction(path: Connection) -> str:
    return str(path.getDirection()) if path.getDirection() in _TURNS else "s"


def _turn(path: Connection) -> int:
    """From left to right."""
    return list(_TURNS).index(_direction(path))
