import csv
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from signalctl.agents import find_agent
from signalctl.agents.policy import Policy
from signalctl.agents.tmrl import INPUTS, Tmrl, current
from signalctl.agents.tmrl_network import LOCAL, SHARED
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import check
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.training import train
from signalctl.training.episodes import Episode, Episodes
from signalctl.training.learner import Rollouts
from signalctl.training.tmrl.batches import Chunk, clusters_of, collate
from signalctl.training.tmrl.experience import Job, Track, collect
from signalctl.training.tmrl.learner import TmrlSettings, TransferLearner, td_lambda_advantages
from signalctl.workers.pool import Workers

pytestmark = pytest.mark.usefixtures("in_this_process")
QUICK = {"validation_seeds": 1, "test_seeds": 2}
FROM_NOTHING = {"warm_start": False, "samples": 300, "batch": 128}


def learner_on(scenarios, start=None, networks=None, **options):
    return TransferLearner(Rollouts(Episodes(scenarios, 1, networks), Workers(1)), TmrlSettings(**options), start)


def scrambled(scenario, **options):
    learner = learner_on([scenario], **options)
    with torch.no_grad():
        for name in ("score", "local_score", "gate"):
            learner.model.w[name].normal_()
    return learner


def whole(track, junction=0, cluster=0):
    return collate([Chunk(track, np.arange(len(track.ticks)), junction, cluster)])


@pytest.mark.parametrize("options", [{}, {"transfer": False}, {"masks": False}])
def test_the_torch_free_policy_matches_the_torch_one(options):
    scenario = load("corridor", {"end_s": 150})
    learner, compared = scrambled(scenario, **options), 0
    with ControlLoop(Site.of(scenario), 1, record=False) as loop:
        network, seen = loop.network, loop.observation
        agent = Tmrl(network, scenario, loop.agent_rng, learner.policy())
        while not loop.done:
            scores, features = agent.scores(seen), agent.features
            for number in np.flatnonzero(features.deciding) if seen.tick % 5 == 0 else ():
                phases, span = network.phases_of(number), network.spans[number]
                service = features.service[span["first_service"] :][: span["phases"] * span["lanes"]]
                rows = {
                    "lanes": features.lanes[network.lanes_of(number)],
                    "service": service.reshape(span["phases"], span["lanes"], -1),
                    "phases": np.hstack([features.phases[phases], agent.hints[phases]]),
                    "allowed": seen.allowed[phases],
                }
                track = Track("", np.zeros(0), 1, np.zeros(1), np.zeros(0), {k: v[None] for k, v in rows.items()})
                expected = learner.model.phase_log_probabilities(whole(track, number), learner.settings.masks)
                assert np.exp(scores[phases]) == pytest.approx(expected.exp().detach().numpy()[0, 0], abs=1e-4)
                compared += 1
            loop.step(seen.best(scores))
    assert compared > 20


def test_permuting_lanes_leaves_the_scores_unchanged_and_phases_take_theirs_along():
    scenario = load("junction", {"end_s": 200})
    learner = scrambled(scenario)
    batch = whole(collect(Job(learner.policy(), Episode(scenario, 1), False, False, 1, 0, 0.98)).tracks[0])
    lanes, phases = torch.randperm(batch["lanes"].shape[2]), torch.randperm(batch["phases"].shape[2])
    shuffled = batch | {
        "lanes": batch["lanes"][:, :, lanes],
        "phases": batch["phases"][:, :, phases],
        "service": batch["service"][:, :, phases][:, :, :, lanes],
    }
    before, after = learner.model(batch), learner.model(shuffled)
    assert before.shared.std() > 0.1
    assert torch.allclose(before.shared[..., phases], after.shared, atol=1e-4)
    assert torch.allclose(before.local[..., phases], after.local, atol=1e-4)


def test_the_embedding_learns_to_separate_clusters(toy):
    scenarios = [toy, load("junction", {"end_s": 300})]
    learner = learner_on(scenarios, clusters=2, contrastive=1, samples=600, batch=128)
    episodes = [Episode(scenario, seed) for scenario in scenarios for seed in (1, 2)]
    tracks = [collect(Job(learner.policy(), episode, False, False, 1, 0, 0.98)).tracks[0] for episode in episodes]
    clusters = clusters_of(tracks, 2, np.random.default_rng(0))
    assert clusters[0] == clusters[1] != clusters[2] == clusters[3]

    def separation():
        first, second, other, _ = (learner.model(whole(track)).embedding[0].detach() for track in tracks)
        return float(torch.cdist(first, other).mean() / torch.cdist(first, second).mean())

    before = separation()
    for _ in range(8):
        learner.improve()
    assert separation() > max(2, 1.5 * before)


