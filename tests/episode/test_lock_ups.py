import pandas as pd
import pytest

from signalctl import sumo_tools
from signalctl.episode.run import run_episode
from signalctl.scenario.spec import load

NEVER_EAST = [("GGgrrrGGgrrr", 999)]
EASTERN = '<flow id="e" from="EC" to="CW" period="4"/>'
NORTHERN = '<flow id="n" from="NC" to="CS" period="4"/>'


@pytest.fixture
def run(tmp_path):
    return lambda source, **keys: run_episode(load(source, {"end_s": 700} | keys), "shipped", 1, tmp_path / "out")


@pytest.fixture
def block(tmp_path):
    """Four one-way streets round a block, with more traffic on its way round than they hold."""
    corners = {"A": (0, 0), "B": (50, 0), "C": (50, 50), "D": (0, 50)}
    nodes = "".join(f'<node id="{id}" x="{x}" y="{y}"/>' for id, (x, y) in corners.items())
    nodes += "".join(f'<node id="{id}0" x="{5 * x - 100}" y="{5 * y - 100}"/>' for id, (x, y) in corners.items())
    sides = ["AB", "BC", "CD", "DA"]
    edges = "".join(f'<edge id="{a}{b}" from="{a}" to="{b}" priority="1"/>' for a, b in sides)
    edges += "".join(f'<edge id="{a}" from="{a}0" to="{a}" priority="2"/>' for a in corners)
    flows = "".join(
        f'<flow id="{a}" period="2"><route edges="{a} {" ".join((sides * 2)[at : at + 4])}"/></flow>'
        for at, a in enumerate(corners)
    )
    for name, text in {"nodes": nodes, "edges": edges, "routes": flows}.items():
        (tmp_path / f"{name}.xml").write_text(f"<{name}>{text}</{name}>")
    sumo_tools.run_tool("netconvert", "-n", "nodes.xml", "-e", "edges.xml", "-o", "net.xml", cwd=tmp_path)
    files = '<net-file value="net.xml"/><route-files value="routes.xml"/>'
    (tmp_path / "block.sumocfg").write_text(f"<configuration>{files}</configuration>")
    return tmp_path / "block.sumocfg"


def test_gridlock_round_a_block_is_one_lock_up_with_its_place_and_time(block, run):
    result = run(block)
    (found,) = result["lock_ups"]
    assert result["locked_up"]
    assert found["junction"] in "ABCD"
    assert 10 < found["time_s"] < 200
    assert found["vehicles"] > 20


@pytest.mark.parametrize(
    ("program", "routes", "keys"),
    [
        (NEVER_EAST, EASTERN, {}),
        ([("GGgrrrGGgrrr", 400), ("yyyrrryyyrrr", 3), ("rrrGGgrrrGGg", 9), ("rrryyyrrryyy", 3)], EASTERN, {}),
        (NEVER_EAST, NORTHERN, {"incidents": [{"edge": "CS", "closed": True}]}),
        ((), NORTHERN + EASTERN, {"incidents": [{"edge": "CS", "closed": True}], "end_s": 900}),
        (NEVER_EAST, NORTHERN.replace("/>", '><stop lane="CS_0" duration="999"/></flow>'), {}),
        (NEVER_EAST, '<flow id="s" from="SC" to="CN" period="1.5"/><flow id="l" from="NC" to="CE" period="9"/>', {}),
    ],
    ids=["never green", "long red", "incident", "incident blocks the junction", "planned stop", "no gap to turn in"],
)
def test_a_long_wait_that_has_a_cause_is_no_lock_up(crossroads, run, program, routes, keys):
    result = run(crossroads(program, routes), **keys)
    assert result["delay_s"] > 100
    assert (result["locked_up"], result["lock_ups"]) == (False, [])


def test_a_street_that_the_scenario_halts_is_no_lock_up(crossroads, run):
    sign = '<variableSpeedSign id="v" lanes="CS_0"><step time="60" speed="0"/></variableSpeedSign>'
    result = run(crossroads(NEVER_EAST, NORTHERN, sign))
    assert result["delay_s"] > 100
    assert not result["locked_up"]


def test_compare_counts_and_locates_lock_ups(block, command, tmp_path):
    done = command("compare", block, "--agents", "shipped", "--seeds", 1, "--end", 500, "--out", "out", "--workers", 1)
    (where,) = pd.read_csv(tmp_path / "out/runs.csv").lock_ups
    assert where.startswith("at junction ")
    assert where in done.stdout and where in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "locked up under shipped in 1 of 1 runs" in done.stdout
    assert pd.read_csv(tmp_path / "out/summary.csv").locked_up.tolist() == [1]


def test_traci_finds_the_same_lock_up(block, run, tmp_path):
    found = run_episode(load(block, {"end_s": 500}), "shipped", 1, tmp_path / "traci", "traci")["lock_ups"]
    assert found == run(block, end_s=500)["lock_ups"] != []


def test_oversaturation_is_no_lock_up(real_scenarios, run):
    result = run(real_scenarios["arterial4x4"], end_s=1800)
    assert result["delay_s"] > 400
    assert not result["locked_up"]


def test_drivers_edge_round_a_vehicle_that_stands_in_the_junction_unless_the_scenario_says(crossroads, run):
    routes = '<vType id="pushy" length="12" jmIgnoreKeepClearTime="0"/>'
    routes += '<trip id="a" depart="0" from="NC" to="CS"><stop lane="CS_0" endPos="6" duration="999"/></trip>'
    routes += '<trip id="b" depart="3" type="pushy" from="NC" to="CS"/>'
    config = crossroads(routes=routes + '<flow id="e" from="EC" to="CW" begin="60" end="150" period="10"/>')
    assert run(config)["unfinished"] == 2
    blocked = run(config, sumo_options={"ignore-junction-blocker": -1})
    assert (blocked["unfinished"], blocked["locked_up"]) == (11, False)
