"""Where the induction loops lie, and which signalled lanes each of them speaks for."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sumolib.net import Net
from sumolib.net.edge import Edge
from sumolib.net.lane import Lane

from signalctl.network import roads
from signalctl.xml_file import elements, reading

STOP_GAP_M = 1.1  # cars stop 1 m short of the line
PRESENCE_M = 8.0
# On a lane this short, cars change lanes at the line. SUMO misses one that lands wholly on a loop, so it is halved.
STUB_M = 15.0
ADVANCE_S = 10.0  # enough warning to end another green and clear it before the driver has to brake
ADVANCE_RANGE_M = (50.0, 150.0)
ENTRY_M = 6.0  # vehicles are inserted with their front at about 5 m, so a loop nearer the start misses them
SIDE_STREET_M = 60.0  # nearer than this, loops go beyond an unsignalled junction, onto each street that feeds it
NEXT_SIGNAL_M = 25.0  # nearer than this, the signal upstream lends its stop-line loops
OWN_STOP_LINE_M = 12.0
OWN_ADVANCE_M = 300.0
LANE_CHANGE_SHARE = 0.05


class Loop(NamedTuple):
    id: str
    lane: str
    position_m: float
    length_m: float


class Advance(NamedTuple):
    """A loop that announces vehicles to an approach."""

    loop: int
    distance_m: float
    travel_s: float
    shares: NDArray[np.float64]
    """The first guess at the part of its vehicles that each lane of the approach gets; the rest turn off."""
    gives_way: bool
    """Whether they must wait for a gap on the way."""


@dataclass
class Approach:
    """The signalled lanes of one edge, and their loops."""

    edge: Edge
    lanes: list[Lane]
    stop_loops: list[list[int]] = field(default_factory=list)
    """By lane. The first counts; any others lie behind a lane too short to hold a car, and only show presence."""
    advances: list[Advance] = field(default_factory=list)
    zone: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    """The lanes on which its queues stand, each with its shares."""


class Placer:
    """Lays loops approach by approach; given the scenario's `own` loops, it only chooses among those."""

    def __init__(self, net: Net, own: list[Loop] | None) -> None:
        self._net = net
        self._numbers: dict[Loop, int] = {}
        self._automatic = own is None
        self._own_by_lane = defaultdict(list)
        for loop in own or ():
            self._own_by_lane[loop.lane].append(loop)

    @property
    def loops(self) -> list[Loop]:
        return list(self._numbers)

    def equip(self, edge: Edge, lanes: list[Lane]) -> Approach:
        approach = Approach(edge, lanes, [self._stop_loops(lane) for lane in lanes])
        shares = {lane: np.array([float(lane is signalled) for signalled in lanes]) for lane in edge.getLanes()}
        self._walk_back(approach, edge, shares, 0.0, 0.0)
        return approach

    def _number(self, loop: Loop) -> int:
        return self._numbers.setdefault(loop, len(self._numbers))

    def _presence_loop(self, lane: Lane, gap_m: float = STOP_GAP_M) -> int:
        end_m = max(lane.getLength() - gap_m, lane.getLength() / 2)
        stub = lane.getLength() < STUB_M and len(roads.vehicle_lanes(lane.getEdge())) > 1
        start_m = max(0.0, end_m - PRESENCE_M / (1 + stub))
        return self._number(Loop(f"{lane.getID()}@stop", lane.getID(), round(start_m, 2), round(end_m - start_m, 2)))

    def _stop_loops(self, lane: Lane) -> list[int]:
        if not self._automatic:
            near = [loop for loop in self._own_by_lane[lane.getID()] if _to_end_m(loop, lane) <= OWN_STOP_LINE_M]
            return [self._number(loop) for loop in sorted(near, key=lambda loop: _to_end_m(loop, lane))]
        return list(dict.fromkeys([self._presence_loop(lane), *self._loops_behind(lane, lane.getLength())]))

    def _loops_behind(self, lane: Lane, covered_m: float) -> list[int]:
        """A car that does not fit on the lane waits inside the junction behind it, or before that junction."""
        found: list[int] = []
        for movement in roads.feeders(lane.getEdge()) if covered_m < PRESENCE_M - 1 else ():
            if movement.getToLane() is not lane or movement.getTLSID():
                continue
            inner, before = roads.inner_lanes(self._net, movement), movement.getFromLane()
            behind_m = covered_m + max(0.5, roads.inner_length_m(self._net, movement))
            if covered_m < PRESENCE_M / 2:
                found += [self._presence_loop(last, 0.05) for last in inner[-1:]]
            if behind_m < PRESENCE_M - 1 or movement.getJunction().hasFoes():
                found += [self._presence_loop(before), *self._loops_behind(before, behind_m + before.getLength())]
        return found

    def _walk_back(
        self,
        approach: Approach,
        edge: Edge,
        shares: dict[Lane, NDArray[np.float64]],
        end_m: float,
        end_s: float,
        gives_way: bool = False,
    ) -> None:
        """Put advance loops across `edge`, which ends `end_m` before the stop line, or go on upstream."""
        lanes = roads.vehicle_lanes(edge)
        approach.zone |= {lane.getID(): shares[lane] for lane in lanes}
        speed_m_s, start_m = max(edge.getSpeed(), 1), end_m + edge.getLength()
        feeders = [movement for movement in roads.feeders(edge) if not _in_zone(movement.getFrom(), approach)]
        after_signal = any(movement.getTLSID() for movement in feeders)

        def announce(lane: Lane, loop: Loop) -> None:
            back_m = _to_end_m(loop, lane)
            anywhere = LANE_CHANGE_SHARE * np.mean([shares[other] for other in lanes], axis=0)
            mixed = (1 - LANE_CHANGE_SHARE) * shares[lane] + anywhere
            behind = end_m + back_m, end_s + back_m / speed_m_s
            approach.advances.append(Advance(self._number(loop), *behind, mixed, gives_way))

        if self._automatic:
            wanted_m = float(np.clip(end_m + (ADVANCE_S - end_s) * speed_m_s, *ADVANCE_RANGE_M))
            if after_signal:
                go_on = start_m < NEXT_SIGNAL_M
            else:
                go_on = start_m < (wanted_m if roads.runs_on(feeders) else min(wanted_m, SIDE_STREET_M))
            if not (feeders and go_on):
                for lane in lanes:
                    entry_m = min(ENTRY_M, lane.getLength() / 2)
                    position_m = min(max(entry_m, start_m - wanted_m), lane.getLength() - 0.05)
                    announce(lane, Loop(f"{lane.getID()}@{position_m:.0f}", lane.getID(), round(position_m, 2), 0.0))
                return
        else:
            farthest = [
                (lane, min(own, key=lambda loop: loop.position_m)) for lane in lanes if (own := self._own(lane))
            ]
            found = [(lane, loop) for lane, loop in farthest if end_m + _to_end_m(loop, lane) > OWN_STOP_LINE_M]
            for lane, loop in found:
                announce(lane, loop)
            if found or after_signal or start_m > OWN_ADVANCE_M:
                return
        for source in dict.fromkeys(movement.getFrom() for movement in feeders):
            movements = [movement for movement in feeders if movement.getFrom() is source]
            inner_m = roads.inner_length_m(self._net, movements[0])
            behind = start_m + inner_m, end_s + (edge.getLength() + inner_m) / speed_m_s
            upstream = {lane: _shares_through(lane, shares, len(approach.lanes)) for lane in source.getLanes()}
            if not movements[0].getTLSID():
                self._walk_back(approach, source, upstream, *behind, gives_way or movements[0].getState() != "M")
                continue
            for lane in dict.fromkeys(movement.getFromLane() for movement in movements):
                approach.advances.append(Advance(self._presence_loop(lane), *behind, upstream[lane], gives_way))

    def _own(self, lane: Lane) -> list[Loop]:
        return self._own_by_lane[lane.getID()]


