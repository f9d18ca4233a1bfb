"""A small scorer, shared by all lanes and signals, that gives each phase a score. It runs on any network.

A lane has one worth to the phase that is showing and another to a phase that would have to be changed to, each a
rectified sum of its features. A phase scores the worth of the lanes it serves, each by how freely it lets them flow.
"""

import numpy as np

from signalctl.agents.attention import find_deciding
from signalctl.agents.base import Agent
from signalctl.agents.features import LANE_FEATURES, PHASE_FEATURES, SERVICE_FEATURES, Features
from signalctl.agents.policy import Policy
from signalctl.compiled import fast_kernel
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

INPUTS = {"lane": LANE_FEATURES, "service": SERVICE_FEATURES, "phase": PHASE_FEATURES}
"""Each names an array of weights: row 0 for a phase to change to, and row 1 for the phase that is showing."""


class PhaseScorer(Agent):
    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy) -> None:
        super().__init__(network, scenario, rng)
        policy.expect("inputs", INPUTS)
        self._weights = [policy.array(name, 2, len(inputs)).astype(np.float32) for name, inputs in INPUTS.items()]
        self._features = Features(network)

    def act(self, observation: Observation) -> np.ndarray:
        features = self._features
        find_deciding(observation, features.deciding)
        features.update(observation)
        rows = features.lanes, features.service, features.phases, features.deciding
        scores = np.zeros(len(features.phases))
        _score(observation.spans, observation.signals, *rows, *self._weights, scores)
        return observation.best(scores)


@fast_kernel
def _score(
    spans: np.ndarray,
    signals: np.ndarray,
    lanes: np.ndarray,
    service: np.ndarray,
    phases: np.ndarray,
    deciding: np.ndarray,
    lane_weights: np.ndarray,
    service_weights: np.ndarray,
    phase_weights: np.ndarray,
    scores: np.ndarray,
) -> None:
    for number in range(len(spans)):
        if not deciding[number]:
            continue
        span, present = spans[number], signals[number].phase
        for phase in range(span.phases):
            scores[span.first_phase + phase] = _dot(
                phase_weights, int(phase == present), phases, span.first_phase + phase
            )
        for lane in range(span.lanes):
            at = span.first_lane + lane
            worth = max(0.0, _dot(lane_weights, 0, lanes, at)), max(0.0, _dot(lane_weights, 1, lanes, at))
            for phase in range(span.phases):
                showing, cell = int(phase == present), span.first_service + phase * span.lanes + lane
                scores[span.first_phase + phase] += worth[showing] * _dot(service_weights, showing, service, cell)


@fast_kernel
def _dot(weights: np.ndarray, row: int, features: np.ndarray, at: int) -> float:
    total = 0.0
    for column in range(weights.shape[1]):
        total += weights[row, column] * features[at, column]
    return total
