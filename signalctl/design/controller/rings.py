"""The rings: which phases are on, and why each ends."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from signalctl.design.controller.clock import NOISE, Clock
from signalctl.design.controller.coordinator import Coordinator
from signalctl.design.controller.heads import Heads
from signalctl.design.timing import Cabinet, Plan

Reason = Literal["gap-out", "max-out", "force-off"]
_FREE = Plan()


class Green(NamedTuple):
    phase: int
    start_s: float
    end_s: float
    reason: Reason


@dataclass(slots=True)
class _Ring:
    sides: tuple[tuple[int, ...], ...]
    ahead: tuple[int, ...] = ()
    """What it has not yet passed on this side of the barrier."""
    green: int = 0
    """The phase that is green, if any."""
    next: int = 0
    """Chosen as the yellow begins, and then certain."""
    last: int = 0
    """The phase that was green last, or still is."""
    ending: tuple[float, Reason] | None = None
    """When its green will end, once that is decided."""
    start_s: float = -inf
    held_s: float = -inf
    """The end of the minimum green, and of the flashing don't-walk."""
    walk_s: float | None = None
    """While its walk is on: the earliest end."""
    rival_s: float = inf
    """Since when a call has waited for this green to end."""
    clear_s: float = -inf
    """The end of the red clearance."""

    def reach(self, side: int, number: int) -> None:
        phases = self.sides[side]
        self.ahead = phases[phases.index(number) + 1 :] if number else phases


