"""Leaders that brake to a stop: the case that recordings of flowing traffic leave out."""

import numpy as np

from signalctl.driving.motion import STEP_S, State
from signalctl.driving.rollout import HISTORY_STEPS


def braking_leaders(recorded: State, deceleration: float | np.ndarray) -> State:
    """The same histories, after which each leader brakes to a halt. The recorded car then means nothing."""
    braking_s = (np.arange(len(recorded.gap)) - (HISTORY_STEPS - 1))[:, None] * STEP_S
    slowing = (recorded.leader_speed[HISTORY_STEPS - 1] - deceleration * braking_s).clip(min=0)
    return recorded._replace(leader_speed=np.where(braking_s > 0, slowing, recorded.leader_speed))
