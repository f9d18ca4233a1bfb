from pathlib import Path

import numpy as np
import pytest

from signalctl.driving import jobs
from signalctl.driving.events import read_events
from signalctl.driving.policy import Policy, layer_sizes

RECORDED = Path(__file__).parents[3] / "shared" / "data" / "trajectories"


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    jobs.extract_events(Path("sample"), folder, test_share=0.25)
    return folder


@pytest.fixture(scope="session")
def train_events(sample):
    return read_events(sample / "pairs-train.csv")


@pytest.fixture(scope="session")
def held_out(sample):
    return read_events(sample / "pairs-test.csv")


@pytest.fixture
def recorded_data():
    if not RECORDED.is_dir():
        pytest.skip("needs recorded trajectories")
    return RECORDED


@pytest.fixture(scope="session")
def reckless():
    """A policy that always asks for full throttle."""
    weights = {}
    for layer, shape in layer_sizes("av").items():
        weights |= {f"{layer}.weight": np.zeros(shape), f"{layer}.bias": np.full(shape[1], 10.0)}
    return Policy("av", weights, 0.0, 50.0, 200.0)
