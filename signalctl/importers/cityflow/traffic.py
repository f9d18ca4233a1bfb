"""CityFlow's flows as SUMO's vehicles."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import Any
from xml.etree.ElementTree import Element

from signalctl.design.drivers import DRIVER, SHORTEST_TIME_GAP_S
from signalctl.design.streets import Road
from signalctl.design.sumo_files import element
from signalctl.errors import InputError
from signalctl.importers.cityflow.files import Flow, Vehicle

MAX_VEHICLES = 1_000_000
ENDLESS_S = 3600  # as long as the papers simulate


class Traffic:
    """Errors leave it to the caller to name the file."""

    def __init__(self, flows: Sequence[Flow], roads: Mapping[str, Road], until_s: float | None = None) -> None:
        self.departures: list[tuple[float, str, Vehicle, str]] = []
        """Each vehicle's time, its name in CityFlow, its type and its edges."""
        self.stranded = 0
        """Vehicles that are left out, as in CityFlow, since no way joins the roads of their route."""
        last_s = max((max(flow.start_time, flow.end_time) for flow in flows), default=0)
        until_s = until_s or max(math.floor(last_s) + 1, ENDLESS_S)
        counts = [_count(number, flow, until_s) for number, flow in enumerate(flows)]
        if sum(counts) > MAX_VEHICLES:
            raise InputError(f"more vehicles than the limit of {MAX_VEHICLES:,}")
        edges_of = cache(_Router(roads).edges)
        for number, (flow, count) in enumerate(zip(flows, counts, strict=True)):
            for name in (name for name in flow.route if name not in roads):
                raise InputError(f"flow {number}: the road network has no road '{name}'")
            if edges := edges_of(flow.route):
                times_s = (flow.start_time + nth * flow.interval for nth in range(count))
                self.departures += [(s, f"flow_{number}_{nth}", flow.vehicle, edges) for nth, s in enumerate(times_s)]
            else:
                self.stranded += count
        if not self.departures:
            raise InputError("no route can be driven on this road network" if self.stranded else "no vehicle departs")
        self.departures.sort(key=lambda departure: departure[0])
        self.begin_s = 60 * int(self.departures[0][0] // 60)
        self.end_s = 60 * int(self.departures[-1][0] // 60 + 1)

    def elements(self) -> Iterator[Element]:
        types = {kind: f"type_{n}" for n, kind in enumerate(dict.fromkeys(each[2] for each in self.departures))}
        routes = {edges: f"route_{n}" for n, edges in enumerate(dict.fromkeys(each[3] for each in self.departures))}
        yield from (_vehicle_type(name, kind) for kind, name in types.items())
        yield from (element("route", id=name, edges=edges) for edges, name in routes.items())
        for time_s, name, kind, edges in self.departures:
            start = {"depart": f"{time_s:.2f}", "departLane": "best", "departSpeed": "max"}
            yield element("vehicle", (), id=name, type=types[kind], route=routes[edges], **start)


def _count(number: int, flow: Flow, until_s: float) -> int:
    """Of the vehicles that leave before `until_s`."""
    last_s = min(math.inf if flow.end_time == -1 else flow.end_time, until_s - 0.01)
    if last_s <= flow.start_time:
        return int(last_s == flow.start_time)
    if flow.interval < 0.01:
        raise InputError(f"flow {number}: its interval must be at least 0.01 s")
    return math.floor(round((last_s - flow.start_time) / flow.interval, 6)) + 1


def _vehicle_type(name: str, vehicle: Vehicle) -> Element:
    return element(
        "vType",
        (),
        id=name,
        length=vehicle.length,
        width=vehicle.width,
        minGap=vehicle.min_gap,
        maxSpeed=vehicle.max_speed,
        accel=vehicle.max_pos_acc,
        decel=vehicle.usual_neg_acc,
        tau=max(vehicle.headway_time, SHORTEST_TIME_GAP_S),
        **DRIVER,
    )


class _Router:
    """A route need only name some of its roads. Between them, vehicles take the shortest way."""

    def __init__(self, roads: Mapping[str, Road]) -> None:
        self.named, self.roads = roads, list(roads.values())
        self.numbers = {road: number for number, road in enumerate(self.roads)}
        self._way = cache(self._shortest_way)

    def edges(self, route: Sequence[str]) -> str | None:
        given = [self.named[name] for name, _ in groupby(route)]
        ways = [self._way(*pair) for pair in pairwise(given)]
        return " ".join(road.id for way in (given[:1], *ways) for road in way) if all(ways) else None

    def _shortest_way(self, start: Road, goal: Road) -> list[Road]:
        """The roads after `start`, or none if there is no way."""
        if any(movement.target is goal for movement in start.movements):
            return [goal]
        from scipy.sparse.csgraph import dijkstra

        _, before = dijkstra(self._turns, indices=self.numbers[start], return_predecessors=True)
        way, number = [], self.numbers[goal]
        while before[number] >= 0:
            way.append(self.roads[number])
            number = before[number]
        return way[::-1]

    @cached_property
    def _turns(self) -> Any:
        from scipy.sparse import dok_matrix

        turns = dok_matrix((len(self.roads), len(self.roads)))
        for movement in (movement for road in self.roads for movement in road.movements):
            # A length of 0 would mean no turn.
            turns[self.numbers[movement.source], self.numbers[movement.target]] = max(movement.target.length_m, 0.1)
        return turns.tocsr()
