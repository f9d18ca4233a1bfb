"""A trained DDPG actor, run without torch."""

from dataclasses import dataclass

import numpy as np

from signalctl.driving.motion import AV_REACTION_S, MAX_ACCELERATION, STEP_S, State, with_emergency_brake
from signalctl.driving.networks import Weights, dense
from signalctl.driving.platoon import FEATURES, OWN_FEATURES, assumed_follower, observe
from signalctl.driving.rollout import Driver

HIDDEN = 30


def layer_sizes(kind: str) -> dict[str, tuple[int, int]]:
    return {"hidden": (FEATURES if kind == "av" else OWN_FEATURES, HIDDEN), "output": (HIDDEN, 1)}


@dataclass(frozen=True)
class Policy:
    kind: str  # "av", which also watches its follower, or "ddpg", which imitates
    weights: Weights
    # The bulk of what it was trained on. In SUMO, it drives only inside these.
    min_speed_mps: float
    max_speed_mps: float
    max_gap_m: float

    def acceleration(self, car: State, previous: np.ndarray, follower: State) -> np.ndarray:
        features = observe(car, previous, follower if self.kind == "av" else None)
        hidden = dense(self.weights, "hidden", features).clip(min=0)
        return MAX_ACCELERATION * np.tanh(dense(self.weights, "output", hidden)[..., 0], dtype=float)

    def take_over(self, history: State) -> Driver:
        speed_before = history.speed[-2]

        def drive(now: State) -> np.ndarray:
            nonlocal speed_before
            wanted = self.acceleration(now, (now.speed - speed_before) / STEP_S, assumed_follower(now.speed))
            speed_before = now.speed
            return with_emergency_brake(now, wanted, AV_REACTION_S)

        return drive
