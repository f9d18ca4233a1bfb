"""An experiment's results. A method's sample is its training seeds, since one policy's runs are not independent."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.episode.metrics import FIGURES
from signalctl.experiment.latex import as_latex
from signalctl.experiment.plan import Experiment, Recipe
from signalctl.experiment.plot import plot_curves
from signalctl.files import write_text
from signalctl.study.jobs import Inputs
from signalctl.study.plan import Case
from signalctl.study.results import Results, by_case, read_result
from signalctl.study.statistics import half_width, summarise

FILES = (
    "runs.csv",
    "summary.csv",
    "policies.csv",
    "table.tex",
    *(f"learning-curves.{s}" for s in ("csv", "png", "pdf")),
)
CURVE_COLUMNS = ["agent", "cost", "episodes", "steps", "training_seeds", "mean", "ci95"]


@dataclass
class Trained:
    """One policy of the experiment, and what is known of it so far."""

    case: Case
    recipe: Recipe
    seed: int
    inputs: Sequence[Inputs]
    folder: str
    error: str | None = None

    @property
    def label(self) -> str:
        return f"{self.recipe.label}, training seed {self.seed}"

    @property
    def columns(self) -> dict[str, Any]:
        return {**self.case.columns, "agent": self.recipe.label, "training_seed": self.seed}


@dataclass(frozen=True, repr=False)
class ExperimentResults:
    runs: pd.DataFrame
    """As in a study, with each policy's `training_seed`."""
    summary: pd.DataFrame
    """A row per case and agent or method. A method's intervals are over its `training_seeds`."""
    policies: pd.DataFrame
    """A row per policy: its training's minutes, steps and rounds, the round that was kept, its delay and its folder."""
    curves: pd.DataFrame
    """A row per case, method, kind of `episodes` and number of `steps`: the cost's `mean` and `ci95`."""
    case_columns: list[str]
    notes: list[str]
    out: Path

    @property
    def failures(self) -> pd.DataFrame:
        columns = [*self.case_columns, "agent", "training_seed", "seed", "error"]
        return self.runs.loc[self.runs.status != "ok", columns]

    def cases(self, table: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Split a table by the case's label."""
        return by_case(table, self.case_columns)

    def write(self, into: Path) -> None:
        tables = {"runs": self.runs, "summary": self.summary, "policies": self.policies, "learning-curves": self.curves}
        for name, table in tables.items():
            write_csv(into / f"{name}.csv", table)
        write_text(into / "table.tex", as_latex(self.cases(self.summary)))
        if len(self.curves):
            plot_curves(self.cases(self.curves), [into / "learning-curves.png", into / "learning-curves.pdf"])

    def as_json(self) -> dict[str, Any]:
        tables = {"summary": self.summary, "policies": self.policies, "failures": self.failures}
        counts = {"runs": len(self.runs), "failed": len(self.failures)}
        records = {name: json.loads(t.to_json(orient="records", double_precision=15)) for name, t in tables.items()}
        return {"format_version": 1, "out": str(self.out), **counts, "notes": self.notes, **records}

    def __repr__(self) -> str:
        columns = [*self.case_columns, "agent", "runs", "failed", "delay_s", "delay_s_ci95", "training_minutes"]
        return "\n".join([self.summary[columns].round(2).to_string(index=False), *self.notes])


def analyse(experiment: Experiment, trained: Sequence[Trained], played: Results) -> ExperimentResults:
    keys = [*played.case_columns, "agent"]
    runs = _runs(experiment, trained, played)
    figures = [name for name in FIGURES if name not in (*keys, "locked_up")]
    runs[figures] = runs[figures].astype(float)
    policies = pd.DataFrame(_training(policy, played.out) for policy in trained)
    means = runs.groupby([*keys, "training_seed"], as_index=False)[figures].mean()
    each = policies[[*keys, "training_seed", "training_minutes"]].merge(means)

    # The counts are of runs, but a method's figures are over its policies.
    samples = pd.concat([runs[runs.training_seed.isna()], each.assign(status="ok", locked_up=0.0)])
    counts = summarise(runs, keys, []).merge(runs.drop_duplicates(keys)[list(dict.fromkeys([*keys, "sensing"]))])
    seeds = each.groupby(keys, as_index=False).agg(training_seeds=("delay_s", "count"))
    estimates = summarise(samples, keys, [*figures, "training_minutes"]).drop(columns=["runs", "failed", "locked_up"])
    summary = counts.merge(seeds, how="left").merge(estimates, on=keys).astype({"training_seeds": "Int64"})

    policies = policies.merge(means[[*keys, "training_seed", "delay_s"]])
    curves = pd.DataFrame(_curves(trained, played.out), columns=[*played.case_columns, *CURVE_COLUMNS])
    return ExperimentResults(runs, summary, policies, curves, played.case_columns, played.notes, played.out)


def _runs(experiment: Experiment, trained: Sequence[Trained], played: Results) -> pd.DataFrame:
    """Each policy's runs under its method's label."""
    of_case: dict[str, list[Trained]] = {case.label: [] for case in experiment.study.cases}
    for policy in trained:
        of_case[policy.case.label].append(policy)
    rows: list[dict[Any, Any]] = []
    # By position: a table may spell a swept value in another way, as 1.0 for 1.
    for own, runs in zip(of_case.values(), played.cases(played.runs).values(), strict=True):
        rows += runs[runs.agent.isin(list(experiment.study.agents))].to_dict("records")
        for policy in own:
            failed = {"status": "failed", "sensing": policy.case.scenario.sensing, "error": policy.error}
            made = runs[runs.agent == policy.label].to_dict("records")
            rows += [run | policy.columns for run in made or ({"seed": s} | failed for s in experiment.study.seeds)]
    columns = list(played.runs)
    columns.insert(columns.index("seed"), "training_seed")
    return pd.DataFrame(rows, columns=columns).astype({"training_seed": "Int64"})


def _training(policy: Trained, out: Path) -> dict[str, Any]:
    if policy.error:
        return policy.columns | {"training_minutes": np.nan, "error": policy.error}
    result = read_result(out / policy.folder)
    run = {
        "training_minutes": result["run"]["minutes"],
        "steps": result["run"]["steps"],
        "rounds": result["run"]["round"],
    }
    return policy.columns | run | {"kept_round": result["kept"]["round"], "folder": policy.folder, "error": None}


def _curves(trained: Sequence[Trained], out: Path) -> Iterator[dict[str, Any]]:
    folders: dict[tuple[tuple[str, Any], ...], list[Path]] = {}
    for policy in (policy for policy in trained if not policy.error):
        folders.setdefault((*policy.case.columns.items(), ("agent", policy.recipe.label)), []).append(
            out / policy.folder
        )
    for columns, own in folders.items():
        histories = [pd.read_csv(folder / "learning-curve.csv") for folder in own]
        shared = dict(columns) | {"cost": read_result(own[0])["cost"], "training_seeds": len(own)}
        for kind in ("training", "validation"):
            if all(kind in history for history in histories):
                curve = mean_curve([history.set_index("steps")[kind].dropna() for history in histories])
                yield from (shared | {"episodes": kind, **point} for point in curve)


def mean_curve(curves: Sequence["pd.Series[float]"]) -> list[dict[str, float]]:
    """Seeds are measured at different steps, so each is interpolated, over the span that all of them cover."""
    steps = np.unique(np.concatenate([curve.index for curve in curves]))
    steps = steps[(steps >= max(c.index[0] for c in curves)) & (steps <= min(c.index[-1] for c in curves))]
    costs = pd.DataFrame([np.interp(steps, curve.index, curve) for curve in curves])
    points = zip(steps, costs.mean(), half_width(costs.std(), len(curves)), strict=True)
    return [{"steps": at, "mean": mean, "ci95": ci95} for at, mean, ci95 in points]
