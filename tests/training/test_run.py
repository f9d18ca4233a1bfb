import csv
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from signalctl.agents import find_agent
from signalctl.agents.policy import POLICY_FILE, Policy, read_arrays
from signalctl.episode.run import check
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.training import train
from signalctl.training.episodes import FIRST_TEST_SEED, FIRST_VALIDATION_SEED, Episode, Episodes, overall

pytestmark = pytest.mark.usefixtures("in_this_process")
SMALL = {"options": {"population": 4}, "validation_seeds": 1, "validation_share": 1, "test_seeds": 0}


def curve(folder):
    with (folder / "learning-curve.csv").open() as stream:
        return list(csv.DictReader(stream))


def test_training_validation_and_test_share_no_seed_and_no_network():
    episodes = Episodes([load("random")], seed=1, networks=50)
    training = [episodes.training(number) for number in range(200)]
    everything = [*training, *episodes.held_out(FIRST_VALIDATION_SEED, 20), *episodes.held_out(FIRST_TEST_SEED, 20)]
    assert len({episode.seed for episode in everything}) == 240
    assert len({episode.scenario.generate.seed for episode in everything}) == 90


def test_seeds_are_averaged_and_scenarios_multiplied():
    first, second = load("junction"), load("corridor")
    assert overall([Episode(first, 1), Episode(first, 2), Episode(second, 1)], [1, 7, 100]) == pytest.approx(20)


@pytest.mark.parametrize("method", ["neuroevolution", "genetic"])
def test_a_run_that_was_cut_short_ends_as_an_unbroken_one(toy, tmp_path, method):
    def interrupt(row):
        if row["round"] == 2:
            raise KeyboardInterrupt

    train(toy, method, tmp_path / "whole", rounds=3, **SMALL)
    with pytest.raises(KeyboardInterrupt):
        train(toy, method, tmp_path / "cut", rounds=3, progress=interrupt, **SMALL)
    rounds = []
    train(toy, method, tmp_path / "cut", rounds=3, progress=lambda row: rounds.append(row["round"]), **SMALL)
    assert rounds[0] >= 2
    for name in ("checkpoint.safetensors", POLICY_FILE):
        whole, cut = (read_arrays(tmp_path / folder / name)[0] for folder in ("whole", "cut"))
        np.testing.assert_equal(cut, whole)


def test_the_best_validated_policy_is_kept_and_logged(toy, tmp_path):
    result = train(toy, out=tmp_path, steps=3000, **SMALL)
    rows = curve(tmp_path)
    assert [row["steps"] for row in rows] == ["0", "1200", "2400", "3600"]
    best = min(rows, key=lambda row: float(row["validation"]))
    assert result["kept"] == Policy.load(tmp_path).training["kept"]
    assert (result["kept"]["round"], result["kept"]["validation"]) == (int(best["round"]), float(best["validation"]))
    assert (tmp_path / "learning-curve.png").read_bytes().startswith(b"\x89PNG")

    reader = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    events = reader.EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in events.Tensors("validation")] == [0, 1200, 2400, 3600]


def test_a_spent_time_budget_keeps_the_starting_policy(toy, tmp_path):
    assert train(toy, out=tmp_path, minutes=1e-6, **SMALL)["run"]["round"] == 0


