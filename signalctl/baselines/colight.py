"""CoLight (Wei et al. 2019): one deep Q-network for all signals, with queues as its reward.

Each signal embeds its phase and the vehicles on its lanes. It then attends, with several heads, to its own embedding
and those of its nearest signals. `training.deep_q` trains it, and states the departures in learning.

Departures:
- Junctions differ, so rows are padded, and a signal also sees the vehicles that each of its phases would serve.
  Without these, a phase's number would mean other lanes at each junction.
- There is one layer of attention, and its result is added to the signal's own embedding instead of replacing it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from signalctl.agents.policy import Policy
from signalctl.baselines.junctions import vehicles
from signalctl.baselines.neural import (
    Choice,
    NeuralAgent,
    Shapes,
    Tensor,
    Tensors,
    dense,
    greedy,
    largest,
    layer,
    linear,
    scaled,
    softmax,
)
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

NEIGHBOURHOOD = 5  # signals, with its own
HIDDEN = 32
HEADS = 5
HEAD = 16


class CoLight(NeuralAgent):
    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy, choose: Choice = greedy
    ) -> None:
        super().__init__(network, scenario, rng, policy, choose)
        stop_lines = (
            [way.getFromLane().getShape()[-1] for ways in signal.links.movements for way in ways]
            for signal in network.signals
        )
        places = np.array([np.mean(points, axis=0) for points in stop_lines]).reshape(-1, 2)
        distances_m = np.linalg.norm(places[:, None] - places, axis=-1)
        self.graph = {"neighbours": distances_m.argsort(axis=1, kind="stable")[:, :NEIGHBOURHOOD]}

    @staticmethod
    def layout(networks: Sequence[Network]) -> dict[str, Any]:
        return {"widths": list(largest(networks))}

    def widths(self, policy: Policy) -> tuple[int, int]:
        lanes, phases = policy.layout["widths"]
        for signal, span in zip(self.network.signals, self.network.spans, strict=True):
            if span["lanes"] > lanes or span["phases"] > phases:
                raise InputError(
                    f"{policy.source} does not fit: signal '{signal.id}' has {span['phases']} phases and "
                    f"{span['lanes']} lanes, and it was trained for at most {phases} and {lanes}"
                )
        return lanes, phases

    @staticmethod
    def shapes(layout: Mapping[str, Any]) -> Shapes:
        lanes, phases = layout["widths"]
        return (
            layer("embed.1", lanes + 2 * phases, HIDDEN)
            | layer("embed.2", HIDDEN, HIDDEN)
            | layer("query", HIDDEN, HEADS * HEAD)
            | layer("key", HIDDEN, HEADS * HEAD)
            | layer("value", HIDDEN, HEADS * HEAD)
            | layer("heard", HEAD, HIDDEN)
            | layer("out", HIDDEN, phases)
        )

    def state(self, observation: Observation) -> np.ndarray:
        by_lane = vehicles(observation)
        counts = np.hstack([self.lane_rows(by_lane), self.phase_rows(observation.per_phase(by_lane))])
        return np.hstack([scaled(counts), self.present_phase(observation)])

    @staticmethod
    def scores(weights: Tensors, graph: Tensors, states: Tensor) -> Tensor:
        own = dense(weights, "embed.2", dense(weights, "embed.1", states))
        near = own[:, graph["neighbours"]]
        # [batch, signal, neighbour, head, :]
        query, key, value = (
            linear(weights, name, source).reshape(*source.shape[:3], HEADS, HEAD)
            for name, source in (("query", own[:, :, None]), ("key", near), ("value", near))
        )
        attention = softmax((query * key).sum(-1) / HEAD**0.5, axis=2)
        heard = (attention[..., None] * value).sum(2).mean(2)
        return linear(weights, "out", own + dense(weights, "heard", heard))
