"""Watching a run tick by tick, and summing it up as `Details`."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from signalctl.episode.details import cycles
from signalctl.episode.details.file import FILE_NAME, Details
from signalctl.episode.details.layout import Layout
from signalctl.episode.details.lights import Lights
from signalctl.episode.details.measures import Measures
from signalctl.episode.details.tracker import Tracker
from signalctl.episode.loop import ControlLoop
from signalctl.scenario.cached import load_design
from signalctl.scenario.config import DRAIN_S
from signalctl.shield.audit import read_log
from signalctl.simulator.launch import OURS
from signalctl.xml_file import root_attributes

WINDOW_S = 360.0  # trajectories and lights are kept for this long, in the middle of the demand
DENSELY_SAMPLED_S = 7200


class Recorder:
    def __init__(self, loop: ControlLoop) -> None:
        self._loop, site = loop, loop.site
        self._layout = Layout(loop.network)
        self._tracker = Tracker(self._layout, loop.simulator.api, loop.incidents.slowed_s)
        self._from_s = site.scored_from_s
        busy_until_s = site.closing_s - DRAIN_S if site.end_s is None else site.end_s
        self._window_s = max(self._from_s, (self._from_s + busy_until_s - WINDOW_S) // 120 * 60)
        # 1, 7, 13, ... ticks: memory stays flat on a long run, and the samples fall on every part of the usual cycles.
        self._stride, self._ticks = 1 + 6 * int((busy_until_s - self._from_s) // DENSELY_SAMPLED_S), 0
        self._reach_m = np.zeros(len(self._layout.movements), np.float32)
        self._fault: Exception | None = None
        self._queues: list[tuple[float, np.ndarray, np.ndarray]] = []
        self._tracks: list[tuple[np.ndarray, ...]] = [(np.zeros(0, np.int32), np.zeros(0), np.zeros(0, np.float32))]

    def tick(self) -> None:
        if self._fault is None:
            try:
                self._tick()
            except Exception as fault:  # A run that cannot be followed still has its figures.
                self._fault = fault

    def _tick(self) -> None:
        tracker, time_s = self._tracker, self._loop.time_s
        tracker.update(time_s)
        if self._window_s <= time_s <= self._window_s + WINDOW_S:
            odometer_m = tracker.odometer_m.round(1).astype(np.float32)
            self._tracks.append((tracker.driving, np.full(len(odometer_m), time_s), odometer_m))
        if time_s > self._from_s:
            np.maximum(self._reach_m, tracker.queues["back_m"], out=self._reach_m)
            if self._ticks % self._stride == 0:
                self._queues.append((time_s, tracker.queues["vehicles"].astype(np.int32), self._reach_m))
                self._reach_m = np.zeros(len(self._reach_m), np.float32)
            self._ticks += 1

    def save(self, trips: list[tuple[float, float]]) -> None:
        """Into the loop's folder, once it has finished. A run with no signalled traffic to draw leaves nothing.

        `trips` has each vehicle's due time and delay.
        """
        details = None
        if self._fault is None and self._queues and np.isfinite(self._tracker.passages["joined_s"]).any():
            try:
                details = self._details(trips)
            except Exception as fault:
                self._fault = fault
        if details:
            details.save(self._loop.folder / f"{OURS}{FILE_NAME}")
        elif self._fault:
            logging.getLogger(__name__).warning("%s is not drawn: %r", self._loop.site.scenario.name, self._fault)

    def _details(self, trips: list[tuple[float, float]]) -> Details:
        loop, layout, passages = self._loop, self._layout, self._tracker.passages
        logs = read_log(loop.folder / f"{OURS}signals.xml")
        lights = [Lights(logs[signal.id], len(signal.links.movements), loop.time_s) for signal in loop.network.signals]
        measures = Measures(layout, passages, lights, self._from_s, loop.time_s)
        times_s, queued, reach_m = map(np.array, zip(*self._queues, strict=True))
        vehicle, time_s, odometer_m = map(np.concatenate, zip(*self._tracks, strict=True))
        stop_lines = passages[np.isin(passages["vehicle"], vehicle) & (passages["movement"] >= 0)]
        window_s = self._window_s, min(self._window_s + WINDOW_S, loop.time_s)
        junctions, table, spells = layout.junctions(), measures.table(queued), self._movement_lights(lights)
        vehicles = table[table.level == "movement"].set_index("number").vehicles
        scenario = loop.site.scenario
        facts: dict[str, Any] = {
            "from_s": self._from_s,
            "end_s": loop.time_s,
            "window_s": window_s,
            "saturation_veh_h": measures.saturation_veh_h,
            "saturation_measured": measures.saturation_measured,
            "lefthand": root_attributes(loop.site.config.net_file).get("lefthand") in ("true", "1"),
            "control": loop.control,
            "demand_scale": scenario.demand_scale,
            # As it was when it ran: the file may be edited before a report is written.
            "design": scenario.design and load_design(scenario.design).model_dump(mode="json", exclude_unset=True),
        }
        return Details(
            facts,
            junctions,
            layout.movements,
            layout.paths[["movement", "link", "from_kerb"]],
            layout.steps(),
            layout.roads(junctions),
            table,
            cycles.longest_queues(spells, times_s, reach_m),
            cycles.mean_greens(spells, layout.movements.assign(vehicles=vehicles), self._from_s),
            pd.DataFrame(trips, columns=["due_s", "delay_s"], dtype=float),
            pd.DataFrame({"time_s": times_s, "vehicles": queued.sum(axis=1)}),
            measures.hops(),
            spells[(spells.end_s > window_s[0] - WINDOW_S) & (spells.begin_s < window_s[1] + WINDOW_S)],
            pd.DataFrame({"vehicle": vehicle, "time_s": time_s, "odometer_m": odometer_m}),
            pd.DataFrame(stop_lines)[["vehicle", "movement", "line_m"]],
        )

    def _movement_lights(self, lights: list[Lights]) -> pd.DataFrame:
        """A movement shows the best light of its lanes."""
        rows, signals = [], self._loop.network.signals
        lights = [
            own.with_yellow_arrows(signal.limits.after_arrow_s > 0, signal.limits.arrow_yellow_s)
            for own, signal in zip(lights, signals, strict=True)
        ]
        for (junction, movement), links in self._layout.paths.groupby(["junction", "movement"]).link:
            shown = lights[junction].shown[:, links.to_numpy()].max(axis=1)
            rows += [(movement, *spell) for spell in zip(*lights[junction].spells(shown), strict=True)]
        return pd.DataFrame(rows, columns=["movement", "begin_s", "end_s", "light"])
