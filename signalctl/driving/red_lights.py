"""Counting vehicles that cross a stop line on red, which SUMO does not report."""

from typing import Any


class RedLightRuns:
    def __init__(self, api: Any) -> None:
        self.count = 0
        self._api = api
        self._approaching: dict[str, list[tuple[str, int, float]]] = {}  # signal, link, odometer at its stop line

    def tick(self) -> None:
        """Call after each tick, while the signals still show what they showed during it."""
        vehicle, before = self._api.vehicle, self._approaching
        self._approaching = {}
        for name in vehicle.getIDList():
            odometer_m = vehicle.getDistance(name)
            for signal, link, line_m in before.get(name, ()):
                if odometer_m <= line_m + 1e-6:
                    break
                self.count += self._api.trafficlight.getRedYellowGreenState(signal)[link] in "ru"
            ahead = vehicle.getNextTLS(name)
            self._approaching[name] = [(signal, link, odometer_m + to_go_m) for signal, link, to_go_m, _ in ahead]
