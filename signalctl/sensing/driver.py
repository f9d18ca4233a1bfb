"""How the tracker expects vehicles to move: a safe-speed follower (Krauss 1998) that stops for red. Compiled."""

import numpy as np

from signalctl.compiled import fast_kernel

ACCELERATION_M_S2 = 1.9
BRAKING_M_S2 = 4.5
REACTION_S = 1.1
FOLLOWING_M = 7.0  # front to front in a queue; these four were fitted to true positions
STOPS_AT_M = 1.0
OPEN_ROAD_M = 10.0


@fast_kernel
def travel_s(distance_m: float, speed_m_s: float, cruise_m_s: float) -> float:
    """On an open road."""
    lacking_m_s = max(0.0, cruise_m_s - speed_m_s)
    if 2 * ACCELERATION_M_S2 * distance_m < cruise_m_s**2 - speed_m_s**2:
        return (np.sqrt(speed_m_s**2 + 2 * ACCELERATION_M_S2 * distance_m) - speed_m_s) / ACCELERATION_M_S2
    return (distance_m + lacking_m_s**2 / (2 * ACCELERATION_M_S2)) / cruise_m_s


@fast_kernel
def _safe_m_s(gap_m: float, ahead_m_s: float) -> float:
    reaction_m_s = BRAKING_M_S2 * REACTION_S
    return np.sqrt(reaction_m_s**2 + ahead_m_s**2 + 2 * BRAKING_M_S2 * max(0.0, gap_m)) - reaction_m_s


@fast_kernel
def can_stop(guess: np.void) -> bool:
    return guess["speed_m_s"] * (guess["speed_m_s"] / (2 * BRAKING_M_S2) - 0.5) <= guess["distance_m"]


@fast_kernel
def drive(tick_s: float, lane: np.void, offset: int, count: int, tracks: np.ndarray, guesses: np.ndarray) -> None:
    """Move one lane's guesses on by a tick. Each follows a blend of those ahead, by their chances."""
    ahead_m, ahead_m_s = -OPEN_ROAD_M, lane["speed_limit_m_s"]
    for at in range(count):
        guess, track = guesses[at, offset], tracks[at]
        if not guess.chance:
            continue
        speed_m_s = min(guess.speed_m_s + ACCELERATION_M_S2 * tick_s, track.cruise_m_s)
        following_m_s = _safe_m_s(guess.distance_m - ahead_m, ahead_m_s)
        if following_m_s < speed_m_s and ahead_m > 0:
            guess.hindered |= following_m_s < speed_m_s - 1
            speed_m_s = max(following_m_s, guess.speed_m_s - BRAKING_M_S2 * tick_s)
        if not lane["green"] and can_stop(guess):
            speed_m_s = min(speed_m_s, max(0.0, guess.distance_m - STOPS_AT_M) / tick_s)
            speed_m_s = min(speed_m_s, _safe_m_s(guess.distance_m - STOPS_AT_M, 0.0) + 1)
            ahead_m, ahead_m_s = max(ahead_m, STOPS_AT_M), ahead_m_s * (ahead_m > STOPS_AT_M)
        ahead_m += guess.chance * (max(guess.distance_m, ahead_m) + FOLLOWING_M - ahead_m)
        ahead_m_s += guess.chance * (guess.speed_m_s - ahead_m_s)
        guess.speed_m_s = speed_m_s
        guess.distance_m -= speed_m_s * tick_s
