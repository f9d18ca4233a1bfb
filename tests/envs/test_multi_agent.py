import copy
import gc
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

import gymnasium
import matplotlib
import torch
from pettingzoo.test import parallel_api_test
from stable_baselines3 import A2C, PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from signalctl.envs import SignalEnv, SignalVecEnv, as_agent, parallel_env, save_policy
from signalctl.episode.loop import FIRST_TRAINING_SEED, Site
from signalctl.episode.run import score
from signalctl.errors import InputError
from signalctl.scenario import spec
from signalctl.scenario.spec import load

DOCS = Path(__file__).parents[2] / "docs"
SEED = FIRST_TRAINING_SEED + 3
SHORT = {"end_s": 123}


@pytest.fixture(autouse=True)
def _free_libsumo():
    yield
    gc.collect()


def delay_s(agent, scenario="corridor", overrides=SHORT):
    return score(Site.of(load(scenario, overrides)), agent, SEED)["delay_s"]


def played_s(env, policy):
    observations, infos = env.reset(seed=SEED)
    while env.agents:
        observations, *_, infos = env.step(policy(observations))
    return infos[env.possible_agents[0]]["trips"]["delay_s"]


def example(page, monkeypatch):
    read_yaml = spec.read_yaml
    monkeypatch.setattr(spec, "read_yaml", lambda path: read_yaml(path) | SHORT)
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[-1]


def test_the_guides_graph_network_gives_the_same_trips_in_compare(monkeypatch):
    text, names = example("multi-agent.md", monkeypatch), {"__name__": "__main__"}
    assert len(text.splitlines()) < 60
    exec(text.replace("range(8)", "range(2)").replace(', "shipped"', ""), names)
    [run] = names["results"].runs.to_dict("records")
    for figure in ("delay_s", "travel_time_s", "stops", "vehicles", "unfinished"):
        assert run[figure] == names["trips"][figure]
    assert names["optimiser"].state, "it has trained"


def test_the_ported_sumo_rl_script_runs(monkeypatch, capsys):
    exec(example("sumo-rl.md", monkeypatch), {})
    assert float(capsys.readouterr().out) > 0


def test_adjacency_has_the_length_of_each_street():
    env = parallel_env("corridor")
    lengths_m, net = env.adjacency, env.simulation.site.network.net
    assert ((lengths_m > 0) == (abs(np.subtract.outer(range(5), range(5))) == 1)).all()
    apart_m = np.diff([net.getNode(id).getCoord()[0] for id in env.possible_agents])
    assert np.diag(lengths_m, 1) == pytest.approx(apart_m, abs=20)
    both = SignalVecEnv(["junction", "corridor"]).adjacency
    assert (both[1:, 1:] == lengths_m).all() and not both[0].any()


def test_signals_far_apart_on_one_street_are_neighbours():
    env = parallel_env("grid", overrides={"generate.rows": 1, "generate.columns": 2, "generate.spacing_m": 900})
    assert env.adjacency == pytest.approx(np.array([[0, 900], [900, 0]]), abs=20)


@pytest.mark.parametrize("pad", [False, True])
def test_dictionaries_hold_the_vectors_as_tables(pad):
    def after_a_while(observation):
        env = parallel_env("random", observation=observation, pad=pad, overrides=SHORT)
        env.reset(seed=1)
        for _ in range(12):
            seen, *_, infos = env.step(dict.fromkeys(env.agents, 1))
        assert all(env.observation_space(id).contains(own) for id, own in seen.items())
        assert env.state_space.contains(env.state())
        env.close()
        return seen, infos, env.state()

    (tables, infos, _), (vectors, _, state) = map(after_a_while, ("dict", "phases"))
    assert (state == np.concatenate(list(vectors.values()))).all()
    assert (len({own["service"].shape for own in tables.values()}) == 1) == pad
    for id, own in tables.items():
        assert (own["phases"].ravel() == vectors[id]).all()
        assert (own["action_mask"] == infos[id]["action_mask"]).all()
        assert (own["service"].any(axis=1) == own["phases"][:, 0]).all()


def own_parts(observation, network, signal):
    lanes = network.lanes_of(signal)
    return {"arrivals": observation.arrivals[lanes, :3], "phase": observation.phase[signal]}


