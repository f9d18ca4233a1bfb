import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx
from typer.testing import CliRunner

from signalctl.cli.driving import app
from signalctl.driving import jobs
from signalctl.driving.classical import IDM, SpeedMatching
from signalctl.driving.rollout import rollout, spacing_mse_m2
from signalctl.driving.scores import braking_figures
from signalctl.driving.store import load_model, save_model
from signalctl.errors import InputError


def error_m2(model, events):
    return spacing_mse_m2(rollout(model, events.tracks()), events.tracks()).mean()


def test_calibration_finds_the_drivers_behind_the_sample(sample, held_out, tmp_path):
    done = CliRunner().invoke(app, ["fit", str(sample / "pairs-train.csv"), "--model", "IDM", "--out", str(tmp_path)])
    assert "spacing error" in done.output
    model = load_model(tmp_path)
    assert 0.9 < model.time_gap_s < 1.7
    assert error_m2(model, held_out) < error_m2(IDM(), held_out) / 2
    exported = ElementTree.parse(tmp_path / "vtype.add.xml").find("vType")
    assert float(exported.get("tau")) == approx(model.time_gap_s, rel=1e-3)
    with pytest.raises(InputError, match="already holds a model"):
        jobs.fit(sample / "pairs-train.csv", "ghr", tmp_path)


@pytest.mark.parametrize("kind", ["mlp", "lstm"])
def test_networks_learn_stop_and_reload(train_events, held_out, tmp_path, kind):
    pytest.importorskip("torch")
    from signalctl.driving.backprop import Settings, train_network

    network = train_network(kind, train_events, 1, Settings(20, 24, 4, learning_rate=0.01))
    save_model(network, tmp_path)
    assert error_m2(load_model(tmp_path), held_out) == approx(error_m2(network, held_out))
    assert error_m2(network, held_out) < 0.8 * error_m2(SpeedMatching(), held_out)
    assert braking_figures(network, held_out.tracks())["braking_collision_rate"] == 0


def test_evaluation_needs_no_torch(sample, reckless, tmp_path):
    save_model(reckless, tmp_path / "av")
    program = "import sys; from signalctl.cli.driving import app; app(standalone_mode=False); "
    program += "assert 'torch' not in sys.modules"
    arguments = ["evaluate", sample / "triples-test.csv", "--model", tmp_path / "av", "--out", tmp_path]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)
    result = json.loads((tmp_path / "result.json").read_text())
    assert result["collision_rate"] == result["braking_collision_rate"] == 0
    assert result["followers"]["idm"]["emergency_brake_rate"] > 0.2
    assert (tmp_path / "trajectories.png").stat().st_size


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "format version 2"),
        ({"kind": "bus"}, "unknown kind"),
        ({"kind": "idm"}, "desired_speed_mps' is missing"),
        ({"kind": "ddpg"}, "hidden.weight must be"),
        ({"parameters": {"max_gap_m": np.nan}}, "finite"),
    ],
)
def test_damaged_models_are_refused(reckless, tmp_path, change, cause):
    save_model(reckless, tmp_path)
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=f"model.json.*{cause}"):
        load_model(tmp_path)
