"""Whole studies on real SUMO, with very short episodes."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import signalctl
from signalctl.errors import InputError
from signalctl.output import Kind, Output
from signalctl.scenario.spec import load
from signalctl.study.engine import Progress, run_study
from signalctl.study.plan import Case, Study
from signalctl.study.store import Store

AGENT = """
import os, signal, time
from pathlib import Path
from signalctl.agents import Agent

class FromFile(Agent):
    def act(self, observation):
        return [int(Path("phase.txt").read_text())]

class Crashes(Agent):
    def act(self, observation):
        if observation.tick == 5:
            os.kill(os.getpid(), signal.SIGSEGV)
        return [0]

class Waits(Agent):
    def act(self, observation):
        while observation.tick == 5 and Path("hold").exists():
            print("holding")
            time.sleep(0.1)
        return [0]
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copytree(load("junction").sumocfg.parent, tmp_path / "net")
    (tmp_path / "mine.py").write_text(AGENT)
    monkeypatch.chdir(tmp_path)


def compare(agents, seeds, scenario="net/junction.sumocfg", reuse=True):
    return signalctl.compare(scenario, agents, seeds, out="out", overrides={"end_s": 60}, workers=1, reuse=reuse)


def command(*arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "signalctl", *arguments, "--end", "60", "--out", "out", "--workers", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def append(name, text):
    Path(name).write_text(Path(name).read_text() + text)


def test_runs_are_reused_only_while_all_they_depend_on_is_unchanged():
    agents = ["shipped", "mine:FromFile"]
    Path("phase.txt").write_text("0")
    first = compare(agents, 1)
    assert first.folders.map(lambda folder: (folder / "tripinfo.xml").exists()).tolist() == [True, True]
    assert compare(agents, 2).reused == 2

    Path("phase.txt").write_text("2")
    changed = compare(agents, 1)
    assert changed.reused == 1
    assert changed.runs.delay_s[1] != first.runs.delay_s[1]

    append("mine.py", "# edited")
    assert compare(agents, 1).reused == 1
    append("net/junction.net.xml", "<!-- edited -->")
    assert compare(agents, 1).reused == 0


def test_a_users_agent_runs_again_unless_reuse_is_asked_for(cases, monkeypatch):
    monkeypatch.chdir(cases / "config")
    agents = ["shipped", "latest:Env"]
    monkeypatch.setenv("GREEN", "10")
    first = compare(agents, 1, "vss.sumocfg", reuse=False)
    monkeypatch.setenv("GREEN", "50")
    second = compare(agents, 1, "vss.sumocfg", reuse=False)
    assert second.reused == 1 and second.runs.delay_s[1] != first.runs.delay_s[1]
    asked = compare(agents, 1, "vss.sumocfg")
    assert asked.reused == 2 and asked.runs.delay_s[1] == second.runs.delay_s[1]
    append("steps.xml", "<!-- edited -->")
    assert compare("shipped", 1, "vss.sumocfg").reused == 0


def test_an_interrupted_study_keeps_the_earlier_tables_and_is_then_finished():
    class Interrupts(Progress):
        def ended(self, label, error):
            raise KeyboardInterrupt

    Path("phase.txt").write_text("0")
    study = Study([Case(load("junction", {"end_s": 20}))], {"mine": "mine:FromFile"}, [1, 2])
    run_study(study, Path("out"), 1)
    before = Path("out/runs.csv").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        run_study(study, Path("out"), 1, progress=Interrupts())
    assert Path("out/runs.csv").read_bytes() == before
    assert run_study(study, Path("out"), 1).reused == 1


def test_a_crashing_agent_is_listed_and_costs_only_its_own_runs():
    study = "scenarios: [junction]\nagents: [shipped, 'mine:Crashes']\nseeds: 1\nsweep: {demand_scale: [2]}"
    Path("study.yaml").write_text(study)
    process = command("batch", "study.yaml", "--json")
    summary = json.loads(process.communicate()[0])
    assert (process.returncode, summary["runs"], summary["failed"]) == (1, 2, 1)
    assert summary["failures"][0]["error"] == "its process died (Segmentation fault), after 3 attempts"
    runs = pd.read_csv("out/runs.csv")
    assert runs[["demand_scale", "agent", "status"]].to_numpy().tolist() == [
        [2, "shipped", "ok"],
        [2, "mine:Crashes", "failed"],
    ]


def test_a_second_study_waits_and_takes_over_from_a_terminated_one():
    Path("hold").touch()
    arguments = ("compare", "junction", "--agents", "shipped,mine:Waits", "--seeds", "1")
    first = command(*arguments)
    seen = ""
    while not ("holding" in seen and "done" in seen):
        seen += next(first.stderr)
    second = command(*arguments)
    assert "Waiting for another study" in next(second.stderr)
    assert len(list(Path("out").rglob("result.json"))) == 1
    first.terminate()
    assert "interrupted" in first.communicate(timeout=60)[1]  # The pipe stays open while any worker lives.
    assert first.returncode == 128 + signal.SIGTERM
    Path("hold").unlink()
    assert "1 reused" in next(second.stderr)
    assert "one seed cannot show" in second.communicate()[0]
    assert second.returncode == 0


def test_a_script_needs_no_guard_and_may_define_its_agent():
    script = """
import json, signalctl
from signalctl.agents import Agent

class First(Agent):
    def act(self, observation):
        return [PHASE]

PHASE = 0
options = dict(overrides={"end_s": 60})
alone = signalctl.run("junction", First, seed=2, **options)
before = signalctl.compare("junction", First, [2], out="out", **options)
PHASE = 1
after = signalctl.compare("junction", First, [2], out="out", **options)
print(json.dumps([alone["override_rate"], before.runs.override_rate[0], after.runs.override_rate[0]]))
"""
    # With -c there is no source file, as in a notebook.
    alone, before, after = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert alone == before != after


def test_a_route_that_sumo_refuses_is_bad_input_and_leaves_no_result():
    Path("net/junction.rou.xml").write_text('<routes><trip id="t" depart="1" from="nowhere" to="else"/></routes>')
    with pytest.raises(InputError, match="nowhere"):
        compare("shipped", 2)
    assert [path.name for path in Path("out").iterdir()] == [".signalctl-lock"]


def test_a_full_disk_leaves_no_half_written_run(monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", no_space)
    store = Store(Output(Path("out"), Kind.STUDY))
    with pytest.raises(OSError, match="No space"):
        store.publish("runs/a", {"result.json": b"{}"})
    assert [path.name for path in Path("out").iterdir()] == [".signalctl-lock"]
