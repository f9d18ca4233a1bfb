"""What we add to a scenario's files for one episode."""

import copy
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from signalctl.network.model import Network
from signalctl.network.programs import GREEN
from signalctl.network.signal import Signal
from signalctl.simulator.launch import OBSTACLE, OURS

ACTUATED_GREEN_S = (5.0, 50.0)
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
        root.extend(_actuated(signal) for signal in network.signals if signal.program.kind == "static")
    if log_signals and (network.signals or network.other_signals):
        SubElement(root, "timedEvent", type="SaveTLSSwitchStates", dest=f"{OURS}signals.xml")
    ElementTree(root).write(path, encoding="utf-8")


def loop_name(number: int) -> str:
    """Short, because SUMO looks every loop up by name at every step."""
    return f"{number:x}~"


def _actuated(signal: Signal) -> Element:
    """SUMO's gap-out logic on a fixed program. A program that states any range of green keeps the ones it states.

    A minimum with no maximum gets the usual maximum, where SUMO would let that green run for ever.
    """
    logic = copy.deepcopy(signal.program.source)
    logic.attrib |= {"type": "actuated", "programID": f"{OURS}actuated"}
    stated = any(step.min_s is not None for step in signal.program.steps)
    vehicles = (signal.links.used & ~signal.links.is_crossing).nonzero()[0]
    for phase, step in zip(logic.iter("phase"), signal.program.steps, strict=True):
        open_ended = step.min_s is not None and step.max_s is None
        if (open_ended or not stated) and not step.is_change and any(step.state[link] in GREEN for link in vehicles):
            shortest_s, longest_s = ACTUATED_GREEN_S
            phase.attrib |= {
                "minDur": str(step.min_s or min(shortest_s, step.duration_s)),
                "maxDur": str(max(longest_s, step.duration_s)),
            }
    return logic
