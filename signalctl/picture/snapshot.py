"""What moves: the vehicles, people and lights of one moment."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

STANDING_M_S = 1.0


class Snapshot(NamedTuple):
    time_s: float
    fronts: np.ndarray
    """[vehicle, x and y]."""
    headings: np.ndarray
    """[vehicle, x and y], each of length 1."""
    sizes_m: np.ndarray
    """[vehicle, length and width]."""
    standing: np.ndarray
    walkers: np.ndarray
    """[person, x and y]."""
    letters: dict[str, str]
    """Each signal's state."""

    @classmethod
    def of(cls, api: Any) -> Self:
        """From a running simulation's TraCI domains."""
        vehicle, person, lights = api.vehicle, api.person, api.trafficlight
        names = vehicle.getIDList()
        asked = vehicle.getAngle, vehicle.getSpeed, vehicle.getLength, vehicle.getWidth
        angles_deg, speeds_m_s, *sizes_m = (np.fromiter(map(get, names), np.float32, len(names)) for get in asked)
        return cls(
            api.simulation.getTime(),
            _points(map(vehicle.getPosition, names)),
            np.column_stack([np.sin(np.radians(angles_deg)), np.cos(np.radians(angles_deg))]),
            np.column_stack(sizes_m),
            speeds_m_s < STANDING_M_S,
            _points(person.getPosition(name) for name in person.getIDList() if not person.getVehicle(name)),
            {id: lights.getRedYellowGreenState(id) for id in lights.getIDList()},
        )


def _points(pairs: Iterable[tuple[float, float]]) -> np.ndarray:
    return np.array(list(pairs), float).reshape(-1, 2)
