"""Who is waiting for each phase, and since when."""

from collections.abc import Iterable, Mapping
from math import inf

from signalctl.design.controller.mode import Mode


class Calls:
    def __init__(self) -> None:
        self.gaps_s: Mapping[int, float] = {}
        self.vehicles: dict[int, float] = {}
        """A loop calls only while it is occupied, so a driver who turns on red leaves no call behind."""
        self.buttons: dict[int, float] = {}
        """A button calls until its walk begins."""

    def update(self, time_s: float, gaps_s: Mapping[int, float], pressed: Iterable[int]) -> None:
        self.gaps_s = gaps_s
        self.vehicles = {number: self.vehicles.get(number, time_s) for number, gap_s in gaps_s.items() if gap_s <= 0}
        for number in pressed:
            self.buttons.setdefault(number, time_s)

    def waiting(self, mode: Mode) -> set[int]:
        return {*mode.recalled, *self.vehicles, *self.buttons}

    def in_time(self, number: int, mode: Mode, later_s: float = 0) -> bool:
        """Whether a phase has a call that this cycle can serve, or the cycle that is `later_s` later."""
        if number in mode.recalled:
            return True
        if not mode.coordinator:
            return number in self.vehicles or number in self.buttons
        closes_s, due_s = mode.coordinator.closes_s[number] + later_s, mode.coordinator.due_s[number] + later_s
        return self.vehicles.get(number, inf) <= closes_s or self.buttons.get(number, inf) <= min(closes_s, due_s)
