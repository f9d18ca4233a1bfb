"""Whether kills, worker counts and a cluster change a study's figures. Linux only.

python benchmarks/batch_survival.py kills
python benchmarks/batch_survival.py cluster [SCENARIO [END_S]]
"""

import os
import random
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from batch_ray_nodes import two_nodes
from batch_tools import figures, finish, start_batch, write_study

AGENTS = ["shipped", "fixed-cycle", "random", "adaptive"]


def descendants(pid: int) -> list[int]:
    with suppress(OSError):
        children = [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
        return children + [below for child in children for below in descendants(child)]
    return []


def alive(pid: int) -> bool:
    with suppress(OSError):
        return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
    return False


def finished_runs(out: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in out.glob("runs/*/*/*/result.json")}


def kills(folder: Path) -> None:
    study = write_study(folder, scenarios=["junction"], agents=AGENTS, seeds=50, set={"end_s": 90})
    finish(start_batch(study, "calm"))
    chance = random.Random(1)
    finished, orphans = {}, 0
    for _ in range(10):
        batch = start_batch(study, "killed")
        seen = set()
        for victim in ("worker", "worker", "batch"):
            for _ in range(chance.randint(2, 6)):
                next(batch.stderr)
            time.sleep(chance.uniform(0, 0.1))
            seen.update(workers := descendants(batch.pid))
            with suppress(ProcessLookupError):
                os.kill(batch.pid if victim == "batch" else chance.choice(workers), signal.SIGKILL)
        batch.wait()
        time.sleep(1)
        orphans += sum(map(alive, seen))
        finished = finished_runs(folder / "killed") | finished
    finish(start_batch(study, "killed"))
    final = finished_runs(folder / "killed")
    print(f"{len(final)} runs, {len(finished)} of them finished between 10 kills of the batch and 20 of its workers")
    print("same figures as undisturbed:", figures(folder / "killed").equals(figures(folder / "calm")))
    print("finished runs repeated:", sum(final[path] != stamp for path, stamp in finished.items()))
    print("orphan processes:", orphans)


def cluster(folder: Path, scenario: str = "corridor", end_s: str = "300") -> None:
    source = str(Path(scenario).absolute()) if Path(scenario).exists() else scenario
    study = write_study(folder, scenarios=[source], agents=AGENTS, seeds=[6, 7, 8, 9], set={"end_s": float(end_s)})
    finish(start_batch(study, "one worker", "--workers", 1))
    finish(start_batch(study, "two workers", "--workers", 2))
    with two_nodes() as (address, kill_node):
        finish(start_batch(study, "two nodes", "--cluster", address))
        batch = start_batch(study, "a node killed midway", "--cluster", address)
        next(line for line in batch.stderr if line.startswith("[8/"))
        kill_node()
        finish(batch)
    for out in ("two workers", "two nodes", "a node killed midway"):
        print(f"{out}, same figures as one worker:", figures(folder / out).equals(figures(folder / "one worker")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"kills": kills, "cluster": cluster}[sys.argv[1]](Path(scratch), *sys.argv[2:])
