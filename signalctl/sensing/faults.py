"""Detector faults, applied to loop events before anything reads them."""

import numpy as np
from numpy.typing import NDArray

from signalctl.errors import InputError
from signalctl.network.placement import Loop
from signalctl.scenario.spec import DetectorFault


class Faults:
    def __init__(self, faults: tuple[DetectorFault, ...], loops: tuple[Loop, ...], rng: np.random.Generator) -> None:
        numbers = {loop.id: number for number, loop in enumerate(loops)}
        # Shares are dealt from one shuffle, so that two faults of a tenth each hit a fifth of the loops.
        shuffled, dealt = rng.permutation(len(loops)), 0
        self._salt = rng.random()
        self._faults = []
        for fault in faults:
            for unknown in set(fault.loops) - set(numbers):
                raise InputError(f"detector_faults: no loop '{unknown}'; `signalctl inspect` lists them")
            count = round((fault.share or 0) * len(loops))
            hit = np.zeros(len(loops), bool)
            hit[[numbers[id] for id in fault.loops] or np.roll(shuffled, -dealt)[:count]] = True
            dealt += count
            self._faults.append((fault, hit))

    def apply(self, time_s: float, events: NDArray[np.float64]) -> NDArray[np.float64]:
        rows = events.reshape(-1, 3)
        for fault, hit in self._faults:
            if not fault.begin_s <= time_s < fault.end_s:
                continue
            lost = hit[rows[:, 0].astype(int)]
            if fault.kind == "missed":
                # Drawn from the entry time, so that a vehicle is missed for as long as it stays on the loop.
                lost &= np.sin(rows[:, 0] + rows[:, 1] * 12.9898 + self._salt) * 43758.5453 % 1 < fault.miss_rate
            rows = rows[~lost]
            if fault.kind == "stuck":
                stuck = np.full((hit.sum(), 3), (0, fault.begin_s, -1), float)
                stuck[:, 0] = np.flatnonzero(hit)
                rows = np.vstack([rows, stuck])
        return rows.ravel()
