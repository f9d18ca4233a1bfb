"""Lights change only on a tick, so every instant is put on one, and can then be compared exactly."""

from math import ceil
from typing import NamedTuple

NOISE = 1e-6


class Clock(NamedTuple):
    begin_s: float
    tick_s: float

    def nearest(self, time_s: float) -> float:
        """Halfway between two ticks, the earlier."""
        return self._tick(ceil((time_s - self.begin_s) / self.tick_s - 0.5 - NOISE))

    def after(self, time_s: float, interval_s: float) -> float:
        """The first tick by which the whole interval has run."""
        return self._tick(ceil((time_s + interval_s - self.begin_s) / self.tick_s - NOISE))

    def whole_s(self, *intervals_s: float | None) -> float:
        """How long these intervals take, one after the other."""
        return sum(self.after(self.begin_s, each or 0) - self.begin_s for each in intervals_s)

    def _tick(self, number: int) -> float:
        return round(self.begin_s + number * self.tick_s, 3)
