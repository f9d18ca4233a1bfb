"""The speed and memory of batches. Linux only; `throughput` and `grid` need a quiet machine with two cores.

python benchmarks/batch_speed.py throughput [EPISODES]
python benchmarks/batch_speed.py memory
python benchmarks/batch_speed.py grid [END_S]      (a whole hour takes several minutes)
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from batch_tools import finish, start_batch, write_study

from signalctl.scenario.config import read_config
from signalctl.scenario.spec import load
from signalctl.study import jobs
from signalctl.workers.pool import Workers


def batch_times_s(study: Path, workers: int) -> tuple[float, float]:
    """The whole command, and from its first episode's end to its last."""
    start_s = time.perf_counter()
    batch = start_batch(study, f"out{time.monotonic_ns()}", "--workers", workers)
    ends_s = [time.perf_counter() for line in batch.stderr if line.startswith("[")]
    finish(batch)
    steady_s = (ends_s[-1] - ends_s[workers - 1]) / (len(ends_s) - workers)
    return time.perf_counter() - start_s, steady_s


def timed_episode_s(run: jobs.Run) -> tuple[float, float]:
    """All of it, and the part from SUMO's start to its close."""
    with tempfile.TemporaryDirectory() as out:
        start_s = time.perf_counter()
        result = jobs.episode_in(Path(out), run)
        return time.perf_counter() - start_s, result["wall_s"]


def throughput(folder: Path, episodes: str = "60") -> None:
    short = [jobs.Run(load("junction", {"end_s": 10}), "adaptive", seed, "libsumo") for seed in range(1, 51)]
    with Workers(1, fresh=True, preload=jobs.preload) as workers:
        episode_s, wall_s = np.mean(workers.map(timed_episode_s, short), axis=0)
    _, each_s = batch_times_s(
        write_study(folder, scenarios="junction", agents="adaptive", seeds=50, set={"end_s": 10}), 1
    )
    print(f"the batch's own cost: {1000 * (each_s - episode_s):.0f} ms an episode (target: under 50)")
    print(f"with reading the network, scoring and auditing: {1000 * (each_s - wall_s):.0f} ms")

    study = write_study(folder, scenarios="junction", agents="adaptive", seeds=int(episodes))
    (one_s, one_each_s), (two_s, two_each_s) = batch_times_s(study, 1), batch_times_s(study, 2)
    print(f"{episodes} episodes: {one_s:.1f} s on one worker, {two_s:.1f} s on two, {one_s / two_s:.2f} times")
    print(f"throughput once under way: {one_each_s / two_each_s:.2f} times (target: 1.8)")


def memory(folder: Path) -> None:
    for episodes in (100, 1000):
        study = write_study(folder, scenarios="junction", agents="shipped", seeds=episodes, set={"end_s": 5})
        batch = start_batch(study, f"out{episodes}")
        status = Path(f"/proc/{batch.pid}/status")
        peak_kb = 0
        os.set_blocking(batch.stderr.fileno(), False)
        while batch.poll() is None:
            batch.stderr.buffer.read()
            peak_kb = max([peak_kb, *map(int, re.findall(r"VmHWM:\s+(\d+)", status.read_text()))])
            time.sleep(0.02)
        print(f"{episodes} episodes: the parent's peak is {peak_kb / 1024:.1f} MB (exit status {batch.returncode})")


def grid(folder: Path, end_s: str = "600") -> None:
    for size in (6, 20):
        keys = {"generate.rows": size, "generate.columns": size, "end_s": end_s}
        read_config(load("grid", keys))  # Generating the network is no part of a run.
        settings = [f"--set={key}={value}" for key, value in keys.items()]
        command = [sys.executable, "-m", "signalctl", "run", "grid", "--agent=adaptive", *settings]
        process = subprocess.Popen([*command, f"--out={folder / str(size)}"], stdout=subprocess.DEVNULL)
        _, _, usage = os.wait4(process.pid, 0)
        result = json.loads((folder / str(size) / "result.json").read_text())
        own_ms = 1000 * (result["wall_s"] - result["sumo_s"]) / result["signals"]
        print(
            f"{result['signals']} signals: {result['wall_s']:.1f} s, {own_ms:.1f} ms a signal outside SUMO's steps, "
            f"peak memory {usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime + usage.ru_stime:.0f} s of CPU in all"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"throughput": throughput, "memory": memory, "grid": grid}[sys.argv[1]](Path(scratch), *sys.argv[2:])
