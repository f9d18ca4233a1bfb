"""What the learned baselines share: every few seconds a neural network scores each signal's phases.

Each network is written once, in operations that numpy and torch have in common. It acts with the one and learns with
the other. Arrays have a row for each signal, which a smaller junction fills from the start.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from signalctl.agents.base import Agent
from signalctl.agents.policy import Arrays, Policy
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

Tensor = Any
"""A numpy array or a torch tensor."""
Tensors = Mapping[str, Tensor]
Shapes = dict[str, tuple[int, ...]]
Choice = Callable[[np.ndarray, np.ndarray], NDArray[np.int64]]
"""From the state, and the scores with -inf for each phase that is no option, to a phase for each signal."""

TYPICAL_VEH = 5.0


def greedy(state: np.ndarray, scores: np.ndarray) -> NDArray[np.int64]:
    return scores.argmax(axis=1)


class NeuralAgent(Agent):
    fits_any_network: ClassVar[bool] = False

    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy, choose: Choice = greedy
    ) -> None:
        super().__init__(network, scenario, rng)
        self._choose, self.ticks = choose, max(1, round(policy.layout["interval_s"] / network.tick_s))
        self.graph: Arrays = {}
        """The facts about this road network that `scores` needs."""
        lanes, phases = self.widths(policy)
        self._weights = {name: policy.array(name, *shape) for name, shape in self.shapes(policy.layout).items()}
        self._has_lane = np.arange(lanes) < network.spans["lanes"][:, None]
        self._has_phase = np.arange(phases) < network.spans["phases"][:, None]
        self._first = network.spans["first_phase"].copy()

    @staticmethod
    def layout(networks: Sequence[Network]) -> dict[str, Any]:
        """What ties a policy to the road networks that it is trained on."""
        return {}

    def widths(self, policy: Policy) -> tuple[int, int]:
        """The lanes and phases in a row. Raises InputError if the policy does not fit."""
        return largest([self.network])

    @staticmethod
    @abstractmethod
    def shapes(layout: Mapping[str, Any]) -> Shapes:
        """Of the weights. A layer whose name ends in `out` starts at zero."""

    @abstractmethod
    def state(self, observation: Observation) -> np.ndarray:
        """[signal, ...]."""

    @staticmethod
    @abstractmethod
    def scores(weights: Tensors, graph: Tensors, states: Tensor) -> Tensor:
        """[batch, signal, phase], from a batch of states."""

    def act(self, observation: Observation) -> np.ndarray:
        if observation.tick % self.ticks == 0 and len(self._first):
            state = self.state(observation)
            scores = self.scores(self._weights, self.graph, state[None])[0]
            chosen = self._choose(state, np.where(self._options(observation), scores, -np.inf))
            # Until the shield allows the chosen phase, the present one stays or, if it may not, the next best comes.
            self._ranks = scores[self._has_phase].astype(float)
            self._ranks[self._first + observation.phase] = np.finfo(float).max
            self._ranks[self._first + chosen] = np.inf
        return observation.best(self._ranks) if len(self._first) else observation.phase

    def _options(self, observation: Observation) -> np.ndarray:
        """The phases that the shield allows now, or will before the next decision."""
        earliest, wait = observation.phases["earliest"], observation.phases["earliest"] - observation.tick
        soon = (wait > 0) & (wait < self.ticks) & (observation.phases["latest"] >= earliest)
        return self.phase_rows(observation.allowed | soon) > 0

    def lane_rows(self, by_lane: np.ndarray) -> np.ndarray:
        return _rows(self._has_lane, by_lane)

    def phase_rows(self, by_phase: np.ndarray) -> np.ndarray:
        return _rows(self._has_phase, by_phase)

    def present_phase(self, observation: Observation) -> np.ndarray:
        """[signal, phase], one-hot."""
        return np.eye(self._has_phase.shape[1], dtype=np.float32)[observation.phase]


def _rows(filled: np.ndarray, values: np.ndarray) -> np.ndarray:
    rows = np.zeros(filled.shape + values.shape[1:], np.float32)
    rows[filled] = values
    return rows


def largest(networks: Sequence[Network]) -> tuple[int, int]:
    """The most lanes and the most phases at any signal."""
    spans = np.concatenate([network.spans for network in networks])
    return int(spans["lanes"].max(initial=0)), int(spans["phases"].max(initial=0))


def scaled(vehicles: np.ndarray) -> np.ndarray:
    """Near 1 for a usual queue, and logarithmic in a jam."""
    return np.arcsinh(vehicles / TYPICAL_VEH)


def layer(name: str, inputs: int, outputs: int, *copies: int) -> Shapes:
    return {f"{name}.weight": (*copies, inputs, outputs), f"{name}.bias": (*copies, 1, outputs)}


def linear(weights: Tensors, name: str, values: Tensor) -> Tensor:
    return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def dense(weights: Tensors, name: str, values: Tensor) -> Tensor:
    return relu(linear(weights, name, values))


def relu(values: Tensor) -> Tensor:
    return np.maximum(values, 0) if isinstance(values, np.ndarray) else values.relu()


def softmax(values: Tensor, axis: int) -> Tensor:
    if not isinstance(values, np.ndarray):
        return values.softmax(axis)
    powers = np.exp(values - values.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)
