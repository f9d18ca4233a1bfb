"""What the papers' rules take for granted, for junctions of any shape."""

import numpy as np
from numpy.typing import NDArray

from signalctl.network.model import Network
from signalctl.sensing.observation import Observation

STALLED_S = 4  # at green with no vehicle crossing the line


def served(network: Network) -> np.ndarray:
    """By service entry: the part of a full green that the phase gives the lane. A turn across traffic gets half."""
    service = network.service
    return service["protected"] + service["permissive"] - service["opposed"] / 2


def queued(observation: Observation) -> np.ndarray:
    return observation.lanes["queue"] + observation.lanes["overflow"]


def vehicles(observation: Observation) -> np.ndarray:
    """By lane, standing or not."""
    return queued(observation) + observation.lanes["approaching"]


def about_to_cross(observation: Observation, ticks: int) -> np.ndarray:
    """By lane at green: its queue and the vehicles due within `ticks`, unless something holds the lane up."""
    lanes = observation.lanes
    return (lanes["queue"] + observation.arrivals[:, :ticks].sum(axis=1)) * (lanes["stalled_s"] < STALLED_S)


class Phases:
    """For rules that weigh each signal's present phase against one rival."""

    def __init__(self, network: Network, fixed_order: bool) -> None:
        spans, self._fixed_order = network.spans, fixed_order
        self.first = spans["first_phase"].copy()
        self._counts, self._served = spans["phases"].copy(), served(network)
        self._signal_of_lane = signal = np.repeat(np.arange(len(spans)), spans["lanes"])
        self._first_entry = (spans["first_service"] - spans["first_lane"])[signal] + np.arange(len(signal))
        self._stride = spans["lanes"][signal]

    def serve(self, phase: NDArray[np.int64]) -> np.ndarray:
        """By lane: what it gets of a green while each signal shows this phase."""
        return self._served[self._first_entry + self._stride * phase[self._signal_of_lane]]

    def by_signal(self, by_lane: np.ndarray) -> np.ndarray:
        return np.bincount(self._signal_of_lane, by_lane, len(self.first))

    def rival(self, observation: Observation, scores: np.ndarray) -> tuple[NDArray[np.int64], np.ndarray]:
        """By signal: the best other phase that is allowed now, and its score. With none, the present one and -inf.

        In a fixed order the next phase is the way to all the others, so it takes their best score.
        """
        present, scores = self.first + observation.phase, scores.astype(float)
        scores[present] = -np.inf
        if self._fixed_order:
            scores = np.repeat(np.maximum.reduceat(scores, self.first), self._counts)
            scores[present] = -np.inf
        rival = observation.best(scores)
        return rival, scores[self.first + rival]

    def requests(self, observation: Observation, keep: np.ndarray, rival: np.ndarray) -> NDArray[np.int64]:
        """The rival also takes over when the maximum cycle ends a green."""
        return np.where(keep & observation.allowed[self.first + observation.phase], observation.phase, rival)
