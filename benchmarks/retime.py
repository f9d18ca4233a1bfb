"""Retimes a scenario, a design or a Synchro file, and measures the result on seeds that no search saw.

    python benchmarks/retime.py SOURCE --out DIR --runs N [--junction IDS] [--end S] [--seeds N] [--plans N]
        [--permit-lefts] [--first] [--tools]

The search is that of `signalctl retime --runs N --workers 1`. A Synchro file's new timing is read back from
`plan.utdf.csv`. `--first` also measures the model's first plan, and `--tools` SUMO's tlsCycleAdaptation with
tlsCoordinator, at the best of their settings on one seed. Finished steps are kept in DIR and not repeated.
"""

import argparse
import json
import resource
import shutil
import sys
import time
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from urllib.parse import quote
from xml.etree import ElementTree

from signalctl.design.file import DESIGN, to_yaml
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import trips_of
from signalctl.importers.utdf import read_utdf
from signalctl.importers.utdf.export import SOURCE
from signalctl.retiming import job, scope
from signalctl.retiming.check import violations
from signalctl.retiming.documents import PLAN_FILE, UTDF_FILE, write_documents
from signalctl.retiming.fairness import allowed_s
from signalctl.retiming.problem import Freedom
from signalctl.retiming.search import Search
from signalctl.retiming.trial import ROUTES, surveyed
from signalctl.scenario.spec import load
from signalctl.simulator.launch import OURS
from signalctl.sumo_tools import run_tool
from signalctl.workers.pool import Workers

TUNING_SEED, FIRST_SEED = 100, 101
CYCLES = ["", "-e", "-u", "-u --min-cycle 40", "-u --min-cycle 60", "-u --min-cycle 90"]
REFINEMENTS = ["-H 2.5", "-l 6", "-g 10"]
FEWEST_VEHICLES = 30  # on an approach, over all seeds, for its mean to say anything


def joined(files: list[Path]) -> str:
    return ",".join(map(str, files))


def with_programs(site: Site, files: list[Path]):
    named = ",".join(quote(str(file)) for file in [*site.config.files("additional-files"), *files])
    return site.scenario.model_copy(update={"sumo_options": site.config.overrides | {"additional-files": named}})


def measure(present, scenario, seed: int) -> dict:
    options = ROUTES | {"device.emissions.probability": "0"}
    with ControlLoop(Site.of(scenario), seed, control="shipped", options=options) as loop:
        trial, figures = surveyed(loop), trips_of(loop)
        return {key: figures[key] or 0 for key in ("delay_s", "stops", "pedestrian_delay_s")} | {
            "violations": violations(Site.of(present), loop.folder / f"{OURS}signals.xml", loop.time_s),
            "approaches": trial.survey.approaches(),
        }


def measured(site: Site, scenario, seeds) -> list[dict]:
    with Workers(1, fresh=True) as workers:
        return workers.map(partial(measure, site.scenario, scenario), seeds)


def tool_inputs(site: Site, out: Path) -> tuple[Path, Path]:
    """SUMO's tools take no trips, and look for the active programs in the network file."""
    net, routes = out / "tools.net.xml", out / "tools.rou.xml"
    tree, active = ElementTree.parse(site.config.net_file), {s.id: s.program.source for s in site.network.signals}
    root = tree.getroot()
    root[:] = [active.get(part.get("id"), part) if part.tag == "tlLogic" else part for part in root]
    tree.write(net)
    demand = ["-r", joined(site.config.files("route-files"))]
    if additions := site.config.files("additional-files"):
        demand += ["-a", joined(additions)]
    run_tool("duarouter", "-n", site.config.net_file, *demand, "-o", routes, "--skip-new-routes", "--ignore-errors")
    return net, routes


def tune_tools(site: Site, out: Path) -> dict:
    net, routes = tool_inputs(site, out)
    tried: list[dict] = []

    def attempt(settings: str) -> None:
        splits, offsets = (out / f"tools-{len(tried)}.{part}.xml" for part in ("splits", "offsets"))
        fixed = ("-n", net, "-r", routes, "-b", site.config.begin_s, "-y", 3, "-o", splits)
        run_tool("tlsCycleAdaptation.py", *fixed, *([] if "-g" in settings else ["-g", 5]), *settings.split())
        run_tool("tlsCoordinator.py", "-n", net, "-r", routes, "-a", splits, "-o", offsets)
        judge(settings, [splits.name, offsets.name])

    def judge(settings: str, files: list[str]) -> None:
        [run] = measured(site, with_programs(site, [out / file for file in files]), [TUNING_SEED])
        tried.append({"settings": settings, "files": files, "delay_s": run["delay_s"]})
        print(tried[-1], file=sys.stderr, flush=True)

    def best() -> dict:
        return min(tried, key=lambda found: found["delay_s"])

    for cycle in CYCLES:
        attempt(cycle)
    for refinement in REFINEMENTS:
        attempt(f"{best()['settings']} {refinement}")
    judge(f"{best()['settings']}, no offsets", best()["files"][:1])
    return best()


