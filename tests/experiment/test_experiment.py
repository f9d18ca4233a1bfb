import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t

import signalctl
from signalctl.errors import InputError
from signalctl.experiment import job
from signalctl.experiment.latex import as_text
from signalctl.experiment.plan import read_experiment
from signalctl.experiment.results import mean_curve
from signalctl.study.engine import Progress

STUDY = """
scenarios: {source: city/city.sumocfg, set: {name: "5th & Main_St", end_s: 120}}
agents: max-pressure
seeds: 2
training: {seeds: 2, rounds: 2, validation_seeds: 1}
methods:
  - {method: q-learning, sweep: {interval_s: [3, 6]}}
  - {method: genetic, name: "=GA $1", options: {population: 4}, rounds: 1}
"""


@pytest.fixture
def study(crossroads, tmp_path):
    crossroads()

    def write(text=STUDY):
        (tmp_path / "study.yaml").write_text(text)
        return tmp_path / "study.yaml"

    return write


@pytest.fixture
def in_this_process(monkeypatch):
    """Saves the seconds that workers take to start. A call is made when its reply is asked for."""

    class Pool:
        size = 1

        def __init__(self, *_):
            self.calls = []

        def submit(self, *call):
            self.calls.append(call)

        def next_reply(self):
            ticket, function, item = self.calls.pop(0)
            try:
                return ticket, (function(item), None)
            except Exception as error:
                return ticket, (None, error)

        def cancel(self):
            self.calls.clear()

        close = cancel

    monkeypatch.setattr("signalctl.workers.pool.LocalPool", Pool)


class Heard(Progress):
    def training(self, total, reused, workers):
        self.policies = total, reused

    def started(self, total, reused, workers):
        self.runs = total, reused


def test_methods_are_judged_over_training_seeds_and_an_interrupted_study_goes_on(study, tmp_path, in_this_process):
    class Interrupts(Progress):
        def ended(self, label, error):
            raise KeyboardInterrupt

    experiment, out, heard = read_experiment(study()), tmp_path / "out", Heard()
    with pytest.raises(KeyboardInterrupt):
        job.run_experiment(experiment, out, progress=Interrupts())
    results = job.run_experiment(experiment, out, progress=heard)
    assert (heard.policies, heard.runs) == ((6, 1), (14, 0))

    summary = results.summary.set_index("agent")
    assert list(summary.index) == ["max-pressure", "q-learning interval_s=3", "q-learning interval_s=6", "=GA $1"]
    assert list(summary.runs) == [2, 4, 4, 4]
    assert list(results.policies.rounds) == [2, 2, 2, 2, 1, 1]
    own = results.policies[results.policies.agent == "=GA $1"]
    row = summary.loc["=GA $1"]
    assert own.delay_s.nunique() == row.training_seeds == 2
    assert row.delay_s == pytest.approx(own.delay_s.mean())
    assert row.delay_s_ci95 == pytest.approx(t.ppf(0.975, 1) * own.delay_s.sem())
    assert row.training_minutes == pytest.approx(own.training_minutes.mean())

    histories = [pd.read_csv(out / folder / "learning-curve.csv") for folder in own.folder]
    first = results.curves.query("agent == '=GA $1' and episodes == 'validation'").iloc[0]
    assert first["mean"] == pytest.approx(np.mean([history.validation[0] for history in histories]))
    assert (out / "learning-curves.pdf").read_bytes().startswith(b"%PDF")
    assert "'=GA $1" in (out / "learning-curves.csv").read_text()

    table = (out / "table.tex").read_text()
    assert r" & 5th \& Main\_St \\" in table
    assert re.search(rf"=GA \\\$1 & \$(\\mathbf{{)?{row.delay_s:.1f}}}? \\pm {row.delay_s_ci95:.1f}\$", table)
    assert rf"\mathbf{{{summary.delay_s.min():.1f}}}" in table

    # A further swept value is all that is new.
    job.run_experiment(read_experiment(study(STUDY.replace("[3, 6]", "[3, 6, 9]"))), out, progress=heard)
    assert (heard.policies, heard.runs) == ((8, 6), (18, 14))


