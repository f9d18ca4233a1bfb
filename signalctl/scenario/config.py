"""The SUMO files and settings behind a scenario."""

import hashlib
import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from signalctl.errors import InputError
from signalctl.scenario.built import built
from signalctl.scenario.references import Reference, output_file, references_in
from signalctl.scenario.spec import Incident, Scenario
from signalctl.scenario.sumocfg import read_options, variables_in, with_full_names
from signalctl.xml_file import elements, reading, root_attributes, seconds

DRAIN_S = 3600  # how long a scenario with no end may run past its last departure
FLOW_SPAN_S = 86400  # SUMO's own span for a flow with no end

_FILE_LISTS = ("net-file", "route-files", "additional-files", "weight-files", "load-state")
_FURTHER_INPUTS = (
    *("astar.all-distances", "astar.landmark-distances", "device.fcd-replay.files", "phemlight-path"),
    *("fcd-output.filter-edges.input-file", "device.ssm.filter-edges.input-file"),
)
_OUTPUT_ENDINGS = ("-output", ".output", "-dump")
_TRIP_OUTPUTS = ("tripinfo-output", "personinfo-output", "statistic-output")  # signalctl sets or reads these


@dataclass(frozen=True)
class SumoConfig:
    path: Path
    options: dict[str, str]
    """The file's options under the scenario's `sumo_options`."""
    overrides: dict[str, str]
    """The scenario's `sumo_options` alone."""
    incidents: tuple[Incident, ...]
    other_inputs: tuple[Path, ...] = ()
    """The fleet's models, and the files behind a design."""

    def files(self, option: str) -> list[Path]:
        """Relative names start at the configuration's folder, also those in `sumo_options`."""
        names = (name.strip() for name in self.options.get(option, "").split(","))
        return [self.path.parent / unquote(name) for name in names if name]

    def flag(self, option: str) -> bool:
        return self.options.get(option, "").lower() in ("true", "1", "yes", "on", "x", "t")

    def time_s(self, option: str, default: float) -> float:
        with reading(self.path):
            return seconds(self.options[option]) if option in self.options else default

    @property
    def net_file(self) -> Path:
        return self.files("net-file")[0]

    @property
    def lefthand(self) -> bool:
        return root_attributes(self.net_file).get("lefthand") in ("true", "1")

    @cached_property
    def begin_s(self) -> float:
        """SUMO starts at a saved state's time, unless both a `begin` and an offset say otherwise."""
        shifted = "begin" in self.options and self.time_s("load-state.offset", 0)
        for state in () if shifted else self.files("load-state"):
            with reading(state):
                return seconds(root_attributes(state)["time"])
        return self.time_s("begin", 0)

    @property
    def end_s(self) -> float | None:
        end_s = self.time_s("end", -1)
        return end_s if end_s >= 0 else None

    @property
    def step_s(self) -> float:
        return self.time_s("step-length", 1)

    @property
    def steps_per_tick(self) -> int:
        return math.ceil(round(1 / self.step_s, 6))

    @property
    def tick_s(self) -> float:
        """The time between decisions: one second, or the fewest whole steps that cover one."""
        return round(self.steps_per_tick * self.step_s, 6)

    @property
    def file_overrides(self) -> dict[str, list[Path]]:
        return {key: self.files(key) for key in _FILE_LISTS if key in self.overrides}

    @cached_property
    def inputs(self) -> list[Path]:
        """Every file that SUMO reads, and the fleet's models."""
        listed = [path for option in _FILE_LISTS for path in self.files(option)]
        further = [path for option in _FURTHER_INPUTS for path in self.files(option)]
        further += [file for folder in further if folder.is_dir() for file in sorted(folder.iterdir())]
        further += [file for _, file, is_input in self._references if is_input]
        return list(dict.fromkeys([self.path, *listed, *filter(Path.is_file, further), *self.other_inputs]))

    @property
    def output_options(self) -> dict[str, Path]:
        keys = (key for key in self.options if key.endswith(_OUTPUT_ENDINGS) and key not in _TRIP_OUTPUTS)
        return {key: file for key in keys if (file := output_file(self.options[key], self.path.parent))}

    @cached_property
    def outputs(self) -> list[Path]:
        """Where SUMO alone would write."""
        return sorted(
            {*self.output_options.values(), *(file for _, file, is_input in self._references if not is_input)}
        )

    @cached_property
    def _references(self) -> list[Reference]:
        files = self.files("additional-files") + self.files("route-files")
        return [reference for path in files for reference in references_in(path)]

    def hashes(self) -> dict[str, str]:
        """SHA-256 by file name; a name that two inputs share is numbered."""
        digests: dict[str, str] = {}
        for number, path in enumerate(self.inputs):
            with path.open("rb") as stream:
                name = f"{number}:{path.name}" if path.name in digests else path.name
                digests[name] = hashlib.file_digest(stream, "sha256").hexdigest()
        return digests

    def last_departure_s(self) -> float:
        last_s = self.begin_s
        tags = ("vehicle", "trip", "person", "container", "flow", "personFlow", "containerFlow")
        for path in self.files("route-files") + self.files("additional-files"):
            for element in elements(path, tags):
                # Departures such as "triggered" name no time.
                with suppress(ValueError):
                    last_s = max(last_s, self._due_by_s(element))
        return last_s

    def _due_by_s(self, element: ElementTree.Element) -> float:
        given = element.attrib
        if not element.tag.lower().endswith("flow"):
            return seconds(given.get("depart", "0"))
        if "end" in given:
            return seconds(given["end"])
        begin_s = seconds(given["begin"]) if "begin" in given else self.begin_s
        per_hour = given.get("vehsPerHour") or given.get("perHour")
        if "number" in given and (per_hour or given.get("period", "exp").replace(".", "").isdigit()):
            return begin_s + int(given["number"]) * (3600 / float(per_hour) if per_hour else float(given["period"]))
        return begin_s + FLOW_SPAN_S


def read_config(scenario: Scenario) -> SumoConfig:
    path, incidents = (scenario.sumocfg, ()) if scenario.sumocfg else built(scenario)
    own, overrides = read_options(path), with_full_names(scenario.sumo_options)
    config = SumoConfig(path, own | overrides, overrides, scenario.incidents + incidents, tuple(scenario.sources))
    if not config.files("net-file"):
        raise InputError(f"{path}: names no net-file; is it a SUMO configuration?")
    if config.flag("mesosim"):
        raise InputError(
            f"{path}: mesosim is on, and its model has no queues at stop lines for signals and loops to act on;"
            " turn it off with --set sumo_options.mesosim=false"
        )
    if not 0 < config.step_s < math.inf:
        raise InputError(f"{path}: step-length must be above 0")
    for option in _FILE_LISTS:
        for missing in (file for file in config.files(option) if not file.is_file()):
            unset = "".join(f"; {name} is not set" for name, v in variables_in(path.read_bytes()).items() if v is None)
            raise InputError(f"{missing}: no such file (the {option} of {path.name}{unset})")
    return config