def test_another_run_never_overwrites_a_policy(toy, tmp_path):
    def intrude(_):
        with pytest.raises(InputError, match="another training run"):
            train(toy, out=tmp_path, rounds=1, **SMALL)

    train(toy, out=tmp_path, rounds=1, progress=intrude, **SMALL)
    kept = (tmp_path / POLICY_FILE).read_bytes()
    with pytest.raises(InputError, match="differs in 'seed'"):
        train(toy, out=tmp_path, rounds=1, seed=2, **SMALL)
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(InputError, match="already holds a policy"):
        train(toy, out=tmp_path, rounds=1, **SMALL)
    assert (tmp_path / POLICY_FILE).read_bytes() == kept


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"method": "magic"}, "unknown method 'magic'"),
        ({"minutes": 0}, "minutes: must be above 0"),
        ({"options": {"populaton": 3}}, "unknown key 'populaton'.*it has population"),
        ({"method": "genetic", "options": {"population": 2}}, "elites must be fewer"),
        ({"method": "genetic", "start_from": "neuroevolution"}, "not a policy trained by genetic"),
        ({"networks": 5}, "`generate` key"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(toy, tmp_path, keywords, cause):
    with pytest.raises(InputError, match=cause):
        train(toy, out=tmp_path / "out", **keywords)
    assert not (tmp_path / "out").exists()


def test_faulty_policy_files_are_named_with_the_cause(toy, tmp_path):
    good = find_agent("neuroevolution")
    for change, cause in (
        ({"method": "magic"}, "method: magic"),
        ({"arrays": good.arrays | {"lane": good.arrays["lane"] * np.nan}}, "not finite"),
        ({"arrays": good.arrays | {"lane": good.arrays["lane"][:, 1:]}}, "no array 'lane' of shape"),
        ({"layout": {"inputs": good.layout["inputs"] | {"phase": ["age"]}}}, "does not fit: inputs: phase"),
    ):
        replace(good, **change).save(tmp_path)
        with pytest.raises(InputError, match=rf"policy\.safetensors.*{cause}"):
            check(toy, [str(tmp_path)])
    safetensors.numpy.save_file(good.arrays, tmp_path / POLICY_FILE, {"format_version": "2"})
    with pytest.raises(InputError, match="format version 2"):
        Policy.load(tmp_path)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(at=st.floats(0, 1), patch=st.binary(max_size=4), cut=st.booleans())
def test_a_corrupted_policy_file_loads_or_is_refused(tmp_path_factory, at, patch, cut):
    folder = tmp_path_factory.getbasetemp() / "corrupted"
    find_agent("neuroevolution").save(folder)
    content = (folder / POLICY_FILE).read_bytes()
    place = int(at * len(content))
    (folder / POLICY_FILE).write_bytes(content[:place] + patch + (b"" if cut else content[place + len(patch) :]))
    try:
        assert Policy.load(folder).method == "neuroevolution"
    except InputError as error:
        assert POLICY_FILE in str(error)


def test_the_command_trains_and_its_policy_runs_without_the_train_extra(toy, tmp_path):
    script = """
import sys
class Without:
    def find_spec(self, name, *_):
        if name in ("torch", "stable_baselines3", "gymnasium", "pettingzoo"):
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Without())
sys.modules["tensorboard"] = None
from signalctl.cli import app
scenario = sys.argv[1]
small = "--rounds 1 --option population=4 --validation-seeds 1 --test-seeds 1 --workers 1"
app(["train", scenario, "--out", "policy", *small.split()], standalone_mode=False)
app(["run", scenario, "--agent", "policy", "--out", "run"], standalone_mode=False)
"""
    done = subprocess.run([sys.executable, "-c", script, toy.sumocfg], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "round 1" in done.stderr and "own program" in done.stdout
    trained, ran = (json.loads((tmp_path / folder / "result.json").read_text()) for folder in ("policy", "run"))
    assert trained["test"]["trained"]["delays_s"] == [ran["delay_s"]] and ran["violations"] == 0


def test_a_finished_result_stands_until_further_training_has_finished(toy, tmp_path):
    def result():
        return [(tmp_path / name).read_bytes() for name in (POLICY_FILE, "result.json", "learning-curve.csv")]

    def interrupt_once_improved(_):
        if (tmp_path / "unfinished" / POLICY_FILE).exists():
            raise KeyboardInterrupt

    train(toy, "genetic", tmp_path, minutes=1e-6, **SMALL)
    before = result()
    with pytest.raises(KeyboardInterrupt):
        train(toy, "genetic", tmp_path, rounds=20, progress=interrupt_once_improved, **SMALL)
    assert result() == before
    best = Policy.load(tmp_path / "unfinished").training["kept"]
    assert train(toy, "genetic", tmp_path, rounds=best["round"], **SMALL)["kept"] == best
    assert Policy.load(tmp_path).training["kept"] == best and not (tmp_path / "unfinished").exists()
