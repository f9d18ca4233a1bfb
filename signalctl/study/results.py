"""A study's results, as tables."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.episode.lock_ups import in_words
from signalctl.episode.metrics import FIGURES
from signalctl.study.plan import case_label
from signalctl.study.statistics import paired_differences, summarise
from signalctl.study.verdict import Verdict, judge, overall


@dataclass(frozen=True, repr=False)
class Results:
    runs: pd.DataFrame
    """A row per run: the case columns, agent, seed, status, each figure, sensing, notes, folder, error, lock_ups."""
    summary: pd.DataFrame
    """A row per case and agent: runs finished, failed and locked up, and each figure's mean and `_ci95` half-width."""
    differences: pd.DataFrame
    """A row per case and pair of agents: the paired difference in delay and its t-test."""
    verdicts: dict[str, Verdict]
    """By the case's label, in the order of `cases()`."""
    case_columns: list[str]
    """`scenario` and the swept keys."""
    out: Path
    reused: int
    whole: "Results | None" = None
    """Where the agents stand for scenarios, as in the `side_by_side` of `Alternatives`: the runs as they were made."""

    @property
    def of_alternatives(self) -> bool:
        return self.whole is not None

    @property
    def side_by_side(self) -> "Results":
        """With whatever is being compared in the place of the agents."""
        return self

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table made from `side_by_side`, under the true names of its scenarios and agents."""
        return table

    @property
    def failures(self) -> pd.DataFrame:
        return self.runs.loc[self.runs.status != "ok", [*self.case_columns, "agent", "seed", "error"]]

    @property
    def folders(self) -> "pd.Series[Any]":
        """The folder of each finished run, indexed as in `runs`."""
        return self.runs.folder.dropna().map(self.out.joinpath)

    @property
    def notes(self) -> list[str]:
        """What a reader must know before comparing the figures, each said once."""
        runs = (self.whole or self).runs
        noted = runs[runs.notes != ""]
        each = (f"{run.scenario}: {note}" for run in noted.itertuples() for note in run.notes.split("; "))
        return list(dict.fromkeys(each))

    @property
    def lock_ups(self) -> pd.DataFrame:
        """A row per run that locked up, with where and when."""
        return self.runs.loc[self.runs.locked_up > 0, [*self.case_columns, "agent", "seed", "delay_s", "lock_ups"]]

    @cached_property
    def findings(self) -> dict[str, dict[str, list[str]]]:
        """By scenario and signal: where the signal's own program falls short of the rules, each said once."""
        found: dict[str, dict[str, list[str]]] = {}
        for run in (self.whole or self).runs.dropna(subset="folder").drop_duplicates(self.case_columns).itertuples():
            for signal, sentences in read_result(self.out / run.folder).get("findings", {}).items():
                for sentence in sentences:
                    if sentence not in (said := found.setdefault(run.scenario, {}).setdefault(signal, [])):
                        said.append(sentence)
        return found

    @property
    def verdict(self) -> str:
        return overall(list(self.verdicts.values()), self.runs)

    def cases(self, table: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Split `runs`, `summary` or `differences` by the case's label."""
        return by_case(table, self.case_columns)

    def write(self, into: Path | None = None) -> None:
        into = into or self.out
        write_csv(into / "runs.csv", self.runs)
        write_csv(into / "summary.csv", self.summary)
        write_csv(into / "differences.csv", self.differences)

    def as_json(self) -> dict[str, Any]:
        tables = {"summary": self.summary, "differences": self.differences, "failures": self.failures}
        tables["lock_ups"] = self.lock_ups
        return {
            "format_version": 1,
            "out": str(self.out),
            "runs": len(self.runs),
            "reused": self.reused,
            "failed": len(self.failures),
            "verdict": self.verdict,
            "notes": self.notes,
            "findings": self.findings,
            **{
                name: json.loads(table.to_json(orient="records", double_precision=15)) for name, table in tables.items()
            },
        }

    def __repr__(self) -> str:
        columns = [*self.case_columns, "agent", "runs", "failed", "locked_up", "delay_s", "delay_s_ci95"]
        return "\n".join([self.summary[columns].round(2).to_string(index=False), *self.notes, self.verdict])


def by_case(table: pd.DataFrame, case_columns: list[str]) -> dict[str, pd.DataFrame]:
    groups = table.groupby(case_columns, sort=False)
    return {case_label(dict(zip(case_columns, key, strict=True))): group for key, group in groups}


def read_result(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "result.json").read_bytes())


def _lock_ups(folder: Path) -> str:
    return "; ".join(map(in_words, read_result(folder)["lock_ups"]))


def analyse(rows: Iterable[dict[str, Any]], case_columns: list[str], out: Path, reused: int = 0) -> Results:
    runs = pd.DataFrame(rows)
    figures = [name for name in FIGURES if name not in case_columns]
    # Rows from an earlier version lack the newer figures.
    runs[figures] = runs.reindex(columns=figures).apply(pd.to_numeric)
    runs["locked_up"] = runs.locked_up.astype(float)
    folders = runs.reindex(columns=["folder"]).folder[runs.locked_up > 0].dropna()
    runs["lock_ups"] = [_lock_ups(out / folders[row]) if row in folders else "" for row in runs.index]
    summary = summarise(runs, [*case_columns, "agent"], [name for name in figures if name != "locked_up"])
    summary["sensing"] = runs.drop_duplicates([*case_columns, "agent"]).sensing.to_numpy()
    verdicts, differences = {}, []
    for label, case in by_case(runs, case_columns).items():
        pairs = paired_differences(case)
        verdicts[label] = judge(case, pairs)
        differences.append(case[case_columns].head(1).merge(pairs, how="cross"))
    return Results(runs, summary, pd.concat(differences, ignore_index=True), verdicts, case_columns, out, reused)
