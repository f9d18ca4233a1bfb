"""Max-pressure (Varaiya 2013) on estimated queues: serve the phase whose lanes most exceed those they lead to."""

import numpy as np

from signalctl.agents.base import Agent
from signalctl.sensing.observation import Observation


class MaxPressure(Agent):
    interval = 10
    """Ticks between decisions. The rule knows no cost of switching, so deciding every second makes it worse."""
    approaching_weight = 1.0

    def act(self, observation: Observation) -> np.ndarray:
        if observation.tick % self.interval == 0:
            lanes = observation.lanes
            upstream = lanes["queue"] + lanes["overflow"] + self.approaching_weight * lanes["approaching"]
            self._scores = observation.per_phase(np.maximum(0, upstream - lanes["downstream_queue"]).round(1))
        return observation.best(self._scores)
