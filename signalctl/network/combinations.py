"""Further phases for a signal, made of movements that its program keeps apart although nothing stands between them.

Typical ones give one approach all its movements at once, or add a right turn to the arrow for the opposite left.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from sumolib.net.connection import Connection

from signalctl.network.links import Links

MOST_COMBINED = 6  # for each signal; every phase costs time at every decision
_MOVING = "GgOos"  # best first
_WORTH = {"G": 2, "g": 1}


def combined_states(own: NDArray[np.str_], lap: NDArray[np.str_], links: Links) -> list[str]:
    """States that serve some lanes better than any of the program's `own` [phase, link]. They hold no walk."""
    if not (heads := _heads(lap, links)):
        return []
    letters = own[:, [head[0] for head in heads]]
    shown = [list(dict.fromkeys(column)) for column in letters.T.tolist()]
    together = {(a, row[a], b, row[b]) for row in letters.tolist() for a in range(len(row)) for b in range(len(row))}
    moves = [[letter in _MOVING for letter in row] for row in letters.tolist()]
    free = _compatible(heads, np.array(moves).T @ np.array(moves), links).tolist()

    def fits(head: int, letter: str, chosen: dict[int, str]) -> bool:
        return all(free[head][other] or (head, letter, other, theirs) in together for other, theirs in chosen.items())

    def filled(order: Iterable[tuple[int, str]]) -> str:
        chosen: dict[int, str] = {}
        for head, letter in order:
            if head not in chosen and letter in shown[head] and fits(head, letter, chosen):
                chosen[head] = letter
        state = {link: letter for head, letter in chosen.items() for link in heads[head]}
        return "".join(state.get(link, "r") for link in range(own.shape[1]))

    approaches = defaultdict(list)
    for number, head in enumerate(heads):
        approaches[links.movements[head[0]][0].getFrom()].append(number)
    anything = [(head, letter) for letter in _MOVING for head in range(len(heads)) if letter in shown[head]]
    found = [
        filled([*((head, letter) for letter in "Gg" for head in first), *greens, *anything])
        for first in ([], *approaches.values())
        for greens in ([pair for pair in enumerate(row) if pair[1] in _WORTH] for row in letters.tolist())
    ]
    return _best_by_lane(list(dict.fromkeys(found)), ["".join(row) for row in own], links)


def _heads(lap: NDArray[np.str_], links: Links) -> list[list[int]]:
    """The vehicle links of one approach that the program always switches together: one signal head's."""
    heads = defaultdict(list)
    for link in np.flatnonzero(links.used & ~links.is_crossing).tolist():
        heads["".join(lap[:, link]), links.movements[link][0].getFrom()].append(link)
    return list(heads.values())


def _compatible(heads: list[list[int]], met: NDArray[np.bool_], links: Links) -> NDArray[np.bool_]:
    """[head, head]: whether they may move together with any letters. `met` says if the program ever lets them.

    They must neither conflict nor enter one street side by side. The network lists conflicts only within a junction,
    and none between the two ends of a one-lane bridge, so heads that never met must also stand at the same one.
    """
    movements = [[movement for link in head for movement in links.movements[link]] for head in heads]
    sources, targets, junctions = (
        [{place(movement) for movement in own} for own in movements]
        for place in (Connection.getFrom, Connection.getTo, Connection.getJunction)
    )
    member = np.array([np.isin(range(len(links.movements)), head) for head in heads])
    compatible = ~(member @ links.foes @ member.T)
    for a, b in np.argwhere(compatible).tolist():
        merging = sources[a] != sources[b] and targets[a] & targets[b]
        first, *others = junctions[a] | junctions[b]
        compatible[a, b] = not merging and (met[a, b] or (not others and first.hasFoes()))
    return compatible


def _best_by_lane(states: list[str], own: list[str], links: Links) -> list[str]:
    """Drop each state that another matches on every lane. A lane counts only if all of it may go."""
    lanes = defaultdict(list)
    for link in np.flatnonzero(links.used & ~links.is_crossing).tolist():
        lanes[links.movements[link][0].getFromLane()].append(link)
    worth = {}
    for state in (*own, *states):
        by_lane = ([_WORTH.get(state[link], 0) for link in lane] for lane in lanes.values())
        worth[state] = np.array([all(lane) * sum(lane) / len(lane) for lane in by_lane])
    kept: list[str] = []
    for state in sorted(states, key=lambda state: -worth[state].sum()):
        if not any((worth[other] >= worth[state]).all() for other in (*own, *kept)):
            kept.append(state)
    return kept[:MOST_COMBINED]
