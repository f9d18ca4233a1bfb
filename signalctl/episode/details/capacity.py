"""Capacity after the Highway Capacity Manual, from the greens that were shown and the discharge that was seen."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from signalctl.design.capacity import SNEAKERS, THROUGH_CARS, permitted_vph
from signalctl.design.streets import Turn
from signalctl.episode.details.file import PERMISSIVE, PROTECTED
from signalctl.episode.details.lights import Lights
from signalctl.network.links import Links

BASE_SATURATION_VEH_H = 1900.0
FEWEST_HEADWAYS = 30
STARTING_VEHICLES = 4  # the first in a queue are slower
LONGEST_HEADWAY_S = 5.0  # a longer one was blocked, or belongs to the next green
TURNS: dict[str, Turn] = {"l": "left", "r": "right", "t": "back", "T": "back"}


def saturation_headways_s(crossings: pd.DataFrame) -> NDArray[np.float64]:
    """Between through vehicles that left one queue, from the fifth on. Takes lane, crossed_s, stopped, direction."""
    ordered = crossings.sort_values(["lane", "crossed_s"])
    headway_s = ordered.groupby("lane").crossed_s.diff()
    follows = ordered.stopped & (headway_s <= LONGEST_HEADWAY_S)
    place = follows.groupby((~follows).cumsum()).cumsum()
    return headway_s[(place >= STARTING_VEHICLES) & (ordered.direction == "s")].to_numpy()


def capacities_veh_h(
    paths: pd.DataFrame, links: Links, lights: Lights, from_s: float, saturation_veh_h: float
) -> NDArray[np.float64]:
    """Of each of one signal's `paths` (link, direction, demand_veh_h), if it had its lane to itself.

    The effective green is the green shown: the start-up loss and the yellow that drivers use cancel out.
    """
    spans_s = np.diff(np.maximum(lights.changes_s, from_s))
    letters, first, state = np.unique(lights.letters, axis=0, return_index=True, return_inverse=True)
    shown, share = lights.shown[first], np.bincount(state.ravel(), spans_s) / spans_s.sum()
    green, link = shown >= PERMISSIVE, paths.link.to_numpy()
    flow_veh_h = np.bincount(link, paths.demand_veh_h, green.shape[1])
    lane_load = paths.groupby("link").demand_veh_h.max().reindex(range(len(flow_veh_h)), fill_value=0).to_numpy()
    lane_load = np.minimum(lane_load / saturation_veh_h, 0.99)

    # [state, link, foe]. A turn that gives way moves once the queue that it gives way to has cleared, through gaps.
    gives_way = (links.foes & (shown == PROTECTED)[:, None]) | (links.opposed & green[:, None])
    green_share = np.maximum(share @ green, 1e-9)
    cleared = np.clip((green_share - lane_load) / ((1 - lane_load) * green_share), 0, 1)
    gaps_veh_h = np.vectorize(permitted_vph, otypes=[float])(gives_way @ flow_veh_h)
    yielding_veh_h = gaps_veh_h * np.where(gives_way, cleared, 1).min(axis=2)

    free_veh_h = saturation_veh_h / paths.direction.map(TURNS).map(THROUGH_CARS).fillna(1).to_numpy(float)
    unopposed = (shown == PROTECTED) | (green & ~gives_way.any(axis=2))
    rate_veh_h = np.where(unopposed[:, link], free_veh_h, (yielding_veh_h * (green | (letters == "s")))[:, link])
    ends = (lights.shown[:-1] == PERMISSIVE) & (lights.shown[1:] < PERMISSIVE) & (spans_s[:-1, None] > 0)
    sneakers_veh_h = SNEAKERS * ends.sum(axis=0) * links.opposed.any(axis=1) * 3600 / spans_s.sum()
    return share @ rate_veh_h + sneakers_veh_h[link]
