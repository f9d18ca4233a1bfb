"""What neighbouring signals tell each other: the vehicles that one sends, and the room that the next has. Compiled."""

import numpy as np

from signalctl.compiled import fast_kernel
from signalctl.sensing.driver import travel_s
from signalctl.sensing.records import HORIZON

MEMORY = 64  # ticks of departures, and of the arrivals that they will make
PRIOR_VEH = 5.0  # the weight of the first guess at a route's share
REMEMBERED_VEH = 200.0
UNEXPLAINED_VEH_S = 0.005
FORECAST_S = 14
GREEN_LASTS = 0.95  # per tick
DISCHARGE_VEH_S = 0.6  # over saturation, so that moving vehicles are not held back
LEAVING_M_S = 7.0
BLOCKING_SHARE = 0.25  # of a lane's vehicles; if so many cannot leave it, none can
MOST_COLLATERAL = 2.0


@fast_kernel
def pass_on(
    now: int,
    tick_s: float,
    lanes: np.ndarray,
    approaches: np.ndarray,
    routes: np.ndarray,
    departed: np.ndarray,
    sent: np.ndarray,
    coming: np.ndarray,
    arrivals: np.ndarray,
    platoons: np.ndarray,
) -> None:
    """`routes` are in the order of their approaches. `departed` and `sent` are rings, by lane and by approach."""
    for number in range(len(lanes)):
        lane = lanes[number]
        lane.downstream_queue, lane.downstream_fullness, lane.downstream_green = 0.0, 0.0, 0.0
        departed[number, now % MEMORY] = lane.count
    first = 0
    while first < len(routes):
        number, last = routes[first].approach, first + 1
        while last < len(routes) and routes[last].approach == number:
            last += 1
        approach, released, held, feeding = approaches[number], 0.0, 0.0, 0.0
        if approach.announced:
            _credit(now, approach.announced, routes[first:last], departed)
        coming[:] = 0
        for route in routes[first:last]:
            lane = lanes[route.lane]
            lane.downstream_queue += route.share * approach.queue / approach.lanes
            lane.downstream_fullness += route.share * min(1.0, approach.load / route.storage)
            lane.downstream_green += route.share * approach.green
            feeding += lane.arrival_rate * min(1.0, route.share / BLOCKING_SHARE)
            if lane.count:
                _send(now, tick_s, lane, route, sent[number])
            if lane.green_in_s == HORIZON:
                held += route.share * (lane.queue + lane.approaching)
            elif lane.queue + lane.approaching > 0.1:
                released += route.share * lane.queue
                _forecast(tick_s, lane, route, arrivals[route.lane], coming)
        # Nearer than its advance loops, the approach knows better.
        for slot in range(lanes[approach.first_lane].lookahead, HORIZON):
            coming[slot] += sent[number, (now + slot) % MEMORY]
        sent[number, now % MEMORY] = 0
        for at in range(approach.first_lane, approach.first_lane + approach.lanes):
            part = np.float32((lanes[at].arrival_rate + 0.01) / (approach.rate + 0.01 * approach.lanes))
            lanes[at].upstream_queue, lanes[at].upstream_held = part * released, part * held
            lanes[at].collateral = min(max(feeding / (lanes[at].arrival_rate + 0.02) - 1, 0.0), MOST_COLLATERAL)
            for slot in range(HORIZON):
                platoons[at, slot] = part * coming[slot]
        first = last


@fast_kernel
def _send(now: int, tick_s: float, lane: np.void, route: np.void, sent: np.ndarray) -> None:
    due = int(travel_s(route["length_m"], lane["speed_m_s"], route["cruise_m_s"]) / tick_s)
    if due < MEMORY:
        sent[(now + due) % MEMORY] += lane["count"] * route["share"]
    kept = 1 - lane["count"] / REMEMBERED_VEH
    route["share"] = min(1.0, (route["arrived"] + PRIOR_VEH * route["prior"]) / (route["sent"] + PRIOR_VEH))
    route["sent"], route["arrived"] = kept * route["sent"] + lane["count"], kept * route["arrived"]


@fast_kernel
def way_s(route: np.void) -> float:
    """For a vehicle that leaves a queue."""
    return travel_s(route["length_m"], min(route["cruise_m_s"] / 2, LEAVING_M_S), route["cruise_m_s"])


@fast_kernel
def _forecast(tick_s: float, lane: np.void, route: np.void, arrivals: np.ndarray, coming: np.ndarray) -> None:
    """The vehicles that a green, showing or about to, will send if it lasts."""
    way = int(way_s(route) / tick_s)
    waiting, share = lane["queue"], route["share"] * (lane["green"] or 1.0)
    for slot in range(min(lane["green_in_s"] + FORECAST_S, HORIZON - way)):
        waiting += arrivals[slot]
        if slot >= lane["green_in_s"]:
            leaving = min(waiting, DISCHARGE_VEH_S)
            coming[way + slot] += share * leaving
            waiting, share = waiting - leaving, share * GREEN_LASTS


@fast_kernel
def _credit(now: int, vehicles: float, routes: np.ndarray, departed: np.ndarray) -> None:
    """Share the vehicles just announced among the lanes upstream that could have sent them."""
    total = UNEXPLAINED_VEH_S
    for route in routes:
        total += _density(now, route, departed)
    for route in routes:
        route.arrived += vehicles * _density(now, route, departed) / total


@fast_kernel
def _density(now: int, route: np.void, departed: np.ndarray) -> float:
    """The flow that left the route's lane in time to reach the advance loop now, be it fast or from a standstill."""
    soonest, latest = max(0, int(0.8 * route["unseen_s"]) - 1), min(MEMORY, int(1.3 * route["unseen_s"]) + 6)
    vehicles = 0.0
    for ago in range(soonest, latest):
        vehicles += departed[route["lane"], (now - ago) % MEMORY]
    return route["share"] * vehicles / max(1, latest - soonest)
