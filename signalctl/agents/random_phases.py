"""The floor for any controller: a random phase at each signal, drawn anew every few seconds."""

import numpy as np

from signalctl.agents.base import Agent
from signalctl.sensing.observation import Observation

INTERVAL = 10  # ticks


class RandomPhases(Agent):
    def act(self, observation: Observation) -> np.ndarray:
        if observation.tick % INTERVAL == 0:
            self._wanted = self.rng.integers(self.network.spans["phases"])
        return self._wanted
