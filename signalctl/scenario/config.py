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
from signalctl.scenario.spec import Incident, Scenario
from signalctl.xml_file import elements, reading, seconds

DRAIN_S = 3600  # how long a scenario with no end may run past its last departure
FLOW_SPAN_S = 86400  # SUMO's own span for a flow with no end

_FILE_LISTS = ("net-file", "route-files", "additional-files", "weight-files", "load-state")
_SYNONYMS = {
    "n": "net-file",
    "net": "net-file",
    "r": "route-files",
    "routes": "route-files",
    "a": "additional-files",
    "additional": "additional-files",
    "w": "weight-files",
    "weights": "weight-files",
    "b": "begin",
    "e": "end",
    "tripinfo": "tripinfo-output",
    "l": "log",
    "log-file": "log",
}


@dataclass(frozen=True)
class SumoConfig:
    path: Path
    options: dict[str, str]
    """The file's options under the scenario's `sumo_options`."""
    overrides: dict[str, str]
    """The scenario's `sumo_options` alone."""
    incidents: tuple[Incident, ...]
    fleet_files: tuple[Path, ...] = ()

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
    def begin_s(self) -> float:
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
        including = self.files("additional-files") + self.files("route-files")
        included = [Path(found.attrib["href"]) for path in including for found in elements(path, ("include",))]
        return list(dict.fromkeys([self.path, *listed, *included, *self.fleet_files]))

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
    with reading(path):
        found = [(element.tag, element.get("value", element.get("v"))) for element in ElementTree.parse(path).iter()]
    own = {_SYNONYMS.get(name, name): value for name, value in found if value is not None}
    overrides = {_SYNONYMS.get(name.lstrip("-"), name.lstrip("-")): str(v) for name, v in scenario.sumo_options.items()}
    fleet_files = tuple(scenario.fleet.files) if scenario.fleet else ()
    config = SumoConfig(path, own | overrides, overrides, scenario.incidents + incidents, fleet_files)
    if not config.files("net-file"):
        raise InputError(f"{path}: names no net-file; is it a SUMO configuration?")
    if not 0 < config.step_s < math.inf:
        raise InputError(f"{path}: step-length must be above 0")
    for option in _FILE_LISTS:
        for missing in (file for file in config.files(option) if not file.is_file()):
            raise InputError(f"{missing}: no such file (the {option} of {path.name})")
    return config
