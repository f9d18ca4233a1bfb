"""Vehicles for an imported scenario: from counts, alone or fitted to a network, or random."""

import random
import shutil
import xml.etree.ElementTree as ET
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sumolib.net import Net
from sumolib.net.edge import Edge

from signalctl.design.demand import KERB_M
from signalctl.design.sumo_files import element, write_xml
from signalctl.errors import InputError
from signalctl.importers.counts.window import Window
from signalctl.importers.fit import Located, Turn
from signalctl.importers.locate import car_turns
from signalctl.importers.sumo_files import DEMAND, NETWORK
from signalctl.sumo_tools import run_tool

CANDIDATE_ROUTES = 3000
BUSIEST_LANE_VPH = 300
"""Random demand loads the busiest lane to under half of what it can carry at a signal."""
LEAD_IN_M = 300

Route = tuple[str, ...]


class Interval(NamedTuple):
    begin_s: int
    end_s: int
    vehicles: Counter[Route]


class Counted(NamedTuple):
    """What a sheet has besides cars."""

    heavy_shares: Mapping[Turn, Mapping[str, float]]
    walks: list[ET.Element]


def write_demand(
    folder: Path, net: Net, intervals: Iterable[Interval], seed: int, counted: Counted | None = None
) -> None:
    """Exactly these vehicles, each at a random moment of its interval: arrivals bunch as they do on the street."""
    rng = random.Random(seed)
    departures = sorted(
        (rng.randrange(begin_s * 10, end_s * 10) / 10, route)
        for begin_s, end_s, vehicles in intervals
        for route in sorted(vehicles.elements())
    )
    ids = {route: f"r{number}" for number, route in enumerate(sorted({route for _, route in departures}))}
    routes = [element("route", id=name, edges=" ".join(route)) for route, name in ids.items()]
    shares = counted.heavy_shares if counted else {}
    owed: dict[tuple[Turn, str], float] = defaultdict(lambda: 0.5)
    traffic = list(counted.walks) if counted else []
    for number, (depart_s, route) in enumerate(departures):
        # A vehicle's class follows the first counted turn that it makes.
        turn = next((turn for turn in pairwise(route) if turn in shares), ("", ""))
        for kind, share in shares.get(turn, {}).items():
            owed[turn, kind] += share
        open_to = (kind for kind in shares.get(turn, ()) if all(net.getEdge(edge).allows(kind) for edge in route))
        if heavy := next((kind for kind in open_to if owed[turn, kind] >= 1), None):
            owed[turn, heavy] -= 1
        # A trip that ends before a signal leaves mid-block, so that its loops do not see a vehicle that never turns.
        end = "center" if net.getEdge(route[-1]).getTLS() else None
        keys = {"route": ids[route], "depart": str(depart_s), "departLane": "best", "arrivalPos": end}
        traffic.append(element("vehicle", (), id=number, type=heavy, **keys))
    types = [element("vType", id=kind, vClass=kind) for kind in sorted({kind for _, kind in owed})]
    traffic.sort(key=lambda each: float(each.get("depart", each.get("begin", 0))))
    write_xml(folder / DEMAND, element("routes", types + routes + traffic))


def heavy_shares(window: Window, located: Located) -> dict[Turn, dict[str, float]]:
    """By SUMO's vehicle class."""
    vehicles, heavy = window.counts.sum(), {"truck": window.trucks.sum(), "bus": window.buses.sum()}
    return {
        turn: {kind: counts[key] / vehicles[key] for kind, counts in heavy.items() if counts.get(key)}
        for key, turn in located.items()
    }


def walks(net: Net, window: Window, located: Located, warmup_s: int) -> tuple[list[ET.Element], list[str]]:
    """People who cross from kerb to kerb, and the counted crosswalks that have no pavements to start from."""
    flows: list[ET.Element] = []
    lacking = []
    arrivals = {(junction, movement[:2]): net.getEdge(turn[0]) for (junction, movement), turn in located.items()}
    for key, per_bin in window.pedestrians.mean().items():
        inbound = arrivals.get(key)
        back = (
            [e for e in inbound.getToNode().getOutgoing() if e.getToNode() is inbound.getFromNode()] if inbound else []
        )
        if per_bin and inbound and back and all(_has_pavement(edge) for edge in (inbound, back[0])):
            kerbs = (inbound.getID(), -KERB_M), (back[0].getID(), KERB_M)
            times = {
                "begin": 0,
                "end": warmup_s + window.duration_s,
                "period": f"exp({per_bin / window.bin_min / 120:.8f})",
            }
            for (start, start_m), (end, end_m) in (kerbs, kerbs[::-1]):
                walk = element("walk", from_=start, to=end, arrivalPos=end_m)
                flows.append(element("personFlow", [walk], id=f"walk{len(flows)}", departPos=start_m, **times))
        elif per_bin:
            lacking.append(" ".join(key))
    return flows, lacking


def _has_pavement(edge: Edge) -> bool:
    return bool(edge.getLane(0).allows("pedestrian") and not edge.getLane(0).allows("passenger"))


