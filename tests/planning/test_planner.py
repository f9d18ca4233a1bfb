from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from signalctl.agents.adaptive import Adaptive
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import run_episode, score
from signalctl.planning import Settings
from signalctl.scenario.spec import load
from signalctl.xml_file import elements

PROGRAM = [("GGgrrrGGgrrr", 30), ("yyyrrryyyrrr", 4), ("r" * 12, 3), ("rrrGGgrrrGGg", 30), ("rrryyyrrryyy", 4)]
PROGRAM += [("r" * 12, 3)]


def flows(end_s, **periods_s):
    ways = {"N": "CS", "S": "CN", "E": "CW"}
    return "".join(
        f'<flow id="{end}" from="{end}C" to="{ways[end]}" end="{end_s}" period="{period_s}" departSpeed="max"/>'
        for end, period_s in periods_s.items()
    )


def with_settings(**settings):
    return partial(Adaptive, settings=Settings(**settings))


def watch(site, look):
    with ControlLoop(site, 1, record=False) as loop:
        agent, seen = Adaptive(site.network, site.scenario, loop.agent_rng), []
        while not loop.done:
            loop.step(agent.act(loop.observation))
            seen.append(look(loop.observation, agent.planner))
    return seen


@pytest.mark.parametrize(("kind", "key"), [("bus", "priority.bus"), ("emergency", "priority.emergency")])
def test_a_bus_or_an_ambulance_crosses_a_busy_street_sooner_by_its_weight(crossroads, tmp_path, kind, key):
    routes = f'<vType id="{kind}" vClass="{kind}"/>' + flows(600, N=3, S=3)
    routes += f'<flow id="x" type="{kind}" from="EC" to="CW" begin="40" end="500" period="97" departSpeed="max"/>'
    config, lost_s = crossroads(PROGRAM, routes, options='<end value="600"/>'), []
    for keys in ({}, {key: 1.2}):
        assert run_episode(load(config, keys), "adaptive", 1, tmp_path / "out")["violations"] == 0
        trips = elements(tmp_path / "out/tripinfo.xml", ("tripinfo",))
        lost_s.append(np.mean([float(trip.get("timeLoss")) for trip in trips if trip.get("vType") == kind]))
    assert lost_s[0] < 8 and lost_s[1] > 2 * lost_s[0]


def test_a_bus_is_expected_from_its_advance_loop_until_it_has_gone(crossroads):
    routes = '<vType id="b" vClass="bus"/><trip id="b" type="b" from="EC" to="CW" depart="5"/>'
    site = Site.of(load(crossroads(PROGRAM, routes), {"end_s": 60}))
    weights = np.array(watch(site, lambda seen, _: seen.priority.copy()))
    assert weights.max(axis=0) == pytest.approx([30 / 1.2 - 1, 0, 0, 0], rel=0.1)
    assert 8 < np.count_nonzero(weights[:, 0] > 1) < 25 and not weights[-1].any()


def test_a_dead_loop_tells_of_no_bus(crossroads):
    routes = '<vType id="b" vClass="bus"/><trip id="b" type="b" from="EC" to="CW" depart="5"/>'
    site = Site.of(load(crossroads(PROGRAM, routes), {"end_s": 60, "detector_faults": [{"kind": "dead", "share": 1}]}))
    assert not any(watch(site, lambda seen, _: seen.priority.any()))


def test_a_jammed_junction_runs_long_cycles_until_its_queues_have_gone(crossroads):
    site = Site.of(load(crossroads(PROGRAM, flows(900, N=3, S=3, E=3.5)), {"end_s": 2400}))
    starts, jams = np.array(watch(site, lambda seen, planner: (seen.green_s[0] == 1, planner.lanes["jam"].max()))).T
    assert [jams[tick] > 0 for tick in (60, 850, 2390)] == [False, True, False]
    cycles_s = [then - now for now, then in pairwise(np.flatnonzero(starts)) if 400 < now < 900]
    assert np.median(cycles_s) > 90


def test_a_free_flowing_street_is_not_taken_for_a_slow_one(crossroads):
    site = Site.of(load(crossroads(PROGRAM, flows(600, N=4, E=40)), {"end_s": 600}))
    assert watch(site, lambda seen, _: seen.discharge["flow_veh_s"][1])[-1] > 0.4  # its traffic is 0.25


def test_the_plans_of_the_signals_upstream_lower_the_delay():
    site = Site.of(load("grid-off-peak", {"end_s": 900}))
    told, alone = (score(site, agent, 1)["delay_s"] for agent in ("adaptive", with_settings(neighbours=0)))
    assert told < alone


def test_pedestrians_wait_less_than_under_the_own_plan_and_less_the_more_they_count():
    site = Site.of(load("junction", {"end_s": 1200}))
    agents = "shipped", "adaptive", with_settings(pedestrian=0.01)
    own_s, ours_s, ignored_s = (score(site, agent, 1)["pedestrian_delay_s"] for agent in agents)
    assert ours_s < 0.75 * min(own_s, ignored_s)


def test_the_same_seed_gives_the_same_trips(crossroads):
    site = Site.of(load(crossroads(PROGRAM)))
    assert score(site, "adaptive", 3) == score(site, "adaptive", 3)
