"""One training run, whatever the method: budget, validation, checkpoints and the final report."""

import json
import math
import pkgutil
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import ValidationError

from signalctl.agents import find_agent
from signalctl.agents.policy import FORMAT_VERSION, POLICY_FILE, Policy, read_arrays, write_arrays
from signalctl.episode.run import check, preload
from signalctl.errors import InputError
from signalctl.files import file_digest, write_text
from signalctl.identity import code_digest, digest
from signalctl.output import Kind, Output
from signalctl.scenario.spec import Scenario, load
from signalctl.training import METHODS
from signalctl.training.episodes import FIRST_TEST_SEED, FIRST_VALIDATION_SEED, Episode, Episodes, overall
from signalctl.training.learner import Learner, OutOfTime, Rollouts, Settings
from signalctl.training.logbook import Row, TensorBoard, write_curve
from signalctl.workers.pool import Workers
from signalctl.yaml_file import describe

CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_EVERY_S = 5
DEFAULT_MINUTES = 10

Source = str | Path | Scenario


@dataclass(frozen=True)
class Budget:
    """Whichever ends first. It covers the whole run, so a resumed one gets what is left."""

    minutes: float | None = None
    steps: int | None = None
    rounds: int | None = None

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if limit is not None and not 0 < limit < math.inf:
                raise InputError(f"{name}: must be above 0, not {limit}")

    def spent(self, row: Row) -> float:
        used = (row["minutes"], self.minutes), (row["steps"], self.steps), (row["round"], self.rounds)
        return max(amount / limit for amount, limit in used if limit)


def train(
    scenarios: Source | Sequence[Source],
    method: str = "neuroevolution",
    out: str | Path = "results/policy",
    *,
    minutes: float | None = None,
    steps: int | None = None,
    rounds: int | None = None,
    options: Mapping[str, Any] | None = None,
    start_from: str | Path | None = None,
    networks: int | None = None,
    seed: int = 1,
    validation_seeds: int = 3,
    validation_share: float = 0.1,
    test_seeds: int = 3,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Callable[[Row], object] = lambda row: None,
) -> dict[str, Any]:
    """Train a policy into `out`, or go on with the run that is there. Returns what it writes to `result.json`.

    minutes, steps, rounds: the budget, in wall time, simulated seconds or generations. Ten minutes if none is given.
    options: fields of the method's settings class.
    start_from: a policy of this method, by folder or name.
    networks: let each generated scenario stand for this many networks from its generator.
    validation_seeds, test_seeds: for each scenario, to choose the policy that is kept and then to report on it.
    validation_share: the part of all simulated time that goes to validation, in (0, 1].
    """
    out, learner_class = Path(out), learner_of(method)
    budget = Budget(minutes, steps, rounds) if (minutes, steps, rounds) != (None,) * 3 else Budget(DEFAULT_MINUTES)
    settings, start = settings_of(method, options or {}), start_of(method, start_from)
    if (out / POLICY_FILE).exists() and not (out / CHECKPOINT_FILE).exists():
        raise InputError(f"{out}: already holds a policy; give another folder")
    output = Output(out, Kind.TRAINING)
    output.check([POLICY_FILE, "result.json", "learning-curve.csv", "learning-curve.png"])
    loaded = [load(source) for source in ([scenarios] if isinstance(scenarios, Source) else scenarios)]
    sites = [check(scenario, [start or "random"]) for scenario in loaded]
    for site in (site for site in sites if not site.network.signals):
        raise InputError(f"{site.scenario.name}: has no signal to control")
    if networks is not None and (networks < 1 or not any(scenario.generate for scenario in loaded)):
        raise InputError("networks: needs a number above 0 and a scenario with a `generate` key")
    if not loaded or seed < 0 or validation_seeds < 1 or test_seeds < 0:
        raise InputError("training needs a scenario, a seed of 0 or more, and at least one validation seed")
    if not 0 < validation_share <= 1:
        raise InputError("validation_share: must be above 0 and at most 1")

    recipe = {
        "method": method,
        "scenarios": [_defining(scenario) for scenario in loaded],
        "inputs": [digest(site.config.hashes()) for site in sites if not site.scenario.generate],
        "settings": settings.model_dump(mode="json"),
        "start_from": start and file_digest(Path(start.source)),
        "networks": networks,
        "seed": seed,
        "validation_seeds": validation_seeds,
    }
    episodes = Episodes(loaded, seed, networks)
    files = [file for site in sites if not site.scenario.generate for file in site.config.inputs]
    validation = episodes.held_out(FIRST_VALIDATION_SEED, validation_seeds)

    def refuse_to_wait() -> None:
        raise InputError(f"{out}: another training run is using it")

    with ExitStack() as held:
        with Workers(workers, cluster, files=files) as pool:
            rollouts = Rollouts(episodes, pool)
            with closing(learner_class(rollouts, settings, start)) as learner:
                held.enter_context(output.locked(refuse_to_wait))
                first = learner.policy()
                run = _Run(learner, recipe, validation, validation_share, output)
                run.complete(budget, progress)
        kept = Policy.load(output.saved_so_far(POLICY_FILE))
        with Workers(workers, cluster, files=files, fresh=True, preload=preload) as pool:
            agents = {"trained": kept, "start": first, "shipped": "shipped"}
            test = _test(Rollouts(episodes, pool), agents, episodes.held_out(FIRST_TEST_SEED, test_seeds))
        total = {name: run.history[-1][name] for name in ("round", "steps", "minutes")}
        result = {"format_version": FORMAT_VERSION, **kept.training}
        result |= {"cost": learner.cost_name, "run": total, "test": test}
        with output.replacing() as draft:
            shutil.copyfile(kept.source, draft / POLICY_FILE)
            write_curve(run.history, learner.cost_name, f"{method} on {', '.join(s.name for s in loaded)}"[:80], draft)
            write_text(draft / "result.json", json.dumps(result, indent=1))
    return result


