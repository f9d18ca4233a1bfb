"""Cyclic flow profiles, compiled: each lane's arrivals, capacity and queue over one cycle, second by second.

The method is Robertson's (TRANSYT, 1969): departures disperse on their way to the next stop line, and the Highway
Capacity Manual's incremental delay stands for random and lasting overflow.
"""

import math

import numpy as np

from signalctl.compiled import jit, record
from signalctl.design.capacity import CRITICAL_GAP_S, gap_share

LANE = record("signal first_turn end_turn first_feed end_feed", "flow_veh_s storage_veh")
TURN = record("lane link first_foe end_foe", "share headway_s")
FEED = record("lane", "flow_veh_s travel_s")
RED, YELLOW, YIELD, PRIORITY = range(4)

FIRST_GREEN_SECOND, SECOND_GREEN_SECOND, FIRST_YELLOW_SECOND = 0.3, 0.8, 0.6  # parts of the saturation flow
DISPERSION = 0.15
SNEAKING = 0.12  # the part of its saturation flow that a turn keeps against any stream, by waiting in the junction
STOP_S = 4.0  # lost in braking and speeding up
RANDOMNESS = 0.4  # the manual's k x I
SPILLBACK_WEIGHT = 2.0  # a vehicle that stands in the junction behind holds up others
SHORTEST_COMMON_S = 10  # two cycles with no longer common part drift past each other

_gap_share = jit(gap_share)


@jit
def paint(lights: np.ndarray, colours: np.ndarray, durations_s: np.ndarray, offset_s: int) -> None:
    """Fill [link, second of the cycle] from [interval, link]."""
    cycle_s, second = durations_s.sum(), offset_s
    for interval in range(len(durations_s)):
        for _ in range(durations_s[interval]):
            second = second if second < cycle_s else 0
            for link in range(colours.shape[1]):
                lights[link, second] = colours[interval, link]
            second += 1


@jit(fastmath=True)
def _arrivals(
    arriving: np.ndarray, lane: np.void, lanes: np.ndarray, feeds: np.ndarray, cycles_s: np.ndarray, leaving: np.ndarray
) -> None:
    arriving[:] = lane["flow_veh_s"]
    for feed in feeds[lane["first_feed"] : lane["end_feed"]]:
        source_s = cycles_s[lanes[feed.lane].signal]
        common_s = math.gcd(source_s, len(arriving))
        if not source_s or common_s < SHORTEST_COMMON_S:
            continue
        weight, smoothing = feed.flow_veh_s * common_s / source_s, 1 / (1 + DISPERSION * feed.travel_s)
        level, there = feed.flow_veh_s, round(feed.travel_s * (1 - DISPERSION)) % common_s
        for lap in range(2):
            for second in range(common_s):
                sent = 0.0
                for repeat in range(second, source_s, common_s):
                    sent += leaving[feed.lane, repeat]
                level += smoothing * (weight * sent - level)
                if lap:
                    for repeat in range(there, len(arriving), common_s):
                        arriving[repeat] += level - feed.flow_veh_s
                there = there + 1 if there + 1 < common_s else 0


