"""A ring-and-barrier controller's timing, as an engineer keys it in. Times are in seconds."""

import re
from collections import Counter
from typing import Annotated, Any, Literal, Self
from xml.etree.ElementTree import Element

from pydantic import BeforeValidator, Field, PlainSerializer, field_validator, model_validator

from signalctl.design.names import DAY_S, clock_s, keyed, period
from signalctl.keys import Keys, Seconds

PARAM = "signalctl.cabinet"
NEMA_RINGS = (((1, 2), (3, 4)), ((5, 6), (7, 8)))
SPLIT_TOLERANCE_S = 0.51  # splits that were rounded to tenths need not add up exactly

Ring = tuple[tuple[int, ...], ...]


def _listed(value: Any) -> Any:
    """`NBL`, `NBT, NBR` and `2` stand for lists."""
    if isinstance(value, str):
        return [word.strip() for word in value.split(",") if word.strip()]
    return [value] if isinstance(value, int) else value


def _read_rings(value: Any) -> Any:
    rings = [value] if isinstance(value, str) else value
    if not isinstance(rings, list | tuple):
        return rings
    read = []
    for ring in rings:
        if isinstance(ring, str | int):
            if not re.fullmatch(r"[\d\s,|]*", str(ring)):
                raise ValueError(f"{ring!r:.40} is not a ring, such as '1 2 | 3 4'")
            ring = [re.findall(r"\d+", side) for side in str(ring).split("|")]
        read.append(ring)
    return read


def _write_rings(rings: tuple[Ring, ...]) -> list[str]:
    return [" | ".join(" ".join(map(str, side)) for side in ring).strip() for ring in rings]


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def seconds_of_day(clock: str) -> int:
    if (time_s := clock_s(clock)) >= DAY_S:
        raise ValueError(f"'{clock}' is not a time of day, such as 07:30")
    return time_s


Number = Annotated[int, Field(ge=1, le=99)]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
ByPeriod = keyed(period)
PeriodName = Annotated[str, BeforeValidator(period)]
Interval = Annotated[float, Field(ge=0, le=3600)]
Rings = Annotated[tuple[Ring, ...], BeforeValidator(_read_rings), PlainSerializer(_write_rings)]
ForceOff = Annotated[Literal["fixed", "floating"], BeforeValidator(_lower)]


class Phase(Keys):
    """A movement that several phases serve is an overlap: it stays green through a change between them."""

    protects: Names = ()
    permits: Names = ()
    """The movements that go but give way."""
    crosswalks: Names = ()
    min_green: Interval = 5
    passage: Interval = 3
    max_green: Interval | None = None
    """While the controller runs free. A plan's splits take its place."""
    yellow: Interval | None = None
    red: Interval | None = None
    walk: Interval | None = None
    ped_clearance: Interval | None = None
    """The flashing don't-walk, which ends as the yellow begins."""
    recall: Literal["none", "min", "max", "ped"] = "none"
    rest_in_walk: bool = False
    """The walk comes with every green, and lasts for as long as the green leaves room."""
    dual_entry: bool = False
    """It comes up without a call when another ring crosses the barrier and its own has nothing to serve."""
    force_off: ForceOff | None = None
    """In place of the plan's."""
    min_gap: Interval | None = None
    """Once a rival has waited `time_before_reduce`, the passage time falls to this over `time_to_reduce`."""
    time_before_reduce: Interval = 0
    time_to_reduce: Interval = 0
    called_by: Names = ()
    """Movements whose loops call it. Any other calls its own phase: the arrow, if it turns across oncoming traffic."""
    detection_m: Annotated[float, Field(gt=0, le=300)] = 12
    """How far its loops reach back from the stop line."""
    min_split: Interval | None = None
    """The least that retiming may give it."""

    @property
    def movements(self) -> tuple[str, ...]:
        return self.protects + self.permits

    @property
    def clearance_s(self) -> float:
        return (self.yellow or 0) + (self.red or 0)

    @property
    def crossing_s(self) -> float:
        """The green that a walk needs."""
        return (self.walk or 0) + (self.ped_clearance or 0)

    @model_validator(mode="after")
    def _protects_or_permits(self) -> Self:
        if both := set(self.protects) & set(self.permits):
            raise ValueError(f"{min(both)} is under both `protects` and `permits`")
        if self.movements and self.yellow == 0:
            raise ValueError("a phase that serves vehicles needs a yellow")
        return self


