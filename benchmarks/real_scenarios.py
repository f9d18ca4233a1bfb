"""The real networks that the benchmarks share, from a folder that holds one subfolder for each."""

from collections.abc import Sequence
from pathlib import Path

from signalctl.scenario.spec import Scenario, load

RESCO = ("cologne1", "cologne3", "cologne8", "ingolstadt1", "ingolstadt7", "ingolstadt21", "grid4x4", "arterial4x4")
OTHERS = ("chicago", "bologna-acosta")


def config_of(folder: Path, name: str) -> Path | None:
    return min((folder / name).glob("*.sumocfg"), default=None)


def real_scenarios(folder: Path, names: Sequence[str] = RESCO + OTHERS, **overrides: object) -> dict[str, Scenario]:
    """Those that the folder has. All run for an hour, under the default rules."""
    return {
        name: load(config, {"name": name} | ({} if name in RESCO else {"end_s": 3600}) | overrides)
        for name in names
        if (config := config_of(folder, name))
    }
