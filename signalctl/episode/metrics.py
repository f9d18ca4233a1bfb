"""A run's figures, from SUMO's own outputs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from signalctl.scenario.config import SumoConfig
from signalctl.scenario.spec import Occupants
from signalctl.simulator.launch import OBSTACLE, persons_file
from signalctl.xml_file import elements

FLEET_FIGURES = ("red_light_runs", "av_vehicles", "av_policy_time_share")
FIGURES = (
    *("delay_s", "person_delay_s", "travel_time_s", "stops", "vehicles", "unfinished", "removed", "throughput_veh_h"),
    *("queue_mean", "queue_median", "queue_p95", "queue_max", "fuel_kg", "co2_kg"),
    *("bus_delay_s", "pedestrians", "pedestrian_delay_s", "person_delay_h", "locked_up"),
    *("teleports", "collisions", "longest_red_s", "violations", "override_rate", "wall_s", "sumo_s"),
    *FLEET_FIGURES,
)
"""The scalar figures of `result.json`. One that does not apply, such as bus delay with no bus, is None."""

BUSES = ("bus", "coach")
_TRIGGERS = ("triggered", "containerTriggered", "split")
_THINNED_BY = ("calibrator", "vaporizer")


@dataclass(frozen=True)
class Context:
    """What SUMO's trip records do not say."""

    config: SumoConfig | None = None
    slowed_s: Mapping[str, float] = field(default_factory=dict)
    """By vehicle: time lost to an incident's lower limit, which SUMO takes for free flow."""
    classes: Mapping[str, str] | None = None
    """By vehicle type. Without them there is no delay per bus or per person."""
    occupants: Occupants = field(default_factory=Occupants)


class Trip(NamedTuple):
    due_s: float
    delay_s: float
    late_s: float
    travel_time_s: float
    length_m: float
    stops: float
    fuel_mg: float
    co2_mg: float
    arrived: bool
    removed: bool
    """Taken out by the scenario itself, to thin its traffic. One removed from a jam or a crash is only unfinished."""
    is_bus: bool


def trip_figures(tripinfo: Path, from_s: float, closed_s: float, context: Context | None = None) -> dict[str, Any]:
    """Means over every vehicle and pedestrian due from `from_s` on: arrived, still on the way or never inserted."""
    context = context or Context()
    due = np.array(list(_trips(tripinfo, from_s, closed_s, context)), [(name, float) for name in Trip._fields])
    trips = due[due["removed"] == 0]
    delays_s, buses, arrivals = trips["delay_s"], trips["is_bus"] > 0, int(trips["arrived"].sum())
    apart = persons_file(context.config) if context.config else None
    walkers_s = _walkers_delays_s(tripinfo.with_name(apart) if apart else tripinfo, from_s)
    occupants = np.where(buses, context.occupants.bus, context.occupants.car)
    people = occupants.sum() + len(walkers_s)
    lost_s = float(occupants @ delays_s + walkers_s.sum())
    known = people and context.classes is not None
    return {
        "delay_s": _mean(delays_s),
        "person_delay_s": lost_s / float(people) if known else None,
        "person_delay_h": lost_s / 3600 if known else None,
        "travel_time_s": _mean(trips["travel_time_s"]),
        "depart_delay_s": _mean(trips["late_s"]),
        "speed_m_s": float(trips["length_m"].sum() / max(trips["travel_time_s"].sum(), 1)),
        "stops": _mean(trips["stops"]),
        "vehicles": len(trips),
        "unfinished": len(trips) - arrivals,
        "removed": len(due) - len(trips),
        "throughput_veh_h": arrivals * 3600 / max(closed_s - from_s, 1),
        "fuel_kg": float(trips["fuel_mg"].sum() / 1e6),
        "co2_kg": float(trips["co2_mg"].sum() / 1e6),
        "bus_delay_s": _mean(delays_s[buses]),
        "pedestrians": len(walkers_s),
        "pedestrian_delay_s": _mean(walkers_s),
    }


def trip_delays(tripinfo: Path, from_s: float, closed_s: float, context: Context) -> list[tuple[float, float]]:
    """The due time and the delay of each vehicle that `trip_figures` counts."""
    return [(trip.due_s, trip.delay_s) for trip in _trips(tripinfo, from_s, closed_s, context) if not trip.removed]


