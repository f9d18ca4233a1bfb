"""Rebuild the bundled junction and corridor: `python networks/rebuild.py [FOLDER]`."""

import sys
from itertools import accumulate, pairwise
from pathlib import Path
from xml.etree.ElementTree import Element

from signalctl.design.offsets import best_step_s
from signalctl.design.stages import Signal, ahead_and_right, left_turns, stage
from signalctl.design.streets import Crossing, Node, Piece, Road
from signalctl.design.sumo_files import element
from signalctl.design.sumo_network import write_scenario
from signalctl.design.traffic import Route, edges, flow, pedestrians, route_choice
from signalctl.generators.lanes import connect

MAIN_M_S, SIDE_M_S = 13.89, 11.11
BUS = element("vType", id="bus", vClass="bus")


def street(a: Node, b: Node, main: bool, sidewalks: bool = False) -> tuple[Road, Road]:
    lanes, speed_m_s, priority = (2, MAIN_M_S, 2) if main else (1, SIDE_M_S, 1)
    return Road(a, b, lanes, speed_m_s, priority, sidewalks), Road(b, a, lanes, speed_m_s, priority, sidewalks)


def signal(node: Node, greens_s: list[int], offset_s: int = 0) -> Signal:
    """Left pockets on every leg. The main road moves, then its left turns have an arrow, then the side street moves."""
    main = [road for road in node.incoming if road.lanes == 2]
    side = [road for road in node.incoming if road.lanes == 1]
    for road in node.incoming:
        road.pieces.append(Piece(60 if road in main else 30, adds_left=1))
        connect(road, left_lanes=1, fan_out=False)
    stages = [
        stage(ahead_and_right(main) + left_turns(main), [c for c in node.crossings if c.incoming[0] in side]),
        stage(left_turns(main)),
        stage(ahead_and_right(side) + left_turns(side), [c for c in node.crossings if c.incoming[0] in main]),
    ]
    return Signal([node], stages, greens_s, offset_s=offset_s)


def routes(road: Road, main_straight: float) -> dict[Route, float]:
    """Every way from this road out of the network, with its share."""
    if not road.movements:
        return {(road,): 1.0}
    straight = main_straight if road.lanes == 2 else 0.5
    shares = {"straight": straight, "right": 0.55 * (1 - straight), "left": 0.45 * (1 - straight)}
    return {
        (road, *rest): shares[movement.turn] * share
        for movement in road.movements
        for rest, share in routes(movement.target, main_straight).items()
    }


def cars(per_hour: dict[Road, int], main_straight: float, profile: list[float], period_s: int) -> list[Element]:
    return [route_choice(road.start.id, routes(road, main_straight)) for road in per_hour] + [
        flow(road.start.id, period * period_s, (period + 1) * period_s, factor * rate)
        for period, factor in enumerate(profile)
        for road, rate in per_hour.items()
    ]


def bus_line(name: str, roads: list[Road], headway_s: int, end_s: int) -> tuple[Element, list[Element]]:
    """The buses, and their stops just past every other signal."""
    stops = [
        element(
            "busStop", id=f"{name}.{road.start.id}", lane=f"{road.edges[0]}_{road.sidewalk:d}", startPos=50, endPos=70
        )
        for road in roads[1::2]
    ]
    plan = [element("route", edges=edges(roads)), *(element("stop", busStop=s.get("id"), duration=15) for s in stops)]
    return element("flow", plan, id=name, type="bus", begin=0, end=end_s, period=headway_s), stops


def junction(folder: Path) -> None:
    end_s, centre = 1800, Node("centre", 250, 200)
    ends = [Node("west", 0, 200), Node("east", 500, 200), Node("north", 250, 400), Node("south", 250, 0)]
    west, east, north, south = (street(end, centre, main=end.y == centre.y, sidewalks=True) for end in ends)
    centre.crossings = [Crossing.over(centre, end) for end in ends]
    signals = [signal(centre, [28, 6, 14])]
    east_buses, east_stops = bus_line("bus-east", [west[0], east[1]], 300, end_s)
    west_buses, west_stops = bus_line("bus-west", [east[0], west[1]], 300, end_s)
    demand = cars({west[0]: 600, east[0]: 450, north[0]: 220, south[0]: 170}, 0.76, [0.85, 1.2, 0.95], end_s // 3)
    traffic = [BUS, east_buses, west_buses, *pedestrians(centre, end_s, per_hour=160), *demand]
    programs = [signal.program() for signal in signals]
    write_scenario(folder, "junction", [centre, *ends], programs, traffic, end_s, east_stops + west_stops)


def offset_step_s(distance_m: float, cycle_s: int) -> int:
    """The offset from one signal to the next that best suits both platoons. The eastbound one is the larger."""
    travel_s = distance_m / (0.85 * MAIN_M_S)
    return best_step_s(cycle_s, [(travel_s, 1.4), (-travel_s, 1)])


def corridor(folder: Path) -> None:
    end_s, cycle_s, blocks_m = 3600, 70, [380, 300, 450, 340]
    side_per_hour, side_greens_s = [170, 130, 270, 140, 190], [16, 14, 21, 14, 17]
    junctions = [Node(name, x, 200) for name, x in zip("ABCDE", accumulate(blocks_m, initial=300), strict=True)]
    line = [Node("west", 0, 200), *junctions, Node("east", junctions[-1].x + 300, 200)]
    eastbound, westbound = zip(*(street(a, b, main=True) for a, b in pairwise(line)), strict=True)
    per_hour = {eastbound[0]: 900, westbound[-1]: 620}
    for node, rate in zip(junctions, side_per_hour, strict=True):
        for end in (Node(f"{node.id}north", node.x, 400), Node(f"{node.id}south", node.x, 0)):
            per_hour[street(end, node, main=False)[0]] = rate
    offsets_s = accumulate((offset_step_s(block_m, cycle_s) for block_m in blocks_m), initial=0)
    left_s, clearances_s = 6, 15
    signals = [
        signal(node, [cycle_s - clearances_s - left_s - side_s, left_s, side_s], offset_s % cycle_s)
        for node, side_s, offset_s in zip(junctions, side_greens_s, offsets_s, strict=True)
    ]
    east_buses, east_stops = bus_line("bus-east", list(eastbound), 360, end_s)
    west_buses, west_stops = bus_line("bus-west", list(westbound[::-1]), 360, end_s)
    traffic = [BUS, east_buses, west_buses, *cars(per_hour, 0.89, [0.8, 1.1, 1.15, 0.85], end_s // 4)]
    nodes = [*junctions, *(road.start for road in per_hour)]
    programs = [signal.program() for signal in signals]
    write_scenario(folder, "corridor", nodes, programs, traffic, end_s, east_stops + west_stops)


if __name__ == "__main__":
    networks = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    junction(networks / "junction")
    corridor(networks / "corridor")
