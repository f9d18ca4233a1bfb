import pytest

from signalctl import sumo_tools
from signalctl.episode.loop import Site
from signalctl.episode.run import run_episode
from signalctl.scenario.spec import load
from signalctl.shield.audit import read_log

STAGES = ["GGgrrrGGgrrr", "rrGrrrrrGrrr", "rrrGGgrrrGGg", "rrrrrGrrrrrG"]
NORTH_ALONE = "GGGrrrrrrrrr"
TURNERS = '<flow id="l" from="NC" to="CE" end="300" period="9"/><flow id="n" from="NC" to="CS" end="300" period="7"/>'
TURNERS += '<flow id="e" from="EC" to="CW" end="300" period="25"/>'
TURNERS += '<flow id="s" from="SC" to="CN" end="300" period="8"/>'


def program_of(stages):
    return [step for state in stages for step in ((state, 20), (state.replace("G", "y").replace("g", "y"), 3))]


def combined_of(config, **keys):
    [signal] = Site.of(load(config, {"rules.combine_phases": True} | keys)).network.signals
    return [phase.state for phase in signal.phases[len(signal.own_phases) :]]


def test_each_approach_can_have_all_its_movements_at_once(crossroads):
    expected = {NORTH_ALONE[-turn:] + NORTH_ALONE[:-turn] for turn in (0, 3, 6, 9)}
    assert set(combined_of(crossroads(program_of(STAGES)))) == expected


def test_a_turn_that_the_program_never_protects_gets_no_arrow(crossroads):
    assert combined_of(crossroads(program_of(STAGES[::2]))) == []


@pytest.mark.parametrize("rule", [{"rules.combine_phases": False}, {"rules.phase_order": "fixed"}])
def test_the_rules_can_keep_to_the_programs_phases(crossroads, rule):
    assert combined_of(crossroads(program_of(STAGES)), **rule) == []


def test_the_two_ends_of_a_one_lane_bridge_never_go_together(tmp_path):
    places = {"W": 0, "A": 100, "B": 200, "E": 300}
    light = {"A": 'type="traffic_light" tl="bridge"', "B": 'type="traffic_light" tl="bridge"'}
    nodes = "".join(f'<node id="{id}" x="{x}" y="0" {light.get(id, "")}/>' for id, x in places.items())
    edges = "".join(f'<edge id="{a}{b}" from="{a}" to="{b}"/>' for a, b in ("WA", "AB", "BE", "EB", "BA", "AW"))
    (tmp_path / "n.xml").write_text(f"<nodes>{nodes}</nodes>")
    (tmp_path / "e.xml").write_text(f"<edges>{edges}</edges>")
    sumo_tools.run_tool("netconvert", "-n", "n.xml", "-e", "e.xml", "--no-turnarounds", "-o", "net.xml", cwd=tmp_path)
    config = tmp_path / "bridge.sumocfg"
    config.write_text('<c><net-file value="net.xml"/><additional-files value="own.xml"/><end value="9"/></c>')
    (tmp_path / "own.xml").write_text("<additional/>")
    [signal] = Site.of(load(config)).network.signals
    streets = [movement.getFrom().getID() for [movement] in signal.links.movements]
    ways = ["".join("r" if street == held else "G" for street in streets) for held in ("WA", "EB")]
    phases = "".join(f'<phase state="{state}" duration="20"/>' for state in ways)
    logic = f'<tlLogic id="bridge" programID="own" type="static">{phases}</tlLogic>'
    (tmp_path / "own.xml").write_text(f"<additional>{logic}</additional>")
    assert combined_of(config) == []


@pytest.mark.parametrize("agent", ["adaptive", "tmrl", "random"])
@pytest.mark.parametrize("combines", [False, True])
def test_the_scenario_decides_for_every_agent_and_the_result_says_so(crossroads, tmp_path, agent, combines):
    scenario = load(crossroads(program_of(STAGES), TURNERS), {"rules.combine_phases": True} if combines else {})
    result = run_episode(scenario, agent, 1, tmp_path / "out")
    shown = {state for _, state in read_log(tmp_path / "out/signals.xml")["C"]}
    assert (bool(shown & set(combined_of(scenario))), "combined phases" in str(result["notes"])) == (combines, combines)
    assert result["violations"] == 0


def test_a_fixed_cycle_runs_the_programs_own_phases_only(crossroads, tmp_path):
    scenario = load(crossroads(program_of(STAGES)), {"rules.combine_phases": True})
    assert run_episode(scenario, "fixed-cycle", 1, tmp_path / "out")["violations"] == 0
    shown = {state for _, state in read_log(tmp_path / "out/signals.xml")["C"]}
    assert shown >= set(STAGES) and not shown & set(combined_of(scenario))


def test_inspect_lists_them(crossroads, command):
    listing = command("inspect", crossroads(program_of(STAGES)), "--set", "rules.combine_phases=true").stdout
    assert f"{NORTH_ALONE}  combined" in listing
