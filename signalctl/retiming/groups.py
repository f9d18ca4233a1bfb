"""Which signals belong together, by the platoons that pass between them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def groups_of(count: int, close: Iterable[tuple[int, int]]) -> list[frozenset[int]]:
    """By signal: all that a chain of close pairs joins it to."""
    groups = [frozenset([signal]) for signal in range(count)]
    for one, other in close:
        for signal in (joined := groups[one] | groups[other]):
            groups[signal] = joined
    return groups


def along_platoons(between_veh_s: NDArray[np.float64]) -> dict[int, int]:
    """The signals, each next one being the most strongly tied to those before, and with the one that it hangs on."""
    ties = between_veh_s + between_veh_s.T
    first = int(ties.sum(axis=0).argmax())
    tree = {first: first}
    while len(tree) < len(ties):
        order = list(tree)
        pull = ties[order].sum(axis=0)
        pull[order] = -1
        signal = int(pull.argmax())
        tree[signal] = order[ties[order, signal].argmax()]
    return tree


def branches(tree: dict[int, int]) -> dict[int, frozenset[int]]:
    """By signal: itself, and all that hang on it."""
    beyond = {signal: frozenset([signal]) for signal in tree}
    for signal, parent in reversed(tree.items()):
        beyond[parent] |= beyond[signal]
    return beyond


def sections(tree: dict[int, int], groups: list[frozenset[int]]) -> list[frozenset[int]]:
    """Sets of whole groups that might take a cycle of their own: each group, and each side of every gap."""
    beyond = list(groups)
    for signal, parent in reversed(tree.items()):
        beyond[parent] |= beyond[signal]
    cut = [beyond[signal] for signal, parent in tree.items() if parent not in groups[signal]]
    found = [*cut, *(frozenset(tree) - side for side in cut), *groups]
    return [section for section in dict.fromkeys(found) if 0 < len(section) < len(tree)]
