"""A retiming from start to finish: search within the time given, check, and write the results."""

import json
import math
import shutil
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.episode import run as episode
from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.files import write_text
from signalctl.output import Kind, Output
from signalctl.retiming import check, documents
from signalctl.retiming.plan import Plan, write_plan
from signalctl.retiming.search import Run, Search
from signalctl.scenario.spec import Scenario
from signalctl.study import jobs
from signalctl.study.engine import Progress, all_runs
from signalctl.study.results import Results
from signalctl.study.store import TABLES
from signalctl.workers.pool import Workers

FORMAT_VERSION = 1
PLAN_FILE = "plan.add.xml"
PAPERS = ("result.json", "timings.csv", "search.csv")
MOST_MINUTES = 7 * 24 * 60
MOST_SEEDS = 1000
CHECK_RUN_COST = 1.3  # over a run of the search: it also records emissions and lights
DETAILED_RUN_COST = 2.5
REPORT_S = 10


@dataclass(frozen=True)
class Settings:
    minutes: float = 10
    """Of wall time, the check and the report included."""
    runs: int | None = None
    """Ends the search after this many runs, if there is time for them. The plan is then repeatable."""
    seeds: int = 5
    min_cycle_s: int = 30
    workers: int | None = None


class RetimingProgress(Progress):
    def tried(self, number: int, run: Run) -> None:
        """A run of the search has ended."""


def retime(
    scenario: Scenario,
    out: Path,
    settings: Settings,
    progress: RetimingProgress | None = None,
    report: Callable[[Site, Plan, int, Results, str, Path], object] = lambda *_: None,
) -> check.Finding:
    """An earlier result in `out` stands until this one is whole. Meanwhile the best plan so far is kept too.

    `report` gets the plan, the number of search runs, the check's results and verdict, and the folder to write in.
    """
    until_s, progress = time.monotonic() + 60 * settings.minutes, progress or RetimingProgress()
    site = _checked(scenario, settings)
    output = Output(out, Kind.RETIMING, site.config.inputs)
    output.check([PLAN_FILE, *PAPERS, *TABLES, *output.recorded()])
    with output.locked(on_wait=partial(progress.waiting, out)):
        search = _search(site, output, settings, until_s, progress)
        plan_file = output.saved_so_far(PLAN_FILE)
        study = check.check_study(site, plan_file, settings.seeds)
        with all_runs(study, output, settings.workers, None, progress) as runs, output.replacing() as draft:
            results = check.side_by_side(site, runs)
            finding = check.judge(results)
            shutil.copyfile(plan_file, draft / PLAN_FILE)
            documents.write_sheets(site, search.best, draft)
            write_csv(draft / "search.csv", pd.DataFrame(search.runs))
            results.write(draft)
            report(site, search.best, len(search.runs), results, finding.sentence, draft)
            record = {"format_version": FORMAT_VERSION, "scenario": scenario.name, **asdict(finding)}
            record |= {"search_runs": len(search.runs), "settings": asdict(settings), "inputs": site.config.hashes()}
            write_text(draft / "result.json", json.dumps(record, indent=1))
    return finding


def _checked(scenario: Scenario, settings: Settings) -> Site:
    if not 0 < settings.minutes <= MOST_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MOST_MINUTES}")
    if not 2 <= settings.seeds <= MOST_SEEDS:
        raise InputError(f"--seeds must be between 2 and {MOST_SEEDS}: the test of significance needs two or more")
    site = episode.check(scenario, [])
    if not site.network.signals:
        raise InputError(f"{scenario.name}: there is no working road signal to retime")
    site.shield()
    return site


def _search(site: Site, output: Output, settings: Settings, until_s: float, progress: RetimingProgress) -> Search:
    with Workers(settings.workers, fresh=True, preload=jobs.preload) as workers:
        search = Search(site, workers, settings.min_cycle_s)
        check_runs = math.ceil(2 * settings.seeds / workers.count) * CHECK_RUN_COST
        check_runs += math.ceil(2 / workers.count) * DETAILED_RUN_COST
        told = 0
        while True:
            output.save_so_far(PLAN_FILE, lambda path: write_plan(path, site.network.signals, search.best))
            for run in search.runs[told:]:
                progress.tried(told := told + 1, run)
            runs_left = (settings.runs or math.inf) - told
            in_time = time.monotonic() + (check_runs + 1) * search.run_s + REPORT_S < until_s
            # However short the time, the model's first answer is tried.
            if runs_left <= 0 or not (in_time or told == 1) or not search.step(int(min(runs_left, workers.count))):
                return search
