"""What version 0.1 (commit befaa05) stored still opens and runs, and its folders are known as ours.

`stored/` was written by that version, from the crossing in `stored/city` and from generated trajectories. Pictures,
pages and event tables are cut short, some files are left out, and the paths of the machine are removed.
"""

import json
import shutil
from pathlib import Path

import pytest

import signalctl
from signalctl.driving import jobs
from signalctl.driving.store import load_model
from signalctl.episode.run import run_episode
from signalctl.errors import InputError
from signalctl.output import Kind, Output
from signalctl.scenario.spec import load
from signalctl.training import train

STORED = Path(__file__).parent / "stored"
CITY = "city/city.sumocfg"
SPACING_MSE_M2 = {
    "av": 0.74256,
    "ddpg": 1.4676,
    "fvdm": 0.47734,
    "ghr": 0.70574,
    "gipps": 0.38698,
    "idm": 0.11724,
    "lstm": 5.0682,
    "mlp": 5.1178,
}


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def test_a_scenario_with_every_key_runs_and_replaces_a_run():
    result = run_episode(load("scenario.yaml"), "adaptive", 1, Path("run"))
    assert (result["end_s"], result["violations"], result["rules"]["min_green_s"]) == (60, 0, 7)
    assert result["av_vehicles"] > 0 and json.loads(Path("run/result.json").read_text()) == result


@pytest.mark.parametrize("policy", sorted(path.name for path in (STORED / "policies").iterdir()))
def test_a_policy_runs_under_the_default_rules(policy):
    result = run_episode(load(CITY), f"policies/{policy}", 1, Path("out"))
    assert result["violations"] == 0 and result["vehicles"] > result["unfinished"]


@pytest.mark.parametrize("method", ["genetic", "q-learning"])
def test_training_goes_on_from_a_checkpoint(method):
    options, rounds = {"population": 4, "hidden": 4} if method == "genetic" else {}, []
    small = {"validation_seeds": 1, "test_seeds": 0, "workers": 1, "options": options}
    train(CITY, method, f"policies/{method}", rounds=2, progress=lambda row: rounds.append(row["round"]), **small)
    assert set(rounds) == {2}


def test_a_study_runs_again_in_its_folder():
    results = signalctl.batch("study.yaml", out="study", workers=1)
    assert results.runs.status.tolist() == ["ok", "ok"] and results.reused == 0
    assert "downtown" in Path("study/report.html").read_text()


@pytest.mark.parametrize("model", sorted(path.name for path in (STORED / "models").iterdir()))
def test_a_driving_model_drives_as_it_did(model):
    result = jobs.evaluate(Path("events/pairs-test.csv"), load_model(f"models/{model}"), Path("evaluation"))
    assert result["spacing_mse_m2"] == pytest.approx(SPACING_MSE_M2[model], rel=1e-3)


@pytest.mark.parametrize(
    ("folder", "kind"),
    [
        ("run", Kind.RUN),
        ("study", Kind.STUDY),
        ("retimed", Kind.RETIMING),
        ("policies/genetic", Kind.TRAINING),
        ("events", Kind.SPLIT_EVENTS),
        ("models/idm", Kind.DRIVING_MODEL),
        ("evaluation", Kind.EVALUATION),
        ("chat", Kind.CHAT),
    ],
)
def test_a_folder_is_known_for_what_it_is_and_a_users_file_in_it_is_not(folder, kind):
    root, apart = Path(folder), {".lock", "checkpoint.safetensors"}
    names = {path.relative_to(root).as_posix() for path in [*root.glob("*.*"), *root.glob("sheets/*")]} - apart
    assert {other for other in Kind if Output(root, other).ours()} == {kind}
    assert Output(root, kind).ours().keys() - apart == names
    (root / max(names)).write_text("mine")
    with pytest.raises(InputError, match="your own version"):
        Output(root, kind).check([max(names)])
