import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from signalctl.agents.policy import Policy, read_arrays
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import check, play, score
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.training import train
from signalctl.training.episodes import Episodes
from signalctl.training.exploring import Experience, cost_meter
from signalctl.training.learner import Rollouts
from signalctl.training.run import learner_of
from signalctl.workers.pool import Workers

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("in_this_process")

METHODS = ["idqn", "ippo", "mplight", "colight"]
QUICK = {"validation_seeds": 1, "test_seeds": 1, "workers": 1}


def learner(method, scenario):
    learner_class = learner_of(method)
    return learner_class(Rollouts(Episodes([scenario], 1), Workers(1)), learner_class.settings_class(), None)


def drawn(policy):
    """With random weights in every layer."""
    rng = np.random.default_rng(1)
    return replace(policy, arrays={k: rng.normal(0, 0.3, a.shape).astype("f4") for k, a in policy.arrays.items()})


@pytest.mark.parametrize("method", METHODS)
def test_each_solves_the_toy_junction(toy, tmp_path, method):
    test = train(toy, method, tmp_path / "a", rounds=10, **QUICK)["test"]
    trained, start, shipped = (test[name]["delay_s"] for name in ("trained", "start", "shipped"))
    assert trained < 0.35 * shipped and trained < 0.7 * start
    onward = train(toy, method, tmp_path / "b", rounds=1, start_from=tmp_path / "a", **QUICK)
    assert onward["test"]["start"]["delay_s"] == trained


@pytest.mark.parametrize(("method", "updates"), [("idqn", 30), ("ippo", 8)])
def test_a_run_resumes_with_its_weights_and_optimiser(toy, tmp_path, method, updates):
    for rounds in (1, 2):
        train(toy, method, tmp_path, rounds=rounds, **QUICK | {"test_seeds": 0})
        state, _ = read_arrays(tmp_path / "checkpoint.safetensors")
        assert state["adam/scores.out.weight/step"] == updates * rounds
    resumed = learner(method, toy)
    resumed.restore(state)
    assert all(np.array_equal(array, state[name]) for name, array in resumed.state().items())


@pytest.mark.parametrize("method", METHODS)
def test_each_learns_at_unlike_junctions_and_scores_alike_in_numpy_and_torch(method):
    scenario = load("random", {"generate.seed": 11, "end_s": 60, "sensing": "ideal"})
    trained = learner(method, scenario)
    assert np.isfinite(list(trained.improve().values())).all()
    policy = drawn(trained.policy())
    with ControlLoop(Site.of(scenario), 1, record=False) as loop:
        assert len(set(loop.network.spans["lanes"])) > 1
        play(loop, policy)
        assert loop.override_rate == 0
        agent = policy(loop.network, scenario, loop.agent_rng)
        states = agent.state(loop.observation)[None]
    weights, graph = ({name: torch.tensor(a) for name, a in arrays.items()} for arrays in (policy.arrays, agent.graph))
    scores = agent.scores(policy.arrays, agent.graph, states)
    assert scores == pytest.approx(agent.scores(weights, graph, torch.tensor(states)).numpy(), abs=1e-4)

    states[0, 0] += 1
    moved = (agent.scores(policy.arrays, agent.graph, states) != scores)[0].any(axis=1)
    listeners = (agent.graph["neighbours"] == 0).any(axis=1) if method == "colight" else np.arange(len(moved)) == 0
    assert moved.tolist() == listeners.tolist()


def test_targets_sum_the_next_rewards_and_stop_at_the_end_of_the_episode():
    from signalctl.training.deep_q import transitions_of

    rewards = np.array([[1], [2], [4]], np.float32)
    experience = Experience(np.zeros((4, 1, 1)), np.ones((4, 1, 2), bool), np.zeros((3, 1), int), rewards, {}, 5, {})
    transitions = transitions_of(experience, discount=0.5, n_steps=2)
    assert transitions.following.tolist() == [2, 2, 1, 0]
    assert transitions.returns[:3, 0].tolist() == [2, 4, 4]
    assert transitions.discounts[:3, 0].tolist() == [0.25, 0.25, 0.5]


def test_pressure_is_the_queue_less_those_downstream():
    with ControlLoop(Site.of(load("corridor", {"end_s": 200})), 1, record=False) as loop:
        while not loop.done:
            loop.step([1] * len(loop.network.signals))
        queue, pressure = cost_meter(loop, "queue")(), cost_meter(loop, "pressure")()
        assert queue.sum() == pytest.approx(loop.truth.halting().sum())
    assert (pressure <= queue).all() and pressure.sum() < queue.sum()


def test_a_u_turn_back_to_the_same_signal_takes_nothing_off_its_pressure(real_scenarios):
    with ControlLoop(Site.of(load(real_scenarios["cologne1"])), 1, record=False) as loop:
        for _ in range(60):
            loop.step([0])
        assert not loop.network.routes and cost_meter(loop, "pressure")() == cost_meter(loop, "queue")() > 0


def test_only_mplight_runs_on_any_network(toy, tmp_path):
    corridor = load("corridor", {"end_s": 60})
    with pytest.raises(InputError, match="does not fit: signals: it was trained without"):
        check(corridor, [learner("idqn", toy).policy()])
    with pytest.raises(InputError, match="it was trained for at most 2 and 2"):
        check(corridor, [learner("colight", toy).policy()])
    with pytest.raises(InputError, match="tied to one network"):
        train([toy, corridor], "ippo", tmp_path / "both")
    towns = load("random", {"end_s": 40})
    with pytest.raises(InputError, match="networks: a policy of colight is tied"):
        train(towns, "colight", tmp_path / "both", networks=2)
    assert not (tmp_path / "both").exists()
    train(towns, "mplight", tmp_path / "towns", networks=2, rounds=2, **QUICK | {"test_seeds": 0})
    assert score(Site.of(corridor), Policy.load(tmp_path / "towns"), 1)["steps"] == 60


def test_policies_and_their_exploration_need_no_torch():
    modules = ", ".join(f"signalctl.baselines.{method}" for method in METHODS)
    code = f"import sys, signalctl.training.exploring, {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
