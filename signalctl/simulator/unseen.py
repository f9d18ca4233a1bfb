"""Vehicles that stand on a long loop without having driven over its start.

SUMO's loop misses one that is inserted there, or that changes lane there. A loop in the street would not.
"""

from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signalctl.network.placement import Loop
from signalctl.simulator.simulator import getter

LOOK_EVERY = 3  # ticks; only a vehicle that stands matters, and it will still be there
SHORTEST_VEHICLE_M = 1.0


class Unseen:
    def __init__(self, loops: tuple[Loop, ...], api: Any) -> None:
        self._loops, self._api = loops, api
        self._halting = getter(api, "lane", "getLastStepHaltingNumber")
        long = [number for number, loop in enumerate(loops) if loop.length_m > SHORTEST_VEHICLE_M]
        turns = (long[turn::LOOK_EVERY] for turn in range(LOOK_EVERY))
        self._turns = [(numbers, [loops[number].lane for number in numbers]) for numbers in turns]
        self._found: dict[int, tuple[str, float]] = {}

    def added_to(self, events: NDArray[np.float64], tick: int, start_s: float, end_s: float) -> NDArray[np.float64]:
        """One tick's loop events, as `Simulator.advance` gives them, with theirs."""
        numbers, lanes = self._turns[tick % LOOK_EVERY]
        if standing := set(compress(numbers, map(self._halting, lanes))):
            for number in sorted(standing.difference(events[::3].tolist(), self._found)):
                for name in self._on(self._loops[number])[-1:]:
                    self._found[number] = name, start_s
        if not self._found:
            return events
        more: list[float] = []
        for number, (name, entered_s) in list(self._found.items()):
            stays = name in self._on(self._loops[number])
            more += number, entered_s, -1 if stays else end_s
            if not stays:
                del self._found[number]
        return np.concatenate([events, more])

    def _on(self, loop: Loop) -> list[str]:
        """The vehicles whose rear lies on it."""
        vehicle = self._api.vehicle
        return [
            name
            for name in self._api.lane.getLastStepVehicleIDs(loop.lane)
            if 0 <= vehicle.getLanePosition(name) - vehicle.getLength(name) - loop.position_m < loop.length_m
        ]
