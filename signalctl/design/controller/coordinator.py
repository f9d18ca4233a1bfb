"""Coordination: when each phase is forced off in the cycle now running, and the way back into step."""

from math import ceil

from signalctl.design.controller.clock import NOISE, Clock
from signalctl.design.cycle import lay_out
from signalctl.design.timing import Plan, Timing

SHORTEN, LENGTHEN = 0.17, 0.20  # the most that a cycle changes in a transition, as in controllers' "shortway"
IN_STEP_S = 2.0  # a yield this late comes out of the next phase's green, with no transition


class Coordinator:
    """A side is the phases between two barriers. A cycle ends with the side that has the coordinated phases."""

    def __init__(self, timing: Timing, plan: Plan, clock: Clock) -> None:
        self._timing, self._plan, self._clock = timing, plan, clock
        self.phases = timing.coordinated(plan)
        sides = list(zip(*timing.sequence(plan), strict=True))
        self._side_of = {number: side for side, rings in enumerate(sides) for ring in rings for number in ring}
        self.side = self._side_of[self.phases[0]]
        self.cycle_s, zero_s, windows = lay_out(timing, plan)
        ends_s = [max(windows[ring[-1]].end_s for ring in rings if ring) for rings in sides]
        shifts_s = [self.cycle_s * (side <= self.side) - ends_s[self.side] for side in range(len(sides))]
        self._zero_s = zero_s + ends_s[self.side]
        self._sides_s = [
            (start_s + shift_s, end_s + shift_s)
            for start_s, end_s, shift_s in zip([0.0, *ends_s], ends_s, shifts_s, strict=False)
        ]
        self._splits_s = {
            number: (window.start_s + shifts_s[self._side_of[number]], window.end_s + shifts_s[self._side_of[number]])
            for number, window in windows.items()
        }
        self._clearance_s = {number: clock.whole_s(phase.yellow, phase.red) for number, phase in timing.phases.items()}
        self._sides = sides
        self.walks = {n for n, phase in timing.phases.items() if plan.walks_unasked(phase) and self._has_room(n)}
        """Those on recall. One that would lose the cycle every time waits for its button instead."""
        if self._shortest_cycle_s() > self.cycle_s:
            self.walks = set()
        self._slack_s = min(SHORTEN * self.cycle_s, self.cycle_s - self._shortest_cycle_s())

    def _has_room(self, number: int) -> bool:
        phase, (start_s, end_s) = self._timing.phases[number], self._splits_s[number]
        walk_s = self._clock.whole_s(phase.walk, phase.ped_clearance)
        return walk_s + self._clearance_s[number] <= end_s - start_s + NOISE

    def _shortest_cycle_s(self) -> float:
        least_s = {}
        for number, phase in self._timing.phases.items():
            walk_s = self._clock.whole_s(phase.walk, phase.ped_clearance) if number in self.walks else 0
            least_s[number] = max(self._clock.whole_s(phase.min_green), walk_s) + self._clearance_s[number]
        return sum(max(sum(least_s[number] for number in ring) for ring in rings) for rings in self._sides)

    def start_in_step(self, time_s: float) -> float:
        """Take up the cycle whose coordinated side was the last to begin. Returns when it did."""
        into_s = self._sides_s[self.side][0]
        self._lay(time_s - into_s - (time_s - into_s - self._zero_s) % self.cycle_s, self.cycle_s)
        return self._clock.nearest(self._start_s + into_s)

    def start_cycle(self, time_s: float, side: int) -> None:
        """Lay out a cycle in which `side` starts at `time_s`, in step or not."""
        self._transit(time_s - self._sides_s[side][0])

    def may_still_yield(self, time_s: float) -> bool:
        """Whether the coordinated phases, past their force-off with nothing called, stay open to a late call."""
        return self._plan.yield_point != "single" and time_s < self.due_s[self.phases[0]] + self.length_s

    def end_cycle(self, ready_s: float) -> float:
        """When the next cycle starts, if the coordinated side was ready to end at `ready_s`."""
        late_s = ready_s - max(self.barrier_s[number] for number in self.phases)
        return self._start_s + self.length_s + (late_s if late_s > IN_STEP_S else 0)

    def _transit(self, start_s: float) -> None:
        """Shorten or lengthen this cycle towards the offset, whichever gets there in fewer cycles."""
        behind_s = round(start_s - self._zero_s, 3) % self.cycle_s
        ahead_s, most_s = self.cycle_s - behind_s, LENGTHEN * self.cycle_s
        if min(behind_s, ahead_s) < 0.01:
            self._lay(start_s - behind_s if behind_s < ahead_s else start_s + ahead_s, self.cycle_s)
        elif self._slack_s < 0:  # it could not stay in step, so it only keeps the cycle as short as it can
            self._lay(start_s, self.cycle_s)
        elif self._slack_s > 0 and ceil(behind_s / self._slack_s) <= ceil(ahead_s / most_s):
            self._lay(start_s, self.cycle_s - min(behind_s, self._slack_s))
        else:
            self._lay(start_s, self.cycle_s + min(ahead_s, most_s))

    def _lay(self, start_s: float, length_s: float) -> None:
        self._start_s, self.length_s, scale = start_s, length_s, length_s / self.cycle_s
        self.due_s: dict[int, float] = {}
        """When each phase starts if all before it run in full."""
        self.force_off_s: dict[int, float] = {}
        self.barrier_s: dict[int, float] = {}
        """Its force-off if it is the last of its ring to run before the barrier."""
        self.closes_s: dict[int, float] = {}
        """A call placed later waits for the next cycle."""
        change_s = max(self._clearance_s.values())
        for number, (from_s, to_s) in self._splits_s.items():
            self.due_s[number] = due_s = start_s + from_s * scale
            self.force_off_s[number] = self._yellow_s(number, start_s + to_s * scale)
            self.barrier_s[number] = self._yellow_s(number, start_s + self._sides_s[self._side_of[number]][1] * scale)
            last_s = self.force_off_s[number] - self._timing.phases[number].min_green - change_s
            by_phase = self._plan.yield_point == "by_phase"
            self.closes_s[number] = due_s - change_s if by_phase else max(last_s, due_s - change_s)

    def _yellow_s(self, number: int, end_s: float) -> float:
        """What rounding adds to a clearance comes half before it and half after, but no force-off moves a tick."""
        stated_s = self._timing.phases[number].clearance_s
        early_s = min(self._clearance_s[number] - stated_s, self._clock.tick_s - 0.01) / 2
        return self._clock.nearest(end_s - stated_s - early_s)
