"""The before-and-after report of a retiming."""

import re
from pathlib import Path

import pandas as pd

from signalctl.episode.loop import Site
from signalctl.report.page import Section, write_report
from signalctl.report.style import shortened
from signalctl.retiming import sheets
from signalctl.retiming.plan import Plan
from signalctl.study.results import Results

METHOD = (
    "The plan is the best of a search over {runs} runs in SUMO, on other seeds than those above. Both plans were then "
    "run by SUMO alone, and the new one was audited against the limits of the present programs."
)
UNPROTECTED = (
    "Some turns lose their protected green and only give way. SUMO does not judge sight lines or crash risk: check "
    "them, or keep every phase with rules.phase_order=fixed."
)
READING = "Interval 1 starts at the offset plus any whole number of cycles, counted from simulation time 0."


def write_page(site: Site, plan: Plan, search_runs: int, results: Results, answer: str, into: Path) -> None:
    overview = sheets.overview(site.network, plan)
    overview["signal"] = [f"{number}. {shortened(name)}" for number, name in enumerate(overview.signal, 1)]
    paragraphs = [METHOD.format(runs=search_runs)]
    changes = {"Cycles and offsets": _titled(overview.drop(columns="no_longer_protected"))}
    if len(unprotected := overview.loc[overview.no_longer_protected != "", ["signal", "no_longer_protected"]]):
        paragraphs.append(UNPROTECTED)
        changes["Turns to check"] = _titled(unprotected)

    tables = {}
    parts = zip(overview.signal, site.network.signals, plan, sheets.link_names(site.network), strict=True)
    for label, signal, timing, names in parts:
        heading = f"{label}: cycle {timing.cycle_s} s, offset {timing.offset_s} s"
        tables[heading] = _titled(sheets.intervals(timing, names))
        tables[f"{label}: by movement"] = _titled(sheets.groups(signal, timing, names))
    sections = [Section("The plan", paragraphs, changes), Section("Timing sheets", [READING], tables)]
    write_report(results, into, title=f"Retiming of {site.scenario.name}", answer=answer, sections=sections)


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    """`cycle_s` becomes "Cycle, s"."""
    return table.rename(columns=lambda name: re.sub(r"_(s|percent)$", r", \1", name).replace("_", " ").capitalize())
