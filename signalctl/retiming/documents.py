"""A plan's timing sheets, as CSV."""

import re
from pathlib import Path

import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.episode.loop import Site
from signalctl.retiming import sheets
from signalctl.retiming.plan import Plan


def write_sheets(site: Site, plan: Plan, out: Path) -> None:
    write_csv(out / "timings.csv", sheets.overview(site.network, plan))
    parts = zip(site.network.signals, plan, sheets.link_names(site.network), strict=True)
    for number, (signal, timing, names) in enumerate(parts, 1):
        heading = pd.DataFrame([{"signal": signal.id, "cycle_s": timing.cycle_s, "offset_s": timing.offset_s}])
        name = re.sub(r"[^\w-]+", "_", signal.id)[:40]
        write_csv(out / "sheets" / f"{number:02}-{name}.csv", heading.merge(sheets.intervals(timing, names), "cross"))
