"""The traffic state behind each stop line, estimated tick by tick from loop events alone. Compiled.

A vehicle that leaves an advance loop joins its lane's queue after its free travel time, and leaves the queue when it
leaves the stop-line loop. Presence at the stop line corrects the drift.
"""

import numpy as np

from signalctl.compiled import kernel, record

HORIZON = 32  # ticks of expected arrivals
VEHICLE_M = 5.0  # a single loop cannot measure length, so speeds assume this one
SPACING_M = 7.5
ACCELERATION_M_S2 = 2.0
SATURATION_VEH_S = 0.5
RATE_MEMORY = 180.0  # ticks
STANDING = 3  # ticks of unbroken presence that mean a standing vehicle
MOST_OVERFLOW = 40.0
MOST_INSIDE = 3.0
MOST_BACKLOG = 10.0
BACKLOG_KEPT = 0.7  # by a green that clears its queue
LEFT_OVER_VEH = 3.0
CLEARED_S = 3  # after a green's end, when its last vehicles have passed
RECALL_VEH_S = 0.04  # the least demand assumed on a lane that has lost its stop-line loop
DEAD_AFTER_VEH = 10.0
STUCK_AFTER = 60  # ticks in which the vehicle on a loop could have moved

LOOP = record(
    "count total occupied empty",
    # `doubt` is the evidence that the loop has failed; any vehicle that leaves it clears that.
    "length_m occupancy speed_m_s doubt",
    "present failed",
)
LANE = record(
    "approach oncoming first_stop stops lookahead green_s red_s stalled_s gap_s",
    "speed_limit_m_s storage count occupancy speed_m_s arrival_rate queue overflow approaching green waiting_s "
    "downstream_queue downstream_fullness upstream_queue turning inside backlog "
    # Kept between ticks by the estimator alone.
    "announced announced_rate lane_bias jam",
    "is_crossing blocks_others hemmed_in present failed",
)
APPROACH = record("first_lane lanes", "queue load upstream_queue rate announced_rate", "flowing")
ADVANCE = record("loop approach first_share", "distance_m travel_s elsewhere", "borrowed jammed")
ROUTE = record("lane approach", "share storage travel_s")
# By service entry: the flow measured while a queue stood there, its first guess, and whether the lane stalled lately.
DISCHARGE = record(reals="flow_veh_s expected_veh_s blocked")


@kernel
def update(
    start_s: float,
    end_s: float,
    now: int,
    events: np.ndarray,
    loops: np.ndarray,
    lanes: np.ndarray,
    approaches: np.ndarray,
    advances: np.ndarray,
    routes: np.ndarray,
    stop_loops: np.ndarray,
    shares: np.ndarray,
    arrivals: np.ndarray,
    signals: np.ndarray,
    spans: np.ndarray,
    service: np.ndarray,
    discharge: np.ndarray,
) -> None:
    """`events` is flat: loop, entry time and leave time (negative while there) of each vehicle on a loop."""
    _read_loops(start_s, end_s, events, loops)
    _read_lights(now, lanes, signals, spans, service)
    _read_stop_lines(loops, lanes, stop_loops)
    _announce(loops, lanes, approaches, advances, stop_loops, shares, arrivals)
    _update_queues(loops, lanes, approaches, stop_loops, arrivals)
    _count_turners(lanes, approaches)
    _pass_on(lanes, approaches, routes, arrivals)
    _learn_discharge(now, lanes, signals, spans, service, discharge)


@kernel
def _read_loops(start_s: float, end_s: float, events: np.ndarray, loops: np.ndarray) -> None:
    for loop in loops:
        loop.count, loop.occupancy, loop.present = 0, 0.0, False
    for row in range(0, len(events), 3):
        loop, entry_s, leave_s = loops[int(events[row])], events[row + 1], events[row + 2]
        if leave_s < 0:
            loop.present, leave_s = True, end_s
        elif leave_s > start_s:
            loop.count += 1
            loop.speed_m_s = (VEHICLE_M + loop.length_m) / max(leave_s - entry_s, 0.1)
        covered = max(0.0, min(leave_s, end_s) - max(entry_s, start_s)) / (end_s - start_s)
        loop.occupancy = min(1.0, loop.occupancy + covered)
    for loop in loops:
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
            entry = service[span.first_service + signal.phase * span.lanes + offset]
            lane.green = entry.protected + entry.permissive
            if now <= signal.settled_at:
                entry = service[span.first_service + signal.previous * span.lanes + offset]
                lane.green = min(lane.green, entry.protected + entry.permissive)
            lane.green_s = lane.green_s + 1 if lane.green else 0
            lane.red_s = 0 if lane.green else lane.red_s + 1


