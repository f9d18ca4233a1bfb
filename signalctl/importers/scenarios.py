"""The imports, from the user's files to a folder with `scenario.yaml`."""

import gzip
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from sumolib.net import Net
from sumolib.net.node import Node

from signalctl.errors import InputError
from signalctl.importers import demand, locate
from signalctl.importers.counts.sheet import UNNAMED, Sheet, read_sheet
from signalctl.importers.counts.window import When, Window, choose_window
from signalctl.importers.fit import Fit, measure_fit
from signalctl.importers.folder import is_users, staged
from signalctl.importers.junction import build_junction, turn_of
from signalctl.importers.layout import Layout, assume_layout, read_layout
from signalctl.importers.movements import Located
from signalctl.importers.osm import build_network
from signalctl.importers.phasing import Plan
from signalctl.importers.sumo_files import CONFIG, NETWORK, read_net, write_config

SCENARIO = "scenario.yaml"
LAYOUT = "junction.yaml"
FIT = "fit.csv"
JUNCTION_WARMUP_S = 120  # the longest cycle, after which every queue has formed once
NETWORK_WARMUP_S = 300
MAP_CREDIT = "Map data by OpenStreetMap contributors. Signal timings are SUMO's defaults, not those on the street."


@dataclass(frozen=True)
class CountSource:
    path: Path
    junctions: Sequence[str] = ()
    """Each is `ID`, or `ID=NETWORK_ID` if a network knows it by another id."""
    when: When = field(default_factory=When)
    day_first: bool | None = None
    north_deg: float = 0


@dataclass(frozen=True)
class RandomTrips:
    flow_vph: int | None = None
    """By default, a moderate load for the network."""
    duration_s: int = 3600


@dataclass
class Imported:
    name: str
    warmup_s: int
    description: list[str] = field(default_factory=list)
    """Sentences that reports show, so that no reader misses what was assumed."""
    unused_columns: list[str] = field(default_factory=list)
    signals: dict[str, str] = field(default_factory=dict)
    layout: Layout | None = None
    plan: Plan | None = None
    fit: Fit | None = None


def import_junction(
    source: CountSource, out: Path, layout_file: Path | None = None, warmup_s: int | None = None, seed: int = 1
) -> Imported:
    """Build a junction and its plan from the counts alone."""
    sheet = read_sheet(source.path, source.day_first)
    if len(source.junctions) > 1 or (not source.junctions and len(sheet.runs) > 1):
        raise sheet.error(f"choose one junction with --junction, or give a --net. The sheet has {_list(sheet.runs)}")
    junction = _sheet_junction(sheet, next(iter(source.junctions or sheet.runs)))
    window = choose_window(sheet, [junction], source.when)
    flow_vph = window.flow_vph[junction]
    if layout_file is None and is_users(out / LAYOUT):
        layout_file = out / LAYOUT
    if layout_file:
        layout = read_layout(layout_file, junction, flow_vph.to_dict())
    else:
        layout = assume_layout(junction, window.busiest_hour_vph[junction].to_dict())

    name = source.path.stem if junction == UNNAMED else f"{source.path.stem} {junction}"
    warmup_s = JUNCTION_WARMUP_S if warmup_s is None else warmup_s
    result = Imported(name, warmup_s, layout=layout, unused_columns=sheet.unused_columns)
    origin = f"from {layout_file.name}" if layout_file else "assumed from the volumes"
    result.description = [
        f"Demand is the turning counts of {window.label}.",
        f"Lanes and speeds are {origin}. The signal plan is Webster's, not the one on the street.",
    ]
    with staged(out) as folder:
        (folder / LAYOUT).write_bytes(layout_file.read_bytes() if layout_file else layout.to_yaml().encode())
        design_flow_vph = flow_vph / (window.peak_hour_factor(junction) or 1)
        result.plan = build_junction(folder, layout, design_flow_vph.to_dict())
        located = {(junction, name): turn_of(name) for name in flow_vph.index if name in layout.movements}
        demand.write_demand(folder, demand.counted_turns(window, located, warmup_s), seed)
        _check_counts(folder, result, window, located, seed)
        _write_scenario(folder, result)
    return result


def import_onto_network(
    source: CountSource, network: Path, out: Path, warmup_s: int | None = None, seed: int = 1
) -> Imported:
    """Fit demand to the counts, in a SUMO network that keeps its own signal programs."""
    net = read_net(network)
    result = Imported(source.path.stem, NETWORK_WARMUP_S if warmup_s is None else warmup_s)
    with staged(out) as folder:
        content = network.read_bytes()
        (folder / NETWORK).write_bytes(gzip.decompress(content) if network.suffix == ".gz" else content)
        _fit_counts(folder, result, net, source, seed)
        _write_scenario(folder, result)
    return result