@pytest.mark.parametrize(
    ("end_s", "options"),
    [(300, {}), (300, {"transfer": False}), (1800, {"action": "split", "samples": 60, "batch": 32})],
)
def test_it_solves_the_toy_junction_from_nothing(toy, tmp_path, end_s, options):
    result = train(load(toy, {"end_s": end_s}), "tmrl", tmp_path, rounds=8, options=FROM_NOTHING | options, **QUICK)
    assert result["test"]["trained"]["delay_s"] < 0.5 * result["test"]["shipped"]["delay_s"]


def test_fine_tuning_moves_the_gate_and_the_local_policy_alone_and_resumes(toy):
    shipped = current(find_agent("tmrl"))
    learner = learner_on([toy], shipped, samples=300, batch=64)
    for _ in range(3):
        learner.improve()
    tuned = learner.policy()
    assert all((tuned.arrays[name] == shipped.arrays[name]).all() for name in SHARED)
    assert min(abs(tuned.arrays[name]).max() for name in ("gate", "local_score")) > 1e-3
    resumed = learner_on([toy], shipped, samples=300, batch=64)
    resumed.restore(learner.state())
    assert all((value == learner.state()[name]).all() for name, value in resumed.state().items())


def test_training_goes_on_from_the_state_that_the_first_release_stored(toy):
    stored = Policy.load(Path(__file__).parent.parent / "released/stored/policies/tmrl")
    state = {name: array[:1] if name in LOCAL else array for name, array in stored.arrays.items()}
    state |= {"adam/lane/exp_avg": state["lane"], "adam/lane/exp_avg_sq": state["lane"] ** 2}
    state |= {"adam/lane/step": np.float32(3), "multipliers": np.ones(2), "episodes_per_round": np.ones(1)}
    learner = learner_on([toy], samples=300, batch=64)
    learner.restore({name: np.asarray(array) for name, array in state.items()})
    lane, known = learner.policy().arrays["lane"], len(stored.layout["inputs"]["lane"])
    assert (lane[[*range(known), -1]] == stored.arrays["lane"]).all() and not lane[known:-1].any()
    assert learner.improve()["samples"] > 0


def test_messages_come_from_the_neighbours_unless_they_are_switched_off():
    scenario, heard = load("corridor", {"end_s": 200}), {}
    for messages in (True, False):
        job = Job(learner_on([scenario], messages=messages).policy(), Episode(scenario, 1), False, False, 1, 0, 0.98)
        rows = collect(job).tracks[2].rows["lanes"]
        heard[messages] = [rows[..., INPUTS["lane"].index(name)].any() for name in ("planned_30s", "opens_ahead")]
    assert heard == {True: [True, True], False: [False, False]}


def test_fine_tuning_never_hands_back_a_policy_that_validates_worse(toy, tmp_path):
    wrecking = {"learning_rate": 1, "samples": 300}
    result = train(toy, "tmrl", tmp_path, rounds=2, options=wrecking, start_from="tmrl", **QUICK)
    with (tmp_path / "learning-curve.csv").open() as curve:
        assert result["kept"]["validation"] <= float(next(csv.DictReader(curve))["validation"])


def test_the_multipliers_are_what_lowers_the_override_rate(toy):
    rates = {}
    for constraints in (True, False):
        learner = learner_on([toy], masks=False, constraints=constraints, **FROM_NOTHING)
        rates[constraints] = [learner.improve()["override_rate"] for _ in range(10)][-1]
    assert rates[True] < 0.05 < rates[False]


def test_td_lambda_discounts_by_the_seconds_between_decisions():
    track = Track("", np.zeros(0), 1, np.array([0, 1, 3]), np.array([-1.0, -2.0]), {})
    advantages = td_lambda_advantages(track, np.array([0.0, 0.0, 4.0]), discount=0.5, td_lambda=0.5)
    assert advantages == pytest.approx([-1 + 0.25 * -1, -2 + 0.25 * 4, 0])


def test_a_policy_with_no_shared_part_is_refused_elsewhere(toy):
    policy = replace(learner_on([toy], transfer=False).policy(), source="mine")
    with pytest.raises(InputError, match=r"mine does not fit.*never saw signal 'centre'"):
        check(load("junction"), [policy])


def test_the_shipped_policy_has_seen_only_generated_towns_and_runs_without_torch(tmp_path):
    assert all(scenario["generate"] for scenario in find_agent("tmrl").training["scenarios"])
    code = "import sys; sys.modules['torch'] = None; from signalctl.cli import main; main()"
    words = ["run", "junction", "--agent", "tmrl", "--end", "60", "--out", str(tmp_path)]
    assert subprocess.run([sys.executable, "-c", code, *words], check=False).returncode == 0
