"""A street layout and its signal programs as a SUMO network."""

import cmath
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from signalctl.design.streets import LANE_WIDTH_M, Crossing, Movement, Node, Point, Road, conflict
from signalctl.design.sumo_files import copy_network, element, write_config, write_xml
from signalctl.sumo_tools import run_tool

TURN_OUT_M = 18  # a left turn has straightened out this far from its corner


class Program(NamedTuple):
    """One controller's `tlLogic`. Its states have a letter for each link of its nodes, then one for each crossing."""

    nodes: Sequence[Node]
    logic: Element


def write_scenario(
    folder: Path,
    name: str,
    nodes: Sequence[Node],
    programs: Sequence[Program],
    traffic: Iterable[Element],
    end_s: int,
    bus_stops: Sequence[Element] = (),
    options: Sequence[Element] = (),
    *,
    begin_s: int = 0,
    left_hand: bool = False,
    sight_m: float | None = None,
) -> Path:
    """Write `name`.sumocfg with the files it lists, and return its path. Turners see a crosswalk from `sight_m` off."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {"net-file": f"{name}.net.xml", "route-files": f"{name}.rou.xml"}
    _write_network(folder / files["net-file"], nodes, programs, left_hand)
    if sight_m:
        _open_view(folder / files["net-file"], sight_m)
    write_xml(folder / files["route-files"], element("routes", traffic))
    if bus_stops:
        files["additional-files"] = f"{name}.add.xml"
        write_xml(folder / files["additional-files"], element("additional", bus_stops))
    write_config(folder / f"{name}.sumocfg", files, begin_s, end_s, options)
    return folder / f"{name}.sumocfg"


def _write_network(path: Path, nodes: Sequence[Node], programs: Sequence[Program], left_hand: bool) -> None:
    roads = [road for node in nodes for road in node.outgoing]
    east = -1 if left_hand else 1
    plain = {
        "node": element("nodes", _nodes(nodes, programs, east)),
        "edge": element("edges", [*(edge for road in roads for edge in _edges(road, east)), *_roundabouts(roads)]),
        "connection": element("connections", [*_connections(roads, east), *_crossings(nodes, programs)]),
        "tllogic": element("tlLogics", (part for program in programs for part in _wired(program))),
    }
    options = ["--no-turnarounds", "--offset.disable-normalization", "--xml-validation=never", "--output-file=net.xml"]
    if any(road.sidewalk for road in roads):
        options.append("--walkingareas")
    if left_hand:
        options.append("--lefthand")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        for kind, root in plain.items():
            write_xml(Path(scratch, f"{kind}.xml"), root)
        run_tool("netconvert", *options, *(f"--{kind}-files={kind}.xml" for kind in plain), cwd=Path(scratch))
        copy_network(Path(scratch, "net.xml"), path)


def _open_view(network: Path, sight_m: float) -> None:
    """netconvert has every turner brake for the crosswalk at its exit, even an empty one, and has no key for that."""
    exit_link = rb'(<connection from=":[^>]* state="m")/>'
    network.write_bytes(re.sub(exit_link, rb'\1 visibility="%g"/>' % sight_m, network.read_bytes()))


def _lines(road: Road) -> list[list[Point]]:
    """The centre line of each of the road's edges."""
    ahead = road.line
    lines: list[list[Point]] = []
    for number in reversed(range(len(road.pieces))):
        back_m = road.pieces[number].length_m + (0 if lines else road.setback_m)
        line = [ahead.pop()]
        while len(ahead) > 1 and (step_m := math.dist(line[0], ahead[-1])) < back_m:
            back_m -= step_m
            line.insert(0, ahead.pop())
        (x, y), share = line[0], back_m / math.dist(line[0], ahead[-1])
        ahead.append((x + share * (ahead[-1][0] - x), y + share * (ahead[-1][1] - y)))
        lines.insert(0, [ahead[-1], *line])
    return [ahead, *lines]


def _nodes(nodes: Sequence[Node], programs: Sequence[Program], east: int) -> Iterator[Element]:
    signal_at = {node: program.logic.get("id") for program in programs for node in program.nodes}
    for node in nodes:
        kind = "traffic_light" if node in signal_at else node.control if node.movements else "dead_end"
        x, y = east * float(node.x), float(node.y)
        yield element("node", id=node.id, x=x, y=y, type=kind, tl=signal_at.get(node), radius=node.corner_m)
        for road in node.incoming:
            for edge, ((x, y), *_) in zip(road.edges[1:], _lines(road)[1:], strict=True):
                yield element("node", id=edge, x=east * x, y=y, type="priority", radius=1)


def _edges(road: Road, east: int) -> Iterator[Element]:
    from sumolib.geomhelper import move2side

    ends = list(pairwise([road.start.id, *road.edges[1:], road.end.id]))
    lanes = road.lanes + road.sidewalk
    for number, (piece, line) in enumerate(zip([None, *road.pieces], _lines(road), strict=True)):
        lanes += piece.adds_left + piece.adds_right if piece else 0
        shape = move2side(line, road.inside_m(number)) if road.median_m or road.bends else []
        yield element(
            "edge",
            [element("lane", index=0, allow="pedestrian", width=2)] if road.sidewalk else [],
            id=road.edges[number],
            from_=ends[number][0],
            to=ends[number][1],
            name=road.street or None,
            numLanes=lanes,
            speed=road.speed_m_s,
            priority=road.priority,
            length=piece.length_m if piece else None,
            shape=_shape(shape, east) or None,
            disallow="pedestrian",
        )


