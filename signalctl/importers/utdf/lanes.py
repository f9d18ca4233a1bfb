"""Synchro's lane groups, as the lanes of an approach."""

from collections.abc import Collection

from signalctl.design.names import TURNS
from signalctl.importers.utdf.file import Table

SHARES_LEFT, SHARES_RIGHT = 1, 2


def volume(groups: Table, movement: str) -> float:
    """Vehicles an hour, as counted and grown. The peak hour factor is left out, since it adds vehicles."""
    return round(groups.number_or("Volume", movement, 0) * groups.number_or("Growth", movement, 100) / 100, 1)


def approach_lanes(groups: Table, heading: str, open_turns: Collection[str]) -> list[tuple[list[str], float | None]]:
    """From left to right: each lane's turns, and its length if it is a bay. `open_turns` lead somewhere."""
    own = {turn: min(groups.code("Lanes", heading + turn), 20) for turn in TURNS if turn in open_turns}
    used = {turn for turn in own if volume(groups, heading + turn)}
    # Synchro offers a U-turn on every approach, and marks left lanes as shared with it.
    turns = [turn for turn in own if own[turn] > 0 or turn != "U" or turn in used]
    lanes: list[tuple[list[str], float | None]] = []
    for at, turn in enumerate(turns):
        if own[turn] <= 0:
            continue
        group = [([turn], bay) for bay in _bays(groups, heading + turn, own[turn])]
        shared = groups.code("Shared", heading + turn)
        # Two neighbours that each shared the other's lane would cross paths.
        if shared & SHARES_LEFT and at and not (lanes and turn in lanes[-1][0]):
            group[0][0].insert(0, turns[at - 1])
        if shared & SHARES_RIGHT and at + 1 < len(turns):
            group[-1][0].append(turns[at + 1])
        lanes += group
    for turn in turns:
        if turn in used and not any(turn in served for served, _ in lanes):
            left = [served for served, _ in lanes if TURNS.index(served[0]) < TURNS.index(turn)]
            if not lanes:
                lanes.append(([], None))
            nearest = left[-1] if left else lanes[0][0]
            nearest.append(turn)
            nearest.sort(key=TURNS.index)
    return lanes


def _bays(groups: Table, movement: str, count: int) -> list[float | None]:
    """A turn's bays are its outermost lanes. The others run the length of the link."""
    length = groups.number_or("Storage", movement, 0)
    bays = 0 if length <= 0 or movement[2:] == "T" else round(groups.number_or("StLanes", movement, count))
    from_outside = [length if number < bays else None for number in range(count)]
    return from_outside[::-1] if movement[2] == "R" else from_outside
