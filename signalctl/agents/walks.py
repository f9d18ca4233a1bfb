"""Timing the walks, where a program has a phase both with and without one. Compiled.

A crossing takes far longer to clear than a lane. Programs therefore end the walk first, while the vehicles beside it
drive on; so do we.
"""

import numpy as np

from signalctl.compiled import kernel

NEXT_GREEN_S = 60  # the usual time until a street is served again
SLOW_CHANGE_S = 7  # longer than vehicles take to clear


@kernel
def put_off_late_walks(
    chosen: np.ndarray,
    scores: np.ndarray,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    all_lanes: np.ndarray,
    service: np.ndarray,
) -> None:
    """A walk that starts late in a green would hold that green for its whole length, while others wait."""
    for number in range(len(signals)):
        span, present = spans[number], signals[number].phase
        lanes, cells = all_lanes[span.first_lane : span.first_lane + span.lanes], service[span.first_service :]
        if not _adds_walk(present, chosen[number], lanes, cells) or not _waiting_at_red(lanes):
            continue
        best = -np.inf
        for phase in range(span.phases):
            at = span.first_phase + phase
            if phases[at].allowed and scores[at] > best and not _adds_walk(present, phase, lanes, cells):
                best, chosen[number] = scores[at], phase


@kernel
def time_walks(
    now: int,
    chosen: np.ndarray,
    signals: np.ndarray,
    all_phases: np.ndarray,
    spans: np.ndarray,
    all_lanes: np.ndarray,
    service: np.ndarray,
) -> None:
    for number in range(len(signals)):
        span = spans[number]
        phases = all_phases[span.first_phase : span.first_phase + span.phases]
        lanes, cells = all_lanes[span.first_lane : span.first_lane + span.lanes], service[span.first_service :]
        if span.lanes and lanes[-1].is_crossing:
            chosen[number] = _timed(now, signals[number].phase, chosen[number], phases, lanes, cells)


@kernel
def _timed(now: int, present: int, wanted: int, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray) -> int:
    """Walks start with the vehicles' green if they cannot wait for the next, and end as soon as they may."""
    for phase in range(len(phases)):
        pressing = phases[phase].allowed and phases[phase].deadline - now < NEXT_GREEN_S
        if pressing and _adds_walk(wanted, phase, lanes, cells):
            return phase
    if wanted != present and _adds_walk(present, wanted, lanes, cells):
        return wanted
    if wanted == present or phases[wanted].change > SLOW_CHANGE_S:
        for phase in range(len(phases)):
            if phases[phase].allowed and _adds_walk(phase, present, lanes, cells):
                return phase
    # While a crossing clears, the green beside it costs nobody anything.
    if phases[present].allowed and phases[wanted].ready_at - now > phases[wanted].change:
        return present
    return wanted


@kernel
def _waiting_at_red(lanes: np.ndarray) -> bool:
    waiting = False
    for lane in lanes:
        waiting |= lane.present and not lane.green and not lane.is_crossing
    return waiting


@kernel
def _adds_walk(plain: int, other: int, lanes: np.ndarray, cells: np.ndarray) -> bool:
    """Whether `other` shows what `plain` does, and lets more crossings walk."""
    more = False
    for lane in range(len(lanes)):
        before, after = cells[plain * len(lanes) + lane], cells[other * len(lanes) + lane]
        gain = after.protected + after.permissive - before.protected - before.permissive
        if gain < -1e-6 or (gain > 1e-6 and not lanes[lane].is_crossing):
            return False
        more |= gain > 1e-6
    return more