class Plan(Keys):
    """Without a cycle, the controller runs free."""

    cycle: Annotated[float, Field(ge=10, le=3600)] | None = None
    offset: Seconds = 0
    """From the master clock's zero, which is simulation time 0, to the instant that `reference` names."""
    splits: dict[Number, Interval] = {}
    """Green, yellow and red. A ring that reaches a barrier early stays in its last phase."""
    coordinated: Annotated[tuple[Number, ...], BeforeValidator(_listed)] = ()
    """By default 2 and 6, or else the first phase; see `Timing.coordinated`."""
    reference: Annotated[Literal["first_green", "last_green", "yellow", "end", "flashing"], BeforeValidator(_lower)] = (
        "first_green"
    )
    """Among the coordinated phases: the first or last start of green, or the first start of yellow, end of red
    clearance or start of flashing don't-walk."""
    force_off: ForceOff = "fixed"
    """Time that a phase leaves unused goes to the next (fixed) or to the coordinated phases (floating)."""
    yield_point: Annotated[Literal["single", "flexible", "by_phase"], BeforeValidator(_lower)] = "single"
    """The coordinated phases give way only at their force-off; or also later, while a called phase's minimum
    green still fits (flexible) or until it is due (by_phase)."""
    pretimed: bool = False
    """Every phase and walk is served in full, whatever the loops say."""
    rings: Rings = ()
    """Another order of the phases between the same barriers, such as a lagging left."""

    def walks_unasked(self, phase: Phase) -> bool:
        return phase.recall == "ped" or phase.rest_in_walk or (self.pretimed and bool(phase.crosswalks))