def _roundabouts(roads: Sequence[Road]) -> Iterator[Element]:
    onward = {road.start: road for road in roads if road.circulates}
    while onward:
        ring = [onward.popitem()[1]]
        while ring[-1].end in onward:
            ring.append(onward.pop(ring[-1].end))
        yield element("roundabout", edges=" ".join(road.edges[0] for road in ring))


def _connections(roads: Sequence[Road], east: int) -> Iterator[Element]:
    for road in roads:
        lanes = road.lanes
        for (before, after), piece in zip(pairwise(road.edges), road.pieces, strict=True):
            wider = lanes + piece.adds_left + piece.adds_right
            for lane in range(wider):
                feeder = min(max(lane - piece.adds_right, 0), lanes - 1)
                yield element(
                    "connection", from_=before, to=after, fromLane=feeder + road.sidewalk, toLane=lane + road.sidewalk
                )
            lanes = wider
        if road.end.movements and not road.movements:  # Or else netconvert would make some up.
            yield element("connection", from_=road.edges[-1])
        for movement in road.movements:
            for rival in road.end.movements if movement.is_slip else ():
                if not rival.is_slip and conflict(movement, rival):
                    yield element("prohibition", prohibitor=_way(rival), prohibited=_way(movement))
            # netconvert would let a slip lane's traffic wait at the exit's crosswalk, in the lane that it yields to.
            waiting_m = 0 if movement.is_slip else movement.waiting_m
            for link, pair in zip(_links(movement), movement.links, strict=True):
                link.attrib |= element("", (), **movement.driving, contPos=waiting_m).attrib
                if movement.waiting_m and abs(road.bend_deg(movement.target) - 90) < 45:
                    link.set("shape", _shape(_late_turn(movement, *pair), east))
                yield link


def _way(movement: Movement) -> str:
    return f"{movement.source.edges[-1]}->{movement.target.edges[0]}"


def _late_turn(movement: Movement, from_lane: int, to_lane: int) -> list[Point]:
    """Straight on and then left. On netconvert's own curve, a driver who waits would stand in the oncoming lane."""
    source, target = movement.source, movement.target
    ahead, onward = -cmath.rect(1, math.radians(source.comes_from_deg)), cmath.rect(1, math.radians(target.leaves_deg))
    near_m = source.inside_m(len(source.pieces)) + LANE_WIDTH_M * (source.stop_line_lanes - from_lane - 0.5)
    far_m = target.inside_m(0) + LANE_WIDTH_M * (target.lanes - to_lane - 0.5)
    centre = complex(source.end.x, source.end.y)
    entry, exit_ = centre - 1j * near_m * ahead, centre - 1j * far_m * onward
    # The two lanes' lines meet this far past the centre.
    past_m = ((exit_ - entry) / onward).imag / (ahead / onward).imag
    # The curve begins before the waiting position, or else facing turns would cross at a small junction.
    corner, before_m = entry + past_m * ahead, max(source.setback_m + past_m - 0.6 * (movement.waiting_m or 0), 1)
    start, end = corner - before_m * ahead, corner + min(before_m, TURN_OUT_M) * onward
    curve = [(1 - t) ** 2 * start + 2 * t * (1 - t) * corner + t**2 * end for t in (step / 6 for step in range(7))]
    # netconvert cuts it to the junction's outline.
    return [(point.real, point.imag) for point in (start - 50 * ahead, *curve, end + 50 * onward)]


def _shape(points: Iterable[Point], east: int) -> str:
    return " ".join(f"{east * x:.2f},{y:.2f}" for x, y in points)


def _links(movement: Movement) -> Iterator[Element]:
    source, target = movement.source, movement.target
    for from_lane, to_lane in movement.links:
        lanes = {"fromLane": from_lane + source.sidewalk, "toLane": to_lane + target.sidewalk}
        yield element("connection", (), from_=source.edges[-1], to=target.edges[0], **lanes)


def _crossings(nodes: Sequence[Node], programs: Sequence[Program]) -> Iterator[Element]:
    indices: dict[Crossing, int] = {}
    for program in programs:
        first = sum(len(movement.links) for node in program.nodes for movement in node.movements)
        indices |= {c: n for n, c in enumerate((c for node in program.nodes for c in node.crossings), first)}
    for crossing in (crossing for node in nodes for crossing in node.crossings):
        edges = [road.edges[-1] for road in crossing.incoming] + [road.edges[0] for road in crossing.outgoing]
        control = {"linkIndex": indices[crossing]} if crossing in indices else {"priority": "true"}
        yield element("crossing", (), node=crossing.node.id, edges=" ".join(edges), **control)


def _wired(program: Program) -> Iterator[Element]:
    yield program.logic
    links = (link for node in program.nodes for movement in node.movements for link in _links(movement))
    for index, link in enumerate(links):
        link.attrib.update(tl=program.logic.attrib["id"], linkIndex=str(index))
        yield link
