"""Cyclic flow profiles, compiled: each lane's arrivals, capacity and queue over one cycle, second by second.

The method is Robertson's (TRANSYT, 1969): departures disperse on their way to the next stop line, and the Highway
Capacity Manual's incremental delay stands for random and lasting overflow.
"""

import math

import numpy as np

from signalctl.compiled import jit, record
from signalctl.design.capacity import CRITICAL_GAP_S, gap_share

LANE = record(
    "signal first_turn end_turn first_feed end_feed", "flow_veh_s storage_veh weight ceiling_s flare_veh flare_share"
)
TURN = record("lane link first_foe end_foe", "share headway_s")
FEED = record("lane", "flow_veh_s travel_s")
CLOCK = record("cycle_s master responsive")  # signals keep in step if they have the same master
RED, STOP, YELLOW, YIELD, PRIORITY = range(5)
COLOURS = {"s": STOP, "y": YELLOW, "Y": YELLOW, "g": YIELD, "o": YIELD, "G": PRIORITY, "O": PRIORITY}

FIRST_GREEN_SECOND, SECOND_GREEN_SECOND, FIRST_YELLOW_SECOND = 0.3, 0.8, 0.6  # parts of the saturation flow
DISPERSION = 0.15
SNEAKING = 0.12  # the part of its saturation flow that a turn keeps against any stream, by waiting in the junction
AFTER_STOP = 0.45  # the part of its saturation flow that a lane keeps when each driver must stop first
STANDING_GAP_S = 9.0  # the gap that such a driver then needs
FREE_HEADWAY_S, LONGEST_GAP_WAIT_S = 3.0, 20.0  # where a lane moves slower, even a lone driver waits
STOP_S = 4.0  # lost in braking and speeding up
STOP_COST_S = 5.0  # what a stop is worth beyond its delay, for fuel, wear and the risk of a crash
SACRIFICE_WEIGHT = 2.0  # of delay over an approach's ceiling
LEAST_VOICE_VEH_S = 0.05  # over its ceiling, a quiet lane counts as if it had this flow
UNUSED_VEH = 0.5  # only whole vehicles get through in a cycle, which matters to a short green
RANDOMNESS = 0.4  # the manual's k x I
FREE_RANDOMNESS = 0.22  # the part of it that the manual leaves to an actuated phase at half its capacity
SPILLBACK_WEIGHT = 2.0  # a vehicle that stands in the junction behind holds up others
SHORTEST_COMMON_S = 10  # two cycles with no longer common part drift past each other

_gap_share = jit(gap_share)


@jit
def paint(
    lights: np.ndarray,
    at_rest: np.ndarray,
    colours: np.ndarray,
    starts_s: np.ndarray,
    greens_s: np.ndarray,
    yellows_s: np.ndarray,
) -> None:
    """Fill [link, second of the cycle] from each phase's times and its colours, which are [phase, link]."""
    for link in range(len(lights)):
        lights[link] = at_rest[link]
        for phase in np.flatnonzero(colours[:, link]):
            for into_s in range(greens_s[phase] + yellows_s[phase]):
                second = (starts_s[phase] + into_s) % lights.shape[1]
                colour = colours[phase, link] if into_s < greens_s[phase] else YELLOW
                lights[link, second] = max(lights[link, second], colour)


@jit(fastmath=True)
def _arrivals(
    arriving: np.ndarray, lane: np.void, lanes: np.ndarray, feeds: np.ndarray, clocks: np.ndarray, leaving: np.ndarray
) -> None:
    arriving[:] = lane["flow_veh_s"]
    for feed in feeds[lane["first_feed"] : lane["end_feed"]]:
        source = clocks[lanes[feed.lane].signal]
        source_s = source.cycle_s if source.master == clocks[lane["signal"]].master else 0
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
            elif shown[second] == STOP:
                pace = AFTER_STOP
            elif shown[second - 1] <= STOP:
                pace = FIRST_GREEN_SECOND
            elif shown[second - 2] <= STOP:
                pace = SECOND_GREEN_SECOND
            if opposed and (shown[second] == YIELD or shown[second] == STOP):
                against_veh_s = 0.0
                for number in range(turn.first_foe, turn.end_foe):
                    foe = turns[foes[number]]
                    if lights[foe.link, second] == PRIORITY:
                        against_veh_s += leaving[foe.lane, second] * lanes[foe.lane].flow_veh_s * foe.share
                if shown[second] == STOP:
                    pace *= max(0.01, _gap_share(3600 * against_veh_s, STANDING_GAP_S))
                else:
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
def _flared(capacity: np.ndarray, lane: np.void) -> None:
    """Once the vehicles that stood abreast of the bays have left, a lane gets only its share of the road behind."""
    most_veh_s, abreast_veh = lane["flare_share"] * capacity.max(), lane["flare_veh"]
    for lap in range(2):
        for second in range(len(capacity)):
            rate = min(capacity[second], most_veh_s + abreast_veh * (1 - lane["flare_share"]))
            abreast_veh = min(abreast_veh + (most_veh_s - rate) / (1 - lane["flare_share"]), lane["flare_veh"])
            if lap:
                capacity[second] = rate


