"""A retiming from start to finish: search within the time given, check, and write the results."""

import json
import math
import time
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.episode import run as episode
from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.files import spare_inputs, write_text
from signalctl.report.retiming import write_page
from signalctl.retiming import check, documents
from signalctl.retiming.plan import write_plan
from signalctl.retiming.search import Run, Search
from signalctl.scenario.spec import Scenario
from signalctl.study import jobs
from signalctl.study.engine import Progress, run_study
from signalctl.study.store import TABLES, Store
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
    scenario: Scenario, out: Path, settings: Settings, progress: RetimingProgress | None = None
) -> check.Finding:
    """`out` holds the best plan so far at all times; `result.json` is written last."""
    until_s, progress = time.monotonic() + 60 * settings.minutes, progress or RetimingProgress()
    site = _checked(scenario, out, settings)
    with Store(out).locked(on_wait=partial(progress.waiting, out), further_files=(PLAN_FILE, "sheets", *PAPERS)):
        search = _search(site, out, settings, until_s, progress)
        documents.write_sheets(site, search.best, out)
        write_csv(out / "search.csv", pd.DataFrame(search.runs))

    study = check.check_study(site, out / PLAN_FILE, settings.seeds)
    results = check.side_by_side(site, run_study(study, out, settings.workers, None, progress, lambda _: None))
    finding = check.judge(results)
    results.write()
    write_page(site, search.best, len(search.runs), results, finding.sentence, out)
    record = {"format_version": FORMAT_VERSION, "scenario": scenario.name, **asdict(finding)}
    record |= {"search_runs": len(search.runs), "settings": asdict(settings), "inputs": site.config.hashes()}
    write_text(out / "result.json", json.dumps(record, indent=1))
    return finding


def _checked(scenario: Scenario, out: Path, settings: Settings) -> Site:
    if not 0 < settings.minutes <= MOST_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MOST_MINUTES}")
    if not 2 <= settings.seeds <= MOST_SEEDS:
        raise InputError(f"--seeds must be between 2 and {MOST_SEEDS}: the test of significance needs two or more")
    site = episode.check(scenario, [])
    if not site.network.signals:
        raise InputError(f"{scenario.name}: there is no working road signal to retime")
    site.shield()
    spare_inputs([out / PLAN_FILE], site.config.inputs)
    return site


def _search(site: Site, out: Path, settings: Settings, until_s: float, progress: RetimingProgress) -> Search:
    with Workers(settings.workers, fresh=True, preload=jobs.preload) as workers:
        search = Search(site, workers, settings.min_cycle_s)
        # An earlier verdict must not stand beside this plan.
        for stale in [*(out / name for name in (*PAPERS, *TABLES)), *out.glob("sheets/[0-9][0-9]*-*.csv")]:
            stale.unlink(missing_ok=True)
        check_runs = math.ceil(2 * settings.seeds / workers.count) * CHECK_RUN_COST
        check_runs += math.ceil(2 / workers.count) * DETAILED_RUN_COST
        told = 0
        while True:
            write_plan(out / PLAN_FILE, site.network.signals, search.best)
            for run in search.runs[told:]:
                progress.tried(told := told + 1, run)
            runs_left = (settings.runs or math.inf) - told
            in_time = time.monotonic() + (check_runs + 1) * search.run_s + REPORT_S < until_s
            # However short the time, the model's first answer is tried.
            if runs_left <= 0 or not (in_time or told == 1) or not search.step(int(min(runs_left, workers.count))):
                return search
