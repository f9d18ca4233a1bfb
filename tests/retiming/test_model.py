import numpy as np
import pytest

from signalctl.episode.loop import Site
from signalctl.retiming.calibration import Calibration
from signalctl.retiming.model import Model
from signalctl.retiming.plan import Timing, present_timing
from signalctl.retiming.sequences import sequences_of
from signalctl.retiming.survey import Journey, Speeds, Survey, survey_of
from signalctl.retiming.traffic import Traffic
from signalctl.retiming.trial import Entry, run_trial
from signalctl.retiming.tuning import Tuner
from signalctl.scenario.spec import load

TWO_PHASES = [("GGgrrrGGgrrr", 27), ("yyyrrryyyrrr", 3), ("rrrGGgrrrGGg", 27), ("rrryyyrrryyy", 3)]
NORTH, EAST = ("NC", "CS"), ("EC", "CW")


def timed(scenario):
    network = Site.of(scenario).network
    sequences = [sequences_of(network, signal, False) for signal in network.signals]
    plan = tuple(present_timing(signal, own, 30) for signal, (own, *_) in zip(network.signals, sequences, strict=True))
    return network, sequences, plan


def hourly(north, east):
    return Survey(3600, {NORTH: north, EAST: east})


def test_a_survey_counts_vehicles_that_never_reach_the_line(crossroads):
    site = Site.of(load(crossroads(TWO_PHASES)))
    free_s = site.network.net.getEdge("NC").getLength() / 13.89 / 0.9
    journeys = [Journey(0, list(NORTH), [40, 60]), Journey(50, list(NORTH), []), Journey(80, ["CS"], [95])]
    journeys.append(Journey(99, list(NORTH), []))
    survey = survey_of(site, journeys, 100, Speeds())
    assert (survey.vehicles, survey.timed, survey.period_s) == ({NORTH: 3}, {NORTH: 2}, 99)
    assert survey.delay_s[NORTH] == pytest.approx(40 + 50 - 2 * free_s)


def test_delay_at_one_junction_is_near_the_hand_calculation(crossroads):
    network, _, plan = timed(load(crossroads(TWO_PHASES)))
    # 1905 veh/h for 26.7 s in 60 gives X = 0.59: 12.5 s uniform, 2.4 s random, and 4 s for the 75 % that stop.
    assert Traffic(Model(network, hourly(500, 500)), np.ones(2), plan).delay_s == pytest.approx([17.9] * 2, rel=0.05)


def test_green_goes_to_the_heavier_street_and_the_cycle_grows_with_demand(crossroads):
    network, sequences, _ = timed(load(crossroads(TWO_PHASES)))
    best = []
    for survey in (hourly(450, 150), hourly(1200, 400)):
        tuner = Tuner(Model(network, survey), sequences, 30)
        _, [timing] = min(tuner.at_cycle(cycle_s, np.ones(2)) for cycle_s in tuner.common_cycles_s())
        best.append(timing)
    light, heavy = best
    assert light.cycle_s <= 34 and 60 < heavy.cycle_s <= 120
    assert heavy.durations_s[0] / heavy.durations_s[2] == pytest.approx(3, rel=0.15)
    # Y = 1600 / 1905 and 6 s of changes: (1.5 x 6 + 5) / (1 - Y) = 88 s, shared 3 to 1.
    assert tuner.webster()[0].durations_s in [(62, 3, 20, 3), (61, 3, 21, 3)]


def test_calibration_finds_a_lane_that_discharges_slowly(crossroads):
    network, [[own]], _ = timed(load(crossroads(TWO_PHASES)))
    model = Model(network, hourly(500, 500))
    calibration = Calibration(model)
    for green_s in (27, 31, 35):
        plan, survey = (Timing(own, (green_s, 3, 54 - green_s, 3)),), hourly(500, 500)
        east_s, north_s = Traffic(model, np.array([1, 0.55]), plan).delay_s
        survey.timed |= survey.vehicles
        survey.delay_s |= {NORTH: 500 * north_s, EAST: 500 * east_s}
        calibration.add(plan, survey, 50)
    assert calibration.efficiency() == pytest.approx([1, 0.55], abs=0.05)


def test_the_model_tells_good_offsets_from_bad_and_sumo_gives_the_bad_up():
    scenario = load("corridor", {"end_s": 500})
    network, sequences, present = timed(scenario)
    model = Model(network, run_trial(scenario, Entry(present, 1)).survey)
    efficiency = np.ones(len(model.lanes))
    traffic = Traffic(model, efficiency, present)
    Tuner(model, sequences, 30).refine(traffic, [*range(5)] * 2)
    good = traffic.plan
    bad = tuple(timing.shifted(number % 2 * timing.cycle_s // 2) for number, timing in enumerate(good))
    assert Traffic(model, efficiency, bad).total() > 1.15 * traffic.total()

    leader = run_trial(scenario, Entry(good, 1))
    loser = run_trial(scenario, Entry(bad, 1, leader))
    assert loser.delay_s == np.inf and len(loser.spent_veh_s) < len(leader.spent_veh_s)
