"""TM-RL against four other controllers on an 8 x 8 grid with a morning and an evening peak.

python benchmarks/grid_experiment.py --out results/grid-experiment

The learners train on peak, off-peak and incident demand, each for the same simulated time. TM-RL runs with action masks
off, so that its override rate is what it has learned. The same command resumes.
"""

from pathlib import Path

import pandas as pd
import typer

import signalctl
from signalctl.scenario.spec import Scenario, load
from signalctl.study.statistics import paired_differences
from signalctl.training import train

UNMASKED = {"masks": False, "samples": 1, "epochs": 2}
TRANSFER = {"start_from": "tmrl", "options": UNMASKED | {"train_shared": True, "learning_rate": 0.006}}
LEARNERS = {
    "q-learning": {"method": "q-learning"},
    "no-transfer": {"method": "tmrl", "options": UNMASKED | {"transfer": False, "learning_rate": 0.006}},
    "tmrl": {"method": "tmrl", **TRANSFER},
    "no-multipliers": {"method": "tmrl", **TRANSFER, "options": TRANSFER["options"] | {"constraints": False}},
}
FIGURES = [
    "travel_time_s",
    "delay_s",
    "queue_median",
    "queue_mean",
    "queue_p95",
    "fuel_kg",
    "override_rate",
    "violations",
]


def main(
    out: Path = Path("results/grid-experiment"),
    size: int = 8,
    duration_s: int = 3600,
    training_episode_s: int = 600,
    training_episodes: int = 36,
    seeds: int = 5,
    workers: int | None = None,
) -> None:
    def grid(demand: str, seconds: int) -> Scenario:
        return load(
            "grid",
            {"generate": {"kind": "grid", "rows": size, "columns": size, "demand": demand, "duration_s": seconds}},
        )

    demands = [grid(demand, training_episode_s) for demand in ("two-peak", "off-peak", "incident")]
    budget = {
        "steps": training_episodes * training_episode_s,
        "validation_seeds": 1,
        "validation_share": 0.3,
        "test_seeds": 0,
        "workers": workers,
    }
    for name, keywords in LEARNERS.items():
        train(demands, out=out / name, **keywords, **budget)
    agents = {name: name for name in ("fixed-cycle", "max-pressure")} | {name: out / name for name in LEARNERS}
    results = signalctl.compare(grid("two-peak", duration_s), agents, seeds, out=out / "comparison", workers=workers)

    table = results.summary.set_index("agent")[FIGURES]
    # Sample efficiency: the signal-seconds of training until a learner first validates as well as Q-learning's best.
    curves = {name: pd.read_csv(out / name / "learning-curve.csv").dropna(subset="validation") for name in LEARNERS}
    for rival in ("q-learning", "no-transfer"):
        bar_s = curves[rival].validation.min()
        table[f"samples_to_{rival}"] = pd.Series(
            {name: c.steps[c.validation <= bar_s].min() * size**2 for name, c in curves.items()}
        )
    tests = pd.concat(
        {figure: paired_differences(results.runs, figure) for figure in ("travel_time_s", "queue_mean", "fuel_kg")}
    )
    for name, frame in (("experiment", table), ("t-tests", tests)):
        frame.to_csv(out / f"{name}.csv")
        print(frame.to_string(float_format="{:.4g}".format), end="\n\n")


if __name__ == "__main__":
    typer.run(main)
