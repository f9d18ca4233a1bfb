"""Reading the times that a program keeps, whichever way its detectors lead it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from signalctl.network.limits import MIN_GREEN_S, Limits, Reading, Seconds
from signalctl.network.links import Links
from signalctl.network.programs import Program
from signalctl.network.rings import Rings
from signalctl.network.steps import GREEN, YELLOW, Shown, among, letters_of, spells

Flags = NDArray[np.bool_]


def shown_by(program: Program) -> Shown:
    if rings := program.rings:
        return Shown([*map(rings.state, rings.pairs()), *rings.states.values()])
    return Shown(step.state for step in program.steps)


def read_times(program: Program, links: Links, shown: Shown) -> Reading:
    return _of_rings(program.rings, links, shown) if program.rings else _of_steps(program, links)


class _Changes:
    """The changes from step to step that a program can make. Events are flags by [change, link]."""

    def __init__(self, program: Program) -> None:
        successors, steps = program.successors, program.steps
        changes = [(at, there) for at, following in enumerate(successors) for there in following]
        letters = letters_of(step.state for step in steps)
        self.before, self.after = (letters[list(side)] for side in zip(*changes, strict=True))
        # SUMO runs a static program by its durations, whatever limits it states.
        ranged = [program.kind != "static" and step.min_s is not None for step in steps]
        least_s = [
            min(s.duration_s, max(0, s.min_s or 0)) if r else s.duration_s for s, r in zip(steps, ranged, strict=True)
        ]
        first = np.cumsum([0, *map(len, successors)]).tolist()
        self._then = [(least_s[there], slice(first[there], first[there + 1])) for _, there in changes]

    def starts(self, letters: str) -> Flags:
        return among(self.after, letters) & ~among(self.before, letters)

    def ends(self, letters: str) -> Flags:
        return among(self.before, letters) & ~among(self.after, letters)

    def until(self, *events: Flags) -> list[Seconds]:
        """For each kind of event, the least time from each change to the next one of them."""
        wait_s, earlier_s = np.where(np.hstack(events), 0, np.inf), None
        while earlier_s is None or (wait_s < earlier_s).any():
            earlier_s = wait_s.copy()
            for change, (least_s, onward) in reversed(list(enumerate(self._then))):
                np.minimum(wait_s[change], least_s + wait_s[onward].min(axis=0), out=wait_s[change])
        return np.hsplit(wait_s.round(3), len(events))


def _least(events: Flags, wait_s: Seconds) -> Seconds:
    """By link: from an event of its own."""
    return np.where(events, wait_s, np.inf).min(axis=0)


def _least_by_pair(events: Flags, wait_s: Seconds) -> Seconds:
    """[i, j]: from an event of i's to one of j's."""
    return np.array([wait_s[own].min(axis=0, initial=np.inf) for own in events.T])


def _of_steps(program: Program, links: Links) -> Reading:
    changes, lap = _Changes(program), program.lap()
    before, after, starts, ends = changes.before, changes.after, changes.starts(GREEN), changes.ends(GREEN)
    yellow, goes = among(after, YELLOW), starts | changes.starts("G")
    lit = among(after, GREEN + YELLOW) & links.used
    to_end_s, to_arrow_end_s, to_no_yellow_s, to_start_s, to_go_s, to_no_amber_s, to_any_s = changes.until(
        ends, changes.ends("G"), ~yellow, starts, goes, after != "u", lit.any(axis=1, keepdims=True) & links.used
    )
    gaps_s = _least_by_pair(np.where(links.is_crossing, ends, changes.ends(GREEN + YELLOW)), to_go_s)
    gaps_s[(yellow & ~links.is_crossing[None]).T @ goes] = -np.inf
    red_amber_s = _least(changes.starts("u"), to_no_amber_s)
    kept = Limits(
        min_green_s=_least(starts, to_end_s),
        min_arrow_s=_least(changes.starts("G"), to_arrow_end_s),
        yellow_s=_least(ends & (before == "g"), to_no_yellow_s),
        arrow_yellow_s=_least(ends & (before == "G"), to_no_yellow_s),
        red_revert_s=_least(changes.ends(YELLOW), to_start_s),
        red_amber_s=np.where((starts & (before != "u")).any(axis=0), 0, red_amber_s),
        clearance_s=gaps_s,
        after_arrow_s=_least_by_pair(changes.ends("G"), to_go_s),
        traps=(ends & (before == "g")).T @ (among(before, GREEN) & among(after, GREEN)),
        max_cycle_s=np.inf,
    )
    # A yellow arrow that gives way to a permissive green is no green cut short.
    into_permissive = (after == "g") & (yellow & (before == "G")).any(axis=0)
    columns = ["".join(step.state[link] for step in lap) for link in range(len(links.used))]
    greens = {column: spells(lap, [letter in GREEN for letter in column]) for column in set(columns)}
    stated_s = {
        column: min((max(step.min_s or 0 for step in spell.steps) for spell in found), default=0)
        for column, found in greens.items()
    }
    given = replace(
        kept,
        min_green_s=np.array([stated_s[column] for column in columns], float),
        min_arrow_s=np.minimum(kept.min_arrow_s, MIN_GREEN_S),
        yellow_s=_least(yellow & (before == "g"), to_no_yellow_s),
        arrow_yellow_s=_least(yellow & (before == "G"), to_no_yellow_s),
        red_revert_s=_least(changes.ends(YELLOW) & ~into_permissive, to_start_s),
        red_amber_s=red_amber_s,
    )
    goes_dark = (among(before, GREEN + YELLOW) & links.used).any(axis=1) & ~lit.any(axis=1)
    return Reading(kept, given, float(to_any_s[goes_dark].min(initial=np.inf)))


def _of_rings(rings: Rings, links: Links, shown: Shown) -> Reading:
    """A link that several phases serve keeps the least of their times, and is given the most."""
    numbers, phases = list(rings.phases), rings.phases.values()
    letters = letters_of(map(rings.states.__getitem__, numbers))
    served, protected, crossing = among(letters, GREEN), letters == "G", links.is_crossing

    def by_link(where: Flags, times_s: list[float]) -> tuple[Seconds, Seconds]:
        chosen_s = np.where(where, np.array(times_s, float)[:, None], np.nan)
        least_s, most_s = np.nan_to_num([np.fmin.reduce(chosen_s), np.fmax.reduce(chosen_s)], nan=np.inf)
        return least_s, most_s

    greens_s, yellows_s = [phase.min_green for phase in phases], [phase.yellow or 0 for phase in phases]
    walks_s = [phase.min_green if phase.walk is None else phase.walk for phase in phases]
    green_s = np.where(crossing, by_link(served, walks_s)[0], by_link(served, greens_s)[0])
    yellow_s, arrow_yellow_s = by_link(served & ~protected, yellows_s), by_link(protected, yellows_s)
    red_s = by_link(served, [phase.red or 0 for phase in phases])
    flashing_s = by_link(served, [(phase.ped_clearance or 0) + phase.clearance_s for phase in phases])
    kept_gap_s, given_gap_s = (np.where(crossing, *both)[:, None] for both in zip(flashing_s, red_s, strict=True))
    kept_arrow_s, given_arrow_s = (s[:, None] for s in by_link(protected, [phase.clearance_s for phase in phases]))
    beside_arrow = (shown.letters == "G").T @ shown.green
    # One ring can take a link over from the other at any moment.
    in_ring = np.array([[any(number in side for side in ring) for number in numbers] for ring in rings.sequence])
    handed_over = ((in_ring @ served).sum(axis=0) > 1) & (served.sum(axis=0) > 1)
    kept = Limits(
        min_green_s=green_s,
        min_arrow_s=np.where(crossing, 0, by_link(protected, greens_s)[0]),
        yellow_s=np.where(crossing, 0, yellow_s[0]),
        arrow_yellow_s=np.where(crossing, 0, arrow_yellow_s[0]),
        red_revert_s=np.where(handed_over, 0, red_s[0]),
        red_amber_s=np.zeros(len(crossing)),
        clearance_s=np.where(shown.together, -np.inf, kept_gap_s),
        after_arrow_s=np.where(beside_arrow | crossing[:, None], 0, kept_arrow_s),
        traps=np.ones_like(links.foes),
        max_cycle_s=np.inf,
    )
    # A phase that is not last before its barrier ends while the other ring's goes on.
    pairs = set(map(frozenset, rings.pairs()))
    leading = {number for ring in rings.sequence for side in ring for number in side[:-1]}
    goes_on = [[one in leading and any({one, other} <= pair for pair in pairs) for other in numbers] for one in numbers]
    given = replace(
        kept,
        yellow_s=np.where(yellow_s[1] > 0, yellow_s[1], np.inf),
        arrow_yellow_s=np.where(arrow_yellow_s[1] > 0, arrow_yellow_s[1], np.inf),
        red_revert_s=np.full(len(crossing), np.inf),
        clearance_s=np.broadcast_to(given_gap_s, links.foes.shape).copy(),
        after_arrow_s=np.broadcast_to(given_arrow_s, links.foes.shape).copy(),
        traps=(served & ~protected).T @ (np.array(goes_on) & ~np.eye(len(numbers), dtype=bool)) @ served,
    )
    return Reading(kept, given, max(phase.red or 0 for phase in phases))
