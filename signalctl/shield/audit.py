"""Checking SUMO's own signal log against the rules.

It reads the limits and the program, and nothing else of the shield: it works link by link, in seconds, on what
SUMO recorded.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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


def audit(signal: Signal, log: Log, end_s: float, fixed_order: bool = False) -> Audit:
    """A green or yellow that is already showing when the log begins is not judged on its length."""
    shown = _Shown(signal, log, end_s)
    found = [*shown.durations(), *shown.clearances(), *shown.cycles(), *shown.combinations()]
    if fixed_order:
        found += shown.order()
    violations = [
        Violation(signal.id, rule, float(shown.time_s[row, 0]), int(link))
        for rule, broken in found
        for row, link in np.argwhere(broken & signal.links.used)
    ]
    red_s = np.where(shown.green | ~shown.served, 0, shown.until_s - shown.since(shown.ends, shown.time_s[0, 0]))
    return Audit(violations, float(red_s.max(initial=0)))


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
        self.own = _letters([step.state for step in signal.program.lap()], width)
        self.green, self.yellow = _among(self.letters, "Gg"), _among(self.letters, "yY")
        self.own_green = _among(self.own, "Gg") & signal.links.used
        self.served = self.own_green.any(axis=0)
        self.starts, self.ends = self.green & ~_earlier(self.green), ~self.green & _earlier(self.green)

    def since(self, events: NDArray[np.bool_], otherwise: float = -np.inf) -> NDArray[np.float64]:
        """The time of each link's latest event, up to and including each change."""
        return np.maximum.accumulate(np.where(events, self.time_s, otherwise), axis=0)

    def shorter(self, events: NDArray[np.bool_], limit_s: NDArray[np.float64]) -> NDArray[np.bool_]:
        return self.time_s - self.since(events) < limit_s - TOLERANCE_S

    def durations(self) -> Found:
        yield "min_green", self.ends & self.shorter(self.starts, self.limits.min_green_s)
        yellow_over = ~self.yellow & (_earlier(self.yellow) | self.ends)
        yield "yellow", yellow_over & self.shorter(self.ends, self.limits.yellow_s)
        amber = _among(self.letters, "u")
        too_brief = ~_earlier(amber) | self.shorter(amber & ~_earlier(amber), self.limits.red_amber_s)
        yield "red_amber", self.starts & (self.limits.red_amber_s > 0) & too_brief

    def clearances(self) -> Found:
        foes, open_ = self.signal.links.foes, self.green | self.yellow
        closed_s = self.since(~open_ & _earlier(open_))
        rows, links = np.nonzero(self.starts)
        needed_s = self.limits.clearance_s.T[links]
        # Some programs start a link during a foe's yellow; no other pair may.
        own_starts = self.own_green & ~np.roll(self.own_green, 1, axis=0)
        overlaps = _paired(own_starts.T, _among(self.own, "yY"))
        early = ~open_[rows] & (self.time_s[rows] - closed_s[rows] < needed_s - TOLERANCE_S)
        during = self.yellow[rows] & ~(overlaps[links] & (needed_s == 0))
        broken = np.zeros_like(self.starts)
        broken[rows, links] = ((early | during) & foes[links]).any(axis=1)
        yield "clearance", broken

    def cycles(self) -> Found:
        with_every_other = _paired(self.own_green.T, self.own_green)[:, self.served].all(axis=1)
        begin_s = self.time_s[0, 0]
        since_s = np.where(with_every_other, self.since(self.ends, begin_s), self.since(self.starts, begin_s))
        late = (self.until_s - since_s > self.limits.max_cycle_s + TOLERANCE_S) & ~(with_every_other & self.green)
        first_late = late & ~(np.vstack([np.zeros_like(late[:1]), late[:-1]]) & (since_s == _earlier(since_s)))
        yield "max_cycle", first_late & self.served

    def combinations(self) -> Found:
        links = self.signal.links
        for rule, letters in (("conflict", "GgsoO"), ("priority", "G")):
            own, shown = _among(self.own, letters), _among(self.letters, letters)
            yield rule, shown & _paired(shown, np.triu(links.foes & ~_paired(own.T, own)))
        own_next = np.roll(self.own_green, -1, axis=0)
        own_traps = _paired((_among(self.own, "g") & ~own_next).T, self.own_green & own_next)
        trapped = _paired(self.green & _earlier(self.green), (links.opposed & ~own_traps).T)
        yield "yellow_trap", self.ends & _among(_earlier(self.letters), "g") & trapped
        own_letter = np.zeros((256, self.own.shape[1]), bool)
        own_letter[self.own, np.arange(self.own.shape[1])] = True
        yield "letter", ~(np.take_along_axis(own_letter, self.letters, axis=0) | _among(self.letters, "ry"))

    def order(self) -> Found:
        """Follow the phases that the greens could belong to. A phase is passed only once it has been shown whole."""
        phases = self.signal.green
        greens = self.green & self.signal.links.used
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
