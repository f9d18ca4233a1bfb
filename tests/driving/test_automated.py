import numpy as np
import pytest
from pytest import approx

from signalctl.driving.disturbance import drive_platoons
from signalctl.driving.events import Events, read_events
from signalctl.driving.motion import State
from signalctl.driving.platoon import Platoons
from signalctl.driving.rewards import Reward, efficiency, safety
from signalctl.driving.rollout import rollout, spacing_mse_m2


def steady(gap=15.0, speed=10.0, leader_speed=10.0):
    return Events(["a"], np.array([150]), State(*np.repeat([[gap], [speed], [leader_speed]], 150, axis=1)), None)


def test_reward_terms():
    assert efficiency(np.array([1.419, 0])) == approx([0.489, -1], abs=1e-3)
    assert safety(np.array([2, 5, np.inf, 0])) == approx(np.log([0.5, 1, 1, 0.0025]))


def test_rewards_differ_from_selfish_by_their_own_terms():
    platoons = Platoons(steady(), 1)
    platoons.restart(np.array([0]), np.array([0]), 0)
    selfish, md, emi = (Reward(name, (-0.3, 0.3)) for name in ("selfish", "md", "emi"))
    platoons.step(np.array([1.0]))
    assert emi(platoons) == selfish(platoons)
    assert selfish(platoons) - md(platoons) == approx(0.1 + abs(platoons.follower_acceleration))
    platoons.step(np.array([2.2]))
    assert selfish(platoons) - emi(platoons) == approx(0.2 - 0.04)
    platoons.follower.gap[:] = 50
    assert md(platoons) == selfish(platoons)


def test_figures_of_a_steady_drive():
    figures = drive_platoons(steady(), None, "idm").iloc[0]
    assert figures[["headway_s", "front_to_front_headway_s", "jerk_mps3"]].tolist() == approx([1.5, 1.95, 0])


def test_the_brake_holds_a_reckless_policy(recorded_data, reckless):
    assert not drive_platoons(read_events(recorded_data / "pairs-test.csv.gz"), reckless, "idm")["collided"].any()


def test_gymnasium_contract_and_episode_ends(train_events):
    pytest.importorskip("stable_baselines3")
    from gymnasium.utils.env_checker import check_env

    from signalctl.driving.env import ThreeCarEnv

    check_env(ThreeCarEnv(train_events), skip_render_check=True)
    env = ThreeCarEnv(steady())
    env.reset(seed=1)
    assert [env.step([0])[2:4] for _ in range(149)] == [(False, False)] * 148 + [(False, True)]
    doomed = ThreeCarEnv(steady(gap=0.5, leader_speed=0))
    doomed.reset(seed=1)
    _, reward, terminated, _, info = doomed.step([1])
    assert terminated and reward < -100 and info["emergency_brake"]


def test_ddpg_learns_to_follow(train_events, held_out):
    pytest.importorskip("stable_baselines3")
    from signalctl.driving.ddpg import Settings, train_policy

    selfish = train_policy(train_events, "selfish", "mixed", 1, Settings(updates=800, batch_size=64))
    figures = drive_platoons(held_out, selfish, "idm").mean()
    assert 1.1 < figures["headway_s"] < 1.9 and figures["emergency_brake_rate"] < 0.01
    imitator = train_policy(train_events, "imitation", "idm", 1, Settings(updates=800, batch_size=64))
    assert spacing_mse_m2(rollout(imitator, held_out.tracks()), held_out.tracks()).mean() < 30
