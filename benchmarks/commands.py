"""The time and memory of each command and Python interface, on a small and a large input. Needs a quiet machine."""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd
from real_scenarios import config_of, real_scenarios

from signalctl import sumo_tools

SIGNALCTL = [sys.executable, "-m", "signalctl"]
PLAIN = "--no-step-log --no-warnings --time-to-teleport -1 --tripinfo-output trips.xml --device.emissions.probability 1"
REPEATS = 3
# A child's peak memory starts at its parent's, so a small process stands between.
METER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", status, time.perf_counter() - started, usage.ru_maxrss / 1024)
"""


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Wall seconds, and the peak memory of its largest process in MB."""
    meter = [sys.executable, "-S", "-c", METER, *command]
    done = subprocess.run(meter, cwd=folder, env=sumo_tools.environment(), capture_output=True, text=True, check=True)
    status, wall_s, peak_mb = map(float, done.stdout.split()[-3:])
    assert status == 0, done.stderr[-2000:]
    return wall_s, peak_mb


def episodes(folder: Path, out: Path) -> dict[str, pd.DataFrame]:
    """An episode's time over that inside SUMO's own steps, on the networks of seven signals or more."""
    ratios: dict[str, dict[str, str]] = {}
    for name, scenario in real_scenarios(folder).items():
        for agent in (
            ("max-pressure", "adaptive", "tmrl") if name not in ("cologne1", "cologne3", "ingolstadt1") else ()
        ):
            options = [f"--end={scenario.end_s}"] if scenario.end_s else []
            timed([*SIGNALCTL, "run", scenario.sumocfg, "--agent", agent, *options, "--out", "episode"], out)
            result = json.loads((out / "episode" / "result.json").read_text())
            row = ratios.setdefault(name, {"In SUMO's steps, s": f"{result['sumo_s']:.1f}"})
            row[agent] = f"{result['wall_s'] / result['sumo_s']:.2f}"
    return {"episodes": pd.DataFrame(ratios).T.rename_axis("Scenario")}


def lines(scenario: Path, data: Path, large: bool) -> dict[str, str | None]:
    """By row, a command line; None where the data folder lacks its input."""

    def having(file: Path, line: str) -> str | None:
        return line.format(shlex.quote(str(file))) if file.exists() else None

    def python(function: str, *arguments: object) -> str:
        return "python -c " + shlex.quote(f"import signalctl; signalctl.{function}{(str(scenario), *arguments)!r}")

    given = shlex.quote(str(scenario))
    one_round = "--rounds 1 --validation-seeds 1 --test-seeds 0 --out out"
    events = data / "trajectories" / "pairs-train.csv.gz"
    window = "" if large else "--date 2025-11-18 --from 16:00 --to 16:15"
    return {
        "plain `sumo`, with emissions": f"sumo -c {given} {PLAIN}",
        "`signalctl --help`": None if large else "--help",
        "`inspect`": f"inspect {given}",
        "`run`, `adaptive`": f"run {given} --agent adaptive --out out",
        "`run`, `tmrl`": f"run {given} --agent tmrl --out out",
        "`signalctl.run`": python("run", "adaptive"),
        "`compare`: 2 agents, 2 seeds, report": f"compare {given} --agents shipped,tmrl --seeds 2 --out out",
        "`signalctl.compare`: the same": python("compare", "shipped,tmrl", 2),
        "`batch`: the same": "batch study.yaml --out out",
        "`train`: a round of `tmrl`": f"train {given} --method tmrl --option samples=1 {one_round}",
        "`retime`: 4 runs, check, report": f"retime {given} --runs 4 --seeds 2 --out out",
        "`import counts`": having(
            data / "counts" / "bentonville.csv", f"import counts {{}} --junction 2 {window} --out out"
        ),
        "`import osm`": having(
            data / "osm" / "chicago.osm.xml.gz", f"import osm {{}} --minutes {600 if large else 60}"
        ),
        "`driving events`": having(data / "trajectories" / "ngsim-i80-excerpt.csv.gz", "driving events {}")
        if large
        else "driving events sample",
        "`driving fit`: `idm`": having(
            events if large else events.with_name("triples-test.csv.gz"), "driving fit {} --model idm"
        ),
    }


def commands(folder: Path, out: Path) -> dict[str, pd.DataFrame]:
    programs = {"sumo": [sumo_tools.binary("sumo")], "python": [sys.executable]}
    cells: dict[str, dict[str, str]] = {}
    for column, name in (("Small", "cologne1"), ("Large", "grid4x4")):
        scenario = config_of(folder, name)
        for row, line in lines(scenario, folder.parent, column == "Large").items():
            if line is None:
                continue
            first, *words = shlex.split(line)
            runs: list[tuple[float, float]] = []
            while len(runs) < (REPEATS if not runs or runs[0][0] < 3 else 1):
                with tempfile.TemporaryDirectory(dir=out) as scratch:
                    study = {"scenarios": [str(scenario)], "agents": ["shipped", "tmrl"], "seeds": 2}
                    Path(scratch, "study.yaml").write_text(json.dumps(study))
                    runs.append(timed([*programs.get(first, [*SIGNALCTL, first]), *words], Path(scratch)))
            wall_s, peak_mb = map(median, zip(*runs, strict=True))
            cells.setdefault(row, {})[column] = f"{wall_s:.2f} s, {peak_mb:.0f} MB"
    return {"commands": pd.DataFrame.from_dict(cells, orient="index").rename_axis("Command")}
