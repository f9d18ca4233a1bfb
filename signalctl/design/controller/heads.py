"""The signal heads: from the phases that are on, each link's letter."""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf

from signalctl.design.controller.clock import Clock
from signalctl.design.timing import Cabinet

RED_REVERT_S = 2.0


@dataclass(slots=True)
class _Head:
    """The links that the same phases serve in the same way."""

    links: list[int]
    protected: frozenset[int]
    permitted: frozenset[int]
    at_rest: str
    letter: str
    red_s: float = -inf
    """When its last yellow ends."""
    free_s: float = -inf
    """When it may be green again."""
    rest_s: float = -inf
    """When its red clearance is over, and a turn on red may go."""


class Heads:
    def __init__(self, cabinet: Cabinet, clock: Clock) -> None:
        self._phases, self._clock = cabinet.timing.phases, clock
        self._letters = list(cabinet.at_rest)
        self._crossings = {number: cabinet.links_of(phase.crosswalks) for number, phase in self._phases.items()}
        protects = {number: cabinet.links_of(phase.protects) for number, phase in self._phases.items()}
        permits = {number: cabinet.links_of(phase.permits) for number, phase in self._phases.items()}
        heads: dict[tuple[frozenset[int], frozenset[int], str], _Head] = {}
        for link, at_rest in enumerate(cabinet.at_rest):
            protected = frozenset(number for number, links in protects.items() if link in links)
            permitted = frozenset(number for number, links in permits.items() if link in links)
            if protected or permitted:
                key = protected, permitted, at_rest
                heads.setdefault(key, _Head([], *key, letter="r")).links.append(link)
        self._heads = list(heads.values())
        self._heads_of = {
            number: [head for head in self._heads if number in head.protected | head.permitted]
            for number in self._phases
        }
        self._green: Collection[int] = ()
        self.due_s = -inf
        """When a letter next changes by itself."""

    def free_s(self, phase: int) -> float:
        """When the last of a phase's heads is through its yellow and red revert, and can show it."""
        return max((head.free_s for head in self._heads_of[phase]), default=-inf)

    def show(self, time_s: float, green: set[int], coming: set[int], walking: set[int]) -> str:
        """`coming` are the phases that are certain to be next, into which an overlap stays green."""
        self.due_s = inf
        for head in self._heads:
            letter = self._green_letter(head, green, coming) if time_s >= head.free_s else ""
            if not letter and head.letter in "Gg":
                self._end(head, time_s)
            head.letter = letter or ("y" if time_s < head.red_s else "r" if time_s < head.rest_s else head.at_rest)
            for link in head.links:
                self._letters[link] = head.letter
            for change_s in (head.red_s, head.free_s, head.rest_s):
                if time_s < change_s < self.due_s:
                    self.due_s = change_s
        self._green = green
        letters = self._letters.copy()
        for number in walking:
            for link in self._crossings[number]:
                letters[link] = "G"
        return "".join(letters)

    @staticmethod
    def _green_letter(head: _Head, green: set[int], coming: set[int]) -> str:
        if head.protected & green or (head.letter == "G" and head.protected & coming):
            return "G"
        if head.permitted & green or (head.letter == "g" and (head.protected | head.permitted) & coming):
            return "g"
        return ""

    def _end(self, head: _Head, time_s: float) -> None:
        """Its clearance is the longest among its phases that have just ended."""
        ended = [self._phases[number] for number in self._green if number in head.protected | head.permitted]
        head.red_s = self._clock.after(time_s, max(phase.yellow or 0 for phase in ended))
        head.free_s = self._clock.after(head.red_s, RED_REVERT_S)
        head.rest_s = max(head.free_s, self._clock.after(head.red_s, max(phase.red or 0 for phase in ended)))
