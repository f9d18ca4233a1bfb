"""Ideal detectors, which see just what the report's arrivals on green and split failures are counted from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from signalctl.episode.events import codes
from signalctl.episode.events.codes import Event
from signalctl.episode.events.numbering import Numbered

PULSE_S = 0.1


class Channel(NamedTuple):
    phase: int
    function: str
    lane: int
    on_s: np.ndarray
    off_s: np.ndarray

    def events(self, number: int) -> Iterator[Event]:
        # Tools leave out the cycles before a detector's first event. The report leaves out a lane that nobody uses.
        if self.function == "Presence" and len(self.on_s):
            yield -np.inf, codes.DETECTOR_OFF, number
        yield from ((time_s, codes.DETECTOR_ON, number) for time_s in self.on_s)
        yield from ((time_s, codes.DETECTOR_OFF, number) for time_s in self.off_s)


def channels(paths: pd.DataFrame, passages: pd.DataFrame, phases: dict[int, Numbered]) -> Iterator[Channel]:
    """Of one signal, from its rows of `Layout.paths` and the tracker's passages over them."""
    serving = {
        link: [n for n, phase in phases.items() if link in phase.protects]
        + [n for n, phase in phases.items() if link in phase.permits]
        for link in paths.link
    }
    paths = paths.assign(vehicles=passages.path.value_counts().reindex(paths.index, fill_value=0))
    for lane, own in paths.sort_values("vehicles", ascending=False, kind="stable").groupby("lane"):
        seen = passages[passages.path.isin(own.index)]
        for number in serving[own.link.iloc[0]][:1]:
            # A vehicle that crossed and was not seen again has ended its trip.
            present = seen.assign(off_s=seen.off_s.fillna(seen.crossed_s).fillna(np.inf)).dropna(subset="on_s")
            yield Channel(number, "Presence", lane, *_occupied(present.on_s.to_numpy(), present.off_s.to_numpy()))
        # ATSPM knows one phase for a detector, so it would miscount a movement that has green in several.
        only = own.link.map(lambda link: serving[link][0] if len(serving[link]) == 1 else None).dropna()
        for number, alike in only.groupby(only):
            yield Channel(int(number), "Advance", lane, *_pulses(seen.arrival_s[seen.path.isin(alike.index)].dropna()))


def _occupied(on_s: np.ndarray, off_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(on_s)
    on_s, off_s = on_s[order], np.maximum.accumulate(np.maximum(off_s, on_s + PULSE_S)[order])
    first = on_s > np.append(-np.inf, off_s[:-1] + PULSE_S / 2)
    return on_s[first], off_s[np.roll(first, -1)]


def _pulses(times_s: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """One for each vehicle, a little later if it would run into the one before."""
    steps_s = 2 * PULSE_S * np.arange(len(times_s))
    on_s = np.maximum.accumulate(np.floor(np.sort(times_s) / PULSE_S) * PULSE_S - steps_s) + steps_s
    return on_s, on_s + PULSE_S
