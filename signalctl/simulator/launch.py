"""SUMO's command line for one episode."""

from collections.abc import Callable, Mapping
from pathlib import Path

from signalctl.errors import InputError
from signalctl.scenario.config import SumoConfig
from signalctl.scenario.spec import Scenario
from signalctl.xml_file import OURS, reading

OBSTACLE = "signalctl.incident"

# Nobody is teleported out of a jam, but drivers edge round a vehicle that has long stood inside a junction.
_DEFAULTS = {"time-to-teleport": "-1", "ignore-junction-blocker": "30"}
# Pairing and the measure of delay depend on these, whatever the scenario says.
_FIXED = {
    "random": "false",
    "max-depart-delay": "-1",
    "tripinfo-output.write-unfinished": "true",
    "tripinfo-output.write-undeparted": "true",
    "device.tripinfo.probability": "1",
    "emissions.volumetric-fuel": "false",
    "human-readable-time": "false",
    "output.format": "xml",
    "output-suffix": "",
    "no-step-log": "true",
    "verbose": "false",
    "duration-log.statistics": "false",
}
_PER_RUN = ("seed", "output-prefix", "tripinfo-output", "statistic-output", "remote-port", "configuration-file")


def plain_name(folder: Path, path: Path) -> str:
    """SUMO splits a path at commas and decodes percent signs, so such a folder gets a link in ours."""
    if not set(str(path.parent)) & set(",%"):
        return str(path)
    link = folder / f"{OURS}link-{len(list(folder.iterdir()))}"
    link.symlink_to(path.parent)
    return str(link / path.name)


def persons_file(config: SumoConfig) -> str | None:
    """The file to which the scenario sends its persons, if not among the trips. Their delay is read from it."""
    name = Path(config.options.get("personinfo-output", "")).name
    return None if not name else name if name.endswith((".xml", ".xml.gz")) else "personinfo.xml"


def sumo_options(
    scenario: Scenario, config: SumoConfig, seed: int, folder: Path, added: Path, name_of: Callable[[Path], str]
) -> dict[str, str]:
    for key in set(config.overrides) & {*_FIXED, *_PER_RUN}:
        raise InputError(f"{scenario.name}: sumo_options: '{key}' is set by signalctl")
    options = {key: value for key, value in _DEFAULTS.items() if key not in config.options}
    options |= config.overrides | _FIXED | _validation(config)
    if scenario.demand_scale != 1:
        with reading(config.path):
            options["scale"] = str(scenario.demand_scale * float(config.options.get("scale", 1)))
    if scenario.end_s is not None:
        options["end"] = str(scenario.end_s)
    if name := persons_file(config):
        options["personinfo-output"] = str(folder / name)
    files = config.file_overrides | {"additional-files": [*config.files("additional-files"), added]}
    options |= {key: ",".join(map(name_of, paths)) for key, paths in files.items()}
    return options | {
        "configuration-file": name_of(config.path),
        "seed": str(seed),
        # SUMO puts the prefix before each output's name, detectors' files too. Climbing to the root and down to our
        # folder therefore keeps every output out of the user's.
        "output-prefix": "../" * 64 + f"{folder.relative_to(folder.anchor)}/",
        "tripinfo-output": str(folder / f"{OURS}tripinfo.xml"),
        "statistic-output": str(folder / f"{OURS}statistics.xml"),
    }


def _validation(config: SumoConfig) -> dict[str, str]:
    """The scenario's choice of what to validate, but only ever against local schemas: others come from the network."""
    general = config.options.get("xml-validation")
    defaults = {"xml-validation": general, "xml-validation.routes": general, "xml-validation.net": "never"}
    return {key: "never" if config.options.get(key, usual) == "never" else "local" for key, usual in defaults.items()}


def as_arguments(options: Mapping[str, str]) -> list[str]:
    return [word for key, value in options.items() for word in (f"--{key}", value)]
