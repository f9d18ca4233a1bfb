"""Reading a study's YAML file."""

import itertools
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, StrictInt, ValidationError

from signalctl.agents import NAMES
from signalctl.errors import InputError
from signalctl.scenario.spec import FLEET_PATHS, Keys, bundled_names, load
from signalctl.study import plan
from signalctl.yaml_file import describe, read_yaml


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _counted_seeds(seeds: Any) -> Any:
    if isinstance(seeds, list):
        return seeds
    if not str(seeds).isdecimal():
        raise ValueError("give a number of seeds or a list of them")
    return list(plan.seed_list(int(seeds)))


def _dotted(keys: Any) -> Any:
    """`rules: {yellow_s: 3}` means `rules.yellow_s: 3`, and so leaves the scenario's other rules alone."""
    if not isinstance(keys, dict):
        return keys
    flat: dict[str, Any] = {}
    for key, value in keys.items():
        flat |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    return flat


Settings = Annotated[dict[str, JsonValue], BeforeValidator(_dotted)]


class Entry(Keys):
    source: str
    set: Settings = Field(default_factory=dict)


class StudyFile(Keys):
    format_version: Literal[1] = 1
    scenarios: Annotated[
        list[Annotated[Entry, BeforeValidator(lambda entry: entry if isinstance(entry, dict) else {"source": entry})]],
        BeforeValidator(_as_list),
    ]
    agents: Annotated[list[str], BeforeValidator(_as_list)]
    seeds: Annotated[list[StrictInt], BeforeValidator(_counted_seeds)] = _counted_seeds(plan.DEFAULT_SEEDS)
    set: Settings = Field(default_factory=dict)
    sweep: Settings = Field(default_factory=dict)
    timeout_s: Annotated[float, Field(gt=0)] = plan.DEFAULT_TIMEOUT_S


def read_study(path: Path, overrides: Mapping[str, Any] | None = None, reuse: bool = False) -> plan.Study:
    """Paths in the file start at its folder. `overrides` win over its `set` keys."""
    keys = {key: value for key, value in read_yaml(path).items() if value is not None}
    try:
        return _expand(StudyFile.model_validate(keys), path.absolute().parent, overrides or {}, reuse)
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _expand(file: StudyFile, folder: Path, overrides: Mapping[str, Any], reuse: bool) -> plan.Study:
    def beside(name: Any) -> Any:
        path = folder / Path(name).expanduser()
        return str(path) if path.is_file() or (path.exists() and name not in (*NAMES, *bundled_names())) else name

    def located(keys: Mapping[str, Any]) -> dict[str, Any]:
        paths = (*FLEET_PATHS, "sumocfg", "design")
        return {key: beside(v) if key in paths and isinstance(v, str) else v for key, v in keys.items()}

    agents = {label: beside(agent) for label, agent in plan.labelled(",".join(file.agents)).items()}
    sweep = {key: _as_list(values) for key, values in file.sweep.items()}
    plan.check_size(len(file.scenarios) * math.prod(map(len, sweep.values())), len(agents), len(file.seeds))
    for key, values in sweep.items():
        plan.refuse_repeats(f"sweep.{key}: value", (repr(v) if isinstance(v, list | dict) else v for v in values))
        if key in overrides:
            raise InputError(f"'{key}' is swept, so it cannot also be set")

    scenarios = [load(beside(entry.source), {**located(file.set | entry.set), **overrides}) for entry in file.scenarios]
    advice = "; tell them apart with {source: FILE, set: {name: NAME}}"
    plan.refuse_repeats("scenario", (scenario.name for scenario in scenarios), advice)
    combinations = [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values())]
    cases = [
        plan.Case(load(scenario, located(settings)), settings) for scenario in scenarios for settings in combinations
    ]
    return plan.Study(cases, agents, file.seeds, file.timeout_s, import_path=[str(folder)], reuse=reuse)
