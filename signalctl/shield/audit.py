"""Checking SUMO's own signal log against the rules.

It reads the limits and the program, and nothing else of the shield: it works link by link, in seconds, on what
SUMO recorded.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from signalctl.network.limits import Limits
from signalctl.network.programs import Program
from signalctl.network.reading import read_times, shown_by
from signalctl.network.signal import Signal
from signalctl.xml_file import elements

TOLERANCE_S = 0.005  # the log's times have two decimals


class Violation(NamedTuple):
    signal: str
    rule: str
    time_s: float
    link: int


class Audit(NamedTuple):
    violations: list[Violation]
    longest_red_s: float


Log = list[tuple[float, str]]
Found = Iterator[tuple[str, NDArray[np.bool_]]]


def read_log(path: Path) -> dict[str, Log]:
    """Each signal's changes of state, from a `SaveTLSSwitchStates` file."""
    logs: dict[str, Log] = defaultdict(list)
    for entry in elements(path, ("tlsState",)):
        log, state = logs[entry.attrib["id"]], entry.attrib["state"]
        if not log or log[-1][1] != state:
            log.append((float(entry.attrib["time"]), state))
    return logs


def audit(
    signal: Signal, log: Log, end_s: float, fixed_order: bool = False, presses: Sequence[tuple[float, int]] = ()
) -> Audit:
    """Against the rules. `presses` are the times at which a crossing's link had its button pressed.

    A green or yellow that is already showing when the log begins is not judged on its length.
    """
    shown = _Shown(signal, log, end_s)
    found = [*shown.timings(), *shown.cycles(), *shown.walks(presses), *(shown.order() if fixed_order else ())]
    return Audit(shown.violations(found), shown.longest_red_s())


def audit_reference(signal: Signal, log: Log, end_s: float, step_s: float, switches: Log | None = None) -> Audit:
    """Against the program's own timings, in whole steps. `switches` are the programs that a timetable has run."""
    programs = {program.id: program for program in (*signal.program.timetable, signal.program)}
    starts = switches or [(log[0][0], signal.program.id)]
    violations = []
    for (start_s, name), until_s in zip(starts, [time_s for time_s, _ in starts[1:]] + [end_s], strict=True):
        if name in programs:
            showing = [(start_s, state) for time_s, state in log if time_s <= start_s][-1:]
            part = showing + [entry for entry in log if start_s < entry[0] < until_s]
            shown = _Shown(_as_its_own_judge(signal, programs[name], step_s), part, until_s)
            violations += shown.violations(list(shown.timings()))
    return Audit(violations, _Shown(signal, log, end_s).longest_red_s())


def read_switches(path: Path) -> dict[str, Log]:
    """The programs that each signal ran, and from when."""
    logs: dict[str, Log] = defaultdict(list)
    for entry in elements(path, ("tlsState",)):
        logs[entry.attrib["id"]].append((float(entry.attrib["time"]), entry.attrib["programID"]))
    return {signal: [next(run) for _, run in groupby(log, lambda entry: entry[1])] for signal, log in logs.items()}


def _as_its_own_judge(signal: Signal, program: Program, step_s: float) -> Signal:
    shown = signal.shown if program is signal.program else shown_by(program)
    kept = (signal.reading if program is signal.program else read_times(program, signal.links, shown)).kept
    times_s = {field.name: getattr(kept, field.name) for field in fields(Limits) if field.name.endswith("_s")}
    whole_s: dict[str, Any] = {
        name: np.floor(np.where(s == np.inf, 0, s) / step_s + 1e-6) * step_s for name, s in times_s.items()
    }
    return replace(signal, shown=shown, limits=replace(kept, **whole_s))


def _among(letters: NDArray[np.uint8], choices: str) -> NDArray[np.bool_]:
    table = np.zeros(256, bool)
    table[list(choices.encode())] = True
    return table[letters]


def _letters(states: list[str], width: int) -> NDArray[np.uint8]:
    return np.frombuffer("".join(state[:width].ljust(width) for state in states).encode(), np.uint8).reshape(-1, width)


