"""Reading a study's YAML file."""

import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, StrictInt, ValidationError

from signalctl.agents import NAMES
from signalctl.errors import InputError
from signalctl.scenario.spec import FLEET_PATHS, Keys, bundled_names, load
from signalctl.study import plan
from signalctl.yaml_file import describe, read_yaml


def as_list(value: Any) -> list[Any]:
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
Seeds = Annotated[list[StrictInt], BeforeValidator(_counted_seeds)]


class Entry(Keys):
    source: str
    set: Settings = Field(default_factory=dict)


class StudyFile(Keys):
    format_version: Literal[1] = 1
    scenarios: Annotated[
        list[Annotated[Entry, BeforeValidator(lambda entry: entry if isinstance(entry, dict) else {"source": entry})]],
        BeforeValidator(as_list),
    ]
    agents: Annotated[list[str], BeforeValidator(as_list)]
    seeds: Seeds = _counted_seeds(plan.DEFAULT_SEEDS)
    set: Settings = Field(default_factory=dict)
    sweep: Settings = Field(default_factory=dict)
    timeout_s: Annotated[float, Field(gt=0)] = plan.DEFAULT_TIMEOUT_S


def read_study(path: Path, overrides: Mapping[str, Any] | None = None, reuse: bool = False) -> plan.Study:
    """Paths in the file start at its folder. `overrides` win over its `set` keys."""
    with keys_of(path) as keys:
        return expand(StudyFile.model_validate(keys), path.absolute().parent, overrides or {}, reuse)


def is_experiment(path: Path) -> bool:
    """Whether the file has methods to train, which `signalctl.experiment` sees to."""
    with keys_of(path) as keys:
        return "methods" in keys or "training" in keys


@contextmanager
def keys_of(path: Path) -> Iterator[dict[str, Any]]:
    """Those that have a value. An error in the block gets the file's name."""
    keys = {key: value for key, value in read_yaml(path).items() if value is not None}
    try:
        yield keys
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def beside(folder: Path, name: str) -> str:
    """The path of a file or folder that is there, and else the name as it is."""
    path = folder / Path(name).expanduser()
    return str(path) if path.is_file() or (path.exists() and name not in (*NAMES, *bundled_names())) else name


def combinations(sweep: Mapping[str, Any]) -> list[dict[str, Any]]:
    lists = {key: as_list(values) for key, values in sweep.items()}
    plan.check_size(math.prod(map(len, lists.values())), 1, 1)
    for key, values in lists.items():
        plan.refuse_repeats(f"sweep.{key}: value", (repr(v) if isinstance(v, list | dict) else v for v in values))
    return [dict(zip(lists, values, strict=True)) for values in itertools.product(*lists.values())]


def expand(file: StudyFile, folder: Path, overrides: Mapping[str, Any], reuse: bool) -> plan.Study:
    def located(keys: Mapping[str, Any]) -> dict[str, Any]:
        paths = (*FLEET_PATHS, "sumocfg", "design")
        return {key: beside(folder, v) if key in paths and isinstance(v, str) else v for key, v in keys.items()}

    agents = {label: beside(folder, str(agent)) for label, agent in plan.labelled(",".join(file.agents)).items()}
    swept = combinations(file.sweep)
    plan.check_size(len(file.scenarios) * len(swept), len(agents), len(file.seeds))
    for key in (key for key in file.sweep if key in overrides):
        raise InputError(f"'{key}' is swept, so it cannot also be set")

    scenarios = [
        load(beside(folder, entry.source), {**located(file.set | entry.set), **overrides}) for entry in file.scenarios
    ]
    advice = "; tell them apart with {source: FILE, set: {name: NAME}}"
    plan.refuse_repeats("scenario", (scenario.name for scenario in scenarios), advice)
    cases = [plan.Case(load(scenario, located(settings)), settings) for scenario in scenarios for settings in swept]
    return plan.Study(cases, agents, file.seeds, file.timeout_s, import_path=[str(folder)], reuse=reuse)