@kernel
def _read_stop_lines(loops: np.ndarray, lanes: np.ndarray, stop_loops: np.ndarray) -> None:
    for lane in lanes:
        if lane.is_crossing:
            continue
        lane.failed = not lane.stops or loops[stop_loops[lane.first_stop]].failed
        if lane.failed:
            # Recall: assume that vehicles keep coming, and that green clears them at the saturation flow.
            lane.queue += max(0.0, RECALL_VEH_S - lane.announced_rate)
            lane.count = min(lane.queue, SATURATION_VEH_S * lane.green) if lane.green_s > 1 else 0.0
            lane.present = lane.queue >= 0.5
            lane.occupancy = 1.0 if lane.present else 0.0
        else:
            loop = loops[stop_loops[lane.first_stop]]
            lane.count, lane.occupancy, lane.present = loop.count, loop.occupancy, loop.present
            lane.speed_m_s = 0.0 if loop.occupied >= STANDING else loop.speed_m_s
            if loop.occupied and lane.green > 0.99:
                # A queue that stands as far back as the advance loop bears it out, unless more keep coming.
                loop.doubt += lane.announced / DEAD_AFTER_VEH + (lane.jam < 0.2) / STUCK_AFTER
            for behind in range(lane.first_stop + 1, lane.first_stop + lane.stops):
                lane.present |= loops[stop_loops[behind]].present
        lane.gap_s = 0 if lane.present or lane.occupancy else lane.gap_s + 1
        lane.stalled_s = lane.stalled_s + 1 if lane.present and lane.green and not lane.count else 0
        lane.announced, lane.jam = 0.0, 0.0


@kernel
def _announce(
    loops: np.ndarray,
    lanes: np.ndarray,
    approaches: np.ndarray,
    advances: np.ndarray,
    stop_loops: np.ndarray,
    shares: np.ndarray,
    arrivals: np.ndarray,
) -> None:
    """Share each advance loop's vehicles, and any queue standing on it, among the lanes that it feeds."""
    for advance in advances:
        loop, approach = loops[advance.loop], approaches[advance.approach]
        first = lanes[approach.first_lane]
        if advance.borrowed or loop.failed or loop.empty > STANDING:
            advance.jammed = False
        elif loop.occupied >= STANDING:
            advance.jammed = True
        elif loop.count and loop.speed_m_s > 0.7 * first.speed_limit_m_s:
            advance.jammed = False
        if not loop.count and not advance.jammed and not (loop.empty and approach.rate):
            continue
        total = advance.elsewhere
        for offset in range(approach.lanes):
            total += shares[advance.first_share + offset] * lanes[approach.first_lane + offset].lane_bias
        lacking_m_s = max(0.0, first.speed_limit_m_s - loop.speed_m_s)
        late_s = lacking_m_s**2 / (2 * ACCELERATION_M_S2 * first.speed_limit_m_s)
        due = min(HORIZON - 1, int(1.05 * advance.travel_s + min(late_s, advance.travel_s)))
        for offset in range(approach.lanes):
            lane = lanes[approach.first_lane + offset]
            share = shares[advance.first_share + offset] * lane.lane_bias / total
            arrivals[0, approach.first_lane + offset, due] += share * loop.count
            lane.announced += share * loop.count
            lane.jam += share * advance.jammed
            if lane.failed or advance.borrowed or shares[advance.first_share + offset] < 0.2:
                continue
            # The stop-line loop vouches for the advance loop.
            stop = loops[stop_loops[lane.first_stop]]
            if stop.empty > STUCK_AFTER / 2 and advance.jammed and not loop.occupied:
                stop.doubt += share / STUCK_AFTER
            if loop.empty:
                loop.doubt += share * lane.count / (4 * DEAD_AFTER_VEH)
            elif loop.occupied and stop.empty > STANDING:
                loop.doubt += share / STUCK_AFTER


