"""Driven against recorded trajectories."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from signalctl.driving.motion import STEP_S, State
from signalctl.driving.rollout import HISTORY_STEPS, spacing_mse_m2
from signalctl.files import atomic

SHOWN = {"best": 0.0, "median": 0.5, "90th percentile": 0.9, "worst": 1.0}


def plot_trajectories(path: Path, names: list[str], driven: State, recorded: State) -> None:
    """Events are picked by their rank in error, so the picture cannot flatter the model."""
    error = spacing_mse_m2(driven, recorded)
    time_s = np.arange(len(recorded.gap)) * STEP_S
    figure = Figure(figsize=(14, 6))
    figure.subplots_adjust(left=0.05, right=0.99, top=0.9, bottom=0.09)
    axes = figure.subplots(2, len(SHOWN), sharex=True)
    for (label, rank), (gaps, speeds) in zip(SHOWN.items(), axes.T, strict=True):
        event = np.argsort(error)[round(rank * (len(names) - 1))]
        gaps.set_title(f"{label}: {error[event]:.2f} m²\nevent {names[event][:30]}", parse_math=False)
        speeds.plot(time_s, recorded.leader_speed[:, event], color="0.6", linestyle="--", label="leader")
        for axis, real, model in ((gaps, recorded.gap, driven.gap), (speeds, recorded.speed, driven.speed)):
            axis.axvspan(0, time_s[HISTORY_STEPS - 1], color="0.94")
            axis.plot(time_s, real[:, event], color="black", label="recorded")
            axis.plot(time_s[HISTORY_STEPS:], model[:, event], color="tab:orange", label="model")
        speeds.set_xlabel("time, s")
    axes[0, 0].set_ylabel("gap, m")
    axes[1, 0].set_ylabel("speed, m/s")
    axes[1, 0].legend()
    with atomic(path) as scratch:
        figure.savefig(scratch, dpi=90)
