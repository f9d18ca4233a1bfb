"""One signal: its links, its green phases and its limits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from signalctl.network.combinations import combined_states
from signalctl.network.limits import Limits, own_limits, under_rules
from signalctl.network.links import Links
from signalctl.network.programs import GREEN, YELLOW, Program
from signalctl.scenario.rules import Rules


@dataclass(frozen=True)
class Phase:
    state: str
    green_s: float
    """How long the program shows it."""
    steps: tuple[int, ...]
    """Where it stands in the program's lap: nowhere, if it is a combined phase."""


@dataclass(frozen=True)
class Signal:
    id: str
    program: Program
    links: Links
    phases: tuple[Phase, ...]
    own_limits: Limits
    limits: Limits

    @classmethod
    def of(cls, id: str, program: Program, links: Links, rules: Rules) -> "Signal":
        own = own_limits(program, links)
        signal = cls(id, program, links, _green_phases(program, links), own, under_rules(own, links, rules))
        return signal.with_combined_phases() if rules.combine_phases and rules.phase_order == "free" else signal

    @property
    def own_phases(self) -> tuple[Phase, ...]:
        """The program's, which come first."""
        return tuple(phase for phase in self.phases if phase.steps)

    def with_combined_phases(self) -> "Signal":
        states = combined_states(self.letters, self.lap_letters, self.links)
        return replace(self, phases=(*self.phases, *(Phase(state, 0.0, ()) for state in states)))

    @cached_property
    def lap_letters(self) -> NDArray[np.str_]:
        """[step, link]: what the program shows, in running order."""
        return np.array([list(step.state) for step in self.program.lap()])

    @cached_property
    def letters(self) -> NDArray[np.str_]:
        """[phase, link]."""
        return np.array([list(phase.state) for phase in self.phases])

    @cached_property
    def green(self) -> NDArray[np.bool_]:
        """[phase, link]."""
        return np.isin(self.letters, list(GREEN)) & self.links.used

    @property
    def change_s(self) -> float:
        """A typical change of phase: the yellow and red clearance of the median vehicle link."""
        vehicle = self.links.used & ~self.links.is_crossing
        clearance_s = np.where(self.links.foes, self.limits.clearance_s, np.inf).min(axis=1)
        change_s = self.limits.yellow_s + self.limits.red_amber_s + np.where(np.isinf(clearance_s), 0, clearance_s)
        return float(np.median(change_s[vehicle])) if vehicle.any() else 0.0

    @property
    def least_greens_s(self) -> NDArray[np.float64]:
        """By phase: what serving it commits to, which is the longest minimum green of the links that must end again."""
        walk_s = np.where(self.links.is_crossing, self.limits.clearance_s.max(axis=1) - self.change_s, 0).clip(0)
        return ((self.green & ~self.green.all(axis=0)) * (self.limits.min_green_s + walk_s)).max(axis=1)

    def oddities(self) -> list[str]:
        """What an engineer should know about the program and the rules before trusting a result."""
        priority = self.lap_letters == "G"
        both = np.argwhere(np.triu(self.links.foes & (priority.T @ priority)))
        lap_green = np.isin(self.lap_letters, list(GREEN))
        vehicle = self.links.used & ~self.links.is_crossing
        to_red = lap_green & (np.roll(self.lap_letters, -1, axis=0) == "r")
        found: dict[str, list[str] | np.ndarray] = {
            "conflicting links that both have priority": [f"{first}+{second}" for first, second in both],
            "links that are never green": np.flatnonzero(self.links.used & ~lap_green.any(axis=0)),
            "links that are always green": np.flatnonzero(self.links.used & lap_green.all(axis=0)),
            "links that go from green to red with no yellow": np.flatnonzero(vehicle & to_red.any(axis=0)),
            "unused link indices": np.flatnonzero(~self.links.used),
        }
        return [f"{what}: {', '.join(map(str, which))}" for what, which in found.items() if len(which)]

    def shortened_clearances(self) -> list[str]:
        return [
            what
            for what, ruled, own in (
                ("yellow", self.limits.yellow_s, self.own_limits.yellow_s),
                ("red clearance", self.limits.clearance_s, self.own_limits.clearance_s),
            )
            if (ruled < own).any()
        ]


def _green_phases(program: Program, links: Links) -> tuple[Phase, ...]:
    """The program's steady states that serve something, and any other that alone serves some link."""
    lap = program.lap()
    used = np.flatnonzero(links.used).tolist()
    served = [{link for link in used if step.state[link] in GREEN} for step in lap]
    kept = {at for at, step in enumerate(lap) if served[at] and not any(step.state[link] in "yYu" for link in used)}
    for at in sorted(range(len(lap)), key=lambda at: -len(served[at])):
        if served[at].difference(*(served[other] for other in kept)):
            kept.add(at)
    phases: list[Phase] = []
    for at in sorted(kept):
        state = lap[at].state.translate(str.maketrans(YELLOW + "u", "rrr"))
        phases.append(Phase(state, lap[at].duration_s, (at,)))
        if len(phases) > 1 and phases[-2].state == state:
            phases[-2:] = [_joined(*phases[-2:])]
    if len(phases) > 1 and phases[0].state == phases[-1].state:
        phases[0] = _joined(phases[0], phases.pop())
    return tuple(phases)


def _joined(first: Phase, second: Phase) -> Phase:
    return Phase(first.state, first.green_s + second.green_s, first.steps + second.steps)
