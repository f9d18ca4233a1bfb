"""A CityFlow road network as streets and signal programs."""

import math
from collections.abc import Sequence
from itertools import groupby

from signalctl.design import webster
from signalctl.design.names import sumo_id
from signalctl.design.stages import Signal, stage
from signalctl.design.streets import Movement, Node, Point, Road, Turn
from signalctl.errors import InputError
from signalctl.importers.cityflow import files

LONGEST_CHANGE_S = 5
CORNER_M = 8  # At a tighter junction, facing left turns into the outer lanes would cross.
TURNS: dict[str, Turn] = {"go_straight": "straight", "turn_left": "left", "turn_right": "right", "turn_u": "back"}


class Streets:
    """Nodes and roads are by their ids in the file. Errors leave it to the caller to name the file."""

    def __init__(self, roadnet: files.Roadnet, most_phases: int | None = None) -> None:
        self.nodes: dict[str, Node] = {}
        self.roads: dict[str, Road] = {}
        self.signals: list[Signal] = []
        self.never_green = 0
        """Turns that are left out, since their traffic would wait for ever."""
        _refuse_namesakes("intersection", [each.id for each in roadnet.intersections])
        _refuse_namesakes("road", [each.id for each in roadnet.roads])
        # A map's own coordinates have more digits than the network's writer keeps.
        self._west = min((each.point.x for each in roadnet.intersections), default=0)
        self._south = min((each.point.y for each in roadnet.intersections), default=0)
        for each in roadnet.intersections:
            self.nodes[each.id] = Node(sumo_id(each.id), *self._point(each.point))
        for road in roadnet.roads:
            self.roads[road.id] = self._road(road)
        for each in roadnet.intersections:
            self._connect(each, most_phases)

    def _point(self, point: files.Point) -> Point:
        return point.x - self._west, point.y - self._south

    def _road(self, road: files.Road) -> Road:
        for name in (road.start_intersection, road.end_intersection):
            if name not in self.nodes:
                raise InputError(f"road '{road.id}': there is no intersection '{name}'")
        start, end = self.nodes[road.start_intersection], self.nodes[road.end_intersection]
        if start is end:
            raise InputError(f"road '{road.id}' ends where it starts, which SUMO cannot model")
        line = [(start.x, start.y), *map(self._point, road.points[1:-1]), (end.x, end.y)]
        bends = tuple(point for point, _ in groupby(line))[1:-1]
        speed_m_s = max(lane.max_speed for lane in road.lanes)
        return Road(start, end, len(road.lanes), speed_m_s, id=sumo_id(road.id), bends=bends)

    def _connect(self, intersection: files.Intersection, most_phases: int | None) -> None:
        node, where = self.nodes[intersection.id], f"intersection '{intersection.id}'"
        # Road links that join the same two roads are one movement.
        joined: dict[tuple[Road, Road], Movement] = {}
        listed = []
        for number, link in enumerate(intersection.road_links):
            new = self._movement(node, link, f"{where}: road link {number}")
            listed.append(movement := joined.setdefault((new.source, new.target), new))
            movement.links = sorted({*movement.links, *new.links})
        movements = [movement for movement in joined.values() if movement.links]

        light = None if intersection.virtual else intersection.traffic_light
        phases = []
        for phase in light.lightphases if light else ():
            if (last := max(phase.available_road_links, default=-1)) >= len(listed):
                raise InputError(f"{where}: a phase has road link {last}, but there are only {len(listed)}")
            if phase.time:
                phases.append(({listed[number] for number in phase.available_road_links} & {*movements}, phase.time))
        greens = _greens(phases, most_phases)
        if len(greens) > 1:
            served = [movement for movement in movements if any(movement in green for green, _ in greens)]
            self.never_green += len(movements) - len(served)
            movements = served
            node.corner_m = CORNER_M
            self.signals.append(_signal(node, movements, greens))
        for movement in movements:
            movement.source.movements.append(movement)

    def _movement(self, node: Node, link: files.RoadLink, where: str) -> Movement:
        source, target = self.roads.get(link.start_road), self.roads.get(link.end_road)
        if not source or source.end is not node:
            raise InputError(f"{where}: no road '{link.start_road}' ends here")
        if not target or target.start is not node:
            raise InputError(f"{where}: no road '{link.end_road}' starts here")
        links = [
            (source.lanes - 1 - lanes.start_lane_index, target.lanes - 1 - lanes.end_lane_index)
            for lanes in link.lane_links
        ]
        if any(min(pair) < 0 for pair in links):
            raise InputError(f"{where}: it joins a lane that '{link.start_road}' or '{link.end_road}' does not have")
        is_u_turn = link.type == "turn_left" and target.end is source.start
        return Movement(source, target, "back" if is_u_turn else TURNS[link.type], links)


Phase = tuple[set[Movement], float]


def _greens(phases: Sequence[Phase], most: int | None) -> list[Phase]:
    """Without the phases that stand for a change, which are short or serve right turns only."""
    change_s = LONGEST_CHANGE_S if any(time_s > LONGEST_CHANGE_S for _, time_s in phases) else 0
    kept = [
        number
        for number, (movements, time_s) in enumerate(phases)
        if time_s > change_s and any(movement.turn != "right" for movement in movements)
    ][:most]
    for number, (movements, _) in enumerate(phases):
        if movements.difference(*(phases[other][0] for other in kept)):  # Nothing else would serve these.
            kept.append(number)
    alike = groupby((phases[number] for number in sorted(kept)), key=lambda phase: phase[0])
    return [(movements, sum(time_s for _, time_s in run)) for movements, run in alike]


def _signal(node: Node, movements: Sequence[Movement], greens: Sequence[Phase]) -> Signal:
    for movement in movements:
        movement.is_slip = movement.turn == "right" and all(movement in green for green, _ in greens)
    stages = [
        stage(movement for movement in movements if movement in green and not movement.is_slip)
        | {movement: "g" for movement in movements if movement.is_slip}
        for green, _ in greens
    ]
    yellow_s = math.ceil(webster.yellow_s(max(movement.source.speed_m_s for movement in movements)))
    return Signal([node], stages, [math.ceil(time_s) for _, time_s in greens], yellow_s)


def _refuse_namesakes(what: str, ids: Sequence[str]) -> None:
    seen = set()
    for name in ids:
        if sumo_id(name) in seen:
            raise InputError(f"{what} '{name}' is listed twice, or differs from another only in punctuation")
        seen.add(sumo_id(name))
