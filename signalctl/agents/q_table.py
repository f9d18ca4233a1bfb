"""A table of action values over binned queues, shared by all signals, so it runs on any network.

The state is the queue under the present green, the vehicles approaching it, the largest demand of another phase, that
of the remaining ones, and the age of the green. The two actions: keep the green, or pass it to that other phase.
"""

import numpy as np
from numpy.typing import NDArray

from signalctl.agents.base import Agent
from signalctl.agents.policy import Policy
from signalctl.compiled import jit
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

BINS = {
    "present_queue": (0.5, 2.5, 6.5),
    "present_approaching": (0.5, 2.5),
    "rival_demand": (0.5, 1.5, 3.5, 7.5, 15.0),
    "other_demand": (2.5, 10.0),
    "green_ticks": (12.0, 30.0),
}
"""By part of the state: the edges between its bins."""
SHAPE = (*(len(edges) + 1 for edges in BINS.values()), 2)
KEEP, CHANGE = 0, 1
NO_CHOICE = -1

_EDGES = np.array([[*edges, *[np.inf] * (max(SHAPE) - len(edges))] for edges in BINS.values()])


class QTable(Agent):
    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy) -> None:
        super().__init__(network, scenario, rng)
        policy.expect("bins", BINS)
        self._best = policy.array("values", *SHAPE).reshape(-1, 2).argmax(axis=1)
        self._ticks = max(1, round(policy.layout["interval_s"] / network.tick_s))

    def act(self, observation: Observation) -> np.ndarray:
        if observation.tick % self._ticks:
            return observation.phase.copy()
        seen = observation
        states, rivals = _states(seen.tick, seen.signals, seen.phases, seen.spans, seen.lanes, seen.service, _EDGES)
        return np.where(self.choose(states) == CHANGE, rivals, observation.phase)

    def choose(self, states: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._best[states]


@jit
def _states(
    now: int,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    lanes: np.ndarray,
    service: np.ndarray,
    edges: np.ndarray,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By signal: the state's number, and the allowed phase with the most vehicles now held at red."""
    states, rivals = np.full(len(signals), NO_CHOICE), np.empty(len(signals), np.int64)
    for number in range(len(signals)):
        signal, span = signals[number], spans[number]
        rivals[number], queue, approaching, held, rival_demand = signal.phase, 0.0, 0.0, 0.0, -1.0
        for phase in range(span.phases):
            demand = 0.0
            for offset in range(span.lanes):
                lane, cell = lanes[span.first_lane + offset], service[span.first_service + phase * span.lanes + offset]
                standing, served = lane.queue + lane.overflow, cell.protected + cell.permissive
                demand += served * (1 - lane.green) * (standing + lane.approaching)
                if phase == signal.phase:
                    queue, approaching = queue + served * standing, approaching + served * lane.approaching
                    held += (1 - lane.green) * (standing + lane.approaching)
            if phase != signal.phase and phases[span.first_phase + phase].allowed and demand > rival_demand:
                rivals[number], rival_demand = phase, demand
        if rival_demand >= 0:
            state = 0
            for part, value in enumerate(
                (queue, approaching, rival_demand, held - rival_demand, float(now - signal.settled_at))
            ):
                state = state * (np.isfinite(edges[part]).sum() + 1) + np.searchsorted(edges[part], value)
            states[number] = state
    return states, rivals
