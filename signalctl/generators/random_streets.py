"""Random street layouts: a bent lattice with legs missing and added, one-way streets, pockets and side streets."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate, count

from signalctl.design.streets import JUNCTION_REACH_M, Crossing, Node, Piece, Road
from signalctl.generators.draws import Draws
from signalctl.generators.lanes import connect

SIGNALS = {1: 22, 2: 20, 3: 17, 4: 14, 5: 8, 6: 8, 7: 4, 8: 4, 9: 3}
LINK_M = (25, 400)
JUNCTION_WIDTH_M = 22  # what two junctions typically take from the distance between their centres
NARROWEST_ANGLE_DEG = 40
SIDE_STREET_PRIORITY = 1
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))

Cell = tuple[int, int]


@dataclass(frozen=True)
class Style:
    """What a street keeps from one junction to the next."""

    lanes: int
    speed_m_s: float
    priority: int
    one_way: int = 0  # 1 from a to b, -1 from b to a


@dataclass(eq=False)
class Street:
    a: Node
    b: Node
    style: Style

    def other(self, node: Node) -> Node:
        return self.b if node is self.a else self.a

    def enters(self, node: Node) -> bool:
        return self.style.one_way != (1 if node is self.a else -1)

    def leaves(self, node: Node) -> bool:
        return self.enters(self.other(node))


class Town:
    """`nodes` are all the nodes with their roads and movements; `signalised` are those that need a signal."""

    def __init__(self, draws: Draws) -> None:
        self.draws = draws
        self._unposted = draws.chance(0.08)  # a map without speed limits gets netconvert's rural ones
        self.numbers = count()
        self.nodes: list[Node] = []
        self.streets: list[Street] = []
        self.signalised = self._lattice()
        for node in self.signalised:
            self._vary_legs(node)
        for node in self.signalised:
            self._keep_passable(node)
        side_street_share = draws.choice((0, 0.15, 0.4))
        for street in list(self.streets):
            if street.a.distance_m(street.b) > 120 and draws.chance(side_street_share):
                self._add_side_street(street)
        self._lay_roads(sidewalks=draws.chance(0.22))

    def _node(self, x: float, y: float) -> Node:
        self.nodes.append(Node(f"n{next(self.numbers)}", round(x, 1), round(y, 1)))
        return self.nodes[-1]

    def _street_end(self, node: Node, bearing_deg: float) -> Node:
        length_m = self.draws.uniform(35, 110) if self.draws.chance(0.2) else self.draws.uniform(110, LINK_M[1])
        angle = math.radians(bearing_deg)
        return self._node(node.x + length_m * math.cos(angle), node.y + length_m * math.sin(angle))

    def _legs(self, node: Node) -> list[Street]:
        return [street for street in self.streets if node in (street.a, street.b)]

    def _style(self, major: bool) -> Style:
        draws = self.draws
        lanes = draws.pick({1: 25, 2: 50, 3: 20, 4: 5} if major else {1: 75, 2: 23, 3: 2})
        speed_km_h = draws.pick({40: 10, 50: 60, 60: 18, 70: 12} if major else {30: 30, 40: 15, 50: 55})
        if self._unposted:
            speed_km_h = 100
        return Style(lanes, speed_km_h / 3.6, 3 if major else 2)

    def _cells(self) -> list[Cell]:
        """A row of signals, as along an arterial, or a cluster."""
        signals = self.draws.pick(SIGNALS)
        if self.draws.chance(0.35):
            return [(column, 0) for column in range(signals)]
        cells = [(0, 0)]
        while len(cells) < signals:
            (column, row), (right, up) = self.draws.choice(cells), self.draws.choice(STEPS)
            if (column + right, row + up) not in cells:
                cells.append((column + right, row + up))
        left, bottom = map(min, zip(*cells, strict=True))
        return [(column - left, row - bottom) for column, row in cells]

    def _lattice(self) -> list[Node]:
        draws, cells = self.draws, self._cells()
        columns, rows = (max(places) + 1 for places in zip(*cells, strict=True))
        gaps_m = [
            JUNCTION_WIDTH_M
            + (draws.uniform(LINK_M[0], 80) if draws.chance(0.25) else draws.log_uniform(80, LINK_M[1]))
            for _ in range(columns + rows - 2)
        ]
        xs, ys = list(accumulate(gaps_m[: columns - 1], initial=0)), list(accumulate(gaps_m[columns - 1 :], initial=0))
        skew = draws.choice((0.1, 0.6, 1.0))
        wobble_m = 0.08 * skew * min(gaps_m, default=0)
        nodes = {
            (column, row): self._node(*(place + draws.uniform(-wobble_m, wobble_m) for place in (xs[column], ys[row])))
            for column, row in cells
        }
        one_way_share = draws.pick({0.0: 45, 0.2: 40, 0.7: 15})
        styles = [self._style(major=draws.chance(share)) for share in [0.3] * columns + [0.75] * rows]
        styles = [replace(s, one_way=draws.choice((1, -1))) if draws.chance(one_way_share) else s for s in styles]
        for (column, row), node in nodes.items():
            for quarter, (right, up) in enumerate(STEPS):
                style = styles[column] if up else styles[columns + row]
                neighbour = nodes.get((column + right, row + up))
                if neighbour is None:
                    end = self._street_end(node, 90 * quarter + skew * draws.uniform(-24, 24))
                    if draws.chance(0.2):
                        style = replace(self._style(major=False), one_way=style.one_way)
                    self.streets.append(Street(node, end, style) if right + up > 0 else Street(end, node, style))
                elif right + up > 0:
                    self.streets.append(Street(node, neighbour, style))
        return list(nodes.values())

    def _vary_legs(self, node: Node) -> None:
        legs, wanted = self._legs(node), self.draws.pick({3: 36, 4: 53, 5: 11})
        loose = [street for street in legs if street.other(node) not in self.signalised]
        if wanted == 3 and loose:
            dropped = min(loose, key=lambda street: street.style.priority + 1.2 * self.draws.random())
            self.streets.remove(dropped)
            self.nodes.remove(dropped.other(node))
        elif wanted == 5:
            bearings = sorted(node.bearing_deg(street.other(node)) for street in legs)
            gap, start = max(((b - a) % 360, a) for a, b in zip(bearings, bearings[1:] + bearings[:1], strict=True))
            end = self._street_end(node, start + self.draws.uniform(NARROWEST_ANGLE_DEG, gap - NARROWEST_ANGLE_DEG))
            style = replace(self._style(major=False), one_way=self.draws.choice((0, 0, 1, -1)))
            self.streets.append(Street(node, end, style))

    def _keep_passable(self, node: Node) -> None:
        """Open one-way legs both ways until streams compete here and every way in and out has a use."""
        legs = self._legs(node)
        for street in self.draws.sample(legs, len(legs)):
            ways_in, ways_out = [leg for leg in legs if leg.enters(node)], [leg for leg in legs if leg.leaves(node)]
            if len(ways_in) > 1 and any(way not in ways_in or len(ways_out) > 1 for way in ways_out):
                return
            street.style = replace(street.style, one_way=0)

    def _add_side_street(self, street: Street) -> None:
        a, b, share = street.a, street.b, self.draws.uniform(0.35, 0.65)
        fork = self._node(a.x + share * (b.x - a.x), a.y + share * (b.y - a.y))
        end = self._street_end(fork, a.bearing_deg(b) + self.draws.choice((-1, 1)) * self.draws.uniform(70, 110))
        street.b = fork
        self.streets += [Street(fork, b, street.style), Street(fork, end, Style(1, 30 / 3.6, SIDE_STREET_PRIORITY))]

    def _lay_roads(self, sidewalks: bool) -> None:
        draws = self.draws
        for street in self.streets:
            for start in filter(street.leaves, (street.a, street.b)):
                style = street.style
                Road(start, street.other(start), style.lanes, style.speed_m_s, style.priority, sidewalks)
        pocket_share, tiny_share = draws.choice((0.1, 0.5, 0.85)), draws.choice((0, 0.1, 0.35))
        u_turn_share = draws.choice((0, 0, 0.3, 0.9))
        for node in self.nodes:
            for road in filter(Road.exits, node.incoming):
                if node in self.signalised:
                    self._lay_approach(road, pocket_share, tiny_share, u_turn=draws.chance(u_turn_share))
                else:
                    connect(road)
            if sidewalks and node in self.signalised and draws.chance(0.8):
                node.crossings = [Crossing.over(node, towards) for towards in node.neighbours]

    def _lay_approach(self, road: Road, pocket_share: float, tiny_share: float, u_turn: bool) -> None:
        draws, bends = self.draws, [road.bend_deg(target) for target in road.exits()]
        ahead = min(bends, key=abs)
        room_m = road.start.distance_m(road.end) - 2 * JUNCTION_REACH_M - 20
        left = int(bends[-1] != ahead and road.lanes < 4 and draws.chance(pocket_share))
        right = int(bends[0] != ahead and road.lanes + left < 4 and draws.chance(pocket_share / 2))
        if (left or right) and room_m > 8:
            road.pieces.append(Piece(round(draws.uniform(8, min(60, room_m)), 1), left, right))
        if room_m > 8 and draws.chance(tiny_share):
            road.pieces.insert(draws.randint(0, len(road.pieces)), Piece(round(draws.log_uniform(0.2, 5), 1)))
        spare = road.lanes - 1
        left_lanes = 2 if spare > 1 and draws.chance(0.12) else int(left or draws.chance(0.3 * spare))
        right_lanes = int(right or draws.chance(0.12 * spare))
        # A short block leaves no room to change lanes.
        short_block = any(target.start.distance_m(target.end) < 130 for target in road.exits())
        connect(road, left_lanes, right_lanes, u_turn, fan_out=short_block or draws.chance(0.3))
