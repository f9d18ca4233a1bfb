"""Timed closures and speed cuts."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from sumolib.net import Net
from sumolib.net.lane import Lane

from signalctl.errors import InputError
from signalctl.network import roads
from signalctl.scenario.spec import Incident
from signalctl.simulator.launch import OBSTACLE


def lanes_of(incident: Incident, net: Net) -> list[Lane]:
    try:
        return [net.getLane(incident.lane)] if incident.lane else roads.vehicle_lanes(net.getEdge(incident.edge))
    except (LookupError, ValueError):
        what = f"lane '{incident.lane}'" if incident.lane else f"edge '{incident.edge}'"
        raise InputError(f"incidents: the network has no {what}") from None


class Incidents:
    """A closure is an obstacle halfway along the lane. Unlike a ban it breaks no route, so no trip is lost to it."""

    def __init__(self, incidents: tuple[Incident, ...], net: Net, api: Any) -> None:
        self._api = api
        self.slowed_s: dict[str, float] = defaultdict(float)
        """By vehicle: the time lost to speed cuts. SUMO's `timeLoss` leaves it out, as it follows the lower limit."""
        self._time_s = 0.0
        self._cuts: dict[Lane, list[float]] = {}
        self._due: list[tuple[float, Callable[[], None]]] = []
        for number, incident in enumerate(incidents):
            for lane in lanes_of(incident, net):
                if incident.speed_m_s is None:
                    name = f"{OBSTACLE}.{number}.{lane.getIndex()}"
                    begin, end = partial(self._block, name, lane), partial(api.vehicle.remove, name)
                else:
                    begin, end = (partial(self._cut, lane, incident.speed_m_s, on) for on in (True, False))
                self._due += (incident.begin_s, begin), (incident.end_s, end)
        self._due.sort(key=lambda event: -event[0])

    def advance_to(self, time_s: float) -> None:
        self._book_slow_driving(time_s - self._time_s)
        self._time_s = time_s
        while self._due and self._due[-1][0] <= time_s:
            self._due.pop()[1]()

    def _book_slow_driving(self, passed_s: float) -> None:
        vehicle = self._api.vehicle
        for lane, (normal_m_s, *cuts) in self._cuts.items():
            for name in self._api.lane.getLastStepVehicleIDs(lane.getID()) if cuts else ():
                if (speed_m_s := vehicle.getSpeed(name)) > 0:
                    free_m_s = min(normal_m_s * vehicle.getSpeedFactor(name), vehicle.getMaxSpeed(name))
                    self.slowed_s[name] += passed_s * speed_m_s * (1 / vehicle.getAllowedSpeed(name) - 1 / free_m_s)

    def _block(self, name: str, lane: Lane) -> None:
        edge, middle_m = lane.getEdge().getID(), lane.getLength() / 2
        self._api.route.add(name, [edge])
        self._api.vehicle.add(
            name, name, OBSTACLE, departLane=str(lane.getIndex()), departPos=str(middle_m), departSpeed="0"
        )
        self._api.vehicle.setStop(name, edge, middle_m, lane.getIndex(), duration=1e8)

    def _cut(self, lane: Lane, speed_m_s: float, on: bool) -> None:
        limits = self._cuts.setdefault(lane, [self._api.lane.getMaxSpeed(lane.getID())])
        (limits.append if on else limits.remove)(speed_m_s)
        self._api.lane.setMaxSpeed(lane.getID(), min(limits))
