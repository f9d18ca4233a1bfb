"""A network's loops and push buttons, wired to the estimator."""

import numpy as np
from numpy.typing import NDArray

from signalctl.network.model import Network
from signalctl.network.placement import NEXT_SIGNAL_M
from signalctl.network.roads import has_junction_behind
from signalctl.sensing import estimator
from signalctl.sensing.estimator import HORIZON, SATURATION_VEH_S, SPACING_M

BLIND_STORAGE_VEH = 20.0  # the longest queue assumed where no advance loop bounds it


class Sensors:
    """Holds the estimates, which `update` renews in place. `signals` is the shield's record of the lights."""

    def __init__(self, network: Network, signals: np.ndarray) -> None:
        self.loops = np.zeros(len(network.loops), estimator.LOOP)
        self.loops["length_m"] = [loop.length_m for loop in network.loops]
        self.lanes = np.zeros(len(network.lanes), estimator.LANE)
        self.lanes["is_crossing"] = [lane.is_crossing for lane in network.lanes]
        self.lanes["speed_limit_m_s"] = [max(lane.road.getSpeed(), 1) for lane in network.lanes]
        self.lanes["lane_bias"], self.lanes["storage"] = 1, BLIND_STORAGE_VEH
        self.arrivals = np.zeros((2, len(self.lanes), HORIZON), np.float32)
        self.discharge = _first_guess(network.service)

        approaches = np.zeros(len(network.approaches), estimator.APPROACH)
        counting = {loops[0] for approach in network.approaches for loops in approach.stop_loops if loops}
        stop_loops: list[int] = []
        shares: list[float] = []
        advances = []
        for number, approach in enumerate(network.approaches):
            first = network.lane_numbers[approach.lanes[0].getID()]
            approaches["first_lane"][number], approaches["lanes"][number] = first, len(approach.lanes)
            for offset, loops in enumerate(approach.stop_loops):
                lane = self.lanes[first + offset]
                lane["approach"], lane["first_stop"], lane["stops"] = number, len(stop_loops), len(loops)
                lane["blocks_others"] = has_junction_behind(approach.edge)
                lane["hemmed_in"] = any(advance.loop in counting for advance in approach.advances)
                stop_loops += loops
                if feeding := [advance for advance in approach.advances if advance.shares[offset] > 0.1]:
                    lane["lookahead"] = min(HORIZON - 1, max(advance.travel_s for advance in feeding) / network.tick_s)
                    lane["storage"] = max(NEXT_SIGNAL_M, *(advance.distance_m for advance in feeding)) / SPACING_M + 2
            for loop, distance_m, travel_s, own in approach.advances:
                timing = distance_m, travel_s / network.tick_s, max(1e-6, 1 - own.sum())
                advances.append((loop, number, len(shares), *timing, loop in counting, False))
                shares += own.tolist()
        self._find_oncoming(network)
        routes = [
            (lane, to, route.share, max(1, approaches["lanes"][to] * route.length_m / SPACING_M), route.travel_s)
            for lane, to, route in network.routes
        ]
        self._arrays = (
            *(self.loops, self.lanes, approaches, np.array(advances, estimator.ADVANCE)),
            *(np.array(routes, estimator.ROUTE), np.array(stop_loops, np.int64), np.array(shares, float)),
            *(self.arrivals, signals, network.spans, network.service, self.discharge),
        )
        # An empty first reading shows the first lights to the first observation.
        self.update(0.0, 1.0, 0, np.zeros(0))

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
        estimator.update(start_s, end_s, tick, events, *self._arrays)

    def press(self, crossings: NDArray[np.int64], pressed: NDArray[np.bool_]) -> None:
        """A call stays on until its crossing has had green."""
        lanes = self.lanes
        called = (lanes["present"][crossings] | pressed) & (lanes["green"][crossings] == 0)
        lanes["present"][crossings] = lanes["queue"][crossings] = called
        lanes["waiting_s"][crossings] = (lanes["waiting_s"][crossings] + 1) * called


def _first_guess(service: np.ndarray) -> np.ndarray:
    """On a shared lane one vehicle held at red holds all behind it, so part of a green is worth less than its part."""
    moving = service["protected"] + service["permissive"] + service["after_stop"]
    pace = service["protected"] + 0.9 * service["permissive"] - 0.5 * service["opposed"] + 0.4 * service["after_stop"]
    discharge = np.zeros(len(service), estimator.DISCHARGE)
    discharge["flow_veh_s"] = discharge["expected_veh_s"] = SATURATION_VEH_S * pace * moving
    return discharge
