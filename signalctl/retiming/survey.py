"""What one run says of each signalled movement: its demand, where that comes from, and its delay."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from signalctl.network import roads
from signalctl.network.model import Network
from signalctl.xml_file import elements

Movement = tuple[str, str]
"""From one edge into another."""
CRUISING = 0.9  # the part of the speed limit that unhindered traffic keeps


class Journey(NamedTuple):
    due_s: float
    edges: list[str]
    exits_s: list[float]
    """When it left each edge, as far as it came."""


@dataclass
class Leg:
    """Totals over the vehicles that go from one stop line straight to another."""

    vehicles: int = 0
    free_s: float = 0
    length_m: float = 0


@dataclass
class Survey:
    period_s: float = 1
    """The time over which the demand was due."""
    vehicles: Counter[Movement] = field(default_factory=Counter)
    """All whose route has the movement, whether or not they came that far."""
    delay_s: dict[Movement, float] = field(default_factory=lambda: defaultdict(float))
    """In total, since the stop line before or since the vehicle was due."""
    legs: dict[tuple[Movement, Movement], Leg] = field(default_factory=lambda: defaultdict(Leg))


def read_journeys(vehroutes: Path, waits_s: dict[str, float]) -> Iterator[Journey]:
    for vehicle in elements(vehroutes, ("vehicle",)):
        for route in vehicle.findall("route"):
            exits_s = [time_s for time_s in map(float, route.get("exitTimes", "").split()) if time_s >= 0]
            due_s = float(vehicle.attrib["depart"]) - waits_s.get(vehicle.attrib["id"], 0)
            yield Journey(due_s, route.attrib["edges"].split(), exits_s)


def survey_of(network: Network, journeys: Iterable[Journey], begin_s: float, closed_s: float) -> Survey:
    net = network.net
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
        free_s = sum(part.getLength() / max(part.getSpeed(), 1) for part in parts) / CRUISING
        return sum(part.getLength() for part in parts), free_s

    survey = Survey()
    for due_s, edges, exits_s in journeys:
        survey.period_s = max(survey.period_s, due_s - begin_s)
        before, came_by, since_s, length_m, free_s = None, None, due_s, 0.0, 0.0
        for at, movement in enumerate(pairwise(edges)):
            more_m, more_s = stretch(before, movement[0])
            before, length_m, free_s = movement[0], length_m + more_m, free_s + more_s
            if movement not in signalled:
                continue
            passed_s = exits_s[at] if at < len(exits_s) else closed_s
            survey.vehicles[movement] += 1
            survey.delay_s[movement] += max(0, passed_s - since_s - free_s)
            if came_by:
                leg = survey.legs[came_by, movement]
                leg.vehicles, leg.free_s, leg.length_m = leg.vehicles + 1, leg.free_s + free_s, leg.length_m + length_m
            came_by, since_s, length_m, free_s = movement, passed_s, 0.0, 0.0
    return survey
