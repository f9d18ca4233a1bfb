import json
import xml.etree.ElementTree as ET

import numpy as np
import pytest

from signalctl import sumo_tools
from signalctl.agents import Agent
from signalctl.episode.loop import Site
from signalctl.episode.metrics import FIGURES
from signalctl.episode.run import run_episode, score
from signalctl.errors import InputError, SignalctlError
from signalctl.scenario.spec import load

NEVER_EAST = [("GGgrrrGGgrrr", 999)]


def trips(path):
    return [
        {key: value for key, value in row.attrib.items() if key != "devices"} for row in ET.parse(path).iter("tripinfo")
    ]


def test_shipped_gives_the_same_trips_as_plain_sumo(tmp_path):
    scenario = load("junction", {"end_s": 400})
    result = run_episode(scenario, "shipped", 7, tmp_path)
    plain = ["--seed", 7, "--end", 400, "--time-to-teleport", -1, "--tripinfo-output.write-undeparted", "true"]
    sumo_tools.run_tool("sumo", "-c", scenario.sumocfg, "--tripinfo-output", tmp_path / "plain.xml", *plain)
    rows = trips(tmp_path / "plain.xml")
    assert trips(tmp_path / "tripinfo.xml") == rows
    assert result["delay_s"] == pytest.approx(
        np.mean([float(row["timeLoss"]) + float(row["departDelay"]) for row in rows])
    )
    assert json.loads((tmp_path / "result.json").read_text()) == result
    assert result.keys() >= set(FIGURES)
    assert min(result[name] for name in ("fuel_kg", "bus_delay_s", "pedestrian_delay_s", "queue_mean", "stops")) > 0


def test_adaptive_gives_the_same_trips_on_both_backends(tmp_path):
    scenario = load("junction", {"end_s": 300, "sumo_options.step-length": 0.5})
    for backend in ("libsumo", "traci"):
        run_episode(scenario, "adaptive", 3, tmp_path / backend, backend)
    assert trips(tmp_path / "libsumo/tripinfo.xml") == trips(tmp_path / "traci/tripinfo.xml")


def test_delay_counts_vehicles_that_never_arrive_or_never_enter(crossroads, tmp_path):
    config = crossroads(
        NEVER_EAST, '<flow id="e" from="EC" to="CW" end="600" period="6"/>', options='<end value="600"/>'
    )
    result = run_episode(load(config), "shipped", 1, tmp_path / "out")
    assert (result["vehicles"], result["unfinished"], result["teleports"]) == (100, 100, 0)
    assert result["delay_s"] == pytest.approx(300, abs=5)
    late = run_episode(load(config, {"warmup_s": 300}), "shipped", 1, tmp_path / "out")
    assert (late["vehicles"], late["delay_s"]) == (50, 153)
    assert (
        run_episode(load(config, {"sumo_options.time-to-teleport": 60}), "shipped", 1, tmp_path / "out")["teleports"]
        > 0
    )


def test_a_scenario_with_no_end_runs_until_empty_or_an_hour_past_its_last_departure(crossroads, tmp_path):
    ends_s = [
        run_episode(
            load(crossroads(NEVER_EAST, f'<trip id="a" depart="50" {way}/>', options="")), "shipped", 1, tmp_path
        )["end_s"]
        for way in ('from="NC" to="CS"', 'from="EC" to="CW"')
    ]
    assert 70 < ends_s[0] < 100
    assert ends_s[1] == 3650


def test_nothing_is_written_into_the_users_folder(crossroads, tmp_path):
    outputs = '<summary-output value="summary.xml"/><tripinfo-output value="t.xml"/>'
    outputs += '<log value="log.txt"/><output-prefix value="x_"/>'
    config = crossroads(
        additional='<e1Detector id="d" lane="NC_0" pos="9" file="d.xml"/>', options=f'<end value="30"/>{outputs}'
    )
    before = set(config.parent.iterdir())
    run_episode(load(config), "adaptive", 1, tmp_path / "out")
    assert set(config.parent.iterdir()) == before
    assert {file.name for file in (tmp_path / "out/outputs").iterdir()} == {"summary.xml", "log.txt", "d.xml"}