def retime(site: Site, given: argparse.Namespace, out: Path) -> dict:
    """The search's CPU time includes its workers'. Theirs is known once they have ended."""

    def cpu_s() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    settings = job.Settings(runs=given.runs, workers=1, plans=given.plans, permit_lefts=given.permit_lefts)
    before_s = cpu_s()
    for retimed, run in job.search(site, settings):  # noqa: B007
        print(*run, file=sys.stderr, flush=True)
    (out / "sheets").mkdir(parents=True, exist_ok=True)
    write_documents(retimed, out)
    return {"runs": given.runs, "cpu_minutes": round((cpu_s() - before_s) / 60, 1)}


def first_plan(site: Site, out: Path) -> dict:
    """Whether or not it would have won its race."""
    (out / "sheets").mkdir(parents=True, exist_ok=True)
    whole = scope.DesignScope(site, Freedom(), out)
    [(name, problem)] = whole.problems.items()

    class Timed(Workers):
        def map(self, function, entries):
            [self.entry], self.asked_s = entries, time.process_time()
            if not hasattr(self, "survey"):
                self.survey, self.surveyed_s = super().map(function, entries), time.process_time()
            return self.survey

    with Timed(1, fresh=True) as workers:
        Search(problem, workers).step(1)
    write_documents(whole.retimed({name: workers.entry.plan}), out)
    return {"cpu_s_after_the_survey": round(workers.asked_s - workers.surveyed_s, 1)}


def imported(file: Path, junctions: list[str], out: Path) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    design, _ = read_utdf(file, junctions)
    (out / DESIGN).write_text(to_yaml(design), encoding="utf-8")
    shutil.copyfile(file, out / SOURCE)
    return out / DESIGN


def by_approach(runs: list[dict]) -> dict[str, float]:
    edges = {
        edge: [run["approaches"][edge] for run in runs if edge in run["approaches"]] for edge in runs[0]["approaches"]
    }
    return {
        edge: fmean([delay_s for _, delay_s in own], counts)
        for edge, own in edges.items()
        if sum(counts := [count for count, _ in own]) >= FEWEST_VEHICLES
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--out", type=lambda name: Path(name).absolute(), required=True)
    parser.add_argument("--runs", type=int, required=True)
    parser.add_argument("--junction", action="append", default=[])
    parser.add_argument("--end", type=float)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--plans", type=int, default=job.Settings.plans)
    for flag in ("--permit-lefts", "--first", "--tools"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args()
    out, is_synchro = given.out, given.source.suffix == ".csv"
    out.mkdir(parents=True, exist_ok=True)
    source = imported(given.source, given.junction, out / "own") if is_synchro else given.source
    site = Site.of(load(source, {"end_s": given.end}))
    seeds = range(given.first_seed, given.first_seed + given.seeds)

    def kept(name: str, work):
        if not (file := out / f"{name}.json").exists():
            file.write_text(json.dumps(work()))
        return json.loads(file.read_text())

    def handed_over(folder: Path):
        if not site.scenario.design:
            return with_programs(site, [folder / PLAN_FILE])
        design = imported(folder / UTDF_FILE, given.junction, folder / "read-back") if is_synchro else folder / DESIGN
        return site.scenario.model_copy(update={"design": design})

    def runs_of(name: str, scenario) -> list[dict]:
        return [kept(f"{name}-{seed}", lambda seed=seed: measured(site, scenario, [seed])[0]) for seed in seeds]

    def report(name: str, runs: list[dict], note: object = "") -> None:
        def mean(key: str) -> float:
            return fmean(run[key] for run in runs)

        ratios = [run["delay_s"] / other["delay_s"] for run, other in zip(runs, own, strict=True)]
        before_s, after_s = by_approach(own), by_approach(runs)
        both = [edge for edge in before_s if edge in after_s]
        worst = max(both, key=lambda edge: after_s[edge] - before_s[edge])
        print(
            f"{name:14} {mean('delay_s'):6.1f} s, {mean('delay_s') / fmean(run['delay_s'] for run in own):.3f} of own "
            f"(SD {stdev(ratios):.3f}), {mean('stops'):.2f} stops, walkers {mean('pedestrian_delay_s'):.1f} s, "
            f"{sum(run['violations'] for run in runs)} violations; "
            f"{sum(after_s[edge] > allowed_s(before_s[edge]) for edge in both)} of {len(both)} approaches over their "
            f"ceiling, worst {worst} {before_s[worst]:.0f} to {after_s[worst]:.0f} s  {note}",
            flush=True,
        )

    name = f"retime-{given.plans}" + "-lefts" * given.permit_lefts
    spent = kept(name, lambda: retime(site, given, out / name))
    report("own", own := runs_of("own", site.scenario))
    report(name, runs_of(name, handed_over(out / name)), spent)
    if given.first:
        spent = kept("first", lambda: first_plan(site, out / "first"))
        report("first", runs_of("first", handed_over(out / "first")), spent)
    if given.tools:
        tools = kept("tools", lambda: tune_tools(site, out))
        scenario = with_programs(site, [out / name for name in tools["files"]])
        report("tools", runs_of("tools", scenario), tools["settings"])


if __name__ == "__main__":
    main()
