"""How well each green works: the flow that it gives, the queue that it leaves, and the turners inside. Compiled."""

import numpy as np

from signalctl.compiled import kernel
from signalctl.sensing.records import SATURATION_VEH_S, STANDING

MOST_INSIDE = 3.0
MOST_BACKLOG = 10.0
BACKLOG_KEPT = 0.7  # by a green that clears its queue
LEFT_OVER_VEH = 3.0
QUEUED_VEH = 0.8
FLOW_LEARNED, FLOW_FORGOTTEN, BLOCKED_KEPT = 0.015, 0.002, 0.96  # per tick
UNBLOCKING_VEH_S = 0.2
GAP_S = 7  # oncoming vehicles nearer than this matter to a turner
CLEARED_S = 3  # after a green's end, when its last vehicles have passed
FORGET_EVERY = 16  # ticks


@kernel
def learn(
    now: int,
    tick_s: float,
    lanes: np.ndarray,
    approaches: np.ndarray,
    arrivals: np.ndarray,
    signals: np.ndarray,
    spans: np.ndarray,
    discharge: np.ndarray,
) -> None:
    for number in range(len(signals)):
        signal, span = signals[number], spans[number]
        for offset in range(span.lanes):
            lane = lanes[span.first_lane + offset]
            if lane.is_crossing:
                continue
            if lane.red_s == CLEARED_S:
                _count_left_over(lane)
            lane.oncoming_veh, lane.holding_up = 0.0, 0.0
            if lane.oncoming >= 0 and (lane.count or lane.inside or lane.queue or lane.approaching):
                _count_turners(lane, approaches[lane.oncoming], lanes, arrivals)
            if lane.present and not lane.green:
                _look_beside(lane, approaches[lane.approach], lanes)
            if lane.stalled_lately or lane.was_queued or lane.present:
                _measure_flow(now, tick_s, signal, span, offset, lane, discharge)
            # Whether a tick counts is settled before it, or only the ticks that a vehicle took to leave would.
            lane.was_queued = lane.queue > QUEUED_VEH and lane.gap_s < STANDING
    if now % FORGET_EVERY == 0:
        for learned in discharge:
            learned.flow_veh_s += FLOW_FORGOTTEN * FORGET_EVERY * (learned.expected_veh_s - learned.flow_veh_s)


@kernel
def _count_left_over(lane: np.void) -> None:
    """A lane on recall has none: its queue is only assumed."""
    still_coming = lane["approaching"] * (lane["clears_in_s"] * SATURATION_VEH_S > LEFT_OVER_VEH)
    left_over = 0.0 if lane["failed"] else lane["queue"] + still_coming
    lane["backlog"] = (
        min(MOST_BACKLOG, lane["backlog"] + 1) if left_over > LEFT_OVER_VEH else BACKLOG_KEPT * lane["backlog"]
    )
    lane["left_over"] = left_over + lane["overflow"] * (not lane["failed"])


@kernel
def _count_turners(lane: np.void, oncoming: np.void, lanes: np.ndarray, arrivals: np.ndarray) -> None:
    """Turners who have passed the stop line, and wait inside the junction for a gap in the oncoming stream."""
    flowing = False
    for at in range(oncoming["first_lane"], oncoming["first_lane"] + oncoming["lanes"]):
        near = lanes[at].occupancy + arrivals[at, 0] + arrivals[at, 1] + arrivals[at, 2]
        flowing |= lanes[at].green > 0 and lanes[at].stalled_s < STANDING and near > 0.3
        lane["oncoming_veh"] += (lanes[at].queue + arrivals[at, :GAP_S].sum()) * (1 - lanes[at].turning)
    if lane["green"] and flowing:
        lane["inside"] = min(MOST_INSIDE, lane["inside"] + lane["count"] * lane["turning"])
    else:
        lane["inside"] = max(0.0, lane["inside"] - SATURATION_VEH_S)
    if lane["stalled_s"] >= STANDING and lane["green_s"] > STANDING + 1 and lanes[oncoming["first_lane"]].green:
        lane["inside"] = MOST_INSIDE


@kernel
def _look_beside(lane: np.void, approach: np.void, lanes: np.ndarray) -> None:
    """A lane that does not move at green may be waiting for room in this one."""
    for beside in lanes[approach["first_lane"] : approach["first_lane"] + approach["lanes"]]:
        if beside.stalled_s > STANDING and beside.green > 0.99:
            lane["holding_up"] += beside.queue + beside.overflow


@kernel
def _measure_flow(
    now: int,
    tick_s: float,
    signal: np.void,
    span: np.void,
    offset: int,
    lane: np.void,
    discharge: np.ndarray,
) -> None:
    column, step = span["first_service"] + offset, span["lanes"]
    shown = discharge[column + signal["phase"] * step]
    queued = lane["was_queued"] and now > signal["settled_at"] + 2 and not lane["failed"]
    stalled = now > signal["settled_at"] + STANDING and lane["stalled_s"] > STANDING + 1
    lane["stalled_lately"] = False
    for cell in range(column, column + span["phases"] * step, step):
        learned = discharge[cell]
        learned.blocked = 0.0 if lane["count"] or learned.blocked < 0.01 else BLOCKED_KEPT * learned.blocked
        # A lane that stalls under this phase would stall under any that gives none of its links more.
        if stalled and not learned.green & ~shown.green and not learned.protected & ~shown.protected:
            learned.blocked = 1.0
        elif stalled and learned.green & ~shown.green:
            # Its first vehicle is probably waiting for this phase, however few of the others need it.
            learned.flow_veh_s = max(learned.flow_veh_s, UNBLOCKING_VEH_S)
        # A turn on red depends on whom the phase lets go, so it teaches nothing of the other phases.
        alike = learned.green == shown.green and learned.protected == shown.protected and shown.green > 0
        if queued and shown.expected_veh_s and (alike or cell == column + signal["phase"] * step):
            learned.flow_veh_s += FLOW_LEARNED * (lane["count"] / tick_s - learned.flow_veh_s)
        if lane["failed"]:
            learned.flow_veh_s, learned.blocked = learned.expected_veh_s, 0.0
        lane["stalled_lately"] |= learned.blocked > 0
