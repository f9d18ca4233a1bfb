"""The SUMO files of a scenario on a user's network or map."""

from pathlib import Path

from sumolib.net import Net, readNet

from signalctl.errors import InputError

NETWORK = "network.net.xml"
DEMAND = "demand.rou.xml"
CONFIG = "scenario.sumocfg"


def read_net(path: Path) -> Net:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        net = readNet(str(path))
    except Exception as error:  # sumolib passes on whatever its XML parser or its own look-ups raise
        raise InputError(f"{path}: not a SUMO network ({error})") from None
    if not net.getEdges():
        raise InputError(f"{path}: not a SUMO network (it has no edges)")
    return net
