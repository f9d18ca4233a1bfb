"""Every vehicle, followed from its advance loop to the stop line. Compiled.

Its lane is not known until it gets there, so it has a guess in each lane: a chance, and the place that a driver in
that lane would have reached, behind the other guesses and before the light. A vehicle that enters a stop-line loop
is the likeliest guess near it. A guess that should have reached an empty loop loses its chance to the others. What
becomes of its vehicles teaches each advance loop their lanes and their pace.
"""

import numpy as np

from signalctl.compiled import fast_kernel
from signalctl.sensing.driver import ACCELERATION_M_S2, FOLLOWING_M, STOPS_AT_M, drive
from signalctl.sensing.queues import sum_up
from signalctl.sensing.records import HORIZON, LEAST_CHANCE, RATE_MEMORY, SATURATION_VEH_S, VEHICLE_M

FREE_SPEED = 0.7  # of a loop's usual reading; a slower vehicle is gathering speed, and says nothing of its driver
OWN_SPEED = 0.7  # the part of a driver's lead over the usual speed that lasts to the stop line
PRIOR_VEH = 4.0  # the weight of the first guess at an advance loop's lanes
REMEMBERED_VEH = 100.0
LEAST_ELSEWHERE = 0.03  # the chance of having turned off, however straight the road
GIVEN_UP = 0.75  # the chance of having turned off at which a track is dropped
OVERDUE_KEPT = 0.35  # of its chance per tick, by a guess that should have reached an empty loop
GIVING_WAY_KEPT = 0.85  # the same, for a vehicle that may be waiting for a gap
QUEUED_EVIDENCE = 0.3  # in a queue, any vehicle may pass for any other
STRAY_FOLLOWS = 0.8  # the chance of another behind a stray, on a lane that has only strays
NEAR_M = 6.0  # a guess is overdue from here, if the stop-line loop is shorter
PLACE_ERROR_M = 9.0  # the usual error of a guess
LEAST_MATCH = 0.004  # a vehicle that no guess fits better is a stray
STRAY_MATCH = 0.2  # more, where strays are expected
SHARED_ERROR = 0.4  # of a guess's error, for the queue behind it
RECALL_VEH_S = 0.06  # the least demand assumed on a lane that has lost its stop-line loop


@fast_kernel
def follow(
    tick_s: float,
    loops: np.ndarray,
    lanes: np.ndarray,
    approaches: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
    all_tracks: np.ndarray,
    all_guesses: np.ndarray,
    arrivals: np.ndarray,
) -> None:
    """An approach's tracks are kept nearest first. Fills in each lane's queue and `arrivals`."""
    for approach in approaches:
        own = lanes[approach.first_lane : approach.first_lane + approach.lanes]
        tracks, guesses = all_tracks[approach.first_track :], all_guesses[approach.first_track :]
        for offset in range(approach.lanes):
            if approach.tracks:
                drive(tick_s, own[offset], offset, approach.tracks, tracks, guesses)
            if own[offset].failed:
                _recall(own[offset], offset, approach.tracks, guesses)
            elif approach.tracks or own[offset].present or own[offset].count:
                _meet_stop_loop(approach, own[offset], offset, tracks, guesses, advances, shares)
        _give_up(approach, own, tracks, guesses, advances, shares)
        approach.announced = 0.0
    for number in range(len(advances)):
        loop, approach = loops[advances[number].loop], approaches[advances[number].approach]
        if loop.count or advances[number].covered:
            own = lanes[approach.first_lane : approach.first_lane + approach.lanes]
            tracks, guesses = all_tracks[approach.first_track :], all_guesses[approach.first_track :]
            _announce(loop, number, approach, own, tracks, guesses, advances, shares)
    for approach in approaches:
        tracks, guesses = all_tracks[approach.first_track :], all_guesses[approach.first_track :]
        approach.queue, approach.load, approach.rate, approach.green = 0.0, 0.0, 0.0, 0.0
        for number in range(approach.first_lane, approach.first_lane + approach.lanes):
            lane = lanes[number]
            sum_up(tick_s, lane, number - approach.first_lane, approach.tracks, tracks, guesses, arrivals[number])
            approach.queue += lane.queue + lane.overflow
            approach.load += lane.queue + lane.overflow + lane.approaching
            approach.rate += lane.arrival_rate
            approach.green += (lane.green_in_s < HORIZON) / approach.lanes


@fast_kernel
def _meet_stop_loop(
    approach: np.void,
    lane: np.void,
    offset: int,
    tracks: np.ndarray,
    guesses: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
) -> None:
    """Make the guesses agree with the vehicles that entered, left and stayed on the lane's loop."""
    held = 0
    for at in range(approach["tracks"]):
        held += tracks[at].lane == offset
    for _ in range(lane["covering"] + int(lane["count"]) - held):
        _match(approach, lane, offset, tracks, guesses, advances, shares)
        held += 1
    at, least_m, limit_m = 0, STOPS_AT_M, max(lane["loop_m"], NEAR_M)
    while at < approach["tracks"]:
        guess = guesses[at, offset]
        if tracks[at].lane == offset:
            if held > lane["covering"]:
                held -= 1
                _remove(approach, at, tracks, guesses)
                continue
            if guess.distance_m < least_m - FOLLOWING_M + 1 or (lane["stalled_s"] > 2 and guess.distance_m < least_m):
                guess.distance_m, guess.speed_m_s = least_m, 0.0
            least_m = max(least_m, guess.distance_m) + FOLLOWING_M
        elif guess.chance and guess.distance_m < limit_m:
            guess.late_m += limit_m - guess.distance_m
            guess.distance_m = limit_m
            if not lane["present"]:
                guess.chance *= tracks[at].overdue_kept
        at += 1


