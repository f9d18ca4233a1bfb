"""Models on disk: one `model.json` in a folder."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from signalctl.driving import networks, policy
from signalctl.driving.classical import FORMULAS, Formula
from signalctl.driving.networks import NETWORKS, Network
from signalctl.driving.policy import Policy
from signalctl.errors import InputError
from signalctl.files import write_text

FORMAT_VERSION = 1
MODEL_FILE = "model.json"
MAX_BYTES = 5_000_000  # the largest model takes 0.05 MB

StoredModel = Formula | Network | Policy


def kind_of(model: StoredModel) -> str:
    if isinstance(model, Formula):
        return next(name for name, formula in FORMULAS.items() if type(model) is formula)
    return model.kind


def save_model(model: StoredModel, folder: Path) -> None:
    stored: dict[str, Any] = {"format_version": FORMAT_VERSION, "kind": kind_of(model)}
    if isinstance(model, Formula):
        stored["parameters"] = asdict(model)
    else:
        stored["weights"] = {name: weight.tolist() for name, weight in model.weights.items()}
    if isinstance(model, Policy):
        stored["parameters"] = {name: getattr(model, name) for name in ("min_speed_mps", "max_speed_mps", "max_gap_m")}
    write_text(folder / MODEL_FILE, json.dumps(stored, allow_nan=False) + "\n")


def load_model(name_or_folder: str | Path) -> StoredModel:
    """From a folder written by `fit` or `train`; failing that, a formula's name gives its literature values."""
    path = model_file(Path(name_or_folder))
    if not path.is_file():
        if name_or_folder in FORMULAS:
            return FORMULAS[str(name_or_folder)]()
        raise InputError(f"{name_or_folder}: not a folder written by `signalctl driving fit` or `train`")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: over {MAX_BYTES // 10**6} MB, so not a driving model")
    try:
        return _build(json.loads(path.read_bytes()))
    except KeyError as error:
        raise InputError(f"{path}: not a driving model: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: not a driving model: {str(error)[:200]}") from None


def model_file(path: Path) -> Path:
    return path / MODEL_FILE if path.is_dir() else path


def _build(stored: dict) -> StoredModel:
    if stored["format_version"] != FORMAT_VERSION:
        raise ValueError(f"format version {stored['format_version']}, and this release reads {FORMAT_VERSION}")
    kind = stored["kind"]
    parameters = {name: float(_numbers(name, value, ())) for name, value in stored.get("parameters", {}).items()}
    if kind in FORMULAS:
        for field in fields(FORMULAS[kind]):
            low, high = field.metadata["bounds"]
            if not low <= parameters[field.name] <= high:
                raise ValueError(f"{field.name} must be between {low} and {high}")
        return FORMULAS[kind](**parameters)
    if kind in NETWORKS:
        return Network(kind, _weights(stored["weights"], networks.layer_sizes(kind)))
    if kind in ("av", "ddpg"):
        return Policy(kind, _weights(stored["weights"], policy.layer_sizes(kind)), **parameters)
    raise ValueError(f"unknown kind {kind!r}")


def _weights(stored: dict, layers: dict[str, tuple[int, int]]) -> networks.Weights:
    weights = {}
    for layer, shape in layers.items():
        for name, expected in ((f"{layer}.weight", shape), (f"{layer}.bias", shape[1:])):
            weights[name] = _numbers(name, stored[name], expected)
    return weights


def _numbers(name: str, value: object, shape: tuple[int, ...]) -> np.ndarray:
    array = np.array(value, float)
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite and of shape {shape}")
    return array