def import_osm(
    path: Path,
    out: Path,
    traffic: CountSource | RandomTrips,
    left_hand: bool = False,
    warmup_s: int | None = None,
    seed: int = 1,
) -> Imported:
    """Build a network from the map."""
    result = Imported(path.name.split(".")[0] or "map", NETWORK_WARMUP_S if warmup_s is None else warmup_s)
    with staged(out) as folder:
        net = build_network(folder, path, left_hand)
        result.signals = locate.signal_junctions(net)
        if isinstance(traffic, CountSource):
            _fit_counts(folder, result, net, traffic, seed)
        else:
            end_s = result.warmup_s + traffic.duration_s
            trips, flow_vph = demand.random_demand(folder, net, traffic.flow_vph, end_s, seed)
            demand.write_demand(folder, [trips], seed, net)
            write_config(folder, end_s)
            result.name += " (random trips)"
            result.description.append(
                f"Demand is RANDOM TRIPS, {flow_vph} an hour: results do not describe the traffic on these streets."
            )
        result.description.append(MAP_CREDIT)
        _write_scenario(folder, result)
    return result


def _fit_counts(folder: Path, result: Imported, net: Net, source: CountSource, seed: int) -> None:
    sheet = read_sheet(source.path, source.day_first)
    signals = locate.signal_junctions(net)
    chosen = source.junctions or list(sheet.runs)
    nodes: dict[str, Node] = {}
    for text in chosen:
        name, _, network_id = (text, "", "") if text in sheet.runs else text.partition("=")
        node = locate.find_junction(net, network_id or name)
        if node is None and not network_id and len(chosen) == len(signals) == 1:
            node = net.getNode(next(iter(signals)))
        junction = _sheet_junction(sheet, name)
        if node is None:
            known = _list([f"{key} ({streets})" if streets else key for key, streets in signals.items()])
            raise sheet.error(
                f"the network has no junction {network_id or name}. Pair them with --junction {name}=ID."
                f" It has signals at {known or 'no junction'}"
            )
        if junction in nodes or node in nodes.values():
            raise InputError(f"--junction {text}: each junction can be paired only once")
        nodes[junction] = node
    window = choose_window(sheet, list(nodes), source.when)
    result.unused_columns = sheet.unused_columns
    located: Located = {}
    for junction, node in nodes.items():
        turns = locate.locate_movements(node, junction, window.flow_vph[junction].to_dict(), source.north_deg)
        located |= {(junction, movement): turn for movement, turn in turns.items()}
    counted = demand.counted_turns(window, located, result.warmup_s)
    demand.write_demand(folder, demand.fit_routes(folder, net, located, counted, seed), seed, net)
    result.description.append(f"Demand is fitted to the turning counts of {window.label}.")
    if uncounted := signals.keys() - {node.getID() for node in nodes.values()}:
        result.description.append(
            f"{len(uncounted)} of {len(signals)} signals have no counts and see only traffic that passes a counted one."
        )
    _check_counts(folder, result, window, located, seed)


def _sheet_junction(sheet: Sheet, name: str) -> str:
    if name in sheet.runs:
        return name
    if list(sheet.runs) == [UNNAMED]:
        return UNNAMED
    alike = [key for key in sheet.runs if key.casefold().lstrip("0") == name.casefold().lstrip("0")]
    if len(alike) != 1:
        raise sheet.error(f"no junction {name}; the sheet has {_list(sheet.runs)}")
    return alike[0]


def _check_counts(folder: Path, result: Imported, window: Window, located: Located, seed: int) -> None:
    write_config(folder, result.warmup_s + window.duration_s)
    result.fit = measure_fit(folder, window, located, result.warmup_s, seed)
    result.fit.write_csv(folder / FIT)
    factors = {junction: window.peak_hour_factor(junction) for junction in window.counts.columns.unique(0)}
    stated = [f"{factor:.2f}" + f" at {name}" * (len(factors) > 1) for name, factor in factors.items() if factor]
    factor = _list(stated) or "unknown: it takes an hour of 5- or 15-minute bins"
    result.description += [*window.notes, f"The peak-hour factor is {factor}.", str(result.fit)]


def _write_scenario(folder: Path, result: Imported) -> None:
    scenario = {
        "format_version": 1,
        "name": result.name,
        "description": " ".join(result.description),
        "sumocfg": CONFIG,
        "warmup_s": result.warmup_s,
    }
    (folder / SCENARIO).write_text(yaml.safe_dump(scenario, sort_keys=False, allow_unicode=True), encoding="utf-8")


def _list(names: Collection[str], most: int = 12) -> str:
    return ", ".join(list(names)[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
