"""MPLight (Chen et al. 2020): one deep Q-network for all signals, with pressure as its state and its reward.

The network is FRAP (Zheng et al. 2019). It embeds each movement's pressure and light, and adds these up into each
phase's demand. Every phase then competes with every other, in a way that depends on whether the two share a movement,
and its value comes from all its contests. `training.deep_q` trains it, and states the departures in learning.

Departures:
- Lanes stand in for the eight movements of a standard junction, so one policy fits any network.
- A phase's value is the mean of its contests, not their sum, since signals differ in their number of phases.
- A lane's pressure counts its moving vehicles too, and is embedded together with its light.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from signalctl.agents.policy import Policy
from signalctl.baselines.junctions import Phases, served, vehicles
from signalctl.baselines.neural import (
    Choice,
    NeuralAgent,
    Shapes,
    Tensor,
    Tensors,
    dense,
    greedy,
    layer,
    linear,
    relu,
    scaled,
)
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

DEMAND = 16
CONTEST = 20


class MpLight(NeuralAgent):
    fits_any_network = True

    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy, choose: Choice = greedy
    ) -> None:
        super().__init__(network, scenario, rng, policy, choose)
        self._phases = Phases(network, fixed_order=False)
        has_phase, has_lane = self._has_phase, self._has_lane
        serves = np.zeros((*has_phase.shape, has_lane.shape[1]), np.float32)
        serves[has_phase[:, :, None] & has_lane[:, None]] = served(network)
        # A lane that never stops, such as a free right turn, relates no two phases.
        stops = ((serves == 0) & has_phase[..., None]).any(axis=1, keepdims=True)
        overlap = (serves * stops) @ serves.swapaxes(1, 2) > 0
        rivals = has_phase[:, None] & ~np.eye(has_phase.shape[1], dtype=bool)
        self.graph = {
            "serves": serves,
            "relation": np.stack([overlap, ~overlap], axis=-1).astype(np.float32),
            "rivals": (rivals / np.maximum(1, rivals.sum(axis=-1, keepdims=True))).astype(np.float32),
        }

    @staticmethod
    def shapes(layout: Mapping[str, Any]) -> Shapes:
        return (
            layer("lane", 2, DEMAND)
            | layer("demand", DEMAND, DEMAND)
            | layer("own", DEMAND, CONTEST)
            | layer("rival", DEMAND, CONTEST)
            | layer("relation", 2, CONTEST)
            | layer("contest", CONTEST, CONTEST)
            | layer("out", CONTEST, 1)
        )

    def state(self, observation: Observation) -> np.ndarray:
        pressure = vehicles(observation) - observation.lanes["downstream_queue"]
        return self.lane_rows(np.column_stack([scaled(pressure), self._phases.serve(observation.phase)]))

    @staticmethod
    def scores(weights: Tensors, graph: Tensors, states: Tensor) -> Tensor:
        demand = graph["serves"] @ dense(weights, "demand", dense(weights, "lane", states))
        # [batch, signal, phase, rival, :]. One layer over a pair of demands is the sum of one over each.
        pairs = relu(linear(weights, "own", demand)[:, :, :, None] + linear(weights, "rival", demand)[:, :, None])
        contests = dense(weights, "contest", pairs * linear(weights, "relation", graph["relation"]))
        return (linear(weights, "out", contests)[..., 0] * graph["rivals"]).sum(-1)
