"""Clearing a junction well on the way from one phase to another. Our own agents all choose through here.

If a permissive turn ends while turners still wait inside the junction, cross traffic drives in among them, and each
can end up waiting for another for good. Programs avoid this by running the protected turn next; so do we. Two
junctions that stand close together lock the same way, when each one's turners back up into the other.

A crossing takes far longer to clear than a lane. Programs therefore end the walk first, while the vehicles beside it
drive on; so do we.
"""

import numpy as np
from numpy.typing import NDArray

from signalctl.compiled import kernel
from signalctl.sensing.observation import Observation

CROWDED_VEH = 1.9  # fewer turners than this get out during the yellow
MAY_LINGER_S = 30  # inside the junction, for a turner who has passed the stop line
NEXT_GREEN_S = 60  # the usual time until a street is served again
SLOW_CHANGE_S = 7  # longer than vehicles take to clear


def clearing_first(observation: Observation, scores: np.ndarray) -> NDArray[np.int64]:
    """Each signal's best phase, or the one to run first so that the junction is clear for it."""
    seen, chosen = observation, observation.best(scores)
    _divert(seen.tick, chosen, scores, seen.signals, seen.phases, seen.spans, seen.lanes, seen.service)
    return chosen


@kernel
def _divert(
    now: int,
    chosen: np.ndarray,
    scores: np.ndarray,
    signals: np.ndarray,
    all_phases: np.ndarray,
    spans: np.ndarray,
    all_lanes: np.ndarray,
    service: np.ndarray,
) -> None:
    for number in range(len(signals)):
        span, present = spans[number], signals[number].phase
        phases = all_phases[span.first_phase : span.first_phase + span.phases]
        lanes, cells = all_lanes[span.first_lane : span.first_lane + span.lanes], service[span.first_service :]
        own, wanted = scores[span.first_phase :], chosen[number]
        walks = span.lanes > 0 and lanes[-1].is_crossing
        if walks and _adds_walk(present, wanted, lanes, cells) and _waiting_at_red(lanes):
            wanted = _best_without_walk(present, wanted, own, phases, lanes, cells)
        wanted = _freeing_turners(present, wanted, own, phases, lanes, cells)
        if wanted != present:
            wanted = _stranding_fewest(present, wanted, own, phases, lanes, cells)
        chosen[number] = _timing_walks(now, present, wanted, phases, lanes, cells) if walks else wanted


@kernel
def _waiting_at_red(lanes: np.ndarray) -> bool:
    waiting = False
    for lane in lanes:
        waiting |= lane.present and not lane.green and not lane.is_crossing
    return waiting


@kernel
def _best_without_walk(
    present: int, wanted: int, scores: np.ndarray, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray
) -> int:
    """A walk that starts late in a green would hold that green for its whole length."""
    best = -np.inf
    for phase in range(len(phases)):
        if phases[phase].allowed and scores[phase] > best and not _adds_walk(present, phase, lanes, cells):
            best, wanted = scores[phase], phase
    return wanted


@kernel
def _freeing_turners(
    present: int, wanted: int, scores: np.ndarray, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray
) -> int:
    """A lane only a few cars from the signal behind it gets its protected turn as soon as turners fill it."""
    best = -np.inf
    for lane in range(len(lanes)):
        full = (
            lanes[lane].hemmed_in and lanes[lane].present and lanes[lane].inside + lanes[lane].stalled_s >= CROWDED_VEH
        )
        for phase in range(len(phases) if full and cells[present * len(lanes) + lane].opposed else 0):
            cell = phase * len(lanes) + lane
            if (
                phases[phase].allowed
                and _green(cells, cell) > 0.99
                and not cells[cell].opposed
                and scores[phase] > best
            ):
                best, wanted = scores[phase], phase
    return wanted


@kernel
def _stranding_fewest(
    present: int, wanted: int, scores: np.ndarray, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray
) -> int:
    best = (_stranded(present, wanted, lanes, cells), -np.inf)
    for phase in range(len(phases)):
        if phase != present and phases[phase].allowed:
            stranded = _stranded(present, phase, lanes, cells)
            if (stranded, -scores[phase]) < best:
                best, wanted = (stranded, -scores[phase]), phase
    return wanted


@kernel
def _stranded(present: int, phase: int, lanes: np.ndarray, cells: np.ndarray) -> float:
    stranded = 0.0
    for lane in range(len(lanes)):
        inside = lanes[lane].inside
        if lanes[lane].hemmed_in and lanes[lane].gap_s < min(lanes[lane].green_s, MAY_LINGER_S):
            inside += CROWDED_VEH  # Here a single one is too many.
        if inside >= CROWDED_VEH and cells[present * len(lanes) + lane].opposed:
            stranded += inside * (_green(cells, phase * len(lanes) + lane) == 0)
    return stranded


@kernel
def _timing_walks(now: int, present: int, wanted: int, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray) -> int:
    """Walks start with the vehicles' green if they cannot wait for the next, and end as soon as they may."""
    for phase in range(len(phases)):
        if (
            phases[phase].allowed
            and phases[phase].deadline - now < NEXT_GREEN_S
            and _adds_walk(wanted, phase, lanes, cells)
        ):
            return phase
    if wanted != present and _adds_walk(present, wanted, lanes, cells):
        return wanted
    for phase in range(len(phases) if wanted == present or phases[wanted].change > SLOW_CHANGE_S else 0):
        if phases[phase].allowed and _adds_walk(phase, present, lanes, cells):
            return phase
    # While a crossing clears, the green beside it costs nobody anything.
    if phases[present].allowed and phases[wanted].ready_at - now > phases[wanted].change:
        return present
    return wanted


@kernel
def _adds_walk(plain: int, other: int, lanes: np.ndarray, cells: np.ndarray) -> bool:
    """Whether `other` shows what `plain` does, and lets more crossings walk."""
    more = False
    for lane in range(len(lanes)):
        gain = _green(cells, other * len(lanes) + lane) - _green(cells, plain * len(lanes) + lane)
        if gain < -1e-6 or (gain > 1e-6 and not lanes[lane].is_crossing):
            return False
        more |= gain > 1e-6
    return more


@kernel
def _green(cells: np.ndarray, cell: int) -> float:
    return cells[cell].protected + cells[cell].permissive