@pytest.mark.parametrize("effect", [{"closed": True}, {"speed_m_s": 2}])
def test_an_incident_slows_traffic_while_it_lasts_and_loses_no_trip(crossroads, tmp_path, effect):
    config = crossroads(
        NEVER_EAST, '<flow id="n" from="NC" to="CS" end="400" period="10"/>', options='<end value="500"/>'
    )
    incident = {"lane": "CS_0", "begin_s": 100, "end_s": 200, **effect}
    result = run_episode(load(config, {"incidents": [incident]}), "shipped", 1, tmp_path / "out")
    duration_s = {row["id"]: float(row["duration"]) for row in trips(tmp_path / "out/tripinfo.xml")}
    assert (result["vehicles"], result["unfinished"]) == (40, 0)
    assert max(duration_s["n.2"], duration_s["n.38"]) < 45 < 70 < duration_s["n.11"]


def test_demand_scale_multiplies_the_trips(crossroads, tmp_path):
    config = crossroads(routes='<flow id="n" from="NC" to="CS" end="100" period="10"/>')
    assert run_episode(load(config, {"demand_scale": 2}), "shipped", 1, tmp_path / "out")["vehicles"] == 20


def test_signals_not_under_control_keep_their_own_program(tmp_path):
    def logs(agent, **keys):
        run_episode(load("corridor", {"end_s": 150, **keys}), agent, 1, tmp_path)
        return [
            (row.get("id"), row.get("time"), row.get("state"))
            for row in ET.parse(tmp_path / "signals.xml").iter("tlsState")
        ]

    own = logs("shipped")
    chosen = own[0][0]
    mixed = logs("random", signals=[chosen])
    assert [row for row in mixed if row[0] != chosen] == [row for row in own if row[0] != chosen]
    assert mixed != own


@pytest.mark.parametrize(
    "answer", [lambda: 1 / 0, lambda: None, lambda: [0.5], lambda: [9], lambda: [-1], lambda: [0, 0], lambda: "G"]
)
def test_an_agent_that_raises_or_talks_nonsense_fails_the_run(crossroads, tmp_path, answer):
    class Faulty(Agent):
        def act(self, observation):
            return [0] if observation.time_s < 10 else answer()

    with pytest.raises(SignalctlError, match=r"agent 'Faulty' .*at 10 s"):
        run_episode(load(crossroads()), Faulty, 1, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("backend", ["libsumo", "traci"])
@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ('<trip id="a" depart="0" from="NC" to="nowhere"/>', "nowhere"),
        ('<trip id="a" depart="0" from="NC" to="CS"/><trip id="b" depart="250" from="CS" to="NC"/>', "'b'"),
    ],
)
def test_a_bad_route_is_named(crossroads, tmp_path, routes, cause, backend):
    with pytest.raises(InputError, match=rf"routes\.xml.*{cause}"):
        run_episode(load(crossroads(routes=routes)), "adaptive", 1, tmp_path / "out", backend)
    assert not (tmp_path / "out").exists()


def test_a_scenario_that_turns_validation_off_is_not_validated(crossroads):
    config = crossroads(options='<end value="30"/>')
    routes = config.parent / "routes.xml"
    schema = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    schema += ' xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/routes_file.xsd"'
    routes.write_text(routes.read_text().replace("<routes", f"<routes {schema}").replace("<flow", '<flow own="1"'))
    with pytest.raises(InputError, match="'own' is not declared"):
        score(Site.of(load(config)), "shipped", 1)
    assert score(Site.of(load(config, {"sumo_options.xml-validation": "never"})), "shipped", 1)["vehicles"]
