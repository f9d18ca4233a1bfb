import subprocess
from collections import Counter
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from signalctl import sumo_tools
from signalctl.design.file import parse_design
from signalctl.yaml_file import parse_yaml


@pytest.fixture
def design():
    """Reads a design from its text."""
    return lambda text: parse_design(parse_yaml(text, "design.yaml"), "design.yaml")


@pytest.fixture
def drive():
    """Runs written files in plain SUMO. Gives the vehicles by movement after the warm-up, and everyone's trips."""

    def run(written, *options):
        folder = written.sumocfg.parent
        outputs = ["--vehroute-output", "routes.xml", "--vehroute-output.exit-times", "--tripinfo-output", "trips.xml"]
        command = [sumo_tools.binary("sumo"), "-c", written.sumocfg, *outputs, "--vehroute-output.write-unfinished"]
        done = subprocess.run(
            [*command, "--time-to-teleport", "-1", *options],
            cwd=folder,
            capture_output=True,
            env=sumo_tools.environment(),
        )
        assert done.returncode == 0, done.stderr
        movement_of, passed = {turn: key for key, turn in written.turns.items()}, Counter()
        for route in ElementTree.parse(folder / "routes.xml").iter("route"):
            for turn, left_s in zip(pairwise(route.get("edges").split()), route.get("exitTimes").split(), strict=False):
                passed[movement_of.get(turn)] += float(left_s) >= written.begin_s + written.warmup_s
        return passed, list(ElementTree.parse(folder / "trips.xml").getroot())

    return run
