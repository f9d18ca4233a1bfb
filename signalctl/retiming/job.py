"""A retiming from start to finish: search within the time given, check, and write the results."""

import json
import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.design.file import DESIGN
from signalctl.episode import run as episode
from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.files import write_text
from signalctl.output import Kind, Output
from signalctl.retiming import check
from signalctl.retiming.documents import PLAN_FILE, UTDF_FILE, Retimed, write_documents
from signalctl.retiming.plan import Plan
from signalctl.retiming.problem import Freedom
from signalctl.retiming.scope import DesignScope, Scope
from signalctl.retiming.search import Run, Search
from signalctl.scenario.spec import Scenario
from signalctl.study import jobs
from signalctl.study.engine import Progress, all_runs
from signalctl.study.results import Results
from signalctl.study.store import TABLES
from signalctl.workers.pool import Workers

FORMAT_VERSION = 1
PAPERS = (PLAN_FILE, "result.json", "timings.csv", "search.csv")
MOST_MINUTES = 7 * 24 * 60
MOST_SEEDS = 1000
FEWEST_RUNS = 3  # the present plan and the model's first two answers, however short the time
CHECK_RUN_COST = 2.0  # over a run of the search: it also records emissions, lights and what the report draws
REPORT_S = 10


@dataclass(frozen=True)
class Settings:
    minutes: float = 10
    """Of wall time, the check and the report included."""
    runs: int | None = None
    """Ends each plan's search after this many runs, if there is time for them. The plan is then repeatable."""
    seeds: int = 5
    min_cycle_s: int = 30
    workers: int | None = None
    plans: int = 5
    """The most time-of-day plans."""
    permit_lefts: bool = False
    keep_pretimed: bool = False


class RetimingProgress(Progress):
    def tried(self, number: int, run: Run) -> None:
        """A run of the search has ended."""

    def note(self, text: str) -> None:
        """Something that the user should know of the results."""


def retime(
    scenario: Scenario,
    out: Path,
    settings: Settings,
    progress: RetimingProgress | None = None,
    report: Callable[[Retimed, int, Results, str, Path], object] = lambda *_: None,
) -> check.Finding:
    """An earlier result in `out` stands until this one is whole. Meanwhile the best plan so far is kept too.

    `report` gets the plan, the number of search runs, the check's results and verdict, and the folder to write in.
    """
    until_s, progress = time.monotonic() + 60 * settings.minutes, progress or RetimingProgress()
    site, runs = _checked(scenario, settings), list[Run]()
    output = Output(out, Kind.RETIMING, site.config.inputs)
    output.check([*PAPERS, *TABLES, *output.recorded(), *[DESIGN, UTDF_FILE] * bool(scenario.design)])
    with output.locked(on_wait=partial(progress.waiting, out)):
        for retimed, run in search(site, settings, until_s):
            output.save_so_far(retimed.file_name, retimed.write)
            runs.append(run)
            progress.tried(len(runs), run)
        study = check.check_study(site, output.saved_so_far(retimed.file_name), settings.seeds)
        with all_runs(study, output, settings.workers, None, progress) as checked, output.replacing() as draft:
            results = check.side_by_side(site, checked)
            finding = check.judge(results)
            for note in write_documents(retimed, draft):
                progress.note(note)
            write_csv(draft / "search.csv", pd.DataFrame(runs))
            results.write(draft)
            report(retimed, len(runs), results, finding.sentence, draft)
            record = {"format_version": FORMAT_VERSION, "scenario": scenario.name, **asdict(finding)}
            record |= {"search_runs": len(runs), "settings": asdict(settings), "inputs": site.config.hashes()}
            write_text(draft / "result.json", json.dumps(record, indent=1))
    return finding


def search(site: Site, settings: Settings, until_s: float = math.inf) -> Iterator[tuple[Retimed, Run]]:
    """Each run, with the best timing so far. It ends in time for the check to be over by `until_s`."""
    freedom = Freedom(settings.min_cycle_s, settings.permit_lefts, settings.keep_pretimed, settings.plans)
    with TemporaryDirectory() as scratch, Workers(settings.workers, fresh=True, preload=jobs.preload) as workers:
        scope = DesignScope(site, freedom, Path(scratch)) if site.scenario.design else Scope(site, freedom)
        check_runs = math.ceil(2 * settings.seeds / workers.count) * CHECK_RUN_COST
        plans: dict[str, Plan] = {name: problem.present for name, problem in scope.problems.items()}
        best: tuple[Mapping[str, Plan], Retimed] | None = None
        for done, (name, problem) in enumerate(scope.problems.items()):
            began_s, told, one = time.monotonic(), 0, Search(problem, workers, name)
            while True:
                plans[name] = one.best
                if not best or best[0] != plans:
                    best = dict(plans), scope.retimed(plans)
                yield from ((best[1], run) for run in one.runs[told:])
                told, runs_left = len(one.runs), (settings.runs or math.inf) - len(one.runs)
                spare_s = until_s - began_s - check_runs * one.run_s / scope.share(name) - REPORT_S
                in_time = time.monotonic() + one.run_s < began_s + spare_s / (len(plans) - done)
                if runs_left <= 0 or not (in_time or told < FEWEST_RUNS):
                    break
                if not one.step(int(min(runs_left, workers.count))):
                    break


def _checked(scenario: Scenario, settings: Settings) -> Site:
    if not 0 < settings.minutes <= MOST_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MOST_MINUTES}")
    if not 2 <= settings.seeds <= MOST_SEEDS:
        raise InputError(f"--seeds must be between 2 and {MOST_SEEDS}: the test of significance needs two or more")
    if settings.permit_lefts and scenario.design:
        raise InputError(f"{scenario.design}: --permit-lefts is not for a design; list the turn under `permits` there")
    site = episode.check(scenario, [])
    if not site.network.signals:
        raise InputError(f"{scenario.name}: there is no working road signal to retime")
    site.shield()
    return site
