"""Three cars in one lane: a replayed leader, an automated vehicle (AV) and a modelled human (Tang, Xu and Ma 2023)."""

from typing import TYPE_CHECKING

import numpy as np

from signalctl.driving.classical import FORMULAS
from signalctl.driving.motion import AV_REACTION_S, HUMAN_REACTION_S, STEP_S, State, advance, with_emergency_brake

if TYPE_CHECKING:  # it imports pandas, which a simulation's fleet can do without
    from signalctl.driving.events import Events

FOLLOWERS = ("idm", "fvdm", "gipps")
OWN_FEATURES = 5
FEATURES = 7
FEATURE_LIMIT = 5.0


def observe(car: State, acceleration: np.ndarray, follower: State | None = None) -> np.ndarray:
    """What a policy sees, each scaled to about ±1."""
    features = [car.gap / 15 - 1, car.speed / 10 - 1, car.relative_speed / 2, _spacing(car), acceleration / 3]
    if follower is not None:
        features += [_spacing(follower), follower.relative_speed / 2]
    return np.stack(features, -1).clip(-FEATURE_LIMIT, FEATURE_LIMIT).astype(np.float32)


def _spacing(now: State) -> np.ndarray:
    return now.gap / now.speed.clip(min=1) - 1.5


def assumed_follower(speed: np.ndarray) -> State:
    """Where no follower is known: one at the same speed, 1.5 s behind."""
    return State(2 + 1.5 * speed, speed.copy(), speed.copy())


class Platoons:
    """Many such platoons, stepped together. Each replays one event, and waits at its end until it is restarted."""

    def __init__(self, events: "Events", count: int, trapezoid: bool = True) -> None:
        self.events, self.trapezoid = events, trapezoid
        self.car, self.follower = State(*np.zeros((3, count))), State(*np.zeros((3, count)))
        self.acceleration, self.previous_acceleration, self.follower_acceleration = np.zeros((3, count))
        self.row, self.last_row, self.follower_model = np.zeros((3, count), int)
        self.braked = np.zeros(count, bool)
        self._first_rows = events.first_rows
        self._models = [FORMULAS[name]() for name in FOLLOWERS]

    def restart(self, platoons: np.ndarray, events: np.ndarray, follower_model: np.ndarray | int) -> None:
        rows = self._first_rows[events]
        car = self.events.car.at(rows)
        follower = self.events.follower.at(rows) if self.events.follower else assumed_follower(car.speed)
        for target, start in zip((*self.car, *self.follower), (*car, *follower), strict=True):
            target[platoons] = start
        self.row[platoons], self.last_row[platoons] = rows, rows + self.events.lengths[events] - 1
        self.acceleration[platoons], self.follower_model[platoons] = 0, follower_model

    @property
    def recorded(self) -> State:
        return self.events.car.at(self.row)

    def step(self, wanted: np.ndarray, emergency_brake: bool = True) -> None:
        self.row = np.minimum(self.row + 1, self.last_row)
        allowed = with_emergency_brake(self.car, wanted, AV_REACTION_S) if emergency_brake else wanted
        car = advance(self.car, allowed, self.events.car.leader_speed[self.row], self.trapezoid)
        human = np.choose(self.follower_model, [model.acceleration(self.follower) for model in self._models])
        human = with_emergency_brake(self.follower, human, HUMAN_REACTION_S)
        follower = advance(self.follower, human, car.speed, self.trapezoid)
        self.braked = allowed != wanted
        self.previous_acceleration, self.acceleration = self.acceleration, (car.speed - self.car.speed) / STEP_S
        self.follower_acceleration = (follower.speed - self.follower.speed) / STEP_S
        self.car, self.follower = car, follower

    @property
    def jerk(self) -> np.ndarray:
        return (self.acceleration - self.previous_acceleration) / STEP_S

    @property
    def collided(self) -> np.ndarray:
        return (self.car.gap < 0) | (self.follower.gap < 0)

    @property
    def ended(self) -> np.ndarray:
        return self.row == self.last_row
