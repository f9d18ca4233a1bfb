"""`signalctl retime`."""

import math
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from signalctl.cli.compare import WorkerCount, YearlyValues
from signalctl.cli.options import End, Out, Settings, Source, overrides_from, scenario_from


def retime(
    source: Source,
    minutes: Annotated[float, typer.Option(help="The time to take, the check and the report included.")] = 10,
    runs: Annotated[int | None, typer.Option(min=2, help="End the search after this many runs in SUMO.")] = None,
    seeds: Annotated[int, typer.Option(help="How many fresh seeds the plan is checked on.")] = 5,
    min_cycle: Annotated[int, typer.Option(min=10, max=600, help="The shortest cycle to propose, in seconds.")] = 30,
    plans: Annotated[int, typer.Option(min=1, max=24, help="The most time-of-day plans to make for a design.")] = 5,
    permit_lefts: Annotated[
        bool, typer.Option("--permit-lefts", help="Let a SUMO program's turns across traffic lose their arrows.")
    ] = False,
    keep_pretimed: Annotated[
        bool, typer.Option("--keep-pretimed", help="Give a design's pretimed signals plans that need no loops.")
    ] = False,
    settings: Settings = None,
    end: End = None,
    out: Out = Path("results/retime"),
    workers: WorkerCount = None,
    values: YearlyValues = None,
) -> None:
    """Search for better cycles, splits, offsets and phase orders, and say whether to adopt them."""
    scenario = scenario_from(source, settings, end)
    from signalctl.cli.study_output import Lines
    from signalctl.report import Values
    from signalctl.report.retiming import write_page
    from signalctl.retiming import job, search

    class Printed(Lines, job.RetimingProgress):
        def tried(self, number: int, run: search.Run) -> None:
            outcome = "given up" if math.isnan(run.delay_s) else f"{run.delay_s:.1f} s"
            which = f"{run.plan}, {run.origin}" if scenario.design else run.origin
            self.say(f"[search {number}] {which}: {outcome}; the best has {run.best_delay_s:.1f} s of delay")

        def note(self, text: str) -> None:
            self.say(text)

    report = partial(write_page, values=Values.of(overrides_from(values, None, "--value")))
    chosen = job.Settings(minutes, runs, seeds, min_cycle, workers, plans, permit_lefts, keep_pretimed)
    print(job.retime(scenario, out, chosen, Printed(), report).sentence)
    files = f"{job.DESIGN}, {job.UTDF_FILE}" if scenario.design else job.PLAN_FILE
    print(f"Saved in {out}: {files}, a timing sheet per signal in sheets/, and report.html")
