"""Webster's cycle and green splits, and the usual clearance times.

A phase's flow ratio is the flow of its busiest lane over that lane's saturation flow.
"""

import math
from collections.abc import Sequence

REACTION_S = 1.0
DECELERATION_MPS2 = 3.0
VEHICLE_LENGTH_M = 6.0


def yellow_s(speed_mps: float) -> float:
    """Time to react and then stop, on a level approach: from 3 to 6 s."""
    return min(max(REACTION_S + speed_mps / (2 * DECELERATION_MPS2), 3.0), 6.0)


def red_clearance_s(path_m: float, speed_mps: float) -> int:
    """Time to clear the junction from the end of yellow, less the next driver's reaction: whole seconds from 1 to 6."""
    return min(max(math.ceil((path_m + VEHICLE_LENGTH_M) / speed_mps - REACTION_S), 1), 6)


def cycle_s(flow_ratios: Sequence[float], lost_s: float, shortest_s: int = 40, longest_s: int = 120) -> int:
    """Webster's cycle of least delay, (1.5 L + 5) / (1 - Y). Demand past capacity gets the longest."""
    spare = 1 - sum(flow_ratios)
    optimum_s = math.ceil((1.5 * lost_s + 5) / spare) if spare > 0 else longest_s
    return max(min(optimum_s, longest_s), shortest_s)


def greens_s(flow_ratios: Sequence[float], total_green_s: int, min_greens_s: Sequence[int]) -> list[int]:
    """Share the green time in proportion to the flow ratios, in whole seconds and with none under its minimum.

    The greens add up to `total_green_s`, or to the minimums if those need more.
    """
    greens = list(min_greens_s)
    for _ in range(total_green_s - sum(greens)):
        # Each second goes to the most saturated phase, or among equals to the shortest.
        neediest = max(range(len(greens)), key=lambda i: (flow_ratios[i] / (greens[i] + 0.5), -greens[i]))
        greens[neediest] += 1
    return greens
