"""Which streets a report draws in detail."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from signalctl.episode.details.file import Details

MOST_STOP_LINES = 40
LONGEST_BLOCK_M = 3500
MOST_DRAWN_LINES, LONGEST_DRAWN_M = 8, 3000
TURN_WEIGHT = 0.2  # a corridor runs straight on unless far more traffic turns
FIRST_HOPS = 200


class Stop(NamedTuple):
    """A stop line on a corridor."""

    movement: int
    junction: int
    distance_m: float


def corridors(details: Details) -> list[list[Stop]]:
    """The busiest chain of stop lines, and the way back if traffic takes it. A lone junction gives its two busiest."""
    junction, straight = details.movements.junction.to_numpy(), (details.movements.turn == "through").to_numpy()
    hops = details.hops[details.hops.length_m < LONGEST_BLOCK_M]
    turns = 2 - straight[hops["first"]].astype(int) - straight[hops.second]
    hops = hops.assign(weight=hops.vehicles * TURN_WEIGHT**turns)
    if hops.empty:
        volumes = details.measures[details.measures.level == "movement"].nlargest(2, "volume_veh_h")
        return [[Stop(movement, junction[movement], 0)] for movement in volumes.number]
    out = _busiest_chain(hops, junction.tolist())
    steps_back = {(second.junction, first.junction) for first, second in pairwise(out)}
    steps = zip(junction[hops["first"]], junction[hops.second], strict=True)
    taken = details.movements.approach[[stop.movement for stop in out]]
    is_new = ~(
        hops["first"].map(details.movements.approach).isin(taken)
        | hops.second.map(details.movements.approach).isin(taken)
    )
    back = hops[is_new & np.array([step in steps_back for step in steps])]
    return [out] if back.empty else [out, _busiest_chain(back, junction.tolist())]


def closest_part(stops: Sequence[Stop]) -> Sequence[Stop]:
    """As much as a time-space diagram can show, where the signals stand closest."""
    parts = [
        stops[first:end]
        for first in range(len(stops))
        for end in range(first + 1, min(first + MOST_DRAWN_LINES, len(stops)) + 1)
        if end <= first + 2 or stops[end - 1].distance_m - stops[first].distance_m <= LONGEST_DRAWN_M
    ]
    return max(parts, key=lambda part: (len(part), part[0].distance_m - part[-1].distance_m))


def _busiest_chain(hops: pd.DataFrame, junction: Sequence[int]) -> list[Stop]:
    """Follow the heaviest hop onward from each of the heaviest, and keep the chain that carries most."""
    # Looking one hop ahead passes over a slightly heavier one that leads off the street.
    ahead = hops.second.map(hops.groupby("first").weight.max()).fillna(0)
    ranked = list(hops.loc[(hops.weight + ahead).sort_values(ascending=False).index].itertuples())
    onward = {hop.first: hop for hop in reversed(ranked)}
    chains = []
    for start in ranked[:FIRST_HOPS]:
        chain, weight, hop = [Stop(start.first, junction[start.first], 0)], 0.0, start
        while hop and len(chain) < MOST_STOP_LINES and hop.second not in (stop.movement for stop in chain):
            if junction[hop.second] in {stop.junction for stop in chain} - {chain[-1].junction}:
                break
            chain.append(Stop(hop.second, junction[hop.second], chain[-1].distance_m + hop.length_m))
            weight, hop = weight + hop.weight, onward.get(hop.second)
        chains.append((weight, chain))
    return max(chains)[1]
