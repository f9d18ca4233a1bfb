"""A signal's phases: the usual ones where a design gives none, and else its own, checked and filled in."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations, count, product
from typing import Any

from signalctl.design import names, webster
from signalctl.design.layout import Place
from signalctl.design.legs import peak_volumes
from signalctl.design.model import DesignError
from signalctl.design.signals import Signal
from signalctl.design.streets import RIGHT_OF_WAY, Crossing, Movement, conflict
from signalctl.design.timing import Phase, Timing

THROUGH_GREEN_S, WALK_S, WALK_M_S = 10, 7, 1.07
TURNING_M_S = 9.0
NUMBERED_FIRST: tuple[str, ...] = ("EB", "NB", "NE", "SE", "WB", "SB", "SW", "NW")
# The Highway Capacity Manual's planning rules for protecting a left turn.
PROTECT_FROM_VPH = 240
PROTECT_FROM_PRODUCT = (50_000, 90_000, 110_000)  # left x opposing flow, against 1, 2 and more lanes

Barrier = list[list[Phase]]
"""Each ring's phases between two barriers."""


def fill_phases(signal: Signal, mend: bool) -> list[str]:
    """Complete the signal's phases and rings, and return what had to be changed.

    With `mend`, streams that cannot move as the phases say are made to give way instead of being refused.
    """
    if not signal.timing.phases:
        _assume_phases(signal)
    phasing = _Phasing(signal, mend)
    phasing.place_turns()
    phasing.place_crosswalks()
    phasing.give_way()
    phasing.time_clearances()
    return phasing.notes


def _assume_phases(signal: Signal) -> None:
    """NEMA's numbers: the main street has 2 and 6, and each further junction has two rings of its own."""
    phases: dict[int, Phase] = {}
    rings: list[list[tuple[int, ...]]] = []
    by_place = [[_street_phases(signal, place, street) for street in _streets(place)] for place in signal.places]
    further = count(9)
    for barriers, ring in product(by_place, (0, 1)):
        rings.append([()] * max(map(len, by_place)))
        for number, barrier in enumerate(barriers):
            last = 4 * ring + 2 * number + 2
            for position, phase in enumerate(barrier[ring], 1 - len(barrier[ring])):
                name = last + position if barriers is by_place[0] and number < 2 else next(further)
                phases[name] = phase
                rings[-1][number] += (name,)
    for number in {2, 6} & phases.keys():
        phases[number] = phases[number].model_copy(update={"recall": "min"})
    stated = {number for ring in signal.timing.rings for side in ring for number in side}
    keeps_rings = stated >= phases.keys()
    signal.timing = signal.timing.model_copy(
        update={"phases": dict(sorted(phases.items())), "rings": signal.timing.rings if keeps_rings else rings}
    )


def _streets(place: Place) -> list[list[str]]:
    """The approaches in facing pairs or alone, the busiest first."""
    peaks = peak_volumes(place.junction)
    single = [heading for heading in NUMBERED_FIRST if heading in place.legs and place.legs[heading].lanes]
    streets = []
    for one, other in sorted(
        combinations(single, 2), key=lambda pair: abs(place.legs[pair[0]].bend_deg(place.legs[pair[1]]))
    ):
        through = [place.movements[name] for name in (f"{one}T", f"{other}T") if name in place.movements]
        facing = other == names.OPPOSITE[one] or place.legs[one].exits.get("T") is place.legs[other]
        if facing and {one, other} <= set(single) and not (len(through) == 2 and conflict(*through)):
            streets.append([one, other])
            single = [heading for heading in single if heading not in (one, other)]

    def weight(street: list[str]) -> tuple[float, int]:
        return sum(v for name, v in peaks.items() if name[:2] in street), sum(len(place.legs[h].lanes) for h in street)

    return sorted(streets + [[heading] for heading in single], key=weight, reverse=True)


