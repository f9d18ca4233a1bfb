"""The look-ahead planner as it is: each signal asks for the first move of its best plan."""

import numpy as np

from signalctl.agents.base import Agent
from signalctl.network.model import Network
from signalctl.planning import Planner, Settings
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation


class Adaptive(Agent):
    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, settings: Settings | None = None
    ) -> None:
        super().__init__(network, scenario, rng)
        self.planner = Planner(network, scenario.rules.phase_order == "fixed", settings)

    def act(self, observation: Observation) -> np.ndarray:
        self.planner.update(observation)
        return observation.best(-self.planner.choices["cost"])
