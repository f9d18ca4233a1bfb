"""A town's streets as a European city has them: slow, narrow and close together, with pavements and roundabouts."""

import cmath
import math
from itertools import pairwise

from signalctl.design.streets import Movement, Node, Point, Road, lane_links
from signalctl.generators.draws import Draws
from signalctl.generators.random_signals import JOINED_WITHIN_M
from signalctl.generators.random_streets import JUNCTION_WIDTH_M, Cell, Style, Town

JUNCTIONS = {(2, 3): 40, (4, 7): 42, (8, 14): 13, (15, 25): 5}
LINK_M = (30, 300)
RING_M, RING_M_S = 20, 7.5
ROUNDABOUT_LEG_M, ROUNDABOUT_LEGS_APART_DEG = 80, 60  # at least


class District(Town):
    def __init__(self, draws: Draws) -> None:
        self._junctions = draws.randint(*draws.pick(JUNCTIONS))
        self._in_a_row = self._junctions < 8 and draws.chance(0.4)
        super().__init__(draws)

    def _style(self, major: bool) -> Style:
        lanes = self.draws.pick({1: 40, 2: 50, 3: 10} if major else {1: 85, 2: 15})
        speed_km_h = self.draws.pick({30: 5, 40: 10, 50: 70, 60: 15} if major else {30: 45, 40: 10, 50: 45})
        return Style(lanes, speed_km_h / 3.6, 3 if major else 2)

    def _cells(self) -> list[Cell]:
        rows = 1 if self._in_a_row else round(math.sqrt(self._junctions))
        return [divmod(number, rows) for number in range(self._junctions)]

    def _lattice(self) -> list[Node]:
        """Drawn again until its links are a city's. Most districts get junctions close enough to share a controller."""
        shortest_within_m = JOINED_WITHIN_M if self.draws.chance(0.6) else math.inf
        while True:
            self.nodes, self.streets = [], []
            nodes = super()._lattice()
            gaps_m = [street.a.distance_m(street.b) for street in self.streets if {street.a, street.b} <= set(nodes)]
            if min(gaps_m) < shortest_within_m and all(LINK_M[0] <= m - JUNCTION_WIDTH_M <= LINK_M[1] for m in gaps_m):
                return nodes

    def _lay_roads(self, sidewalks: bool) -> None:
        fitting = [node for node in self.signalised if self._has_room_for_a_ring(node)]
        wanted = math.ceil(len(self.signalised) / 10) if len(self.signalised) > 2 and self.draws.chance(0.55) else 0
        rings = {centre: self._open_ring(centre) for centre in self.draws.sample(fitting, min(wanted, len(fitting)))}
        super()._lay_roads(sidewalks=True)
        for centre, ring in rings.items():
            _close_ring(centre, ring)

    def _has_room_for_a_ring(self, node: Node) -> bool:
        ends = [street.other(node) for street in self._legs(node)]
        bearings = sorted(map(node.bearing_deg, ends))
        return (
            all(node.distance_m(end) >= ROUNDABOUT_LEG_M for end in ends)
            and all(street.style.lanes <= 2 for street in self._legs(node))
            and all((b - a) % 360 >= ROUNDABOUT_LEGS_APART_DEG for a, b in pairwise([*bearings, bearings[0]]))
        )

    def _open_ring(self, centre: Node) -> list[Node]:
        """End each of a junction's streets at a node of its own, and return those anticlockwise."""
        self.signalised.remove(centre)
        self.nodes.remove(centre)
        ring = []
        for street in sorted(self._legs(centre), key=lambda street: centre.bearing_deg(street.other(centre))):
            ring.append(self._node(*_on_ring(centre, centre.bearing_deg(street.other(centre)))))
            street.a, street.b = (ring[-1] if end is centre else end for end in (street.a, street.b))
        return ring


def _on_ring(centre: Node, bearing_deg: float) -> Point:
    spoke = cmath.rect(RING_M, math.radians(bearing_deg))
    return centre.x + spoke.real, centre.y + spoke.imag


def _close_ring(centre: Node, ring: list[Node]) -> None:
    lanes = max(road.lanes for node in ring for road in node.incoming + node.outgoing)
    for start, end in pairwise([*ring, ring[0]]):
        start_deg = centre.bearing_deg(start)
        arc_deg = (centre.bearing_deg(end) - start_deg) % 360
        bends = tuple(_on_ring(centre, start_deg + arc_deg * step / 6) for step in range(1, 6))
        Road(start, end, lanes, RING_M_S, priority=3, circulates=True, bends=bends)
    for road in (road for node in ring for road in node.incoming):
        for target in road.exits():
            # No way on counts as a turn, so trips spread over the exits as they do over a junction's.
            links = lane_links(range(road.lanes), target.lanes, "right", fan_out=True)
            road.movements.append(Movement(road, target, "straight", links))
