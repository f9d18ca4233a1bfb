"""What we add to a scenario's files for one episode."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from signalctl.network.model import Network
from signalctl.simulator.actuated import actuated_elements
from signalctl.simulator.launch import OBSTACLE, OURS

LOOP_PERIOD_S = 60  # a loop's getters slow down as its history grows, and each period clears that


def write_additions(
    path: Path,
    network: Network,
    *,
    loops: bool,
    actuated: bool,
    log_signals: bool,
    vehicle_types: Sequence[dict[str, str]] = (),
) -> None:
    root = Element("additional")
    root.extend(Element("vType", attributes) for attributes in vehicle_types)
    SubElement(root, "vType", id=OBSTACLE, length="0.1", minGap="0", speedDev="0", vClass="ignoring", color="red")
    for number, loop in enumerate(network.loops if loops else ()):
        place = {"lane": loop.lane, "pos": str(loop.position_m), "length": str(loop.length_m), "friendlyPos": "true"}
        SubElement(root, "inductionLoop", place, id=loop_name(number), period=str(LOOP_PERIOD_S), file="NUL")
    if actuated:
        root.extend(element for signal in network.signals for element in actuated_elements(signal))
    if log_signals and (network.signals or network.other_signals):
        SubElement(root, "timedEvent", type="SaveTLSSwitchStates", dest=f"{OURS}signals.xml")
    ElementTree(root).write(path, encoding="utf-8")


def loop_name(number: int) -> str:
    """Short, because SUMO looks every loop up by name at every step."""
    return f"{number:x}~"
