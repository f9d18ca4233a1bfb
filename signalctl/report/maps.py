"""The network, with its approaches and junctions coloured."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from signalctl.episode.details.file import Details
from signalctl.report.style import CHANGE_LIMITS_S, CHANGES, INK, LEVELS, MUTED, ROAD, as_svg, ink_on
from signalctl.report.units import Units

MARGIN_M = 130
MOST_STREETS = 4000
SMALLEST_NUMBERED_DISC_PT = 9
NUDGES = 5
SCALE_STRIP_IN = 0.25
POINTS_PER_IN = 72


def extent_m(details: Details) -> np.ndarray:
    """[low or high, x or y]."""
    places = details.junctions[["x", "y"]].to_numpy()
    margin_m = max(MARGIN_M, 0.07 * np.ptp(places, axis=0).max())
    return np.array([places.min(axis=0) - margin_m, places.max(axis=0) + margin_m])


@as_svg
def delay_map(details: Details, places: pd.DataFrame, width_in: float, units: Units) -> Figure:
    labels = places.control_delay_s.map("{:.1f} s".format)
    return _map(details, places.assign(colour=places.level_of_service.map(LEVELS), label=labels), width_in, units)


@as_svg
def change_map(details: Details, before: pd.DataFrame, after: pd.DataFrame, width_in: float, units: Units) -> Figure:
    change_s = (after.control_delay_s - before.control_delay_s).dropna()
    colours = pd.Series(np.array(CHANGES)[np.searchsorted(CHANGE_LIMITS_S, change_s)], change_s.index)
    labels = change_s.map("{:+z.1f} s".format).str.replace("-", "\N{MINUS SIGN}")
    return _map(details, before.assign(colour=colours, label=labels), width_in, units)


def _map(details: Details, places: pd.DataFrame, width_in: float, units: Units) -> Figure:
    """`places` has a colour and a label for each junction and approach that had traffic."""
    places = places.dropna(subset="number").astype({"number": int}).set_index("number")
    low, high = extent_m(details)
    height_in = float(np.clip(width_in * (high - low)[1] / (high - low)[0], 1.2, min(1.2 * width_in, 6.5)))
    metres_per_point = max((high - low) / (width_in, height_in)) / POINTS_PER_IN
    figure = Figure(figsize=(width_in, height_in + SCALE_STRIP_IN))
    figure.set_layout_engine("none")
    strip = SCALE_STRIP_IN / (height_in + SCALE_STRIP_IN)
    axes = figure.add_axes((0, strip, 1, 1 - strip))
    axes.set_axis_off()
    half_m = np.array([width_in, height_in]) * POINTS_PER_IN * metres_per_point / 2
    x_m, y_m = np.array([(low + high) / 2 - half_m, (low + high) / 2 + half_m]).T
    axes.set(xlim=x_m, ylim=y_m)
    _streets(axes, details, places[places.level == "approach"].dropna(subset="colour"), metres_per_point)

    junctions = places[places.level == "junction"].reindex(details.junctions.index)
    colours = junctions.colour.astype(object)
    room_pt = np.sqrt(np.prod(high - low) / len(colours)) / metres_per_point
    disc_pt = float(np.clip(0.35 * room_pt, 5, 22 if len(colours) <= 4 else 15))
    centres = _apart(details.junctions[["x", "y"]].to_numpy(), (disc_pt + 1) * metres_per_point)
    fills = colours.fillna("#ffffff")
    axes.scatter(centres[:, 0], centres[:, 1], disc_pt**2, fills, edgecolors=INK, linewidths=0.6, zorder=3)
    for tag, (x, y), colour in zip(junctions.tag.fillna(""), centres, fills, strict=True):
        if disc_pt >= SMALLEST_NUMBERED_DISC_PT:
            axes.text(
                x,
                y,
                tag,
                size=disc_pt / max(2, 0.8 * len(tag)),
                color=ink_on(colour),
                ha="center",
                va="center_baseline",
            )
    _scale_bar(axes, x_m[0] + 8 * metres_per_point, y_m[0] - 9 * metres_per_point, half_m[0] / 2, units)
    return figure


def _streets(axes: Axes, details: Details, approaches: pd.DataFrame, metres_per_point: float) -> None:
    line_pt, side = float(np.clip(10 / metres_per_point, 2.4, 6)), -1 if details.facts["lefthand"] else 1
    starts = np.flatnonzero(np.diff(details.roads.road, prepend=-1))
    shapes = np.split(details.roads[["x", "y"]].to_numpy(), starts[1:])
    owners = details.roads.approach.iloc[starts].reset_index(drop=True)
    longest = sorted(shapes, key=lambda shape: np.ptp(shape, axis=0).sum())[-MOST_STREETS:]
    _draw(axes, longest, ROAD, line_pt / 2)
    colours = owners.map(approaches.colour).dropna()
    lines = {at: _beside(shapes[at], side * (0.5 * line_pt + 0.6) * metres_per_point) for at in colours.index}
    _draw(axes, lines.values(), MUTED, line_pt + 0.6)
    for colour, own in colours.groupby(colours):
        _draw(axes, map(lines.get, own.index), str(colour), line_pt)
    for approach in approaches.itertuples() if len(details.junctions) == 1 else ():
        own = [shapes[at] for at in owners.index[owners == approach.Index]]
        _label(axes, approach.label, own, details.junctions[["x", "y"]].to_numpy()[0], side)


def _draw(axes: Axes, shapes: Iterable[Any], colour: str, width_pt: float) -> None:
    """As one line with gaps, thousands of streets stay small in the file."""
    gap = np.full((1, 2), np.nan)
    points = np.vstack([gap, *(part for shape in shapes for part in (shape, gap))])
    axes.plot(*points.T, color=colour, linewidth=width_pt, solid_capstyle="round")


def _apart(centres: np.ndarray, least_m: float) -> np.ndarray:
    """Nudge discs that would hide one another."""
    centres = centres + 1e-3 * np.arange(len(centres))[:, None]
    for _ in range(NUDGES):
        offsets = centres[:, None] - centres
        distances = np.maximum(np.hypot(*offsets.T), 1e-9)[..., None]
        centres = centres + (offsets / distances * np.maximum(0, least_m - distances) / 2).sum(axis=1)
    return centres


def _beside(shape: np.ndarray, aside_m: float) -> np.ndarray:
    """Moved to the driver's side, so that both directions of a street show at any scale."""
    ahead = np.gradient(shape, axis=0)
    return shape + aside_m * ahead[:, ::-1] * (1, -1) / np.maximum(np.hypot(*ahead.T), 1e-6)[:, None]


def _label(axes: Axes, text: str, shapes: list[np.ndarray], centre: np.ndarray, side: float) -> None:
    """Beside the approach, a little before the junction."""
    last = min(shapes, key=lambda shape: np.hypot(*shape[-1] - centre), default=np.eye(2))
    back = last[0] - last[-1]
    back = back / max(np.hypot(*back), 1e-6)
    offset_pt = 52 * back + side * back[::-1] * (-28, 16)
    ground = {"facecolor": "white", "linewidth": 0, "pad": 1}
    axes.annotate(text, last[-1], offset_pt, textcoords="offset points", ha="center", va="center", bbox=ground)


def _scale_bar(axes: Axes, x_m: float, y_m: float, most_m: float, units: Units) -> None:
    length = MaxNLocator(2, steps=[1, 2, 5, 10]).tick_values(0, most_m / units.length_m)[1]
    length_m = length * units.length_m
    axes.plot([x_m, x_m + length_m], [y_m, y_m], "|-", color=MUTED, linewidth=0.8, markersize=4, clip_on=False)
    axes.text(x_m + length_m, y_m, f"\N{EN SPACE}{length:,g} {units.length}", color=MUTED, size=8, va="center_baseline")
