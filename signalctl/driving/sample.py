"""Generated trajectories, so that every command can be tried without data. They show nothing about real drivers."""

import numpy as np
import pandas as pd

from signalctl.driving.classical import IDM
from signalctl.driving.motion import STEP_S, State, advance
from signalctl.driving.ngsim import FOOT_M

PLATOONS = 16
FOLLOWERS = 3
STEPS = 300
LENGTH_M = 4.5


def sample_trajectories() -> pd.DataFrame:
    """Platoons of IDM drivers, each with its own taste, behind leaders whose speeds come in waves."""
    random = np.random.default_rng(1)
    time_s = np.arange(STEPS)[:, None] * STEP_S
    speed = random.uniform(7, 16, PLATOONS) + sum(
        amplitude * np.sin(time_s * 2 * np.pi / period_s + random.uniform(0, 2 * np.pi, PLATOONS))
        for amplitude, period_s in ((2.5, 35), (0.8, 11), (0.2, 4))
    )
    position = 200 + np.cumsum(speed * STEP_S, axis=0)
    cars = [_rows(0, position, speed)]
    for place in range(1, FOLLOWERS + 1):
        driver = IDM(25, random.uniform(0.9, 1.7, PLATOONS), 2, random.uniform(0.9, 1.6, PLATOONS), 1.8)  # type: ignore[arg-type]
        states = [State(2 + driver.time_gap_s * speed[0] * random.uniform(0.9, 1.3, PLATOONS), speed[0], speed[0])]
        for leader_speed in speed[1:]:
            wanted = driver.acceleration(states[-1]) + random.normal(0, 0.15, PLATOONS)
            states.append(advance(states[-1], wanted, leader_speed))
        gap, speed, _ = map(np.stack, zip(*states, strict=True))
        position = position - LENGTH_M - gap
        cars.append(_rows(place, position, speed))
    return pd.concat(cars, ignore_index=True)


def _rows(place: int, position_m: np.ndarray, speed_mps: np.ndarray) -> pd.DataFrame:
    step, platoon = np.indices(position_m.shape).reshape(2, -1)
    vehicle = platoon * (FOLLOWERS + 1) + place + 1
    return pd.DataFrame(
        {
            "recording": 0,
            "vehicle_id": vehicle,
            "frame_id": platoon * STEPS + step + 1,
            "local_y": position_m.ravel() / FOOT_M,
            "v_length": LENGTH_M / FOOT_M,
            "v_vel": speed_mps.ravel() / FOOT_M,
            "lane_id": 1,
            "preceding": vehicle - 1 if place else 0,
        }
    )
