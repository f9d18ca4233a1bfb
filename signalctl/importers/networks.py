"""Scenarios on a user's SUMO network or map, whose signals keep their own programs."""

import gzip
from dataclasses import dataclass
from pathlib import Path

from sumolib.net import Net
from sumolib.net.node import Node

from signalctl.design.sumo_files import element, write_config
from signalctl.errors import InputError
from signalctl.importers import demand, locate
from signalctl.importers.counts.designs import CountSource
from signalctl.importers.counts.sheet import Sheet, listed, read_sheet
from signalctl.importers.counts.window import choose_window
from signalctl.importers.deliver import Imported
from signalctl.importers.fit import Located, measure_fit, plain_sumo
from signalctl.importers.folder import staged
from signalctl.importers.osm import build_network
from signalctl.importers.sumo_files import CONFIG, DEMAND, NETWORK, read_net

WARMUP_S = 300
MAP_CREDIT = "Map data by OpenStreetMap contributors. Signal timings are SUMO's defaults, not those on the street."


@dataclass(frozen=True)
class RandomTrips:
    flow_vph: int | None = None
    """By default, a moderate load for the network."""
    duration_s: int = 3600


def import_onto_network(
    source: CountSource, network: Path, out: Path, warmup_s: int | None = None, seed: int = 1, north_deg: float = 0
) -> Imported:
    net, warmup_s = read_net(network), WARMUP_S if warmup_s is None else warmup_s
    result = Imported(source.path.stem)
    with staged(out) as folder:
        content = network.read_bytes()
        (folder / NETWORK).write_bytes(gzip.decompress(content) if network.suffix == ".gz" else content)
        _fit_counts(folder, result, net, source, warmup_s, seed, north_deg)
        result.write(folder, sumocfg=CONFIG, warmup_s=warmup_s)
    return result


def import_osm(
    path: Path,
    out: Path,
    traffic: CountSource | RandomTrips,
    left_hand: bool = False,
    warmup_s: int | None = None,
    seed: int = 1,
    north_deg: float = 0,
) -> Imported:
    result, warmup_s = Imported(path.name.split(".")[0] or "map"), WARMUP_S if warmup_s is None else warmup_s
    with staged(out) as folder:
        net = build_network(folder, path, left_hand)
        result.signals = locate.signal_junctions(net)
        if isinstance(traffic, CountSource):
            _fit_counts(folder, result, net, traffic, warmup_s, seed, north_deg)
        else:
            end_s = warmup_s + traffic.duration_s
            trips, flow_vph = demand.random_demand(folder, net, traffic.flow_vph, end_s, seed)
            demand.write_demand(folder, net, [trips], seed)
            _write_config(folder, end_s)
            result.name += " (random trips)"
            result.description.append(
                f"Demand is RANDOM TRIPS, {flow_vph} an hour: results do not describe the traffic on these streets."
            )
        result.description.append(MAP_CREDIT)
        result.write(folder, sumocfg=CONFIG, warmup_s=warmup_s)
    return result


def _write_config(folder: Path, end_s: int) -> None:
    files = {"net-file": NETWORK, "route-files": DEMAND}
    write_config(folder / CONFIG, files, 0, end_s, [element("time-to-teleport", value=-1)])


def _fit_counts(
    folder: Path, result: Imported, net: Net, source: CountSource, warmup_s: int, seed: int, north_deg: float
) -> None:
    sheet = read_sheet(source.path, source.day_first)
    nodes = _paired(sheet, net, source)
    window = choose_window(sheet, list(nodes), source.when, source.left_hand)
    located: Located = {}
    for junction, node in nodes.items():
        turns = locate.locate_movements(node, junction, window.flow_vph[junction].to_dict(), north_deg)
        located |= {(junction, movement): turn for movement, turn in turns.items()}
    routes = demand.fit_routes(folder, net, located, demand.counted_turns(window, located, warmup_s), seed)
    walks, lacking = demand.walks(net, window, located, warmup_s)
    demand.write_demand(folder, net, routes, seed, demand.Counted(demand.heavy_shares(window, located), walks))
    _write_config(folder, end_s := warmup_s + window.duration_s)
    result.fit = measure_fit(
        plain_sumo(folder / CONFIG, seed), window.counts.sum().to_dict(), located, [(warmup_s, end_s)]
    )
    result.description += [f"Demand is fitted to the turning counts of {window.label}.", *window.notes]
    if lacking:
        result.description.append(f"Pedestrians are left out where the network has no pavements: {listed(lacking)}.")
    signals = locate.signal_junctions(net)
    if uncounted := signals.keys() - {node.getID() for node in nodes.values()}:
        result.description.append(
            f"{len(uncounted)} of {len(signals)} signals have no counts and see only traffic that passes a counted one."
        )


def _paired(sheet: Sheet, net: Net, source: CountSource) -> dict[str, Node]:
    """By the sheet's name."""
    signals = locate.signal_junctions(net)
    chosen = source.junctions or list(sheet.runs)
    nodes: dict[str, Node] = {}
    for text in chosen:
        name, _, network_id = (text, "", "") if text in sheet.runs else text.partition("=")
        node = locate.find_junction(net, network_id or name)
        if node is None and not network_id and len(chosen) == len(signals) == 1:
            node = net.getNode(next(iter(signals)))
        junction = sheet.find(name)
        if node is None:
            known = listed([f"{key} ({streets})" if streets else key for key, streets in signals.items()])
            raise sheet.error(
                f"the network has no junction {network_id or name}. Pair them with --junction {name}=ID."
                f" It has signals at {known or 'no junction'}"
            )
        if junction in nodes or node in nodes.values():
            raise InputError(f"--junction {text}: each junction can be paired only once")
        nodes[junction] = node
    return nodes
