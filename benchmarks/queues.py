"""Queue estimates against SUMO's truth: python benchmarks/queues.py SCENARIO_FOLDER [NAME...]"""

import sys
from pathlib import Path

import numpy as np
from real_scenarios import real_scenarios

from signalctl.loop import ControlLoop, Site
from signalctl.scenario.spec import Scenario
from signalctl.sensing.ideal import true_queues
from signalctl.study.episode import play


def row(scenario: Scenario) -> str:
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
    return f"| {scenario.name} | " + " | ".join(f"{figure:.2f}" for figure in figures) + " |"


if __name__ == "__main__":
    print("| Scenario | True mean | Mean abs. error | Bias | Error where a queue stands | False alarms, % |")
    print("|---" * 6 + "|")
    for scenario in real_scenarios(Path(sys.argv[1]), sys.argv[2:]).values():
        print(row(scenario), flush=True)