def learner_of(method: str) -> type[Learner]:
    if method not in METHODS:
        raise InputError(f"unknown method '{method}'; give one of {', '.join(METHODS)}")
    try:
        return pkgutil.resolve_name(METHODS[method])
    except ModuleNotFoundError as error:
        extra = "install signalctl's `train` extra (pip install '.[train]')"
        raise InputError(f"method '{method}' needs {error.name}: {extra}") from None


class _Run:
    def __init__(
        self, learner: Learner, recipe: dict[str, Any], validation: list[Episode], share: float, output: Output
    ) -> None:
        self.training_per_validation = 1 / share - 1
        self.learner, self.recipe, self.validation, self.output = learner, recipe, validation, output
        self.out, self.code = output.root, code_digest()
        self.history: list[Row] = []
        self.due_steps = 0.0
        """When the next validation is due."""
        if (self.out / CHECKPOINT_FILE).exists():
            self._resume()

    def complete(self, budget: Budget, progress: Callable[[Row], object]) -> None:
        rollouts = self.learner.rollouts
        began = time.monotonic() - (self.history[-1]["minutes"] * 60 if self.history else 0)
        saved = -math.inf
        with closing(TensorBoard(self.out / "tensorboard")) as board:

            def log(row: Row, last: bool = False) -> None:
                nonlocal saved
                rollouts.deadline = math.inf
                if last or row["steps"] >= self.due_steps:
                    steps = self._validate(row, self.learner.policy())
                    self.due_steps = row["steps"] + self.training_per_validation * steps
                row["minutes"] = (time.monotonic() - began) / 60
                if "validation" in row or time.monotonic() > saved + CHECKPOINT_EVERY_S:
                    self._checkpoint()
                    saved = time.monotonic()
                board.add(row)
                progress(row | {"spent": min(1.0, budget.spent(row))})

            if not self.history:
                self._checkpoint()  # Marks the folder as this run's before a policy appears in it.
                self.history.append({"round": 0, "steps": 0, "minutes": 0})
                log(self.history[0])
            with suppress(OutOfTime):
                while (spent := budget.spent(before := self.history[-1])) < 1:
                    number = int(before["round"]) + 1
                    rollouts.rng, rollouts.spent = np.random.default_rng([self.recipe["seed"], number, 1]), spent
                    rollouts.deadline = began + 60 * (budget.minutes or math.inf)
                    figures = {name: float(value) for name, value in self.learner.improve().items()}
                    totals = {"round": number, "steps": int(before["steps"] + figures["steps"])}
                    self.history.append(figures | totals | {"minutes": (time.monotonic() - began) / 60})
                    log(self.history[-1])
            if "validation" not in self.history[-1]:
                log(self.history[-1], last=True)

    def _validate(self, row: Row, policy: Policy) -> int:
        """Keep the policy if it is the best so far. Returns the steps that this took."""
        [cost], steps = self.learner.costs([policy], self.validation)
        if cost < min((earlier.get("validation", math.inf) for earlier in self.history), default=math.inf):
            kept = {"round": row["round"], "steps": row["steps"], "validation": float(cost)}
            versions = {"signalctl": version("signalctl"), "sumo": version("libsumo")}
            best = replace(policy, training=self.recipe | {"kept": kept, "versions": versions})
            self.output.save_so_far(POLICY_FILE, lambda path: best.save(path.parent))
        row["validation"] = float(cost)
        return steps

    def _checkpoint(self) -> None:
        header = {"recipe": self.recipe, "history": self.history, "due_steps": self.due_steps, "code": self.code}
        write_arrays(self.out / CHECKPOINT_FILE, self.learner.state(), header | {"drawn": self.learner.rollouts.drawn})

    def _resume(self) -> None:
        path = self.out / CHECKPOINT_FILE
        state, header = read_arrays(path)
        if not header.get("history") and not (self.out / POLICY_FILE).exists():
            return  # That run failed before it had done anything.
        try:
            stored = header["recipe"] if "code" in header else _upgraded(header["recipe"], self.learner)
            for key in (key for key, value in self.recipe.items() if stored[key] != value):
                raise InputError(f"{self.out}: holds a training run that differs in '{key}'; give another folder")
            self.history, self.due_steps = header["history"], header["due_steps"]
            self.learner.rollouts.drawn = header["drawn"]
            self.learner.restore(state)
        except (KeyError, ValueError, TypeError) as error:
            raise InputError(f"{path}: a damaged checkpoint ({error!r:.200})") from None
        if self.history and header.get("code") != self.code:
            # Costs that other code measured are no yardstick for the rounds to come.
            for row in self.history:
                row.pop("validation", None)
            kept = Policy.load(self.output.saved_so_far(POLICY_FILE))
            self._validate(self.history[min(kept.training["kept"]["round"], len(self.history) - 1)], kept)
            self._checkpoint()


