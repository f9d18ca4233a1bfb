import json
import signal
import subprocess
import sys

import pytest

from signalctl import sumo_tools

OWN_AGENT = """
from pathlib import Path
from signalctl.agents import Agent

class LongestQueue(Agent):
    def act(self, observation):
        Path("running").touch()
        return observation.best(observation.per_phase(observation.queue))
"""


def test_a_users_agent_runs_from_the_working_directory(command, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_AGENT)
    done = command(
        "run", "junction", "--agent", "mine:LongestQueue", "--end", 100, "--set", "rules.yellow_s=4", "--out", "out"
    )
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert (result["end_s"], result["rules"]["yellow_s"], result["violations"]) == (100, 4, 0)
    assert {file.name for file in (tmp_path / "out").iterdir()} >= {"tripinfo.xml", "signals.xml", "sumo.log"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--agent", "clever"], "unknown agent 'clever'"),
        (["--set", "rule.yellow_s=4"], "unknown key 'rule'"),
        (["--set", "sumo_options.route-files=gone.xml"], "gone.xml: no such file"),
        (["--set", "sumo_options.no-such=1"], "no-such"),
    ],
)
def test_bad_input_gives_one_line_and_no_result(command, crossroads, tmp_path, arguments, cause):
    done = command("run", crossroads(), "--out", "out", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()


def test_ctrl_c_says_so_and_leaves_no_result(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_AGENT)
    words = [
        sys.executable,
        "-m",
        "signalctl",
        "run",
        "junction",
        "--agent",
        "mine:LongestQueue",
        "--end",
        "9e7",
        "--out",
        "out",
    ]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "running").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.communicate()[1]
    assert process.returncode == 130
    assert not (tmp_path / "out").exists()


def test_inspect_shows_phases_limits_and_loops(command, crossroads):
    shown = command("inspect", crossroads([("GGGrrrGGGrrr", 30), ("rrrGGgrrrGGg", 30)])).stdout
    for expected in ("phase 1  rrrGGgrrrGGg", "NC_0 -> CS_0", "NC_0@stop", "priority (links 0+8"):
        assert expected in shown


def test_a_missing_system_library_gets_the_line_that_installs_it():
    error = sumo_tools.explain("sumo: error while loading shared libraries: libGL.so.1: cannot open shared object file")
    assert "libGL.so.1" in str(error)
    assert "apt-get install -y libgl1" in str(error)


def test_the_end_may_be_a_time_of_day(command, tmp_path):
    assert command("run", "junction", "--agent", "shipped", "--end", "0:01", "--out", "out").returncode == 0
    assert json.loads((tmp_path / "out" / "result.json").read_text())["end_s"] == 60
    refused = command("run", "junction", "--end", "soon")
    assert refused.returncode == 2 and "--end" in refused.stderr
