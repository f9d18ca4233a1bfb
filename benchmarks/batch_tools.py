"""What the batch benchmarks share."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml


def write_study(folder: Path, **keys: object) -> Path:
    (folder / "study.yaml").write_text(yaml.safe_dump(keys))
    return folder / "study.yaml"


def start_batch(study: Path, out: str, *options: object) -> subprocess.Popen:
    """Its progress lines can be read from `stderr`."""
    command = [sys.executable, "-m", "signalctl", "batch", study.name, "--out", out, *map(str, options)]
    return subprocess.Popen(command, cwd=study.parent, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(batch: subprocess.Popen) -> None:
    log = batch.stderr.read()
    if batch.wait():
        raise SystemExit(log[-2000:])


def figures(out: Path) -> pd.DataFrame:
    """All of runs.csv but the timings."""
    return pd.read_csv(out / "runs.csv").drop(columns=["wall_s", "sumo_s"])
