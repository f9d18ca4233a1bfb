"""What an automated vehicle is paid for each step. docs/driving.md says which terms are our own reading."""

from dataclasses import dataclass

import numpy as np

from signalctl.driving.events import Events
from signalctl.driving.motion import MAX_ACCELERATION, STEP_S, time_gap_s, time_to_collision_s
from signalctl.driving.platoon import Platoons

AV_REWARDS = ("selfish", "emi", "md")
COLLISION = -100.0
TTC_THRESHOLD_S = 4.0
LOG_TIME_GAP_MEAN, LOG_TIME_GAP_SD = 0.6058, 0.5060  # of human drivers, from Tang, Xu and Ma (2023)
FOLLOWER_NEAR_S = 3.0
MAX_CHANGE = 2 * MAX_ACCELERATION  # m/s² from one step to the next


@dataclass(frozen=True)
class Reward:
    name: str  # one of AV_REWARDS, or "imitation"
    steady_range: tuple[float, float]  # EMI: the quartiles of human accelerations
    own_weight: float = 0.1  # MD: the cost of each m/s² of the AV's own acceleration ...
    follower_weight: float = 1.0  # ... and of its follower's
    steady_weight: float = 0.0  # EMI: the cost of accelerating, and of reversing, while steady

    @classmethod
    def on(cls, events: Events, name: str, **weights: float) -> "Reward":
        low, high = np.quantile(events.accelerations, [0.25, 0.75])
        return cls(name, (low, high), **weights)

    def __call__(self, platoons: Platoons) -> np.ndarray:
        return self._driving(platoons) + COLLISION * (platoons.car.gap < 0)

    def _driving(self, platoons: Platoons) -> np.ndarray:
        car, now, before = platoons.car, platoons.acceleration, platoons.previous_acceleration
        if self.name == "imitation":
            error = abs(car.gap / platoons.recorded.gap - 1)
            return -np.log(error.clip(min=0.01))
        base = safety(time_to_collision_s(car)) + efficiency(time_gap_s(car))
        comfort = -((platoons.jerk * STEP_S / MAX_CHANGE) ** 2)
        if self.name == "md":
            disturbance = self.own_weight * abs(now) + self.follower_weight * abs(platoons.follower_acceleration)
            return base + comfort - disturbance * (time_gap_s(platoons.follower) < FOLLOWER_NEAR_S)
        if self.name == "emi":
            change = abs(now - before) / MAX_CHANGE
            unrest = abs(now) / MAX_ACCELERATION + (now * before < 0) * change
            steady = (self.steady_range[0] <= before) & (before <= self.steady_range[1])
            return base + np.where(steady, comfort - self.steady_weight * unrest, -change)
        return base + comfort


def safety(ttc_s: np.ndarray) -> np.ndarray:
    return np.log(ttc_s.clip(0.01, TTC_THRESHOLD_S) / TTC_THRESHOLD_S)


def efficiency(gap_s: np.ndarray) -> np.ndarray:
    """How usual this time gap is among human drivers: its log-normal density."""
    positive = gap_s.clip(min=1e-6)
    spread = (np.log(positive) - LOG_TIME_GAP_MEAN) / LOG_TIME_GAP_SD
    return np.where(gap_s > 0, np.exp(-(spread**2) / 2) / (positive * LOG_TIME_GAP_SD * np.sqrt(2 * np.pi)), -1)
