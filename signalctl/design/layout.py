"""A design's streets as a layout of nodes, roads and lanes."""

import math
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from signalctl.design import names
from signalctl.design.legs import Leg, Legs, find_legs
from signalctl.design.model import Design, Junction, Lane
from signalctl.design.streets import LANE_WIDTH_M, Crossing, Movement, Node, Piece, Point, Road, Turn, lane_links

LEG_M, SHORTEST_LEG_M = 300, 200
CORNER_M, ROUNDABOUT_M = 9, 18
SLIP_LANE_M = 25
SHORTEST_EDGE_M = 20
LANE_DROP_M = 150  # how far a lane that the next junction lacks runs on
WEAVE_M = 100  # on a shorter link, drivers pick their lane while they cross the junction before it

Path = tuple[Road, ...]


@dataclass(eq=False)
class Place:
    """One junction of the design."""

    name: str
    junction: Junction
    legs: Legs
    node: Node
    paths: dict[str, Path] = field(default_factory=dict)
    """By movement: its approach, any part of a roundabout, and its exit."""
    movements: dict[str, Movement] = field(default_factory=dict)
    """At a roundabout, each movement's entry."""
    crosswalks: dict[str, Crossing] = field(default_factory=dict)


class Layout:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.nodes: list[Node] = []
        self.inbound: dict[Leg, Road] = {}
        self.outbound: dict[Leg, Road] = {}
        """Where a street is one-way, the other way is at most a footpath."""
        self._node_of: dict[Leg, Node] = {}
        self._lanes = cache(self._lanes_of)
        centres = [junction.at or (0, 0) for junction in design.junctions.values()]
        self._origin = min(x for x, _ in centres), min(y for _, y in centres)
        self.places = {name: self._place(name, legs) for name, legs in find_legs(design).items()}
        for leg in self._node_of:
            if leg not in self.inbound and leg not in self.outbound:
                self._lay_street(leg)
        for place in self.places.values():
            self._connect(place)
        self.nodes = [node for node in self.nodes if node.incoming or node.outgoing]

    def kind(self, turn: str) -> Turn:
        if turn in "TU":
            return "straight" if turn == "T" else "back"
        return "left" if (turn[0] == "L") == (self.design.drive_on == "right") else "right"

    def _point(self, at: Point) -> Point:
        x, y = ((value - origin) * self.design.unit_m for value, origin in zip(at, self._origin, strict=True))
        return (x if self.design.drive_on == "right" else -x), y

    def _node(self, name: str, at: Point) -> Node:
        self.nodes.append(Node(names.sumo_id(name), *at))
        return self.nodes[-1]

    def _place(self, name: str, legs: Legs) -> Place:
        junction = self.design.junctions[name]
        node = self._node(name, self._point(junction.at or (0, 0)))
        signs = [leg.approach.sign for leg in legs.values() if leg.lanes]
        node.control = "allway_stop" if set(signs) == {"stop"} else "priority_stop" if "stop" in signs else "priority"
        node.corner_m = CORNER_M
        self._node_of |= dict.fromkeys(legs.values(), node)
        if junction.controlled_by == "roundabout":
            self._lay_roundabout(node, legs)
        return Place(name, junction, legs, node)

    def _lay_roundabout(self, centre: Node, legs: Legs) -> None:
        def angle(leg: Leg) -> float:
            x, y = self._point(leg.line[1])
            return math.atan2(y - centre.y, x - centre.x)

        def on_ring(radians: float) -> Point:
            return centre.x + radius_m * math.cos(radians), centre.y + radius_m * math.sin(radians)

        lanes = min(2, max(len(leg.lanes) for leg in legs.values()))
        radius_m, around = ROUNDABOUT_M * (1 + lanes) / 2, sorted(legs.values(), key=angle)
        for leg in around:
            self._node_of[leg] = self._node(f"{centre.id}~{leg.heading}~ring", on_ring(angle(leg)))
        for leg, following in pairwise([*around, around[0]]):
            arc = (angle(following) - angle(leg)) % math.tau
            bends = tuple(on_ring(angle(leg) + arc * step / 6) for step in range(1, 6))
            ends = self._node_of[leg], self._node_of[following]
            Road(*ends, lanes, math.sqrt(3 * radius_m), priority=3, id=ends[0].id, circulates=True, bends=bends)

    def _lanes_of(self, leg: Leg) -> list[Lane]:
        """From the kerb inwards, with bays in metres. A channelised turn has a slip lane to itself."""
        lanes = [Lane(turns=lane.turns, bay=lane.bay and lane.bay * self.design.unit_m) for lane in leg.lanes]
        lanes = lanes[::-1] if self.design.drive_on == "right" else lanes
        if lanes and leg.approach.channelised:
            slip = tuple(turn for turn in lanes[0].turns if self.kind(turn) == "right")
            if slip and (rest := tuple(turn for turn in lanes[0].turns if turn not in slip)):
                lanes[:1] = Lane(turns=slip, bay=SLIP_LANE_M), Lane(turns=rest, bay=lanes[0].bay)
        return lanes

    def _serving(self, leg: Leg, turn: str) -> list[int]:
        return [number for number, lane in enumerate(self._lanes(leg)) if turn in lane.turns]

    def _bays_m(self, leg: Leg) -> tuple[list[float], list[float]]:
        """The lengths of the bays on the inner side and on the kerb side. One lane always runs the whole way."""
        lanes = self._lanes(leg)
        whole = max(range(len(lanes)), key=lambda number: lanes[number].bay or math.inf, default=0)
        inner: list[float] = []
        outer: list[float] = []
        for number, lane in enumerate(lanes):
            if lane.bay and number != whole:
                kinds = set(map(self.kind, lane.turns))
                (inner if kinds <= {"left", "back"} or ("right" not in kinds and number > whole) else outer).append(
                    lane.bay
                )
        return inner, outer

    def _feeders(self, leg: Leg) -> list[tuple[Leg, str]]:
        own = self.places[leg.junction].legs.values()
        return [(other, turn) for other in own for turn, exit_ in other.exits.items() if exit_ is leg]

    def _runs_free(self, leg: Leg, turn: str) -> bool:
        return leg.approach.channelised == "free" and self.kind(turn) == "right"

    def _exit_lanes(self, leg: Leg) -> int:
        """As many as any movement brings, and one more for a turn that runs free."""
        feeders = self._feeders(leg)
        free = [len(self._serving(*feeder)) for feeder in feeders if self._runs_free(*feeder)]
        others = [len(self._serving(*feeder)) for feeder in feeders if not self._runs_free(*feeder)]
        return leg.approach.exit_lanes or max(free, default=0) + max(others, default=0)

    def _median_m(self, leg: Leg) -> float:
        """Room for the turn lanes at either end, beside those that come the whole way from the other."""
        ends = [(self._turn_lanes(end), len(self._bays_m(end)[0])) for end in (leg, leg.far) if end]
        whole = sum(max(lanes - bays, 0) for lanes, bays in ends)
        return LANE_WIDTH_M / 2 * (whole + max(bays for _, bays in ends))

    def _turn_lanes(self, leg: Leg) -> int:
        """Those inside the through lanes."""
        ahead = self._serving(leg, "T")
        return len(self._lanes(leg)) - 1 - ahead[-1] if ahead else 0

    def _setback_m(self, leg: Leg) -> float:
        """About where netconvert puts the stop line: clear of every other leg, and of the corner's curve."""

        def half_width_m(each: Leg) -> float:
            arriving = len(self._lanes(each)) - max(self._turn_lanes(each), len(self._bays_m(each)[0]))
            return self._median_m(each) + LANE_WIDTH_M * max(arriving, self._exit_lanes(each))

        clear_m = [0.0]
        for other in self.places[leg.junction].legs.values():
            angle = math.radians(max(180 - abs(leg.bend_deg(other)), 20))
            if other is not leg and angle < math.radians(150):
                clear_m.append((half_width_m(other) + half_width_m(leg) * math.cos(angle)) / math.sin(angle))
        return max(clear_m) + CORNER_M

    def _lay_street(self, leg: Leg) -> None:
        line = [self._point(point) for point in leg.line]
        if leg.far:
            end = self._node_of[leg.far]
        else:
            line = self._to_edge(leg, line)
            end = self._node(f"{leg.junction}~{leg.heading}~end", line[-1])
        start, bends = self._node_of[leg], tuple(line[1:-1])
        self._lay_road(leg.far, leg, end, start, bends[::-1])
        self._lay_road(leg, leg.far, start, end, bends)

    def _to_edge(self, leg: Leg, line: list[Point]) -> list[Point]:
        """Lengthen a leg that leads out of the design, until it has room for its bays and a queue."""
        drawn_m = sum(math.dist(*step) for step in pairwise(line))
        wanted_m = max(drawn_m, SHORTEST_LEG_M if leg.approach.origin else LEG_M)
        if leg.approach.length:
            wanted_m = leg.approach.length * self.design.unit_m
        longest_bay_m = max((lane.bay or 0 for lane in self._lanes(leg)), default=0)
        wanted_m = max(wanted_m, self._setback_m(leg) + longest_bay_m + 3 * SHORTEST_EDGE_M)
        (x0, y0), (x1, y1) = line[-2:]
        stretch = max(1 + (wanted_m - drawn_m) / math.dist(*line[-2:]), 0.01)
        return [*line[:-1], (x0 + stretch * (x1 - x0), y0 + stretch * (y1 - y0))]

    def _lay_road(
        self, leaves: Leg | None, arrives: Leg | None, start: Node, end: Node, bends: tuple[Point, ...]
    ) -> None:
        """One way along a street. Either end may be the edge of the design."""
        ends = [leg for leg in (arrives, leaves) if leg]
        sidewalk = any(other.approach.crosswalk for leg in ends for other in self.places[leg.junction].legs.values())
        fed, taken = (self._exit_lanes(leaves) if leaves else 0), (len(self._lanes(arrives)) if arrives else 0)
        if not (fed or taken or sidewalk):
            return
        if leaves and arrives and fed and not taken:
            # No lane takes this traffic into the next junction, so its street ends halfway.
            self._lay_road(None, arrives, start, end, bends)
            x, y = bends[0] if bends else (end.x, end.y)
            end = self._node(f"{leaves.junction}~{leaves.heading}~end", ((start.x + x) / 2, (start.y + y) / 2))
            arrives, bends, ends = None, (), [leaves]
        name = f"{arrives.junction}~{arrives.heading}" if arrives else f"{ends[0].junction}~{ends[0].heading}~exit"
        road = Road(
            start,
            end,
            fed,
            round((ends[0].approach.speed or 0) * self.design.unit_m_s, 2),
            priority=1 if arrives and arrives.approach.sign else 2,
            sidewalk=sidewalk,
            id=names.sumo_id(name),
            street=" ".join((ends[0].approach.street or ends[-1].approach.street).split()),
            bends=bends,
            median_m=self._median_m(ends[0]),
        )
        if leaves:
            self.outbound[leaves] = road
        if arrives:
            self.inbound[arrives] = road
            road.setback_m = self._setback_m(arrives)
        if arrives and taken:
            self._add_bays(road, arrives, road.length_m - road.setback_m - (self._setback_m(leaves) if leaves else 0))

    def _add_bays(self, road: Road, leg: Leg, room_m: float) -> None:
        """Bays are cut to the room there is; where there is none, they run the whole way."""
        fed, longest_m = road.lanes, room_m - SHORTEST_EDGE_M
        inner, outer = self._bays_m(leg) if longest_m >= SHORTEST_EDGE_M else ([], [])
        openings: list[Piece] = []  # each with its distance from the stop line, the farthest first
        for bay_m, is_inner in sorted([(m, True) for m in inner] + [(m, False) for m in outer], reverse=True):
            bay_m = min(max(bay_m, SHORTEST_EDGE_M), longest_m)
            near = openings.pop() if openings and openings[-1].length_m - bay_m < SHORTEST_EDGE_M else Piece(bay_m)
            openings.append(Piece(near.length_m, near.adds_left + is_inner, near.adds_right + (not is_inner)))
        road.lanes = len(self._lanes(leg)) - len(inner) - len(outer)
        road.median_lanes = max(self._turn_lanes(leg) - len(inner), 0)
        open_m = room_m - (openings[0].length_m if openings else 0)
        if fed > road.lanes and open_m >= 3 * SHORTEST_EDGE_M:
            merge_m = min(LANE_DROP_M, open_m - SHORTEST_EDGE_M)
            openings.insert(0, Piece(room_m - merge_m, adds_right=road.lanes - fed))
            road.lanes = fed
        road.pieces = [
            opening._replace(length_m=round(opening.length_m - nearer.length_m, 1))
            for opening, nearer in pairwise([*openings, Piece(0)])
        ]

    def _connect(self, place: Place) -> None:
        if place.junction.controlled_by == "roundabout":
            self._connect_roundabout(place)
        for heading, leg in place.legs.items():
            for turn in filter(leg.exits.get, names.TURNS) if place.junction.controlled_by != "roundabout" else ():
                source, target = self.inbound[leg], self.outbound[leg.exits[turn]]
                source.movements.append(Movement(source, target, self.kind(turn), self._links(leg, turn)))
                place.movements[heading + turn], place.paths[heading + turn] = source.movements[-1], (source, target)
            incoming, outgoing = (
                [r] if (r := way.get(leg)) and r.lanes else [] for way in (self.inbound, self.outbound)
            )
            if leg.approach.crosswalk and (incoming or outgoing):
                place.crosswalks[heading] = Crossing(self._node_of[leg], incoming, outgoing)
                self._node_of[leg].crossings.append(place.crosswalks[heading])

    def _links(self, leg: Leg, turn: str) -> list[tuple[int, int]]:
        exit_, used, kind = leg.exits[turn], self._serving(leg, turn), self.kind(turn)
        target = self.outbound[exit_]
        if self._runs_free(leg, turn):
            return lane_links(used, target.lanes, kind, fan_out=False)
        first = int(target.lanes > len(used) and any(self._runs_free(*feeder) for feeder in self._feeders(exit_)))
        if kind == "straight" and exit_.far and (onward := self._serving(exit_.far, "T")):
            # Through traffic makes for the lanes that go straight on at the next junction.
            ahead = onward[0] - sum(piece.adds_right for piece in target.pieces if piece.adds_right > 0)
            shift = max(first, min(ahead, target.lanes - len(used)))
        else:
            shift = first
        lanes = [lane - used[0] + shift - first for lane in used] if kind == "straight" else used
        # Elsewhere a turn keeps to its own side. One that crossed to the kerb would stall for every turn on red.
        fan_out = bool(exit_.far) and kind != "back" and target.length_m < WEAVE_M
        own = dict(zip(lanes, used, strict=True))
        return [(own[lane], to + first) for lane, to in lane_links(lanes, target.lanes - first, kind, fan_out)]

    def _connect_roundabout(self, place: Place) -> None:
        def join(source: Road, target: Road, kind: Turn) -> Movement:
            links = lane_links(range(source.stop_line_lanes), target.lanes, kind, fan_out=kind == "right")
            source.movements.append(Movement(source, target, kind, links))
            return source.movements[-1]

        onward = {
            road.start: road for leg in place.legs.values() for road in self._node_of[leg].outgoing if road.circulates
        }
        for road in onward.values():
            join(road, onward[road.end], "straight")
            for target in road.end.outgoing:
                if target.lanes and not target.circulates:
                    join(road, target, "right")
        for heading, leg in place.legs.items():
            if not leg.lanes:
                continue
            entry = join(self.inbound[leg], onward[self._node_of[leg]], "right")
            for turn, exit_ in leg.exits.items():
                path = [entry.source, entry.target]
                while path[-1].end is not self._node_of[exit_]:
                    path.append(onward[path[-1].end])
                place.movements[heading + turn], place.paths[heading + turn] = entry, (*path, self.outbound[exit_])
