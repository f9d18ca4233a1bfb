"""Putting the page together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import pandas as pd

from signalctl.files import write_text
from signalctl.study.results import Results


@dataclass(frozen=True)
class Section:
    """A caller's own part of the page, such as timing sheets. All of it is shown as text."""

    title: str
    paragraphs: Sequence[str] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """By caption. The index is not shown."""


def write_report(
    results: Results, *, title: str | None = None, answer: str | None = None, sections: Sequence[Section] = ()
) -> Path:
    """Write `report.html` into `results.out`. `answer` replaces the opening sentence.

    `run_study(..., report=partial(write_report, sections=...))` adds sections to a study's report. The first agent
    is the baseline. To set two cases side by side, such as one agent under two plans, give their rows of
    `results.runs` one `scenario` and two `agent` labels, and pass those through `analyse` first.
    """
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    page = pages.get_template("page.html").render(
        title=title or ", ".join(results.runs.scenario.unique()),
        answer=answer or results.verdict,
        sections=[Section("Agents", tables={"Means": results.summary.round(2)}), *sections],
    )
    write_text(results.out / "report.html", page)
    return results.out / "report.html"