@jit(fastmath=True)
def _queue(
    lane: np.void,
    arriving: np.ndarray,
    capacity: np.ndarray,
    reserve_veh_s: float,
    leaving: np.ndarray,
    period_s: float,
    responsive: int,
) -> tuple:
    """Delay per vehicle, and its penalty for stops and spilling back. `leaving` gets the departures, of mean 1."""
    flow_veh_s, usual_veh_s = lane["flow_veh_s"], max(capacity.mean(), 1e-4)
    capacity_veh_s = max(usual_veh_s + reserve_veh_s - UNUSED_VEH / len(arriving), 0.5 * usual_veh_s)
    load = flow_veh_s / capacity_veh_s
    randomness = 8 * RANDOMNESS * load / (capacity_veh_s * period_s)
    if responsive:  # greens follow the queues, until they reach their maximum
        randomness *= min(1.0, FREE_RANDOMNESS + 2 * (1 - FREE_RANDOMNESS) * max(0.0, load - 0.5))
    overflow_s = period_s / 4 * (load - 1 + math.sqrt((load - 1) ** 2 + randomness))
    served = min(1.0, 0.99 * usual_veh_s / flow_veh_s)
    # A standing overflow leaves less room, but is not charged for twice.
    room_veh = max(lane["storage_veh"] - overflow_s * capacity_veh_s, 0.5 * lane["storage_veh"])
    queue = waited = stopped = spilled = 0.0
    for _ in range(2):
        waited = stopped = spilled = 0.0
        for second in range(len(arriving)):
            come = arriving[second] * served
            gone = min(queue + come, capacity[second])
            queue += come - gone
            leaving[second] = gone / (flow_veh_s * served)
            waited += queue + gone * max(0.0, min(1 / (capacity[second] + 1e-9) - FREE_HEADWAY_S, LONGEST_GAP_WAIT_S))
            stopped += min(come, queue)
            spilled += max(0.0, queue - room_veh)
    vehicles = flow_veh_s * served * len(arriving)
    return (waited + STOP_S * stopped) / vehicles + overflow_s, (
        STOP_COST_S * stopped + SPILLBACK_WEIGHT * spilled
    ) / vehicles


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
    clocks: np.ndarray,
    lights: np.ndarray,
    reserves_s: np.ndarray,
    leaving: np.ndarray,
    delay_s: np.ndarray,
) -> float:
    """Work out these signals' lanes in turn, and return their cost in vehicles delayed. A cycle of 0 is untimed."""
    cost = 0.0
    for signal in signals:
        cycle_s, first, end = clocks[signal].cycle_s, first_lanes[signal], first_lanes[signal + 1]
        if not cycle_s:
            continue
        arriving, capacity, costs = np.empty((end - first, cycle_s)), np.empty(cycle_s), np.zeros(end - first)
        # Turns that give way can only be worked out once the streams against them are known.
        for opposed in (False, True):
            for number in range(first, end):
                lane = lanes[number]
                if not opposed:
                    _arrivals(arriving[number - first], lane, lanes, feeds, clocks, leaving)
                elif turns[lane.first_turn].first_foe == turns[lane.end_turn - 1].end_foe:
                    continue
                _capacity(capacity, lane, lanes, turns, foes, lights[signal], leaving, opposed)
                if lane.flare_share < 1:
                    _flared(capacity, lane)
                capacity *= efficiency[number]
                reserve_veh_s = 0.0
                for turn in turns[lane.first_turn : lane.end_turn]:
                    reserve_veh_s += turn.share * reserves_s[signal, turn.link] / turn.headway_s
                reserve_veh_s *= efficiency[number] * min(lane.flare_share, 1) / cycle_s
                delay_s[number], penalty_s = _queue(
                    lane,
                    arriving[number - first],
                    capacity,
                    reserve_veh_s,
                    leaving[number],
                    period_s,
                    clocks[signal].responsive,
                )
                over_veh = max(0.0, delay_s[number] - lane.ceiling_s) * max(lane.flow_veh_s, LEAST_VOICE_VEH_S)
                lost_veh = (delay_s[number] + penalty_s) * lane.flow_veh_s * lane.weight
                costs[number - first] = lost_veh + SACRIFICE_WEIGHT * over_veh
        cost += costs.sum()
    return cost
