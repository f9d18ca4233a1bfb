"""Routes, and random arrivals on them."""

from collections.abc import Iterable, Mapping
from itertools import permutations
from xml.etree.ElementTree import Element

from signalctl.design.streets import Node, Road
from signalctl.design.sumo_files import element

Route = tuple[Road, ...]


def edges(route: Iterable[Road]) -> str:
    return " ".join(edge for road in route for edge in road.edges)


def route_choice(name: str, weights: Mapping[Route, float]) -> Element:
    routes = (
        element("route", id=f"{name}.{number}", edges=edges(route), probability=weight)
        for number, (route, weight) in enumerate(weights.items())
    )
    return element("routeDistribution", routes, id=name)


def flow(
    routes: str, begin_s: int, end_s: int, per_hour: float, vehicle_type: str | None = None, anywhere: bool = False
) -> Element:
    """Poisson arrivals, which SUMO draws from the run's seed. Flows must be listed in order of `begin_s`."""
    return element(
        "flow",
        id=f"{routes}@{begin_s}",
        type=vehicle_type,
        route=routes,
        begin=begin_s,
        end=end_s,
        period=f"exp({per_hour / 3600:.8f})",
        departLane="best",
        departSpeed="max",
        departPos="random_free" if anywhere else None,
    )


def pedestrians(node: Node, end_s: int, per_hour: float) -> list[Element]:
    """People who walk from each corner of a junction to each other one."""
    pairs = list(permutations((road.edges[0] for road in node.outgoing), 2))
    return [
        element(
            "personFlow",
            [element("walk", from_=start, to=end, arrivalPos=0)],
            id=f"walk.{start}.{end}",
            begin=0,
            end=end_s,
            probability=per_hour / 3600 / len(pairs),
            departPos=0,
        )
        for start, end in pairs
    ]
