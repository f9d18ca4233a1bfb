"""Letting turners out of the junction before cross traffic comes. Compiled.

If a permissive turn ends while turners still wait inside the junction, cross traffic drives in among them, and each
can end up waiting for another for good. Programs avoid this by running the protected turn next; so do we. Two
junctions that stand close together lock the same way, when each one's turners back up into the other.
"""

import numpy as np

from signalctl.compiled import kernel
from signalctl.sensing.discharge import MOST_INSIDE
from signalctl.sensing.records import SATURATION_VEH_S

CROWDED_VEH = 1.9  # fewer turners than this get out during the yellow
LEAVING_S = 6  # for a junction full of turners, once the oncoming stream gets yellow
MAY_LINGER_S = 30  # inside the junction, for a turner who has passed the stop line


@kernel
def let_out(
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
        own, since_s = scores[span.first_phase :], now - signals[number].changed_at
        wanted = _freeing(since_s, present, chosen[number], own, phases, lanes, cells)
        if wanted == present:
            wanted = _last_way_out(now, present, own, phases, lanes, cells)
        elif phases[present].allowed and _still_leaving(since_s, present, wanted, lanes, cells):
            wanted = present
        chosen[number] = present if wanted == present else _stranding_fewest(present, wanted, own, phases, lanes, cells)


@kernel
def _waiting(since_s: int, lane: np.void, lanes: np.ndarray) -> bool:
    """Turners have backed up, or one has gone in under this phase and oncoming traffic is at its line."""
    if lane["present"]:
        return lane["inside"] + lane["stalled_s"] >= CROWDED_VEH
    oncoming = False
    for other in lanes:
        oncoming |= other.approach == lane["oncoming"] and other.present
    return oncoming and lane["gap_s"] < min(since_s, 2 * LEAVING_S)


@kernel
def _freeing(
    since_s: int,
    present: int,
    wanted: int,
    scores: np.ndarray,
    phases: np.ndarray,
    lanes: np.ndarray,
    cells: np.ndarray,
) -> int:
    """A lane only a few cars from the signal behind it gets its protected turn as soon as a turner has to wait."""
    best = -np.inf
    for offset in range(len(lanes)):
        lane = lanes[offset]
        if not lane.hemmed_in or not cells[present * len(lanes) + offset].opposed or not _waiting(since_s, lane, lanes):
            continue
        for phase in range(len(phases)):
            cell = cells[phase * len(lanes) + offset]
            protects = cell.protected + cell.permissive > 0.99 and not cell.opposed
            if protects and phases[phase].allowed and scores[phase] > best:
                best, wanted = scores[phase], phase
    return wanted


@kernel
def _last_way_out(
    now: int, present: int, scores: np.ndarray, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray
) -> int:
    """A green that is held until the maximum cycle ends it leaves no time for the protected turn."""
    closing = False
    for phase in phases:
        closing |= phase.allowed and phase.latest == now
    if not closing:
        return present
    best, wanted, strands = -np.inf, present, False
    for phase in range(len(phases)):
        if phase == present or not phases[phase].allowed:
            continue
        if _stranded(present, phase, lanes, cells):
            strands = True
        elif phases[phase].latest > now:
            return present
        elif scores[phase] > best:
            best, wanted = scores[phase], phase
    return wanted if strands else present


@kernel
def _still_leaving(since_s: int, present: int, phase: int, lanes: np.ndarray, cells: np.ndarray) -> bool:
    """Whether `phase` would end a protected turn too soon: before a crowd has gone, or a hemmed-in lane is empty."""
    leaving = False
    for offset in range(len(lanes)):
        lane, before, after = lanes[offset], cells[present * len(lanes) + offset], cells[phase * len(lanes) + offset]
        if before.protected and not before.opposed:
            was_crowded = since_s < LEAVING_S and lane.inside + since_s * SATURATION_VEH_S >= MOST_INSIDE
            leaving |= was_crowded and after.protected + after.permissive == 0
            leaving |= lane.hemmed_in and after.opposed > 0 and lane.gap_s < 2 and lane.stalled_s < LEAVING_S
    return leaving


@kernel
def _stranding_fewest(
    present: int, wanted: int, scores: np.ndarray, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray
) -> int:
    best = (_stranded(present, wanted, lanes, cells), -np.inf)
    if not best[0]:
        return wanted
    for phase in range(len(phases)):
        if phase != present and phases[phase].allowed:
            stranded = _stranded(present, phase, lanes, cells)
            if (stranded, -scores[phase]) < best:
                best, wanted = (stranded, -scores[phase]), phase
    return wanted


@kernel
def _stranded(present: int, phase: int, lanes: np.ndarray, cells: np.ndarray) -> float:
    stranded = 0.0
    for offset in range(len(lanes)):
        lane, after = lanes[offset], cells[phase * len(lanes) + offset]
        inside = lane.inside
        if lane.hemmed_in and lane.gap_s < min(lane.green_s, MAY_LINGER_S):
            inside += CROWDED_VEH  # Here a single one is too many.
        if inside >= CROWDED_VEH and cells[present * len(lanes) + offset].opposed:
            stranded += inside * (after.protected + after.permissive == 0)
    return stranded
