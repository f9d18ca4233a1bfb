import numpy as np
import pytest
from pytest import approx

from signalctl.driving.classical import FORMULAS, FVDM, GHR, IDM, Gipps, SpeedMatching
from signalctl.driving.events import read_events
from signalctl.driving.motion import State, advance, time_to_collision_s, with_emergency_brake
from signalctl.driving.rollout import HISTORY_STEPS, rollout, spacing_mse_m2
from signalctl.driving.scores import following_figures


def state(gap, speed, leader_speed):
    return State(*np.array([[gap], [speed], [leader_speed]], float))


def test_a_step_clips_the_acceleration_and_follows_either_gap_rule():
    now, full = state(20, 10, 12), np.array([9.0])
    assert np.ravel(advance(now, full, np.array([12.0]))) == approx([20.185, 10.3, 12])
    assert advance(now, full, np.array([12.0]), trapezoid=False).gap == approx(20.17)
    assert advance(state(5, 0.1, 0), -full, np.zeros(1)).speed == 0


def test_time_to_collision_exists_only_while_closing():
    assert time_to_collision_s(state(20, 15, 10)) == 4
    assert time_to_collision_s(state(20, 10, 10)) == np.inf


def test_the_emergency_brake_acts_inside_the_stopping_distance():
    # 0.5 m + 12 x 0.2 + (144 - 36) / 6 = 20.9 m
    assert with_emergency_brake(state(20.8, 12, 6), np.ones(1), 0.2) == -3
    assert with_emergency_brake(state(21.0, 12, 6), np.ones(1), 0.2) == 1


def test_formulas_at_points_worked_on_paper():
    assert IDM(20, 1, 2, 1, 1).acceleration(state(24, 10, 10)) == approx(1 - 1 / 16 - 1 / 4)
    assert GHR(2, 1, 2).acceleration(state(10, 5, 8)) == approx(0.3)
    assert FVDM().acceleration(state(1.57 / 0.13, 5.75, 7.75)) == approx(0.41 + 1)
    assert Gipps(2, 3, 3, 20, 1, 1).acceleration(state(16, 10, 10)) == approx(0)


def test_the_rollout_never_sees_the_recorded_car_after_the_history(held_out):
    recorded = held_out.tracks()
    hidden = State(*map(np.copy, recorded))
    hidden.gap[HISTORY_STEPS:] = hidden.speed[HISTORY_STEPS:] = np.nan
    assert np.array_equal(rollout(IDM(), hidden), rollout(IDM(), recorded))


def test_a_crash_and_its_error_are_scored():
    recorded = State(*np.full((3, 150, 2), 10.0))
    driven = rollout(SpeedMatching(), recorded)
    driven.gap[:, 1] = -1
    figures = following_figures(["a", "b"], driven, recorded)
    assert (figures["collision_rate"], figures["spacing_mse_m2"]) == (0.5, 121 / 2)
    assert figures["min_ttc_median_s"] is None


@pytest.mark.parametrize(("name", "mse"), [("speed-matching", 6.11), ("idm", 15.12), ("fvdm", 22.20), ("gipps", 24.67)])
def test_scores_agree_with_an_independent_implementation(recorded_data, name, mse):
    recorded = read_events(recorded_data / "pairs-test.csv.gz").tracks()
    assert spacing_mse_m2(rollout(FORMULAS[name](), recorded), recorded).mean() == approx(mse, abs=0.005)
