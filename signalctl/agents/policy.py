"""A trained policy: one safetensors file, which holds arrays and JSON and so can run no code.

Its header has the format version, the training method, the `layout` of what the policy observes, and how it was
trained. `AGENTS` says which class runs each method's policies.
"""

import json
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors
import safetensors.numpy

from signalctl.agents.base import Agent
from signalctl.errors import InputError
from signalctl.files import atomic
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario

FORMAT_VERSION = 1
POLICY_FILE = "policy.safetensors"
MAX_BYTES = 500_000_000

AGENTS = {
    "neuroevolution": "signalctl.agents.phase_scorer:PhaseScorer",
    "tmrl": "signalctl.agents.tmrl:Tmrl",
    "genetic": "signalctl.agents.evolved_durations:EvolvedDurations",
    "q-learning": "signalctl.agents.q_table:QTable",
    "ppo": "signalctl.agents.perceptron:Perceptron",
    "dqn": "signalctl.agents.perceptron:Perceptron",
    "idqn": "signalctl.baselines.idqn:Idqn",
    "ippo": "signalctl.baselines.ippo:Ippo",
    "mplight": "signalctl.baselines.mplight:MpLight",
    "colight": "signalctl.baselines.colight:CoLight",
}
"""By method: the agent, which is built as `Class(network, scenario, rng, policy)`."""

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Policy:
    """Calling one builds its agent, so a policy goes wherever an agent's name or class does."""

    method: str
    arrays: Arrays
    layout: dict[str, Any]
    """What the agent needs besides the arrays, such as its inputs' names or the signals it was trained for. JSON."""
    training: dict[str, Any] = field(default_factory=dict)
    """For people: scenarios, settings, budget and validation. The training run fills it in."""
    source: str = "policy"
    """What errors call it."""

    def __call__(self, network: Network, scenario: Scenario, rng: np.random.Generator) -> Agent:
        try:
            return pkgutil.resolve_name(AGENTS[self.method])(network, scenario, rng, self)
        except (KeyError, ValueError, TypeError) as error:
            raise InputError(f"{self.source}: a damaged {self.method} policy ({error!r:.200})") from error

    def expect(self, key: str, found: Any) -> None:
        """Refuse to run unless `layout[key]` is what this scenario, or this release, has `found`."""
        if difference := _difference(self.layout.get(key), json.loads(json.dumps(found)), key):
            raise InputError(f"{self.source} does not fit: {difference}")

    def array(self, name: str, *shape: int) -> np.ndarray:
        """The array of that name, which must have that shape. -1 stands for any length."""
        array = self.arrays.get(name)
        if (
            array is None
            or array.ndim != len(shape)
            or any(n not in (-1, m) for n, m in zip(shape, array.shape, strict=True))
        ):
            raise InputError(f"{self.source}: a damaged {self.method} policy (no array '{name}' of shape {shape})")
        return array

    def save(self, folder: Path) -> None:
        header = {"method": self.method, "layout": self.layout, "training": self.training}
        write_arrays(folder / POLICY_FILE, self.arrays, header)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """From its folder or its file."""
        path = Path(path) / POLICY_FILE if Path(path).is_dir() else Path(path)
        arrays, header = read_arrays(path)
        method, layout, training = (header.get(key) for key in ("method", "layout", "training"))
        if str(method) not in AGENTS or not isinstance(layout, dict) or not isinstance(training, dict):
            raise InputError(f"{path}: not a policy written by `signalctl train` (method: {method!s:.40})")
        for name in (name for name, array in arrays.items() if not np.isfinite(array).all()):
            raise InputError(f"{path}: array '{name}' holds values that are not finite")
        return cls(str(method), arrays, layout, training, str(path))


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray], header: Mapping[str, Any]) -> None:
    texts = {key: json.dumps(value) for key, value in {"format_version": FORMAT_VERSION, **header}.items()}
    with atomic(path) as scratch:
        scratch.write_bytes(safetensors.numpy.save({k: np.asarray(v, order="C") for k, v in arrays.items()}, texts))


def read_arrays(path: Path) -> tuple[Arrays, dict[str, Any]]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    try:
        with safetensors.safe_open(path, "numpy") as stored:
            header = {key: json.loads(text) for key, text in (stored.metadata() or {}).items()}
            arrays = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118 (not a dict)
    except (safetensors.SafetensorError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not written by `signalctl train`, or damaged ({error!s:.200})") from None
    if (found := header.get("format_version")) != FORMAT_VERSION:
        raise InputError(f"{path}: format version {found!s:.20}, and this release reads {FORMAT_VERSION}")
    return arrays, header


def _difference(stored: Any, found: Any, what: str) -> str | None:
    """The first one, in words."""
    if stored == found:
        return None
    if isinstance(stored, dict) and isinstance(found, dict):
        for key in (key for key in found if key not in stored):
            return f"{what}: it was trained without '{key}'"
        for key in (key for key in stored if key not in found):
            return f"{what}: it was trained with '{key}', which is missing here"
        return next(filter(None, (_difference(stored[key], found[key], f"{what}: {key}") for key in found)))
    if isinstance(stored, list) and isinstance(found, list):
        if len(stored) != len(found):
            return f"{what}: it was trained with {len(stored)}, and here there are {len(found)}"
        return next(filter(None, (_difference(*pair, what) for pair in zip(stored, found, strict=True))))
    return f"{what}: it was trained with {stored!r:.80}, and here it is {found!r:.80}"
