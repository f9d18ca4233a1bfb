"""A scenario from CityFlow's road network and flow files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from signalctl.design.sumo_network import write_scenario
from signalctl.errors import InputError
from signalctl.importers.cityflow.files import read_flows, read_roadnet
from signalctl.importers.cityflow.streets import Streets
from signalctl.importers.cityflow.traffic import Traffic
from signalctl.importers.deliver import Imported
from signalctl.importers.folder import staged


def import_cityflow(
    roadnet: Path, flow: Path, out: Path, until_s: float | None = None, most_phases: int | None = None
) -> Imported:
    """`until_s` ends the departures, and `most_phases` keeps only each signal's first greens."""
    network, flows = read_roadnet(roadnet), read_flows(flow)
    with _naming(roadnet):
        streets = Streets(network, most_phases)
    with _naming(flow):
        traffic = Traffic(flows, streets.roads, until_s)
    # Some data sets tell their flows apart by folder alone.
    result = Imported(flow.absolute().parent.name if flow.stem == "flow" else flow.stem)
    result.description.append(
        f"From CityFlow's {roadnet.name} and {flow.name}: {len(streets.signals):,} signal(s),"
        f" and {len(traffic.departures):,} vehicle(s) in {(traffic.end_s - traffic.begin_s) // 60:,} minute(s)."
    )
    if traffic.stranded:
        result.description.append(f"Another {traffic.stranded:,} are left out, since their routes cannot be driven.")
    if streets.never_green:
        result.description.append(f"{streets.never_green:,} turn(s) that no phase serves are closed.")
    result.description.append("Figures from SUMO are not comparable with those from CityFlow's own engine.")
    nodes = [node for node in streets.nodes.values() if node.neighbours]
    programs = [signal.program() for signal in streets.signals]
    with staged(out) as folder:
        with _naming(roadnet):
            sumocfg = write_scenario(
                folder, "scenario", nodes, programs, traffic.elements(), traffic.end_s, begin_s=traffic.begin_s
            )
        result.write(folder, sumocfg=sumocfg.name)
    return result


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
