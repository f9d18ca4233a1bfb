"""Arguments that several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from signalctl.agents import NAMES
from signalctl.errors import InputError

if TYPE_CHECKING:
    from signalctl.scenario.spec import Scenario


def time_s(text: str) -> float:
    from signalctl.design.names import clock_s

    return clock_s(text) if ":" in text else float(text)


Source = Annotated[str, typer.Argument(metavar="SCENARIO", help="A bundled name, a .sumocfg or a scenario YAML.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a scenario key, as in rules.yellow_s=4."),
]
End = Annotated[
    float | None,
    typer.Option(parser=time_s, metavar="TIME", help="The simulation time at which to close: seconds, or as 07:30."),
]
Out = Annotated[Path, typer.Option(help="The folder for the results.")]


def overrides_from(settings: list[str] | None, end: float | None, flag: str = "--set") -> dict[str, Any]:
    from signalctl.yaml_file import parse_yaml

    overrides = {}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{flag} {setting}: expected key=value")
        overrides[key.strip()] = parse_yaml(value, f"{flag} {key}")
    return overrides if end is None else overrides | {"end_s": end}


def note_shadowed(agents: Iterable[str]) -> None:
    for name in (name for name in agents if name in NAMES and Path(name, "policy.safetensors").exists()):
        print(
            f"signalctl: '{name}' is the built-in agent; for the policy in that folder, give ./{name}", file=sys.stderr
        )


def scenario_from(source: str, settings: list[str] | None, end: float | None) -> "Scenario":
    from signalctl.scenario.spec import load

    return load(source, overrides_from(settings, end))
