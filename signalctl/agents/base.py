"""The interface that every controller implements."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation


class Agent(ABC):
    """Made anew for each episode. It may raise InputError here if it does not fit the scenario."""

    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator) -> None:
        self.network, self.scenario, self.rng = network, scenario, rng

    @abstractmethod
    def act(self, observation: Observation) -> ArrayLike:
        """Called once a second: the phase wanted at each of `network.signals`, counted from 0 within the signal."""
