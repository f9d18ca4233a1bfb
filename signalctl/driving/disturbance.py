"""How an automated vehicle drives, and what that does to the human behind it."""

import numpy as np
import pandas as pd

from signalctl.driving.events import Events
from signalctl.driving.motion import time_gap_s, time_to_collision_s
from signalctl.driving.platoon import FOLLOWERS, Platoons
from signalctl.driving.policy import Policy

MOVING_MPS = 1.0  # a standing car has no headway
CAR_LENGTH_M = 4.5  # event tables hold no lengths


def drive_platoons(events: Events, policy: Policy | None, follower: str) -> pd.DataFrame:
    """One row of figures for each whole event. Without a policy, the recorded driver is replayed."""
    every = np.arange(len(events))
    platoons = Platoons(events, len(events))
    platoons.restart(every, every, FOLLOWERS.index(follower))
    recorded = np.append(events.accelerations, 0)
    sums: dict[str, np.ndarray] = {}
    min_ttc_s, collided = np.full(len(events), np.inf), np.zeros(len(events), bool)
    step = 0
    while (running := ~platoons.ended & ~collided).any():
        if policy:
            platoons.step(policy.acceleration(platoons.car, platoons.acceleration, platoons.follower))
        else:
            platoons.step(recorded[platoons.row + 1], emergency_brake=False)
        moving = platoons.car.speed > MOVING_MPS
        for name, value in {
            "steps": 1,
            "moving": moving,
            "headway_s": time_gap_s(platoons.car) * moving,
            "jerk_mps3": abs(platoons.jerk) * (step > 0),  # the acceleration before the first step is unknown
            "acceleration_mps2": abs(platoons.acceleration),
            "follower_acceleration_mps2": abs(platoons.follower_acceleration),
            "emergency_brake_rate": platoons.braked,
            "inverse_speed": moving / platoons.car.speed.clip(min=MOVING_MPS),
        }.items():
            sums[name] = sums.get(name, 0.0) + running * value
        min_ttc_s = np.where(running, np.minimum(min_ttc_s, time_to_collision_s(platoons.car)), min_ttc_s)
        collided |= running & platoons.collided
        step += 1

    totals = pd.DataFrame(sums, index=pd.Index(events.names, name="event"))
    steps, moving = totals.pop("steps"), totals.pop("moving")
    headway_s, inverse_speed = totals.pop("headway_s") / moving, totals.pop("inverse_speed") / moving
    return totals.div(steps, axis=0).assign(
        headway_s=headway_s,
        front_to_front_headway_s=headway_s + CAR_LENGTH_M * inverse_speed,
        min_ttc_s=min_ttc_s,
        collided=collided,
    )