def read_own_loops(net: Net, paths: list[Path]) -> list[Loop]:
    loops = []
    for path in paths:
        with reading(path):
            for found in elements(path, ("inductionLoop", "e1Detector")):
                lane, position_m = net.getLane(found.attrib["lane"]), float(found.attrib["pos"])
                position_m += lane.getLength() * (position_m < 0)
                loops.append(Loop(found.attrib["id"], lane.getID(), position_m, float(found.get("length", 0))))
    return loops


def _to_end_m(loop: Loop, lane: Lane) -> float:
    return max(0.0, float(lane.getLength() - loop.position_m - loop.length_m))


def _in_zone(edge: Edge, approach: Approach) -> bool:
    return any(lane.getID() in approach.zone for lane in edge.getLanes())


def _shares_through(lane: Lane, onward: dict[Lane, NDArray[np.float64]], width: int) -> NDArray[np.float64]:
    """The shares of `lane`, from those of the lanes that it leads to."""
    movements = roads.exits(lane)
    shares = np.zeros(width)
    for turn, part in roads.turn_shares(movements):
        reached = [movement.getToLane() for movement in movements if movement.getTo() is turn.getTo()]
        shares += part * np.mean([onward.get(there, np.zeros(width)) for there in reached], axis=0)
    return shares