@fast_kernel
def _match(
    approach: np.void,
    lane: np.void,
    offset: int,
    tracks: np.ndarray,
    guesses: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
) -> None:
    """Find the track of a vehicle that has entered the stop-line loop, or give it one."""
    found, best, front = -1, LEAST_MATCH + STRAY_MATCH * (min(lane["strays"], 1.0) + lane["stray_rate"]), 0
    for at in range(approach["tracks"]):
        if tracks[at].lane >= 0:
            front = at + 1
            continue
        error = max(0.0, guesses[at, offset].distance_m - lane["loop_m"]) / PLACE_ERROR_M
        fit = max(guesses[at, offset].chance, 2 * LEAST_CHANCE) / (1 + error**2) ** 1.5
        if fit > best:
            found, best = at, fit
    if found >= 0:
        speed_m_s = max(guesses[found, offset].speed_m_s, ACCELERATION_M_S2)
    else:
        lane["stray_rate"] += 1 / RATE_MEMORY
        another = STRAY_FOLLOWS * min(1.0, lane["stray_rate"] / (lane["arrival_rate"] + 0.01))
        lane["strays"] = max(another, lane["strays"] - 1)
        speed_m_s = lane["speed_limit_m_s"] / 2
    distance_m = lane["loop_m"] - speed_m_s * min(lane["entered_s"], 1.0)
    cruise_m_s = lane["speed_limit_m_s"]
    if found >= 0:
        track, guess = tracks[found], guesses[found, offset]
        error_m, cruise_m_s = guess.distance_m - guess.late_m - distance_m, track.cruise_m_s
        advance = advances[track.advance]
        _learn_fate(advance, True, guess.hindered)
        for other in range(approach["lanes"]):
            share = shares[advance.first_share + other]
            share.seen += (other == offset) - share.seen / REMEMBERED_VEH
        if guess.hindered:
            for at in range(found + 1, approach["tracks"]):
                behind = guesses[at, offset]
                behind.distance_m -= SHARED_ERROR * max(0.0, guess.distance_m - distance_m) * behind.hindered
        else:
            advance.timed += 1
            correction = min(max(error_m / advance.distance_m, -0.25), 0.25) * max(0.03, 1 / (advance.timed + 2))
            advance.pace = min(max(advance.pace + correction, 0.5), 1.5)
        _remove(approach, found, tracks, guesses)
    front = _insert(approach, front, tracks, guesses)
    tracks[front].advance, tracks[front].lane, tracks[front].cruise_m_s = -1, offset, cruise_m_s
    guess = guesses[front, offset]
    guess.chance, guess.distance_m, guess.speed_m_s = 1.0, distance_m, speed_m_s


@fast_kernel
def _recall(lane: np.void, offset: int, count: int, guesses: np.ndarray) -> None:
    """Without a stop-line loop: assume that vehicles keep coming, and that those who get green go."""
    lane["strays"] += max(0.0, RECALL_VEH_S - lane["announced_rate"])
    lane["count"] = min(lane["strays"], SATURATION_VEH_S * lane["green"]) if lane["green_s"] > 1 else 0.0
    lane["strays"] -= lane["count"]
    waiting = lane["strays"]
    for at in range(count):
        guess = guesses[at, offset]
        if guess.distance_m < -STOPS_AT_M:
            lane["count"] += guess.chance
            guess.chance = 0.0
        waiting += guess.chance * (guess.distance_m < FOLLOWING_M)
    lane["present"] = waiting >= 0.5
    lane["occupancy"] = 1.0 if lane["present"] else 0.0


@fast_kernel
def _give_up(
    approach: np.void,
    lanes: np.ndarray,
    tracks: np.ndarray,
    guesses: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
) -> None:
    """Bring each track's chances back to a sum of 1, and drop those that have left by another way."""
    for at in range(approach["tracks"] - 1, -1, -1):
        track, total, overdue, passed, hindered = tracks[at], 0.0, False, False, False
        for offset in range(len(lanes)):
            total += guesses[at, offset].chance
            overdue |= guesses[at, offset].late_m > track.cruise_m_s
            hindered |= guesses[at, offset].hindered and guesses[at, offset].chance > LEAST_CHANCE
            passed |= lanes[offset].failed and guesses[at, offset].distance_m < -STOPS_AT_M
        if track.lane >= 0:
            if not total:
                _remove(approach, at, tracks, guesses)
            continue
        if passed:
            # No loop can say that it did not, so the other lanes gain nothing by it.
            track.elsewhere = 1 - total
        total += track.elsewhere
        track.elsewhere /= total
        for offset in range(len(lanes)):
            guesses[at, offset].chance /= total
        if track.elsewhere > GIVEN_UP and (overdue or passed):
            advance = advances[track.advance]
            if not passed:
                _learn_fate(advance, False, hindered)
            for offset in range(len(lanes)):
                lanes[offset].missing += shares[advance.first_share + offset].prior ** 2
            _remove(approach, at, tracks, guesses)


