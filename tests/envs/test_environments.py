import gc
import warnings

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test
from stable_baselines3 import DQN, PPO
from stable_baselines3.common import env_checker

from signalctl.agents import Agent
from signalctl.agents.policy import Policy
from signalctl.envs import SignalEnv, SignalVecEnv, parallel_env, save_policy
from signalctl.episode.loop import FIRST_TRAINING_SEED, Site
from signalctl.episode.run import run_episode
from signalctl.errors import InputError, SignalctlError
from signalctl.scenario.spec import load
from signalctl.simulator.simulator import Simulator

SEED = FIRST_TRAINING_SEED + 3
SHORT = {"end_s": 60}
LONGER = {"end_s": 203}  # no multiple of the interval
TRIP_FIGURES = ("delay_s", "person_delay_s", "travel_time_s", "stops", "vehicles", "unfinished")


@pytest.fixture(autouse=True)
def _free_libsumo():
    yield
    if not Simulator.libsumo_is_free():
        gc.collect()
    assert Simulator.libsumo_is_free()


def scripted(decision, signal, phases):
    return int((decision // 3 + signal) % phases)


class Scripted(Agent):
    def act(self, observation):
        return [scripted(observation.tick // 5, n, len(s.phases)) for n, s in enumerate(self.network.signals)]


def trips(figures):
    return {name: figures[name] for name in TRIP_FIGURES}


def finish(env, choose, seed=SEED):
    """The rewards and infos of one episode of a Gymnasium environment."""
    observation, _ = env.reset(seed=seed)
    rewards, infos, truncated = [], [], False
    while not truncated:
        observation, reward, terminated, truncated, info = env.step(choose(len(infos), observation))
        assert not terminated
        rewards.append(reward)
        infos.append(info)
    return rewards, infos


@pytest.fixture(scope="module")
def through_run(tmp_path_factory):
    return trips(run_episode(load("corridor", LONGER), Scripted, SEED, tmp_path_factory.mktemp("run")))


@pytest.mark.parametrize("options", [{}, {"action": "split", "observation": "lanes", "reward": "queue"}])
def test_the_libraries_own_checkers_pass(options):
    options = options | {"overrides": {"end_s": 200 if options else 30}}
    with warnings.catch_warnings(action="error"), SignalEnv("junction", **options) as env:
        check_env(env, skip_render_check=True)
        env_checker.check_env(env)
    with warnings.catch_warnings(action="error"):
        parallel_api_test(everywhere := parallel_env("corridor", **options))
    everywhere.close()


def test_two_open_environments_repeat_each_other():
    parallel_seed_test(lambda: parallel_env("corridor", overrides=SHORT))


def test_pettingzoo_gives_the_trips_of_run(through_run):
    env, decision = parallel_env("corridor", overrides=LONGER), 0
    env.reset(seed=SEED)
    while env.agents:
        actions = {id: scripted(decision, n, env.action_space(id).n) for n, id in enumerate(env.agents)}
        *_, truncations, infos = env.step(actions)
        decision += 1
    assert all(truncations.values())
    assert trips(infos[env.possible_agents[0]]["trips"]) == through_run


def test_gymnasium_gives_the_trips_of_run(through_run):
    second = parallel_env("corridor").possible_agents[1]
    env = SignalEnv("corridor", second, others=Scripted, overrides=LONGER)
    _, infos = finish(env, lambda decision, _: scripted(decision, 1, env.action_space.n))
    assert trips(infos[-1]["trips"]) == through_run
    assert trips(finish(env, lambda *_: 0)[1][-1]["trips"]) != through_run


def test_other_signals_keep_their_programs(tmp_path):
    env = SignalEnv("corridor", overrides=LONGER)
    _, infos = finish(env, lambda decision, _: scripted(decision, 0, env.action_space.n))
    alone = load("corridor", LONGER | {"signals": [env.signal]})
    assert trips(infos[-1]["trips"]) == trips(run_episode(alone, Scripted, SEED, tmp_path))


def test_the_vector_environment_pads_restarts_and_gives_the_trips_of_run(through_run):
    env = SignalVecEnv(["corridor", "junction"], overrides=LONGER)
    counts = np.concatenate([simulation.phase_counts for simulation in env.simulations])
    assert len(set(counts)) > 1
    env.seed(3)
    observations = env.reset()
    for row, mask, count in zip(observations, env.env_method("action_masks"), counts, strict=True):
        assert row.reshape(counts.max(), -1).any(axis=1).sum() == count
        assert not mask[count:].any()
    for decision in range(41):
        _, _, dones, infos = env.step(np.array([scripted(decision, n, count) for n, count in enumerate(counts)]))
    assert dones.all() and all(info["TimeLimit.truncated"] for info in infos)
    assert trips(infos[0]["trips"]) == through_run
    assert infos[-1]["trips"]["seed"] == SEED + 1
    for _ in range(3):
        *_, infos = env.step(np.full(env.num_envs, counts.max() - 1))
    assert infos[counts.argmin()]["phase"] == 0 and infos[0]["time_s"] == 15
    env.close()


def test_each_episode_has_a_new_seed_and_the_series_repeats():
    env = SignalEnv("junction", overrides={"end_s": 5})

    def seeds():
        return [finish(env, lambda *_: 0, seed)[1][-1]["trips"]["seed"] for seed in (7, None, None)]

    first, *later = seeds()
    assert first == 7 and min(later) >= FIRST_TRAINING_SEED and later[0] != later[1]
    assert seeds() == [first, *later]


def test_a_learners_seed_is_not_one_that_compare_uses():
    env, seeds = SignalVecEnv("junction", overrides={"end_s": 10}), []

    def note(local, _):
        seeds.extend(info["trips"]["seed"] for info in local["infos"] if "trips" in info)
        return True

    PPO("MlpPolicy", env, n_steps=4, batch_size=4, n_epochs=1, seed=1).learn(4, note)
    env.close()
    assert len(set(seeds)) == 2 and min(seeds) >= FIRST_TRAINING_SEED


@pytest.mark.parametrize("combined", [False, True])
def test_the_scenario_decides_the_phases(combined):
    overrides = {"rules.combine_phases": combined}
    counts = [len(signal.phases) for signal in Site.of(load("junction", overrides)).network.signals]
    assert [SignalEnv("junction", overrides=overrides).action_space.n] == counts
    assert [space.n for space in parallel_env("junction", overrides=overrides).action_spaces.values()] == counts
    assert [SignalVecEnv("junction", overrides=overrides).action_space.n] == counts


def test_writing_to_what_an_environment_hands_out_changes_nothing():
    def episode(spoil):
        def reward(loop):
            assert not hasattr(loop, "shield") and not hasattr(loop, "sensors")
            return [0.0]

        with SignalEnv("junction", overrides=LONGER, reward=reward) as env:
            (observation, info), truncated, seen = env.reset(seed=1), False, []
            while not truncated:
                seen.append(observation.tolist())
                for array in (observation, info["action_mask"], env.action_masks()) * spoil:
                    array[:] = 1
                seen.append(env.action_masks().tolist())
                observation, _, _, truncated, info = env.step(len(seen) // 4 % 2)
        return seen, info["trips"]

    assert episode(spoil=True) == episode(spoil=False)


def test_info_shows_masks_overrides_and_costs(crossroads):
    env = SignalEnv(crossroads(), interval_s=2, overrides={"end_s": 150, "rules.min_green_s": 20})
    _, infos = finish(env, lambda decision, _: 0 if decision else env.action_space.n // 2)
    assert infos[0]["action_mask"].tolist() == [1] + [0] * (env.action_space.n - 1)
    free_at_s = next(info["time_s"] for info in infos if info["action_mask"][env.action_space.n // 2])
    assert 20 <= infos[0]["costs"]["min_green_s"] in (free_at_s, free_at_s - 1)
    assert sum(infos[0]["overrides"].values()) == 2 and infos[0]["phase"] == 0
    assert not any(infos[1]["overrides"].values())
    assert sum(info["costs"]["max_cycle_s"] for info in infos) > 0


def test_a_split_shares_out_the_cycle_and_costs_what_it_cuts():
    seen = []
    env = SignalEnv(
        "junction",
        action="split",
        overrides={"end_s": 270},
        reward=lambda loop: seen.append(loop.observation.phase[0]) or 0,
    )
    lopsided = np.full(env.action_space.shape, -1.0)
    lopsided[1] = 1
    _, infos = finish(env, lambda decision, _: lopsided * (decision == 2))
    assert [info["time_s"] for info in infos] == [90, 180, 270]
    assert seen[36:].count(1) > seen[18:36].count(1)
    assert infos[2]["costs"]["min_green_s"] > infos[1]["costs"]["min_green_s"]


def test_rewards_add_up_to_about_the_delay():
    rewards, infos = finish(SignalEnv("junction", overrides={"end_s": 400}), lambda decision, _: decision // 6 % 2)
    figures = infos[-1]["trips"]
    assert -100 * sum(rewards) == pytest.approx(figures["delay_s"] * figures["vehicles"], rel=0.1)


def test_observations_and_rewards_of_ones_own():
    def clock(observation, network, signal):
        return [observation.time_s, observation.queue[network.lanes_of(signal)].sum()]

    with SignalEnv("junction", observation=clock, reward=lambda loop: [2.0], interval_s=7) as env:
        assert env.observation_space.shape == env.reset()[0].shape == (2,)
        observation, reward, *_ = env.step(0)
    assert (observation[0], reward) == (7, 14)


def test_mistakes_are_named():
    for keywords, cause in (
        ({"signal": "nowhere"}, "no signal 'nowhere'"),
        ({"intervall_s": 3}, "unknown key 'intervall_s'"),
        ({"reward": "joy"}, "reward"),
        ({"action": "split", "interval_s": 500}, "needs a cycle"),
    ):
        with pytest.raises(InputError, match=cause):
            SignalEnv("junction", **keywords)
    with SignalEnv("junction") as env:
        with pytest.raises(SignalctlError, match="reset"):
            env.step(0)
        env.reset()
        for action in (-1, 99, 0.5, [0, 1]):
            with pytest.raises(ValueError, match="expected a phase"):
                env.step(action)
        assert env.step(0)[-1]["time_s"] == 5


@pytest.mark.parametrize(("algorithm", "options"), [(PPO, {"action": "split"}), (DQN, {"observation": "lanes"})])
def test_a_saved_model_acts_in_run_as_it_does_in_its_environment(algorithm, options, tmp_path):
    env = SignalEnv("junction", overrides=LONGER, **options)
    model = algorithm("MlpPolicy", env, seed=1)
    for weights in model.policy.parameters():
        weights.data.normal_(0, 0.3)
    _, infos = finish(env, lambda _, observation: model.predict(observation, deterministic=True)[0])
    save_policy(model, tmp_path / "policy")
    result = run_episode(load("junction", LONGER), str(tmp_path / "policy"), SEED, tmp_path / "run")
    assert trips(result) == trips(infos[-1]["trips"])
    assert Policy.load(tmp_path / "policy").method == algorithm.__name__.lower()
