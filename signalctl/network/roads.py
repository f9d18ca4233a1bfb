"""Walking the road graph between signals."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from sumolib.net import Net
from sumolib.net.connection import Connection
from sumolib.net.edge import Edge
from sumolib.net.lane import Lane

FARTHEST_NEIGHBOUR_M = 500.0
FARTHEST_PLATOON_M = 1200.0
SMALLEST_SHARE = 0.04
_TURN_WEIGHTS = {"s": 3.0, "t": 0.1, "T": 0.1}  # a first guess at where drivers go; any other turn weighs 1


class Route(NamedTuple):
    """The way from one stop line to the next."""

    edge: Edge
    share: float
    length_m: float
    travel_s: float


def carries_vehicles(lane: Lane) -> bool:
    return bool(lane.getPermissions() - {"pedestrian"})


def vehicle_lanes(edge: Edge) -> list[Lane]:
    return [lane for lane in edge.getLanes() if carries_vehicles(lane)]


def exits(lane: Lane) -> list[Connection]:
    return [movement for movement in lane.getOutgoing() if not movement.getTo().getFunction()]


def feeders(edge: Edge) -> list[Connection]:
    """The movements into `edge`, but for U-turns, which carry too little to follow."""
    return [
        movement
        for source, movements in edge.getIncoming().items()
        for movement in movements
        if not source.getFunction() and movement.getDirection() not in "tT" and carries_vehicles(movement.getFromLane())
    ]


def runs_on(feeders: list[Connection]) -> bool:
    """Whether these are the movements of one street that leads nowhere else."""
    sources = {movement.getFrom() for movement in feeders}
    onward = [movement for source in sources for lane in source.getLanes() for movement in exits(lane)]
    return len(sources) == 1 and len({movement.getTo() for movement in onward if movement.getDirection() != "t"}) == 1


def has_open_junction_behind(edge: Edge) -> bool:
    """Whether a long queue on `edge` would block a junction where no signal can hold traffic back."""
    behind_m = 0.0
    while (found := feeders(edge)) and (behind_m := behind_m + max(1.0, edge.getLength())) < FARTHEST_NEIGHBOUR_M:
        if found[0].getTLSID() or not runs_on(found):
            return not found[0].getTLSID()
        edge = found[0].getFrom()
    return False


def turn_weight(movement: Connection) -> float:
    return _TURN_WEIGHTS.get(movement.getDirection(), 1.0)


def turn_shares(movements: list[Connection]) -> Iterator[tuple[Connection, float]]:
    """One movement per edge that `movements` lead to, with the share of traffic that it is expected to take."""
    by_edge = {movement.getTo(): movement for movement in movements}
    total = sum(map(turn_weight, by_edge.values()))
    return ((movement, turn_weight(movement) / total) for movement in by_edge.values())


def inner_lanes(net: Net, movement: Connection) -> list[Lane]:
    """The lanes inside the junction that a movement runs over."""
    if not movement.getViaLaneID():
        return []
    via = net.getLane(movement.getViaLaneID())
    return [via, *(lane for onward in via.getOutgoing() for lane in inner_lanes(net, onward))]


def inner_length_m(net: Net, movement: Connection) -> float:
    return float(sum(lane.getLength() for lane in inner_lanes(net, movement)))


def routes_from(net: Net, lane: Lane, approaches: Container[Edge]) -> list[Route]:
    """The signalled approaches that traffic leaving `lane` reaches next."""
    reached = defaultdict(list)
    ahead = [(movement, share, 0.0, 0.0) for movement, share in turn_shares(exits(lane))]
    while ahead:
        movement, share, length_m, travel_s = ahead.pop()
        edge = movement.getTo()
        # The floor ends a walk round a ring of tiny edges.
        stretch_m = max(1.0, inner_length_m(net, movement) + edge.getLength())
        route = Route(edge, share, length_m + stretch_m, travel_s + stretch_m / max(edge.getSpeed(), 1))
        if edge in approaches:
            reached[edge].append(route)
        elif route.length_m < FARTHEST_PLATOON_M:
            onward = turn_shares([movement for lane in vehicle_lanes(edge) for movement in exits(lane)])
            # Where a street ends in a U-turn, its traffic leaves the network.
            going = [(turn, share * part) for turn, part in onward if turn.getDirection() not in "tT"]
            ahead += [(turn, part, *route[2:]) for turn, part in going if part > SMALLEST_SHARE]
    return [
        max(found, key=lambda route: route.share)._replace(share=sum(route.share for route in found))
        for found in reached.values()
    ]
