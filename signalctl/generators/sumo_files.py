"""Write a layout, its signals and its traffic as SUMO's files."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from signalctl.generators.programs import Signal
from signalctl.generators.streets import Movement, Node, Road
from signalctl.sumo_tools import run_tool

JUNCTION_REACH_M = 20  # from a junction's centre to its stop lines, at most
MAX_GREEN_S = 60


def element(tag: str, children: Iterable[Element] = (), **attributes: object) -> Element:
    """An XML element. `from_` stands for `from`, and an attribute that is None is left out."""
    made = Element(tag)
    for name, value in attributes.items():
        if value is not None:
            made.set(name.rstrip("_"), f"{value:.6g}" if isinstance(value, float) else str(value))
    made.extend(children)
    return made


def write_scenario(
    folder: Path,
    name: str,
    nodes: Sequence[Node],
    signals: Sequence[Signal],
    traffic: Iterable[Element],
    end_s: int,
    bus_stops: Sequence[Element] = (),
    options: Sequence[Element] = (),
) -> Path:
    """Write `name`.sumocfg with the files it lists, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {"net-file": f"{name}.net.xml", "route-files": f"{name}.rou.xml"}
    _write_network(folder / files["net-file"], nodes, signals)
    _write(folder / files["route-files"], element("routes", traffic))
    if bus_stops:
        files["additional-files"] = f"{name}.add.xml"
        _write(folder / files["additional-files"], element("additional", bus_stops))
    inputs = element("input", (element(option, value=file) for option, file in files.items()))
    time = element("time", [element("begin", value=0), element("end", value=end_s)])
    sumocfg = folder / f"{name}.sumocfg"
    _write(sumocfg, element("configuration", [inputs, time, *options]))
    return sumocfg


def _write(path: Path, root: Element) -> None:
    ElementTree.indent(root, "    ")
    path.write_text(ElementTree.tostring(root, encoding="unicode") + "\n", encoding="utf-8")


def _write_network(path: Path, nodes: Sequence[Node], signals: Sequence[Signal]) -> None:
    roads = [road for node in nodes for road in node.outgoing]
    plain = {
        "node": element("nodes", _nodes(nodes, signals)),
        "edge": element("edges", (edge for road in roads for edge in _edges(road))),
        "connection": element("connections", [*_connections(roads), *_crossings(signals)]),
        "tllogic": element("tlLogics", (part for signal in signals for part in _program(signal))),
    }
    options = ["--no-turnarounds", "--offset.disable-normalization", "--xml-validation=never", "--output-file=net.xml"]
    if any(road.sidewalk for road in roads):
        options.append("--walkingareas")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        for kind, root in plain.items():
            _write(Path(scratch, f"{kind}.xml"), root)
        run_tool("netconvert", *options, *(f"--{kind}-files={kind}.xml" for kind in plain), cwd=Path(scratch))
        network = Path(scratch, "net.xml").read_text(encoding="utf-8")
    # netconvert's opening comment holds the time of day.
    path.write_text(re.sub(r"<!--.*?-->\s*", "", network, count=1, flags=re.DOTALL), encoding="utf-8")


def _nodes(nodes: Sequence[Node], signals: Sequence[Signal]) -> Iterator[Element]:
    signal_at = {node: signal.id for signal in signals for node in signal.nodes}
    for node in nodes:
        kind = "traffic_light" if node in signal_at else "priority" if node.movements else "dead_end"
        yield element("node", id=node.id, x=float(node.x), y=float(node.y), type=kind, tl=signal_at.get(node))
        for road in node.incoming:
            for number, edge in enumerate(road.edges[1:]):
                back_m = JUNCTION_REACH_M + sum(piece.length_m for piece in road.pieces[number:])
                share = back_m / node.distance_m(road.start)
                x, y = node.x + share * (road.start.x - node.x), node.y + share * (road.start.y - node.y)
                yield element("node", id=edge, x=x, y=y, type="priority", radius=1)


def _edges(road: Road) -> Iterator[Element]:
    ends = pairwise([road.start.id, *road.edges[1:], road.end.id])
    lanes = road.lanes + road.sidewalk
    for edge, (start, end), piece in zip(road.edges, ends, [None, *road.pieces], strict=True):
        lanes += piece.adds_left + piece.adds_right if piece else 0
        yield element(
            "edge",
            [element("lane", index=0, allow="pedestrian", width=2)] if road.sidewalk else [],
            id=edge,
            from_=start,
            to=end,
            numLanes=lanes,
            speed=road.speed_m_s,
            priority=road.priority,
            length=piece.length_m if piece else None,
            disallow="pedestrian",
        )


def _connections(roads: Sequence[Road]) -> Iterator[Element]:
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
        for movement in road.movements:
            yield from _links(movement)


def _links(movement: Movement) -> Iterator[Element]:
    source, target = movement.source, movement.target
    for from_lane, to_lane in movement.links:
        yield element(
            "connection",
            from_=source.edges[-1],
            to=target.edges[0],
            fromLane=from_lane + source.sidewalk,
            toLane=to_lane + target.sidewalk,
        )


def _crossings(signals: Sequence[Signal]) -> Iterator[Element]:
    for signal in signals:
        first_index = sum(len(movement.links) for movement in signal.movements)
        for index, crossing in enumerate(signal.crossings, first_index):
            edges = [road.edges[-1] for road in crossing.incoming] + [road.edges[0] for road in crossing.outgoing]
            yield element("crossing", node=crossing.node.id, edges=" ".join(edges), linkIndex=index)


def _program(signal: Signal) -> Iterator[Element]:
    phases = []
    for phase in signal.phases():
        limits = {}
        if phase.is_stage and signal.min_green_s:
            limits = {"minDur": signal.min_green_s, "maxDur": max(MAX_GREEN_S, phase.duration_s)}
        phases.append(element("phase", (), duration=phase.duration_s, state=signal.state(phase), **limits))
    kind = "actuated" if signal.min_green_s else "static"  # netconvert drops a static program's limits
    yield element("tlLogic", phases, id=signal.id, type=kind, programID=0, offset=signal.offset_s)
    index = count()
    for movement in signal.movements:
        for link in _links(movement):
            link.attrib.update(tl=signal.id, linkIndex=str(next(index)))
            yield link
