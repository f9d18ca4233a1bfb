"""A street layout in metres: nodes, the roads between them and the lanes that each turn uses.

Designs and generators both come down to this. Traffic keeps right here; where it keeps left, the layout is the
mirror image, and the network writer turns it back.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple, Self

LANE_WIDTH_M = 3.2
JUNCTION_REACH_M = 20  # from the centre of a generated junction to its stop lines, at most
STRAIGHT_WITHIN_DEG = 40

Turn = Literal["right", "straight", "left", "back"]
RIGHT_OF_WAY: tuple[Turn, ...] = ("straight", "right", "left", "back")
Point = tuple[float, float]


def bearing_deg(start: Point, end: Point) -> float:
    """Anticlockwise from east."""
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) % 360


@dataclass(eq=False)
class Node:
    """A junction or, with no movements, the end of a street at the network's edge."""

    id: str
    x: float
    y: float
    incoming: list["Road"] = field(default_factory=list, repr=False)
    outgoing: list["Road"] = field(default_factory=list, repr=False)
    crossings: list["Crossing"] = field(default_factory=list, repr=False)
    control: Literal["priority", "priority_stop", "allway_stop"] = "priority"
    """Where there is no signal: the roads of lower priority give way or stop, or all stop."""
    corner_m: float | None = None
    """The kerbs' radius."""

    @property
    def movements(self) -> list["Movement"]:
        return [movement for road in self.incoming for movement in road.movements]

    @property
    def neighbours(self) -> list["Node"]:
        return list(dict.fromkeys([road.start for road in self.incoming] + [road.end for road in self.outgoing]))

    def bearing_deg(self, other: "Node") -> float:
        return bearing_deg((self.x, self.y), (other.x, other.y))

    def distance_m(self, other: "Node") -> float:
        return math.hypot(other.x - self.x, other.y - self.y)


class Piece(NamedTuple):
    """An edge of its own at the end of a road. It may add turn bays on either side, or drop lanes."""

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
    id: str = ""
    street: str = ""
    circulates: bool = False
    """Whether it is part of a roundabout."""
    bends: tuple[Point, ...] = ()
    median_m: float = 0
    """From the street's centre line to the through lanes. Left-turn lanes take their room from it."""
    median_lanes: int = 0
    """Those that do so all the way."""
    setback_m: float = JUNCTION_REACH_M
    """From the stop line to the centre of the junction."""

    def __post_init__(self) -> None:
        self.start.outgoing.append(self)
        self.end.incoming.append(self)

    @property
    def edges(self) -> list[str]:
        first = self.id or f"{self.start.id}-{self.end.id}"
        return [first, *(f"{first}.{number + 1}" for number in range(len(self.pieces)))]

    @property
    def stop_line_lanes(self) -> int:
        return self.lanes + sum(piece.adds_left + piece.adds_right for piece in self.pieces)

    def inside_m(self, edge: int) -> float:
        """From the centre line to the inner lane of one of its edges."""
        lanes = self.median_lanes + sum(piece.adds_left for piece in self.pieces[:edge])
        return self.median_m - LANE_WIDTH_M * lanes if self.median_m else 0

    @property
    def line(self) -> list[Point]:
        return [(self.start.x, self.start.y), *self.bends, (self.end.x, self.end.y)]

    @property
    def length_m(self) -> float:
        return sum(math.dist(a, b) for a, b in pairwise(self.line))

    @property
    def leaves_deg(self) -> float:
        """The bearing of its leg at its start."""
        return bearing_deg(*self.line[:2])

    @property
    def comes_from_deg(self) -> float:
        """The bearing of its leg at its end."""
        return bearing_deg(*self.line[:-3:-1])

    def bend_deg(self, onto: "Road") -> float:
        """How far a driver turns to enter `onto`; positive is left."""
        return (onto.leaves_deg - bearing_deg(*self.line[-2:]) + 180) % 360 - 180

    def exits(self) -> list["Road"]:
        """The roads that leave this one's end, from right to left, without the way back."""
        return sorted((road for road in self.end.outgoing if road.end is not self.start), key=self.bend_deg)


@dataclass(eq=False)
class Movement:
    source: Road
    target: Road
    turn: Turn
    links: list[tuple[int, int]]  # from lane, to lane; 0 is the rightmost lane for vehicles
    driving: dict[str, float] = field(default_factory=dict)
    """Further attributes of its SUMO connections, such as `speed`."""
    is_slip: bool = False
    """It passes a signal by, and gives way to all that it meets."""
    waiting_m: float | None = None
    """How far past the stop line a left turn pulls forward to wait for a gap."""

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
    """A crossing over the roads of one leg."""

    node: Node
    incoming: list[Road]
    outgoing: list[Road]

    @classmethod
    def over(cls, node: Node, towards: Node) -> Self:
        incoming = [road for road in node.incoming if road.start is towards]
        return cls(node, incoming, [road for road in node.outgoing if road.end is towards])

    @property
    def length_m(self) -> float:
        lanes = [road.stop_line_lanes for road in self.incoming] + [road.lanes for road in self.outgoing]
        median_m = sum(road.inside_m(len(road.pieces)) for road in self.incoming)
        median_m += sum(road.inside_m(0) for road in self.outgoing)
        return LANE_WIDTH_M * sum(lanes) + (median_m if self.incoming and self.outgoing else 0)


Stream = Movement | Crossing


def conflict(a: Stream, b: Stream) -> bool:
    """Whether two streams at one junction cross or merge."""
    if isinstance(a, Crossing):
        return isinstance(b, Movement) and (b.source in a.incoming or b.target in a.outgoing)
    if isinstance(b, Crossing):
        return conflict(b, a)
    if b.source.end is not a.source.end or a.source is b.source:
        return False
    if a.target is b.target:
        return True
    # On a circle round the junction a street's way in lies just anticlockwise of its way out.
    low, high = sorted((a.source.comes_from_deg + 1e-6, a.target.leaves_deg))
    return (low < b.source.comes_from_deg + 1e-6 < high) != (low < b.target.leaves_deg < high)


def lane_links(used: Sequence[int], target_lanes: int, turn: Turn, fan_out: bool) -> list[tuple[int, int]]:
    """A turn enters the nearest lanes. With `fan_out` it may enter any, and drivers need not change lanes after it."""
    spare = max(target_lanes - len(used), 0)
    shift = spare if turn in ("left", "back") else min(spare, used[0]) if turn == "straight" else 0
    links = [(lane, min(shift + number, target_lanes - 1)) for number, lane in enumerate(used)]
    if fan_out:
        links += [(used[0], lane) for lane in range(shift)]
        links += [(used[-1], lane) for lane in range(shift + len(used), target_lanes)]
    return sorted(links)