def _upgraded(recipe: dict[str, Any], learner: Learner) -> dict[str, Any]:
    """A recipe of version 0.1 as the same command gives it now: with the keys added since, at their defaults."""
    scenarios = []
    for keys in recipe["scenarios"]:
        if keys["rules"]["combine_phases"]:  # It was the default.
            del keys["rules"]["combine_phases"]
        scenarios.append(_defining(Scenario.model_validate(keys if keys["generate"] else keys | {"sumocfg": "."})))
    settings = learner.settings_class.model_validate(recipe["settings"])
    return recipe | {"scenarios": scenarios, "settings": settings.model_dump(mode="json")}


def _defining(scenario: Scenario) -> dict[str, Any]:
    """Its files count by their content, so that a project can move."""
    return scenario.model_dump(mode="json", exclude={"sumocfg", "design", "description"})


def settings_of(method: str, options: Mapping[str, Any]) -> Settings:
    learner_class = learner_of(method)
    try:
        return learner_class.settings_class.model_validate(options)
    except ValidationError as error:
        known = ", ".join(learner_class.settings_class.model_fields)
        raise InputError(f"options of {method}: {describe(error)} (it has {known})") from None


def start_of(method: str, source: str | Path | None) -> Policy | None:
    if source is None:
        return None
    start = find_agent(str(source))
    if not isinstance(start, Policy) or start.method != method:
        raise InputError(f"{source}: not a policy trained by {method}, so training cannot start from it")
    return start


def _test(rollouts: Rollouts, agents: Mapping[str, Any], episodes: list[Episode]) -> dict[str, Any]:
    """By agent: figures over the test episodes, combined as in validation, and each episode's delay."""
    if not episodes:
        return {}
    report = {}
    for name, played in zip(agents, rollouts.play(list(agents.values()), episodes), strict=True):
        report[name] = {
            "delay_s": overall(episodes, [figures["delay_s"] or 0 for figures in played]),
            "travel_time_s": overall(episodes, [figures["travel_time_s"] or 0 for figures in played]),
            "unfinished": fmean(figures["unfinished"] for figures in played),
            "delays_s": [figures["delay_s"] for figures in played],
        }
    return report