def test_a_function_sees_in_a_run_what_it_saw_in_the_environment():
    def policy(observations):
        return {id: int(own["phase"][0] + own["arrivals"].sum()) % 2 for id, own in observations.items()}

    env = parallel_env("random", observation=own_parts, interval_s=7, overrides=SHORT)
    parallel_api_test(env, num_cycles=3)
    assert played_s(env, policy) == delay_s(as_agent(policy, env), "random")
    with pytest.raises(InputError, match="pad=True"):
        as_agent(torch.nn.Linear(1, 1), env)


def test_one_signals_function_leaves_the_others_to_their_agent():
    def policy(seen, action_mask):
        return int((seen[:, 5] * action_mask).argmax())

    env = SignalEnv("corridor", "C", others="max-pressure", observation="phase-matrix", overrides=SHORT)
    (seen, info), over = env.reset(seed=SEED), False
    while not over:
        seen, _, _, over, info = env.step(policy(seen, info["action_mask"]))
    assert info["trips"]["delay_s"] == delay_s(as_agent(policy, env))


def test_an_sb3_model_keeps_its_padding_its_scaling_and_its_weights():
    env = VecNormalize(SignalVecEnv(["junction", "corridor"], observation="dict", overrides=SHORT))
    model = A2C("MultiInputPolicy", env, seed=1).learn(30)
    for weights in model.policy.parameters():
        weights.data.normal_(0, 0.3)
    agent, env.training = as_agent(model), False
    env.seed(SEED - 1)
    seen, dones = env.reset(), [False]
    while not all(dones):
        seen, _, dones, infos = env.step(model.predict(seen, deterministic=True)[0])
    env.close()
    model.policy.action_net.weight.data.zero_()
    assert infos[-1]["trips"]["delay_s"] == delay_s(agent)


def test_a_model_that_cannot_act_as_it_did_is_refused():
    env = SignalVecEnv("corridor")
    with pytest.raises(InputError, match="a wrapper changed"):
        as_agent(PPO("MlpPolicy", VecFrameStack(env, 2)))
    with pytest.raises(InputError, match="does not fit: signal"):
        delay_s(as_agent(PPO("MlpPolicy", env)), "junction", SHORT | {"rules.combine_phases": True})
    with pytest.raises(InputError, match="give the signalctl environment"):
        as_agent(lambda seen: 0)


def test_a_reward_per_decision_is_reset_for_each_episode():
    class Elapsed:
        def reset(self, loop):
            self.time_s = loop.time_s - 100

        def __call__(self, loop):
            elapsed_s, self.time_s = loop.time_s - self.time_s, loop.time_s
            return [elapsed_s]

    with SignalEnv("junction", reward=Elapsed(), reward_per="decision", interval_s=12) as env:
        for _ in range(2):
            env.reset()
            assert [env.step(0)[1] for _ in range(2)] == [112, 12]


def test_a_running_environment_pickles_and_its_copy_renders_from_a_worker():
    env = parallel_env("corridor", pad=True, render_mode="rgb_array", overrides=SHORT)
    env.reset(seed=1)
    empty, frames = env.render(), []
    for own in (pickle.loads(pickle.dumps(env)), env):
        own.reset(seed=1)
        for _ in range(5):
            own.step(dict.fromkeys(own.agents, 0))
        frames.append(own.render())
        own.close()
    assert (empty.shape, empty.dtype) == ((544, 960, 3), np.uint8)
    assert (frames[0] == frames[1]).all() and (frames[0] != empty).any()
    assert copy.deepcopy(SignalVecEnv("corridor", copies=2)).num_envs == 10
    assert copy.deepcopy(SignalEnv("corridor", "B")).signal == "B"


def test_gymnasium_makes_it_by_id_and_shows_it_in_a_window():
    matplotlib.use("agg")
    from matplotlib import pyplot

    with gymnasium.make("signalctl.envs:signalctl/Signal-v0", scenario="corridor", render_mode="human") as env:
        env.reset()
        env.step(0)
        assert pyplot.gcf().axes[0].images[0].get_array().shape == (544, 960, 3)
    assert not pyplot.get_fignums()


def test_reset_lists_only_what_torchrl_can_take():
    env = parallel_env("junction")
    [info] = copy.deepcopy(env.reset()[1]).values()
    assert (list(info), info["phase"], info.get("time_s")) == (["action_mask"], 0, 0)


def test_a_saved_policy_replaces_only_a_saved_policy(tmp_path):
    model = PPO("MlpPolicy", SignalEnv("junction"))
    for _ in range(2):
        save_policy(model, tmp_path)
    (tmp_path / "policy.safetensors").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        save_policy(model, tmp_path)
    assert (tmp_path / "policy.safetensors").read_text() == "mine"
