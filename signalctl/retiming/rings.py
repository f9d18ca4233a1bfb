"""Plans for a ring-and-barrier controller: what retiming may change, and the small moves that change it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise, permutations
from typing import NamedTuple

from signalctl.design import timing as keyed
from signalctl.design import webster
from signalctl.design.cycle import lay_out
from signalctl.design.timing import Cabinet, Ring
from signalctl.network.links import Links

LEAST_PASSAGE_S = 1.5  # a phase with less was not set up to be extended by its loops
Rings = tuple[Ring, ...]


@dataclass(frozen=True, eq=False)
class Phasing:
    """One controller as it was found. Its phases, clearances and detection stay as they are."""

    cabinet: Cabinet
    present: keyed.Plan
    links: Links = field(repr=False)
    people_s: Mapping[int, float] = field(default_factory=dict)
    """By phase: the pedestrians who come each second."""
    counted: bool = True
    """Without a count, nothing is known of the side street, so it keeps its time."""
    keep_pretimed: bool = False

    def __getstate__(self) -> dict[str, object]:
        """A worker only writes the plan, and the links would bring the whole network along."""
        return {name: vars(self)[name] for name in ("cabinet", "present", "keep_pretimed")}

    @property
    def phases(self) -> dict[int, keyed.Phase]:
        return self.cabinet.timing.phases

    @cached_property
    def coordinated(self) -> tuple[int, ...]:
        return self.cabinet.timing.coordinated(self.present)

    @property
    def pretimed(self) -> bool:
        return self.present.pretimed and self.keep_pretimed

    @cached_property
    def extendable(self) -> set[int]:
        """The main phases whose maximum recall served coordination, and gives way to their loops when running free."""
        main = {number: self.phases[number] for number in self.coordinated}
        return {n for n, phase in main.items() if phase.recall == "max" and phase.passage >= LEAST_PASSAGE_S}

    @cached_property
    def found(self) -> "RingTiming":
        timing = self.cabinet.timing
        length_s, zero_s, windows = lay_out(timing, self.present)
        splits_s = tuple(windows[number].end_s - windows[number].start_s for number in self.phases)
        rings, free = timing.sequence(self.present), not self.present.cycle
        return RingTiming(self, rings, splits_s, round(length_s), round(zero_s), free, self.present.force_off, True)

    @cached_property
    def held(self) -> set[int]:
        """Phases that keep their split: one for a railway, and those whose start may be what avoids a yellow trap."""
        held = {number for number, phase in self.phases.items() if not phase.movements and not phase.crosswalks}
        trapped = {number for number, _ in self.traps(self.found.rings)}
        for sides in zip(*self.found.rings, strict=True):
            if any(trapped.intersection(side) for side in sides):
                held.update(number for side in sides for number in side[1:])
        # Each ring needs a phase that can take up its spare time.
        return held - {side[0] for ring in self.found.rings for side in ring if side and held >= set(side)}

    @cached_property
    def least_s(self) -> dict[int, int]:
        """By phase. A split that is now under its walk or its stated least may stay so, but gets no shorter."""
        least_s, now = {}, self.found.splits
        for number, phase in self.phases.items():
            change_s = math.ceil(phase.yellow or 0) + math.ceil(phase.red or 0)
            wanted_s = max(phase.crossing_s + phase.clearance_s, phase.min_split or 0)
            if number in self.held or not (self.counted or number in self.coordinated):
                wanted_s = math.inf
            if self.present.cycle or wanted_s == math.inf:
                wanted_s = min(wanted_s, now[number])
            least_s[number] = max(math.ceil(wanted_s - 1e-6), math.ceil(max(phase.min_green, 1)) + change_s)
        return least_s

    @cached_property
    def least_cycle_s(self) -> int:
        return sum(self._longest(self.least_s, sides) for sides in zip(*self.found.rings, strict=True))

    @cached_property
    def may_run_free(self) -> bool:
        return self.found.free or (self.counted and not self.pretimed and not self.traps(self.found.rings))

    def traps(self, rings: Rings) -> set[tuple[int, int]]:
        """The phases that can end a permitted turn, each with one that meanwhile keeps its oncoming traffic going."""
        timing, links_of, found = self.cabinet.timing, self.cabinet.links_of, set()
        for number, following in (pair for ring in rings for side in ring for pair in pairwise(side)):
            ending = {*links_of(self.phases[number].permits)} - {*links_of(self.phases[following].movements)}
            oncoming = self.links.opposed[sorted(ending)].sum(axis=0)
            going_on = [other for other in self.phases if other == following or timing.concurrent(number, other)]
            found |= {(number, other) for other in going_on if oncoming[links_of(self.phases[other].movements)].any()}
        return found

    @cached_property
    def reversible(self) -> list[tuple[int, int]]:
        """Where, as (ring, barrier), an arrow may lead or lag with no yellow trap."""

        def is_arrow(phase: keyed.Phase) -> bool:
            across = self.links.opposed[self.cabinet.links_of(phase.protects)].any()
            return bool(across) and all(name.rpartition("/")[2][2:] != "T" for name in phase.movements)

        rings = self.found.rings
        return [
            (ring, barrier)
            for ring, sides in enumerate(rings)
            for barrier, side in enumerate(sides)
            if len(side) == 2
            and sum(is_arrow(self.phases[number]) for number in side) == 1
            and not self.held.intersection(side)
            and self.traps(_reversed(rings, ring, barrier)) <= self.traps(rings)
        ]

    def split(self, cycle_s: int, weights: Mapping[int, float], rings: Rings = ()) -> "RingTiming":
        """Fill a cycle with greens in proportion to `weights`, which are by phase, and none under its least."""
        rings, splits_s = rings or self.found.rings, dict(self.least_s)
        lost_s = {number: math.ceil(phase.clearance_s) for number, phase in self.phases.items()}
        barriers = list(zip(*rings, strict=True))
        changes_s = [self._longest(lost_s, sides) for sides in barriers]
        greens_s = webster.greens_s(
            [max(sum(weights[number] for number in side) for side in sides) for sides in barriers],
            cycle_s - sum(changes_s),
            [self._longest(splits_s, sides) - change_s for sides, change_s in zip(barriers, changes_s, strict=True)],
        )
        for sides, green_s, change_s in zip(barriers, greens_s, changes_s, strict=True):
            for side in filter(None, sides):
                open_ = [number for number in side if number not in self.held]
                least_s = [splits_s[number] - lost_s[number] for number in open_]
                total_s = sum(least_s) + green_s + change_s - sum(splits_s[number] for number in side)
                shared_s = webster.greens_s([weights[number] for number in open_], total_s, least_s)
                splits_s |= {number: s + lost_s[number] for number, s in zip(open_, shared_s, strict=True)}
        cycle_s = sum(greens_s) + sum(changes_s)
        return RingTiming(self, rings, tuple(splits_s.values()), cycle_s, force_off=self.present.force_off)

    @staticmethod
    def _longest(times_s: Mapping[int, int], sides: Ring) -> int:
        return max(sum(times_s[number] for number in side) for side in sides)


class RingTiming(NamedTuple):
    """One controller's part of a plan. It crosses its first barrier at offset + k x cycle."""

    sequence: Phasing
    rings: Rings
    splits_s: tuple[float, ...]
    cycle_s: int
    """Running free, the cycle in which every phase runs to its maximum."""
    offset_s: int = 0
    free: bool = False
    force_off: keyed.ForceOff = "fixed"
    as_found: bool = False
    """The present plan itself, with its fractions of a second. It is `refitted` before it is moved."""

    @property
    def splits(self) -> dict[int, float]:
        return dict(zip(self.sequence.phases, self.splits_s, strict=True))

    @property
    def move_count(self) -> int:
        return 2 * len(self.splits_s)

    def shifted(self, by_s: int) -> "RingTiming":
        return self if self.free or self.as_found else self._replace(offset_s=(self.offset_s + by_s) % self.cycle_s)

    def refitted(self, cycle_s: int) -> "RingTiming":
        greens_s = {n: split_s - self.sequence.phases[n].clearance_s for n, split_s in self.splits.items()}
        return self.sequence.split(cycle_s, greens_s, self.rings)._replace(free=self.free, force_off=self.force_off)

    def moves(self, step_s: int, longest_s: int) -> Iterator[Callable[["RingTiming"], "RingTiming"]]:
        """Time goes to the next phase in a ring or across a barrier, or the order or the force-offs change."""
        if self.as_found:
            return
        held, barriers = self.sequence.held, range(len(self.rings[0]))
        for side in (side for ring in self.rings for side in ring):
            yield from (partial(_passed, *pair, step_s) for pair in permutations(side, 2) if held.isdisjoint(pair))
        # Running free, the cycle too gives and takes.
        for giver, taker in permutations([*barriers, *[None] * self.free], 2):
            several = taker is not None and any(len(ring[taker]) > 1 for ring in self.rings)
            yield from (partial(_crossed, giver, taker, pick, step_s, longest_s) for pick in (max, min)[: 1 + several])
        if not self.free and step_s > 1:
            yield from (partial(_swapped, *at, keep) for at in self.sequence.reversible for keep in (False, True))
            yield lambda timing: timing._replace(force_off="floating" if timing.force_off == "fixed" else "fixed")

    def cabinet(self) -> Cabinet:
        (phases, plan), found = self.keyed(), self.sequence.cabinet
        timing = found.timing.model_copy(update={"phases": phases, "plans": {"retimed": plan}})
        return Cabinet(timing=timing, links=found.links, at_rest=found.at_rest)

    def keyed(self) -> tuple[dict[int, keyed.Phase], keyed.Plan]:
        """The phases and the plan, as an engineer keys them in."""
        phasing, timing = self.sequence, self.sequence.cabinet.timing
        if self.as_found:
            return timing.phases, phasing.present
        keys = {
            "cycle": None if self.free else float(self.cycle_s),
            "offset": 0.0,
            "splits": {number: float(split_s) for number, split_s in sorted(self.splits.items())},
            "force_off": self.force_off,
            "pretimed": phasing.pretimed,
            "rings": () if self.rings == timing.sequence() else self.rings,
        }
        plan = phasing.present.model_copy(update=keys)
        if self.free:
            recalled = {n: timing.phases[n].model_copy(update={"recall": "min"}) for n in phasing.extendable}
            return timing.phases | recalled, plan
        offset_s = round(self.offset_s - lay_out(timing, plan).zero_s) % self.cycle_s
        return timing.phases, plan.model_copy(update={"offset": float(offset_s)})


