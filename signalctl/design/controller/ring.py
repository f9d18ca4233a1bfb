"""One ring: the timers of the phase that it is in."""

from collections.abc import Mapping
from math import inf
from typing import Literal, NamedTuple

from signalctl.design.controller.calls import Calls
from signalctl.design.controller.clock import NOISE, Clock
from signalctl.design.controller.mode import Mode
from signalctl.design.timing import Phase

Reason = Literal["gap-out", "max-out", "force-off"]


class Green(NamedTuple):
    phase: int
    start_s: float
    end_s: float
    reason: Reason
    red_s: float
    clear_s: float
    """The ends of its yellow and of its red clearance."""


class Ring:
    """Phase number 0 stands for none."""

    def __init__(self, phases: Mapping[int, Phase], calls: Calls, clock: Clock) -> None:
        self._phases, self._calls, self._clock = phases, calls, clock
        self.sides: tuple[tuple[int, ...], ...] = ()
        self.ahead: tuple[int, ...] = ()
        """What it has not yet passed on this side of the barrier."""
        self.green = 0
        self.last = 0
        """The phase that was green last, or still is."""
        self.next = 0
        """Chosen as the yellow begins, and then certain."""
        self.ending: tuple[float, Reason] | None = None
        """When its green will end, once that is decided."""
        self.held_s = -inf
        """The end of the minimum green, and of the flashing don't-walk."""
        self.clear_s = -inf
        """The end of the red clearance."""
        self.walking = False
        self.start_s = self._walked_s = -inf
        self._rival_s = inf
        """Since when a call has waited for this green to end."""

    def enter(self, side: int) -> None:
        phases = self.sides[side]
        self.ahead = phases[phases.index(self.green) + 1 :] if self.green else phases

    def begin(self, time_s: float, side: int, lit_s: float, mode: Mode) -> None:
        """The minimum green counts from `lit_s`, when the last of the phase's heads can show it."""
        self.green, self.last, self.next = self.next, self.next, 0
        self.start_s, self.held_s = time_s, -inf
        self.enter(side)
        self.serve(time_s, mode)
        self.held_s = self._clock.after(max(time_s, lit_s), max(self._phases[self.green].min_green, self._clock.tick_s))

    def serve(self, time_s: float, mode: Mode) -> None:
        """What a green does each cycle, whether it has just begun or stayed on while the other rings went round."""
        self._rival_s = inf
        pressed_s = self._calls.buttons.get(self.green, inf)
        in_time = pressed_s <= (mode.coordinator.due_s[self.green] if mode.coordinator else time_s)
        if self.green in mode.walks or in_time or self._walk_fits(time_s, mode):
            self._start_walk(time_s)

    def _walk_fits(self, time_s: float, mode: Mode) -> bool:
        if self.green not in self._calls.buttons or not mode.coordinator:
            return False
        phase = self._phases[self.green]
        return time_s + self._clock.whole_s(phase.walk, phase.ped_clearance) <= mode.coordinator.force_off_s[self.green]

    def _start_walk(self, time_s: float) -> None:
        if not self.walking and time_s >= self.held_s:
            self._calls.buttons.pop(self.green, None)
            self.walking = True
            self._walked_s = self._clock.after(time_s, max(self._phases[self.green].walk or 0, self._clock.tick_s))

    def note_rival(self, time_s: float, waiting: bool) -> None:
        self._rival_s = min(self._rival_s, time_s) if waiting else inf

    def time_walk(self, time_s: float, mode: Mode, may_start: bool) -> None:
        """End a walk that is over, or start one for a button that is pressed while the green has time to spare."""
        phase, coordinator = self._phases[self.green], mode.coordinator
        if self.walking and time_s >= self._walked_s:
            across_s = self._clock.after(time_s, phase.ped_clearance or 0)
            wanted = across_s >= coordinator.force_off_s[self.green] if coordinator else self._rival_s < inf
            if wanted or not phase.rest_in_walk:
                self.walking, self.held_s = False, max(self.held_s, across_s)
        elif may_start and self.green in self._calls.buttons:
            spare = self._walk_fits(time_s, mode) if coordinator else self._rival_s == inf
            if spare:
                self._start_walk(time_s)

    def reason(self, time_s: float, mode: Mode) -> Reason | None:
        """Why its green may end now, if it may."""
        number = self.green
        if not number or time_s < self.held_s or self.walking:
            return None
        max_s = mode.max_green_s[number]
        if mode.coordinator:
            if time_s >= mode.coordinator.force_off_s[number]:
                return "force-off"
            if number in mode.coordinated:
                return None
            if number in mode.floating and time_s + self._clock.tick_s / 2 >= self.start_s + max_s:
                return "force-off"
        elif time_s + NOISE >= (self.start_s if number in mode.to_max else self._rival_s) + max_s:
            return "max-out"
        gap_s = self._calls.gaps_s.get(number, inf)
        return "gap-out" if number not in mode.to_max and gap_s > 0 and gap_s >= self._passage_s(time_s) else None

    def _passage_s(self, time_s: float) -> float:
        phase = self._phases[self.green]
        if not phase.time_to_reduce or phase.min_gap is None:
            return phase.passage
        reduced = min(max((time_s - self._rival_s - phase.time_before_reduce) / phase.time_to_reduce, 0), 1)
        return phase.passage - reduced * max(phase.passage - phase.min_gap, 0)

    def end(self, time_s: float, reason: Reason) -> Green:
        phase, red_s = self._phases[self.green], self._clock.after(time_s, self._phases[self.green].yellow or 0)
        self.clear_s = self._clock.after(red_s, phase.red or 0)
        green = Green(self.green, self.start_s, time_s, reason, red_s, self.clear_s)
        self.green, self.ending = 0, None
        return green