def _trips(tripinfo: Path, from_s: float, closed_s: float, context: Context) -> Iterator[Trip]:
    awaits_trigger = _trigger_test(context.config)
    for row in elements(tripinfo, ("tripinfo",)):
        given = row.attrib
        depart_s, late_s = float(given["depart"]), float(given["departDelay"])
        due_s = (depart_s if depart_s >= 0 else closed_s) - late_s
        # SUMO dates a vehicle whose trigger has not come from time 0.
        not_due = depart_s < 0 and due_s < 0.01 and awaits_trigger(given["id"])
        if given["vType"] == OBSTACLE or due_s < from_s - 0.01 or not_due:
            continue
        emitted = found.attrib if (found := row.find("emissions")) is not None else {}
        yield Trip(
            due_s=due_s,
            delay_s=float(given["timeLoss"]) + late_s + context.slowed_s.get(given["id"], 0),
            late_s=late_s,
            travel_time_s=float(given["duration"]) + late_s,
            length_m=max(0.0, float(given["routeLength"])),
            stops=float(given["waitingCount"]),
            fuel_mg=float(emitted.get("fuel_abs", 0)),
            co2_mg=float(emitted.get("CO2_abs", 0)),
            # A vehicle that SUMO removed has an arrival time too.
            arrived=float(given["arrival"]) >= 0 and not given.get("vaporized"),
            removed=given.get("vaporized") in _THINNED_BY,
            is_bus=(context.classes or {}).get(given["vType"].partition("@")[0]) in BUSES,
        )


def _trigger_test(config: SumoConfig | None) -> Callable[[str], bool]:
    """Whether a vehicle departs on a trigger, not at a time. Few runs ask, so the routes are read only then."""

    @cache
    def triggered() -> set[str]:
        files = config.files("route-files") + config.files("additional-files") if config else []
        found = (element.attrib for path in files for element in elements(path, ("vehicle", "trip", "flow")))
        return {given["id"] for given in found if given.get("depart", given.get("begin")) in _TRIGGERS}

    # The vehicles of a flow, and those that scaling adds, have a number after the name.
    return lambda name: not triggered().isdisjoint((name, name.rpartition(".")[0]))


def _walkers_delays_s(personinfo: Path, from_s: float) -> NDArray[np.float64]:
    """Of each person who has begun to walk.

    For a walk that is under way SUMO gives only the time spent standing. Its time in motion is taken to have lost the
    same share, to dawdling and crowds, as that of the finished walks.
    """
    people = [
        sum(map(_walk, walks))
        for person in elements(personinfo, ("personinfo",))
        if float(person.attrib["depart"]) >= from_s
        and (walks := [walk for walk in person.iter("walk") if float(walk.attrib["depart"]) >= 0])
    ]
    standing_s, dawdling_s, finished_s, unfinished_s = np.array(people).reshape(-1, 4).T
    return standing_s + dawdling_s + unfinished_s * max(0, dawdling_s.sum()) / max(finished_s.sum(), 1)


def _walk(walk: Element) -> NDArray[np.float64]:
    """Seconds spent standing, lost in motion, and spent in motion: on a finished walk, and on an unfinished one."""
    arrival_s, duration_s, lost_s, standing_s = (
        float(walk.attrib[name]) for name in ("arrival", "duration", "timeLoss", "waitingTime")
    )
    if arrival_s < 0:
        return np.array([standing_s, 0, 0, duration_s - standing_s])
    return np.array([standing_s, lost_s - standing_s, duration_s - standing_s, 0])


def incident_figures(statistics: Path) -> dict[str, int]:
    rows = {row.tag: row.attrib for row in elements(statistics, ("teleports", "safety"))}
    return {"teleports": int(rows["teleports"]["total"]), "collisions": int(rows["safety"]["collisions"])}


class QueueCounts:
    """How often a signalled lane had each whole number of standing vehicles."""

    def __init__(self) -> None:
        self._counts = np.zeros(1, np.int64)
        self._total = 0.0

    def add(self, halting: NDArray[np.float64]) -> None:
        counts = np.bincount(np.rint(halting).astype(int), minlength=len(self._counts))
        counts[: len(self._counts)] += self._counts
        self._counts, self._total = counts, self._total + float(halting.sum())

    def figures(self) -> dict[str, Any]:
        samples = int(self._counts.sum())
        median, p95 = np.searchsorted(np.cumsum(self._counts), [0.5 * samples, 0.95 * samples]).tolist()
        found = {"mean": self._total / max(samples, 1), "median": median, "p95": p95, "max": len(self._counts) - 1}
        figures = {f"queue_{name}": value if samples else None for name, value in found.items()}
        return figures | {"queue_histogram": self._counts.tolist()}


def _mean(values: NDArray[np.float64]) -> float | None:
    return float(values.mean()) if len(values) else None
