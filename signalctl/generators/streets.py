"""A street layout: nodes, the roads between them and the lanes that each turn uses. Traffic keeps right."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

LANE_WIDTH_M = 3.2
STRAIGHT_WITHIN_DEG = 40

Turn = Literal["right", "straight", "left", "back"]


@dataclass(eq=False)
class Node:
    """A junction or, with no movements, the end of a street at the network's edge."""

    id: str
    x: float
    y: float
    incoming: list["Road"] = field(default_factory=list, repr=False)
    outgoing: list["Road"] = field(default_factory=list, repr=False)
    crossings: list["Crossing"] = field(default_factory=list, repr=False)

    @property
    def movements(self) -> list["Movement"]:
        return [movement for road in self.incoming for movement in road.movements]

    @property
    def neighbours(self) -> list["Node"]:
        return list(dict.fromkeys([road.start for road in self.incoming] + [road.end for road in self.outgoing]))

    def bearing_deg(self, other: "Node") -> float:
        """Anticlockwise from east."""
        return math.degrees(math.atan2(other.y - self.y, other.x - self.x)) % 360

    def distance_m(self, other: "Node") -> float:
        return math.hypot(other.x - self.x, other.y - self.y)


class Piece(NamedTuple):
    """An edge of its own at the end of a road. It may add a turn pocket on either side."""

    length_m: float
    adds_left: int = 0
    adds_right: int = 0


@dataclass(eq=False)
class Road:
    """One direction of a street. Making it attaches it to its nodes."""

    start: Node
    end: Node
    lanes: int
    speed_m_s: float
    priority: int = 1
    sidewalk: bool = False
    pieces: list[Piece] = field(default_factory=list)
    movements: list["Movement"] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.start.outgoing.append(self)
        self.end.incoming.append(self)

    @property
    def edges(self) -> list[str]:
        first = f"{self.start.id}-{self.end.id}"
        return [first, *(f"{first}.{number + 1}" for number in range(len(self.pieces)))]

    @property
    def stop_line_lanes(self) -> int:
        return self.lanes + sum(piece.adds_left + piece.adds_right for piece in self.pieces)

    def bend_deg(self, onto: "Road") -> float:
        """How far a driver turns to enter `onto`; positive is left."""
        return (onto.start.bearing_deg(onto.end) - self.start.bearing_deg(self.end) + 180) % 360 - 180

    def exits(self) -> list["Road"]:
        """The roads that leave this one's end, from right to left, without the way back."""
        return sorted((road for road in self.end.outgoing if road.end is not self.start), key=self.bend_deg)


@dataclass(eq=False)
class Movement:
    source: Road
    target: Road
    turn: Turn
    links: list[tuple[int, int]]  # from lane, to lane; 0 is the rightmost lane for vehicles

    @property
    def lanes(self) -> list[int]:
        return sorted({lane for lane, _ in self.links})

    @property
    def has_own_lanes(self) -> bool:
        """Whether it can wait without holding up another direction. U-turns count as left turns."""
        alike = ("left", "back") if self.turn in ("left", "back") else (self.turn,)
        others = {lane for other in self.source.movements if other.turn not in alike for lane in other.lanes}
        return others.isdisjoint(self.lanes)


@dataclass(eq=False)
class Crossing:
    """A crossing at `node` over the street that leads to `towards`."""

    node: Node
    towards: Node

    @property
    def incoming(self) -> list[Road]:
        return [road for road in self.node.incoming if road.start is self.towards]

    @property
    def outgoing(self) -> list[Road]:
        return [road for road in self.node.outgoing if road.end is self.towards]

    @property
    def length_m(self) -> float:
        lanes = [road.stop_line_lanes for road in self.incoming] + [road.lanes for road in self.outgoing]
        return LANE_WIDTH_M * sum(lanes)


Stream = Movement | Crossing


def conflict(a: Stream, b: Stream) -> bool:
    """Whether two streams at one junction cross or merge."""
    if isinstance(a, Crossing):
        return isinstance(b, Movement) and (b.source in a.incoming or b.target in a.outgoing)
    if isinstance(b, Crossing):
        return conflict(b, a)
    node = a.source.end
    if b.source.end is not node or a.source is b.source:
        return False
    if a.target is b.target:
        return True
    # On a circle round the junction a street's way in lies just anticlockwise of its way out.
    low, high = sorted((node.bearing_deg(a.source.start) + 1e-6, node.bearing_deg(a.target.end)))
    return (low < node.bearing_deg(b.source.start) + 1e-6 < high) != (low < node.bearing_deg(b.target.end) < high)


def connect(road: Road, left_lanes: int = 0, right_lanes: int = 0, u_turn: bool = False, fan_out: bool = True) -> None:
    """Share a road's stop-line lanes among its exits, reserving lanes for the turns as far as there is room.

    With `fan_out` a turn may enter any lane of its target, so that drivers need not change lanes after it.
    """
    exits, lanes = road.exits(), road.stop_line_lanes
    main = min(exits, key=lambda target: abs(road.bend_deg(target)))
    rights, lefts = exits[: exits.index(main)], exits[exits.index(main) + 1 :]
    left_lanes = min(left_lanes, lanes - 1, lefts[0].lanes) if lefts else 0
    right_lanes = min(right_lanes, lanes - 1 - left_lanes) if rights else 0
    # Lanes that the main exit cannot take become turn lanes before any has to merge.
    if lefts:
        left_lanes = max(left_lanes, min(lanes - right_lanes - main.lanes, lefts[0].lanes))
    if rights:
        right_lanes = max(right_lanes, min(lanes - left_lanes - main.lanes, rights[-1].lanes))
    for target in exits:
        if target is main:
            used = range(right_lanes, lanes - left_lanes)
        else:
            used = range(max(right_lanes, 1)) if target in rights else range(lanes - max(left_lanes, 1), lanes)
        bend = road.bend_deg(target)
        turn: Turn = "left" if bend > 0 else "right"
        if target is main and abs(bend) < STRAIGHT_WITHIN_DEG:
            turn = "straight"
        road.movements.append(Movement(road, target, turn, _links(used, target.lanes, turn, fan_out)))
    for target in road.end.outgoing:
        if u_turn and target.end is road.start:
            road.movements.append(Movement(road, target, "back", [(lanes - 1, target.lanes - 1)]))


def _links(used: range, target_lanes: int, turn: Turn, fan_out: bool) -> list[tuple[int, int]]:
    spare = max(target_lanes - len(used), 0)
    shift = spare if turn == "left" else min(spare, used[0]) if turn == "straight" else 0
    links = [(lane, min(shift + number, target_lanes - 1)) for number, lane in enumerate(used)]
    if fan_out:
        links += [(used[0], lane) for lane in range(shift)]
        links += [(used[-1], lane) for lane in range(shift + len(used), target_lanes)]
    return sorted(links)
