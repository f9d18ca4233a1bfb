"""The network as agents see it: the signals under control, their lanes and phases, and their loops."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sumolib.net import Net
from sumolib.net.lane import Lane

from signalctl.compiled import record
from signalctl.design.timing import Cabinet
from signalctl.errors import InputError
from signalctl.network import roads
from signalctl.network.links import Links, is_crossing, read_links, read_net
from signalctl.network.placement import Approach, Loop, Placer, read_own_loops
from signalctl.network.programs import read_programs
from signalctl.network.signal import Signal
from signalctl.scenario.config import SumoConfig
from signalctl.scenario.spec import Scenario
from signalctl.xml_file import reading

# The parts of a lane's traffic that a phase gives priority (`G`), lets go but give way (`g`), and lets go after
# stopping (`s`); and the part that turns across a stream which is green too.
SERVICE = record("phase lane", "protected permissive after_stop opposed")
SPAN = record("first_lane lanes first_phase phases first_service")


class SignalLane(NamedTuple):
    """A lane that ends at a signal. A pedestrian crossing counts as one, with a push button for its loop."""

    road: Lane
    signal: int
    link_shares: NDArray[np.float64]
    """The part of its traffic expected on each link of its signal."""

    @property
    def id(self) -> str:
        return str(self.road.getID())

    @property
    def is_crossing(self) -> bool:
        return bool(self.road.getEdge().getFunction() == "crossing")


@dataclass(frozen=True)
class Network:
    """Lanes and phases are numbered through the whole network, signal after signal."""

    net: Net
    signals: tuple[Signal, ...]
    lanes: tuple[SignalLane, ...]
    approaches: tuple[Approach, ...]
    loops: tuple[Loop, ...]
    other_signals: tuple[str, ...]
    """Those that keep their own logic: not chosen, switched off, or rail signals."""
    tick_s: float
    cabinets: dict[str, tuple[Cabinet, Links]]
    """Of every signal that has one, chosen or not."""

    @cached_property
    def lane_numbers(self) -> dict[str, int]:
        return {lane.id: number for number, lane in enumerate(self.lanes)}

    @cached_property
    def spans(self) -> np.ndarray:
        """By signal: where its lanes, phases and service entries lie."""
        spans = np.zeros(len(self.signals), SPAN)
        spans["lanes"] = np.bincount([lane.signal for lane in self.lanes], minlength=len(spans))
        spans["phases"] = [len(signal.phases) for signal in self.signals]
        sizes = {"lane": spans["lanes"], "phase": spans["phases"], "service": spans["lanes"] * spans["phases"]}
        for name, size in sizes.items():
            spans[f"first_{name}"] = np.cumsum(size) - size
        spans.flags.writeable = False
        return spans

    def lanes_of(self, signal: int) -> slice:
        span = self.spans[signal]
        return slice(int(span["first_lane"]), int(span["first_lane"] + span["lanes"]))

    def phases_of(self, signal: int) -> slice:
        span = self.spans[signal]
        return slice(int(span["first_phase"]), int(span["first_phase"] + span["phases"]))

    @cached_property
    def service(self) -> np.ndarray:
        """The phase-by-lane service matrix: each signal's block, row by row, with one `SERVICE` entry per cell."""
        blocks = [np.zeros(0, SERVICE)]
        for number, signal in enumerate(self.signals):
            lanes, phases = self.lanes_of(number), self.phases_of(number)
            shares = np.array([lane.link_shares for lane in self.lanes[lanes]]).reshape(-1, signal.green.shape[1]).T
            block = np.zeros((len(signal.phases), shares.shape[1]), SERVICE)
            block["phase"], block["lane"] = np.mgrid[phases, lanes]
            for name, letters in (("protected", "GO"), ("permissive", "go"), ("after_stop", "s")):
                block[name] = np.isin(signal.letters, list(letters)) @ shares
            block["opposed"] = ((signal.letters == "g") & (signal.green @ signal.links.opposed.T)) @ shares
            blocks.append(block.ravel())
        service = np.concatenate(blocks)
        service.flags.writeable = False
        return service

    @cached_property
    def routes(self) -> list[tuple[int, int, roads.Route]]:
        """From a lane, to the approach that its traffic reaches next, by this route."""
        numbers = {approach.edge: number for number, approach in enumerate(self.approaches)}
        return [
            (number, numbers[route.edge], route)
            for number, lane in enumerate(self.lanes)
            if not lane.is_crossing
            for route in roads.routes_from(self.net, lane.road, numbers)
        ]


def read_network(scenario: Scenario, config: SumoConfig) -> Network:
    programs = read_programs(config)
    net = read_net(config.net_file)
    with reading(config.net_file):
        links = read_links(net, config.net_file, {id: len(program.steps[0].state) for id, program in programs.items()})
    chosen = [id for id in sorted(programs) if scenario.signals is None or id in scenario.signals]
    try:
        found = [
            Signal.of(id, programs[id], links[id], scenario.rules) for id in chosen if _on_road(links[id].movements)
        ]
    except ValueError as error:
        raise InputError(f"{config.path}: {error}") from None
    signals = tuple(signal for signal in found if signal.phases)
    for unknown in set(scenario.signals or ()) - {signal.id for signal in signals}:
        raise InputError(f"{scenario.name}: signals: {config.net_file.name} has no working road signal '{unknown}'")

    own = read_own_loops(net, config.files("additional-files")) if scenario.loops == "own" else None
    if own == []:
        raise InputError(f"{scenario.name}: loops: own, but the additional files define no induction loop")
    placer = Placer(net, own)
    lanes = [lane for number, signal in enumerate(signals) for lane in _lanes_of(number, signal)]
    by_edge = defaultdict(list)
    for lane in lanes:
        if not lane.is_crossing:
            by_edge[lane.road.getEdge(), lane.signal].append(lane.road)
    approaches = tuple(placer.equip(edge, found) for (edge, _), found in by_edge.items())
    others = sorted({light.getID() for light in net.getTrafficLights()} - {signal.id for signal in signals})
    cabinets = {id: (program.cabinet, links[id]) for id, program in sorted(programs.items()) if program.cabinet}
    loops = tuple(placer.loops)
    return Network(net, signals, tuple(lanes), approaches, loops, tuple(others), config.tick_s, cabinets)


def _on_road(movements: list[list]) -> bool:
    """A railway's signals protect track, under rules that are not ours."""
    lanes = (movement.getFromLane() for shared in movements for movement in shared)
    return any(not all(kind.startswith("rail") or kind == "subway" for kind in lane.getPermissions()) for lane in lanes)


def _lanes_of(number: int, signal: Signal) -> list[SignalLane]:
    """In an order that keeps each edge's lanes together."""
    weights: dict[Lane, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(signal.links.movements)))
    for link, movements in enumerate(signal.links.movements):
        for movement in movements:
            if is_crossing(movement):
                weights[movement.getToLane()][link] = 1
            elif movement.getFromLane().isNormal() and roads.carries_vehicles(movement.getFromLane()):
                # Several links into one street split that street's traffic between them.
                alike = sum(other.getTo() is movement.getTo() for other in movement.getFromLane().getOutgoing())
                weights[movement.getFromLane()][link] += roads.turn_weight(movement) / alike
    ordered = sorted(weights, key=lambda lane: (not lane.isNormal(), lane.getEdge().getID(), lane.getIndex()))
    return [SignalLane(lane, number, weights[lane] / weights[lane].sum()) for lane in ordered]
