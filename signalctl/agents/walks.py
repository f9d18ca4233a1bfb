"""Where a program has a phase both with and without a walk, asking for the one with it.

The shield starts a walk only on call and ends it by itself, so that phase costs nothing when nobody waits.
"""

import numpy as np

from signalctl.compiled import kernel


@kernel
def with_walks(
    chosen: np.ndarray,
    planned: np.ndarray,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    all_lanes: np.ndarray,
    service: np.ndarray,
) -> None:
    for number in range(len(signals)):
        span, present = spans[number], signals[number].phase
        lanes, cells = all_lanes[span.first_lane : span.first_lane + span.lanes], service[span.first_service :]
        if chosen[number] == present or planned[number] or not span.lanes or not lanes[-1].is_crossing:
            continue
        # The same greens with other walks are no reason for a change.
        if (
            phases[span.first_phase + present].allowed
            and _walks_gained(present, chosen[number], lanes, cells) > -np.inf
        ):
            chosen[number] = present
            continue
        most, wanted = 0.0, chosen[number]
        for phase in range(span.phases):
            gained = _walks_gained(wanted, phase, lanes, cells)
            if phases[span.first_phase + phase].allowed and phase != present and gained > most:
                most, chosen[number] = gained, phase


@kernel
def _walks_gained(plain: int, other: int, lanes: np.ndarray, cells: np.ndarray) -> float:
    """The called crossings that `other` has beyond those of `plain`; minus infinity if it serves other traffic."""
    gained = 0.0
    for lane in range(len(lanes)):
        before, after = cells[plain * len(lanes) + lane], cells[other * len(lanes) + lane]
        gain = after.protected + after.permissive - before.protected - before.permissive
        if lanes[lane].is_crossing:
            gained += gain * (lanes[lane].queue + 0.01)
        elif abs(gain) > 1e-6:
            return -np.inf
    return gained
