"""The controllers that run cabinets, wired to loops, push buttons and lights in the simulator."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from sumolib.net import Net
from sumolib.net.connection import Connection
from sumolib.net.lane import Lane

from signalctl.design.controller.rings import Controller
from signalctl.design.timing import Cabinet
from signalctl.network import roads
from signalctl.network.links import Links
from signalctl.network.model import Network
from signalctl.network.placement import STOP_GAP_M, Loop
from signalctl.simulator.additions import loop_name
from signalctl.simulator.simulator import Simulator, getter
from signalctl.simulator.truth import Buttons

SHORT_LOOP_M = 3.0  # SUMO misses a car that changes lanes wholly onto a loop, and none fits on this one


class Cabinets:
    """All of a network's cabinets, but for the `shielded` signals'. The `free` signals run fully actuated.

    Their `loops` must be added to the simulation, numbered from `first_loop`, before they `connect` to it.
    """

    def __init__(
        self, network: Network, begin_s: float, shielded: Collection[str], free: Collection[str], first_loop: int
    ) -> None:
        self.controllers: dict[str, Controller] = {}
        self._shown: dict[str, str] = {}
        self._spans: list[tuple[list[int], slice]] = []
        """By controller: the phases that have loops, and where their gaps lie among all."""
        self._crossings, self._callers = [], []
        numbers: dict[Loop, int] = {}
        groups: list[list[int]] = []
        for id, (cabinet, links) in network.cabinets.items():
            if id in shielded:
                continue
            opposed = np.flatnonzero(links.opposed.any(axis=1)).tolist()
            self.controllers[id] = Controller(cabinet, begin_s, network.tick_s, free=id in free, opposed=opposed)
            lanes = _calling_lanes(network.net, cabinet, links, opposed)
            self._spans.append((list(lanes), slice(len(groups), len(groups) + len(lanes))))
            for number, own in lanes.items():
                loops = (loop for lane in own for loop in _loops(lane, cabinet.timing.phases[number].detection_m))
                groups.append([numbers.setdefault(loop, len(numbers)) for loop in loops])
            for number, phase in cabinet.timing.phases.items():
                for link in cabinet.links_of(phase.crosswalks):
                    self._crossings += [movement.getTo() for movement in links.movements[link]]
                    self._callers += [(id, number)] * len(links.movements[link])
        self.loops = tuple(numbers)
        self._names = [loop_name(first_loop + number) for number in range(len(numbers))]
        self._grouped = np.array([number for group in groups for number in group], int)
        self._starts = np.cumsum([0, *map(len, groups)])[:-1]

    def connect(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._gap_s = getter(simulator.api, "inductionloop", "getTimeSinceDetection")
        self._buttons = Buttons(self._crossings, simulator.api)

    def step(self) -> None:
        """Read the detectors, and show the lights for the tick that starts now."""
        gaps_s = np.fromiter(map(self._gap_s, self._names), float, len(self._names))
        by_phase = np.minimum.reduceat(gaps_s[self._grouped], self._starts).tolist()
        pressed = defaultdict(list)
        for button in np.flatnonzero(self._buttons.pressed()):
            id, number = self._callers[button]
            pressed[id].append(number)
        time_s = self._simulator.time_s
        for (id, controller), (phases, span) in zip(self.controllers.items(), self._spans, strict=True):
            state = controller.step(time_s, dict(zip(phases, by_phase[span], strict=True)), pressed.get(id, ()))
            if state != self._shown.get(id):
                self._shown[id] = state
                self._simulator.show(id, state)


def _calling_lanes(net: Net, cabinet: Cabinet, links: Links, opposed: Collection[int]) -> dict[int, dict[Lane, None]]:
    """By phase. Whatever the timing says, each movement calls a phase that serves it, so that none is stranded."""
    phases = cabinet.timing.phases
    lanes: dict[int, dict[Lane, None]] = defaultdict(dict)
    for name, indices in cabinet.links.items():
        called = [number for number, phase in phases.items() if name in phase.called_by]
        protecting = [number for number, phase in phases.items() if name in phase.protects]
        permitting = [number for number, phase in phases.items() if name in phase.permits]
        across = any(index in opposed for index in indices)
        if not {*protecting, *permitting}.intersection(called):
            called += (protecting or permitting) if across else (permitting or protecting)
        movements = [movement for index in indices for movement in links.movements[index]]
        own = dict.fromkeys(movement.getFromLane() for movement in movements)
        for number in called if own else ():
            lanes[number] |= own
            if across and number in permitting:
                lanes[number] |= dict.fromkeys(lane for each in movements for lane in _waiting_lanes(net, each))
    return lanes


def _waiting_lanes(net: Net, movement: Connection) -> list[Lane]:
    """Inside the junction, where a permitted turn waits for a gap. Agencies too carry its loop past the stop line."""
    return roads.inner_lanes(net, movement)[:-1]


def _loops(lane: Lane, reach_m: float) -> list[Loop]:
    """A presence zone that reaches back from the stop line, as far as the lane allows."""
    end_m = max(lane.getLength() - STOP_GAP_M, lane.getLength() / 2)
    starts_m = {
        round(max(0, end_m - length_m), 2) for length_m in (SHORT_LOOP_M, max(SHORT_LOOP_M, reach_m - STOP_GAP_M))
    }
    return [Loop("", lane.getID(), start_m, round(end_m - start_m, 2)) for start_m in sorted(starts_m)]
