"""Queue estimates against SUMO's truth."""

from pathlib import Path

import numpy as np
import pandas as pd
from real_scenarios import real_scenarios

from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import play
from signalctl.scenario.spec import Scenario
from signalctl.sensing.ideal import true_queues


def row(scenario: Scenario) -> list[str]:
    samples = []
    with ControlLoop(Site.of(scenario), seed=1, record=False) as loop:
        lanes = loop.observation.lanes

        def sample() -> None:
            if loop.observation.tick % 7 == 0:
                truth, _ = true_queues(lanes, loop.truth.vehicles())
                samples.append(np.array([lanes["queue"], truth, lanes["failed"]])[:, ~lanes["is_crossing"]])

        play(loop, "adaptive", sample)
    estimate, truth, failed = np.hstack(samples)
    error = estimate - truth
    figures = truth.mean(), abs(error).mean(), error.mean(), abs(error[truth > 0]).mean(), 100 * failed.mean()
    return [f"{figure:.2f}" for figure in figures]


def tables(folder: Path, out: Path) -> dict[str, pd.DataFrame]:
    rows = {name: row(scenario) for name, scenario in real_scenarios(folder).items()}
    columns = ["True mean", "Mean abs. error", "Bias", "Error where a queue stands", "False alarms, %"]
    return {"queues": pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("Scenario")}
