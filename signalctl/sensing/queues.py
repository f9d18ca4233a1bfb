"""A lane's queue and arrivals, from the vehicles that are tracked and those that no advance loop saw. Compiled."""

import numpy as np

from signalctl.compiled import fast_kernel
from signalctl.sensing.driver import FOLLOWING_M, can_stop, travel_s
from signalctl.sensing.records import HORIZON, LEAST_CHANCE, QUEUED_M_S, SATURATION_VEH_S

STRAY_GROWTH = 1.3  # over their measured rate, which a lane that gets too little green holds down
STRAYS_KEPT = 0.5  # per tick of an empty stop-line loop
PLATOON_GAP_S = 3.0
MOST_OVERFLOW = 40.0


@fast_kernel
def sum_up(
    tick_s: float, lane: np.void, offset: int, count: int, tracks: np.ndarray, guesses: np.ndarray, due: np.ndarray
) -> None:
    """`due` gets the arrivals of each coming tick."""
    if lane["approaching"]:
        due[:] = 0
    if not lane["failed"]:
        # None can hide behind a queue that ends on the loop.
        hides = lane["present"] and (not lane["covering"] or (lane["covering"] + 1) * FOLLOWING_M > lane["loop_m"])
        lane["strays"] += STRAY_GROWTH * lane["stray_rate"] * hides
        lane["strays"] *= (STRAYS_KEPT if lane["gap_s"] else 1.0) * (lane["strays"] > 1e-4)
    queue, approaching, unstoppable, near, last_s = lane["strays"], 0.0, 0.0, 0.0, 0.0
    for at in range(count):
        guess, cruise_m_s = guesses[at, offset], tracks[at].cruise_m_s
        near += guess.chance * (guess.distance_m < 2 * FOLLOWING_M)
        if guess.chance < LEAST_CHANCE / 2 or guess.distance_m < 0:
            continue
        due_s = travel_s(guess.distance_m, guess.speed_m_s, cruise_m_s)
        slow = min(max(0.5 + (min(QUEUED_M_S, 0.6 * cruise_m_s) - guess.speed_m_s) / 2, 0.0), 1.0)
        queue += guess.chance * slow
        approaching += guess.chance * (1 - slow)
        unstoppable += guess.chance * (not can_stop(guess))
        if slow or due_s < last_s + PLATOON_GAP_S:
            last_s += guess.chance * (max(due_s, last_s + slow / SATURATION_VEH_S) - last_s)
        slot = min(max(due_s / tick_s - 0.5, 0.0), HORIZON - 1.001)
        due[int(slot)] += guess.chance * (1 - slow) * (1 - slot % 1)
        due[int(slot) + 1] += guess.chance * (1 - slow) * (slot % 1)
    if lane["present"] and not lane["covering"] and not lane["failed"] and lane["waiting_s"] > 1:
        queue += max(0.0, 1 - near)  # It stands on a loop behind a lane too short for it.
    lane["queue"], lane["approaching"] = min(queue, lane["storage"]), approaching
    lane["unstoppable"], lane["clears_in_s"] = unstoppable, last_s
    # While a queue stands on the advance loop, the part beyond it grows at about the lane's usual rate.
    covered = min(lane["covered"], 1.0)
    beyond = lane["overflow"] + covered * max(0.15, STRAY_GROWTH * lane["arrival_rate"]) - lane["announced"]
    lane["overflow"] = min(max(beyond, covered), MOST_OVERFLOW) if covered > 0.01 else 0.0
