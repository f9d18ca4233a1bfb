"""What the lights showed for some minutes, and how vehicles moved through them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from signalctl.episode.details.file import Details
from signalctl.report import progression
from signalctl.report.selection import Stop
from signalctl.report.style import BANDS, LIGHTS, PAGE_IN, as_svg, clock, shortened
from signalctl.report.units import Units

BEFORE_FIRST_M, AFTER_LAST_M = 150, 50


class Panel(NamedTuple):
    """One direction of a corridor in one run. Its first stop line is at distance 0."""

    title: str
    run: Details
    stops: Sequence[Stop]
    tags: Sequence[str]


@as_svg
def phases(runs: Mapping[str, tuple[Details, pd.DataFrame]]) -> Figure:
    """Each run comes with its `places` for the movements of one junction."""
    rows = max(len(movements) for _, movements in runs.values())
    figure = Figure(figsize=(PAGE_IN, 0.4 + len(runs) * (0.35 + 0.15 * rows)))
    panels = figure.subplots(len(runs), sharex=True, squeeze=False)[:, 0]
    for axes, (agent, (run, movements)) in zip(panels, runs.items(), strict=True):
        _lights(axes, run, {movement: row for row, movement in enumerate(movements.number.dropna())}, 1)
        own = movements.dropna(subset="number")
        axes.set_yticks(range(len(own)), map(shortened, own.bound + " " + own.turn), size=8)
        axes.set(title=shortened(agent), ylim=(rows - 0.3, -0.7))
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[-1].set_xlabel(_time_label(run))
    return figure


@as_svg
def time_space(rows: Sequence[Sequence[Panel]], units: Units) -> Figure:
    """A row of panels per direction and a column per agent."""
    panel_in = min(3.6, 1.8 + 0.35 * len(rows[0][0].stops))
    figure = Figure(figsize=(PAGE_IN, 0.3 + panel_in * len(rows)))
    grid = figure.subplots(len(rows), len(rows[0]), sharex=True, sharey="row", squeeze=False)
    for all_axes, panels in zip(grid, rows, strict=True):
        for axes, (title, run, stops, _) in zip(all_axes, panels, strict=True):
            if stops:
                axes.plot(*(_trajectories(run, stops) / (1, units.length_m)).T, color="#3d4855", linewidth=0.4)
            _lights(axes, run, {stop.movement: stop.distance_m / units.length_m for stop in stops}, 0.6)
            if len(stops) > 1:
                for block in pairwise(stops):
                    _bands(axes, run, block, units, BANDS[0])
                widths_s = _bands(axes, run, stops, units, BANDS[1])
                title += f": through band {np.mean(widths_s):.0f} s" if widths_s else ": no through band"
            axes.set_title(title)
            if all_axes[0] is grid[-1, 0]:
                axes.set_xlabel(_time_label(run))
        _, _, stops, tags = panels[0]
        all_axes[0].set_ylim(-BEFORE_FIRST_M / units.length_m, (stops[-1].distance_m + AFTER_LAST_M) / units.length_m)
        all_axes[0].set_ylabel(f"Distance ({units.length})")
        names = all_axes[-1].secondary_yaxis("right")
        names.set_yticks([stop.distance_m / units.length_m for stop in stops], tags)
        names.set_ylabel("Junction")
    return figure


def _bands(axes: Axes, run: Details, stops: Sequence[Stop], units: Units, colour: str) -> list[float]:
    """Returns the widths of those that show."""
    from_s, until_s = run.facts["window_s"]
    later_s, heights = progression.free_times_s(run, stops) - from_s, [s.distance_m / units.length_m for s in stops]
    shown = [(a, b) for a, b in progression.bands(run, stops) if b + later_s[-1] > 0 and a < until_s]
    for begin_s, end_s in shown:
        axes.fill_betweenx(heights, begin_s + later_s, end_s + later_s, color=colour, linewidth=0, zorder=0)
    return [end_s - begin_s for begin_s, end_s in shown]


def _lights(axes: Axes, run: Details, heights: Mapping[int, float], thickness: float) -> None:
    from_s, until_s = run.facts["window_s"]
    spells = run.lights[
        run.lights.movement.isin(heights) & (run.lights.end_s > from_s) & (run.lights.begin_s < until_s)
    ]
    for light, own in spells.groupby("light"):
        colour, width_pt = LIGHTS[light]
        time_s = np.column_stack([own.begin_s, own.end_s, own.end_s * np.nan]).ravel() - from_s
        height = own.movement.map(heights).repeat(3)
        axes.plot(time_s, height, color=colour, linewidth=max(1.2, width_pt * thickness), solid_capstyle="butt")
    axes.set_xlim(0, max(1, until_s - from_s))
    axes.xaxis.set_major_locator(MultipleLocator(60 if until_s - from_s >= 120 else 10))


def _time_label(run: Details) -> str:
    return f"Seconds from {clock(run.facts['window_s'][0])}"


def _trajectories(run: Details, stops: Sequence[Stop]) -> np.ndarray:
    """Time and distance of the vehicles that make each stop's movement, with a NaN row between any two paths."""
    distance_m = np.array([stop.distance_m for stop in stops])
    blocks = pd.DataFrame(stops).assign(
        before_m=np.diff(distance_m, prepend=distance_m[0] - BEFORE_FIRST_M - 30),
        after_m=[*[20] * (len(stops) - 1), AFTER_LAST_M + 30],
    )
    points = run.stop_lines.merge(blocks, on="movement").reset_index(names="path").merge(run.tracks, on="vehicle")
    past_m = points.odometer_m - points.line_m
    points = points.assign(y=points.distance_m + past_m)[past_m.between(-points.before_m, points.after_m)]
    points = points.sort_values(["path", "time_s"])
    rows = np.column_stack([points.time_s - run.facts["window_s"][0], points.y])
    return np.insert(rows, np.flatnonzero(np.diff(points.path)) + 1, np.nan, axis=0)
