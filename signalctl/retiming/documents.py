"""What a retiming hands over: the plan for SUMO, timing sheets and, for a design, its new file and UTDF."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.design.file import DESIGN, to_yaml
from signalctl.design.model import Design
from signalctl.episode.loop import Site
from signalctl.files import write_text
from signalctl.importers.utdf.export import SOURCE, source_beside, write_utdf
from signalctl.retiming import phase_sheets, sheets
from signalctl.retiming.plan import Program, Timing, write_plan

PLAN_FILE = "plan.add.xml"
UTDF_FILE = "plan.utdf.csv"


@dataclass(frozen=True)
class Retimed:
    site: Site
    """As it is now."""
    programs: Sequence[Program]
    """By signal."""
    design: Design | None = None
    singly: Mapping[str, Design] = field(default_factory=dict)
    """The design with one new plan at a time, the busiest first."""

    @property
    def file_name(self) -> str:
        """Of the one file that holds all the timing."""
        return DESIGN if self.design else PLAN_FILE

    def write(self, path: Path) -> None:
        if self.design:
            write_text(path, to_yaml(self.design))
        else:
            write_plan(path, self.site.network.signals, self.programs)

    def sheet_names(self) -> list[str]:
        ids = (re.sub(r"[^\w-]+", "_", signal.id)[:40] for signal in self.site.network.signals)
        return [f"sheets/{number:02}-{name}" for number, name in enumerate(ids, 1)]


def write_documents(retimed: Retimed, out: Path) -> list[str]:
    """Returns notes for the user."""
    site, signals = retimed.site, retimed.site.network.signals
    write_plan(out / PLAN_FILE, signals, retimed.programs)
    write_csv(out / "timings.csv", sheets.overview(site, retimed.programs))
    parts = zip(signals, retimed.programs, sheets.link_names(site.network), retimed.sheet_names(), strict=True)
    for signal, program, names, file in parts:
        heading: dict[str, object] = {"signal": signal.id}
        if isinstance(program, Timing):
            heading |= {"cycle_s": program.cycle_s, "offset_s": program.offset_s}
            table = sheets.intervals(program, names)
        else:
            table = phase_sheets.sheet(site.network.cabinets[signal.id][0], program, site.scored_from_s)
        write_csv(out / f"{file}.csv", pd.DataFrame([heading]).merge(table, "cross"))
    if not retimed.design or not site.scenario.design:
        return []
    retimed.write(out / DESIGN)
    if source := source_beside(site.scenario.design):
        shutil.copyfile(source, out / SOURCE)
    (name, busiest), *others = retimed.singly.items()
    notes = write_utdf(busiest, out / UTDF_FILE, source, name)
    for name, design in retimed.singly.items() if others else ():
        file = re.sub(r"[^\w-]+", "", name)
        write_utdf(design, out / f"plan-{file}.utdf.csv", source, name)
    return notes
