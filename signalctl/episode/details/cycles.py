"""What is measured cycle by cycle: the longest queues, and the mean greens."""

import numpy as np
import pandas as pd

from signalctl.episode.details.file import PERMISSIVE, PROTECTED


def longest_queues(spells: pd.DataFrame, times_s: np.ndarray, reach_m: np.ndarray) -> pd.DataFrame:
    """A row for each cycle of each movement, which runs from the end of one of its greens to the end of the next.

    `spells` has movement, begin_s, end_s and light, and `reach_m` is [sample, movement].
    """
    rows = []
    for movement, own in spells.groupby("movement").indices.items():
        _, ends_s = _greens(spells, own, PERMISSIVE)
        starts = np.unique(np.append(0, np.searchsorted(times_s, ends_s[ends_s < times_s[-1]], "right")))
        rows += [(movement, back_m) for back_m in np.maximum.reduceat(reach_m[:, movement], starts).tolist()]
    return pd.DataFrame(rows, columns=["movement", "back_m"])


def mean_greens(spells: pd.DataFrame, movements: pd.DataFrame, from_s: float) -> pd.DataFrame:
    """Each movement's seconds and number of greens, and of arrows, per cycle.

    A junction's cycles are the whole ones of its busiest movement that has any. `movements` has junction and vehicles.
    """
    rows, spells_of = [], spells.groupby("movement").indices
    for _, own in movements.sort_values("vehicles", ascending=False).groupby("junction"):
        begins = (_greens(spells, spells_of[movement], PERMISSIVE)[0] for movement in own.index)
        marks_s = next((found for begin_s in begins if len(found := begin_s[begin_s > from_s]) > 1), None)
        if marks_s is None:
            continue
        first_s, last_s, cycles = marks_s[0], marks_s[-1], len(marks_s) - 1
        for movement in own.index:
            totals = [last_s - first_s]
            for light in (PERMISSIVE, PROTECTED):
                begin_s, end_s = _greens(spells, spells_of[movement], light)
                seconds = (end_s.clip(first_s, last_s) - begin_s.clip(first_s, last_s)).sum()
                totals += [seconds, ((first_s <= begin_s) & (begin_s < last_s)).sum()]
            rows.append((movement, *np.divide(totals, cycles)))
    return pd.DataFrame(rows, columns=["movement", "cycle_s", "green_s", "greens", "arrow_s", "arrows"], dtype=float)


def _greens(spells: pd.DataFrame, rows: np.ndarray, least: int) -> tuple[np.ndarray, np.ndarray]:
    """The begins and ends of the unbroken times in which one movement's light was `least` or better."""
    steps = np.diff((spells.light.to_numpy()[rows] >= least).astype(int), prepend=0, append=0)
    return spells.begin_s.to_numpy()[rows][steps[:-1] > 0], spells.end_s.to_numpy()[rows][steps[1:] < 0]