def test_a_failed_training_is_listed_and_the_others_go_on(study, tmp_path, in_this_process, monkeypatch):
    def train(real=job.train, **arguments):
        if arguments["seed"] == 2 or arguments["method"] == "genetic":
            raise ValueError("diverged")
        real(**arguments)

    monkeypatch.setattr(job, "train", train)
    text = STUDY.replace("[3, 6]", "3") + "sweep: {sensing: [ideal], demand_scale: [1, 0.5]}"
    with pytest.warns(UserWarning, match="12 of 20 runs failed, the first with: training failed: diverged"):
        results = signalctl.batch(study(text), out=tmp_path / "out")
    assert list(results.summary.failed) == [0, 2, 4] * 2
    assert list(results.summary.training_seeds.dropna()) == [1, 0] * 2
    assert r"$\mbox{--}^{\ast}$" in (tmp_path / "out" / "table.tex").read_text()


def test_the_command_trains_on_workers_and_its_policy_repeats_in_a_run(study, command, tmp_path):
    text = "{scenarios: city/city.sumocfg, seeds: 1, methods: q-learning, training: {seeds: [7], rounds: 2}}"
    done = command("batch", study(text), "--out", "out", "--end", 120, "--workers", 1, "--json")
    assert done.returncode == 0, done.stderr
    [policy] = json.loads(done.stdout)["policies"]
    again = signalctl.run(tmp_path / "city/city.sumocfg", tmp_path / "out" / policy["folder"], overrides={"end_s": 120})
    assert (policy["training_seed"], policy["delay_s"]) == (7, pytest.approx(again["delay_s"]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("q-learning", "sarsa", "study.yaml: unknown method 'sarsa'"),
        ("interval_s", "interval", "study.yaml: options of q-learning: unknown key 'interval'"),
        ("[3, 6]", "[3, 3]", "value '3' is listed twice"),
        ("[3, 6]}", "[3, 6]}, options: {interval_s: 3}", "'interval_s' is swept"),
        ("=GA $1", "max-pressure", "method 'max-pressure' is listed twice"),
        ("rounds: 1", "rounds: 0", "methods.1.rounds"),
        ("rounds: 1", "start_from: tmrl", "not a policy trained by genetic"),
        ("{seeds: 2", "{seeds: 200", "than the limit of 500"),
        ("agents: max-pressure", "agents: nobody", "unknown agent 'nobody'"),
    ],
)
def test_bad_input_is_refused_before_any_training(study, tmp_path, in_this_process, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        signalctl.batch(study(STUDY.replace(old, new)), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_guides_example_is_read(tmp_path):
    guide = (Path(__file__).parents[2] / "docs" / "experiments.md").read_text(encoding="utf-8")
    (tmp_path / "study.yaml").write_text(re.search("```yaml\n(.*?)```", guide, re.S)[1])
    labels = [recipe.label for recipe in read_experiment(tmp_path / "study.yaml").recipes]
    assert labels == ["neuroevolution (trained)", "q-learning interval_s=3", "q-learning interval_s=6", "schedule"]


def test_curves_are_interpolated_where_all_seeds_have_them():
    curve = pd.DataFrame(mean_curve([pd.Series({0: 10, 100: 20}), pd.Series({0: 10, 50: 25, 200: 25})]))
    assert list(curve.steps) == [0, 50, 100]
    assert list(curve["mean"]) == [10, 20, 22.5]
    assert list(curve.ci95) == pytest.approx([0, 63.53, 31.77], abs=0.01)


def test_names_stay_text_in_latex():
    assert as_text("[a]\n\n\\input{b} 5% ^^5c") == (
        r"{[}a] \textbackslash{}input\{b\} 5\% \textasciicircum{}\textasciicircum{}5c"
    )