def _street_phases(signal: Signal, place: Place, street: list[str]) -> Barrier:
    """Protected left turns lead, since a lagging one would trap the driver who waits to turn opposite."""
    peaks = peak_volumes(place.junction)
    own = {
        heading: {
            n: m
            for n, m in place.movements.items()
            if n[:2] == heading and signal.name_of(place, n) not in signal.slips
        }
        for heading in street
    }

    def phase(protects: list[str], permits: list[str], **keys: Any) -> list[Phase]:
        named = [tuple(signal.name_of(place, name) for name in group) for group in (protects, permits)]
        return [Phase(protects=named[0], permits=named[1], **keys)] if protects or permits else []

    def alone(heading: str) -> list[Phase]:
        return phase(list(own[heading]), [], min_green=THROUGH_GREEN_S)

    if len(street) == 1:
        return [alone(street[0]), []]
    arrows, throughs = [], []
    for heading, facing in (street, street[::-1]):
        oncoming = {name: m for name, m in own[facing].items() if m.turn in ("straight", "right")}
        across = {n: m for n, m in own[heading].items() if m.turn in ("left", "back") and oncoming}
        mode = place.legs[heading].approach.left_turn or _left_turn_mode(across, oncoming, peaks)
        # A lane that others share cannot wait for an arrow.
        if mode == "split" or (mode == "protected" and not all(m.has_own_lanes for m in across.values())):
            return [alone(street[1]) + alone(street[0]), []]
        arrows.append(phase(list(across), []) if mode != "permitted" else [])
        ahead = [name for name in own[heading] if name not in across]
        throughs.append(
            phase(ahead, [] if mode == "protected" else list(across), min_green=THROUGH_GREEN_S, dual_entry=True)
        )
    return [arrows[1] + throughs[0], arrows[0] + throughs[1]]


def _left_turn_mode(
    across: Mapping[str, Movement], oncoming: Mapping[str, Movement], peaks: Mapping[str, float]
) -> str:
    left_vph, oncoming_vph = (sum(peaks.get(name, 0) for name in group) for group in (across, oncoming))
    lanes = max((len(m.lanes) for m in oncoming.values() if m.turn == "straight"), default=1)
    busy = left_vph > PROTECT_FROM_VPH or left_vph * oncoming_vph > PROTECT_FROM_PRODUCT[min(lanes, 3) - 1]
    return "protected" if (busy and oncoming_vph) or any(len(m.lanes) > 1 for m in across.values()) else "permitted"


