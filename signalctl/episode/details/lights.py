"""What one signal showed, from SUMO's log."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from signalctl.episode.details.file import PERMISSIVE, PROTECTED, RED, YELLOW
from signalctl.shield.audit import Log

_LIGHTS = {"G": PROTECTED, "O": PROTECTED, "g": PERMISSIVE, "o": PERMISSIVE, "y": YELLOW, "Y": YELLOW}


class Lights:
    def __init__(self, log: Log, links: int, end_s: float) -> None:
        self.changes_s = np.array([*(time_s for time_s, _ in log), end_s])
        self.letters = np.array([list(state[:links]) for _, state in log])
        self.shown = np.full(self.letters.shape, RED, np.int8)
        """[change, link]."""
        for letter, light in _LIGHTS.items():
            self.shown[self.letters == letter] = light

    def with_yellow_arrows(self, foes: NDArray[np.bool_], yellow_s: NDArray[np.float64]) -> "Lights":
        """As the street would show them. SUMO has no letter for the yellow arrow between protected and permissive.

        It has one only where foes wait for it: they start while the turn is still permissive, but not at once.
        """
        green, arrows = self.shown >= PERMISSIVE, []
        starts = green & ~np.roll(green, 1, axis=0)
        for before, link in np.argwhere((self.shown[:-1] == PROTECTED) & (self.shown[1:] == PERMISSIVE)):
            change = before + 1
            until = next((at for at in range(change, len(green)) if self.shown[at, link] != PERMISSIVE), len(green))
            for later in np.flatnonzero(starts[change:until, foes[link]].any(axis=1))[:1]:
                begin_s = self.changes_s[change]
                arrows.append((link, begin_s, min(begin_s + yellow_s[link], self.changes_s[change + later])))
        times_s = np.union1d(self.changes_s[:-1], [end_s for _, _, end_s in arrows])
        letters = self.letters[np.searchsorted(self.changes_s[:-1], times_s, "right") - 1]
        for link, begin_s, end_s in arrows:
            letters[slice(*np.searchsorted(times_s, (begin_s, end_s))), link] = "y"
        return Lights(list(zip(times_s, map("".join, letters), strict=True)), len(foes), self.changes_s[-1])

    def is_green(self, link: ArrayLike, time_s: ArrayLike) -> NDArray[np.bool_]:
        change = np.maximum(0, np.searchsorted(self.changes_s[:-1], time_s, "right") - 1)
        return self.shown[change, np.asarray(link)] >= PERMISSIVE

    def spells(self, values: np.ndarray) -> tuple[NDArray[np.float64], NDArray[np.float64], np.ndarray]:
        """The begin, end and value of each unbroken run in `values`, which has one for each change."""
        first = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
        return self.changes_s[first], self.changes_s[np.append(first[1:], -1)], values[first]

    def greens(self, link: int) -> NDArray[np.float64]:
        """A row per green that turned red: its begin, its end, and the begin of the red."""
        begin_s, end_s, light = self.spells(np.minimum(self.shown[:, link], PERMISSIVE))
        green, red = np.flatnonzero(light == PERMISSIVE), np.flatnonzero(light == RED)
        green = green[green < red.max(initial=0)]
        return np.column_stack([begin_s[green], end_s[green], begin_s[red[np.searchsorted(red, green)]]])