class Timing(Keys):
    phases: dict[Number, Phase] = {}
    rings: Rings = ()
    """[ring][barrier]: the phases in their order. Every ring has the same number of barriers, some perhaps empty."""
    plans: Annotated[dict[str, Plan], ByPeriod] = {}
    schedule: dict[str, PeriodName] = {}
    """The time of day at which each plan starts, as `{"06:30": am}`. The last runs on past midnight."""

    @property
    def unused(self) -> set[int]:
        """The numbers that keep a place in the stated rings, as on a timing sheet, but are no phase."""
        return {number for ring in self.rings for side in ring for number in side} - self.phases.keys()

    def sequence(self, plan: Plan | None = None) -> tuple[Ring, ...]:
        """The rings as they run: NEMA's if none are given, without unused phase numbers, rings and barriers."""
        given = (plan and plan.rings) or self.rings or NEMA_RINGS
        rings = [[tuple(number for number in side if number in self.phases) for side in ring] for ring in given]
        used = [any(sides) for sides in zip(*rings, strict=True)]
        return tuple(tuple(side for side, kept in zip(ring, used, strict=True) if kept) for ring in rings if any(ring))

    def coordinated(self, plan: Plan) -> tuple[int, ...]:
        main = tuple(number for number in (2, 6) if number in self.phases)
        if len(main) == 2 and not self.concurrent(2, 6):
            main = (2,)
        return plan.coordinated or main or (min(self.phases),)

    def concurrent(self, one: int, other: int) -> bool:
        """Whether two phases may be green together: in different rings, between the same barriers."""
        places = _places(self.sequence())
        return places[one][0] != places[other][0] and places[one][1] == places[other][1]

    def splits(self, plan: Plan) -> dict[int, float]:
        """Every phase's split. Where the plan gives none, its maximum green stands in."""
        return {
            number: plan.splits.get(number, max(phase.max_green or 0, phase.min_green) + phase.clearance_s)
            for number, phase in self.phases.items()
        }

    def barrier_lengths(self, plan: Plan) -> list[float]:
        """The time from each barrier to the next, which is that of its longest ring."""
        splits = self.splits(plan)
        return [
            max(sum(splits[number] for number in side) for side in sides)
            for sides in zip(*self.sequence(plan), strict=True)
        ]

    def timetable(self, begin_s: float, end_s: float) -> tuple[tuple[float, str], ...]:
        """The schedule between two times, in seconds from midnight, for `Cabinet.schedule`."""
        daily = sorted((seconds_of_day(clock), name) for clock, name in self.schedule.items())
        days = range(int(begin_s // DAY_S) - 1, int(end_s // DAY_S) + 1)
        starts = [(float(day * DAY_S + time_s), name) for day in days for time_s, name in daily]
        running = [(begin_s, name) for time_s, name in starts if time_s <= begin_s][-1:]
        return tuple(running + [start for start in starts if begin_s < start[0] < end_s])

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        self._check_rings("rings", self.rings or NEMA_RINGS)
        for name, plan in self.plans.items():
            if plan.rings:
                self._check_rings(f"plans.{name}.rings", plan.rings)
                if _places(self.sequence(plan)) != _places(self.sequence()):
                    raise ValueError(f"plans.{name}.rings: a plan may reorder phases, but not move them past a barrier")
            if self.phases:  # else they are still to be chosen
                self._check_plan(f"plans.{name}", plan)
        for clock, name in self.schedule.items():
            try:
                seconds_of_day(clock)
            except ValueError as error:
                raise ValueError(f"schedule: {error}") from None
            if name not in self.plans:
                raise ValueError(f"schedule.{clock}: there is no plan '{name}'")
        return self

    def _check_rings(self, key: str, rings: tuple[Ring, ...]) -> None:
        if len({len(ring) for ring in rings}) > 1:
            raise ValueError(f"{key}: every ring needs the same number of barriers (|)")
        listed = Counter(number for ring in rings for side in ring for number in side)
        if twice := [number for number, times in listed.items() if times > 1]:
            raise ValueError(f"{key}: phase {twice[0]} is listed twice")
        if missing := self.phases.keys() - listed.keys():
            raise ValueError(f"{key}: phase {min(missing)} is in no ring")

    def _check_plan(self, key: str, plan: Plan) -> None:
        splits = {number: split for number, split in plan.splits.items() if number not in self.unused}
        for field, numbers in (("splits", splits), ("coordinated", plan.coordinated)):
            if unknown := set(numbers) - self.phases.keys():
                raise ValueError(f"{key}.{field}: there is no phase {min(unknown)}")
        for one in plan.coordinated:
            if apart := [other for other in plan.coordinated if other != one and not self.concurrent(one, other)]:
                raise ValueError(f"{key}.coordinated: phases {one} and {apart[0]} cannot be green together")
        for number, split in splits.items():
            if split <= (clearance_s := self.phases[number].clearance_s):
                raise ValueError(
                    f"{key}.splits.{number}: {split:g} s leaves no green before {clearance_s:g} s of yellow and red"
                )
        if plan.cycle and splits.keys() == self.phases.keys():
            total_s = sum(self.barrier_lengths(plan))
            if abs(total_s - plan.cycle) > SPLIT_TOLERANCE_S:
                raise ValueError(f"{key}.splits: they add up to {total_s:g} s, but the cycle is {plan.cycle:g} s")


def _places(rings: tuple[Ring, ...]) -> dict[int, tuple[int, int]]:
    return {number: (r, b) for r, ring in enumerate(rings) for b, side in enumerate(ring) for number in side}


class Cabinet(Keys):
    """A timing with every default filled in, wired to one SUMO signal. It travels as a parameter of the `tlLogic`."""

    timing: Timing
    links: dict[str, tuple[int, ...]]
    """The signal's link indices, by movement or crosswalk."""
    at_rest: str
    """Each link's letter while no phase serves it: `r`, `s` for right on red, or `g` where it is not signalled."""
    schedule: tuple[tuple[float, str], ...] = ()
    """The simulation time from which each plan runs, in order."""

    @field_validator("timing")
    @classmethod
    def _as_it_runs(cls, timing: Timing) -> Timing:
        return Timing(phases=timing.phases, rings=timing.sequence(), plans=timing.plans)

    def plan_at(self, time_s: float) -> Plan:
        """Without a schedule, the first plan. Without a plan, the controller runs free."""
        if not self.schedule:
            return next(iter(self.timing.plans.values()), Plan())
        begun = [name for start_s, name in self.schedule if start_s <= time_s]
        return self.timing.plans[begun[-1] if begun else self.schedule[0][1]]

    def links_of(self, names: tuple[str, ...]) -> list[int]:
        return [link for name in names for link in self.links.get(name, ())]

    @classmethod
    def of(cls, logic: Element) -> Self | None:
        found = logic.find(f"param[@key='{PARAM}']")
        return None if found is None else cls.model_validate_json(found.attrib["value"])

    def as_param(self) -> Element:
        return Element("param", key=PARAM, value=self.model_dump_json(exclude_defaults=True))
