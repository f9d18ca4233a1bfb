"""A program's steps, and the letters in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

GREEN = "Gg"
YELLOW = "yY"


@dataclass(frozen=True)
class Step:
    """One `<phase>` of a SUMO program. In this package a "phase" is a green one."""

    state: str
    duration_s: float
    min_s: float | None = None
    max_s: float | None = None
    next: tuple[int, ...] = ()

    @property
    def is_change(self) -> bool:
        return any(letter in "yYu" for letter in self.state)


class Spell(NamedTuple):
    """An unbroken run of steps in which a link shows one colour."""

    start_s: float
    end_s: float
    steps: list[Step]


def spells(lap: list[Step], shown: list[bool]) -> list[Spell]:
    """The runs of steps marked in `shown`. One that wraps round the lap's end starts before time 0."""
    found: list[Spell] = []
    time_s = 0.0
    for marked, run in groupby(zip(shown, lap, strict=True), key=lambda pair: pair[0]):
        steps = [step for _, step in run]
        start_s, time_s = time_s, time_s + sum(step.duration_s for step in steps)
        if marked:
            found.append(Spell(start_s, time_s, steps))
    if len(found) > 1 and shown[0] and shown[-1]:
        last = found.pop()
        found[0] = Spell(last.start_s - time_s, found[0].end_s, last.steps + found[0].steps)
    return found


def letters_of(states: Iterable[str]) -> NDArray[np.str_]:
    """[state, link]."""
    return np.array([list(state) for state in states])


def among(letters: NDArray[np.str_], choices: str) -> NDArray[np.bool_]:
    return (letters[..., None] == np.array(list(choices))).any(axis=-1)


class Shown:
    """Every state that a program can show, and what follows from them."""

    def __init__(self, states: Iterable[str]) -> None:
        self.letters = letters_of(dict.fromkeys(states))
        self.green, priority = among(self.letters, GREEN), self.letters == "G"
        self.together, self.both_priority = self.green.T @ self.green, priority.T @ priority
        """[link, link]."""
        self.has_arrow = priority.any(axis=0) & (self.green & ~priority).any(axis=0)
        """By link: whether it is protected at some times and permissive at others."""
