"""Observations as one vector per signal, for the environments and for the networks trained in them.

A view has a row for each signal. A smaller junction fills the start of its row, and the rest is zero.
"""

import numpy as np

from signalctl.agents.features import LANE_FEATURES, PHASE_FEATURES, SERVICE_FEATURES, Features
from signalctl.compiled import fast_kernel
from signalctl.network.model import Network
from signalctl.sensing.observation import Observation

HIGHEST = 10.0  # inputs are scaled to about 1, and cut here

_OWN = ("is_present", "held", "due_soon")
_SUMMED = ("queue_root", "overflow", "due_2s", "due_4s", "due_7s", "due_11s", "waiting", "downstream_fullness")
_OWN_COLUMNS = np.array([PHASE_FEATURES.index(name) for name in _OWN])
_SUMMED_COLUMNS = np.array([LANE_FEATURES.index(name) for name in _SUMMED])
_FLOW = SERVICE_FEATURES.index("flow")


class PhaseView:
    """A block for each phase: its state, then sums over the lanes it serves. Block k speaks for action k."""

    inputs: tuple[str, ...] = ("exists", "allowed", *_OWN, *_SUMMED)

    def __init__(self, network: Network) -> None:
        self._features = Features(network)
        self.sizes = network.spans["phases"] * len(self.inputs)

    def __call__(self, observation: Observation, width: int) -> np.ndarray:
        features, rows = self._features, np.zeros((len(self.sizes), width), np.float32)
        features.update(observation)
        sources = observation.spans, observation.phases, features.lanes, features.service, features.phases
        _pool(*sources, _OWN_COLUMNS, _SUMMED_COLUMNS, _FLOW, rows)
        return rows


class LaneView:
    """A block for each lane that ends at the signal."""

    inputs: tuple[str, ...] = LANE_FEATURES

    def __init__(self, network: Network) -> None:
        self._features = Features(network)
        self.sizes = network.spans["lanes"] * len(self.inputs)

    def __call__(self, observation: Observation, width: int) -> np.ndarray:
        self._features.update(observation)
        rows = np.zeros((len(self.sizes), width), np.float32)
        rows[np.arange(width) < self.sizes[:, None]] = self._features.lanes.clip(0, HIGHEST).ravel()
        return rows


VIEWS: dict[str, type[PhaseView | LaneView]] = {"phases": PhaseView, "lanes": LaneView}


@fast_kernel
def _pool(
    spans: np.ndarray,
    phases: np.ndarray,
    lane_rows: np.ndarray,
    service_rows: np.ndarray,
    phase_rows: np.ndarray,
    own: np.ndarray,
    summed: np.ndarray,
    flow: int,
    rows: np.ndarray,
) -> None:
    for number in range(len(spans)):
        span = spans[number]
        for phase in range(span.phases):
            block = rows[number, phase * (2 + len(own) + len(summed)) :]
            block[0], block[1] = 1, phases[span.first_phase + phase].allowed
            for column in range(len(own)):
                block[2 + column] = min(HIGHEST, phase_rows[span.first_phase + phase, own[column]])
            for column in range(len(summed)):
                total = 0.0
                for lane in range(span.lanes):
                    served = service_rows[span.first_service + phase * span.lanes + lane, flow]
                    total += served * lane_rows[span.first_lane + lane, summed[column]]
                block[2 + len(own) + column] = min(HIGHEST, max(0.0, total / 2))