@kernel
def _update_queues(
    loops: np.ndarray, lanes: np.ndarray, approaches: np.ndarray, stop_loops: np.ndarray, arrivals: np.ndarray
) -> None:
    for approach in approaches:
        own = lanes[approach.first_lane : approach.first_lane + approach.lanes]
        # Vehicles expected in one lane but found in another pass through this pool.
        pool, standing, approach.announced_rate = 0.0, 0.0, 0.0
        for offset in range(approach.lanes):
            lane, coming = own[offset], arrivals[0, approach.first_lane + offset]
            _learn_rates(lane)
            approach.announced_rate += lane.announced_rate
            lane.queue += coming[0] - lane.count
            lane.approaching += lane.announced - coming[0]
            for slot in range(HORIZON - 1):
                coming[slot] = coming[slot + 1]
            coming[HORIZON - 1] = 0
            least = 1.0 if lane.present and not lane.failed else 0.0
            for slot in range(4):
                if lane.queue >= least:
                    break
                early = min(coming[slot], least - lane.queue)
                coming[slot] -= early
                lane.approaching -= early
                lane.queue += early
            corrected = max(lane.queue, least)
            if lane.gap_s >= 2 and not lane.failed:
                corrected *= 0.6 if corrected > 0.01 else 0.0
            pool += lane.queue - corrected
            lane.queue = corrected
            if lane.present:
                # Vehicles that no advance loop sees: they start nearer the signal, or the loop is at fault.
                lane.queue += max(0.0, lane.arrival_rate - lane.announced_rate)
                standing += lane.queue
        approach.queue, approach.load, approach.rate, approach.upstream_queue = 0.0, 0.0, 0.0, 0.0
        approach.flowing = False
        for offset in range(approach.lanes):
            lane, coming = own[offset], arrivals[0, approach.first_lane + offset]
            approach.flowing |= (
                lane.green > 0
                and lane.stalled_s < STANDING
                and lane.occupancy + coming[0] + coming[1] + coming[2] > 0.3
            )
            if not lane.failed and lane.gap_s and approach.announced_rate:
                # Vehicles that no lane accounts for may be passing over a dead loop.
                stop = loops[stop_loops[lane.first_stop]]
                blamed = min(1.0, 2 * lane.announced_rate / approach.announced_rate)
                stop.doubt = max(0.0, stop.doubt + blamed * pool / DEAD_AFTER_VEH)
            if lane.present and standing and not lane.failed:
                lane.queue = max(1.0, lane.queue + pool * lane.queue / standing)
            lane.queue = min(lane.queue, lane.storage)
            beyond = lane.overflow + min(lane.jam, 1.0) * max(0.15, 1.3 * lane.arrival_rate) - lane.announced
            lane.overflow = min(max(beyond, min(lane.jam, 1.0)), MOST_OVERFLOW) if lane.jam > 0.01 else 0.0
            lane.waiting_s = lane.waiting_s + 1 if lane.present and not lane.count else 0.0
            if lane.red_s == CLEARED_S and not lane.failed:
                left_over = lane.queue > LEFT_OVER_VEH
                lane.backlog = min(MOST_BACKLOG, lane.backlog + 1) if left_over else BACKLOG_KEPT * lane.backlog
            approach.queue += lane.queue + lane.overflow
            approach.load += lane.queue + lane.overflow + lane.approaching
            approach.rate += lane.arrival_rate


@kernel
def _learn_rates(lane: np.void) -> None:
    lane["arrival_rate"] += (lane["count"] - lane["arrival_rate"]) / RATE_MEMORY
    lane["announced_rate"] += (lane["announced"] - lane["announced_rate"]) / RATE_MEMORY
    if not lane["failed"]:
        # Lean each advance loop's shares toward the lanes that vehicles really leave by.
        lane["lane_bias"] = min(max(lane["lane_bias"] * (1 + 0.02 * (lane["count"] - lane["announced"])), 0.1), 10.0)


