"""Details of real runs on one crossroads, against figures that can be worked out by hand."""

from math import sqrt

import pytest

from signalctl.episode.details.file import Details
from signalctl.episode.run import run_episode
from signalctl.report.tables import places
from signalctl.scenario.spec import load

CYCLE_S, GREEN_S = 60, 26
TWO_PHASES = [
    *(("GGgrrrGGgrrr", GREEN_S), ("yyyrrryyyrrr", 3), ("r" * 12, 1)),
    *(("rrrGGgrrrGGg", GREEN_S), ("rrryyyrrryyy", 3), ("r" * 12, 1)),
]
EAST_ALWAYS_GREEN = [("rrrGGgrrrGGg", 1000)]


def flow(source, target, per_hour):
    way = f'id="{source}{target}" from="{source}C" to="C{target}"'
    return f'<flow {way} end="9000" period="exp({per_hour / 3600})" departSpeed="max"/>'


@pytest.fixture
def record(crossroads, tmp_path):
    """The run's result, and its measures by `bound turn`."""

    def run(program, routes, end_s, additional="", agent="shipped", **keys):
        scenario = load(crossroads(program, routes, additional), {"end_s": end_s, **keys})
        result = run_episode(scenario, agent, 1, tmp_path / "run", details=True)
        table = places(Details.load(tmp_path / "run" / "details.npz"))
        return result, table.set_index((table.bound + " " + table.turn).str.strip().replace("", "junction"))

    return run


def hcm_delay_s(volume_veh_h, hours=1, saturation_veh_h=1900):
    """Uniform plus incremental delay of an isolated, pretimed lane (k = 0.5, I = 1)."""
    green = GREEN_S / CYCLE_S
    capacity_veh_h = saturation_veh_h * green
    x = volume_veh_h / capacity_veh_h
    uniform_s = 0.5 * CYCLE_S * (1 - green) ** 2 / (1 - x * green)
    return uniform_s + 900 * hours * (x - 1 + sqrt((x - 1) ** 2 + 4 * x / (capacity_veh_h * hours)))


def test_control_delay_at_moderate_load_agrees_with_the_hcm_formula(record):
    routes = "".join(flow(source, target, 500) for source, target in ("NS", "SN", "EW", "WE"))
    _, measures = record(TWO_PHASES, routes, 3900, warmup_s=300)
    junction = measures.loc["junction"]
    assert junction.control_delay_s == pytest.approx(hcm_delay_s(junction.volume_veh_h / 4), rel=0.15)
    assert junction.level_of_service == "B"
    assert junction.volume_veh_h == pytest.approx(2000, rel=0.05)
    assert junction.arrivals_on_green_percent == pytest.approx(100 * GREEN_S / CYCLE_S, abs=4)


def test_an_overloaded_lane_fails_its_splits_and_shows_its_true_load(record):
    _, measures = record(TWO_PHASES, flow("N", "S", 1200) + flow("E", "W", 100), 1200, warmup_s=120)
    jammed, quiet = measures.loc["SB through"], measures.loc["WB through"]
    assert jammed.volume_to_capacity == pytest.approx(1200 / jammed.volume_veh_h, rel=0.12)
    assert jammed.split_failures_percent > 80
    assert quiet.split_failures_percent == 0
    assert jammed.level_of_service == "F"


def test_vehicles_that_never_get_through_or_in_still_count(record):
    routes = '<flow id="n" from="NC" to="CS" end="300" period="5"/>'
    result, measures = record(EAST_ALWAYS_GREEN, routes, 300)
    starved = measures.loc["SB through"]
    assert starved.volume_veh_h == 0
    assert starved.control_delay_s == pytest.approx(result["delay_s"], rel=0.03)
    assert starved.queue_p95_veh == pytest.approx(57, abs=3)  # the street holds only 26
    assert starved.queue_p95_m == pytest.approx(60 * 7.5, rel=0.05)


def test_a_planned_stop_is_neither_delay_nor_queue(record):
    routes = '<trip id="bus" depart="0" from="EC" to="CW"><stop lane="EC_0" endPos="150" duration="60"/></trip>'
    _, measures = record(EAST_ALWAYS_GREEN, routes, 120)
    assert measures.control_delay_s["WB through"] < 10
    assert measures.queue_p95_veh["WB through"] == 0


def test_a_rerouted_vehicle_counts_for_the_turn_that_it_takes(record):
    rerouter = '<rerouter id="r" edges="EC"><interval><destProbReroute id="CN"/></interval></rerouter>'
    routes = '<flow id="e" from="EC" to="CW" end="50" number="5"/>'
    _, measures = record(EAST_ALWAYS_GREEN, routes, 100, rerouter, **{"sumo_options.step-length": 0.25})
    assert measures.volume_veh_h[["WB left", "WB through", "WB right"]].tolist() == [0, 0, 5 * 36]


@pytest.mark.parametrize("agent", ["shipped", "adaptive"])
def test_recording_leaves_the_trips_as_they_are(agent, tmp_path):
    def trips(details):
        run_episode(load("corridor", {"end_s": 150}), agent, 1, tmp_path / str(details), details=details)
        assert (tmp_path / str(details) / "details.npz").exists() == details
        return (tmp_path / str(details) / "tripinfo.xml").read_text().partition("<tripinfos")[2]

    assert trips(True) == trips(False) != ""
