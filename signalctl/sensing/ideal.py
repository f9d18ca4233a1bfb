"""Queues and arrivals from every vehicle's true position, for `sensing: ideal` and for scoring the estimates."""

import numpy as np
from numpy.typing import NDArray

from signalctl.sensing.records import HORIZON, QUEUED_M_S, SPACING_M
from signalctl.sensing.sensors import Sensors

FARTHEST_M = 400.0

Vehicles = tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]


def true_queues(lanes: np.ndarray, vehicles: Vehicles) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By lane: queued vehicles as far back as the advance loop, and beyond it."""
    lane, distance_m, speed_m_s = vehicles
    queued = (speed_m_s < QUEUED_M_S) & (distance_m < FARTHEST_M)
    near = distance_m < lanes["storage"][lane] * SPACING_M
    return np.bincount(lane[queued & near], minlength=len(lanes)), np.bincount(
        lane[queued & ~near], minlength=len(lanes)
    )


def overwrite(sensors: Sensors, vehicles: Vehicles) -> None:
    lanes = sensors.lanes
    lane, distance_m, speed_m_s = vehicles
    queue, lanes["overflow"] = true_queues(lanes, vehicles)
    lanes["queue"] = np.where(lanes["is_crossing"], lanes["queue"], queue)
    due = (distance_m / lanes["speed_limit_m_s"][lane]).astype(int)
    coming = (speed_m_s >= QUEUED_M_S) & (due < HORIZON)
    sensors.arrivals[:] = 0
    np.add.at(sensors.arrivals, ((due > lanes["lookahead"][lane])[coming].astype(int), lane[coming], due[coming]), 1)
    lanes["approaching"] = sensors.arrivals[0].sum(axis=1)
