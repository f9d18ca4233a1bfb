import xml.etree.ElementTree as ET

import numpy as np
import pytest

from signalctl.episode.run import run_episode
from signalctl.scenario.spec import load

NEVER_EAST = [("GGgrrrGGgrrr", 999)]


@pytest.fixture
def run(tmp_path):
    return lambda source, **keys: run_episode(load(source, keys), "shipped", 1, tmp_path / "out")


def rows(tmp_path, tag):
    return list(ET.parse(tmp_path / "out/tripinfo.xml").iter(tag))


def delay_s(trip):
    return float(trip.get("timeLoss")) + float(trip.get("departDelay"))


def test_pedestrians_still_waiting_count_their_delay_so_far(cases, run, tmp_path):
    links = len(next(ET.parse(cases / "junction/junction.net.xml").iter("phase")).get("state"))
    signal = next(ET.parse(cases / "junction/junction.net.xml").iter("tlLogic")).get("id")
    program = f'<tlLogic id="{signal}" programID="red" type="static"><phase duration="999" state="{"r" * links}"/>'
    (tmp_path / "red.xml").write_text(f"<additional>{program}</tlLogic></additional>")
    files = f"junction.add.xml,{tmp_path / 'red.xml'}"
    result = run(cases / "junction/base.sumocfg", end_s=300, sumo_options={"additional-files": files})
    walks = [walk for walk in rows(tmp_path, "walk") if walk.get("depart") != "-1"]
    standing_s = np.mean([float(walk.get("waitingTime")) for walk in walks])
    assert result["pedestrians"] == len(walks)
    assert result["pedestrian_delay_s"] == pytest.approx(standing_s, rel=0.3)
    assert standing_s > 30


@pytest.mark.parametrize("file", ["persons.xml", "NUL", "persons.csv"])
def test_pedestrians_in_a_file_of_their_own_count_alike(cases, run, file):
    config = cases / "junction/pinfo.sumocfg"
    config.write_text(config.read_text().replace("persons.xml", file))
    base, apart = (run(cases / f"junction/{name}.sumocfg", end_s=400) for name in ("base", "pinfo"))
    assert apart["pedestrian_delay_s"] == base["pedestrian_delay_s"] > 0
    assert apart["person_delay_s"] == base["person_delay_s"]


@pytest.mark.parametrize("given", [{}, {"car": 2, "bus": 60}])
def test_person_delay_weighs_vehicles_by_their_occupants_and_adds_pedestrians(run, tmp_path, given):
    result, occupants = run("junction", end_s=600, occupants=given), {"car": 1.2, "bus": 30} | given
    trips = rows(tmp_path, "tripinfo")
    weights = [occupants["bus" if trip.get("vType") == "bus" else "car"] for trip in trips]
    assert occupants["bus"] in weights
    expected_s = np.average(
        [*map(delay_s, trips), result["pedestrian_delay_s"]], weights=[*weights, result["pedestrians"]]
    )
    assert result["person_delay_s"] == pytest.approx(expected_s)


def test_a_vehicle_whose_trigger_has_not_come_is_not_due(cases, run, tmp_path):
    result = run(cases / "junction/trig.sumocfg")
    others_s = [delay_s(trip) for trip in rows(tmp_path, "tripinfo") if trip.get("id") != "parked"]
    assert (result["vehicles"], result["unfinished"]) == (20, 0)
    assert result["delay_s"] == pytest.approx(np.mean(others_s))


def test_a_triggered_vehicle_is_due_from_its_trigger(crossroads, run):
    routes = '<trip id="car" depart="triggered" from="NC" to="CS"/>'
    routes += '<person id="p" depart="200" departPos="0"><ride from="NC" to="CS" lines="car"/></person>'
    result = run(crossroads(NEVER_EAST, routes))
    assert (result["vehicles"], result["unfinished"]) == (1, 0)
    assert result["delay_s"] < 10


def test_a_vehicle_due_at_the_start_that_never_enters_is_charged_the_whole_run(crossroads, run):
    routes = '<trip id="a" depart="0" from="NC" to="CS"><stop lane="NC_0" endPos="6" duration="999"/></trip>'
    result = run(crossroads(NEVER_EAST, routes + '<trip id="b" depart="0" from="NC" to="CS"/>'))
    assert (result["vehicles"], result["delay_s"]) == (2, pytest.approx(150, abs=3))


def test_vehicles_that_a_calibrator_removes_are_counted_apart(cases, run, tmp_path):
    result, trips = run(cases / "config/cal.sumocfg"), rows(tmp_path, "tripinfo")
    assert result["removed"] == sum(trip.get("vaporized") == "calibrator" for trip in trips) > 50
    assert result["unfinished"] == sum(float(trip.get("arrival")) < 0 for trip in trips)
    assert result["vehicles"] == len(trips) - result["removed"]


@pytest.mark.parametrize("step_s", [1, 0.5])
def test_slow_driving_past_an_incident_is_delay(crossroads, run, step_s):
    config = crossroads(NEVER_EAST, '<flow id="n" from="NC" to="CS" end="150" period="15"/>')
    options = {"step-length": step_s}
    usual = run(config, sumo_options=options)
    slowed = run(config, sumo_options=options, incidents=[{"edge": "CS", "speed_m_s": 2, "end_s": 200}])
    longer_s = slowed["travel_time_s"] - usual["travel_time_s"]
    assert longer_s > 60
    assert slowed["delay_s"] - usual["delay_s"] == pytest.approx(longer_s, abs=2)
