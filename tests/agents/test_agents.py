import pytest

from signalctl.agents import NAMES, REFERENCES
from signalctl.episode.loop import Site
from signalctl.episode.run import check, run_episode, score
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.shield.audit import read_log
from signalctl.xml_file import elements

PROGRAM = [("GGgrrrGGgrrr", 30), ("yyyrrryyyrrr", 4), ("rrrGGgrrrGGg", 30), ("rrryyyrrryyy", 4)]


@pytest.mark.parametrize("agent", NAMES)
def test_every_agent_runs_within_the_rules(agent, tmp_path):
    result = run_episode(load("junction", {"end_s": 400}), agent, 1, tmp_path)
    assert result["shielded"] == (agent not in REFERENCES)
    assert result["vehicles"] > 2 * result["unfinished"]
    assert result["violations"] == 0


@pytest.mark.parametrize("agent", NAMES)
def test_every_agent_runs_where_there_is_no_signal_to_control(agent, crossroads, tmp_path):
    assert run_episode(load(crossroads(), {"signals": [], "end_s": 30}), agent, 1, tmp_path / "out")["signals"] == 0


def test_controllers_that_read_the_loops_beat_those_that_do_not(crossroads):
    site = Site.of(load(crossroads(PROGRAM)))
    delay_s = {agent: score(site, agent, 1)["delay_s"] for agent in ("shipped", "actuated", "max-pressure", "adaptive")}
    assert max(delay_s["actuated"], delay_s["max-pressure"]) < delay_s["shipped"]
    assert delay_s["adaptive"] < 0.7 * delay_s["shipped"]


@pytest.mark.parametrize(
    ("settings", "starts_s", "green_s"),
    [
        ({}, [90, 180, 270], 41),
        ({"cycle_s": 68, "splits": {"C": [3, 1]}, "offsets_s": {"C": 20}}, [88, 156, 224, 292], 45),
    ],
)
def test_fixed_cycle_keeps_its_cycle_splits_and_offset(crossroads, tmp_path, settings, starts_s, green_s):
    run_episode(load(crossroads(PROGRAM), {"fixed_cycle": settings}), "fixed-cycle", 1, tmp_path / "out")
    log = [entry for entry in read_log(tmp_path / "out/signals.xml")["C"] if entry[0] > 70]
    assert [time_s for time_s, state in log if state[0] == "G"] == starts_s
    assert (starts_s[0] + green_s, PROGRAM[1][0]) in log


def test_a_cycle_that_the_rules_forbid_is_refused(crossroads):
    with pytest.raises(InputError, match="between 18 and 120 s, not 150"):
        check(load(crossroads(PROGRAM), {"fixed_cycle.cycle_s": 150}), ["fixed-cycle"])


def test_every_real_network_is_fit_for_every_agent(real_scenarios):
    for config in real_scenarios.values():
        assert check(load(config), NAMES).network.signals


def test_in_a_fixed_order_adaptive_passes_through_an_empty_phase_to_a_full_one(crossroads):
    north, east, west = "GGGrrrrrrrrr", "rrrGGGrrrrrr", "rrrrrrrrrGGG"
    program = [step for state in (north, west, east) for step in ((state, 30), (state.replace("G", "y"), 3))]
    site = Site.of(load(crossroads(program), {"rules.phase_order": "fixed"}))
    assert score(site, "adaptive", 1)["delay_s"] < 0.6 * score(site, "shipped", 1)["delay_s"]


@pytest.mark.parametrize("agent", ["adaptive", "tmrl"])
def test_a_turner_who_blocks_a_shared_lane_soon_gets_the_arrow(cases, tmp_path, agent):
    result = run_episode(load(cases / "shared-lane/s.sumocfg", {"end_s": 400}), agent, 1, tmp_path / "out")
    turner = next(trip for trip in elements(tmp_path / "out/tripinfo.xml", ("tripinfo",)) if trip.get("id") == "l")
    assert float(turner.get("waitingTime")) < 20 and result["delay_s"] < 10


def test_a_car_that_starts_on_the_loop_is_seen(cases, tmp_path):
    run_episode(load(cases / "shared-lane/on_loop.sumocfg", {"end_s": 200}), "tmrl", 1, tmp_path / "out")
    [trip] = elements(tmp_path / "out/tripinfo.xml", ("tripinfo",))
    assert float(trip.get("waitingTime")) < 10  # with the other street's yellow
