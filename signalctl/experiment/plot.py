"""An experiment's learning curves as a figure."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import pandas as pd

MOST_ROWS = 12
KINDS = ("training", "validation")


def plot_curves(cases: Mapping[str, pd.DataFrame], paths: Sequence[Path]) -> None:
    """A row for each case and kind of cost, with each method's mean and its interval over training seeds."""
    from matplotlib.figure import Figure

    from signalctl.report.style import SERIES, our_style

    rows = [(label, str(cost), own) for label, case in cases.items() for cost, own in case.groupby("cost", sort=False)]
    agents = list(dict.fromkeys(agent for case in cases.values() for agent in case.agent))
    looks = list(product(("-", "--", ":", "-."), SERIES[1:]))
    rows = rows[:MOST_ROWS]
    with our_style():
        figure = Figure(figsize=(10, 3 * len(rows)))
        for (label, cost, curves), panels in zip(rows, figure.subplots(len(rows), 2, squeeze=False), strict=True):
            lines = {}
            for kind, axes in zip(KINDS, panels, strict=True):
                shown = curves[curves.episodes == kind]
                for agent, curve in shown.groupby("agent", sort=False):
                    dashes, colour = looks[agents.index(agent) % len(looks)]
                    hours, mean = curve.steps / 3600, curve["mean"]
                    dots = "o" if len(curve) < 20 else ""
                    [lines[agent]] = axes.plot(hours, mean, color=colour, linestyle=dashes, marker=dots, markersize=3)
                    axes.fill_between(hours, mean - curve.ci95, mean + curve.ci95, color=colour, alpha=0.15, lw=0)
                axes.set(title=f"{label}: {kind} episodes", xlabel="simulated hours of training", ylabel=cost)
                # An untrained policy's jams, or the wide interval of a few seeds, would flatten all else.
                least, most = shown["mean"].min(), shown["mean"].max()
                if most > 10 * least > 0:
                    axes.set(yscale="log", ylim=(least / 1.5, most * 1.5))
                elif most > 0:
                    axes.set_ylim(max(axes.get_ylim()[0], 0), min(axes.get_ylim()[1], 2 * most))
            panels[1].legend(lines.values(), lines.keys(), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        for path in paths:
            figure.savefig(path, dpi=150)
