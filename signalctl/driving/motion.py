"""One lane's kinematics, in SI units. Everything here but the measures takes NumPy arrays or torch tensors."""

from typing import Any, NamedTuple

import numpy as np

Array = Any  # a NumPy array, or a torch tensor while a network trains

STEP_S = 0.1
MAX_ACCELERATION = 3.0  # m/s², either way
AV_REACTION_S = 0.2
HUMAN_REACTION_S = 0.667
STANDSTILL_MARGIN_M = 0.5  # without it, the emergency brake lets a car creep into one that has stopped


class State(NamedTuple):
    """A car behind its leader. In a track, which is a state over time, time is the first axis."""

    gap: Array  # bumper to bumper
    speed: Array
    leader_speed: Array

    @property
    def relative_speed(self) -> Array:
        """Positive while the gap opens."""
        return self.leader_speed - self.speed

    def at(self, index: Any) -> "State":
        return State(self.gap[index], self.speed[index], self.leader_speed[index])


def advance(now: State, acceleration: Array, next_leader_speed: Array, trapezoid: bool = True) -> State:
    """One step on. Without `trapezoid` the gap moves by the new speeds alone, as in Zhu et al. (2020)."""
    speed = (now.speed + acceleration.clip(-MAX_ACCELERATION, MAX_ACCELERATION) * STEP_S).clip(min=0)
    opening = next_leader_speed - speed
    if trapezoid:
        opening = (opening + now.relative_speed) / 2
    return State(now.gap + opening * STEP_S, speed, next_leader_speed)


def with_emergency_brake(
    now: State, acceleration: Array, reaction_s: float, leader_braking: Array = MAX_ACCELERATION
) -> Array:
    """Full braking wherever the car could not otherwise stop behind a leader that brakes to a halt."""
    own_stop_m = now.speed * (reaction_s + now.speed / (2 * MAX_ACCELERATION))
    leader_stop_m = now.leader_speed**2 / (2 * leader_braking)
    too_close = now.gap < STANDSTILL_MARGIN_M + own_stop_m - leader_stop_m
    return acceleration * ~too_close - MAX_ACCELERATION * too_close


def time_to_collision_s(now: State) -> np.ndarray:
    """Infinite unless the gap is closing; zero after a collision."""
    closing = -now.relative_speed
    return np.where(closing > 1e-6, now.gap.clip(min=0) / closing.clip(min=1e-6), np.inf)


def time_gap_s(now: State) -> np.ndarray:
    return now.gap / now.speed.clip(min=0.1)
