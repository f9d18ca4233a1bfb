"""Car-following formulas. Defaults are the literature's values; each bound is a range that drivers plausibly span."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from signalctl.driving.motion import State
from signalctl.driving.rollout import Driver


def _parameter(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"bounds": (low, high)})


@dataclass(frozen=True)
class Formula:
    """A driver without memory. Parameters may be arrays, so that one rollout tries a whole population."""

    def acceleration(self, now: State) -> np.ndarray:
        raise NotImplementedError

    def take_over(self, history: State) -> Driver:
        return self.acceleration


@dataclass(frozen=True)
class SpeedMatching(Formula):
    """Close the speed difference in one second. Nothing is fitted: this is the score to beat."""

    def acceleration(self, now: State) -> np.ndarray:
        return now.relative_speed


@dataclass(frozen=True)
class IDM(Formula):
    """The intelligent driver model (Treiber, Hennecke and Helbing 2000)."""

    desired_speed_mps: float = _parameter(33.33, 10, 45)
    time_gap_s: float = _parameter(1.6, 0.5, 3)
    min_gap_m: float = _parameter(2.0, 1, 6)
    acceleration_mps2: float = _parameter(0.73, 0.3, 3)
    deceleration_mps2: float = _parameter(1.67, 0.5, 4)

    def acceleration(self, now: State) -> np.ndarray:
        approach_s = now.relative_speed / (2 * np.sqrt(self.acceleration_mps2 * self.deceleration_mps2))
        wanted_gap = self.min_gap_m + (now.speed * (self.time_gap_s - approach_s)).clip(min=0)
        free_road = np.square(np.square(now.speed / self.desired_speed_mps))
        return self.acceleration_mps2 * (1 - free_road - np.square(wanted_gap / now.gap.clip(min=0.01)))


@dataclass(frozen=True)
class GHR(Formula):
    """Gazis, Herman and Rothery (1961), without a reaction delay. The defaults are their 1959 special case."""

    sensitivity: float = _parameter(8.0, 0.05, 20)
    speed_exponent: float = _parameter(0.0, 0, 2)
    gap_exponent: float = _parameter(1.0, 0, 3)

    def acceleration(self, now: State) -> np.ndarray:
        response = now.speed.clip(min=0.1) ** self.speed_exponent / now.gap.clip(min=0.01) ** self.gap_exponent
        return self.sensitivity * response * now.relative_speed


@dataclass(frozen=True)
class FVDM(Formula):
    """The full velocity difference model (Jiang, Wu and Zhu 2001)."""

    gap_gain_per_s: float = _parameter(0.41, 0.02, 2)
    speed_gain_per_s: float = _parameter(0.5, 0, 3)
    middle_speed_mps: float = _parameter(6.75, 0, 20)
    speed_range_mps: float = _parameter(7.91, 2, 25)
    steepness_per_m: float = _parameter(0.13, 0.01, 0.5)
    offset: float = _parameter(1.57, 0, 4)

    def acceleration(self, now: State) -> np.ndarray:
        optimal = self.middle_speed_mps + self.speed_range_mps * np.tanh(self.steepness_per_m * now.gap - self.offset)
        leader_in_sight = now.gap <= 100
        return (
            self.gap_gain_per_s * (optimal - now.speed) + self.speed_gain_per_s * now.relative_speed * leader_in_sight
        )


@dataclass(frozen=True)
class Gipps(Formula):
    """Gipps (1981): the lower of a free and a safe speed, approached over one reaction time."""

    acceleration_mps2: float = _parameter(1.7, 0.3, 3)
    deceleration_mps2: float = _parameter(3.4, 1, 6)
    leader_deceleration_mps2: float = _parameter(3.2, 1, 6)
    desired_speed_mps: float = _parameter(20.0, 10, 45)
    reaction_s: float = _parameter(0.667, 0.3, 2.5)
    min_gap_m: float = _parameter(1.5, 1, 6)

    def acceleration(self, now: State) -> np.ndarray:
        share = now.speed / self.desired_speed_mps
        free = now.speed + 2.5 * self.acceleration_mps2 * self.reaction_s * (1 - share) * np.sqrt(0.025 + share)
        shed = self.deceleration_mps2 * self.reaction_s
        room = 2 * (now.gap - self.min_gap_m) - now.speed * self.reaction_s
        room = room + now.leader_speed**2 / self.leader_deceleration_mps2
        safe = np.sqrt((shed**2 + self.deceleration_mps2 * room).clip(min=0)) - shed
        return (np.minimum(free, safe).clip(min=0) - now.speed) / self.reaction_s


FORMULAS: dict[str, type[Formula]] = {
    "speed-matching": SpeedMatching,
    "idm": IDM,
    "ghr": GHR,
    "fvdm": FVDM,
    "gipps": Gipps,
}
