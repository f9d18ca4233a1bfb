"""Ring-and-barrier programs: SUMO's NEMA type, and the cabinet of a design."""

from dataclasses import dataclass
from itertools import accumulate, product
from typing import Self
from xml.etree.ElementTree import Element

from signalctl.design.cycle import lay_out
from signalctl.design.timing import Cabinet, Phase, Ring
from signalctl.network.steps import GREEN, Step
from signalctl.xml_file import seconds

Pair = tuple[int, ...]
"""Phases that are green together, one from each ring that has any between those barriers."""

_PRECEDENCE = "sgG"  # of two rings' letters for one link, the later wins


@dataclass(frozen=True)
class Rings:
    sequence: tuple[Ring, ...]
    """[ring][barrier]. SUMO lets one phase stand in both rings."""
    phases: dict[int, Phase]
    states: dict[int, str]
    """What each phase shows by itself."""
    splits_s: dict[int, float]
    cycle_s: float | None
    """None where it runs free."""
    misaligned: bool = False
    """The rings put a barrier elsewhere than the program's list of barrier phases does."""

    @classmethod
    def of_cabinet(cls, cabinet: Cabinet, time_s: float) -> Self:
        timing, plan = cabinet.timing, cabinet.plan_at(time_s)
        states = {}
        for number, phase in timing.phases.items():
            lit = dict.fromkeys(cabinet.links_of(phase.permits), "g")
            lit |= dict.fromkeys(cabinet.links_of(phase.protects + phase.crosswalks), "G")
            states[number] = "".join(lit.get(link, letter) for link, letter in enumerate(cabinet.at_rest))
        splits_s = {number: window.end_s - window.start_s for number, window in lay_out(timing, plan).windows.items()}
        return cls(timing.sequence(plan), timing.phases, states, splits_s, plan.cycle)

    @classmethod
    def of_nema(cls, logic: Element) -> Self:
        settings = {param.attrib["key"]: param.attrib["value"] for param in logic.iter("param")}

        def numbers(*keys: str) -> list[int]:
            return [int(word) for key in keys for word in settings.get(key, "").split(",") if word.strip()]

        # As in SUMO, every two places make one side of a barrier, and 0 leaves a place empty.
        rings = [numbers("ring1"), numbers("ring2")]
        places = range(0, max(map(len, rings)), 2)
        sequence = tuple(tuple(tuple(filter(None, ring[at : at + 2])) for at in places) for ring in rings)
        given = {int(phase.attrib["name"]): phase.attrib for phase in logic.iter("phase")}
        if not all(map(any, rings)) or not given.keys() >= set(rings[0] + rings[1]) - {0}:
            raise ValueError(f"ring1 and ring2 of signal '{logic.get('id')}' must each list phases that it has")
        given = {number: given[number] for ring in rings for number in ring if number}
        phases, splits_s = {}, {}
        for number, times in given.items():
            min_s = seconds(times.get("minDur", times["duration"]))
            max_s = max(min_s, seconds(times.get("maxDur", times["duration"])))
            yellow_s, red_s = (max(0.0, seconds(times.get(key, "0"))) for key in ("yellow", "red"))
            phases[number] = Phase.model_construct(min_green=min_s, max_green=max_s, yellow=yellow_s, red=red_s)
            splits_s[number] = max_s + yellow_s + red_s
        at_barriers = set(numbers("barrierPhases", "barrier2Phases", "coordinatePhases"))
        misaligned = any(len(ring) != 4 for ring in rings)
        misaligned |= any(at_barriers.intersection(side[:-1]) for ring in sequence for side in ring)
        cycle_s = settings.get("total-cycle-length", settings.get("cycle-length"))
        coordinated = settings.get("coordinate-mode", "").lower() in ("true", "1")
        states = {number: times["state"] for number, times in given.items()}
        return cls(
            sequence, phases, states, splits_s, seconds(cycle_s) if coordinated and cycle_s else None, misaligned
        )

    def __str__(self) -> str:
        return " and ".join(f"'{' | '.join(' '.join(map(str, side)) for side in ring)}'" for ring in self.sequence)

    def state(self, pair: Pair) -> str:
        columns = zip(*(self.states[number] for number in pair), strict=True)
        return "".join(max(letters, key=_PRECEDENCE.find) for letters in columns)

    def pairs(self) -> list[Pair]:
        """All that the rings and barriers allow."""
        return [pair for sides in self._barriers() for pair in product(*sides)]

    def lap(self) -> list[tuple[Pair, float]]:
        """The pairs of a cycle in which every phase takes its whole split, each with its time."""
        lap = []
        for sides in self._barriers():
            ends_s = [[round(end_s, 3) for end_s in accumulate(map(self.splits_s.__getitem__, side))] for side in sides]
            # A ring that reaches the barrier early stays in its last phase.
            changes_s = sorted({end_s for ring in ends_s for end_s in ring[:-1]})
            for start_s, end_s in zip([0.0, *changes_s], [*changes_s, max(map(max, ends_s))], strict=True):
                places = (sum(other_s <= start_s for other_s in ring[:-1]) for ring in ends_s)
                lap.append((tuple(side[at] for side, at in zip(sides, places, strict=True)), end_s - start_s))
        return lap

    def steps(self) -> list[Step]:
        """That lap as a fixed program."""
        lap, steps = self.lap(), []
        for (pair, time_s), (following, _) in zip(lap, lap[1:] + lap[:1], strict=True):
            ending = [self.phases[number] for number in pair if number not in following]
            yellow_s = max((phase.yellow or 0 for phase in ending), default=0)
            red_s = max((phase.red or 0 for phase in ending), default=0)
            state = self.state(pair)
            stops = [
                now in GREEN and then != now and then != "G"
                for now, then in zip(state, self.state(following), strict=True)
            ]
            steps.append(Step(state, max(1, time_s - yellow_s - red_s)))
            for letter, duration_s in (("y", yellow_s), ("r", red_s)):
                steps.append(
                    Step("".join(letter if stop else now for now, stop in zip(state, stops, strict=True)), duration_s)
                )
        return [step for step in steps if step.duration_s]

    def _barriers(self) -> list[list[tuple[int, ...]]]:
        return [list(filter(None, sides)) for sides in zip(*self.sequence, strict=True) if any(sides)]
