"""A network's loops and push buttons, wired to the estimators."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from signalctl.network.model import Network
from signalctl.network.placement import NEXT_SIGNAL_M, Approach
from signalctl.network.roads import has_open_junction_behind
from signalctl.sensing import discharge, neighbours, priority, readings, records, tracking
from signalctl.sensing.records import HORIZON, SATURATION_VEH_S, SPACING_M

BLIND_STORAGE_VEH = 20.0  # the longest queue assumed where no advance loop bounds it
FIRST_PACE = 0.95  # drivers dawdle a little
TRACK_M = 4.0  # of lane, for each vehicle that an approach can follow


class Sensors:
    """Holds the estimates, which `update` renews in place. `signals` is the shield's record of the lights."""

    def __init__(self, network: Network, signals: np.ndarray) -> None:
        self._network = network
        self.loops = loops = np.zeros(len(network.loops), records.LOOP)
        loops["length_m"] = [loop.length_m for loop in network.loops]
        self.lanes = lanes = np.zeros(len(network.lanes), records.LANE)
        lanes["is_crossing"] = [lane.is_crossing for lane in network.lanes]
        lanes["speed_limit_m_s"] = [max(lane.road.getSpeed(), 1) for lane in network.lanes]
        lanes["storage"] = BLIND_STORAGE_VEH
        self.arrivals = np.zeros((2, len(lanes), HORIZON), np.float32)
        self.discharge = _first_guess(network)

        approaches = np.zeros(len(network.approaches), records.APPROACH)
        self._counting = {found[0] for approach in network.approaches for found in approach.stop_loops if found}
        stop_loops: list[int] = []
        for number, approach in enumerate(network.approaches):
            self._wire(number, approach, approaches[number], stop_loops)
        approaches["first_track"] = np.cumsum(approaches["capacity"]) - approaches["capacity"]
        self._find_oncoming(network)
        advances, shares = self._advances()
        tracks = np.zeros(approaches["capacity"].sum(), records.TRACK)
        guesses = np.zeros((len(tracks), approaches["lanes"].max(initial=0)), records.GUESS)
        rings = (np.zeros((len(rows), neighbours.MEMORY), np.float32) for rows in (lanes, approaches))

        lights, roads = (signals, network.spans, network.service), (loops, lanes, approaches, advances, shares)
        self._reading = *roads, np.array(stop_loops, np.int64), *lights
        self._prioritising, self._any_announced = (network.tick_s, *roads, self._reading[len(roads)]), False
        self._tracking = network.tick_s, *roads, tracks, guesses, self.arrivals[0]
        self._discharging = network.tick_s, lanes, approaches, self.arrivals[0], signals, network.spans, self.discharge
        self.approaches, self.routes = approaches, self._routes(approaches)
        coming = np.zeros(HORIZON, np.float32)
        self._passing = network.tick_s, lanes, approaches, self.routes, *rings, coming, *self.arrivals
        # An empty first reading shows the first lights to the first observation.
        self.update(0.0, 1.0, 0, np.zeros(0))

    def _wire(self, number: int, approach: Approach, record: np.void, stop_loops: list[int]) -> None:
        network = self._network
        first = network.lane_numbers[approach.lanes[0].getID()]
        record["first_lane"], record["lanes"] = first, len(approach.lanes)
        road_m = sum(advance.distance_m for advance in approach.advances)
        road_m += sum(network.loops[loop].length_m for found in approach.stop_loops for loop in found)
        record["capacity"] = road_m / TRACK_M + 2 * record["lanes"]
        for offset, found in enumerate(approach.stop_loops):
            lane = self.lanes[first + offset]
            lane["approach"], lane["first_stop"], lane["stops"] = number, len(stop_loops), len(found)
            lane["blocks_others"] = has_open_junction_behind(approach.edge)
            lane["hemmed_in"] = any(advance.loop in self._counting for advance in approach.advances)
            lane["loop_m"] = approach.lanes[offset].getLength() - network.loops[found[0]].position_m if found else 0
            stop_loops += found
            if feeding := [advance for advance in approach.advances if advance.shares[offset] > 0.1]:
                lane["lookahead"] = min(HORIZON - 1, max(advance.travel_s for advance in feeding) / network.tick_s)
                lane["storage"] = max(NEXT_SIGNAL_M, *(advance.distance_m for advance in feeding)) / SPACING_M + 2

    def _advances(self) -> tuple[np.ndarray, np.ndarray]:
        network, advances = self._network, []
        shares: list[float] = []
        for number, approach in enumerate(network.approaches):
            for loop, distance_m, travel_s, own, gives_way in approach.advances:
                limit_m_s = max(network.net.getLane(network.loops[loop].lane).getSpeed(), 1)
                speeds = max(distance_m, 1) / max(travel_s, 0.1), limit_m_s
                learned = FIRST_PACE, limit_m_s, 0, *tracking.PRIOR_VEH * np.array([own.sum(), max(0.0, 1 - own.sum())])
                flags = loop in self._counting, False, gives_way
                advances.append((loop, number, len(shares), max(distance_m, 1), *speeds, *learned, *flags))
                shares += own.tolist()
        return np.array(advances, records.ADVANCE), np.array([(share, 0) for share in shares], records.SHARE)

    def _routes(self, approaches: np.ndarray) -> np.ndarray:
        rows = []
        for lane, to, (_, share, length_m, travel_s) in sorted(self._network.routes, key=lambda route: route[1]):
            storage = max(1, approaches["lanes"][to] * length_m / SPACING_M)
            unseen_s = max(0, travel_s / self._network.tick_s - self.lanes["lookahead"][approaches["first_lane"][to]])
            rows.append((lane, to, share, share, 0, 0, storage, length_m, length_m / travel_s, unseen_s))
        return np.array(rows, records.ROUTE)

    def _find_oncoming(self, network: Network) -> None:
        """For each lane with a permissive turn across traffic: its share of turners, and the approach they wait for."""
        self.lanes["oncoming"] = -1
        np.maximum.at(self.lanes["turning"], network.service["lane"], network.service["opposed"])
        for number in np.flatnonzero(self.lanes["turning"]):
            lane = network.lanes[number]
            links = network.signals[lane.signal].links
            stream = np.flatnonzero(lane.link_shares @ links.opposed)[0]
            if (other := network.lane_numbers.get(links.movements[stream][0].getFromLane().getID())) is not None:
                self.lanes["oncoming"][number] = self.lanes["approach"][other]

    def update(self, start_s: float, end_s: float, tick: int, events: NDArray[np.float64]) -> None:
        readings.read(start_s, end_s, tick, events, *self._reading)
        tracking.follow(*self._tracking)
        discharge.learn(tick, *self._discharging)
        neighbours.pass_on(tick, *self._passing)

    def announce(self, vehicles: Sequence[tuple[int, str, bool]], worth_in_cars: Mapping[str, float]) -> None:
        """After `update`: the loop and class of each bus or emergency vehicle on one, and whether it has left."""
        for number, kind, left in vehicles:
            # A loop that has failed tells of none.
            if number < len(self.loops) and (loop := self.loops[number])["count" if left else "present"]:
                loop["priority"], loop["priority_left"] = max(0.0, worth_in_cars[kind] - 1), left
                self._any_announced = True
        if self._any_announced:
            priority.follow(*self._prioritising)

    def press(self, crossings: NDArray[np.int64], pressed: NDArray[np.bool_]) -> None:
        """A call stays on until its crossing has had green."""
        lanes = self.lanes
        called = (lanes["present"][crossings] | pressed) & (lanes["green"][crossings] == 0)
        lanes["present"][crossings] = lanes["queue"][crossings] = called
        lanes["waiting_s"][crossings] = (lanes["waiting_s"][crossings] + 1) * called


def _first_guess(network: Network) -> np.ndarray:
    """On a shared lane one vehicle held at red holds all behind it, so part of a green is worth less than its part."""
    service = network.service
    moving = service["protected"] + service["permissive"] + service["after_stop"]
    pace = service["protected"] + 0.9 * service["permissive"] - 0.5 * service["opposed"] + 0.4 * service["after_stop"]
    guess = np.zeros(len(service), records.DISCHARGE)
    guess["flow_veh_s"] = guess["expected_veh_s"] = SATURATION_VEH_S * pace * moving
    for number, signal in enumerate(network.signals):
        own = np.array([lane.link_shares > 0 for lane in network.lanes[network.lanes_of(number)]], np.int64)
        bits = own.reshape(-1, signal.green.shape[1]).T
        bits <<= bits.cumsum(axis=0) % 63
        cells = guess[network.spans["first_service"][number] :][: len(signal.phases) * bits.shape[1]]
        cells["green"], cells["protected"] = (signal.green @ bits).ravel(), ((signal.letters == "G") @ bits).ravel()
    return guess
