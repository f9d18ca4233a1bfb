"""Which signals are worth a decision this second. Most of our agents' time goes on those that are."""

import numpy as np
from numpy.typing import NDArray

from signalctl.compiled import fast_kernel
from signalctl.sensing.observation import Observation

CALM_EVERY = 3  # ticks between the decisions of a signal that holds nobody up
NOTICE_S = 4  # beyond the time that a change takes
SOMEBODY_VEH = 0.2


def find_deciding(observation: Observation, deciding: NDArray[np.bool_]) -> None:
    """By signal: whether the shield leaves it a choice, and there may be a reason to make one."""
    seen = observation
    _find(seen.tick, seen.signals, seen.phases, seen.spans, seen.lanes, seen.expected, deciding)


@fast_kernel
def _find(
    now: int,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    lanes: np.ndarray,
    expected: np.ndarray,
    deciding: np.ndarray,
) -> None:
    for number in range(len(signals)):
        span, options, change_s = spans[number], 0, 0
        for phase in phases[span.first_phase : span.first_phase + span.phases]:
            options, change_s = options + phase.allowed, max(change_s, phase.change)
        must_leave = not phases[span.first_phase + signals[number].phase].allowed
        deciding[number] = options > 1 and (must_leave or (now + number) % CALM_EVERY == 0)
        if deciding[number] or options < 2:
            continue
        for at in range(span.first_lane, span.first_lane + span.lanes):
            lane = lanes[at]
            if lane.green < 0.99 or lane.stalled_s > 2 or lane.inside:
                near = lane.queue + lane.inside
                for slot in range(min(change_s + NOTICE_S, expected.shape[2])):
                    near += expected[0, at, slot] + expected[1, at, slot]
                if near > SOMEBODY_VEH:
                    deciding[number] = True
                    break
