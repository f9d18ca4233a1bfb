"""`signalctl retime` beside a scenario's own plan and SUMO's tlsCycleAdaptation plus tlsCoordinator, in plain `sumo`.

    python benchmarks/retime.py SCENARIO.sumocfg --out DIR [--end S] [--seeds N] [-- OPTIONS OF RETIME]

SUMO's tools get the best of their settings on one seed. All three plans are then measured on seeds that no search
saw. Finished steps are kept in DIR and not repeated, and nothing is written beside the scenario.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean, stdev
from xml.etree import ElementTree

from signalctl.episode.loop import Site
from signalctl.scenario.spec import load
from signalctl.shield.audit import audit, read_log
from signalctl.sumo_tools import run_tool
from signalctl.xml_file import elements

TUNING_SEED, FIRST_SEED = 100, 101
CYCLES = ["", "-e", "-u", "-u --min-cycle 40", "-u --min-cycle 60", "-u --min-cycle 90"]
REFINEMENTS = ["-H 2.5", "-l 6", "-g 10"]


def joined(files: list[Path]) -> str:
    return ",".join(map(str, files))


def measure(site: Site, plan: list[Path], seed: int) -> dict[str, float]:
    """Time lost plus the wait to enter, over every vehicle due, and the violations in SUMO's signal log."""
    with tempfile.TemporaryDirectory() as scratch:
        logger = Path(scratch, "log.add.xml")
        logger.write_text('<additional><timedEvent type="SaveTLSSwitchStates" dest="lights.xml"/></additional>')
        run_tool(
            *("sumo", "-c", site.config.path, "--seed", seed, "--end", site.closing_s, "--time-to-teleport", -1),
            *("-a", joined([*site.config.files("additional-files"), *plan, logger])),
            *("--output-prefix", "../" * 64 + scratch[1:] + "/", "--tripinfo-output", Path(scratch, "trips.xml")),
            *("--tripinfo-output.write-undeparted", "true", "--no-warnings", "true", "--no-step-log", "true"),
        )
        trips = (trip.attrib for trip in elements(Path(scratch, "trips.xml"), ("tripinfo",)))
        logs = read_log(Path(scratch, "lights.xml"))
        return {
            "delay_s": fmean(float(trip["timeLoss"]) + float(trip["departDelay"]) for trip in trips),
            "violations": sum(len(audit(s, logs[s.id], site.closing_s).violations) for s in site.network.signals),
        }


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
        tried.append({"settings": settings, "files": files, **measure(site, [out / f for f in files], TUNING_SEED)})
        print(tried[-1], file=sys.stderr, flush=True)

    def best() -> dict:
        return min(tried, key=lambda found: found["delay_s"])

    for cycle in CYCLES:
        attempt(cycle)
    for refinement in REFINEMENTS:
        attempt(f"{best()['settings']} {refinement}")
    judge(f"{best()['settings']}, no offsets", best()["files"][:1])
    return best()


def retime(arguments: argparse.Namespace, options: list[str]) -> dict:
    def cpu_s() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before_s, end = cpu_s(), ["--end", str(arguments.end)] if arguments.end else []
    command = ["signalctl", "retime", arguments.scenario, "--out", arguments.out / "retime", *end, *options]
    subprocess.run([sys.executable, "-m", *command], check=True, stdout=sys.stderr)
    return {"options": " ".join(options), "core_minutes": round((cpu_s() - before_s) / 60, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenario")
    parser.add_argument("--out", type=lambda name: Path(name).absolute(), required=True)
    parser.add_argument("--end", type=float)
    parser.add_argument("--seeds", type=int, default=5)
    arguments, options = parser.parse_known_args()
    site, out = Site.of(load(arguments.scenario, {"end_s": arguments.end})), arguments.out
    out.mkdir(parents=True, exist_ok=True)

    def kept(name: str, work) -> dict:
        if not (file := out / f"{name}.json").exists():
            file.write_text(json.dumps(work()))
        return json.loads(file.read_text())

    def report(name: str, plan: list[Path], note: object = "") -> None:
        seeds = range(FIRST_SEED, FIRST_SEED + arguments.seeds)
        runs = [kept(f"{name}-{seed}", lambda seed=seed: measure(site, plan, seed)) for seed in seeds]
        delays_s, violations = [run["delay_s"] for run in runs], sum(run["violations"] for run in runs)
        print(
            f"{name:7} {fmean(delays_s):6.1f} s (SD {stdev(delays_s):.1f}), {violations} violations  {note}", flush=True
        )

    spent = kept("retime", lambda: retime(arguments, [word for word in options if word != "--"]))
    report("retime", [out / "retime" / "plan.add.xml"], spent)
    report("own", [])
    tools = kept("tools", lambda: tune_tools(site, out))
    report("tools", [out / name for name in tools["files"]], tools["settings"])


if __name__ == "__main__":
    main()
