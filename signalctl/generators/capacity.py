"""How full a junction is: a critical-lane estimate of its degree of saturation, with constants that suit SUMO."""

from collections.abc import Mapping
from typing import NamedTuple

from signalctl.design import capacity
from signalctl.design.stages import Signal, Stage
from signalctl.design.streets import Movement, Stream, conflict

DISCHARGE_SPEED_M_S = {"straight": 11.0, "left": 7.0, "right": 6.0, "back": 3.5}
START_UP_LOSS_S = 1.0
MIN_GREEN_S, MIN_WALK_S = 6, 8
# Yielding to this many vehicles an hour cuts a turn's capacity to 1/e. Some always get away as the green ends.
OPPOSING_PER_HOUR, PEDESTRIANS_AS_VEHICLES, LEAST_SHARE = 340, 100, 0.1
LANES_EXPONENT = 0.7  # vehicles side by side leave more gaps than the same number in single file
SUFFICIENT_POCKET_M = 50

Flows = Mapping[Movement, float]  # vehicles per hour


class Following(NamedTuple):
    """The mean vehicle in a discharging queue."""

    time_gap_s: float
    spacing_m: float  # front to front at a standstill

    def lane_per_hour(self, movement: Movement) -> float:
        speed_m_s = min(DISCHARGE_SPEED_M_S[movement.turn], 0.9 * movement.source.speed_m_s)
        return 3600 / (self.time_gap_s + self.spacing_m / speed_m_s)


def yielding_share(movement: Movement, opposing: list[Stream], flows: Flows) -> float:
    """What is left of a movement's capacity when it yields to those of `opposing` that it meets."""
    per_hour = sum(
        flows[other] / len(other.lanes) ** LANES_EXPONENT if isinstance(other, Movement) else PEDESTRIANS_AS_VEHICLES
        for other in opposing
        if conflict(movement, other)
    )
    return max(LEAST_SHARE, capacity.gap_share(per_hour, 3600 / OPPOSING_PER_HOUR))


def best_split(signal: Signal, cycle_s: int, flows: Flows, following: Following) -> tuple[list[float], float]:
    """The greens that even out a cycle's load, and the degree of saturation of the fullest lane under them.

    The cycle is stretched where its clearances and minimum greens would leave little to share.
    """
    stages, movements = signal.stages, signal.movements
    changes = signal.changes()
    least_s = [_least_green_s(signal, letters) for letters in stages]
    fixed_s = sum(least_s) + sum(phase.duration_s for change in changes for phase in change)
    spare_s = max(cycle_s - fixed_s, 20)
    shares = {movement: [_share(movement, letters, flows) for letters in stages] for movement in movements}
    # A movement also flows in the phases between stages while it stays green.
    extra_s = {
        movement: sum(
            share * (sum(p.duration_s for p in change if p.letters.get(movement, "r") in "Gg") - START_UP_LOSS_S)
            for share, change in zip(shares[movement], changes, strict=True)
        )
        for movement in movements
    }
    need_s = {m: flows[m] / following.lane_per_hour(m) * (fixed_s + spare_s) for m in movements}
    blocking = {movement: _blocking(movement) for movement in movements}
    weights = [1.0] * len(stages)
    for _ in range(12):
        greens_s = [least + spare_s * weight / sum(weights) for least, weight in zip(least_s, weights, strict=True)]
        own = {
            m: need_s[m] / (extra_s[m] + sum(share * green for share, green in zip(shares[m], greens_s, strict=True)))
            for m in movements
        }
        full = {m: sum(own[other] * part for other, part in blocking[m]) for m in movements}
        for number in range(len(stages)):
            weights[number] *= max(0.01, *(full[m] * shares[m][number] / max(shares[m]) for m in movements)) ** 0.8
    return greens_s, max(full.values())


def _least_green_s(signal: Signal, letters: Stage) -> int:
    walks = any(crossing in letters for crossing in signal.crossings)
    return max(signal.min_green_s or 0, MIN_WALK_S if walks else MIN_GREEN_S)


def _share(movement: Movement, letters: Stage, flows: Flows) -> float:
    if letters.get(movement) != "g":
        return float(movement in letters)
    return yielding_share(movement, [other for other in letters if letters[other] == "G"], flows)


def _blocking(movement: Movement) -> list[tuple[Movement, float]]:
    """The part of each movement's load that falls on one of this movement's lanes. A short pocket overflows."""
    road, lanes = movement.source, set(movement.lanes)
    pocket_m = min((p.length_m for p in road.pieces if p.adds_left or p.adds_right), default=SUFFICIENT_POCKET_M)
    overflow = 0.6 * max(0, 1 - pocket_m / SUFFICIENT_POCKET_M) if movement.turn == "straight" else 0
    usable = min(len(lanes), movement.target.lanes)
    return [(other, (1 if lanes.issuperset(other.lanes) else overflow) / usable) for other in road.movements]
