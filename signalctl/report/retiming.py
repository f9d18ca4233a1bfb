"""The before-and-after report of a retiming, and its timing sheets as pages."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from markupsafe import Markup

from signalctl.design import names
from signalctl.design.timing import Cabinet
from signalctl.files import write_text
from signalctl.report import style
from signalctl.report.page import Section, templates, write_report
from signalctl.report.values import Values
from signalctl.retiming import phase_sheets, sheets
from signalctl.retiming.documents import Retimed
from signalctl.retiming.plan import Timing
from signalctl.study.results import Results

METHOD = (
    "The plan is the best of a search over {runs} runs in SUMO, on other seeds than those above. Both plans then ran "
    "by themselves, and the new one was audited against the clearances and minimum greens of the present one."
)
UNPROTECTED = (
    "Some turns lose their protected green and only give way. SUMO does not judge sight lines or crash risk: check "
    "them, or keep every phase with rules.phase_order=fixed."
)
READING_INTERVALS = "Interval 1 starts at the offset plus any whole number of cycles, counted from simulation time 0."
READING_RINGS = (
    "A split is a phase's green, yellow and red. In a ring diagram, upright lines are barriers, * marks a coordinated "
    "phase, and a thin line is a walk with its flashing don't-walk. An offset counts from the master clock's zero, "
    "which is midnight. Starts and force-offs count from the offset, and hold when every phase runs in full."
)
REFERENCES = {
    "first_green": "the first start of green",
    "last_green": "the last start of green",
    "yellow": "the first start of yellow",
    "end": "the first end of red clearance",
    "flashing": "the first start of flashing don't-walk",
}


class Part(NamedTuple):
    heading: str
    table: pd.DataFrame
    paragraphs: Sequence[str] = ()
    diagram: phase_sheets.Diagram | None = None


class Sheet(NamedTuple):
    title: str
    parts: list[Part]


def write_page(
    retimed: Retimed, search_runs: int, results: Results, answer: str, into: Path, values: Values | None = None
) -> None:
    site, all_sheets = retimed.site, list(_sheets(retimed))
    overview = sheets.overview(site, retimed.programs)
    titles = {signal.id: sheet.title for signal, sheet in zip(site.network.signals, all_sheets, strict=True)}
    overview["signal"] = overview.signal.map(titles)
    paragraphs = [METHOD.format(runs=search_runs)]
    filled = overview.loc[:, (overview != "").any()]
    changes = {"Cycles and offsets": _titled(filled.drop(columns="no_longer_protected", errors="ignore"))}
    if len(unprotected := overview.loc[overview.no_longer_protected != "", ["signal", "no_longer_protected"]]):
        paragraphs.append(UNPROTECTED)
        changes["Turns to check"] = _titled(unprotected)

    page, shown = templates().get_template("sheet.html"), []
    readings = [READING_INTERVALS if isinstance(program, Timing) else READING_RINGS for program in retimed.programs]
    for sheet, file, reading in zip(all_sheets, retimed.sheet_names(), readings, strict=True):
        keys = {"sheet": sheet, "style": style, "scenario": site.scenario.name, "answer": answer, "reading": [reading]}
        write_text(into / f"{file}.html", page.render(keys, alone=True).lstrip())
        shown.append(Markup(page.render(keys, alone=False)))
    sections = [
        Section("The plan", paragraphs, changes),
        Section("Timing sheets", list(dict.fromkeys(readings)), html=Markup().join(shown)),
    ]
    title = f"Retiming of {site.scenario.name}"
    write_report(results, into, title=title, answer=answer, sections=sections, values=values)


def _sheets(retimed: Retimed) -> Iterator[Sheet]:
    site, network = retimed.site, retimed.site.network
    junctions = {names.sumo_id(n): (n, each) for n, each in retimed.design.junctions.items()} if retimed.design else {}
    parts = zip(network.signals, retimed.programs, sheets.link_names(network), strict=True)
    for number, (signal, program, links) in enumerate(parts, 1):
        title = f"{number}. {style.shortened(signal.id)}"
        if isinstance(program, Timing):
            heading = f"Cycle {program.cycle_s} s, offset {program.offset_s} s"
            by_movement = Part("By movement", _titled(sheets.groups(signal, program, links)))
            yield Sheet(title, [Part(heading, _titled(sheets.intervals(program, links))), by_movement])
            continue
        schedule: dict[str, str] = {}
        if signal.id in junctions:
            name, junction = junctions[signal.id]
            streets = " and ".join(dict.fromkeys(each.street for each in junction.approaches.values() if each.street))
            title, schedule = f"Signal {name}" + f" ({streets})" * bool(streets), junction.schedule
        yield Sheet(title, list(_by_phase(network.cabinets[signal.id][0], program, site.scored_from_s, schedule)))


def _by_phase(present: Cabinet, new: Cabinet, from_s: float, schedule: dict[str, str]) -> Iterator[Part]:
    yield Part("Phases", _titled(phase_sheets.settings(new.timing)), phase_sheets.to_check(present, new, from_s))
    if schedule:
        yield Part("Schedule", pd.DataFrame(schedule.items(), columns=["From", "Plan"]))
    for change in phase_sheets.changes(present, new, from_s):
        plan, table = change.plan, phase_sheets.splits(present.timing, new.timing, change)
        if plan.cycle:
            main = " or ".join(map(str, new.timing.coordinated(plan)))
            text = f"Cycle {plan.cycle:g} s. Offset {plan.offset:g} s, to {REFERENCES[plan.reference]} of phase {main}."
            text += f" Yield point: {plan.yield_point.replace('_', ' ')}." * (not plan.pretimed)
            table = table.drop(columns="max_green_s")
        else:
            text = "It has no cycle or offset. The diagram shows every phase at its maximum green."
            table = table.dropna(axis=1).drop(columns="force_off_mode")
        heading = f"Plan {change.name}, {phase_sheets.mode(plan)}"
        yield Part(heading, _titled(table), [text], phase_sheets.diagram(new.timing, plan))


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    """`cycle_s` becomes "Cycle, s"."""

    def title(name: str) -> str:
        return re.sub(r"_(s|percent)$", r", \1", name).replace("force_off", "force-off").replace("_", " ").capitalize()

    return table.rename(columns=title)
