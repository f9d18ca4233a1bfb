"""Playing a stored run again, and keeping what a part of it looked like.

An agent is not asked again: its lights come from the run's log. So any agent's run can be shown, whatever has become
of its code or weights.
"""

from collections import deque
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import delays_of
from signalctl.picture.snapshot import Snapshot
from signalctl.picture.streets import Streets
from signalctl.replay.inputs import site_of
from signalctl.replay.runs import StoredRun
from signalctl.shield.audit import read_log
from signalctl.simulator.launch import OURS
from signalctl.xml_file import elements

MOST_FRAMES = 300


@dataclass(frozen=True)
class Clip:
    streets: Streets
    snapshots: list[Snapshot]
    delays_s: np.ndarray
    """At each snapshot: what the run's delay per vehicle would be, had it closed then."""
    is_faithful: bool
    """Whether each trip ended just when it did in the stored run."""


def record(begin_s: float, end_s: float, run: StoredRun) -> Clip:
    """Needs a fresh process, as the run had."""
    site, changes, control = site_of(run), deque[tuple[float, str, str]](), run.result["agent"]
    if run.result.get("shielded"):
        site, changes, control = _without_controllers(site), _light_changes(run, site), "shipped"
    stride = ceil((end_s - begin_s) / site.network.tick_s / MOST_FRAMES)
    snapshots, totals_s, ticks = [], [], 0
    with ControlLoop(site, run.result["seed"], control=control, record=False) as loop:
        losses = _Losses(loop)
        with loop.simulator.explained():
            while not loop.done and loop.time_s < end_s:
                while changes and changes[0][0] <= loop.time_s:
                    loop.simulator.show(*changes.popleft()[1:])
                loop.step()
                if loop.time_s > begin_s or loop.done:
                    total_s = losses.update()
                    if ticks % stride == 0 or loop.done or loop.time_s >= end_s:
                        snapshots.append(Snapshot.of(loop.simulator.api))
                        totals_s.append(total_s)
                    ticks += 1
        loop.finish()
        due_s, lost_s = np.reshape(delays_of(loop), (-1, 2)).T
        trips = (
            _arrivals(file, loop.time_s) for file in (loop.folder / f"{OURS}tripinfo.xml", run.folder / "tripinfo.xml")
        )
        is_faithful = next(trips) == next(trips)
    # Those who had arrived before the clip began are known only from the trip records.
    earlier_s = lost_s.sum() - totals_s[-1]
    due = np.searchsorted(np.sort(due_s), [snapshot.time_s for snapshot in snapshots])
    due[-1] = len(due_s)
    delays_s = np.maximum(0, earlier_s + np.array(totals_s)) / np.maximum(due, 1) * (due > 0)
    return Clip(Streets.of(site.network.net, site.config.lefthand), snapshots, delays_s, is_faithful)


class _Losses:
    """The delay so far of the scored vehicles that have been seen."""

    def __init__(self, loop: ControlLoop) -> None:
        self._loop, self._api = loop, loop.simulator.api
        self._lost_s: dict[str, float] = {}

    def update(self) -> float:
        loop, vehicle = self._loop, self._api.vehicle
        for name in (*vehicle.getIDList(), *self._api.simulation.getPendingVehicles()):
            late_s, left_s = vehicle.getDepartDelay(name), vehicle.getDeparture(name)
            if (left_s if left_s >= 0 else loop.time_s) - late_s >= loop.site.scored_from_s - 0.01:
                driven_s = vehicle.getTimeLoss(name) + loop.incidents.slowed_s.get(name, 0) if left_s >= 0 else 0
                self._lost_s[name] = late_s + driven_s
        return sum(self._lost_s.values())


def _without_controllers(site: Site) -> Site:
    cabinets = {id: own for id, own in site.network.cabinets.items() if id in site.network.other_signals}
    return replace(site, network=replace(site.network, cabinets=cabinets))


def _light_changes(run: StoredRun, site: Site) -> deque[tuple[float, str, str]]:
    logs = read_log(run.folder / "signals.xml") if site.network.signals else {}
    changes = ((time_s, signal.id, state) for signal in site.network.signals for time_s, state in logs[signal.id])
    return deque(sorted(changes, key=lambda change: change[0]))


def _arrivals(tripinfo: Path, before_s: float) -> dict[str, Any]:
    trips = (trip.attrib for trip in elements(tripinfo, ("tripinfo",)))
    return {trip["id"]: trip["arrival"] for trip in trips if 0 <= float(trip["arrival"]) < before_s}
