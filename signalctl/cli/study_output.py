"""What `compare` and `batch` print: progress on standard error, results on standard output."""

import json
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from functools import partial
from pathlib import Path

import pandas as pd
import rich.progress
import typer
from rich.console import Console

from signalctl.cli.options import overrides_from
from signalctl.cli.run_output import briefly
from signalctl.report import Values, preload, write_report
from signalctl.study.engine import Progress, run_study
from signalctl.study.plan import Study, case_label
from signalctl.study.results import Results
from signalctl.study.verdict import p_text

MOST_LISTED_RUNS = 10
MOST_LISTED_CASES = 20
_COLUMNS = {
    "person_delay_s": ("person s", "{:.1f}"),
    "pedestrian_delay_s": ("walker s", "{:.1f}"),
    "travel_time_s": ("travel s", "{:.1f}"),
    "stops": ("stops", "{:.2f}"),
    "unfinished": ("unfinished", "{:.1f}"),
    "locked_up": ("locked up", "{}"),
    "teleports": ("teleports", "{:.3g}"),
    "violations": ("violations", "{:.3g}"),
}


class Lines(Progress):
    """A plain line per run, for logs."""

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def waiting(self, out: Path) -> None:
        self.say(f"Waiting for another study that is using {out}")

    def training(self, total: int, reused: int, workers: int) -> None:
        self.count("Training", total, reused)
        self.say(f"{total} policies: {reused} reused, {total - reused} to train on {workers} worker(s)")

    def started(self, total: int, reused: int, workers: int) -> None:
        self.count("Simulating", total, reused)
        self.say(f"{total} runs: {reused} reused, {total - reused} to run on {workers} worker(s)")

    def count(self, what: str, total: int, done: int) -> None:
        self.total, self.done, self.start_s = total, done, time.monotonic()

    def ended(self, label: str, error: str | None) -> None:
        self.done += 1
        outcome = f"FAILED: {error}" if error else "done"
        self.say(f"[{self.done}/{self.total}, {time.monotonic() - self.start_s:.0f} s] {label}: {outcome}")

    def repeating(self, count: int) -> None:
        self.say(f"Repeating {count} run(s) in detail for the report")


class Bar(Lines):
    def __init__(self, bar: rich.progress.Progress) -> None:
        self.bar = bar

    def count(self, what: str, total: int, done: int) -> None:
        self.task = self.bar.add_task(what, total=total, completed=done)

    def ended(self, label: str, error: str | None) -> None:
        self.bar.advance(self.task)
        if error:
            self.say(f"{label}: FAILED: {error}")


def run_and_print(
    study: Study, out: Path, workers: int | None, cluster: str | None, as_json: bool, values: list[str] | None
) -> None:
    report = partial(write_report, values=Values.of(overrides_from(values, None, "--value")))
    with showing_progress() as progress:
        results = run_study(study, out, workers, cluster, progress, report, preload)
    print(json.dumps(results.as_json(), indent=1) if as_json else "\n".join(_text(results)))
    exit_if_failed(len(results.failures), len(results.runs))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    columns = (*rich.progress.Progress.get_default_columns(), rich.progress.MofNCompleteColumn())
    bar = rich.progress.Progress(*columns, console=Console(stderr=True), transient=True)
    on_terminal = sys.stderr.isatty()
    with redirect_stdout(sys.stderr), bar if on_terminal else nullcontext():  # Ray prints its warnings to stdout.
        yield Bar(bar) if on_terminal else Lines()


def exit_if_failed(failed: int, runs: int) -> None:
    if failed:
        print(f"signalctl: {failed} of {runs} runs failed; the same command tries them again", file=sys.stderr)
        raise typer.Exit(1)


def _text(results: Results) -> Iterable[str]:
    shown = results.side_by_side
    summaries, differences = shown.cases(shown.summary), shown.cases(shown.differences)
    noun = "alternative" if shown.of_alternatives else "agent"
    for label, summary in list(summaries.items())[:MOST_LISTED_CASES]:
        yield f"\n{label}: means ± 95 % interval"
        measured = [figure for figure in _COLUMNS if summary[figure].notna().any()]
        yield from plain_table(
            _summary_row(row, measured, noun) for row in summary.sort_values("delay_s").to_dict("records")
        )
        if label in differences:
            pairs = differences[label]
            best = pairs.versus.iloc[0] if shown.of_alternatives else shown.verdicts[label].best or pairs.agent.iloc[0]
            tests = "these pairs" if shown.of_alternatives else "all pairs of agents"
            yield f"\nPaired differences in delay (t-tests, Holm-corrected over {tests})"
            yield from plain_table(
                map(_pair_row, pairs[(pairs.agent == best) | (pairs.versus == best)].to_dict("records"))
            )
        if len(summaries) > 1:
            yield results.verdicts[label].sentence
    if len(summaries) > MOST_LISTED_CASES:
        yield f"\nsummary.csv has the other {len(summaries) - MOST_LISTED_CASES} cases."
    yield ""
    yield from failure_lines(results.failures)
    for run in results.lock_ups.head(MOST_LISTED_RUNS).to_dict("records"):
        case = case_label({key: run[key] for key in results.case_columns})
        yield f"Locked up: {case} {run['agent']} seed {run['seed']}, {run['lock_ups']}"
    if len(results.lock_ups) > MOST_LISTED_RUNS:
        yield f"runs.csv has the other {len(results.lock_ups) - MOST_LISTED_RUNS} runs that locked up."
    for scenario, findings in list(results.findings.items())[:MOST_LISTED_CASES]:
        yield from (f"Finding: {scenario}: {line}" for line in briefly(findings))
    yield from (f"Note: {note}" for note in results.notes)
    yield results.verdict
    yield f"Saved in {results.out}; open report.html there"


def failure_lines(failures: pd.DataFrame) -> Iterable[str]:
    for (scenario, agent, error), runs in list(failures.groupby(["scenario", "agent", "error"]))[:MOST_LISTED_RUNS]:
        yield f"Failed: {scenario} {agent}, {len(runs)} run(s): {error}"


def runs_cell(row: dict) -> str:
    return f"{row['runs']} ({row['failed']} FAILED)" if row["failed"] else str(row["runs"])


def number(value: float, form: str) -> str:
    return "-" if pd.isna(value) else form.format(value)


def interval(mean: float, half_width: float, form: str = "{:.1f}") -> str:
    return number(mean, form) + ("" if pd.isna(half_width) else f" ± {half_width:.1f}")


def _summary_row(row: dict, figures: list[str], noun: str) -> dict[str, str]:
    cells = {noun: row["agent"], "runs": runs_cell(row), "delay s": interval(row["delay_s"], row["delay_s_ci95"])}
    return cells | {title: number(row[figure], form) for figure, (title, form) in _COLUMNS.items() if figure in figures}


def _pair_row(row: dict) -> dict[str, str]:
    finding = "significant" if row["significant"] else "not significant"
    return {
        "pair": f"{row['agent']} - {row['versus']}",
        "delay s": interval(row["difference"], row["difference_ci95"], "{:+.1f}"),
        "change": number(row["difference_percent"], "{:+.0f} %"),
        "test": "too few seeds" if pd.isna(row["p_holm"]) else f"{finding}, {p_text(row['p_holm'])}",
    }


def plain_table(rows: Iterable[dict[str, str]]) -> Iterable[str]:
    """Plain columns that are never cut to a terminal's width; the first is aligned left."""
    body = list(rows)
    lines = [list(body[0]), *(list(row.values()) for row in body)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        yield "  ".join(["", first.ljust(widths[0]), *map(str.rjust, others, widths[1:])])
