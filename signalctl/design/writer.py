"""From a design to the SUMO files that stand for it."""

from dataclasses import dataclass
from pathlib import Path

from signalctl.design import drivers, names
from signalctl.design.controller.fixed import fixed_steps
from signalctl.design.defaults import blaming, completed
from signalctl.design.demand import Demand
from signalctl.design.model import Design
from signalctl.design.plans import schedule
from signalctl.design.signals import Signal
from signalctl.design.sumo_files import tl_logic
from signalctl.design.sumo_network import Program, write_scenario


@dataclass(frozen=True)
class Written:
    sumocfg: Path
    begin_s: int
    warmup_s: int
    end_s: int
    """Simulation time is clock time. The first period begins once the warm-up is over."""
    turns: dict[tuple[str, str], tuple[str, str]]
    """The edges before and after each (junction, movement). At a roundabout, its ring lies between them."""
    design: Design
    """With every default filled in."""
    notes: list[str]


def write_design(design: Design, folder: Path, origin: str = "design", mend: bool = False) -> Written:
    """Write `scenario.sumocfg` and its files. The same design always gives the same bytes. See `completed`."""
    whole, notes, layout, signals = completed(design, origin, mend)
    drivers.tune_junctions(layout, signals)
    with blaming(origin):
        demand = Demand(layout)
        traffic = demand.elements()
    if not any(demand.trips.values()):
        notes.append("No junction has volumes, so the streets are empty.")
    programs = [_program(design, signal, demand.begin_s, demand.end_s) for signal in signals]
    sumocfg = write_scenario(
        folder,
        "scenario",
        layout.nodes,
        programs,
        traffic,
        demand.end_s,
        demand.bus_stops,
        begin_s=demand.begin_s,
        left_hand=design.drive_on == "left",
        sight_m=drivers.SIGHT_M,
    )
    turns = {
        (place.name, name): (path[0].edges[-1], path[-1].edges[0])
        for place in layout.places.values()
        for name, path in place.paths.items()
    }
    return Written(sumocfg, demand.begin_s, demand.warmup_s, demand.end_s, turns, whole, notes)


def _program(design: Design, signal: Signal, begin_s: int, end_s: int) -> Program:
    """The first plan at its splits, for plain SUMO, and the whole timing for signalctl's controller."""
    cabinet = signal.cabinet(schedule(design, signal, begin_s, end_s))
    offset_s, steps = fixed_steps(cabinet, cabinet.plan_at(begin_s))
    phases = [{"duration": duration_s, "state": state} for state, duration_s in steps]
    logic = tl_logic(names.sumo_id(signal.name), phases, offset_s=offset_s, params=[cabinet.as_param()])
    return Program([place.node for place in signal.places], logic)
