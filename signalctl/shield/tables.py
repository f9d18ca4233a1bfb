"""A signal's limits as whole ticks, by signal group: the links that always switch together."""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from signalctl.network.signal import Signal

MOST_PHASES_IN_ANY_ORDER = 4  # a longer tour is tried in the program's order only
TIMES = ("min_green", "min_arrow", "yellow", "arrow_yellow", "red_revert", "red_amber")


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
    on_call: NDArray[np.bool_]
    """The crossings with push buttons, which are the last groups."""
    times: dict[str, NDArray[np.int64]]
    """By group: its minimum green and arrow, yellows, red revert and red-amber."""
    intergreens: NDArray[np.int64]
    """[kind, i, j]: until j may go, or -1 if it need not wait. For a vehicle group i, the kinds are from the end of
    a permissive green, of an arrow, and of an arrow that turns permissive. For a crossing they are from the end of
    its walk, until j may have `g` and until it may have `G`."""
    cycles: NDArray[np.bool_]
    """Whether the group's green must start again within the maximum cycle, or only its red must end."""
    max_cycle: int


def group_of_links(signal: Signal) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each group's first link, and each link's group."""
    links, shown = signal.links, signal.shown
    # Each crossing has a button and a length of its own.
    crossings = [
        own[0].getTo().getID() if called else "" for own, called in zip(links.movements, signal.on_call, strict=True)
    ]
    columns = np.vstack([signal.on_call, shown.letters, signal.letters, links.used, links.is_crossing, crossings]).T
    return np.unique(["".join(column) for column in columns], return_index=True, return_inverse=True)[1:]


def tables_of(signal: Signal, tick_s: float) -> Tables:
    links, limits, shown = signal.links, signal.limits, signal.shown
    first, group_of_link = group_of_links(signal)
    member = group_of_link == np.arange(len(first))[:, None]

    def ticks(by_link_s: NDArray[np.float64]) -> NDArray[np.int64]:
        return np.ceil(np.round(by_link_s.clip(0) / tick_s, 6)).astype(np.int64)

    def longest(by_link: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.array([by_link[members].max(axis=0) for members in member])

    def by_pair(waits: NDArray[np.int64], where: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.where(np.eye(len(first), dtype=bool), -1, longest(longest(np.where(where, waits, -1)).T).T)

    times = {name: longest(ticks(getattr(limits, f"{name}_s"))) for name in TIMES}
    clearance, after_arrow, walks = ticks(limits.clearance_s), ticks(limits.after_arrow_s), links.is_crossing[:, None]
    yellow, arrow_yellow = (times[name][group_of_link, None] for name in ("yellow", "arrow_yellow"))
    # A foe's red clearance is whole however the yellow was rounded.
    beyond_yellow = ticks(limits.after_arrow_s - limits.arrow_yellow_s[:, None])
    intergreens = np.array(
        [
            by_pair(yellow + clearance, links.foes & ~(walks & shown.together)),
            by_pair(arrow_yellow + np.maximum(clearance, beyond_yellow), links.foes & ~(walks & shown.both_priority)),
            by_pair(np.where(after_arrow > 0, arrow_yellow + beyond_yellow, 0), links.foes),
        ]
    )
    on_call = signal.on_call[first]
    letters, green = signal.letters[:, first], signal.green[:, first]
    # Groups that the program always turns green together may share a signal head, so they start and end as one.
    greens = np.vstack([shown.green[:, first], green]).T
    mates = (greens[:, None] == greens).all(axis=2) & (~on_call & ~on_call[:, None]) | np.eye(len(first), dtype=bool)
    shared = np.where(mates, intergreens[..., None], -1).max(axis=2)
    shared[1, on_call] = np.maximum(shared[0], intergreens[1])[on_call]
    intergreens = np.where(mates, intergreens, shared)
    # A walk comes back only once its flashing clearance is over.
    times["red_revert"] = np.where(on_call, intergreens[1].max(axis=1).clip(1), times["red_revert"])

    traps = member @ (links.opposed & ~limits.traps) @ member.T @ mates
    ends = green[:, None] & ~green[None]
    # To avoid a yellow trap the oncoming stream ends with the turn, and that may end further turns.
    while (more := ((ends & (letters == "g")[:, None]) @ traps) & green[:, None] & ~ends).any():
        ends |= more

    traffic = green.any(axis=0) & ~links.is_crossing[first]
    own = shown.letters[:, first]
    return Tables(
        group_of_link=group_of_link,
        letters=letters,
        yellow_letters=np.where((own == "Y").any(axis=0) & ~(own == "y").any(axis=0), "Y", "y"),
        green=green,
        ends=ends,
        on_call=on_call,
        times=times,
        intergreens=intergreens,
        cycles=traffic & ~np.asarray(shown.together[first][:, first[traffic]].all(axis=1)),
        max_cycle=math.floor(round(limits.max_cycle_s / tick_s, 6)),
    )


def tours(signal: Signal, fixed_order: bool) -> list[tuple[int, ...]]:
    """Cycles of phases that serve every group: the ways in which a signal can still meet its deadlines."""
    green = signal.green[: len(signal.own_phases)]
    # A walk starts as its phase does, so a tour must also leave that phase.
    green = np.hstack([green, ~green[:, signal.on_call]])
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
