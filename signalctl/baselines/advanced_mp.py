"""Advanced max-pressure (Zhang et al. 2022, "Expression might be enough").

A phase stays while its moving vehicles near the line, times a weight, at least match the largest queue pressure of
another phase, or while its own pressure does. Otherwise that other phase takes over.

Departures:
- Pressure is by lane, not by movement: its queue less the mean queue of the lanes it leads to, and not below zero.
- The effective range is set apart from the interval between decisions. The paper's is one interval's drive.
- A queue that is moving off counts among the moving vehicles.
"""

import numpy as np

from signalctl.agents.base import Agent
from signalctl.baselines.junctions import Phases, about_to_cross, queued
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation


class AdvancedMaxPressure(Agent):
    interval_s = 1.0
    range_s = 3.0
    """The effective range, as a time from the line."""
    weight = 5.0
    """Of a moving vehicle against a queued one."""

    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator) -> None:
        super().__init__(network, scenario, rng)
        self._phases = Phases(network, scenario.rules.phase_order == "fixed")
        self._interval, self._range = (max(1, round(s / network.tick_s)) for s in (self.interval_s, self.range_s))

    def act(self, observation: Observation) -> np.ndarray:
        phases = self._phases
        by_lane = np.maximum(0, queued(observation) - observation.lanes["downstream_queue"])
        # Rounding keeps the estimates' small remainders from deciding.
        pressure = observation.per_phase(by_lane.round(1))
        moving = observation.per_phase(about_to_cross(observation, self._range))
        request = np.maximum(self.weight * moving, pressure)[phases.first + observation.phase]
        rival, rival_pressure = phases.rival(observation, pressure)
        keep = (request >= rival_pressure) | bool(observation.tick % self._interval)
        return phases.requests(observation, keep, rival)
