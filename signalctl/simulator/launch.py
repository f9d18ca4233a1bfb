"""SUMO's command line for one episode, and the files that we add to the scenario's."""

import copy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.network.programs import GREEN
from signalctl.network.signal import Signal
from signalctl.scenario.config import SumoConfig
from signalctl.scenario.spec import Scenario
from signalctl.scenario.xml_file import reading

OURS = "signalctl."  # keeps our outputs apart from any that the scenario names alike
OBSTACLE = "signalctl.incident"
ACTUATED_GREEN_S = (5.0, 50.0)
LOOP_PERIOD_S = 60  # a loop's getters slow down as its history grows, and each period clears that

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


def sumo_options(
    scenario: Scenario, config: SumoConfig, seed: int, folder: Path, added: Path, name_of: Callable[[Path], str]
) -> dict[str, str]:
    for key in set(config.overrides) & {*_FIXED, *_PER_RUN}:
        raise InputError(f"{scenario.name}: sumo_options: '{key}' is set by signalctl")
    options = {} if "time-to-teleport" in config.options else {"time-to-teleport": "-1"}
    options |= config.overrides | _FIXED | _validation(config)
    if scenario.demand_scale != 1:
        with reading(config.path):
            options["scale"] = str(scenario.demand_scale * float(config.options.get("scale", 1)))
    if scenario.end_s is not None:
        options["end"] = str(scenario.end_s)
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


def write_additions(
    path: Path,
    network: Network,
    *,
    loops: bool,
    actuated: bool,
    log_signals: bool,
    vehicle_types: Sequence[dict[str, str]] = (),
) -> None:
    root = Element("additional")
    root.extend(Element("vType", attributes) for attributes in vehicle_types)
    SubElement(root, "vType", id=OBSTACLE, length="0.1", minGap="0", speedDev="0", vClass="ignoring", color="red")
    for number, loop in enumerate(network.loops if loops else ()):
        place = {"lane": loop.lane, "pos": str(loop.position_m), "length": str(loop.length_m), "friendlyPos": "true"}
        SubElement(root, "inductionLoop", place, id=loop_name(number), period=str(LOOP_PERIOD_S), file="NUL")
    if actuated:
        root.extend(_actuated(signal) for signal in network.signals if signal.program.kind == "static")
    if log_signals and (network.signals or network.other_signals):
        SubElement(root, "timedEvent", type="SaveTLSSwitchStates", dest=f"{OURS}signals.xml")
    ElementTree(root).write(path, encoding="utf-8")


def loop_name(number: int) -> str:
    """Short, because SUMO looks every loop up by name at every step."""
    return f"{number:x}~"


def _actuated(signal: Signal) -> Element:
    """SUMO's gap-out logic on a fixed program. A program that states any range of green keeps the ones it states.

    A minimum with no maximum gets the usual maximum, where SUMO would let that green run for ever.
    """
    logic = copy.deepcopy(signal.program.source)
    logic.attrib |= {"type": "actuated", "programID": f"{OURS}actuated"}
    stated = any(step.min_s is not None for step in signal.program.steps)
    vehicles = (signal.links.used & ~signal.links.is_crossing).nonzero()[0]
    for phase, step in zip(logic.iter("phase"), signal.program.steps, strict=True):
        open_ended = step.min_s is not None and step.max_s is None
        if (open_ended or not stated) and not step.is_change and any(step.state[link] in GREEN for link in vehicles):
            shortest_s, longest_s = ACTUATED_GREEN_S
            phase.attrib |= {
                "minDur": str(step.min_s or min(shortest_s, step.duration_s)),
                "maxDur": str(max(longest_s, step.duration_s)),
            }
    return logic
