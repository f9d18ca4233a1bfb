"""No command loses a file that is not its own, or answers for another input than the one it was given."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import signalctl
from signalctl.driving import jobs
from signalctl.episode.run import run_episode
from signalctl.errors import InputError, SignalctlError
from signalctl.scenario.spec import load
from signalctl.study.study_file import read_study

SHORT = {"end_s": 20}


@pytest.mark.parametrize("name", ["signals.xml", "result.json"])
def test_a_run_refuses_a_folder_with_other_work(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        run_episode(load("junction", SHORT), "shipped", 1, tmp_path)
    with pytest.raises(InputError, match="is a file"):
        run_episode(load("junction", SHORT), "shipped", 1, tmp_path / name / "out")
    assert (tmp_path / name).read_text() == "mine"


def test_a_study_refuses_a_folder_with_the_users_tables(tmp_path):
    (tmp_path / "movements.csv").write_text("mine")
    with pytest.raises(InputError, match=r"movements\.csv: would be overwritten"):
        signalctl.compare("junction", "shipped", 1, out=tmp_path, overrides=SHORT, workers=1)
    assert [path.name for path in tmp_path.iterdir()] == ["movements.csv"]


def test_a_folder_may_have_a_comma_or_percent_sign_and_a_seed_may_come_from_numpy(crossroads, tmp_path):
    config = crossroads()
    odd = shutil.copytree(config.parent, tmp_path / "Austin, TX%20") / config.name
    here, there = (run_episode(load(path, SHORT), "adaptive", np.int64(2), tmp_path / "out") for path in (config, odd))
    assert here["delay_s"] == there["delay_s"]
    assert json.loads((tmp_path / "out" / "result.json").read_text())["seed"] == 2


def test_a_folder_that_is_named_like_something_built_in_is_never_mistaken(tmp_path, monkeypatch):
    for name in ("junction", "adaptive"):
        (tmp_path / name).mkdir()
    (tmp_path / "study.yaml").write_text("{scenarios: junction, agents: adaptive}")
    assert read_study(tmp_path / "study.yaml").agents == {"adaptive": "adaptive"}
    (tmp_path / "junction" / "scenario.yaml").write_text("{name: mine, sumocfg: x.sumocfg}")
    monkeypatch.chdir(tmp_path)
    assert load("./junction").name == "mine"
    with pytest.raises(InputError, match=r"both .* give \./junction"):
        load("junction")


def test_an_agent_that_exits_fails_the_run(tmp_path):
    def leave(*_):
        raise SystemExit

    with pytest.raises(SignalctlError, match="failed to start: SystemExit"):
        run_episode(load("junction", SHORT), leave, 1, tmp_path)


def test_a_file_that_an_agents_module_reads_on_import_counts_as_its_input(tmp_path, monkeypatch):
    source = "from signalctl.agents import Agent\nHOLD = int(open('hold.txt').read())\nclass Holds(Agent):\n"
    (tmp_path / "holding.py").write_text(
        source + "    def act(self, seen): return seen.phase * 0 + seen.tick // HOLD % 2"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    reused = []
    for hold in ("10", "10", "55"):
        (tmp_path / "hold.txt").write_text(hold)
        agent = __import__("holding").Holds
        results = signalctl.compare("junction", [agent], 1, out="out", overrides=SHORT, workers=1, reuse=True)
        reused.append(results.reused)
    assert reused == [0, 1, 0]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("run junction --end 20", "result.json"),
        ("compare junction --end 20 --workers 1", "summary.csv"),
        ("retime junction --end 20 --workers 1", "plan.add.xml"),
        ("train junction --end 20 --workers 1", "learning-curve.csv"),
        ("driving events sample", "pairs.csv"),
    ],
)
def test_each_command_refuses_to_replace_a_file_of_the_users(command, tmp_path, words, name):
    (tmp_path / name).write_text("mine")
    done = command(*words.split(), "--out", ".")
    assert done.returncode == 2 and f"your own version of {name}" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_fit_that_is_interrupted_while_it_is_scored_leaves_no_model(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    jobs.extract_events(Path("sample"), tmp_path, test_share=0.05)
    monkeypatch.setattr("signalctl.driving.plots.plot_trajectories", interrupt)
    monkeypatch.setattr(jobs, "calibrate", lambda formula, *_: formula())
    with pytest.raises(KeyboardInterrupt):
        jobs.fit(tmp_path / "pairs-test.csv", "idm", tmp_path / "driver")
    assert not list((tmp_path / "driver").glob("[!.]*"))