def counted_turns(window: Window, located: Located, warmup_s: int) -> list[Interval]:
    """A vehicle per counted turn. The warm-up runs at the first bin's rate."""
    bin_s = window.bin_min * 60
    bins = [{turn: int(row[key]) for key, turn in located.items()} for row in window.counts.to_dict("records")]
    warmup = {turn: round(count * warmup_s / bin_s) for turn, count in bins[0].items()}
    edges_s = [0, *range(warmup_s, warmup_s + window.duration_s + 1, bin_s)]
    return [
        Interval(begin_s, end_s, Counter[Route](dict(counts.items())))
        for (begin_s, end_s), counts in zip(pairwise(edges_s), [warmup, *bins], strict=True)
        if end_s > begin_s
    ]


def fit_routes(folder: Path, net: Net, located: Located, counted: list[Interval], seed: int) -> list[Interval]:
    """Routes through the network that add up to the counted turns, chosen by SUMO's routeSampler."""
    turns = set(located.values())
    nodes = {net.getEdge(before).getToNode().getID() for before, _ in turns}

    def turns_at_counted_junctions(route: Route) -> set[Turn]:
        return {turn for turn in pairwise(route) if net.getEdge(turn[0]).getToNode().getID() in nodes}

    # Neighbouring counts never quite agree. Routes with a single counted turn make up the difference, as driveways do.
    candidates = {_single_turn_route(net, turn, nodes) for turn in turns}
    candidates |= {route for route in random_routes(folder, seed) if set() < turns_at_counted_junctions(route) <= turns}
    with TemporaryDirectory() as name:
        scratch = Path(name)
        routes = (element("route", id=i, edges=" ".join(route)) for i, route in enumerate(sorted(candidates)))
        write_xml(scratch / "candidates.xml", element("routes", routes))
        hours = (_turn_counts(hour, each.vehicles) for hour, each in enumerate(counted))
        write_xml(scratch / "turns.xml", element("data", hours))
        arguments = ("-r", "candidates.xml", "-t", "turns.xml", "-o", "fitted.xml", "--seed", seed)
        run_tool("routeSampler.py", *arguments, cwd=scratch)
        fitted = [each._replace(vehicles=Counter()) for each in counted]
        for depart_s, route in _vehicles(scratch / "fitted.xml"):
            fitted[int(depart_s // 3600)].vehicles[route] += 1
    return fitted


def _turn_counts(hour: int, turns: Counter[Route]) -> ET.Element:
    """Each interval poses as an hour: routeSampler would split unequal ones and round their counts down."""
    counts = (element("edgeRelation", from_=a, to=b, count=n) for (a, b), n in turns.items())
    return element("interval", counts, begin=hour * 3600, end=(hour + 1) * 3600)


def _single_turn_route(net: Net, turn: Turn, counted_nodes: set[str]) -> Route:
    """The turn, with enough of the road before it to queue on, but through no other counted junction."""
    edges: list[Edge] = [net.getEdge(name) for name in turn]
    while sum(edge.getLength() for edge in edges[:-1]) < LEAD_IN_M:
        straight = [edge for edge in edges[0].getIncoming() if car_turns(edge).get(edges[0]) == "s"]
        if not straight or straight[0] in edges or edges[0].getFromNode().getID() in counted_nodes:
            break
        edges.insert(0, straight[0])
    return tuple(edge.getID() for edge in edges)


def random_routes(folder: Path, seed: int) -> list[Route]:
    """Fastest routes between random places, most of them where roads enter and leave the network."""
    with TemporaryDirectory() as name:
        scratch = Path(name)
        shutil.copyfile(folder / NETWORK, scratch / NETWORK)
        trips = ("-o", "trips.xml", "--end", CANDIDATE_ROUTES, "--fringe-factor", 100, "--lanes", "--no-validate")
        run_tool("randomTrips.py", "-n", NETWORK, *trips, "--seed", seed, cwd=scratch)
        routing = ("-r", "trips.xml", "-o", "routes.xml", "--ignore-errors", "--no-warnings")
        run_tool("duarouter", "-n", NETWORK, *routing, cwd=scratch)
        return [route for _, route in _vehicles(scratch / "routes.xml") if len(route) > 1]


def random_demand(folder: Path, net: Net, flow_vph: int | None, end_s: int, seed: int) -> tuple[Interval, int]:
    """Random trips, and their hourly number."""
    routes = random_routes(folder, seed)
    if not routes:
        raise InputError("no car can drive from one road of this map to another")
    if flow_vph is None:
        passes = Counter(edge for route in routes for edge in route)
        busiest_share = max(count / net.getEdge(edge).getLaneNumber() for edge, count in passes.items()) / len(routes)
        flow_vph = round(BUSIEST_LANE_VPH / busiest_share / 10) * 10
    chosen = random.Random(seed).choices(routes, k=round(flow_vph * end_s / 3600))
    return Interval(0, end_s, Counter(chosen)), flow_vph


def _vehicles(path: Path) -> Iterator[tuple[float, Route]]:
    for vehicle in ET.parse(path).iterfind("vehicle"):
        yield float(vehicle.attrib["depart"]), tuple(vehicle[0].attrib["edges"].split())
