"""From scores to one phase per signal. Our own agents all choose through here."""

import numpy as np
from numpy.typing import NDArray

from signalctl.agents import turners, walks
from signalctl.sensing.observation import Observation


def choose(observation: Observation, scores: np.ndarray) -> NDArray[np.int64]:
    """Each signal's best phase, or the one to run first so that the junction is clear for it."""
    seen, chosen = observation, observation.best(scores)
    junctions = seen.signals, seen.phases, seen.spans, seen.lanes, seen.service
    turners.let_out(seen.tick, chosen, scores, *junctions)
    if seen.has_crossings:
        walks.with_walks(chosen, *junctions)
    return chosen
