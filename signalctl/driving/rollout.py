"""The one closed-loop rollout: every model is fitted and scored by driving it behind recorded leaders."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from signalctl.driving.motion import Array, State, advance

HISTORY_STEPS = 40  # every model is handed the first 4 s as recorded ...
EVENT_STEPS = 150  # ... and drives until 15 s

Driver = Callable[[State], Array]


class Model(Protocol):
    def take_over(self, history: State) -> Driver:
        """A driver for these events. It is asked for accelerations once a step, first at the history's last state."""


def rollout(model: Model, recorded: State, trapezoid: bool = True, stack: Callable = np.stack) -> State:
    """The track that `model` drives after the history. It sees nothing of the recording but its leader's speed."""
    driver = model.take_over(recorded.at(slice(HISTORY_STEPS)))
    now = recorded.at(HISTORY_STEPS - 1)
    states = []
    for leader_speed in recorded.leader_speed[HISTORY_STEPS:]:
        now = advance(now, driver(now), leader_speed, trapezoid)
        states.append(now)
    return State(*map(stack, zip(*states, strict=True)))


def spacing_mse_m2(driven: State, recorded: State) -> Array:
    """One figure per event."""
    return ((driven.gap - recorded.gap[HISTORY_STEPS:]) ** 2).mean(0)
