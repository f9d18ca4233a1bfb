import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from signalctl import sumo_tools

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def crossroads_net(tmp_path_factory):
    """One signal `C` with four 200 m legs of one lane each way. Links come in threes: north, east, south, west."""
    folder = tmp_path_factory.mktemp("crossroads")
    ends = {"N": (0, 200), "E": (200, 0), "S": (0, -200), "W": (-200, 0)}
    nodes = "".join(f'<node id="{id}" x="{x}" y="{y}"/>' for id, (x, y) in ends.items())
    edges = "".join(
        f'<edge id="{a}{b}" from="{a}" to="{b}" speed="13.89"/>' for end in ends for a, b in (end + "C", "C" + end)
    )
    (folder / "n.xml").write_text(f'<nodes><node id="C" x="0" y="0" type="traffic_light"/>{nodes}</nodes>')
    (folder / "e.xml").write_text(f"<edges>{edges}</edges>")
    sumo_tools.run_tool("netconvert", "-n", "n.xml", "-e", "e.xml", "--no-turnarounds", "-o", "net.xml", cwd=folder)
    return (folder / "net.xml").read_text()


@pytest.fixture
def crossroads(crossroads_net, tmp_path):
    """Writes a .sumocfg on that network. `program` is a list of (state, duration, further attributes)."""

    def write(program=(), routes=None, additional="", options='<end value="300"/>'):
        folder = tmp_path / "city"
        folder.mkdir(exist_ok=True)
        phases = "".join(f'<phase state="{state}" duration="{s}" {"".join(more)}/>' for state, s, *more in program)
        logic = f'<tlLogic id="C" programID="own" type="static" offset="0">{phases}</tlLogic>' if program else ""
        flows = '<flow id="n" from="NC" to="CS" end="300" probability="0.15"/>'
        flows += '<flow id="e" from="EC" to="CW" end="300" probability="0.1"/>'
        (folder / "net.xml").write_text(crossroads_net)
        (folder / "routes.xml").write_text(f"<routes>{flows if routes is None else routes}</routes>")
        (folder / "extra.xml").write_text(f"<additional>{logic}{additional}</additional>")
        files = '<net-file value="net.xml"/><route-files value="routes.xml"/><additional-files value="extra.xml"/>'
        (folder / "city.sumocfg").write_text(f"<configuration>{files}{options}</configuration>")
        return folder / "city.sumocfg"

    return write


@pytest.fixture
def command(tmp_path):
    def run(*arguments):
        words = [sys.executable, "-m", "signalctl", *map(str, arguments)]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def real_scenarios():
    folder = ROOT.parent / "shared" / "data" / "scenarios"
    if not folder.is_dir():
        pytest.skip("the real networks are not here")
    return {path.parent.name: path for path in sorted(folder.glob("*/*.sumocfg"))}


@pytest.fixture
def cases(tmp_path):
    """A scratch copy of the small inputs that are modelled on what users have published."""
    return Path(shutil.copytree(ROOT / "tests" / "cases", tmp_path / "cases"))
