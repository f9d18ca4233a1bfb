"""IDQN, from RESCO (Ault and Sharon 2021): each signal has a deep Q-network of its own, on its own lanes.

For each lane it sees whether it has green, its queue, the time that this has waited, and its moving vehicles.
`training.deep_q` trains it, and states the departures in learning.

Departures:
- Moving vehicles are counted by when they are due, in place of their number and the sum of their speeds.
- The queue's wait is taken as half its length times its first vehicle's wait, since loops cannot time each vehicle.
- It also sees its phase, and how soon the shield will let that end.
- Two dense layers read the lanes directly, without RESCO's 2 x 2 convolution before them.
- The reward is the delay that builds up near the signal, where RESCO's is the sum of the queued vehicles' waits.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from signalctl.agents.policy import Policy
from signalctl.baselines.junctions import queued
from signalctl.baselines.neural import NeuralAgent, Shapes, Tensor, Tensors, dense, largest, layer, linear, scaled
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.sensing.observation import Observation

LANE_INPUTS = ("green", "queue", "waited", "due_5s", "due_15s")
HIDDEN = 64
TYPICAL_WAIT_S = 30.0


class Idqn(NeuralAgent):
    @staticmethod
    def layout(networks: Sequence[Network]) -> dict[str, Any]:
        signals, *others = map(_signals, networks)
        if any(other != signals for other in others):
            raise InputError("a learner for each signal is tied to one network, and these scenarios' signals differ")
        return {"signals": signals, "widths": list(largest(networks))}

    def widths(self, policy: Policy) -> tuple[int, int]:
        policy.expect("signals", _signals(self.network))
        policy.expect("widths", largest([self.network]))
        return largest([self.network])

    @staticmethod
    def shapes(layout: Mapping[str, Any]) -> Shapes:
        return perceptron_shapes("scores", layout, layout["widths"][1])

    def state(self, observation: Observation) -> np.ndarray:
        lanes, queue, due = observation.lanes, queued(observation), observation.arrivals + observation.platoons
        counts = [queue, queue * lanes["waiting_s"] / 2 / TYPICAL_WAIT_S, due[:, :5].sum(1), due[:, 5:15].sum(1)]
        by_lane = self.lane_rows(np.column_stack([lanes["green"], *scaled(np.array(counts))]))
        held = self.phase_rows((observation.phases["earliest"] - observation.tick).clip(0, 10) / 10)
        return np.hstack([by_lane.reshape(len(by_lane), -1), self.present_phase(observation), held])

    @staticmethod
    def scores(weights: Tensors, graph: Tensors, states: Tensor) -> Tensor:
        return perceptron("scores", weights, states)


def perceptron_shapes(name: str, layout: Mapping[str, Any], outputs: int) -> Shapes:
    (lanes, phases), signals = layout["widths"], len(layout["signals"])
    return (
        layer(f"{name}.1", lanes * len(LANE_INPUTS) + 2 * phases, HIDDEN, signals)
        | layer(f"{name}.2", HIDDEN, HIDDEN, signals)
        | layer(f"{name}.out", HIDDEN, outputs, signals)
    )


def perceptron(name: str, weights: Tensors, states: Tensor) -> Tensor:
    """The signals' networks share no weight. They are stacked only so that one product runs them all."""
    hidden = dense(weights, f"{name}.2", dense(weights, f"{name}.1", states.swapaxes(0, 1)))
    return linear(weights, f"{name}.out", hidden).swapaxes(0, 1)


def _signals(network: Network) -> dict[str, Any]:
    return {
        signal.id: {
            "lanes": [lane.id for lane in network.lanes[network.lanes_of(number)]],
            "phases": [phase.state for phase in signal.phases],
        }
        for number, signal in enumerate(network.signals)
    }
