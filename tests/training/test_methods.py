from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from signalctl.agents import find_agent
from signalctl.agents.policy import read_arrays
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import check, play, score
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.shield.shield import least_durations_s
from signalctl.training import train
from signalctl.training.episodes import Episodes
from signalctl.training.genetic import Genetic, GeneticSettings
from signalctl.training.learner import Rollouts
from signalctl.workers.pool import Workers

needs_torch = pytest.mark.skipif(not find_spec("stable_baselines3"), reason="needs the train extra")
QUICK = {"validation_seeds": 1, "test_seeds": 2, "workers": 1}


def delays(result):
    return [result["test"][name]["delay_s"] for name in ("trained", "start", "shipped")]


@pytest.mark.parametrize(
    ("method", "rounds", "options"),
    [
        ("genetic", 5, {"inputs": "schedule", "population": 6, "max_green_s": 60, "mutation_rate": 0.3}),
        ("q-learning", 10, {}),
        pytest.param("ppo", 12, {"learning_rate": 0.003}, marks=needs_torch),
        pytest.param("dqn", 4, {}, marks=needs_torch),
    ],
)
def test_each_learner_solves_the_toy_junction_and_can_go_on(toy, tmp_path, method, rounds, options):
    settings = QUICK | {"options": options, "seed": 3}  # With some seeds, an untrained network happens to do well.
    trained, start, shipped = delays(train(toy, method, tmp_path / "a", rounds=rounds, **settings))
    assert trained < 0.35 * shipped and trained < 0.7 * start

    resumed = train(toy, method, tmp_path / "a", rounds=rounds, **settings)
    assert delays(resumed) == [trained, start, shipped]
    onward = train(toy, method, tmp_path / "b", rounds=1, start_from=tmp_path / "a", **settings)
    assert delays(onward)[1] == trained


def test_neuroevolution_solves_the_toy_junction_from_nothing(toy, tmp_path, in_this_process):
    shipped_policy = find_agent("neuroevolution")
    replace(shipped_policy, arrays={name: 0 * a for name, a in shipped_policy.arrays.items()}).save(tmp_path / "blank")
    options = {"population": 8, "learning_rate": 1, "step_size": 3}
    result = train(toy, out=tmp_path / "a", rounds=9, options=options, start_from=tmp_path / "blank", **QUICK)
    trained, start, shipped = delays(result)
    assert trained < 0.35 * shipped < start


def test_the_shipped_scorer_was_evolved_on_generated_towns_and_beats_the_toy_program(toy):
    site = Site.of(toy)
    assert score(site, "neuroevolution", 1)["delay_s"] < 0.3 * score(site, "shipped", 1)["delay_s"]
    trained_on = find_agent("neuroevolution").training["scenarios"]
    assert all(scenario["generate"] for scenario in trained_on)


@needs_torch
def test_ppo_resumes_with_its_network_and_optimiser(toy, tmp_path):
    keywords = {"options": {"decisions": 16}, "validation_seeds": 1, "test_seeds": 0, "workers": 1}
    for rounds in (1, 2):
        train(toy, "ppo", tmp_path, rounds=rounds, **keywords)
        state, _ = read_arrays(tmp_path / "checkpoint.safetensors")
        assert state["optimiser/0/step"] == 40 * rounds  # ten epochs of four batches


def genetic(scenario, **settings):
    return Genetic(Rollouts(Episodes([scenario], 1), Workers(1)), GeneticSettings(**settings), None)


@pytest.mark.parametrize(("inputs", "per_loop"), [("current", 2), ("mean", 2), ("stacked", 10)])
def test_a_genetic_network_reads_every_loop_and_keeps_order_and_range(inputs, per_loop):
    scenario = load("junction", {"end_s": 400})
    policy, site, phases = genetic(scenario, inputs=inputs).policy(), Site.of(scenario), []
    assert policy.arrays["hidden"].shape == (16, per_loop * len(site.network.loops))
    with ControlLoop(site, 1, record=False) as loop:
        play(loop, policy, lambda: phases.append(int(loop.observation.phase[0])))
    changes, count = np.flatnonzero(np.diff(phases)) + 1, len(site.network.signals[0].phases)
    assert [phases[at] for at in changes] == [(n + 1) % count for n in range(len(changes))]
    assert len(set(np.diff(changes)[::count])) > 1, "one phase's duration follows the traffic"
    assert (np.diff(changes) >= least_durations_s(site.network.signals[0], 1)[1][phases][changes[:-1]]).all()


def test_elites_survive_and_replay_only_when_the_episodes_change(toy, in_this_process):
    learner = genetic(toy, inputs="schedule", population=4, elites=2, same_episodes=2)
    first, elites = learner.improve(), learner.genomes[:2].tolist()
    second = learner.improve()
    assert all(elite in learner.genomes.tolist() for elite in elites) and second["best"] <= first["best"]
    assert [first["steps"], second["steps"], learner.improve()["steps"]] == [1200, 600, 1200]


def test_each_fitness_counts_the_vehicles_that_never_got_in(toy):
    site = Site.of(load(toy, {"demand_scale": 3}))
    starved, served = (score(site, lambda *_, p=phase: Holds(p), 1) for phase in (0, 1))
    assert starved["vehicles"] == served["vehicles"]
    for fitness in ("travel-time", "depart-delay", "speed"):
        cost = genetic(toy, fitness=fitness).cost
        assert cost(starved) > 1.3 * cost(served)


class Holds:
    def __init__(self, phase):
        self.act = lambda _: [phase]


def test_a_policy_that_does_not_fit_is_refused_with_the_reason(toy, tmp_path):
    genetic(toy).policy().save(tmp_path)
    with pytest.raises(InputError, match=r"policy.safetensors does not fit: signals: it was trained without '"):
        check(load("corridor"), [str(tmp_path)])
    with pytest.raises(InputError, match="tied to one network"):
        train([toy, "junction"], "genetic", tmp_path / "both")
    assert not (tmp_path / "both").exists()


@needs_torch
def test_a_network_is_refused_at_a_larger_junction(toy, tmp_path):
    train(toy, "ppo", tmp_path, rounds=1, options={"decisions": 4}, validation_seeds=1, test_seeds=0)
    with pytest.raises(InputError, match=r"has 6 phases .* at most 2"):
        check(load("junction"), [str(tmp_path)])