@jit(fastmath=True)
def _capacity(
    capacity: np.ndarray,
    lane: np.void,
    lanes: np.ndarray,
    turns: np.ndarray,
    foes: np.ndarray,
    lights: np.ndarray,
    leaving: np.ndarray,
    opposed: bool,
) -> None:
    """Vehicles per second. Where only some of a lane's turns may go, one that may not soon blocks the rest."""
    open_share = np.zeros(len(capacity))
    capacity[:] = 0
    for turn in turns[lane["first_turn"] : lane["end_turn"]]:
        shown = lights[turn.link, : len(capacity)]
        for second in range(len(capacity)):
            if shown[second] == RED or (shown[second] == YELLOW and shown[second - 1] < YIELD):
                continue
            pace = 1.0
            if shown[second] == YELLOW:
                pace = FIRST_YELLOW_SECOND
            elif shown[second - 1] == RED:
                pace = FIRST_GREEN_SECOND
            elif shown[second - 2] == RED:
                pace = SECOND_GREEN_SECOND
            if opposed and shown[second] == YIELD:
                against_veh_s = 0.0
                for number in range(turn.first_foe, turn.end_foe):
                    foe = turns[foes[number]]
                    if lights[foe.link, second] == PRIORITY:
                        against_veh_s += leaving[foe.lane, second] * lanes[foe.lane].flow_veh_s * foe.share
                pace = min(pace, max(SNEAKING, 0.9 * _gap_share(3600 * against_veh_s, CRITICAL_GAP_S)))
            open_share[second] += turn.share
            capacity[second] += turn.share * turn.headway_s / pace
    unblocked = 1.0
    for lap in range(2):
        for second in range(len(capacity)):
            share = open_share[second]
            rate = share * share / capacity[second] if share else 0.0
            unblocked = unblocked * (1 - (1 - share) * rate) if 0 < share < 0.999 else 1.0
            if lap:
                capacity[second] = rate * unblocked


@jit(fastmath=True)
def _queue(lane: np.void, arriving: np.ndarray, capacity: np.ndarray, leaving: np.ndarray, period_s: float) -> tuple:
    """Delay per vehicle, and its penalty for spilling back. `leaving` gets the departures, with a mean of 1."""
    flow_veh_s, capacity_veh_s = lane["flow_veh_s"], max(capacity.mean(), 1e-4)
    load = flow_veh_s / capacity_veh_s
    randomness = 8 * RANDOMNESS * load / (capacity_veh_s * period_s)
    overflow_s = period_s / 4 * (load - 1 + math.sqrt((load - 1) ** 2 + randomness))
    served = min(1.0, 0.99 / load)
    # A standing overflow leaves less room, but is not charged for twice.
    room_veh = max(lane["storage_veh"] - overflow_s * capacity_veh_s, 0.5 * lane["storage_veh"])
    queue = waited = spilled = 0.0
    for _ in range(2):
        waited = spilled = 0.0
        for second in range(len(arriving)):
            come = arriving[second] * served
            gone = min(queue + come, capacity[second])
            queue += come - gone
            leaving[second] = gone / (flow_veh_s * served)
            waited += queue + STOP_S * come * min(1.0, queue / (come + 1e-9))
            spilled += max(0.0, queue - room_veh)
    vehicles = flow_veh_s * served * len(arriving)
    return waited / vehicles + overflow_s, SPILLBACK_WEIGHT * spilled / vehicles


@jit
def update(
    signals: np.ndarray,
    first_lanes: np.ndarray,
    lanes: np.ndarray,
    turns: np.ndarray,
    foes: np.ndarray,
    feeds: np.ndarray,
    period_s: float,
    efficiency: np.ndarray,
    cycles_s: np.ndarray,
    lights: np.ndarray,
    leaving: np.ndarray,
    delay_s: np.ndarray,
) -> float:
    """Work out these signals' lanes in turn, and return their cost in vehicles delayed. A cycle of 0 is untimed."""
    cost = 0.0
    for signal in signals:
        cycle_s, first, end = cycles_s[signal], first_lanes[signal], first_lanes[signal + 1]
        if not cycle_s:
            continue
        arriving, capacity, costs = np.empty((end - first, cycle_s)), np.empty(cycle_s), np.zeros(end - first)
        # Turns that give way can only be worked out once the streams against them are known.
        for opposed in (False, True):
            for number in range(first, end):
                lane = lanes[number]
                if not opposed:
                    _arrivals(arriving[number - first], lane, lanes, feeds, cycles_s, leaving)
                elif turns[lane.first_turn].first_foe == turns[lane.end_turn - 1].end_foe:
                    continue
                _capacity(capacity, lane, lanes, turns, foes, lights[signal], leaving, opposed)
                capacity *= efficiency[number]
                delay_s[number], spill_s = _queue(lane, arriving[number - first], capacity, leaving[number], period_s)
                costs[number - first] = (delay_s[number] + spill_s) * lane.flow_veh_s
        cost += costs.sum()
    return cost
