"""A design's cars, trucks, buses and pedestrians as SUMO's flows."""

import heapq
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, pairwise
from xml.etree.ElementTree import Element

from signalctl.design import names
from signalctl.design.drivers import Driver, Mix
from signalctl.design.layout import Layout, Path, Place
from signalctl.design.legs import Leg
from signalctl.design.model import BusLine, DesignError
from signalctl.design.routes import Trip, find_trips
from signalctl.design.streets import Road
from signalctl.design.sumo_files import element
from signalctl.design.traffic import edges, flow

PEDESTRIANS_PER_HOUR = 20
WARMUP_STEP_S, LONGEST_WARMUP_S = 300, 1800
KERB_M = 2  # people set out and arrive this far from the corner
BUS_STOP_M = (15, 35)  # past the junction


def pedestrians_per_hour(place: Place, heading: str, period: str) -> float:
    """Across one leg, as counted or else as assumed."""
    counted = place.junction.pedestrians.get(period, {})
    return counted.get(heading, PEDESTRIANS_PER_HOUR) if heading in place.crosswalks else 0


class Demand:
    """Each period's traffic, with a warm-up at its volumes wherever no other period comes just before."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.design = layout, layout.design
        spans = self.design.simulated_s
        for (one, (_, end_s)), (other, (begin_s, _)) in pairwise(spans.items()):
            if begin_s < end_s:
                raise DesignError(f"periods: {one} and {other} overlap; choose one, as in `simulate: {one}`")
        self.trips = {period: list(find_trips(layout, period)) for period in spans}
        warmup_s = self._filling_s() if self.design.warmup is None else round(self.design.warmup)
        ends_s = [0, *(end_s for _, end_s in spans.values())]
        self.spans_s = {
            p: (max(spans[p][0] - warmup_s, after_s), spans[p][1]) for p, after_s in zip(spans, ends_s, strict=False)
        }
        first = next(iter(spans))
        self.begin_s, self.end_s = self.spans_s[first][0], ends_s[-1]
        self.warmup_s = spans[first][0] - self.begin_s
        self.bus_stops: list[Element] = []
        self._mixes: dict[Mix, str] = {}
        self._drivers: dict[tuple[Leg, str], Driver] = {}

    def elements(self) -> list[Element]:
        """Definitions, then flows in the order in which they begin, as SUMO needs."""
        timed = [*self._buses()]
        for number, period in enumerate(self.spans_s):
            vehicles = self._flows if self.design.seed is None else self._vehicles
            timed += [*vehicles(number, period), *self._pedestrians(number, period)]
        types = [mix.vehicle_types(name) for mix, name in self._mixes.items()]
        types += [element("vType", id="bus", vClass="bus")] * bool(self.design.bus_lines)
        return [
            *types,
            *sorted(timed, key=lambda each: float(each.get("begin", each.get("depart", -1)))),
        ]

    def _path(self, leg: Leg, turn: str) -> Path:
        return self.layout.places[leg.junction].paths[leg.heading + turn]

    def _roads(self, turns: tuple[tuple[Leg, str], ...]) -> list[Road]:
        return [self._path(*turns[0])[0], *(road for step in turns for road in self._path(*step)[1:])]

    def _filling_s(self) -> int:
        """Long enough for nine vehicles in ten to cross the design, at two thirds of the speed limit."""
        free_s = {road: road.length_m / road.speed_m_s for node in self.layout.nodes for road in node.outgoing}
        trips = next(iter(self.trips.values()))
        times = sorted((sum(map(free_s.__getitem__, self._roads(trip.turns))), trip.per_hour) for trip in trips)
        left = 0.9 * sum(per_hour for _, per_hour in times)
        usual_s = next((time_s for time_s, per_hour in times if (left := left - per_hour) <= 0), 1)
        return min(WARMUP_STEP_S * math.ceil(1.5 * usual_s / WARMUP_STEP_S), LONGEST_WARMUP_S)

    def _mix(self, trip: Trip) -> str:
        for leg, turn in (step for step in trip.turns if step not in self._drivers):
            self._drivers[leg, turn] = Driver.of(self.design, self.layout.places[leg.junction], leg.heading + turn)
        mix = Mix.of(self.design, [self._drivers[step] for step in trip.turns])
        return self._mixes.setdefault(mix, f"mix{len(self._mixes)}")

    def _route(self, trip: Trip, **attributes: object) -> Element:
        *passed, last = self._roads(trip.turns)
        return element(
            "route",
            (),
            edges=f"{edges(passed)} {last.edges[0] if trip.ends_mid_block else edges([last])}",
            **attributes,
        )

    def _driving(self, trip: Trip) -> dict[str, str]:
        """What vehicles must share to make one flow."""
        start = {"departPos": "random_free", "departSpeed": "avg"} if trip.starts_mid_block else {"departSpeed": "max"}
        return {"type": self._mix(trip), "departLane": "best", **start} | (
            {"arrivalPos": "center"} if trip.ends_mid_block else {}
        )

    def _flows(self, number: int, period: str) -> Iterator[Element]:
        groups: dict[tuple[object, ...], list[Trip]] = defaultdict(list)
        for trip in self.trips[period]:
            groups[trip.turns[0][0], *self._driving(trip).items()].append(trip)
        for index, trips in enumerate(groups.values()):
            name = f"{self.layout.inbound[trips[0].turns[0][0]].id}.{number}.{index}"
            yield element(
                "routeDistribution", (self._route(trip, probability=trip.per_hour) for trip in trips), id=name
            )
            arrivals = flow(name, *self.spans_s[period], sum(trip.per_hour for trip in trips))
            arrivals.attrib |= self._driving(trips[0])
            yield arrivals

    def _vehicles(self, number: int, period: str) -> Iterator[Element]:
        """Exactly the period's vehicles. What one trip loses by rounding, the next one gains."""
        draws, serial = random.Random(f"{self.design.seed} {number}"), count()
        for begin_s, end_s in pairwise([self.spans_s[period][0], *self.design.span_s(period)]):
            owed = 0.5
            for trip in self.trips[period]:
                vehicles, owed = divmod(owed + trip.per_hour * (end_s - begin_s) / 3600, 1)
                for _ in range(int(vehicles)):
                    name = f"{self.layout.inbound[trip.turns[0][0]].id}.{number}.{next(serial)}"
                    depart_s = draws.randrange(begin_s, end_s)
                    yield element("vehicle", [self._route(trip)], id=name, depart=depart_s, **self._driving(trip))

    def _pedestrians(self, number: int, period: str) -> Iterator[Element]:
        begin_s, end_s = self.spans_s[period]
        for place in self.layout.places.values():
            for heading in place.crosswalks:
                per_hour = pedestrians_per_hour(place, heading, period)
                leg = place.legs[heading]
                kerbs = (self.layout.inbound[leg].edges[-1], -KERB_M), (self.layout.outbound[leg].edges[0], KERB_M)
                for way, ((start, start_m), (end, end_m)) in enumerate([kerbs, kerbs[::-1]] if per_hour else []):
                    yield element(
                        "personFlow",
                        [element("walk", from_=start, to=end, arrivalPos=end_m)],
                        id=f"walk.{names.sumo_id(place.name)}.{heading}.{way}.{number}",
                        begin=begin_s,
                        end=end_s,
                        period=f"exp({per_hour / 2 / 3600:.8f})",
                        departPos=start_m,
                    )

    def _buses(self) -> Iterator[Element]:
        for number, (name, line) in enumerate(self.design.bus_lines.items()):
            turns, line_id = self._bus_turns(f"bus_lines.{name}.route", line), f"bus.{names.sumo_id(name)}.{number}"
            plan = [element("route", edges=edges(self._roads(turns)))]
            for missed in (stop for stop in line.stops if stop not in {leg.junction for leg, _ in turns}):
                raise DesignError(f"bus_lines.{name}.stops: the route does not pass junction '{missed}'")
            for road in (self._path(leg, turn)[-1] for leg, turn in turns if leg.junction in line.stops):
                where = {
                    "lane": f"{road.edges[0]}_{road.sidewalk:d}",
                    "startPos": BUS_STOP_M[0],
                    "endPos": BUS_STOP_M[1],
                }
                self.bus_stops.append(element("busStop", (), id=f"{line_id}.{len(plan)}", friendlyPos="true", **where))
                plan.append(element("stop", busStop=self.bus_stops[-1].get("id"), duration=line.dwell))
            due_s = 0.0
            for index, (begin_s, end_s) in enumerate(self.spans_s.values()):
                if (due_s := max(due_s, begin_s)) < end_s:
                    times = {"begin": round(due_s), "end": end_s, "period": line.headway}
                    yield element("flow", plan, id=f"{line_id}.{index}", type="bus", departSpeed="max", **times)
                    due_s += line.headway * math.ceil((end_s - due_s) / line.headway)

    def _bus_turns(self, key: str, line: BusLine) -> tuple[tuple[Leg, str], ...]:
        turns: list[tuple[Leg, str]] = []
        for text in line.route:
            junction, name = names.located(text, turns[-1][0].junction if turns else next(iter(self.layout.places)))
            place = self.layout.places.get(junction)
            if not place or name not in place.movements:
                raise DesignError(f"{key}: no lane serves '{text}'; name each movement as JUNCTION/EBT")
            between = self._shortest_way(turns[-1], place.legs[name[:2]]) if turns else ()
            if between is None:
                raise DesignError(f"{key}: no street leads on to {text}")
            turns += [*between, (place.legs[name[:2]], name[2:])]
        return tuple(turns)

    def _shortest_way(self, after: tuple[Leg, str], goal: Leg) -> tuple[tuple[Leg, str], ...] | None:
        order, seen = count(1), set()
        ahead: list[tuple[float, int, Leg | None, tuple[tuple[Leg, str], ...]]] = [
            (0, 0, after[0].exits[after[1]].far, ())
        ]
        while ahead:
            length_m, _, leg, turns = heapq.heappop(ahead)
            if leg is goal:
                return turns
            if leg and leg not in seen:
                seen.add(leg)
                for turn, exit_ in leg.exits.items():
                    further_m = length_m + self._path(leg, turn)[-1].length_m
                    heapq.heappush(ahead, (further_m, next(order), exit_.far, (*turns, (leg, turn))))
        return None
