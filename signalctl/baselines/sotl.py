"""Self-organising traffic lights: SOTL-platoon (Cools, Gershenson and D'Hooghe 2008).

Each red adds up the vehicles that come to it, second by second. Once that passes a threshold it takes the green,
unless a platoon is about to cross. A platoon over a set size may be cut.

Departures:
- The paper has two phases. Here each phase counts the lanes that it would give more green, and the highest count wins.
- A platoon is measured in seconds from the line, not in metres, and only on lanes that the change would stop.
- The minimum green is the shield's.
"""

import numpy as np

from signalctl.agents.base import Agent
from signalctl.baselines.junctions import Phases, about_to_cross, served, vehicles
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

SOMEONE_VEH = 0.5  # counts from loops are expectations, and seldom exactly zero


class Sotl(Agent):
    threshold_veh_s = 5.0
    """The paper's theta."""
    platoon_s = 2.0
    """Its omega: how near the line a vehicle is about to cross."""
    platoon_veh = 100.0
    """Its mu: the largest platoon that is kept together."""

    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator) -> None:
        super().__init__(network, scenario, rng)
        self._phases = Phases(network, scenario.rules.phase_order == "fixed")
        self._served, self._ticks = served(network), round(self.platoon_s / network.tick_s)
        self._phase, self._lane = network.service["phase"].copy(), network.service["lane"].copy()
        self._waited_veh_s = np.zeros(len(self._served))  # by phase and lane

    def act(self, observation: Observation) -> np.ndarray:
        phases = self._phases
        green = phases.serve(observation.phase)
        held = (self._served - green[self._lane]) * vehicles(observation)[self._lane]
        self._waited_veh_s = (self._waited_veh_s + held * self.network.tick_s) * (held > 0)
        counts = np.bincount(self._phase, self._waited_veh_s, len(observation.phases))
        rival, waited_veh_s = phases.rival(observation, counts)
        keep = waited_veh_s < self.threshold_veh_s
        if not keep.all():
            stopped = np.maximum(0, green - phases.serve(rival))
            platoon = phases.by_signal(stopped * about_to_cross(observation, self._ticks))
            keep |= (platoon >= SOMEONE_VEH) & (platoon <= self.platoon_veh)
        return phases.requests(observation, keep, rival)