@fast_kernel
def _learn_fate(advance: np.void, came: bool, queued: bool) -> None:
    weight = QUEUED_EVIDENCE if queued else 1.0
    advance["came"] += weight * (came - advance["came"] / REMEMBERED_VEH)
    advance["missed"] += weight * (1 - came - advance["missed"] / REMEMBERED_VEH)


@fast_kernel
def _announce(
    loop: np.void,
    number: int,
    approach: np.void,
    lanes: np.ndarray,
    tracks: np.ndarray,
    guesses: np.ndarray,
    advances: np.ndarray,
    shares: np.ndarray,
) -> None:
    """Start a track for each vehicle that left an advance loop, and share out any queue that stands on it."""
    advance = advances[number]
    own = shares[advance.first_share : advance.first_share + len(lanes)]
    total = filled = 1e-9
    for offset in range(len(lanes)):
        total += own[offset].seen + PRIOR_VEH * own[offset].prior
        filled += (own[offset].seen + PRIOR_VEH * own[offset].prior) * _fullness(lanes[offset])
    coming = advance.came / (advance.came + advance.missed)
    lead = min(loop["speed_m_s"] / advance.usual_m_s - 1, 1 - FREE_SPEED)
    free = loop["count"] and lead > FREE_SPEED - 1
    advance.usual_m_s *= 1 + 0.05 * lead * free
    cruise_m_s = advance.cruise_m_s * advance.pace * (1 + OWN_SPEED * lead * free)
    speed_m_s = min(cruise_m_s, loop["speed_m_s"])
    distance_m = advance.distance_m - VEHICLE_M - speed_m_s * loop["left_s"]
    place = approach["tracks"]
    while (
        place
        and tracks[place - 1].lane < 0
        and advances[tracks[place - 1].advance].distance_m > distance_m + 2 * FOLLOWING_M
    ):
        if guesses[place - 1, 0].distance_m < distance_m:
            break
        place -= 1
    for _ in range(loop["count"]):
        place = _insert(approach, place, tracks, guesses)
        track = tracks[place]
        track.advance, track.lane, track.cruise_m_s, track.elsewhere = number, -1, cruise_m_s, 1 + LEAST_ELSEWHERE
        track.overdue_kept = GIVING_WAY_KEPT if advance.gives_way else OVERDUE_KEPT
    approach["announced"] += loop["count"]
    for offset in range(len(lanes)):
        lane, share = lanes[offset], own[offset]
        chance = share.prior if lane.failed else coming * (share.seen + PRIOR_VEH * share.prior) / total
        lane.announced += chance * loop["count"]
        if advance.gives_way:
            # Any lane's queue can block the mouth of a side street.
            lane.covered += advance.covered * (lane.queue > 0.5)
        else:
            lane.covered += chance * advance.covered * _fullness(lane) * total / filled
        for at in range(place, min(place + loop["count"], approach["tracks"])):
            guess = guesses[at, offset]
            guess.chance, guess.distance_m, guess.speed_m_s = max(chance, LEAST_CHANCE), distance_m, speed_m_s
            tracks[at].elsewhere = max(LEAST_ELSEWHERE, tracks[at].elsewhere - chance)


@fast_kernel
def _fullness(lane: np.void) -> float:
    """A queue that reaches an advance loop begins in a lane that is full."""
    return (0.2 + lane["queue"] + lane["approaching"]) ** 2 + lane["failed"] * lane["storage"] ** 2


@fast_kernel
def _insert(approach: np.void, place: int, tracks: np.ndarray, guesses: np.ndarray) -> int:
    """An empty track at `place`, or as near it as there is room. A full approach forgets its farthest vehicle."""
    approach["tracks"] = min(approach["tracks"] + 1, approach["capacity"])
    place = min(place, approach["tracks"] - 1)
    for at in range(approach["tracks"] - 1, place, -1):
        _copy(at - 1, at, approach["lanes"], tracks, guesses)
    for offset in range(approach["lanes"]):
        guess = guesses[place, offset]
        guess.chance, guess.distance_m, guess.late_m, guess.hindered = 0.0, 0.0, 0.0, False
    return place


@fast_kernel
def _remove(approach: np.void, place: int, tracks: np.ndarray, guesses: np.ndarray) -> None:
    approach["tracks"] -= 1
    for at in range(place, approach["tracks"]):
        _copy(at + 1, at, approach["lanes"], tracks, guesses)


@fast_kernel
def _copy(source: int, target: int, lanes: int, tracks: np.ndarray, guesses: np.ndarray) -> None:
    tracks[target] = tracks[source]
    for offset in range(lanes):
        guesses[target, offset] = guesses[source, offset]