def _earlier(values: np.ndarray) -> np.ndarray:
    """Each row's predecessor; the first row is its own."""
    return np.concatenate([values[:1], values[:-1]])


def _paired(rows: NDArray[np.bool_], pairs: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[row, j]: whether some i in the row has pairs[i, j]."""
    return rows.astype(np.float32) @ pairs.astype(np.float32) > 0


class _Shown:
    """A log as arrays of [change, link]. Each check yields a rule's name and where it is broken."""

    def __init__(self, signal: Signal, log: Log, end_s: float) -> None:
        self.signal, self.limits = signal, signal.limits
        width = len(signal.links.movements)
        self.time_s = np.array([[time_s] for time_s, _ in log])
        self.until_s = np.vstack([self.time_s[1:], [[end_s]]])
        self.letters = _letters([state for _, state in log], width)
        self.own = signal.shown.letters.astype("S1").view(np.uint8)
        self.green, self.yellow = _among(self.letters, "Gg"), _among(self.letters, "yY")
        self.own_green = _among(self.own, "Gg") & signal.links.used
        self.served = self.own_green.any(axis=0)
        self.arrow = _among(self.letters, "G")
        self.starts, self.ends = self.green & ~_earlier(self.green), ~self.green & _earlier(self.green)

    def since(self, events: NDArray[np.bool_], otherwise: float = -np.inf) -> NDArray[np.float64]:
        """The time of each link's latest event, up to and including each change."""
        return np.maximum.accumulate(np.where(events, self.time_s, otherwise), axis=0)

    def shorter(self, events: NDArray[np.bool_], limit_s: NDArray[np.float64]) -> NDArray[np.bool_]:
        return self.time_s - self.since(events) < limit_s - TOLERANCE_S

    def violations(self, found: list[tuple[str, NDArray[np.bool_]]]) -> list[Violation]:
        return [
            Violation(self.signal.id, rule, float(self.time_s[row, 0]), int(link))
            for rule, broken in found
            for row, link in np.argwhere(broken & self.signal.links.used)
        ]

    def longest_red_s(self) -> float:
        """Of a vehicle link."""
        waits = ~self.green & self.served & ~self.signal.links.is_crossing
        return float(np.where(waits, self.until_s - self.since(self.ends, self.time_s[0, 0]), 0).max(initial=0))

    def timings(self) -> Found:
        yield from self.durations()
        yield from self.clearances()
        yield from self.combinations()

    def durations(self) -> Found:
        limits, crossing = self.limits, self.signal.links.is_crossing
        brief = self.ends & self.shorter(self.starts, limits.min_green_s)
        yield "min_green", brief & ~crossing
        yield "walk", brief & crossing
        had_arrow = _earlier(self.arrow)
        brief_arrow = had_arrow & ~self.arrow & self.shorter(self.arrow & ~had_arrow, limits.min_arrow_s)
        yield "min_arrow", brief_arrow & ~brief
        from_arrow = self.since(self.ends & had_arrow) == self.since(self.ends)
        to_red = ~self.yellow & ~self.green & (_earlier(self.yellow) | self.ends)
        yield "yellow", to_red & self.shorter(self.ends, np.where(from_arrow, limits.arrow_yellow_s, limits.yellow_s))
        # A yellow arrow may give way to a permissive green at once.
        into_permissive = from_arrow & _earlier(self.yellow) & ~self.arrow
        hasty = self.shorter(_earlier(self.yellow) & ~self.yellow, limits.red_revert_s)
        yield "red_revert", self.starts & hasty & ~into_permissive
        amber = _among(self.letters, "u")
        too_brief = ~_earlier(amber) | self.shorter(amber & ~_earlier(amber), limits.red_amber_s)
        yield "red_amber", self.starts & (limits.red_amber_s > 0) & too_brief

    def clearances(self) -> Found:
        """Each link that turns green or gets its arrow, against every foe."""
        links, limits = self.signal.links, self.limits
        rows, going = np.nonzero(self.starts | (self.arrow & ~_earlier(self.arrow)))
        open_ = self.green | (self.yellow & ~links.is_crossing)
        closed_s = (self.time_s - self.since(~open_ & _earlier(open_)))[rows]
        needed_s = limits.clearance_s.T[going]
        early = ~self.green[rows] & np.where(open_[rows], needed_s >= 0, closed_s < needed_s - TOLERANCE_S)
        # A turn that gives way to a crossing may start while it clears.
        early &= ~(links.is_crossing & self.signal.shown.together[going] & ~self.arrow[rows, going, None])
        unprotected_s = (self.time_s - self.since(~self.arrow & _earlier(self.arrow)))[rows]
        surprised = ~self.arrow[rows] & ~early & (unprotected_s < limits.after_arrow_s.T[going] - TOLERANCE_S)
        for rule, by_foe in (
            ("clearance", early & ~links.is_crossing),
            ("pedestrian_clearance", early & links.is_crossing),
            ("arrow_clearance", surprised & self.signal.shown.has_arrow),
        ):
            broken = np.zeros_like(self.starts)
            broken[rows, going] = (by_foe & links.foes[going]).any(axis=1)
            yield rule, broken

    def cycles(self) -> Found:
        traffic = self.served & ~self.signal.links.is_crossing
        with_every_other = _paired(self.own_green.T, self.own_green)[:, traffic].all(axis=1)
        begin_s = self.time_s[0, 0]
        since_s = np.where(with_every_other, self.since(self.ends, begin_s), self.since(self.starts, begin_s))
        late = (self.until_s - since_s > self.limits.max_cycle_s + TOLERANCE_S) & ~(with_every_other & self.green)
        first_late = late & ~(np.vstack([np.zeros_like(late[:1]), late[:-1]]) & (since_s == _earlier(since_s)))
        yield "max_cycle", first_late & traffic

    def walks(self, presses: Sequence[tuple[float, int]]) -> Found:
        """A press that no walk answers within the maximum cycle is put down to the last change before it."""
        broken = np.zeros_like(self.starts)
        if presses:
            times_s, links = map(np.array, zip(*presses, strict=True))
            walk_s = np.minimum.accumulate(np.where(self.green, self.time_s, self.until_s[-1])[::-1])[::-1]
            rows = np.searchsorted(self.time_s[:, 0], times_s + TOLERANCE_S) - 1
            late = walk_s[rows, links] - times_s > self.limits.max_cycle_s + TOLERANCE_S
            # One violation for each walk that came late.
            _, first = np.unique(np.column_stack([walk_s[rows, links], links])[late], axis=0, return_index=True)
            broken[rows[late][first], links[late][first]] = True
        yield "walk_due", broken & self.served

    def combinations(self) -> Found:
        links = self.signal.links
        for rule, letters in (("conflict", "GgsoO"), ("priority", "G")):
            own, shown = _among(self.own, letters), _among(self.letters, letters)
            yield rule, shown & _paired(shown, np.triu(links.foes & ~_paired(own.T, own)))
        trapped = _paired(self.green & _earlier(self.green), (links.opposed & ~self.limits.traps).T)
        yield "yellow_trap", self.ends & _among(_earlier(self.letters), "g") & trapped
        own_letter = np.zeros((256, self.own.shape[1]), bool)
        own_letter[self.own, np.arange(self.own.shape[1])] = True
        yield "letter", ~(np.take_along_axis(own_letter, self.letters, axis=0) | _among(self.letters, "ry"))

    def order(self) -> Found:
        """Follow the phases that the greens could belong to. A phase is passed only once it has been shown whole."""
        phases = self.signal.green & ~self.signal.on_call
        greens = self.green & self.signal.links.used & ~self.signal.on_call
        within = ~_paired(greens, ~phases.T)
        whole = within & ~_paired(~greens, phases.T)
        broken = np.zeros_like(self.starts)
        anywhere = set(range(len(phases)))
        possible, ahead = anywhere, anywhere
        for row in range(len(greens)):
            possible = {at for at in possible | ahead if within[row, at]}
            if not possible:
                broken[row, np.argmax(greens[row])] = True
                possible = anywhere
            ahead = {at for at in ahead if (at - 1) % len(phases) in possible}
            for _ in phases:
                ahead |= {(at + 1) % len(phases) for at in possible | ahead if whole[row, at]}
        yield "phase_order", broken
