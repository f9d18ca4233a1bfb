"""Reading and writing the SUMO files of an imported scenario."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterable
from pathlib import Path

from sumolib.net import Net, readNet

from signalctl.errors import InputError

NETWORK = "network.net.xml"
DEMAND = "demand.rou.xml"
PLAN = "webster.add.xml"
CONFIG = "scenario.sumocfg"


def element(tag: str, attributes: dict[str, object], children: Iterable[ET.Element] = ()) -> ET.Element:
    made = ET.Element(tag, {key: str(value) for key, value in attributes.items()})
    made.extend(list(children))
    return made


def write_xml(path: Path, tag: str, children: Iterable[ET.Element]) -> None:
    tree = ET.ElementTree(element(tag, {}, children))
    ET.indent(tree, "    ")
    tree.write(path, encoding="utf-8", xml_declaration=True)


def write_config(folder: Path, end_s: int) -> None:
    options = {"net-file": NETWORK, "route-files": DEMAND, "begin": 0, "end": end_s, "time-to-teleport": -1}
    if (folder / PLAN).exists():
        options["additional-files"] = PLAN
    write_xml(folder / CONFIG, "configuration", (element(name, {"value": value}) for name, value in options.items()))


def read_net(path: Path, internal: bool = False) -> Net:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        net = readNet(str(path), withInternal=internal)
    except Exception as error:  # sumolib passes on whatever its XML parser or its own look-ups raise
        raise InputError(f"{path}: not a SUMO network ({error})") from None
    if not net.getEdges():
        raise InputError(f"{path}: not a SUMO network (it has no edges)")
    return net


def copy_network(generated: Path, path: Path) -> None:
    """Leave out netconvert's opening comment, whose time and scratch paths would make equal imports differ."""
    path.write_bytes(re.sub(rb"<!-- generated on .*?-->\s*", b"", generated.read_bytes(), count=1, flags=re.S))
