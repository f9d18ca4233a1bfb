"""A run's figures, from SUMO's own outputs."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signalctl.simulator.launch import OBSTACLE
from signalctl.xml_file import elements

FLEET_FIGURES = ("red_light_runs", "av_vehicles", "av_policy_time_share")
FIGURES = (
    *("delay_s", "travel_time_s", "stops", "vehicles", "unfinished", "throughput_veh_h"),
    *("queue_mean", "queue_median", "queue_p95", "queue_max", "fuel_kg", "co2_kg", "bus_delay_s", "pedestrian_delay_s"),
    *("teleports", "collisions", "longest_red_s", "violations", "override_rate", "wall_s", "sumo_s"),
    *FLEET_FIGURES,
)
"""The scalar figures of `result.json`. One that does not apply, such as bus delay with no bus, is None."""


def trip_figures(tripinfo: Path, from_s: float, closed_s: float, bus_types: Collection[str] = ()) -> dict[str, Any]:
    """Means over every vehicle due from `from_s` on: arrived, still driving or never inserted."""
    trips, walkers_s = [], []
    for row in elements(tripinfo, ("tripinfo", "personinfo")):
        given = row.attrib
        if row.tag == "personinfo":
            walks = [walk for walk in row.iter("walk") if float(walk.attrib["depart"]) >= 0]
            if walks and float(given["depart"]) >= from_s:
                walkers_s.append(sum(float(walk.attrib["timeLoss"]) for walk in walks))
            continue
        if _scored_due_s(given, from_s, closed_s) is None:
            continue
        late_s = float(given["departDelay"])
        emitted = found.attrib if (found := row.find("emissions")) is not None else {}
        # A vehicle that SUMO removed has an arrival time too.
        arrived = float(given["arrival"]) >= 0 and not given.get("vaporized")
        measured = (
            given["timeLoss"],
            given["duration"],
            max(0.0, float(given["routeLength"])),
            given["waitingCount"],
            emitted.get("fuel_abs", 0),
            emitted.get("CO2_abs", 0),
        )
        trips.append((late_s, *map(float, measured), arrived, given["vType"].partition("@")[0] in bus_types))
    late, lost, duration, metres, stops, fuel_mg, co2_mg, arrivals, buses = np.array(trips, float).reshape(-1, 9).T
    return {
        "delay_s": _mean(lost + late),
        "travel_time_s": _mean(duration + late),
        "depart_delay_s": _mean(late),
        "speed_m_s": float(metres.sum() / max((duration + late).sum(), 1)),
        "stops": _mean(stops),
        "vehicles": len(trips),
        "unfinished": int(len(trips) - arrivals.sum()),
        "throughput_veh_h": float(arrivals.sum() * 3600 / max(closed_s - from_s, 1)),
        "fuel_kg": float(fuel_mg.sum() / 1e6),
        "co2_kg": float(co2_mg.sum() / 1e6),
        "bus_delay_s": _mean((lost + late)[buses > 0]),
        "pedestrian_delay_s": _mean(np.array(walkers_s)),
    }


def trip_delays(tripinfo: Path, from_s: float, closed_s: float) -> list[tuple[float, float]]:
    """The due time and the delay of each vehicle that `trip_figures` counts."""
    return [
        (due_s, float(row.attrib["timeLoss"]) + float(row.attrib["departDelay"]))
        for row in elements(tripinfo, ("tripinfo",))
        if (due_s := _scored_due_s(row.attrib, from_s, closed_s)) is not None
    ]


def _scored_due_s(trip: Mapping[str, str], from_s: float, closed_s: float) -> float | None:
    depart_s = float(trip["depart"])
    due_s = (depart_s if depart_s >= 0 else closed_s) - float(trip["departDelay"])
    return None if trip["vType"] == OBSTACLE or due_s < from_s - 0.01 else due_s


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
