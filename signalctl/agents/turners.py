"""Letting turners out of the junction before cross traffic comes. Compiled.

If a permissive turn ends while turners still wait inside the junction, cross traffic drives in among them, and each
can end up waiting for another for good. Programs avoid this by running the protected turn next; so do we. Two
junctions that stand close together lock the same way, when each one's turners back up into the other.
"""

import numpy as np

from signalctl.compiled import kernel

CROWDED_VEH = 1.9  # fewer turners than this get out during the yellow
MAY_LINGER_S = 30  # inside the junction, for a turner who has passed the stop line


@kernel
def let_out(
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
        own = scores[span.first_phase :]
        wanted = _freeing(present, chosen[number], own, phases, lanes, cells)
        chosen[number] = present if wanted == present else _stranding_fewest(present, wanted, own, phases, lanes, cells)


@kernel
def _freeing(
    present: int, wanted: int, scores: np.ndarray, phases: np.ndarray, lanes: np.ndarray, cells: np.ndarray
) -> int:
    """A lane only a few cars from the signal behind it gets its protected turn as soon as turners fill it."""
    best = -np.inf
    for offset in range(len(lanes)):
        lane = lanes[offset]
        full = lane.hemmed_in and lane.present and lane.inside + lane.stalled_s >= CROWDED_VEH
        if not full or not cells[present * len(lanes) + offset].opposed:
            continue
        for phase in range(len(phases)):
            cell = cells[phase * len(lanes) + offset]
            protects = cell.protected + cell.permissive > 0.99 and not cell.opposed
            if protects and phases[phase].allowed and scores[phase] > best:
                best, wanted = scores[phase], phase
    return wanted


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
