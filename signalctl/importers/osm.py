"""The SUMO network of an OpenStreetMap extract."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from sumolib.net import Net

from signalctl.design.sumo_files import copy_network
from signalctl.errors import InputError
from signalctl.importers.locate import signal_junctions
from signalctl.importers.sumo_files import NETWORK, read_net
from signalctl.sumo_tools import home, run_tool

MAX_BYTES = 1_000_000_000
# The second gives town speeds to roads without a mapped limit, where the first assumes up to 100 km/h.
ROAD_TYPES = ("osmNetconvert.typ.xml", "osmNetconvertUrbanDe.typ.xml")
OPTIONS = (
    *("--keep-edges.by-vclass", "passenger", "--keep-edges.components", 1),
    *("--geometry.remove", "--ramps.guess", "--junctions.join", "--osm.turn-lanes", "--no-turnarounds"),
    # Mappers often put a signal on each stop line, not on the junction.
    *("--tls.guess-signals", "--tls.discard-simple", "--tls.default-type", "static", "--tls.allred.time", 2),
    *("--output.street-names", "--no-warnings"),
)


def build_network(folder: Path, source: Path, left_hand: bool) -> Net:
    if not source.is_file():
        raise InputError(f"{source}: no such file")
    if source.suffix.lower() == ".pbf":
        raise InputError(f"{source}: convert it to OSM XML first, such as with: osmium cat FILE -o map.osm")
    if source.stat().st_size > MAX_BYTES:
        raise InputError(f"{source}: over {MAX_BYTES // 10**6} MB; export a smaller area")
    types = ",".join(str(home() / "data" / "typemap" / name) for name in ROAD_TYPES)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        shutil.copyfile(source, scratch / "map.osm")  # netconvert would split a path at its commas
        files = ("--osm-files", "map.osm", "--type-files", types, "-o", NETWORK)
        try:
            run_tool("netconvert", *files, *OPTIONS, "--lefthand", left_hand, cwd=scratch)
        except InputError as error:
            raise InputError(f"{source}: not an OpenStreetMap file with roads ({error})") from None
        copy_network(scratch / NETWORK, folder / NETWORK)
    net = read_net(folder / NETWORK) if b"<edge " in (folder / NETWORK).read_bytes() else None
    if net is None or not signal_junctions(net):
        raise InputError(f"{source}: no road junction on this map has a signal (highway=traffic_signals)")
    return net
