"""What the lights showed for some minutes, and how vehicles moved through them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from signalctl.episode.details.file import Details
from signalctl.report.selection import Stop
from signalctl.report.style import LIGHTS, PAGE_IN, as_svg, clock, shortened

BEFORE_FIRST_M, AFTER_LAST_M = 150, 50


@as_svg
def phases(runs: Mapping[str, Details], junction: int) -> Figure:
    movements = next(iter(runs.values())).movements.query("junction == @junction")
    figure = Figure(figsize=(PAGE_IN, 0.4 + len(runs) * (0.35 + 0.15 * len(movements))))
    panels = figure.subplots(len(runs), sharex=True, squeeze=False)[:, 0]
    for axes, (agent, run) in zip(panels, runs.items(), strict=True):
        _lights(axes, run, {movement: row for row, movement in enumerate(movements.index)}, 1)
        axes.set_yticks(range(len(movements)), map(shortened, movements.bound + " " + movements.turn), size=8)
        axes.set(title=shortened(agent), ylim=(len(movements) - 0.3, -0.7))
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[-1].set_xlabel(_time_label(run))
    return figure


@as_svg
def time_space(runs: Mapping[str, Details], corridors: Sequence[Sequence[Stop]]) -> Figure:
    """A row of panels per direction and a column per agent."""
    panel_in = min(3.6, 1.8 + 0.35 * len(corridors[0]))
    figure = Figure(figsize=(PAGE_IN, 0.3 + panel_in * len(corridors)))
    grid = figure.subplots(len(corridors), len(runs), sharex=True, sharey="row", squeeze=False)
    for panels, stops in zip(grid, corridors, strict=True):
        for axes, (agent, run) in zip(panels, runs.items(), strict=True):
            axes.plot(*_trajectories(run, stops).T, color="#3d4855", linewidth=0.4)
            _lights(axes, run, {stop.movement: stop.distance_m for stop in stops}, 0.6)
            first = run.movements.loc[stops[0].movement]
            axes.set_title(f"{shortened(agent)}, {first.bound}" + (f" {shortened(first.turn)}" * (len(stops) == 1)))
            if panels[0] is grid[-1, 0]:
                axes.set_xlabel(_time_label(run))
        panels[0].set_ylim(-BEFORE_FIRST_M, stops[-1].distance_m + AFTER_LAST_M)
        panels[0].set_ylabel("Distance (m)")
        names = panels[-1].secondary_yaxis("right")
        names.set_yticks([stop.distance_m for stop in stops], [str(stop.junction + 1) for stop in stops])
        names.set_ylabel("Junction")
    return figure


def _lights(axes: Axes, run: Details, heights: Mapping[int, float], thickness: float) -> None:
    from_s, until_s = run.facts["window_s"]
    spells = run.lights[run.lights.movement.isin(heights)]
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
        before_m=np.diff(distance_m, prepend=-BEFORE_FIRST_M - 30),
        after_m=[*[20] * (len(stops) - 1), AFTER_LAST_M + 30],
    )
    points = run.stop_lines.merge(blocks, on="movement").reset_index(names="path").merge(run.tracks, on="vehicle")
    past_m = points.odometer_m - points.line_m
    points = points.assign(y=points.distance_m + past_m)[past_m.between(-points.before_m, points.after_m)]
    points = points.sort_values(["path", "time_s"])
    rows = np.column_stack([points.time_s - run.facts["window_s"][0], points.y])
    return np.insert(rows, np.flatnonzero(np.diff(points.path)) + 1, np.nan, axis=0)
