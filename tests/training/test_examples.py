"""Every example on the training and environment pages runs, on a budget cut down to seconds."""

import re
import shlex
from pathlib import Path

import pytest

from signalctl.cli import app
from signalctl.scenario import spec
from signalctl.training import METHODS
from signalctl.training.run import learner_of

pytest.importorskip("stable_baselines3")

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {name: (DOCS / f"{name}.md").read_text() for name in ("training", "environments")}
EXAMPLES = [found for page in PAGES.values() for found in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL)]
SMALLER = {
    r"--minutes \d+": "--rounds 1 --option population=4 --validation-seeds 1 --test-seeds 1",
    r"minutes=\d+": "rounds=1, validation_seeds=1, test_seeds=1",
    r"(?<=-seeds )5|(?<=seeds=)5|(?<=copies=)2": "1",
    r"total_timesteps=[\d_]+": "total_timesteps=1",
    r"n_steps=128": "n_steps=16",
}


@pytest.mark.parametrize(("language", "example"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_example(language, example, tmp_path, monkeypatch, capsys, in_this_process):
    read_yaml = spec.read_yaml
    monkeypatch.setattr(spec, "read_yaml", lambda path: read_yaml(path) | {"end_s": 40})
    monkeypatch.chdir(tmp_path)
    for pattern, smaller in SMALLER.items():
        example = re.sub(pattern, smaller, example)
    if language == "python":
        exec(example, {})
    for line in example.splitlines() if language == "sh" else ():
        assert not app(shlex.split(line)[1:], standalone_mode=False)
    assert re.search(r"\d\.\d", capsys.readouterr().out), "each example prints a delay"


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"tmrl"}))
def test_every_setting_is_documented(method):
    page = PAGES["training"] + (DOCS / "baselines.md").read_text()
    assert [name for name in learner_of(method).settings_class.model_fields if f"`{name}`" not in page] == []
