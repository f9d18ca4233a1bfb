"""Along a corridor: travel times, and the bands in which a vehicle meets only greens."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from signalctl.episode.details.file import PERMISSIVE, Details
from signalctl.report.selection import Stop

Span = tuple[float, float]


def journey(run: Details, stops: Sequence[Stop]) -> tuple[float, float]:
    """Seconds and stops from the first stop line to the last: each block's mean, added up. NaN if one is unused."""
    blocks = [(first.movement, second.movement) for first, second in pairwise(stops)]
    hops = run.hops.set_index(["first", "second"]).reindex(pd.MultiIndex.from_tuples(blocks))
    timed = hops.timed.where(hops.timed > 0)
    return (hops.travel_s / timed).sum(skipna=False), (hops.stops / timed).sum(skipna=False)


def free_times_s(run: Details, stops: Sequence[Stop]) -> np.ndarray:
    """From the first stop line to each, at the speed limit."""
    speeds_m_s = run.movements.speed_m_s[[stop.movement for stop in stops[1:]]].to_numpy()
    return np.append(0, np.cumsum(np.diff([stop.distance_m for stop in stops]) / speeds_m_s))


def bands(run: Details, stops: Sequence[Stop]) -> list[Span]:
    """The times at the first stop line from which a vehicle at the speed limit finds every light green."""
    spans: list[Span] = [(-np.inf, np.inf)]
    for stop, later_s in zip(stops, free_times_s(run, stops), strict=True):
        own = run.lights[run.lights.movement == stop.movement]
        is_green = own.light >= PERMISSIVE
        greens = own[is_green].groupby((~is_green).cumsum()).agg({"begin_s": "min", "end_s": "max"}) - later_s
        overlaps = ((max(a, begin_s), min(b, end_s)) for a, b in spans for begin_s, end_s in greens.to_numpy())
        spans = [(begin_s, end_s) for begin_s, end_s in overlaps if begin_s < end_s]
    return spans
