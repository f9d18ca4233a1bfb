"""Following every vehicle from one stop line to the next, and booking the time it loses to a signal."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from signalctl.compiled import kernel, record
from signalctl.episode.details.layout import Layout
from signalctl.simulator.simulator import getter

APPROACH_M = 100.0  # a vehicle this near a stop line, or the back of its queue, is under that signal's control
RECOVERY_M = 50.0  # and stays so this far past the line, while it picks up speed
LANE_CHOSEN_M = 40.0
PRESENCE_M = 15.0  # the length of a stop-line presence detector
CAR_M = 5.0
QUEUED_CAR_M = 7.6  # with the gap ahead of it
SLOW, STANDING = 0.5, 0.9  # seconds lost per second
_WAITING = 1

# One vehicle's way past one stop line. Distances are readings of its odometer; a time is NaN until it comes.
PASSAGE = np.dtype(
    [(name, np.int32) for name in ("vehicle", "previous", "movement", "path", "route_index")]
    + [(name, float) for name in ("line_m", "delay_s", "joined_s", "on_s", "arrival_s", "crossed_s", "off_s")]
    + [("stopped", bool)]
)
_VEHICLE = record("passage route", "mark_m lost_s")
_QUEUE = record("approach lanes vehicles outside", "bay_m back_m short_of_bay_m")


class Tracker:
    """Reads three values per vehicle and tick, and asks for more only where a vehicle reaches a mark on its way."""

    def __init__(self, layout: Layout, api: Any, slowed_s: Mapping[str, float]) -> None:
        self._slowed_s = slowed_s
        self._layout, self._api, self._tick_s = layout, api, float(layout.network.tick_s)
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._vehicles = np.zeros(0, _VEHICLE)
        self._passages, self._opened = np.zeros(1, PASSAGE), 0
        self._open(-1, 0)  # stands before each vehicle's first passage
        self._passages["line_m"][0] = -np.inf
        self._readers = [getter(api, "vehicle", name) for name in ("getDistance", "getRouteID", "getTimeLoss")]
        self._reach_m = np.zeros((2, len(layout.approach_numbers)))
        self._paths: dict[int, dict[int, int]] = defaultdict(dict)
        for path, (movement, link) in enumerate(layout.paths[["movement", "link"]].to_numpy().tolist()):
            self._paths[movement].setdefault(link, path)
        self._signal_ids = [layout.network.signals[junction].id for junction in layout.movements.junction]
        self.driving, self.odometer_m = np.zeros(0, np.int32), np.zeros(0)
        """The vehicles on the road at the last tick, and how far each has come."""
        self.queues = np.zeros(len(layout.movements), _QUEUE)
        """By movement, at the last tick: the `vehicles` in its queue, and `back_m` from the stop line to its end."""
        for name in ("approach", "lanes", "bay_m"):
            self.queues[name] = layout.movements[name]

    @property
    def passages(self) -> np.ndarray:
        return self._passages[: self._opened]

    def update(self, time_s: float) -> None:
        time_s -= self._tick_s / 2  # what is seen now happened during the last tick
        driving, waiting = self._api.vehicle.getIDList(), self._api.simulation.getPendingVehicles()
        names, (distance, route, time_loss) = (*driving, *waiting), self._readers
        numbers = np.fromiter(map(self._numbers.__getitem__, names), np.int32, len(names))
        known = self._vehicles = _grown(self._vehicles, len(self._numbers))
        # A vehicle that waits to enter stands at the start of its route.
        odometer_m = np.fromiter(chain(map(distance, driving), repeat(0)), float, len(names))
        routes = np.fromiter(chain(map(hash, map(route, driving)), repeat(_WAITING)), np.int64, len(names))
        lost_s = np.fromiter(map(time_loss, driving), float, len(driving))
        if self._slowed_s:
            lost_s += [self._slowed_s.get(name, 0) for name in driving]
        self.driving, self.odometer_m = numbers[: len(driving)], odometer_m[: len(driving)]
        for at in ((odometer_m > known["mark_m"][numbers]) | (routes != known["route"][numbers])).nonzero()[0].tolist():
            self._follow(names[at], numbers.item(at), odometer_m.item(at), routes.item(at), time_s)
        _book(self._passages, known, self.queues, self._reach_m, numbers, odometer_m, lost_s, time_s, self._tick_s)

    def _follow(self, name: str, number: int, odometer_m: float, route: int, time_s: float) -> None:
        """For a vehicle that is new, has been rerouted or has passed its mark."""
        vehicle = self._vehicles[number]
        if not vehicle["passage"]:
            vehicle["passage"] = self._open(number, 0)
        if odometer_m > self._passages["line_m"][vehicle["passage"]]:
            self._cross(name, number, odometer_m, time_s)
        if vehicle["route"] != route:
            vehicle["route"] = route
            self._aim(name, vehicle["passage"], odometer_m)
        passage = self._passages[vehicle["passage"]]
        if route != _WAITING and passage["path"] < 0 and passage["line_m"] - odometer_m < LANE_CHOSEN_M:
            self._choose_path(name, vehicle["passage"], odometer_m)
        vehicle["mark_m"] = passage["line_m"] - (LANE_CHOSEN_M if passage["path"] < 0 else 0)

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
        before = self._passages[passage["previous"]]
        before["off_s"] = min(time_s, before["off_s"])
        following = self._vehicles["passage"][vehicle] = self._open(vehicle, number)
        self._aim(name, following, odometer_m, passage["route_index"] + 1)


@kernel
def _book(
    passages: Any,
    vehicles: Any,
    queues: Any,
    reach_m: Any,
    numbers: Any,
    odometer_m: Any,
    lost_so_far_s: Any,
    time_s: float,
    tick_s: float,
) -> None:
    """`reach_m` is how far back each approach has slow vehicles: at the last tick, and at this one."""
    for approach in range(reach_m.shape[1]):
        reach_m[0, approach], reach_m[1, approach] = reach_m[1, approach], 0
    for queue in queues:
        queue.vehicles, queue.outside, queue.back_m, queue.short_of_bay_m = 0, 0, 0, 0
    for at, number in enumerate(numbers):
        vehicle, lost_s, has_entered = vehicles[number], tick_s, at < len(lost_so_far_s)
        if has_entered:
            lost_s, vehicle.lost_s = lost_so_far_s[at] - vehicle.lost_s, lost_so_far_s[at]
        ahead = passages[vehicle.passage]
        behind = passages[ahead.previous]
        to_line_m, past_line_m = ahead.line_m - odometer_m[at], odometer_m[at] - behind.line_m
        if past_line_m > CAR_M:
            behind.off_s = np.fmin(behind.off_s, time_s)
        recovering = past_line_m < min(RECOVERY_M, to_line_m)
        if recovering:
            behind.delay_s += lost_s
        if ahead.movement < 0:
            continue
        queue = queues[ahead.movement]
        if to_line_m < reach_m[0, queue.approach] + APPROACH_M:
            ahead.joined_s = np.fmin(ahead.joined_s, time_s)
        if to_line_m < PRESENCE_M and odometer_m[at] > 0:
            ahead.on_s = np.fmin(ahead.on_s, time_s)
        if recovering or np.isnan(ahead.joined_s):
            continue
        ahead.delay_s += lost_s
        if lost_s > SLOW * tick_s:
            reach_m[1, queue.approach] = max(reach_m[1, queue.approach], to_line_m)
        if lost_s > STANDING * tick_s:
            ahead.stopped = True
            queue.vehicles += 1
            if not has_entered:
                queue.outside += 1
            elif to_line_m + CAR_M > queue.bay_m:
                queue.short_of_bay_m = max(queue.short_of_bay_m, to_line_m + CAR_M)
            else:
                queue.back_m = max(queue.back_m, to_line_m + CAR_M)
    for queue in queues:
        # A turner that other traffic holds up short of its bay takes only the room that it would need there.
        packed_m = np.ceil((queue.vehicles - queue.outside) / queue.lanes) * QUEUED_CAR_M
        queue.back_m = max(queue.back_m, min(queue.short_of_bay_m, packed_m))
        queue.back_m += np.ceil(queue.outside / queue.lanes) * QUEUED_CAR_M


def preload() -> None:
    """Compile, so that forked children need not."""
    records = (np.zeros(0, kind) for kind in (PASSAGE, _VEHICLE, _QUEUE))
    _book(*records, np.zeros((2, 0)), np.zeros(0, np.int32), np.zeros(0), np.zeros(0), 0.0, 1.0)


def _grown(records: np.ndarray, size: int) -> np.ndarray:
    return records if size <= len(records) else np.append(records, np.zeros(size, records.dtype))
