"""The SUMO network and signal program of a lone junction."""

import math
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from signalctl.importers.layout import Layout
from signalctl.importers.movements import BEARING_DEG, OPPOSING, Turn, leaves
from signalctl.importers.phasing import Plan, webster_plan
from signalctl.importers.sumo_files import NETWORK, PLAN, copy_network, element, read_net, write_xml
from signalctl.sumo_tools import run_tool

SIGNAL = "J"
LEG = {"NB": "north", "EB": "east", "SB": "south", "WB": "west"}
"""The leg that traffic in each direction leaves by."""


def turn_of(movement: str) -> Turn:
    return f"{movement[:2]}_in", f"{leaves(movement)}_out"


def build_junction(folder: Path, layout: Layout, design_flow_vph: Mapping[str, float]) -> Plan:
    _write_network(folder / NETWORK, layout)
    net = read_net(folder / NETWORK, internal=True)
    links, path_m = {}, dict.fromkeys(layout.movements, 0.0)
    for movement in layout.movements:
        before, after = map(net.getEdge, turn_of(movement))
        for connection in before.getConnections(after):
            links[connection.getTLLinkIndex()] = movement
            path_m[movement] = max(path_m[movement], net.getInternalPath([connection])[1])
    plan = webster_plan(layout, design_flow_vph, path_m)
    program = {"id": SIGNAL, "type": "static", "programID": "webster", "offset": 0}
    phases = _program_phases(plan, [links[index] for index in range(len(links))])
    write_xml(folder / PLAN, "additional", [element("tlLogic", program, phases)])
    return plan


def _program_phases(plan: Plan, links: list[str]) -> Iterator[ET.Element]:
    for phase, following in zip(plan.phases, plan.phases[1:] + plan.phases[:1], strict=True):
        green = phase.letters
        kept = {name: letter for name, letter in green.items() if name in following.letters and following is not phase}
        for letters, timing in (
            (green, {"duration": phase.green_s, "minDur": phase.min_green_s, "name": " ".join(green)}),
            (dict.fromkeys(green, "y") | kept, {"duration": phase.yellow_s}),
            (kept, {"duration": phase.red_clearance_s}),
        ):
            yield element("phase", {"state": "".join(letters.get(link, "r") for link in links), **timing})


def _write_network(path: Path, layout: Layout) -> None:
    nodes = [element("node", {"id": SIGNAL, "x": 0, "y": 0, "type": "traffic_light"})]
    edges, connections = [], []
    for heading, leg in LEG.items():
        feeders = {name: approach for name, approach in layout.movements.items() if leaves(name) == heading}
        arriving = layout.get(OPPOSING[heading])
        like = arriving or layout.get(heading) or next(iter(layout.approaches.values()))
        if not feeders and not arriving:
            continue
        bearing = math.radians(BEARING_DEG[heading])
        x, y = round(like.length_m * math.sin(bearing)), round(like.length_m * math.cos(bearing))
        nodes.append(element("node", {"id": leg, "x": x, "y": y}))
        road = {"speed": round(like.speed_kmh / 3.6, 2), "name": f"{leg.capitalize()} leg"}
        if arriving:
            ends = {"id": f"{OPPOSING[heading]}_in", "from": leg, "to": SIGNAL}
            edges.append(element("edge", {**ends, "numLanes": len(arriving.lanes), **road}))
        if feeders:
            width = max(len(approach.lanes_for(name[2])) for name, approach in feeders.items())
            ends = {"id": f"{heading}_out", "from": SIGNAL, "to": leg}
            edges.append(element("edge", {**ends, "numLanes": width, **road}))
            for name, approach in feeders.items():
                before, after = turn_of(name)
                lanes = approach.lanes_for(name[2])
                first = width - len(lanes) if name[2] == "L" else 0  # a turn enters the nearest lanes
                connections += [
                    element("connection", {"from": before, "to": after, "fromLane": lane, "toLane": to_lane})
                    for to_lane, lane in enumerate(lanes, first)
                ]
    with TemporaryDirectory() as scratch:
        arguments = []
        for kind, elements in (("node", nodes), ("edge", edges), ("connection", connections)):
            write_xml(Path(scratch, f"{kind}s.xml"), f"{kind}s", elements)
            arguments += [f"--{kind}-files", f"{kind}s.xml"]
        run_tool("netconvert", *arguments, "--no-turnarounds", "-o", NETWORK, cwd=Path(scratch))
        copy_network(Path(scratch, NETWORK), path)
