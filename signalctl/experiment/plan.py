"""Reading a study file that has methods to train."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, JsonValue

from signalctl.errors import InputError
from signalctl.keys import Keys
from signalctl.study import plan
from signalctl.study.study_file import Seeds, StudyFile, as_list, beside, combinations, expand, keys_of
from signalctl.training.run import settings_of, start_of

MAX_POLICIES_A_CASE = 500


class Budget(Keys):
    minutes: Annotated[float, Field(gt=0)] | None = None
    steps: Annotated[int, Field(gt=0)] | None = None
    rounds: Annotated[int, Field(gt=0)] | None = None

    @property
    def limits(self) -> dict[str, Any]:
        return self.model_dump(include=set(Budget.model_fields), exclude_none=True)


class Training(Budget):
    seeds: Annotated[Seeds, Field(min_length=1)] = [1, 2, 3]
    validation_seeds: Annotated[int, Field(ge=1, le=10_000)] | None = None
    validation_share: Annotated[float, Field(gt=0, le=1)] | None = None


class Method(Budget):
    method: str
    name: str = ""
    options: dict[str, JsonValue] = {}
    sweep: dict[str, JsonValue] = {}
    start_from: str | None = None


def _named(entry: Any) -> Any:
    return {key: v for key, v in entry.items() if v is not None} if isinstance(entry, dict) else {"method": entry}


class ExperimentFile(StudyFile):
    agents: Annotated[list[str], BeforeValidator(as_list)] = ["shipped"]
    methods: Annotated[list[Annotated[Method, BeforeValidator(_named)]], BeforeValidator(as_list), Field(min_length=1)]
    training: Training = Training()


@dataclass(frozen=True)
class Recipe:
    """A method under one combination of its swept options. It is a row of the results."""

    label: str
    arguments: Mapping[str, Any]
    """For `train`."""
    start_from: str | None


@dataclass(frozen=True)
class Experiment:
    study: plan.Study
    recipes: Sequence[Recipe]
    training_seeds: Sequence[int]


def read_experiment(
    path: Path, overrides: Mapping[str, Any] | None = None, reuse: bool = False, values: object = None
) -> Experiment:
    """As `read_study`. Every method's options are checked."""
    with keys_of(path) as keys:
        if values:
            raise InputError("a study with `methods` has no yearly figures, so it takes no values")
        file, folder = ExperimentFile.model_validate(keys), path.absolute().parent
        study, seeds = expand(file, folder, overrides or {}, reuse), file.training.seeds
        plan.refuse_repeats("training seed", seeds)
        if min(seeds) < 0:
            raise InputError("training.seeds: must be 0 or more")
        recipes = []
        for recipe in (each for method in file.methods for each in _recipes(method, file.training, study, folder)):
            recipes.append(recipe)
            if len(recipes) * len(seeds) > MAX_POLICIES_A_CASE:
                raise InputError(
                    f"more methods x swept options x training seeds than the limit of {MAX_POLICIES_A_CASE}"
                )
        labels = [*study.agents, *(recipe.label for recipe in recipes)]
        plan.refuse_repeats("method", labels, "; tell them apart with {method: METHOD, name: NAME}")
        if len(study) + len(study.cases) * len(recipes) * len(seeds) * len(study.seeds) > plan.MAX_RUNS:
            raise InputError(f"more runs than the limit of {plan.MAX_RUNS:,}")
        return Experiment(replace(study, drawn=False), recipes, seeds)


def _recipes(method: Method, training: Training, study: plan.Study, folder: Path) -> Iterator[Recipe]:
    for key in (key for key in method.sweep if key in method.options):
        raise InputError(f"{method.method}: '{key}' is swept, so it cannot also be among the options")
    start_from = method.start_from and beside(folder, method.start_from)
    start_of(method.method, start_from)
    # Some methods share their name with a policy that comes with signalctl.
    name = method.name or method.method + " (trained)" * (method.method in study.agents)
    validation = training.model_dump(include={"validation_seeds", "validation_share"}, exclude_none=True)
    for swept in combinations(method.sweep):
        # In full, so that an option at its default makes no other policy.
        options = settings_of(method.method, method.options | swept).model_dump(mode="json")
        arguments = {"method": method.method, "options": options, **(method.limits or training.limits), **validation}
        label = " ".join([name, *(f"{key}={value}" for key, value in plan.cells(swept).items())])
        yield Recipe(label, arguments, start_from)
