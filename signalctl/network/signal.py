"""One signal: its links, its green phases and its limits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from signalctl.network.combinations import combined_states
from signalctl.network.findings import findings_of
from signalctl.network.limits import Limits, Reading, default_limits, under_rules
from signalctl.network.links import Links
from signalctl.network.programs import Program
from signalctl.network.reading import read_times, shown_by
from signalctl.network.rings import Rings
from signalctl.network.steps import GREEN, YELLOW, Shown, among, letters_of
from signalctl.scenario.rules import Rules

COMBINED = "combined"


@dataclass(frozen=True)
class Phase:
    state: str
    green_s: float
    """How long a full cycle of the program shows it: not at all, if it is a further pair or a combined phase."""
    name: str = ""
    """Such as `2+6`, or `combined`."""


@dataclass(frozen=True)
class Signal:
    id: str
    program: Program
    links: Links
    phases: tuple[Phase, ...]
    shown: Shown
    reading: Reading
    own_limits: Limits
    """The default rules; `limits` has the scenario's."""
    limits: Limits

    @classmethod
    def of(cls, id: str, program: Program, links: Links, rules: Rules) -> "Signal":
        """Raises ValueError if the program's rings cannot be what its author meant."""
        shown = shown_by(program)
        reading = read_times(program, links, shown)
        own = default_limits(program, reading, links, shown, rules.walk_speed_m_s)
        phases = _paired_phases(id, program.rings, links) if program.rings else _green_phases(program, links)
        if rules.phase_order == "fixed":
            phases = tuple(phase for phase in phases if phase.green_s)
        elif rules.combine_phases and phases:
            states = combined_states(letters_of(phase.state for phase in phases), shown.letters, links)
            phases += tuple(Phase(state, 0.0, COMBINED) for state in states)
        return cls(id, program, links, phases, shown, reading, own, under_rules(own, links, rules))

    @property
    def own_phases(self) -> tuple[Phase, ...]:
        """Those of the program's full cycle, which come first and in its order."""
        return tuple(phase for phase in self.phases if phase.green_s)

    @cached_property
    def lap_letters(self) -> NDArray[np.str_]:
        """[step, link]: what the program shows, in running order."""
        return letters_of(step.state for step in self.program.lap())

    @cached_property
    def letters(self) -> NDArray[np.str_]:
        """[phase, link]."""
        return letters_of(phase.state for phase in self.phases)

    @cached_property
    def green(self) -> NDArray[np.bool_]:
        """[phase, link]."""
        return among(self.letters, GREEN) & self.links.used

    @cached_property
    def on_call(self) -> NDArray[np.bool_]:
        """By link: the crossings that walk only when their button is pressed. The others never stop walking."""
        own = self.green[: len(self.own_phases)]
        return self.links.is_crossing & own.any(axis=0) & ~own.all(axis=0)

    @property
    def change_s(self) -> float:
        """A typical change of phase: the yellow and red clearance of the median vehicle link."""
        vehicle = self.links.used & ~self.links.is_crossing
        clearance_s = np.where(self.links.foes, self.limits.clearance_s.clip(0), np.inf).min(axis=1)
        change_s = self.limits.yellow_s + self.limits.red_amber_s + np.where(np.isinf(clearance_s), 0, clearance_s)
        return float(np.median(change_s[vehicle])) if vehicle.any() else 0.0

    @property
    def least_greens_s(self) -> NDArray[np.float64]:
        """By phase: the longest minimum green of the vehicle links that it starts and that must end again."""
        return ((self.green & ~self.green.all(axis=0) & ~self.on_call) * self.limits.min_green_s).max(axis=1)

    def findings(self) -> list[str]:
        """Where the program itself falls short of the default rules."""
        return findings_of(self.program, self.links, self.shown, self.reading, self.own_limits)

    def shortened_clearances(self) -> list[str]:
        ruled, own = self.limits, self.own_limits
        yellow = (ruled.yellow_s < own.yellow_s) | (ruled.arrow_yellow_s < own.arrow_yellow_s)
        return ["yellow"] * bool(yellow.any()) + ["red clearance"] * bool((ruled.clearance_s < own.clearance_s).any())


def _green_phases(program: Program, links: Links) -> tuple[Phase, ...]:
    """The program's steady states that serve something, and any other that alone serves some link."""
    lap = program.lap()
    used = np.flatnonzero(links.used).tolist()
    served = [{link for link in used if step.state[link] in GREEN} for step in lap]
    kept = {at for at, step in enumerate(lap) if served[at] and not any(step.state[link] in "yYu" for link in used)}
    # The all-red between phases is none itself, even if a free turn runs on through it.
    resting = {at for at in kept if served[at] == set.intersection(*served)}
    kept -= resting if len(resting) > 1 else set()
    for at in sorted(range(len(lap)), key=lambda at: -len(served[at])):
        if served[at].difference(*(served[other] for other in kept)):
            kept.add(at)
    phases: list[Phase] = []
    for at in sorted(kept):
        state = lap[at].state.translate(str.maketrans(YELLOW + "u", "rrr"))
        phases.append(Phase(state, lap[at].duration_s))
        if len(phases) > 1 and phases[-2].state == state:
            phases[-2:] = [_joined(*phases[-2:])]
    if len(phases) > 1 and phases[0].state == phases[-1].state:
        phases[0] = _joined(phases[0], phases.pop())
    return tuple(phases)


def _joined(first: Phase, second: Phase) -> Phase:
    return Phase(first.state, first.green_s + second.green_s)


def _paired_phases(id: str, rings: Rings, links: Links) -> tuple[Phase, ...]:
    """The pairs of a full cycle in their order, then every other that the rings and barriers allow."""
    phases: dict[str, Phase] = {}
    for pair, time_s in [*rings.lap(), *((pair, 0.0) for pair in rings.pairs())]:
        state, name = rings.state(pair), "+".join(map(str, dict.fromkeys(pair)))
        protected = np.array(list(state)) == "G"
        if rings.misaligned and links.foes[protected][:, protected].any():
            raise ValueError(
                f"the rings of signal '{id}', {rings}, let the conflicting phases {name} run together. "
                "Give each ring four places, two on each side of the barrier, with 0 for an empty one"
            )
        if (among(np.array(list(state)), GREEN) & links.used).any():
            green_s = time_s and max(1.0, time_s - max(rings.phases[number].clearance_s for number in pair))
            phases.setdefault(state, Phase(state, green_s, name))
    return tuple(phases.values())
