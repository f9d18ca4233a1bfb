"""A Stable-Baselines3 network, run with numpy. Every signal uses it, as in the environment that trained it."""

from collections.abc import Callable
from itertools import count, takewhile

import numpy as np

from signalctl.agents.actions import ACTIONS
from signalctl.agents.base import Agent
from signalctl.agents.policy import Policy
from signalctl.agents.views import VIEWS
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

ACTIVATIONS: dict[str, Callable] = {"Tanh": np.tanh, "ReLU": lambda values: np.maximum(values, 0)}


class Perceptron(Agent):
    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy) -> None:
        super().__init__(network, scenario, rng)
        layout = policy.layout
        self._view = VIEWS[layout["observation"]](network)
        policy.expect("inputs", self._view.inputs)
        self._action = ACTIONS[layout["action"]](network, layout["interval_s"])
        self._chooses_phase, self._activation = layout["action"] == "phase", ACTIVATIONS[layout["activation"]]
        self._width = outputs = policy.array("0.weight", -1, -1).shape[1]
        self._layers = []
        for layer in takewhile(lambda layer: f"{layer}.weight" in policy.arrays, count()):
            weight = policy.array(f"{layer}.weight", -1, outputs)
            self._layers.append((weight.T, policy.array(f"{layer}.bias", outputs := len(weight))))
        for signal, size in zip(network.signals, self._view.sizes, strict=True):
            if len(signal.phases) > outputs or size > self._width:
                raise InputError(
                    f"{policy.source} does not fit: signal '{signal.id}' has {len(signal.phases)} phases and {size} "
                    f"inputs, and it was trained for at most {outputs} and {self._width}"
                )

    def act(self, observation: Observation) -> np.ndarray:
        if observation.tick % self._action.ticks == 0:
            values = self._view(observation, self._width)
            for layer, (weight, bias) in enumerate(self._layers):
                values = (self._activation(values) if layer else values) @ weight + bias
            self._action.take(values.argmax(axis=1) if self._chooses_phase else values, observation)
        return self._action.requests(observation)