class _Phasing:
    def __init__(self, signal: Signal, mend: bool) -> None:
        self.signal, self.mend = signal, mend
        self.streams = signal.streams
        self.notes: list[str] = []
        for number, phase in list(self.phases.items()):
            keys = ("protects", "permits", "crosswalks", *(["called_by"] if phase.called_by else []))
            spelt = {key: self._spelt(number, key) for key in keys}
            self._set(number, **spelt | {"permits": tuple(n for n in spelt["permits"] if n not in spelt["protects"])})
        self._retime(rings=signal.timing.sequence())

    @property
    def phases(self) -> dict[int, Phase]:
        return self.signal.timing.phases

    def _retime(self, **keys: Any) -> None:
        self.signal.timing = self.signal.timing.model_copy(update=keys)

    def _set(self, number: int, **keys: Any) -> None:
        self._retime(phases=self.phases | {number: self.phases[number].model_copy(update=keys)})

    def _fault(self, key: str, cause: str, remedy: str) -> None:
        if not self.mend:
            raise DesignError(f"{self.signal.key}.{key}: {cause}")
        self.notes.append(f"Junction {self.signal.name}: {cause}, so {remedy}.")

    def _spelt(self, number: int, key: str) -> tuple[str, ...]:
        known = self.signal.crosswalks if key == "crosswalks" else self.signal.movements
        spelt = []
        for text in getattr(self.phases[number], key):
            junction, own = names.located(text, self.signal.name)
            name = own if junction == self.signal.name else f"{junction}/{own}"
            if name not in known:
                lacking = "no approach has the crosswalk" if key == "crosswalks" else "no lane serves"
                self._fault(f"phases.{number}.{key}", f"{lacking} '{text}'", f"phase {number} goes without it")
            elif name not in self.signal.slips:
                spelt.append(name)
        return tuple(dict.fromkeys(spelt))

    def _beside(self, number: int) -> list[int]:
        """The phases that may be green while this one is, itself included."""
        return [other for other in self.phases if other == number or self.signal.timing.concurrent(number, other)]

    def _crossed(self, number: int, crosswalk: Crossing, *turns: str) -> list[str]:
        moving = [name for other in self._beside(number) for name in self.phases[other].movements]
        return [n for n in moving if (m := self.signal.movements[n]).turn in turns and conflict(crosswalk, m)]

    def place_turns(self) -> None:
        """A turn that no phase names gives way during its through movement's phases. Without those it has a sign."""
        movements = self.signal.movements
        named = {name for phase in self.phases.values() for name in phase.movements} | self.signal.slips
        for name in (name for name in movements if name not in named):
            movement = movements[name]
            siblings = [
                n for n in movements if n in named - self.signal.slips and movements[n].source is movement.source
            ]
            sharing = [n for n in siblings if set(movements[n].lanes) & set(movement.lanes)]
            leaders = sorted(sharing or siblings, key=lambda n: RIGHT_OF_WAY.index(movements[n].turn))
            if leaders and (movement.turn != "straight" or self.mend):
                for number, phase in self.phases.items():
                    if leaders[0] in phase.movements:
                        self._set(number, permits=(*phase.permits, name))
                continue
            place, own = self.signal.locate(name)
            leg = place.legs[own[:2]]
            if not leg.approach.sign and peak_volumes(place.junction).get(own):
                self._fault("phases", f"no phase serves {name}", "it gets a stop sign")
                leg.approach = leg.approach.model_copy(update={"sign": "stop"})
                place.junction = place.junction.model_copy(update={"control": "signal"})
            self.signal.at_rest[name] = "g" if leg.approach.sign == "yield" else "s"

    def place_crosswalks(self) -> None:
        """People cross beside the through traffic on their side of the street, or else in a phase of their own."""
        for number, phase in list(self.phases.items()):
            for name in phase.crosswalks:
                for crossing in self._crossed(number, self.signal.crosswalks[name], "straight")[:1]:
                    cause = f"crosswalk {name} cannot be walked in phase {number}, while {crossing} moves"
                    self._fault(f"phases.{number}.crosswalks", cause, "it is moved")
                    self._set(number, crosswalks=tuple(n for n in self.phases[number].crosswalks if n != name))
        placed = {name for phase in self.phases.values() for name in phase.crosswalks}
        stranded = []
        for name, crosswalk in self.signal.crosswalks.items():
            fitting = [number for number in self.phases if not self._crossed(number, crosswalk, "straight")]
            if name not in placed and fitting:
                number = max(fitting, key=lambda number: self._suits(number, crosswalk))
                self._set(number, crosswalks=(*self.phases[number].crosswalks, name))
            elif name not in placed:
                stranded.append(name)
        if stranded:
            self._add_walk_phase(stranded)

    def _suits(self, number: int, crosswalk: Crossing) -> tuple[bool, ...]:
        phase = self.phases[number]
        moving = [self.signal.movements[name] for name in phase.movements]
        arrows = {name for other in self._beside(number) for name in self.phases[other].protects}
        return (
            phase.walk is not None,
            not arrows & set(self._crossed(number, crosswalk, "left", "back")),
            any(m.turn == "straight" and m.source.end is crosswalk.node for m in moving),
            any(m.turn == "right" and m.target in crosswalk.outgoing for m in moving),
        )

    def _add_walk_phase(self, crosswalks: list[str]) -> None:
        timing = self.signal.timing
        number = max(9, *(number + 1 for number in self.phases))
        if number > 99 or any(plan.rings or plan.splits.keys() == self.phases.keys() for plan in timing.plans.values()):
            for name in crosswalks:
                self._fault("phases", f"through traffic crosses crosswalk {name} in every phase", "it is left out")
                place, heading = self.signal.locate(name)
                place.node.crossings.remove(place.crosswalks.pop(heading))
                del self.signal.crosswalks[name]
            return
        rings = tuple((*ring, () if index else (number,)) for index, ring in enumerate(timing.rings))
        self._retime(phases=self.phases | {number: Phase(crosswalks=tuple(crosswalks))}, rings=rings)

    def _clashes(self) -> Iterator[tuple[int, str, int, str]]:
        """Each protected movement and its phase, with a stream of a better right of way that it would meet."""
        for number, phase in self.phases.items():
            for other, name in product(self._beside(number), phase.protects):
                rivals = [*self.phases[other].crosswalks, *self.phases[other].protects]
                if self.signal.movements[name].turn == "back":  # in SUMO, nobody gives way to a U-turn
                    rivals += [*self.phases[other].permits, *self.signal.at_rest]
                for rival in rivals:
                    if conflict(self.streams[name], self.streams[rival]) and self._rank(rival) < self._rank(name):
                        yield number, name, other, rival

    def _rank(self, name: str) -> tuple[int, int]:
        stream = self.streams[name]
        return RIGHT_OF_WAY.index(stream.turn) if isinstance(stream, Movement) else -1, list(self.streams).index(name)

    def give_way(self) -> None:
        """A protected turn still gives way to people, and to traffic that it merges with. It may cross none."""
        for number, name, other, rival in list(self._clashes()):
            movement, met, phase = self.signal.movements[name], self.streams[rival], self.phases[number]
            if name not in phase.protects:
                continue
            merges = isinstance(met, Movement) and movement.target is met.target
            if isinstance(met, Movement) and not merges and movement.turn != "back":
                where = "" if other == number else f" in phase {other}, which may run beside it"
                cause = f"phase {number} protects {name}, which crosses {rival}{where}"
                self._fault(f"phases.{number}.protects", cause, "it gives way")
            self._set(number, protects=tuple(n for n in phase.protects if n != name), permits=(*phase.permits, name))

    def time_clearances(self) -> None:
        """Phases that end at one barrier clear together, so that no waiting turn is trapped."""
        timing: Timing = self.signal.timing
        for sides in zip(*timing.rings, strict=True):
            last = [side[-1] for side in sides if side]
            for number in (number for side in sides for number in side):
                phase = self.phases[number]
                ending = [m for other in (last if number in last else [number]) for m in self._clearing(other)]
                yellow = math.ceil(max((webster.yellow_s(m.source.speed_m_s) for m in ending), default=3))
                usual = {"yellow": yellow, "red": max(map(_red_s, ending), default=1)}
                if phase.crosswalks:
                    length_m = max(self.signal.crosswalks[name].length_m for name in phase.crosswalks)
                    flashing_s = math.ceil(length_m / WALK_M_S - (yellow if phase.yellow is None else phase.yellow))
                    usual |= {"walk": WALK_S, "ped_clearance": max(flashing_s, 3)}
                self._set(number, **{key: float(s) for key, s in usual.items() if getattr(phase, key) is None})

    def _clearing(self, number: int) -> list[Movement]:
        moving = [self.signal.movements[name] for name in self.phases[number].movements]
        return [movement for movement in moving if movement.turn == "straight"] or moving


def _red_s(movement: Movement) -> int:
    """Across a junction that is about as far beyond its centre as before it; a turn cuts the corner."""
    if movement.turn == "straight":
        return webster.red_clearance_s(2 * movement.source.setback_m, movement.source.speed_m_s)
    return webster.red_clearance_s(1.5 * movement.source.setback_m, min(movement.source.speed_m_s, TURNING_M_S))
