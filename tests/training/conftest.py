import subprocess

import pytest

from signalctl import sumo_tools
from signalctl.scenario.spec import load

FILES = {
    "nod": """<nodes><node id="C" x="0" y="0" type="traffic_light"/><node id="W" x="-150" y="0"/>
        <node id="E" x="60" y="0"/><node id="N" x="0" y="150"/><node id="S" x="0" y="-60"/></nodes>""",
    "edg": """<edges><edge id="WC" from="W" to="C"/><edge id="CE" from="C" to="E"/>
        <edge id="NC" from="N" to="C"/><edge id="CS" from="C" to="S"/></edges>""",
    "rou": """<routes><flow id="main" from="WC" to="CE" probability="0.25" end="3600"/>
        <flow id="side" from="NC" to="CS" probability="0.01" end="3600"/></routes>""",
}


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """Two one-way streets with equal greens, although nearly all traffic is on the one that starts at red."""
    folder = tmp_path_factory.mktemp("toy")
    for kind, text in FILES.items():
        (folder / f"toy.{kind}.xml").write_text(text)
    command = [sumo_tools.binary("netconvert"), "-n", "toy.nod.xml", "-e", "toy.edg.xml", "-o", "toy.net.xml"]
    subprocess.run(command, cwd=folder, env=sumo_tools.environment(), check=True, capture_output=True)
    options = '<net-file value="toy.net.xml"/><route-files value="toy.rou.xml"/><end value="300"/>'
    (folder / "toy.sumocfg").write_text(f"<configuration>{options}</configuration>")
    return load(folder / "toy.sumocfg")


@pytest.fixture
def in_this_process(monkeypatch):
    """Play episodes here, which saves the seconds that each worker takes to start."""

    class Pool:
        size = 1

        def __init__(self, *_):
            self.replies = []

        def submit(self, ticket, function, item):
            self.replies.append((ticket, (function(item), None)))

        def next_reply(self):
            return self.replies.pop(0)

        def cancel(self):
            self.replies.clear()

        close = cancel

    monkeypatch.setattr("signalctl.workers.pool.LocalPool", Pool)
