"""What one run says of each signalled movement: its demand, where that comes from, and its delay."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from signalctl.episode.loop import Site
from signalctl.network import roads
from signalctl.xml_file import elements

Movement = tuple[str, str]
"""From one edge into another."""


class Journey(NamedTuple):
    due_s: float
    edges: list[str]
    exits_s: list[float]
    """When it left each edge, as far as it came."""
    weight: float = 1
    """Its occupants over a car's."""
    vehicles: float = 1
    """How many it stands for."""


class Speeds(NamedTuple):
    """What drivers would like, over the speed limit. A platoon keeps to its slower ones. The defaults are SUMO's."""

    mean: float = 1
    spread: float = 0.1


@dataclass
class Leg:
    """Totals over the vehicles that go from one stop line straight to another."""

    vehicles: float = 0
    free_s: float = 0
    length_m: float = 0


@dataclass
class Survey:
    period_s: float = 1
    """The time over which the demand was due."""
    vehicles: dict[Movement, float] = field(default_factory=lambda: defaultdict(float))
    """All whose route has the movement, whether or not they came that far."""
    weights: dict[Movement, float] = field(default_factory=lambda: defaultdict(float))
    """The same, with a bus as so many cars."""
    timed: dict[Movement, float] = field(default_factory=lambda: defaultdict(float))
    """Those that passed after the warm-up, or were overdue at the close."""
    delay_s: dict[Movement, float] = field(default_factory=lambda: defaultdict(float))
    """Theirs in total, since the stop line before or since the vehicle was due."""
    legs: dict[tuple[Movement, Movement], Leg] = field(default_factory=lambda: defaultdict(Leg))

    def approaches(self) -> dict[str, tuple[float, float]]:
        """By edge: its vehicles, and their mean delay."""
        vehicles, delays_s = defaultdict[str, float](float), defaultdict[str, float](float)
        for movement in self.vehicles:
            vehicles[movement[0]] += self.timed.get(movement, 0)
            delays_s[movement[0]] += self.delay_s.get(movement, 0)
        return {edge: (max(count, 1), delays_s[edge] / max(count, 1)) for edge, count in vehicles.items()}

    def as_counted(self, counted_veh_s: Mapping[Movement, float]) -> "Survey":
        """With the counted flows in place of those that this run happened to draw."""
        by = {m: counted_veh_s.get(m, 0) * self.period_s / count or 1 for m, count in self.vehicles.items()}
        return replace(
            self,
            vehicles={movement: by[movement] * count for movement, count in self.vehicles.items()},
            weights={movement: by[movement] * weight for movement, weight in self.weights.items()},
            legs={way: Leg(*(by[way[1]] * total for total in astuple(leg))) for way, leg in self.legs.items()},
        )


def read_journeys(vehroutes: Path, trips: Mapping[str, tuple[float, float]]) -> Iterator[Journey]:
    """`trips` has each vehicle's wait to enter, and its weight."""
    for vehicle in elements(vehroutes, ("vehicle",)):
        for route in vehicle.findall("route"):
            exits_s = [time_s for time_s in map(float, route.get("exitTimes", "").split()) if time_s >= 0]
            wait_s, weight = trips.get(vehicle.attrib["id"], (0, 1))
            yield Journey(float(vehicle.attrib["depart"]) - wait_s, route.attrib["edges"].split(), exits_s, weight)


def survey_of(site: Site, journeys: Iterable[Journey], closed_s: float, speeds: Speeds) -> Survey:
    network, net = site.network, site.network.net
    signalled = {
        (link.getFrom().getID(), link.getTo().getID())
        for signal in network.signals
        for shared in signal.links.movements
        for link in shared
    }

    @cache
    def stretch(before: str | None, name: str) -> tuple[float, float]:
        """The length and free time from the end of one edge to the end of the next."""
        edge = net.getEdge(name)
        parts = [edge]
        for link in net.getEdge(before).getConnections(edge)[:1] if before else ():
            parts += roads.inner_lanes(net, link)
        free_s = sum(part.getLength() / max(part.getSpeed(), 1) for part in parts) / (speeds.mean - speeds.spread)
        return sum(part.getLength() for part in parts), free_s

    survey = Survey()
    for due_s, edges, exits_s, weight, count in journeys:
        survey.period_s = max(survey.period_s, due_s - site.config.begin_s)
        before, came_by, since_s, length_m, free_s = None, None, due_s, 0.0, 0.0
        for at, movement in enumerate(pairwise(edges)):
            more_m, more_s = stretch(before, movement[0])
            before, length_m, free_s = movement[0], length_m + more_m, free_s + more_s
            if movement not in signalled:
                continue
            passed_s = exits_s[at] if at < len(exits_s) else closed_s
            survey.vehicles[movement] += count
            survey.weights[movement] += count * weight
            if passed_s >= site.scored_from_s and (at < len(exits_s) or since_s + free_s < closed_s):
                survey.timed[movement] += count
                survey.delay_s[movement] += count * max(0, passed_s - since_s - free_s)
            if came_by:
                leg = survey.legs[came_by, movement]
                leg.vehicles += count
                leg.free_s += count * free_s
                leg.length_m += count * length_m
            came_by, since_s, length_m, free_s = movement, passed_s, 0.0, 0.0
    return survey
