"""Charts of delay, queues and progression."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, MultipleLocator, PercentFormatter

from signalctl.episode.details.file import Details
from signalctl.report.style import INK, MUTED, PAGE_IN, PAIR, RULE, SERIES, as_svg, clock, shortened

MOST_DOTS = 50
MOST_BINS = 30
MOST_PLACES = 24
_STEPS_S = (10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)
_DASHES = ("--", "-")


@as_svg
def agents(summary: pd.DataFrame, runs: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    figure = Figure(figsize=(PAGE_IN, 0.6 + 0.36 * len(summary)))
    axes = figure.subplots()
    for row, agent in enumerate(summary.itertuples()):
        seeds_s = runs.delay_s[runs.agent == agent.agent].head(MOST_DOTS)
        axes.barh(row, agent.delay_s, 0.62, color=colours.get(agent.agent, "#c9cfd6"), alpha=0.85)
        axes.errorbar(agent.delay_s, row, xerr=agent.delay_s_ci95, color=INK, linewidth=1, capsize=3)
        axes.plot(seeds_s, [row] * len(seeds_s), "o", color="white", markeredgecolor=INK, markersize=3.5, mew=0.7)
        end_s = np.nanmax([agent.delay_s + agent.delay_s_ci95, *seeds_s])
        axes.annotate(f"{agent.delay_s:.1f} s", (end_s, row), (7, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(summary)), map(shortened, summary.agent), color=INK)
    axes.margins(x=0.08)
    axes.set(xlim=0, ylim=(len(summary) - 0.5, -0.5), xlabel="Delay per vehicle (s)")
    _rows_only(axes)
    return figure


@as_svg
def sweep(summary: pd.DataFrame, key: str) -> Figure:
    scenarios = summary.groupby("scenario", sort=False)
    columns = min(3, len(scenarios))
    rows = -(-len(scenarios) // columns)
    figure = Figure(figsize=(PAGE_IN, 0.4 + 2.6 * rows))
    for number, (scenario, cases) in enumerate(scenarios, 1):
        axes = figure.add_subplot(rows, columns, number)
        lines: list[Any] = []
        for (_, own), colour, marker in zip(cases.groupby("agent", sort=False), cycle(SERIES), cycle("osD^vPX")):
            own = own.sort_values(key)
            lines.append(axes.errorbar(own[key], own.delay_s, own.delay_s_ci95, color=colour, marker=marker, ms=4))
        axes.set(title=shortened(str(scenario)), xlabel=key, ylabel="Delay per vehicle (s)", ylim=0)
        axes.grid(axis="y")
    figure.legend(lines, map(shortened, summary.agent.unique()), loc="outside upper right", ncols=4, frameon=False)
    return figure


@as_svg
def over_time(sides: Sequence[Sequence[Details]], time_label: str) -> Figure:
    figure = Figure(figsize=(PAGE_IN, 4.9))
    (delay, queue), (delays, queues) = figure.subplots(2, 2)
    from_s = min(run.facts["from_s"] for runs in sides for run in runs)
    span_s = max(run.facts["end_s"] for runs in sides for run in runs) - from_s
    bin_s, shares = _step_s(span_s / MOST_BINS), np.linspace(0, 0.99, 100)
    for runs, colour, dashes in zip(sides, PAIR, _DASHES, strict=False):
        trips = pd.concat((run.trips for run in runs), ignore_index=True)
        queued = pd.concat((run.queue for run in runs), ignore_index=True)
        for timeline, spread, time_s, values in (
            (delay, delays, trips.due_s, trips.delay_s),
            (queue, queues, queued.time_s - 0.001, queued.vehicles),
        ):
            means = values.groupby((time_s - from_s).clip(0) // bin_s).mean()
            timeline.plot(from_s + (means.index + 0.5) * bin_s, means, dashes, color=colour, linewidth=1.6)
            spread.plot(values.quantile(shares), shares, dashes, color=colour, linewidth=1.6)
    delay.set(title="Delay, by the time a trip was due to start", ylabel="s per vehicle")
    queue.set(title="Queue at all signals together", ylabel="Vehicles")
    delays.set(title="Trips with no more than a given delay", xlabel="Delay (s)")
    queues.set(title="Time with no more than a given queue", xlabel="Vehicles queued at all signals")
    for axes in (delay, queue):
        axes.set(xlim=(from_s, from_s + span_s), ylim=0, xlabel=time_label)
        axes.xaxis.set(major_locator=MultipleLocator(_step_s(span_s / 6)), major_formatter=clock)
    for axes in (delays, queues):
        axes.set(xlim=0, ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, symbol=" %"))
    for axes in figure.axes:
        axes.grid(axis="y")
    return figure


@as_svg
def progression(places: Mapping[str, pd.DataFrame]) -> Figure:
    """By approach if they fit, or else by junction: those where the first agent's vehicles lose most time."""
    first = next(iter(places.values()))
    level = "approach" if (first.level == "approach").sum() <= MOST_PLACES else "junction"
    lost = (first.volume_veh_h * first.control_delay_s)[first.level == level]
    rows = first.loc[lost.nlargest(MOST_PLACES).index].sort_index()
    figure = Figure(figsize=(PAGE_IN, 0.9 + 0.21 * len(rows)))
    panels = figure.subplots(1, 2, sharey=True)
    titles = {
        "arrivals_on_green_percent": "Arrivals on green (more is better)",
        "split_failures_percent": "Greens that end in a split failure (fewer is better)",
    }
    for axes, (measure, title) in zip(panels, titles.items(), strict=True):
        values = np.array([table[measure][rows.index] for table in places.values()])
        axes.hlines(range(len(rows)), values[0], values[-1], color=MUTED, linewidth=0.8)
        for own, colour, fill, size in zip(values, PAIR, ("white", PAIR[1]), (7, 5), strict=False):
            axes.plot(own, range(len(rows)), "o", color=colour, mfc=fill, mew=1.4, markersize=size, clip_on=False)
        axes.set(title=title, xlim=(0, 100 if "green" in measure else max(10, 1.1 * np.nan_to_num(values).max())))
        axes.xaxis.set(major_locator=MaxNLocator(5, integer=True), major_formatter=PercentFormatter(100, 0, " %"))
        axes.grid(axis="y", color=RULE, linewidth=0.5)
        _rows_only(axes)
    labels = (f"{shortened(row.called)} {row.bound}".strip() for row in rows.itertuples())
    panels[0].set_yticks(range(len(rows)), labels)
    panels[0].set_ylim(len(rows) - 0.4, -0.6)
    return figure


def _step_s(least_s: float) -> float:
    return next((step_s for step_s in _STEPS_S if step_s >= least_s), least_s)


def _rows_only(axes: Axes) -> None:
    axes.grid(axis="x")
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0, pad=8)