def _passed(giver: int, taker: int, step_s: int, timing: RingTiming) -> RingTiming:
    splits = timing.splits
    moved_s = min(step_s, splits[giver] - timing.sequence.least_s[giver])
    splits[giver] -= moved_s
    splits[taker] += moved_s
    return timing._replace(splits_s=tuple(splits.values()))


def _crossed(
    giver: int | None, taker: int | None, pick: Callable[..., int], step_s: int, longest_s: int, timing: RingTiming
) -> RingTiming:
    """In each ring, the phases with most to spare give, and the longest or shortest takes. None is the cycle."""
    splits, least_s, held = timing.splits, timing.sequence.least_s, timing.sequence.held
    giving, taking = ([] if at is None else [ring[at] for ring in timing.rings if ring[at]] for at in (giver, taker))
    spare_s = [sum(splits[number] - least_s[number] for number in side) for side in giving]
    moved_s = int(max(0, min(step_s, *spare_s or [longest_s - timing.cycle_s])))
    for side in giving:
        for _ in range(moved_s):
            splits[max(side, key=lambda number: splits[number] - least_s[number])] -= 1
    for side in taking:
        splits[pick((number for number in side if number not in held), key=splits.get)] += moved_s
    cycle_s = timing.cycle_s + moved_s * ((giver is None) - (taker is None))
    return timing._replace(splits_s=tuple(splits.values()), cycle_s=cycle_s)


def _swapped(ring: int, barrier: int, keep: bool, timing: RingTiming) -> RingTiming:
    """With `keep`, the longer of the two phases stays where it is by the clock, and the rest of the cycle moves."""
    first_s, second_s = (int(timing.splits[number]) for number in timing.rings[ring][barrier])
    swapped = timing._replace(rings=_reversed(timing.rings, ring, barrier))
    return swapped.shifted(keep * (first_s if first_s < second_s else -second_s))


def _reversed(rings: Rings, ring: int, barrier: int) -> Rings:
    return tuple(
        tuple(side[::-1] if (r, b) == (ring, barrier) else side for b, side in enumerate(sides))
        for r, sides in enumerate(rings)
    )
