"""Keeping junctions from locking up.

If a permissive turn ends while turners still wait inside the junction, cross traffic drives in among them, and each
can end up waiting for another for good. Programs avoid this by running the protected turn next; so do our agents.
"""

import numpy as np
from numpy.typing import NDArray

from signalctl.compiled import kernel
from signalctl.sensing.observation import Observation

CROWDED_VEH = 1.9  # fewer turners than this get out during the yellow


def clearing_first(observation: Observation, scores: np.ndarray) -> NDArray[np.int64]:
    """Each signal's best phase; or, if that would strand turners, the best other one that lets them out."""
    seen, chosen = observation, observation.best(scores)
    _divert(chosen, scores, seen.signals, seen.phases, seen.spans, seen.lanes, seen.service)
    return chosen


@kernel
def _divert(
    chosen: np.ndarray,
    scores: np.ndarray,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    lanes: np.ndarray,
    service: np.ndarray,
) -> None:
    for number in range(len(signals)):
        span, present = spans[number], signals[number].phase
        if chosen[number] == present:
            continue
        best = (np.inf, 0.0)
        for phase in range(span.phases):
            if phase == present or not phases[span.first_phase + phase].allowed:
                continue
            stranded = 0.0
            for offset in range(span.lanes):
                inside, column = lanes[span.first_lane + offset].inside, span.first_service + offset
                entry = service[column + phase * span.lanes]
                if inside >= CROWDED_VEH and service[column + present * span.lanes].opposed:
                    stranded += inside * (entry.protected + entry.permissive == 0)
            if (stranded, -scores[span.first_phase + phase]) < best:
                best, chosen[number] = (stranded, -scores[span.first_phase + phase]), phase
