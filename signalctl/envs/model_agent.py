"""A model from one of the environments as an agent, which sees and acts just as it did there."""

import inspect
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any

import cloudpickle
import numpy as np

from signalctl.agents import find_agent
from signalctl.agents.actions import ACTIONS
from signalctl.agents.base import Agent
from signalctl.envs import observations, spaces
from signalctl.envs.graph import adjacency
from signalctl.envs.observations import Observer
from signalctl.envs.spaces import Interface
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation


def as_agent(model: Any, env: Any = None, name: str | None = None) -> "Model":
    """An agent for `run` and `compare`. `env` is where the model was trained, by default an SB3 model's own.

    A Stable-Baselines3 model or a torch module is copied as it is now, and gets all signals' observations as a batch.
    A function gets what `env.step` gives, and returns what it takes.
    """
    env = getattr(model, "env", None) if env is None else env
    interface, name = _interface_of(env), name or getattr(model, "__name__", type(model).__name__)
    if not hasattr(model, "predict") and not hasattr(model, "forward"):
        if not callable(model):
            raise InputError(f"as_agent: {name} is no Stable-Baselines3 model, torch module or function")
        return Model(name, lambda: model, interface, interface.layout)
    if interface.shapes is None:
        raise InputError("as_agent: these signals differ in size, so train the model with parallel_env(..., pad=True)")
    if not hasattr(model, "predict"):
        return Model(name, partial(_of_module, cloudpickle.dumps(model)), interface, "rows")
    if model.observation_space != spaces.observation_space(interface.bounds, interface.shapes):
        raise InputError("as_agent: a wrapper changed the model's observations; give a function that does the same")
    scaler = model.get_vec_normalize_env() if hasattr(model, "get_vec_normalize_env") else None
    return Model(
        name, partial(_of_policy, cloudpickle.dumps((getattr(model, "policy", model), scaler))), interface, "rows"
    )


def _interface_of(env: Any) -> Interface:
    try:
        return env.get_attr("interface", 0)[0] if hasattr(env, "get_attr") else env.unwrapped.interface
    except (AttributeError, TypeError):
        raise InputError("as_agent: give the signalctl environment in which the model was trained") from None


@dataclass(frozen=True, eq=False)
class Model:
    """Calling one builds its agent, so it goes wherever an agent's name or class does."""

    name: str
    build: Callable[[], Callable]
    """Gives what to ask for actions, afresh for each episode."""
    interface: Interface
    layout: str

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(self, network: Network, scenario: Scenario, rng: np.random.Generator) -> Agent:
        return _ModelAgent(network, scenario, rng, self)


class _ModelAgent(Agent):
    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator, model: Model) -> None:
        super().__init__(network, scenario, rng)
        interface, self._layout, self._ids = model.interface, model.layout, [signal.id for signal in network.signals]
        options = self._options = interface.options
        self._observe = Observer(options.observation, network, scenario)
        self._action = ACTIONS[options.action](network, options.interval_s)
        self._others = interface.others and find_agent(interface.others)(network, scenario, rng)
        if self._others and interface.signal not in self._ids:
            raise InputError(f"{model.name} does not fit: it controls signal '{interface.signal}', which is not here")
        self._ours = [n for n, id in enumerate(self._ids) if not self._others or id == interface.signal]
        self._shapes, self._counts = list(self._observe.shapes), network.spans["phases"].tolist()
        if interface.shapes and (self._layout != "named" or interface.pad):
            for number in self._ours:
                self._pad(number, interface.shapes, interface.phases, model.name)
        self._largest = observations.largest(self._shapes)
        self._act = model.build()
        self._wants = {"adjacency", "action_mask"} & inspect.signature(self._act).parameters.keys()
        self._adjacency = adjacency(network) if "adjacency" in self._wants else None

    def _pad(self, number: int, shapes: observations.Shapes, phases: int, name: str) -> None:
        own = self._shapes[number]
        if self._counts[number] > phases or observations.largest([own, shapes]) != shapes:
            raise InputError(
                f"{name} does not fit: signal '{self._ids[number]}' has {self._counts[number]} phases and observations"
                f" of shape {observations.plain(own)}, and it was trained for {phases} and {observations.plain(shapes)}"
            )
        self._shapes[number], self._counts[number] = shapes, phases

    def act(self, observation: Observation) -> np.ndarray:
        if observation.tick % self._action.ticks == 0:
            chosen = self._ask(observation)
            self._action.take(spaces.stacked(self._options, self._ids, self._counts, chosen), observation)
        requests = self._action.requests(observation)
        if self._others:
            return np.where(np.isin(range(len(requests)), self._ours), requests, self._others.act(observation))
        return requests

    def _ask(self, observation: Observation) -> dict[int, Any]:
        """The model's actions, by signal number."""
        batch = observations.padded(self._observe(observation), self._largest)
        seen = {n: observations.one(batch, n, self._shapes[n]) for n in self._ours}
        masks = {n: np.zeros(self._counts[n], bool) for n in self._ours}
        for number, mask in masks.items():
            allowed = observation.allowed[self.network.phases_of(number)]
            mask[: len(allowed)] = allowed
        if self._layout == "one":
            return {n: self._call(seen[n], masks[n]) for n in self._ours}
        if self._layout == "named":
            actions = self._call(*(dict(zip(self._ids, own.values(), strict=True)) for own in (seen, masks)))
            return {n: actions[id] for n, id in enumerate(self._ids)}
        rows = np.asarray(self._call(_stack(list(seen.values())), np.stack(list(masks.values()))))
        are_scores = self._options.action == "phase" and rows.ndim == 2 and rows.dtype.kind == "f"
        return dict(zip(self._ours, rows.argmax(axis=1) if are_scores else rows, strict=True))

    def _call(self, seen: Any, mask: Any) -> Any:
        known = {"adjacency": self._adjacency, "action_mask": mask}
        return self._act(seen, **{key: known[key] for key in self._wants})


def _stack(seen: list[Any]) -> Any:
    return (
        {key: np.stack([own[key] for own in seen]) for key in seen[0]} if isinstance(seen[0], dict) else np.stack(seen)
    )


def _of_module(frozen: bytes) -> Callable:
    import torch

    module = pickle.loads(frozen).cpu().eval()

    def tensor(given: Any) -> Any:
        return {key: tensor(part) for key, part in given.items()} if isinstance(given, dict) else torch.tensor(given)

    @wraps(module.forward)
    def act(seen: Any, **more: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            return module(tensor(seen), **tensor(more)).numpy()

    return act


def _of_policy(frozen: bytes) -> Callable:
    """Stable-Baselines3's and sb3-contrib's, the masked and the recurrent among them."""
    (policy, scaler), memory = pickle.loads(frozen), None
    is_masked = "action_masks" in inspect.signature(policy.predict).parameters

    def act(seen: Any, action_mask: np.ndarray) -> np.ndarray:
        nonlocal memory
        masks = {"action_masks": action_mask} if is_masked else {}
        actions, memory = policy.predict(
            scaler.normalize_obs(seen) if scaler else seen, memory, deterministic=True, **masks
        )
        return actions

    return act
