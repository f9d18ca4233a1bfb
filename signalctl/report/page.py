"""Putting the page together."""

import base64
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd
from markupsafe import Markup

from signalctl.csv_file import write_csv
from signalctl.files import write_text
from signalctl.output import Kind, Output
from signalctl.report.units import METRIC
from signalctl.report.values import Values
from signalctl.study.results import Results, read_result
from signalctl.study.verdict import baseline, p_text

if TYPE_CHECKING:
    from signalctl.report.case import Case

MOST_ROWS = 200
MOST_TITLED = 4
MOST_SWEPT_SCENARIOS = 6
LARGEST_ATTACHMENT_BYTES = 300_000


@dataclass(frozen=True)
class Section:
    """A caller's own part of the page, such as timing sheets. Its strings are shown as text."""

    title: str
    paragraphs: Sequence[str] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """By caption. The index is not shown."""
    html: Markup = field(default_factory=Markup)
    """Follows the tables. Only a `Markup` is taken as HTML."""


def write_report(
    results: Results,
    into: Path | None = None,
    *,
    title: str | None = None,
    answer: str | None = None,
    sections: Sequence[Section] = (),
    values: Values | None = None,
) -> Path:
    """Write `report.html` and its tables into `results.out`, or `into`. `answer` replaces the opening sentence.

    Who gains and loses follows that sentence, and then the yearly figures under `values`.

    The baseline is `shipped`, or else the first agent. To set two cases on one network side by side, such as one agent
    under two plans, give their rows of `results.runs` one `scenario` and two `agent` labels, and pass those through
    `analyse` first.
    """
    if into is None:
        with Output(results.out, Kind.STUDY).replacing(whole=False) as draft:
            page_name = write_report(results, draft, title=title, answer=answer, sections=sections, values=values).name
        return results.out / page_name
    # Matplotlib takes half a second to import, which a study that is refused should not wait for.
    from signalctl.report import charts, gains, manual, style, tables
    from signalctl.report.case import drawn_cases

    whole, results = results, results.side_by_side
    cases = list(drawn_cases(results, values or Values()))
    own = _case_tables(cases)
    own = tables.by_level(own.pop("places")) | own if "places" in own else own
    own |= {"safety": tables.safety(results), "seeds": tables.seeds_needed(results)}
    named = {name: whole.named(table) for name, table in own.items()}
    files = _write_tables(into, {"summary": whole.summary, "differences": whole.differences, **named})
    swept = _swept_number(results)
    page = templates().get_template("page.html")
    html = page.render(
        title=title or _title(whole, cases),
        answer=answer or results.verdict,
        today=date.today(),
        results=results,
        cases=cases,
        units=cases[0].units if cases else METRIC,
        baseline=baseline(results.runs.agent),
        sections=sections,
        safety=own["safety"],
        junctions_checked=_junctions_checked(results),
        seeds=own["seeds"],
        sweep=charts.sweep(results.summary, swept) if swept else None,
        files=files,
        style=style,
        gains=gains,
        manual=manual,
        level_limits_s=tables.LEVEL_LIMITS_S,
        most_rows=MOST_ROWS,
    )
    write_text(into / "report.html", html)
    return into / "report.html"


def _title(results: Results, cases: Sequence["Case"]) -> str:
    """Alternatives that are copies of one design are named after their files, and the design's name goes in front."""
    scenarios = list(results.runs.scenario.unique())
    listed = ", ".join(scenarios) if len(scenarios) <= MOST_TITLED else f"{len(scenarios)} scenarios"
    names = {drawing.design.name for case in cases for drawing in case.drawings}
    shared = names.pop() if len(names) == 1 and results.side_by_side.of_alternatives else ""
    return f"{shared}: {listed}" if shared and shared not in scenarios else listed


def _case_tables(cases: Sequence["Case"]) -> dict[str, pd.DataFrame]:
    """Each behind the columns that name its case and agent."""
    found: dict[str, dict[tuple[str, str], pd.DataFrame]] = defaultdict(dict)
    for case in cases:
        parts = [("places", side, case.places[side.label].dropna(subset="number")) for side in case.sides]
        parts += [("groups", case.pair[-1], case.groups), ("yearly", case.pair[-1], case.yearly)]
        parts += [("travel_times", side, case.travel_times) for side in case.sides[-1:]]
        for name, side, table in (part for part in parts if not part[2].empty):
            names = side.runs[[*case.results.case_columns, "agent"]].head(1)
            names["seeds"] = len(side.runs if name in ("groups", "yearly") else side.recorded)
            found[name].setdefault((case.label, side.label), names.merge(table, how="cross"))
    return {name: pd.concat(parts.values(), ignore_index=True) for name, parts in found.items()}


def _write_tables(out: Path, by_name: Mapping[str, pd.DataFrame]) -> dict[str, str]:
    """A link for each file. The page carries the small ones, so that it can be sent on alone."""
    links = {}
    for name, table in by_name.items():
        write_csv(file := out / f"{name}.csv", table)
        small = len(content := file.read_bytes()) <= LARGEST_ATTACHMENT_BYTES
        links[file.name] = f"data:text/csv;base64,{base64.b64encode(content).decode()}" if small else file.name
    return links


def _junctions_checked(results: Results) -> bool:
    """Whether SUMO looked for collisions inside junctions, in every case."""
    folders = results.runs.dropna(subset="folder").drop_duplicates([*results.case_columns, "agent"]).folder
    checks = (read_result(results.out / folder).get("junction_collisions_checked") for folder in folders)
    return not folders.empty and all(checks)


def _swept_number(results: Results) -> str | None:
    """The swept key, if there is just one and delay can be plotted against it."""
    keys, summary = results.case_columns[1:], results.summary
    plottable = len(keys) == 1 and summary[keys[0]].dtype.kind in "if" and summary.delay_s.notna().any()
    return keys[0] if plottable and summary.scenario.nunique() <= MOST_SWEPT_SCENARIOS else None


def preload() -> None:
    """A third of the time that a small report takes, which a study can spend while its episodes run."""
    import signalctl.report.case  # noqa: F401

    for name in templates().list_templates():
        templates().get_template(name)


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("signalctl.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": _figure, "p_text": p_text}
    environment.tests |= {"known": pd.notna}
    return environment


def _figure(value: Any, form: str = ",.1f") -> str:
    if pd.isna(value):
        return "\N{EN DASH}"
    text = "∞" if math.isinf(value) else format(float(value), form)
    text = text if text.strip("+0.%") else text.lstrip("+")
    return text.replace("-", "\N{MINUS SIGN}").replace("%", "\N{NARROW NO-BREAK SPACE}%")
