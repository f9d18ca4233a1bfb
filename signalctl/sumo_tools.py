"""SUMO's own programs and scripts, from its makers' wheel."""

import os
import subprocess
import sys
from pathlib import Path

from signalctl.errors import InputError, SignalctlError

MISSING_LIBRARY = (
    "SUMO needs a system library that is missing ({cause}). Install it with:\n"
    "  sudo apt-get install -y libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1"
)


def home() -> Path:
    import sumo

    return Path(sumo.SUMO_HOME)


def binary(name: str) -> str:
    return str(home() / "bin" / name)


def environment() -> dict[str, str]:
    """The wheel's own SUMO_HOME, so that a SUMO installed elsewhere is never mixed in."""
    return {**os.environ, "SUMO_HOME": str(home())}


def explain(log: str) -> SignalctlError:
    """The error behind a SUMO program's output."""
    if "error while loading shared libraries" in log:
        return SignalctlError(MISSING_LIBRARY.format(cause=log.split("shared libraries:")[1].split(":")[0].strip()))
    reason = log[log.find("Error:") :] if "Error:" in log else log[-300:]
    reason = reason.replace("Error: ", "").replace("Quitting (on error).", "")
    return InputError(" ".join(reason.split())[:400])


def run_tool(name: str, *arguments: object, cwd: Path | None = None) -> str:
    """Run a program (`netconvert`) or a script (`routeSampler.py`) and return what it printed."""
    program = [sys.executable, str(home() / "tools" / name)] if name.endswith(".py") else [binary(name)]
    done = subprocess.run(
        [*program, *map(str, arguments)],
        cwd=cwd,
        env=environment(),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise explain(done.stderr or done.stdout)
    return done.stdout
