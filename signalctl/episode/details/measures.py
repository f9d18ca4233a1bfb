"""Volume, control delay, load, queues and progression, by junction, approach and movement."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from signalctl.episode.details import capacity
from signalctl.episode.details.layout import Layout
from signalctl.episode.details.lights import Lights
from signalctl.episode.details.tracker import APPROACH_M

FAILING_OCCUPANCY = 0.8
FIRST_RED_S = 5.0


class Measures:
    """Of the vehicles that came under a signal's control from `from_s` on, whether or not they got through."""

    def __init__(self, layout: Layout, records: np.ndarray, lights: list[Lights], from_s: float, end_s: float) -> None:
        self._lights, self._from_s, self._end_s = lights, from_s, end_s
        self._per_hour = 3600 / max(end_s - from_s, 1)
        self._movements = layout.movements[["junction", "approach"]].assign(movement=layout.movements.index)
        passages = pd.DataFrame(records).join(self._movements[["junction", "approach"]], "movement")
        previous = passages.iloc[passages.previous].set_axis(passages.index)
        passages = passages.assign(first=previous.movement, hop_m=passages.line_m - previous.line_m)
        passages["hop_s"] = (passages.crossed_s - previous.crossed_s).where(passages.crossed_s >= from_s)
        # One signal can have several stop lines in a row. The junction counts the vehicle once.
        passages["again"] = (previous.junction == passages.junction) & (passages.hop_m < APPROACH_M)
        passages = passages[passages.movement >= 0].join(layout.paths[["link", "lane", "direction"]], "path")
        self._passages = passages
        self._scored = passages[passages.joined_s >= from_s]
        self._served = self._with_arrivals(passages[passages.crossed_s >= from_s])

        headways_s = capacity.saturation_headways_s(self._served)
        self.saturation_measured = len(headways_s) >= capacity.FEWEST_HEADWAYS
        measured = self.saturation_measured
        self.saturation_veh_h = float(3600 / headways_s.mean()) if measured else capacity.BASE_SATURATION_VEH_H
        self._paths = self._with_loads(layout)
        self._lanes = self._split_failures()

    def table(self, queued: np.ndarray) -> pd.DataFrame:
        """`queued` is [sample, movement]."""
        levels = [self._level(level, queued).assign(level=level) for level in self._movements]
        return pd.concat(levels).rename_axis("number").reset_index()

    def hops(self) -> pd.DataFrame:
        hops = self._passages[(self._passages["first"] >= 0) & np.isfinite(self._passages.joined_s)]
        hops = hops.assign(second=hops.movement, stopped=hops.stopped & hops.hop_s.notna())
        pairs = hops.groupby(["first", "second"], as_index=False)
        totals = {"timed": ("hop_s", "count"), "travel_s": ("hop_s", "sum"), "stops": ("stopped", "sum")}
        return pairs.agg(vehicles=("hop_m", "size"), length_m=("hop_m", "median"), **totals)

    def _level(self, level: str, queued: np.ndarray) -> pd.DataFrame:
        group = self._movements[level].to_numpy()
        numbers, starts = np.unique(group, return_index=True)  # each group's movements lie together
        scored, served = (
            passages.assign(vehicles=~passages.again if level == "junction" else True).groupby(level)
            for passages in (self._scored, self._served)
        )
        paths = self._paths.assign(group=group[self._paths.movement])
        lanes = paths[paths.demand_veh_h > 0].drop_duplicates(["group", "lane"]).join(self._lanes, "lane")
        greens = lanes.groupby("group")[["greens", "failures"]].sum()
        load = (paths.share * paths.lane_load)[paths.demand_veh_h > 0].groupby(paths.movement).sum()
        queues = np.add.reduceat(queued, starts, axis=1)
        vehicles = scored.vehicles.sum()
        columns = {
            "volume_veh_h": (served.vehicles.sum() * self._per_hour).reindex(numbers, fill_value=0),
            "control_delay_s": scored.delay_s.sum() / vehicles.where(vehicles > 0),
            "volume_to_capacity": load.groupby(group[load.index]).max(),
            "queue_mean_veh": queues.mean(axis=0),
            "queue_p95_veh": np.quantile(queues, 0.95, axis=0, method="inverted_cdf"),
            "arrivals_on_green_percent": 100 * served.on_green.mean(),
            "split_failures_percent": 100 * greens.failures / greens.greens.where(greens.greens > 0),
            "vehicles": vehicles,
            "arrivals": served.size(),
            "greens": greens.greens,
        }
        return pd.DataFrame(columns, numbers, dtype=float)

    def _with_arrivals(self, served: pd.DataFrame) -> pd.DataFrame:
        """An arrival is the moment at which the vehicle would have reached the line, had it lost no time."""
        on_green = np.zeros(len(served), bool)
        link, arrival_s = served.link.to_numpy(int), served.arrival_s.to_numpy()
        for junction, rows in served.groupby("junction").indices.items():
            on_green[rows] = self._lights[int(junction)].is_green(link[rows], arrival_s[rows])
        return served.assign(on_green=on_green)

    def _with_loads(self, layout: Layout) -> pd.DataFrame:
        """A lane's load is the part of its capacity that the paths from it need together."""
        paths = layout.paths.copy()
        # Vehicles that never came near the line are spread over the lanes like those that did, or else evenly.
        seen = self._scored.path.value_counts().reindex(paths.index, fill_value=0)
        seen = seen.where(seen.groupby(paths.movement).transform("sum") > 0, 1)
        paths["share"] = seen / seen.groupby(paths.movement).transform("sum")
        demand = paths.movement.map(self._scored.movement.value_counts()).fillna(0)
        paths["demand_veh_h"] = paths.share * demand * self._per_hour
        capacity_veh_h = np.zeros(len(paths))
        for junction, own in paths.groupby("junction"):
            links, lights = layout.network.signals[junction].links, self._lights[junction]
            capacity_veh_h[own.index] = capacity.capacities_veh_h(
                own, links, lights, self._from_s, self.saturation_veh_h
            )
        load = (paths.demand_veh_h / capacity_veh_h).groupby(paths.lane).transform("sum")
        # Whatever the formula says, a lane can carry what it did carry.
        served_veh_h = paths.lane.map(self._scored.lane[self._scored.crossed_s.notna()].value_counts()) * self._per_hour
        return paths.assign(
            lane_load=np.fmin(load, paths.demand_veh_h.groupby(paths.lane).transform("sum") / served_veh_h)
        )

    def _split_failures(self) -> pd.DataFrame:
        """By lane, over the greens of its busiest path."""
        present = self._passages.dropna(subset=["on_s", "lane"])
        # A vehicle that crossed and was not seen again has ended its trip.
        on_s, off_s = present.on_s.to_numpy(), present.off_s.fillna(present.crossed_s).fillna(self._end_s).to_numpy()
        visits, rows = present.groupby("lane").indices, {}
        for path in self._paths.sort_values("demand_veh_h").drop_duplicates("lane", keep="last").itertuples():
            greens = self._lights[path.junction].greens(path.link)
            greens = greens[(greens[:, 0] >= self._from_s) & (greens[:, 2] + FIRST_RED_S <= self._end_s)]
            own = visits.get(path.lane, [])
            rows[path.lane] = len(greens), int(failed_splits(greens, on_s[own], off_s[own]).sum())
        return pd.DataFrame.from_dict(rows, "index", columns=["greens", "failures"])


def failed_splits(greens: np.ndarray, on_s: np.ndarray, off_s: np.ndarray) -> NDArray[np.bool_]:
    """For each green (begin, end, begin of red), given when each vehicle came onto the detector and left it."""
    if not len(on_s):
        return np.zeros(len(greens), bool)
    times_s = np.concatenate([on_s, off_s])
    order = np.argsort(times_s, kind="stable")
    occupied = np.cumsum(np.where(order < len(on_s), 1, -1))[:-1] > 0
    total_s = np.append(0, np.cumsum(np.diff(times_s[order]) * occupied))

    def is_full(begin_s: np.ndarray, end_s: np.ndarray) -> NDArray[np.bool_]:
        before_s, after_s = np.interp([begin_s, end_s], times_s[order], total_s)
        return after_s - before_s >= FAILING_OCCUPANCY * (end_s - begin_s)

    begin_s, end_s, red_s = greens.T
    return is_full(begin_s, end_s) & is_full(red_s, red_s + FIRST_RED_S)
