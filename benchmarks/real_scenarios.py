"""The real networks that the benchmarks share, from a folder that holds one subfolder for each."""

from collections.abc import Sequence
from pathlib import Path

from signalctl.design.file import to_yaml
from signalctl.importers.utdf import read_utdf
from signalctl.scenario.spec import Scenario, load

RESCO = ("cologne1", "cologne3", "cologne8", "ingolstadt1", "ingolstadt7", "ingolstadt21", "grid4x4", "arterial4x4")
OTHERS = ("chicago", "bologna-acosta")
APACHE = "52,54,72,73,74,75,76,521,522,523,524,525,526,527,528,530,532,533,534,536,537"
CORRIDORS = {
    "Grand Ave": ("grand-ave.csv", []),
    "Rural Road": ("tempe.csv", ["150,147,342,142,127,113,106,94,93,82,76,64,63"]),
    "Apache Blvd": ("tempe.csv", [APACHE]),
}
"""Agencies' Synchro files, and the junctions that are taken from each."""


def config_of(folder: Path, name: str) -> Path | None:
    return min((folder / name).glob("*.sumocfg"), default=None)


def real_scenarios(folder: Path, names: Sequence[str] = RESCO + OTHERS, **overrides: object) -> dict[str, Scenario]:
    """Those that the folder has. All run for an hour, under the default rules."""
    return {
        name: load(config, {"name": name} | ({} if name in RESCO else {"end_s": 3600}) | overrides)
        for name in names
        if (config := config_of(folder, name))
    }


def corridors(folder: Path, out: Path) -> dict[str, Scenario]:
    """Those that the folder has, as designs in `out`."""
    out.mkdir(parents=True, exist_ok=True)
    scenarios = {}
    for name, (file, junctions) in CORRIDORS.items():
        if (folder / file).exists():
            (path := out / f"{name}.yaml").write_text(to_yaml(read_utdf(folder / file, junctions)[0]), encoding="utf-8")
            scenarios[name] = load(path, {"name": name})
    return scenarios
