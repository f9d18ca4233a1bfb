"""Buses and emergency vehicles, from the loop that announces them to the stop line. Compiled.

Their weight is kept in cars beyond the one that each already counts as.
"""

import numpy as np

from signalctl.compiled import fast_kernel

BELIEF = 0.5  # vehicles; the weight of the first guess at the lane that they use
OVERDUE_KEPT = 0.7  # per tick, of one that should have come: it has turned off, or stands at a stop
LEAST_WEIGHT = 0.5


@fast_kernel
def follow(
    tick_s: float,
    loops: np.ndarray,
    lanes: np.ndarray,
    approaches: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
    stop_loops: np.ndarray,
) -> None:
    for approach in approaches:
        own = lanes[approach.first_lane : approach.first_lane + approach.lanes]
        for lane in own:
            if lane.priority:
                _move_up(tick_s, lane)
            if lane.stops and loops[stop_loops[lane.first_stop]].priority:
                _meet_stop_loop(loops[stop_loops[lane.first_stop]], lane, own)
    for advance in advances:
        loop, approach = loops[advance.loop], approaches[advance.approach]
        if loop.priority_left:
            own = lanes[approach.first_lane : approach.first_lane + approach.lanes]
            _announce(loop.priority, advance, own, shares[advance.first_share :])


@fast_kernel
def _move_up(tick_s: float, lane: np.void) -> None:
    lane["priority_due_s"] = max(0.0, lane["priority_due_s"] - tick_s)
    lane["priority_behind"] = max(0.0, lane["priority_behind"] - lane["count"])
    if not lane["priority_due_s"] and (lane["gap_s"] > 1 or (lane["count"] and not lane["priority_behind"])):
        lane["priority"] *= OVERDUE_KEPT * (lane["priority"] > LEAST_WEIGHT)


@fast_kernel
def _meet_stop_loop(loop: np.void, lane: np.void, lanes: np.ndarray) -> None:
    """Now its lane is known, so the others give up their part of it."""
    expected = 1e-9
    for other in lanes:
        expected += other.priority
    if lane["priority"] < loop["priority"]:
        for other in lanes:
            other.priority *= max(0.0, 1 - loop["priority"] / expected)
        lane["priority"] += loop["priority"]
    lane["priority_due_s"] = lane["priority_behind"] = 0.0
    if loop["priority_left"]:
        lane["priority"] -= loop["priority"]
        lane["priority_seen"] += 1


@fast_kernel
def _announce(weight: float, advance: np.void, lanes: np.ndarray, shares: np.ndarray) -> None:
    """They follow fixed routes, so each is expected in the lanes that the others took."""
    total = 1e-9
    for offset in range(len(lanes)):
        total += lanes[offset].priority_seen + BELIEF * shares[offset].prior
    coming = advance["came"] / (advance["came"] + advance["missed"])
    for offset in range(len(lanes)):
        lane = lanes[offset]
        if lane.priority < LEAST_WEIGHT:
            lane.priority_due_s = advance["distance_m"] / (advance["cruise_m_s"] * advance["pace"])
            lane.priority_behind = max(0.0, lane.queue + lane.approaching - lane.announced)
        lane.priority += weight * coming * (lane.priority_seen + BELIEF * shares[offset].prior) / total
