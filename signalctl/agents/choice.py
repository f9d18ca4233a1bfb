"""From scores to one phase per signal. Our own agents all choose through here."""

import numpy as np
from numpy.typing import NDArray

from signalctl.agents import turners, walks
from signalctl.sensing.observation import Observation


def choose(observation: Observation, scores: np.ndarray, planned: NDArray[np.bool_] | None = None) -> NDArray[np.int64]:
    """Each signal's best phase, or the one to run first so that the junction is clear for it.

    A signal that runs a `planned` cycle has its walks in that.
    """
    seen, chosen = observation, observation.best(scores)
    junctions = seen.signals, seen.phases, seen.spans, seen.lanes, seen.service
    turners.let_out(seen.tick, chosen, scores, *junctions)
    if seen.has_crossings:
        walks.with_walks(chosen, np.zeros(len(chosen), bool) if planned is None else planned, *junctions)
    return chosen
