"""What `batch` prints for a study that trains."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from signalctl.cli.study_output import (
    MOST_LISTED_CASES,
    exit_if_failed,
    failure_lines,
    interval,
    number,
    plain_table,
    runs_cell,
    showing_progress,
)
from signalctl.experiment.job import run_experiment
from signalctl.experiment.plan import Experiment
from signalctl.experiment.results import ExperimentResults


def train_and_print(experiment: Experiment, out: Path, workers: int | None, cluster: str | None, as_json: bool) -> None:
    with showing_progress() as progress:
        results = run_experiment(experiment, out, workers, cluster, progress)
    print(json.dumps(results.as_json(), indent=1) if as_json else "\n".join(_text(results)))
    exit_if_failed(len(results.failures), len(results.runs))


def _text(results: ExperimentResults) -> Iterable[str]:
    for label, summary in list(results.cases(results.summary).items())[:MOST_LISTED_CASES]:
        yield f"\n{label}: means ± 95 % interval, which for a trained method is over its policies"
        yield from plain_table(map(_row, summary.sort_values("delay_s").to_dict("records")))
    yield ""
    yield from failure_lines(results.failures)
    yield from (f"Note: {note}" for note in results.notes)
    yield f"Saved in {results.out}; see table.tex, learning-curves.png and summary.csv there"


def _row(row: dict[Any, Any]) -> dict[str, str]:
    return {
        "agent": row["agent"],
        "policies": "-" if pd.isna(row["training_seeds"]) else str(row["training_seeds"]),
        "runs": runs_cell(row),
        "delay s": interval(row["delay_s"], row["delay_s_ci95"]),
        "travel s": number(row["travel_time_s"], "{:.1f}"),
        "locked up": str(row["locked_up"]),
        "violations": number(row["violations"], "{:.3g}"),
        "training min": number(row["training_minutes"], "{:.1f}"),
    }
