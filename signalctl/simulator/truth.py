"""What only the simulator knows: for push buttons, rewards, metrics and `sensing: ideal`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sumolib.net.edge import Edge

from signalctl.network import roads
from signalctl.network.links import is_crossing
from signalctl.network.model import Network
from signalctl.simulator.simulator import getter

EXIT_M = 40.0


class Buttons:
    def __init__(self, crossings: Sequence[Edge], api: Any) -> None:
        self._count = len(crossings)
        self._people_on, self._next_edge = getter(api, "edge", "getLastStepPersonIDs"), api.person.getNextEdge
        self._anyone = api.person.getIDCount
        self._kerbs: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for button, crossing in enumerate(crossings):
            for kerb in (*crossing.getIncoming(), *crossing.getOutgoing()):
                self._kerbs[kerb.getID()][crossing.getID()].append(button)

    def pressed(self) -> NDArray[np.bool_]:
        return self.waiting() > 0

    def waiting(self) -> NDArray[np.int64]:
        """By crossing: the people at either end who are about to use it."""
        waiting = np.zeros(self._count, np.int64)
        for kerb, buttons in self._kerbs.items() if self._count and self._anyone() else ():
            for person in self._people_on(kerb):
                for button in buttons.get(self._next_edge(person), ()):
                    waiting[button] += 1
        return waiting


class Truth:
    def __init__(self, network: Network, api: Any) -> None:
        self._network, self._api = network, api
        self._halting = getter(api, "lane", "getLastStepHaltingNumber")
        asked = "getRoadID", "getSpeed", "getAllowedSpeed", "getLanePosition"
        self._motion = [getter(api, "vehicle", name) for name in asked]
        self.crossings = np.flatnonzero([lane.is_crossing for lane in network.lanes])
        self._kerbs = Buttons([network.lanes[number].road.getEdge() for number in self.crossings], api)
        self.buttons = self._kerbs.pressed
        self._class_of = cache(getter(api, "vehicle", "getVehicleClass"))

    def waiting_walkers(self) -> np.ndarray:
        """By signal: the people at its kerbs who are about to cross."""
        signals = np.array([self._network.lanes[lane].signal for lane in self.crossings], int)
        return np.bincount(signals, self._kerbs.waiting(), len(self._network.signals))

    def halting(self) -> np.ndarray:
        """By lane: standing vehicles, as far back as the start of the street that has its advance loop."""
        names, sources, lanes, shares = self._zones
        standing = np.fromiter(map(self._halting, names), float, len(names))
        return np.bincount(lanes, standing[sources] * shares, len(self._network.lanes))

    def vehicles(self) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]:
        """For each vehicle with a controlled signal next: the lane it will use there, its distance and its speed."""
        vehicle, found = self._api.vehicle, []
        for name in vehicle.getIDList():
            ahead = vehicle.getNextTLS(name)
            if ahead and (lane := self._lane_of_link.get(ahead[0][:2])) is not None:
                found.append((lane, ahead[0][2], vehicle.getSpeed(name)))
        lanes, distances_m, speeds_m_s = np.array(found, float).reshape(-1, 3).T
        return lanes.astype(np.int64), distances_m, speeds_m_s

    def delay_rates(self, worth_in_cars: Mapping[str, float] | None = None) -> NDArray[np.float64]:
        """By signal: seconds being lost per second by the vehicles nearest it, those waiting to enter included.

        A vehicle on the road counts for its class's `worth_in_cars`, if that is given.
        """
        vehicle, owners, exits = self._api.vehicle, self._owners, self._exits
        nobody = len(self._network.signals)
        lost = [0.0] * (nobody + 1)
        names = vehicle.getIDList()
        road_of, speed_of, allowed_of, position_of = self._motion
        for name, edge, speed in zip(names, map(road_of, names), map(speed_of, names), strict=True):
            loss = 1 - speed / max(allowed_of(name), speed) if speed > 0 else speed == 0
            if loss > 0:
                # Gathering speed again is part of the price of a stop.
                leaving = loss > 0.1 and edge in exits and position_of(name) < exits[edge][1]
                cars = worth_in_cars.get(self._class_of(name), 1) if worth_in_cars else 1
                lost[exits[edge][0] if leaving else owners.get(edge, nobody)] += loss * cars
        pending = self._api.simulation.getPendingVehicles()
        self._entries = {name: self._entries.get(name) or vehicle.getRoute(name)[0] for name in pending}
        for edge in self._entries.values():
            lost[owners.get(edge, nobody)] += 1
        return np.array(lost[:nobody])

    def fuel_rates_mg_s(self) -> np.ndarray:
        """By signal: the fuel being burnt by the vehicles nearest it."""
        vehicle, nobody = self._api.vehicle, len(self._network.signals)
        names = vehicle.getIDList()
        owners = [self._owners.get(edge, nobody) for edge in map(vehicle.getRoadID, names)]
        burnt = np.maximum(0, list(map(vehicle.getFuelConsumption, names)))
        return np.bincount(np.array(owners, int), burnt, nobody + 1)[:nobody]

    @cached_property
    def _entries(self) -> dict[str, str]:
        """The first edge of each vehicle that waits to enter."""
        return {}

    @cached_property
    def _exits(self) -> dict[str, tuple[int, float]]:
        """For each edge out of a signal: that signal, and how far along it vehicles still count as its own."""
        return {
            movement.getTo().getID(): (lane.signal, min(EXIT_M, movement.getTo().getLength() / 2))
            for lane in self._network.lanes
            for movement in roads.exits(lane.road)
        }

    @cached_property
    def _zones(self) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        names: dict[str, int] = {}
        cells = [
            (names.setdefault(name, len(names)), self._network.lane_numbers[lane.getID()], share)
            for approach in self._network.approaches
            for name, shares in approach.zone.items()
            for lane, share in zip(approach.lanes, shares, strict=True)
            if share
        ]
        sources, lanes, shares = np.array(cells, float).reshape(-1, 3).T
        return list(names), sources.astype(np.int64), lanes.astype(np.int64), shares

    @cached_property
    def _lane_of_link(self) -> dict[tuple[str, int], int | None]:
        return {
            (signal.id, link): self._network.lane_numbers.get(movement.getFromLane().getID())
            for signal in self._network.signals
            for link, movements in enumerate(signal.links.movements)
            for movement in movements
            if not is_crossing(movement)
        }

    @cached_property
    def _owners(self) -> dict[str, int]:
        """Each edge's signal: the next one downstream, or else the one that it leads away from."""
        network = self._network
        signal_of = {lane.road.getEdge(): lane.signal for lane in network.lanes}
        for neighbours in (lambda edge: edge.getIncoming(), lambda edge: edge.getOutgoing()):
            frontier = list(signal_of)
            for edge in frontier:
                for other, movements in neighbours(edge).items():
                    if other not in signal_of and not other.getFunction() and movements[0].getDirection() not in "tT":
                        signal_of[other] = signal_of[edge]
                        frontier.append(other)
        owners = {edge.getID(): signal for edge, signal in signal_of.items()}
        for edge, signal in signal_of.items():
            for movement in (movement for lane in edge.getLanes() for movement in lane.getOutgoing()):
                owners |= {inner.getEdge().getID(): signal for inner in roads.inner_lanes(network.net, movement)}
        return owners
