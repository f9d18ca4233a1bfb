"""The rings together: which phase each serves next, and when they cross a barrier."""

from collections.abc import Collection, Mapping
from math import inf

from signalctl.design.controller.calls import Calls
from signalctl.design.controller.clock import Clock
from signalctl.design.controller.heads import Heads
from signalctl.design.controller.mode import Mode
from signalctl.design.controller.ring import Green, Reason, Ring
from signalctl.design.timing import Cabinet, Plan

_FREE = Plan()


class Controller:
    """Call `step` once a tick, from `begin_s` on. A side is the phases between two barriers.

    `free` ignores the plans and runs fully actuated. `opposed` are the links that turn across oncoming traffic: one
    ring never goes back to an earlier phase alone if that would leave them in a yellow trap.
    """

    def __init__(
        self, cabinet: Cabinet, begin_s: float, tick_s: float = 1, *, free: bool = False, opposed: Collection[int] = ()
    ) -> None:
        self._cabinet, self._phases = cabinet, cabinet.timing.phases
        self._free, self._clock, self._calls = free, Clock(begin_s, tick_s), Calls()
        self._heads = Heads(cabinet, self._clock)
        self._trapped = {n for n, phase in self._phases.items() if {*cabinet.links_of(phase.permits)} & {*opposed}}
        self._rings = [Ring(self._phases, self._calls, self._clock) for _ in cabinet.timing.rings]
        self._sides = len(cabinet.timing.rings[0])
        self._ready_s = inf
        """Since when the coordinated side could have ended."""
        self._shown: list[tuple[int, int, bool]] = []
        self.state = cabinet.at_rest
        self.greens: list[Green] = []
        """Every green that has ended."""
        self.crossed: list[tuple[float, int]] = []
        """When the rings entered each side."""

        self._adopt(self._plan_at(begin_s))
        main, coordinator = cabinet.timing.coordinated(self._mode.plan), self._mode.coordinator
        self._side = next(side for ring in self._rings for side, each in enumerate(ring.sides) if main[0] in each)
        self._target: int | None = self._side
        """The side to which the rings are crossing."""
        # A run begins in step, as the controller on the street has been running all day.
        time_s = coordinator.start_in_step(begin_s) if coordinator else begin_s
        self._calls.update(time_s, dict.fromkeys(main, 0), ())
        for ring in self._rings:
            ring.next = self._entry(ring, self._side)
        while time_s < begin_s:
            self.step(time_s, {}, ())
            time_s = self._clock.after(time_s, tick_s)
        self.greens.clear()

    def step(self, time_s: float, gaps_s: Mapping[int, float], pressed: Collection[int]) -> str:
        """The state to show from `time_s`.

        `gaps_s` is, by phase, the time since its loops were last occupied: 0 while one is. `pressed` are the phases
        whose push buttons are down.
        """
        rings = self._rings
        self._calls.update(time_s, gaps_s, {*pressed} - self._walking() if pressed else ())
        if not self._mode.coordinator and self._cabinet.schedule:
            self._start_cycle(time_s, *(self.crossed[-1] if self._target is None else (time_s, self._target)))
        self._begin_greens(time_s)
        self._time_greens(time_s)
        if self._target is None:
            self._decide(time_s)
        for ring in rings:
            if ring.ending and ring.ending[0] <= time_s:
                self.greens.append(ring.end(time_s, ring.ending[1]))
        self._begin_greens(time_s)
        shown = [(ring.green, ring.next, ring.walking) for ring in rings]
        if shown != self._shown or time_s >= self._heads.due_s:
            green = {ring.green for ring in rings if ring.green}
            coming = {ring.next for ring in rings if ring.next != ring.last}
            self._shown, self.state = shown, self._heads.show(time_s, green, coming, self._walking())
        return self.state

    @property
    def green_since_s(self) -> dict[int, float]:
        """By phase, for the greens that have not ended."""
        return {ring.green: ring.start_s for ring in self._rings if ring.green}

    def _walking(self) -> set[int]:
        return {ring.green for ring in self._rings if ring.walking}

    def _plan_at(self, time_s: float) -> Plan:
        return _FREE if self._free else self._cabinet.plan_at(max(time_s, self._clock.begin_s))

    def _adopt(self, plan: Plan) -> None:
        self._mode = Mode(self._cabinet.timing, plan, self._clock, self._free)
        for ring, sides in zip(self._rings, self._mode.sequence, strict=True):
            ring.sides = sides

    def _start_cycle(self, time_s: float, start_s: float, side: int) -> None:
        """Take up the plan of this time of day, with `side` starting at `start_s`."""
        if (plan := self._plan_at(time_s)) is not self._mode.plan:
            self._adopt(plan)
        if self._mode.coordinator:
            self._mode.coordinator.start_cycle(start_s, side)
        self._ready_s = inf

    def _begin_greens(self, time_s: float) -> None:
        if self._target is not None:
            if any(ring.ending or time_s < ring.clear_s for ring in self._rings):
                return
            self._side, self._target = self._target, None
            self.crossed.append((time_s, self._side))
            for ring in self._rings:
                ring.enter(self._side)
                if ring.green:
                    ring.serve(time_s, self._mode)
        for ring in self._rings:
            if ring.next and not ring.green and time_s >= ring.clear_s:
                ring.begin(time_s, self._side, self._heads.free_s(ring.next), self._mode)

    def _time_greens(self, time_s: float) -> None:
        coordinator = self._mode.coordinator
        may_walk = self._target is None and (not coordinator or self._side == coordinator.side)
        for ring in self._rings:
            if ring.green and not ring.ending:
                if not coordinator or self._phases[ring.green].time_to_reduce:
                    ring.note_rival(time_s, self._has_rival(ring))
                ring.time_walk(time_s, self._mode, may_walk)

    def _has_rival(self, ring: Ring) -> bool:
        """Whether a call waits that no other ring can serve beside this green."""
        waiting = self._calls.waiting(self._mode) - {ring.green}
        for other in self._rings:
            if other is not ring:
                waiting.difference_update((other.green, other.next), other.ahead)
        return bool(waiting)

    def _called(self, number: int) -> bool:
        return self._calls.in_time(number, self._mode)

    def _decide(self, time_s: float) -> None:
        rings = self._rings
        reasons = [ring.reason(time_s, self._mode) for ring in rings]
        busy = [ring for ring, reason in zip(rings, reasons, strict=True) if ring.green and not reason]
        if len(busy) == len(rings):
            return
        at_barrier = True
        for ring, reason in zip(rings, reasons, strict=True):
            following = ring.next or next(filter(self._called, ring.ahead), 0)
            at_barrier &= not following
            if following and (reason or not ring.green):
                ring.next, ring.ending = following, reason and (time_s, reason)
        if at_barrier and self._cross(time_s, reasons):
            return
        for ring, reason in zip(rings, reasons, strict=True):
            if reason and not ring.ending and (busy or not at_barrier):
                self._wait_at_barrier(ring, time_s, reason)

    def _wait_at_barrier(self, ring: Ring, time_s: float, reason: Reason) -> None:
        """A green that is over stays on, but for a later phase with dual entry, or a force-off if it has none."""
        coordinator = self._mode.coordinator
        if not ring.ahead or ring.green in self._mode.coordinated:
            return
        rests = self._phases[ring.green].dual_entry
        if rests and reason != "force-off":
            return
        for following in ring.ahead:
            if self._phases[following].dual_entry and (not coordinator or time_s <= coordinator.closes_s[following]):
                ring.next = following
        if ring.next or (reason == "force-off" and not rests):
            ring.ending = time_s, reason

    def _cross(self, time_s: float, reasons: list[Reason | None]) -> bool:
        """Leave this side, if there is somewhere to go and every green can end."""
        coordinator, rings = self._mode.coordinator, self._rings
        endings = self._endings(time_s, reasons)
        if coordinator and len(endings) < sum(ring.green > 0 for ring in rings):
            return False
        if coordinator and self._side == coordinator.side:
            self._ready_s = min(self._ready_s, time_s)
            target = self._next_side(coordinator.length_s)
            if target is None and coordinator.may_still_yield(time_s):
                return False
            target = self._side if target is None else target
            self._start_cycle(time_s, coordinator.end_cycle(self._ready_s), (self._side + 1) % self._sides)
        elif (target := self._next_side(0)) is None:
            return False

        entries = [self._entry(ring, target) for ring in rings]
        greens = {ring.green for ring in rings if ring.green}
        staying = greens.intersection(entries).difference(() if coordinator else self._calls.buttons)
        if (greens - staying) & self._trapped:
            staying = set()
        if greens - staying - endings.keys():
            return False
        self._target = target
        for ring, entry in zip(rings, entries, strict=True):
            if ring.green not in staying:
                ring.next, ring.ending = entry, endings.get(ring.green)
        return True

    def _endings(self, time_s: float, reasons: list[Reason | None]) -> dict[int, tuple[float, Reason]]:
        """The greens that can end for the barrier, with when and why.

        They end together, but at their force-offs the longer clearance starts first, so that the reds end together.
        """
        greens = [(ring, reason) for ring, reason in zip(self._rings, reasons, strict=True) if ring.green]
        over = {ring.green: (time_s, reason) for ring, reason in greens if reason}
        if len(over) == len(greens) or not self._mode.coordinator:
            return over
        barrier_s = self._mode.coordinator.barrier_s
        if all(time_s < barrier_s[number] for number in over):
            return over
        return {
            ring.green: (max(time_s, barrier_s[ring.green]), reason or "force-off")
            for ring, reason in greens
            if reason or (not ring.walking and ring.held_s <= barrier_s[ring.green])
        }

    def _entry(self, ring: Ring, side: int) -> int:
        """The phase with which a ring enters a side, if any."""
        phases = ring.sides[side]
        uncalled = [ring.green] if ring.green in phases else [n for n in phases if self._phases[n].dual_entry][-1:]
        return next(filter(self._called, phases), uncalled[0] if uncalled else 0)

    def _next_side(self, later_s: float) -> int | None:
        """The next side with a call. That may be this one again, for a phase that its ring has passed."""
        for side in (*range(self._side + 1, self._sides), *range(self._side + 1)):
            for ring in self._rings:
                for number in ring.sides[side]:
                    if number not in (ring.green, *ring.ahead) and self._calls.in_time(number, self._mode, later_s):
                        return side
        return None