class Controller:
    """Call `step` once a tick, from `begin_s` on. A side is the phases between two barriers.

    `free` ignores the plans and runs fully actuated. `opposed` are the links that turn across oncoming traffic: one
    ring never goes back to an earlier phase alone if that would leave them in a yellow trap.
    """

    def __init__(
        self, cabinet: Cabinet, begin_s: float, tick_s: float = 1, *, free: bool = False, opposed: Collection[int] = ()
    ) -> None:
        self._cabinet, self._timing, self._phases = cabinet, cabinet.timing, cabinet.timing.phases
        self._free, self._clock = free, Clock(begin_s, tick_s)
        self._heads = Heads(cabinet, self._clock)
        self._trapped = {n for n, phase in self._phases.items() if {*cabinet.links_of(phase.permits)} & {*opposed}}
        self._rings = [_Ring(sides) for sides in self._timing.sequence()]
        self._sides = len(self._rings[0].sides)
        self._gaps_s: Mapping[int, float] = {}
        self._buttons: dict[int, float] = {}
        """Since when someone has waited for each phase's walk."""
        self._ready_s = inf
        """Since when the coordinated side could have ended."""
        self._changed = True
        self.state = cabinet.at_rest
        self.greens: list[Green] = []
        """Every green that has ended."""
        self.crossed: list[tuple[float, int]] = []
        """When the rings entered each side."""

        self._adopt(self._plan_at(begin_s))
        main = self._timing.coordinated(self._plan)
        self._calls = dict.fromkeys(main, -inf)
        """Since when a vehicle has waited for each phase. A loop calls only while it is occupied."""
        self._side = next(side for ring in self._rings for side, each in enumerate(ring.sides) if main[0] in each)
        self._target: int | None = self._side
        """The side to which the rings are crossing."""
        # A run begins in step, as the controller on the street has been running all day.
        time_s = self._coordinator.start_in_step(begin_s) if self._coordinator else begin_s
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
        rings, self._gaps_s = self._rings, gaps_s
        self._calls = {number: self._calls.get(number, time_s) for number, gap_s in gaps_s.items() if gap_s <= 0}
        for number in pressed:
            if not any(ring.green == number and ring.walk_s is not None for ring in rings):
                self._buttons.setdefault(number, time_s)
        if not self._coordinator and self._cabinet.schedule:
            self._start_cycle(time_s, *(self.crossed[-1] if self._target is None else (time_s, self._target)))
        self._begin_greens(time_s)
        self._time_greens(time_s)
        if self._target is None:
            self._decide(time_s)
        for ring in rings:
            if ring.ending and ring.ending[0] <= time_s:
                self._end_green(ring, time_s, ring.ending[1])
        self._begin_greens(time_s)
        if self._changed or time_s >= self._heads.due_s:
            self._changed = False
            green = {ring.green for ring in rings if ring.green}
            coming = {ring.next for ring in rings if ring.next != ring.last}
            walking = {ring.green for ring in rings if ring.walk_s is not None}
            self.state = self._heads.show(time_s, green, coming, walking)
        return self.state

    # Plans

    def _plan_at(self, time_s: float) -> Plan:
        return _FREE if self._free else self._cabinet.plan_at(max(time_s, self._clock.begin_s))

    def _adopt(self, plan: Plan) -> None:
        self._plan, phases = plan, self._phases
        self._coordinator = coordinator = Coordinator(self._timing, plan, self._clock) if plan.cycle else None
        for ring, sides in zip(self._rings, self._timing.sequence(plan), strict=True):
            ring.sides = sides
        self._max_s = {n: split - phases[n].clearance_s for n, split in self._timing.splits(plan).items()}
        floating = {n for n, phase in phases.items() if (phase.force_off or plan.force_off) == "floating"}
        self._floating = set() if plan.pretimed else floating
        self._coordinated = coordinator.phases if coordinator else ()
        self._to_max = {n for n, phase in phases.items() if plan.pretimed or (phase.recall == "max" and not self._free)}
        walks = {n for n, phase in phases.items() if plan.walks_unasked(phase)}
        self._recalled = {n for n, phase in phases.items() if phase.recall != "none"}
        self._recalled |= {*walks, *self._to_max, *self._coordinated}
        self._walks = coordinator.walks if coordinator else walks

    def _start_cycle(self, time_s: float, start_s: float, side: int) -> None:
        if (plan := self._plan_at(time_s)) is not self._plan:
            self._adopt(plan)
        if self._coordinator:
            self._coordinator.start_cycle(start_s, side)
        self._ready_s = inf

    # Calls

    def _called(self, number: int, later_s: float = 0) -> bool:
        """Whether it has a call that this cycle can serve, or the cycle that is `later_s` later."""
        if number in self._recalled:
            return True
        if not self._coordinator:
            return number in self._calls or number in self._buttons
        closes_s = self._coordinator.closes_s[number] + later_s
        return self._calls.get(number, inf) <= closes_s or self._buttons.get(number, inf) <= min(
            closes_s, self._coordinator.due_s[number] + later_s
        )

    def _has_rival(self, ring: _Ring) -> bool:
        """Whether a call waits that no other ring can serve beside this green."""
        waiting = {*self._recalled, *self._calls, *self._buttons} - {ring.green}
        for other in self._rings:
            if other is not ring:
                waiting.difference_update((other.green, other.next), other.ahead)
        return bool(waiting)

    def _entry(self, ring: _Ring, side: int) -> int:
        """The phase with which a ring enters a side, if any."""
        phases = ring.sides[side]
        uncalled = [ring.green] if ring.green in phases else [n for n in phases if self._phases[n].dual_entry][-1:]
        return next(filter(self._called, phases), uncalled[0] if uncalled else 0)

    def _next_side(self, later_s: float) -> int | None:
        """The next side with a call. That may be this one again, for a phase that its ring has passed."""
        for side in (*range(self._side + 1, self._sides), *range(self._side + 1)):
            for ring in self._rings:
                for number in ring.sides[side]:
                    if number != ring.green and number not in ring.ahead and self._called(number, later_s):
                        return side
        return None

    # Greens

    def _begin_greens(self, time_s: float) -> None:
        if self._target is not None:
            if any(ring.ending or time_s < ring.clear_s for ring in self._rings):
                return
            self._side, self._target = self._target, None
            self.crossed.append((time_s, self._side))
            for ring in self._rings:
                ring.reach(self._side, ring.green)
                if ring.green:
                    self._serve_again(ring, time_s)
        for ring in self._rings:
            if ring.next and not ring.green and time_s >= ring.clear_s:
                ring.green, ring.last, ring.next = ring.next, ring.next, 0
                ring.reach(self._side, ring.green)
                ring.start_s, ring.held_s, self._changed = time_s, -inf, True
                self._serve_again(ring, time_s)
                lit_s = max(time_s, self._heads.free_s(ring.green))
                least_s = max(self._phases[ring.green].min_green, self._clock.tick_s)
                ring.held_s = self._clock.after(lit_s, least_s)

    def _serve_again(self, ring: _Ring, time_s: float) -> None:
        """What a green does each cycle, whether it has just begun or stayed on while the other rings went round."""
        ring.rival_s, number = inf, ring.green
        due_s = self._coordinator.due_s[number] if self._coordinator else time_s
        if number in self._walks or self._buttons.get(number, inf) <= due_s or self._walk_fits(number, time_s):
            self._start_walk(ring, time_s)

    def _walk_fits(self, number: int, time_s: float) -> bool:
        if number not in self._buttons or not self._coordinator:
            return False
        phase = self._phases[number]
        return time_s + self._clock.whole_s(phase.walk, phase.ped_clearance) <= self._coordinator.force_off_s[number]

    def _start_walk(self, ring: _Ring, time_s: float) -> None:
        if ring.walk_s is None and time_s >= ring.held_s:
            self._buttons.pop(ring.green, None)
            ring.walk_s = self._clock.after(time_s, max(self._phases[ring.green].walk or 0, self._clock.tick_s))
            self._changed = True

    def _time_greens(self, time_s: float) -> None:
        coordinator = self._coordinator
        for ring in self._rings:
            if not (number := ring.green) or ring.ending:
                continue
            phase = self._phases[number]
            if not coordinator or phase.time_to_reduce:
                ring.rival_s = min(ring.rival_s, time_s) if self._has_rival(ring) else inf
            if ring.walk_s is not None and time_s >= ring.walk_s:
                across_s = self._clock.after(time_s, phase.ped_clearance or 0)
                wanted = across_s >= coordinator.force_off_s[number] if coordinator else ring.rival_s < inf
                if wanted or not phase.rest_in_walk:
                    ring.walk_s, ring.held_s, self._changed = None, max(ring.held_s, across_s), True
            elif number in self._buttons and self._target is None:
                main = coordinator and self._side == coordinator.side
                if self._walk_fits(number, time_s) if main else not coordinator and ring.rival_s == inf:
                    self._start_walk(ring, time_s)

    def _reason(self, ring: _Ring, time_s: float) -> Reason | None:
        """Why a ring's green may end now, if it may."""
        number, phase = ring.green, self._phases[ring.green]
        if time_s < ring.held_s or ring.walk_s is not None:
            return None
        if self._coordinator:
            if time_s >= self._coordinator.force_off_s[number]:
                return "force-off"
            if number in self._coordinated:
                return None
            if number in self._floating and time_s + self._clock.tick_s / 2 >= ring.start_s + self._max_s[number]:
                return "force-off"
        elif time_s + NOISE >= (ring.start_s if number in self._to_max else ring.rival_s) + self._max_s[number]:
            return "max-out"
        passage_s = phase.passage
        if phase.time_to_reduce and phase.min_gap is not None:
            reduced = min(max((time_s - ring.rival_s - phase.time_before_reduce) / phase.time_to_reduce, 0), 1)
            passage_s -= reduced * max(passage_s - phase.min_gap, 0)
        gap_s = self._gaps_s.get(number, inf)
        return "gap-out" if gap_s > 0 and gap_s >= passage_s and number not in self._to_max else None

    def _end_green(self, ring: _Ring, time_s: float, reason: Reason) -> None:
        phase = self._phases[ring.green]
        self.greens.append(Green(ring.green, ring.start_s, time_s, reason))
        ring.clear_s = self._clock.after(self._clock.after(time_s, phase.yellow or 0), phase.red or 0)
        ring.green, ring.ending, self._changed = 0, None, True

    # Sequence

    def _decide(self, time_s: float) -> None:
        rings = self._rings
        reasons = [self._reason(ring, time_s) if ring.green else None for ring in rings]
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

    def _wait_at_barrier(self, ring: _Ring, time_s: float, reason: Reason) -> None:
        """A green that is over stays on, unless a phase with dual entry follows it or it has been forced off."""
        coordinator, number = self._coordinator, ring.green
        if not ring.ahead or number in self._coordinated or self._phases[number].dual_entry:
            return
        for following in ring.ahead:
            if self._phases[following].dual_entry and (not coordinator or time_s <= coordinator.closes_s[following]):
                ring.next = following
        if ring.next or reason == "force-off":
            ring.ending = time_s, reason

    def _cross(self, time_s: float, reasons: list[Reason | None]) -> bool:
        """Leave this side, if there is somewhere to go and every green can end."""
        coordinator, rings = self._coordinator, self._rings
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
        staying = greens.intersection(entries).difference(() if coordinator else self._buttons)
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
        if len(over) == len(greens) or not self._coordinator:
            return over
        barrier_s = self._coordinator.barrier_s
        if all(time_s < barrier_s[number] for number in over):
            return over
        return {
            ring.green: (max(time_s, barrier_s[ring.green]), reason or "force-off")
            for ring, reason in greens
            if reason or (ring.walk_s is None and ring.held_s <= barrier_s[ring.green])
        }
