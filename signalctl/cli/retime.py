"""`signalctl retime`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from signalctl.cli.compare import WorkerCount
from signalctl.cli.options import End, Out, Settings, Source, scenario_from


def retime(
    source: Source,
    minutes: Annotated[float, typer.Option(help="The time to take, the check and the report included.")] = 10,
    runs: Annotated[int | None, typer.Option(min=2, help="End the search after this many runs in SUMO.")] = None,
    seeds: Annotated[int, typer.Option(help="How many fresh seeds the plan is checked on.")] = 5,
    min_cycle: Annotated[int, typer.Option(min=10, max=600, help="The shortest cycle to propose, in seconds.")] = 30,
    settings: Settings = None,
    end: End = None,
    out: Out = Path("results/retime"),
    workers: WorkerCount = None,
) -> None:
    """Search for better fixed-time cycles, splits and offsets, and say whether to adopt them."""
    scenario = scenario_from(source, settings, end)
    from signalctl.cli.study_output import Lines
    from signalctl.report.retiming import write_page
    from signalctl.retiming import job, search

    class Printed(Lines, job.RetimingProgress):
        def tried(self, number: int, run: search.Run) -> None:
            outcome = "given up" if math.isnan(run.delay_s) else f"{run.delay_s:.1f} s"
            self.say(f"[search {number}] {run.origin}: {outcome}; the best has {run.best_delay_s:.1f} s of delay")

    finding = job.retime(scenario, out, job.Settings(minutes, runs, seeds, min_cycle, workers), Printed(), write_page)
    print(finding.sentence)
    print(f"Saved in {out}: {job.PLAN_FILE}, a timing sheet per signal in sheets/, and report.html")
