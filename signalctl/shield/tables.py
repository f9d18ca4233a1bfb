"""A signal's limits as whole ticks, by signal group: the links that always switch together."""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from signalctl.network.programs import GREEN
from signalctl.network.signal import Signal

MOST_PHASES_IN_ANY_ORDER = 4  # a longer tour is tried in the program's order only


@dataclass(frozen=True)
class Tables:
    group_of_link: NDArray[np.int64]
    letters: NDArray[np.str_]
    """[phase, group]."""
    yellow_letters: NDArray[np.str_]
    green: NDArray[np.bool_]
    """[phase, group]."""
    ends: NDArray[np.bool_]
    """[from phase, to phase, group]: its green ends in that change, if only to start again."""
    gives_way: NDArray[np.bool_]
    """[from phase, to phase, group]: it loses priority, which its foes must wait out like a yellow."""
    min_green: NDArray[np.int64]
    yellow: NDArray[np.int64]
    red_amber: NDArray[np.int64]
    intergreen: NDArray[np.int64]
    """[i, j]: from the end of i's green to the start of j's; -1 where they do not conflict."""
    cycles: NDArray[np.bool_]
    """Whether the group's green must start again within the maximum cycle, or only its red must end."""
    max_cycle: int


def tables_of(signal: Signal, tick_s: float) -> Tables:
    links, limits = signal.links, signal.limits
    columns = np.vstack([signal.lap_letters, signal.letters, links.used, links.is_crossing]).T
    _, first, group_of_link = np.unique(["".join(column) for column in columns], return_index=True, return_inverse=True)
    member = group_of_link == np.arange(len(first))[:, None]

    def ticks(by_link_s: NDArray[np.float64]) -> NDArray[np.int64]:
        return np.ceil(np.round(by_link_s / tick_s, 6)).astype(np.int64)

    def longest(by_link: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.array([by_link[members].max(axis=0) for members in member])

    letters, green = signal.letters[:, first], signal.green[:, first]
    lap = signal.lap_letters[:, first]
    lap_green, next_green = np.isin(lap, list(GREEN)), np.roll(np.isin(lap, list(GREEN)), -1, axis=0)

    yellow = longest(ticks(limits.yellow_s))
    clearance = longest(longest(np.where(links.foes, ticks(limits.clearance_s), -1)).T).T
    intergreen = np.where(clearance >= 0, yellow[:, None] + clearance, -1)
    np.fill_diagonal(intergreen, -1)

    own_traps = ((lap == "g") & ~next_green).T @ (lap_green & next_green)
    traps = (member @ links.opposed @ member.T) & ~own_traps
    ends = green[:, None] & ~green[None]
    # To avoid a yellow trap the oncoming stream ends with the turn, and that may end further turns.
    while (more := ((ends & (letters == "g")[:, None]) @ traps) & green[:, None] & ~ends).any():
        ends |= more
    # Where the program takes priority away with no yellow, the foes that it then lets go need not wait.
    drops = (lap == "G") & (np.roll(lap, -1, axis=0) == "g")
    surprised = (intergreen >= 0) & ~(drops.T @ next_green)
    at_once = drops.any(axis=0) & ~((green[None] & ~green[:, None]) @ surprised.T)
    gives_way = (letters == "G")[:, None] & (letters == "g")[None] & ~ends & ~at_once

    served = green.any(axis=0)
    return Tables(
        group_of_link=group_of_link,
        letters=letters,
        yellow_letters=np.where((lap == "Y").any(axis=0) & ~(lap == "y").any(axis=0), "Y", "y"),
        green=green,
        ends=ends,
        gives_way=gives_way,
        min_green=longest(ticks(limits.min_green_s)),
        yellow=yellow,
        red_amber=longest(ticks(limits.red_amber_s)),
        intergreen=intergreen,
        cycles=served & ~np.asarray((lap_green.T @ lap_green)[:, served].all(axis=1)),
        max_cycle=math.floor(round(limits.max_cycle_s / tick_s, 6)),
    )


def tours(green: NDArray[np.bool_], fixed_order: bool) -> list[tuple[int, ...]]:
    """Cycles of phases that serve every group: the ways in which a signal can still meet its deadlines."""
    every = tuple(range(len(green)))
    if fixed_order:
        return [every]
    needed = set(every)
    for phase in sorted(every, key=lambda phase: green[phase].sum()):
        if (green[sorted(needed - {phase})].any(axis=0) == green.any(axis=0)).all():
            needed.remove(phase)
    first, *rest = sorted(needed)
    orders = permutations(rest) if len(needed) <= MOST_PHASES_IN_ANY_ORDER else [tuple(rest)]
    return list(dict.fromkeys([*((first, *order) for order in orders), every]))
