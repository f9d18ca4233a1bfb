"""Synchro's UTDF export, as a design."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from signalctl.design.defaults import completed
from signalctl.design.file import parse_design
from signalctl.design.model import Design
from signalctl.design.names import clock
from signalctl.errors import InputError
from signalctl.importers.utdf.checks import check_junction
from signalctl.importers.utdf.file import Utdf
from signalctl.importers.utdf.lanes import volume
from signalctl.importers.utdf.notes import Notes
from signalctl.importers.utdf.streets import CONTROL, SIGNAL, Streets
from signalctl.importers.utdf.timing import Controller, shared_controllers
from signalctl.yaml_file import describe

PERIOD = "peak"
WARMUP_STEP_S, WARMUP_STEP_M, LONGEST_WARMUP_S = 300, 2500, 900


def read_utdf(path: Path, junctions: Sequence[str] = ()) -> tuple[Design, list[str]]:
    """The design of the whole file or of these INTIDs, with notes on what is left out or cannot be true."""
    utdf, notes = Utdf(path), Notes()
    controllers = shared_controllers(utdf)
    streets = Streets(utdf, _chosen(utdf, junctions, controllers, notes))
    if not streets.legs:
        raise InputError(f"{path}: no junction has lanes that lead from one street to another")
    trucks = round(100 * utdf.network.number_or("HV", "DATA", 0.02), 1)
    keys = {node: _junction(streets, node, trucks, notes) for node in streets.legs}
    untimed = {node for node in keys if utdf.kind(node) == SIGNAL}
    for host, nodes in controllers.items():
        if present := [node for node in nodes if node in keys]:
            _add_timing(Controller(streets, host, present, notes), present, keys, path)
            untimed.difference_update(present)
    for node in sorted(untimed):
        notes.add("Signals with no timing in the file were given a default plan", node)
    # A file's ScenarioTime is often just when it was made, so the run starts at the master clock's zero.
    warmup_s = _warmup_s(streets)
    whole = {
        "name": path.stem,
        "units": "metric" if utdf.metric else "us",
        "periods": {PERIOD: f"{clock(warmup_s)}-{clock(warmup_s + 3600)}"},
        "warmup": warmup_s,
        "trucks": trucks,
        "junctions": {str(node): junction for node, junction in keys.items()},
    }
    design, mended, *_ = completed(parse_design(whole, str(path)), str(path), mend=True)
    return design, notes.lines() + mended


def _warmup_s(streets: Streets) -> int:
    """About as long as it takes to drive across."""
    east, north = zip(*map(streets.at, streets.legs), strict=True)
    across_m = math.hypot(max(east) - min(east), max(north) - min(north)) * streets.utdf.unit_m
    return min(WARMUP_STEP_S * (1 + int(across_m // WARMUP_STEP_M)), LONGEST_WARMUP_S)


def _chosen(utdf: Utdf, junctions: Sequence[str], controllers: dict[int, list[int]], notes: Notes) -> list[int]:
    known = {str(node): node for node in sorted(utdf.nodes) if utdf.kind(node) in CONTROL}
    names = [name.strip() for given in junctions for name in given.split(",")]
    for unknown in (name for name in names if name not in known):
        some = ", ".join(list(known)[:30]) + " and more" * (len(known) > 30)
        raise InputError(f"{utdf.path}: no junction has the INTID '{unknown}'; it has {some or 'none'}")
    chosen = {known[name] for name in names or known}
    for nodes in controllers.values():
        if chosen.intersection(nodes):
            for node in set(nodes) - chosen:
                notes.add("Also imported, since one controller runs them with a chosen junction", node)
            chosen.update(nodes)
    return sorted(chosen)


def _junction(streets: Streets, node: int, trucks: float, notes: Notes) -> dict[str, Any]:
    check_junction(streets, node, notes)
    groups, movements, kind = streets.utdf.lanes[node], streets.movements(node), streets.utdf.kind(node)
    volumes = {movement: volume(groups, movement) for movement in movements}
    heavy = {movement: groups.number_or("HeavyVehicles", movement, trucks) for movement in movements}
    flows = {
        movement: round(groups.number_or("SatFlow", movement, 0) / lanes)
        for movement in movements
        if kind == SIGNAL and (lanes := groups.code("Lanes", movement)) > 0
    }
    return {
        "at": streets.at(node),
        "control": None if kind == SIGNAL else CONTROL[kind],
        "approaches": {heading: streets.approach(leg) for heading, leg in streets.legs[node].items()},
        "volumes": {PERIOD: volumes},
        "trucks": {movement: percent for movement, percent in heavy.items() if percent != trucks},
        "saturation_flow": {movement: min(max(vph, 300), 2600) for movement, vph in flows.items() if vph > 0},
    }


def _add_timing(controller: Controller, nodes: list[int], keys: dict[int, dict[str, Any]], path: Path) -> None:
    try:
        keys[nodes[0]] |= dict(controller.timing(PERIOD))
    except ValidationError as error:
        raise InputError(f"{path}: the timing of node {nodes[0]}: {describe(error)}") from None
    for guest in nodes[1:]:
        keys[guest]["controller"] = str(nodes[0])
    for node, people in controller.pedestrians.items():
        keys[node]["pedestrians"] = {PERIOD: people}
        for heading in people:
            keys[node]["approaches"][heading]["crosswalk"] = True
