"""A run's folder."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from signalctl.files import write_text
from signalctl.output import Kind, Output
from signalctl.simulator.launch import OURS

_KEPT = ("tripinfo.xml", "signals.xml", "statistics.xml", "sumo.log", "details.npz")
EVENT_FILES = ("events.csv", "detectors.csv", "phases.csv")


def check(out: Path, inputs: Iterable[Path], events: bool = False) -> None:
    output = Output(out, Kind.RUN, inputs)
    output.check(["result.json", *_KEPT, *EVENT_FILES * events, *output.recorded()])


def merge_logs(folder: Path) -> None:
    if (warnings := folder / f"{OURS}sumo.warnings").exists():
        with (folder / f"{OURS}sumo.log").open("ab") as log:
            log.write(warnings.read_bytes())


def publish(folder: Path, out: Path, result: dict[str, Any]) -> None:
    """The scenario's own outputs, such as its detectors' files, go to `outputs/`."""
    with Output(out, Kind.RUN).replacing() as draft:
        for file in folder.iterdir():
            if not file.name.startswith(OURS):
                (draft / "outputs").mkdir(exist_ok=True)
                shutil.move(file, draft / "outputs" / file.name)
            elif (name := file.name.removeprefix(OURS)) in _KEPT + EVENT_FILES:
                shutil.move(file, draft / name)
        write_text(draft / "result.json", json.dumps(result, indent=1))