@kernel
def _count_turners(lanes: np.ndarray, approaches: np.ndarray) -> None:
    """Turners who have passed the stop line, and wait inside the junction for a gap in the oncoming stream."""
    for lane in lanes:
        if lane.oncoming < 0:
            continue
        if lane.green and approaches[lane.oncoming].flowing:
            lane.inside = min(MOST_INSIDE, lane.inside + lane.count * lane.turning)
        else:
            lane.inside = max(0.0, lane.inside - SATURATION_VEH_S)
        if (
            lane.stalled_s >= STANDING
            and lane.green_s > STANDING + 1
            and lanes[approaches[lane.oncoming].first_lane].green
        ):
            lane.inside = MOST_INSIDE


@kernel
def _pass_on(lanes: np.ndarray, approaches: np.ndarray, routes: np.ndarray, arrivals: np.ndarray) -> None:
    """Tell each lane how full the roads beyond it are, and each approach what the signal before it sends."""
    for number in range(len(lanes)):
        lanes[number].downstream_queue, lanes[number].downstream_fullness = 0.0, 0.0
        platoon = arrivals[1, number]
        for slot in range(HORIZON - 1):
            platoon[slot] = platoon[slot + 1]
        platoon[HORIZON - 1] = 0
    for route in routes:
        lane, approach = lanes[route.lane], approaches[route.approach]
        lane.downstream_queue += route.share * approach.queue / approach.lanes
        lane.downstream_fullness += route.share * min(1.0, approach.load / route.storage)
        approach.upstream_queue += route.share * lane.queue * lane.green
        if lane.count and route.travel_s < HORIZON - 3:
            for number in range(approach.first_lane, approach.first_lane + approach.lanes):
                sent = lane.count * route.share * _lane_share(lanes[number], approach)
                arrivals[1, number, int(route.travel_s) + 2] += sent
    for approach in approaches:
        for number in range(approach.first_lane, approach.first_lane + approach.lanes):
            lane = lanes[number]
            lane.upstream_queue = approach.upstream_queue * _lane_share(lane, approach)
            # From here on, the advance loop knows better.
            arrivals[1, number, lane.lookahead] = 0


@kernel
def _lane_share(lane: np.void, approach: np.void) -> float:
    return (lane["arrival_rate"] + 0.01) / (approach["rate"] + 0.01 * approach["lanes"])


@kernel
def _learn_discharge(
    now: int, lanes: np.ndarray, signals: np.ndarray, spans: np.ndarray, service: np.ndarray, discharge: np.ndarray
) -> None:
    for number in range(len(signals)):
        signal, span = signals[number], spans[number]
        for offset in range(span.lanes):
            lane, column = lanes[span.first_lane + offset], span.first_service + offset
            shown = service[column + signal.phase * span.lanes]
            steady = now > signal.settled_at + 1 and lane.green_s > 1 and not lane.is_crossing and not lane.failed
            stalled = now > signal.settled_at + STANDING and lane.stalled_s > STANDING + 1
            for cell in range(column, column + span.phases * span.lanes, span.lanes):
                entry, learned = service[cell], discharge[cell]
                green = entry.protected + entry.permissive
                learned.blocked = 0.0 if lane.count or learned.blocked < 0.01 else 0.96 * learned.blocked
                # A lane that stalls under this phase would stall under any that gives it no more.
                if stalled and entry.protected <= shown.protected and green <= lane.green + 1e-6:
                    learned.blocked = 1.0
                if (
                    steady
                    and lane.present
                    and lane.queue > 1.5
                    and entry.protected == shown.protected
                    and green == lane.green
                ):
                    learned.flow_veh_s += 0.015 * (lane.count - learned.flow_veh_s)
                learned.flow_veh_s += 0.002 * (learned.expected_veh_s - learned.flow_veh_s)
