"""One tick's loop events and lights, as readings by loop and by lane; and which loops to believe. Compiled."""

import numpy as np

from signalctl.compiled import kernel
from signalctl.sensing.records import HORIZON, RATE_MEMORY, STANDING, VEHICLE_M

DEAD_AFTER_VEH = 10.0
STUCK_AFTER = 60  # ticks in which the vehicle on a loop could have moved


@kernel
def read(
    start_s: float,
    end_s: float,
    now: int,
    events: np.ndarray,
    loops: np.ndarray,
    lanes: np.ndarray,
    approaches: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
    stop_loops: np.ndarray,
    signals: np.ndarray,
    spans: np.ndarray,
    service: np.ndarray,
) -> None:
    """`events` is flat: loop, entry time and leave time (negative while there) of each vehicle on a loop."""
    _read_loops(start_s, end_s, events, loops)
    _read_lights(now, lanes, signals, spans, service)
    _read_stop_lines(now, loops, lanes, stop_loops)
    _read_advances(loops, lanes, approaches, advances, shares, stop_loops)


@kernel
def _read_loops(start_s: float, end_s: float, events: np.ndarray, loops: np.ndarray) -> None:
    """Entry and leave times are kept as seconds ago."""
    for loop in loops:
        loop.count, loop.covering, loop.occupancy, loop.priority, loop.priority_left = 0, 0, 0.0, 0.0, False
    for row in range(0, len(events), 3):
        loop, entry_s, leave_s = loops[int(events[row])], events[row + 1], events[row + 2]
        if leave_s < 0:
            loop.entered_s = min(loop.entered_s, end_s - entry_s) if loop.covering else end_s - entry_s
            loop.covering, leave_s = loop.covering + 1, end_s
        elif leave_s > start_s:
            loop.count, loop.left_s = loop.count + 1, end_s - leave_s
            loop.speed_m_s = (VEHICLE_M + loop.length_m) / max(leave_s - entry_s, 0.1)
        covered = max(0.0, min(leave_s, end_s) - max(entry_s, start_s)) / (end_s - start_s)
        loop.occupancy = min(1.0, loop.occupancy + covered)
    for loop in loops:
        loop.present = loop.covering > 0
        if loop.count or (loop.present and loop.empty) or (loop.occupied and not loop.present):
            loop.doubt, loop.failed = 0.0, False
        loop.total += loop.count
        loop.occupied = loop.occupied + 1 if loop.present and not loop.count else 0
        loop.empty = 0 if loop.occupancy or loop.present else loop.empty + 1
        loop.failed |= loop.doubt >= 1


@kernel
def _read_lights(now: int, lanes: np.ndarray, signals: np.ndarray, spans: np.ndarray, service: np.ndarray) -> None:
    for number in range(len(signals)):
        signal, span = signals[number], spans[number]
        for offset in range(span.lanes):
            lane = lanes[span.first_lane + offset]
            if now <= signal.settled_at + 1:
                entry = service[span.first_service + signal.phase * span.lanes + offset]
                lane.green = entry.protected + entry.permissive
                lane.green_in_s = 0 if lane.green else HORIZON
            if now <= signal.settled_at:
                entry = service[span.first_service + signal.previous * span.lanes + offset]
                if lane.green and not entry.protected + entry.permissive:
                    lane.green_in_s = signal.settled_at - now
                lane.green = min(lane.green, entry.protected + entry.permissive)
            lane.green_s = lane.green_s + 1 if lane.green else 0
            lane.red_s = 0 if lane.green else lane.red_s + 1


@kernel
def _read_stop_lines(now: int, loops: np.ndarray, lanes: np.ndarray, stop_loops: np.ndarray) -> None:
    """The tracker makes up the readings of a lane whose loop has failed."""
    fresh = 1 / min(RATE_MEMORY, now + RATE_MEMORY / 3)
    for lane in lanes:
        if lane.is_crossing:
            continue
        lane.arrival_rate += fresh * (lane.count - lane.arrival_rate)
        lane.announced_rate += fresh * (lane.announced - lane.announced_rate)
        lane.stray_rate *= 1 - 1 / RATE_MEMORY
        # The first sound loop counts, and any behind it show presence.
        first, end = lane.first_stop, lane.first_stop + lane.stops
        while first < end and loops[stop_loops[first]].failed:
            first += 1
        lane.failed = first == end
        if not lane.failed:
            loop = loops[stop_loops[first]]
            lane.count, lane.occupancy, lane.present = loop.count, loop.occupancy, loop.present
            lane.covering, lane.entered_s = loop.covering, loop.entered_s
            lane.speed_m_s = 0.0 if loop.occupied >= STANDING else loop.speed_m_s
            # Vehicles that never came may have passed over a dead loop.
            loop.doubt += lane.missing / DEAD_AFTER_VEH * (loop.empty > 0)
            if loop.occupied:
                # A queue that stands as far back as the advance loop bears it out, unless more keep coming.
                loop.doubt += (lane.green > 0.99 and lane.covered < 0.2) / STUCK_AFTER
                sat_out_green = loop.occupied > lane.red_s + 2 * STANDING and lane.queue > lane.storage / 2
                loop.doubt += (lane.green > 0.99 or sat_out_green) * lane.announced / DEAD_AFTER_VEH
            for behind in range(first + 1, end):
                lane.present |= loops[stop_loops[behind]].present
        lane.gap_s = 0 if lane.present or lane.occupancy else lane.gap_s + 1
        lane.stalled_s = lane.stalled_s + 1 if lane.present and lane.green and not lane.count else 0
        lane.waiting_s = lane.waiting_s + 1 if lane.present and not lane.count else 0.0
        lane.announced, lane.covered, lane.missing = 0.0, 0.0, 0.0


@kernel
def _read_advances(
    loops: np.ndarray,
    lanes: np.ndarray,
    approaches: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
    stop_loops: np.ndarray,
) -> None:
    """Whether a queue stands on each. An advance loop and the stop-line loops that it feeds vouch for each other."""
    for advance in advances:
        loop, approach = loops[advance.loop], approaches[advance.approach]
        if advance.borrowed or loop.failed or loop.empty > STANDING:
            advance.covered = False
        elif loop.occupied >= STANDING:
            advance.covered = True
        elif loop.count and loop.speed_m_s > 0.7 * advance.limit_m_s:
            advance.covered = False
        if advance.borrowed or not (approach.load or loop.occupied):
            continue
        for offset in range(approach.lanes):
            lane, share = lanes[approach.first_lane + offset], shares[advance.first_share + offset].prior
            if lane.failed or share < 0.2:
                continue
            stop = loops[stop_loops[lane.first_stop]]
            if stop.empty > STUCK_AFTER / 2 and advance.covered and not loop.occupied:
                stop.doubt += share / STUCK_AFTER
            if loop.occupied and stop.empty > STANDING:
                loop.doubt += share / STUCK_AFTER
