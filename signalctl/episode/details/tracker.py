"""Following every vehicle from one stop line to the next, and booking the time it loses to a signal."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signalctl.episode.details.layout import Layout

APPROACH_M = 100.0  # a vehicle this near a stop line, or the back of its queue, is under that signal's control
RECOVERY_M = 50.0  # and stays so this far past the line, while it picks up speed
LANE_CHOSEN_M = 40.0
PRESENCE_M = 15.0  # the length of a stop-line presence detector
CAR_M = 5.0
SLOW, STANDING = 0.5, 0.9  # seconds lost per second
_WAITING = 1

# One vehicle's way past one stop line. Distances are readings of its odometer; a time is NaN until it comes.
PASSAGE = np.dtype(
    [(name, np.int32) for name in ("vehicle", "previous", "movement", "path", "route_index")]
    + [(name, float) for name in ("line_m", "delay_s", "joined_s", "on_s", "arrival_s", "crossed_s", "off_s")]
    + [("stopped", bool)]
)
_VEHICLE = np.dtype([("passage", np.int32), ("route", np.int64), ("lost_s", float)])


class Tracker:
    """Reads three values per vehicle and tick, and asks for more only where a vehicle reaches a mark on its way."""

    def __init__(self, layout: Layout, api: Any, slowed_s: Mapping[str, float]) -> None:
        self._slowed_s = slowed_s
        self._layout, self._api, self._tick_s = layout, api, layout.network.tick_s
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._vehicles = np.zeros(0, _VEHICLE)
        self._passages, self._opened = np.zeros(1, PASSAGE), 0
        self._open(-1, 0)  # stands before each vehicle's first passage
        self._passages["line_m"][0] = -np.inf
        self._approach_of = np.append(layout.movements.approach, -1)
        self._reach_m = np.zeros(len(layout.approach_numbers) + 1)
        self._paths: dict[int, dict[int, int]] = defaultdict(dict)
        for path, (movement, link) in enumerate(layout.paths[["movement", "link"]].to_numpy().tolist()):
            self._paths[movement].setdefault(link, path)
        self._signal_ids = [layout.network.signals[junction].id for junction in layout.movements.junction]
        self.driving, self.odometer_m = np.zeros(0, np.int32), np.zeros(0)
        """The vehicles on the road at the last tick, and how far each has come."""
        self.queued_for, self.queued_at_m = np.zeros(0, np.int32), np.zeros(0)
        """The movement of each vehicle in a queue, and its rear's distance from the stop line."""

    @property
    def passages(self) -> np.ndarray:
        return self._passages[: self._opened]

    def update(self, time_s: float) -> None:
        time_s -= self._tick_s / 2  # what is seen now happened during the last tick
        vehicle = self._api.vehicle
        driving, waiting = vehicle.getIDList(), self._api.simulation.getPendingVehicles()
        names, on_road = (*driving, *waiting), slice(len(driving))
        numbers = np.fromiter(map(self._numbers.__getitem__, names), np.int32, len(names))
        self._vehicles = _grown(self._vehicles, len(self._numbers))
        known = self._vehicles
        # A vehicle that waits to enter stands at the start of its route.
        odometer_m, lost_s = np.zeros(len(names)), np.full(len(names), self._tick_s, float)
        routes = np.full(len(names), _WAITING, np.int64)
        odometer_m[on_road] = list(map(vehicle.getDistance, driving))
        routes[on_road] = list(map(hash, map(vehicle.getRouteID, driving)))
        self.driving, self.odometer_m = numbers[on_road], odometer_m[on_road]
        lost_so_far_s = np.array(list(map(vehicle.getTimeLoss, driving)))
        if self._slowed_s:
            lost_so_far_s += [self._slowed_s.get(name, 0) for name in driving]
        lost_s[on_road] = lost_so_far_s - known["lost_s"][self.driving]
        known["lost_s"][self.driving] = lost_so_far_s

        for at in np.flatnonzero(known["passage"][numbers] == 0):
            known["passage"][numbers[at]] = self._open(numbers[at], 0)
        for at in np.flatnonzero(odometer_m > self._passages["line_m"][known["passage"][numbers]]):
            self._cross(names[at], numbers[at], odometer_m[at], time_s)
        for at in np.flatnonzero(known["route"][numbers] != routes):
            self._aim(names[at], known["passage"][numbers[at]], odometer_m[at])
        known["route"][numbers] = routes
        ahead = known["passage"][numbers]
        near = self._passages["line_m"][ahead[on_road]] - self.odometer_m < LANE_CHOSEN_M
        for at in np.flatnonzero(near & (self._passages["path"][ahead[on_road]] < 0)):
            self._choose_path(names[at], ahead[at], odometer_m[at])
        self._book(ahead, odometer_m, lost_s, time_s)

    def _book(self, ahead: np.ndarray, odometer_m: np.ndarray, lost_s: np.ndarray, time_s: float) -> None:
        passages = self._passages
        behind, movement = passages["previous"][ahead], passages["movement"][ahead]
        to_line_m, past_line_m = passages["line_m"][ahead] - odometer_m, odometer_m - passages["line_m"][behind]
        approach = self._approach_of[movement]
        self._stamp("joined_s", ahead[to_line_m < self._reach_m[approach] + APPROACH_M], time_s)
        self._stamp("on_s", ahead[(to_line_m < PRESENCE_M) & (odometer_m > 0)], time_s)
        self._stamp("off_s", behind[past_line_m > CAR_M], time_s)

        recovering = past_line_m < np.minimum(RECOVERY_M, to_line_m)
        approaching = ~recovering & np.isfinite(passages["joined_s"][ahead]) & (movement >= 0)
        passages["delay_s"][behind[recovering]] += lost_s[recovering]
        passages["delay_s"][ahead[approaching]] += lost_s[approaching]
        slow, standing = (approaching & (lost_s > rate * self._tick_s) for rate in (SLOW, STANDING))
        self._reach_m[:] = 0
        np.maximum.at(self._reach_m, approach[slow], to_line_m[slow])
        passages["stopped"][ahead[standing]] = True
        self.queued_for, self.queued_at_m = movement[standing], to_line_m[standing] + CAR_M

    def _stamp(self, event: str, passages: NDArray[np.int32], time_s: float) -> None:
        self._passages[event][passages] = np.fmin(self._passages[event][passages], time_s)

    def _open(self, vehicle: int, previous: int) -> int:
        self._passages = _grown(self._passages, self._opened + 1)
        self._passages[self._opened] = (vehicle, previous, -1, -1, -1, np.inf, 0, *[np.nan] * 5, False)
        self._opened += 1
        return self._opened - 1

    def _aim(self, name: str, number: int, odometer_m: float, first: int | None = None) -> None:
        """Find the next signalled movement on the vehicle's route, from its `first` edge or from where it is."""
        vehicle, movements, net = self._api.vehicle, self._layout.movement_numbers, self._layout.network.net
        route, passage, entered = vehicle.getRoute(name), self._passages[number], vehicle.getRoadID(name)
        first = max(0, self._edges_left_behind(name)) if first is None else first
        index = next((at for at in range(first, len(route) - 1) if route[at : at + 2] in movements), None)
        passage["movement"], passage["path"], passage["line_m"] = -1, -1, np.inf
        if index is None:
            return
        if entered:
            # Negative once the line is passed: two can lie closer than one tick's drive.
            distance_m = max(0, vehicle.getDrivingDistance(name, route[index], net.getEdge(route[index]).getLength()))
        else:
            distance_m = sum(net.getEdge(edge).getLength() for edge in route[: index + 1])
        passage["movement"], passage["route_index"] = movements[route[index : index + 2]], index
        passage["line_m"] = odometer_m + distance_m

    def _edges_left_behind(self, name: str) -> int:
        return int(self._api.vehicle.getRouteIndex(name) + self._api.vehicle.getRoadID(name).startswith(":"))

    def _choose_path(self, name: str, number: int, odometer_m: float) -> None:
        passage = self._passages[number]
        paths, signal_id = self._paths[passage["movement"]], self._signal_ids[passage["movement"]]
        passage["path"] = next(iter(paths.values()))
        for signal, link, distance_m, _ in self._api.vehicle.getNextTLS(name):
            if signal == signal_id and link in paths and distance_m < 2 * LANE_CHOSEN_M:
                passage["path"], passage["line_m"] = paths[link], odometer_m + distance_m
                return

    def _cross(self, name: str, vehicle: int, odometer_m: float, time_s: float) -> None:
        number = self._vehicles["passage"][vehicle]
        passage = self._passages[number]
        # Lanes through a junction differ in length, so the odometer alone can be a little early.
        if self._edges_left_behind(name) <= passage["route_index"]:
            return
        if passage["path"] < 0:
            passage["path"] = next(iter(self._paths[passage["movement"]].values()))
        passage["crossed_s"], passage["arrival_s"] = time_s, time_s - passage["delay_s"]
        passage["joined_s"], passage["on_s"] = min(time_s, passage["joined_s"]), min(time_s, passage["on_s"])
        self._stamp("off_s", passage["previous"], time_s)
        following = self._vehicles["passage"][vehicle] = self._open(vehicle, number)
        self._aim(name, following, odometer_m, passage["route_index"] + 1)


def _grown(records: np.ndarray, size: int) -> np.ndarray:
    return records if size <= len(records) else np.append(records, np.zeros(size, records.dtype))
