"""A run's folder."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from signalctl.files import check_out, spare_inputs, write_text
from signalctl.simulator.launch import OURS

_KEPT = ("tripinfo.xml", "signals.xml", "statistics.xml", "sumo.log", "details.npz")


def check(out: Path, inputs: Iterable[Path]) -> None:
    check_out(out, (*_KEPT, "outputs", "result.json"), mark="result.json")
    spare_inputs((out / name for name in _KEPT), inputs)


def merge_logs(folder: Path) -> None:
    if (warnings := folder / f"{OURS}sumo.warnings").exists():
        with (folder / f"{OURS}sumo.log").open("ab") as log:
            log.write(warnings.read_bytes())


def publish(folder: Path, out: Path, result: dict[str, Any]) -> None:
    """The scenario's own outputs, such as its detectors' files, go to `outputs/`."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "result.json").unlink(missing_ok=True)
    for file in folder.iterdir():
        if not file.name.startswith(OURS):
            (out / "outputs").mkdir(exist_ok=True)
            shutil.move(file, out / "outputs" / file.name)
        elif (name := file.name.removeprefix(OURS)) in _KEPT:
            shutil.move(file, out / name)
    write_text(out / "result.json", json.dumps(result, indent=1))
