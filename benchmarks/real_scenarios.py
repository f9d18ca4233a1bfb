"""The real networks that the benchmarks share, from a folder that holds one subfolder for each."""

from pathlib import Path

from signalctl.scenario.spec import Scenario, load

RESCO = ("cologne1", "cologne3", "cologne8", "ingolstadt1", "ingolstadt7", "ingolstadt21", "grid4x4", "arterial4x4")
OTHERS = ("chicago", "bologna-acosta")


def real_scenarios(folder: Path, names: list[str] | None = None, **overrides: object) -> dict[str, Scenario]:
    """RESCO's run with its 3 s yellow; the others keep their own timings and close after an hour."""
    return {
        name: load(config, {"name": name} | ({"rules.yellow_s": 3} if name in RESCO else {"end_s": 3600}) | overrides)
        for name in names or (*RESCO, *OTHERS)
        for config in sorted((folder / name).glob("*.sumocfg"))[:1]
    }
