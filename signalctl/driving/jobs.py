"""What each `signalctl driving` command does, from its input file to its folder."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.driving import ngsim, scores
from signalctl.driving.calibrate import at_bounds, calibrate
from signalctl.driving.classical import FORMULAS, IDM, Formula
from signalctl.driving.events import FOLLOWER_COLUMNS, Events, read_event_table, read_events
from signalctl.driving.language import LanguageFollower
from signalctl.driving.networks import NETWORKS
from signalctl.driving.policy import Policy
from signalctl.driving.prompts import finetuning_examples
from signalctl.driving.rewards import AV_REWARDS
from signalctl.driving.rollout import rollout
from signalctl.driving.sample import sample_trajectories
from signalctl.driving.scores import Figures
from signalctl.driving.store import MODEL_FILE, StoredModel, kind_of, load_model, save_model
from signalctl.driving.tables import has_columns
from signalctl.driving.vehicle_type import vehicle_type_xml
from signalctl.errors import InputError
from signalctl.files import file_digest, write_text
from signalctl.output import Kind, Output

FORMAT_VERSION = 1
MODELS = (*FORMULAS, *NETWORKS, "ddpg")
_SCORES = ("result.json", "trajectories.png")


def extract_events(source: Path, out: Path, test_share: float = 0) -> dict[Path, int]:
    """Write event tables, and return how many events each holds. The test share is the last events."""
    if source == Path("sample") and not source.is_file():
        pairs, triples = ngsim.extract(sample_trajectories())
    elif has_columns(source, ["event"]) or has_columns(source, ["leader_speed"]):
        table = read_event_table(source)
        pairs = table.drop(columns=list(FOLLOWER_COLUMNS), errors="ignore")
        triples = table if "follower_gap" in table else table[:0]
    else:
        pairs, triples = ngsim.extract(ngsim.read_trajectories(source))
    if pairs.empty:
        raise InputError(f"{source}: no vehicle follows the same leader in one lane for 15 s")

    tables: dict[str, pd.DataFrame] = {}
    for name, table in (("pairs", pairs), ("triples", triples)):
        names = table["event"].unique()
        held_out = table["event"].isin(names[round(len(names) * (1 - test_share)) :])
        parts = {f"{name}-train": table[~held_out], f"{name}-test": table[held_out]} if test_share else {name: table}
        if test_share and name == "pairs" and not held_out.any():
            raise InputError(f"--test-share {test_share:g} holds out none of the {len(names)} events in {source}")
        tables |= {f"{part}.csv": rows for part, rows in parts.items()}
    output = Output(out, Kind.SPLIT_EVENTS if test_share else Kind.EVENTS, [source])
    # Empty ones too: a table that is left from another split could hold events that are now for training.
    output.check(tables)
    tables = {name: table for name, table in tables.items() if not table.empty}
    with output.replacing() as draft:
        for name, table in tables.items():
            write_csv(draft / name, table)
    return {out / name: table["event"].nunique() for name, table in tables.items()}


def fit(source: Path, name: str, out: Path, seed: int = 1, updates: int | None = None) -> Figures:
    """Fit a model of human drivers. The figures are on the events that it was fitted to."""
    if name not in MODELS:
        raise InputError(f"unknown model {name!r}; choose from {', '.join(MODELS)}")
    events = read_events(source)
    output = _model_output(out)
    started = time.perf_counter()
    model: StoredModel
    if name in FORMULAS:
        model = calibrate(FORMULAS[name], events, seed)
    elif name in NETWORKS:
        with _extra("train"):
            from signalctl.driving.backprop import Settings, train_network
        model = train_network(name, events, seed, Settings(updates or Settings.updates))
    else:
        model = _train_policy(events, "imitation", "idm", seed, updates, {})
    notes = {"seed": seed, "updates": updates, "fit_s": time.perf_counter() - started}
    return _keep(model, events, source, output, notes)


def train(
    source: Path, reward: str, follower: str, out: Path, seed: int = 1, updates: int | None = None, **weights: float
) -> Figures:
    """Train an automated vehicle. The figures are on the events that it was trained on."""
    if reward not in AV_REWARDS:
        raise InputError(f"unknown reward {reward!r}; choose from {', '.join(AV_REWARDS)}")
    if not np.isfinite(list(weights.values())).all():
        raise InputError("a reward's weights must be finite numbers")
    events = read_events(source)
    output = _model_output(out)
    started = time.perf_counter()
    policy = _train_policy(events, reward, follower, seed, updates, weights)
    notes = {"reward": reward, "follower": follower, "weights": weights, "seed": seed, "updates": updates}
    return _keep(policy, events, source, output, {**notes, "fit_s": time.perf_counter() - started})


def evaluate(
    source: Path,
    model: StoredModel | LanguageFollower,
    out: Path,
    limit: int | None = None,
    against: Path | None = None,
    trapezoid: bool = True,
) -> Figures:
    output = Output(out, Kind.EVALUATION, [source])
    output.check([*_SCORES, *(["explanations.jsonl"] if isinstance(model, LanguageFollower) else [])])
    events = read_events(source)
    events = events.select(np.arange(len(events)) < (limit or len(events)))
    rival = load_model(against) if against else None
    if rival and not (_is_av(model) and _is_av(rival)):
        raise InputError("--against compares two automated vehicles, each written by `signalctl driving train`")
    assert rival is None or isinstance(rival, Policy)
    notes = {"scored_on": "given events", **({"against": str(against)} if against else {})}
    with output.replacing() as draft:
        return _report(model, events, source, draft, notes, rival, trapezoid)


def language_follower(out: Path, concurrency: int, **endpoint: Any) -> LanguageFollower:
    with _extra("llm"):
        from signalctl.driving.chat import Chat, Endpoint
    return LanguageFollower(Chat(Endpoint(**endpoint), out / "answers"), concurrency)


def export_chat(source: Path, out: Path, examples: int, seed: int) -> tuple[Path, int]:
    output, name = Output(out, Kind.CHAT), "chat.jsonl"
    output.check([name])
    text = finetuning_examples(read_events(source), examples, seed)
    with output.replacing() as draft:
        write_text(draft / name, text)
    return out / name, text.count("\n")


def _train_policy(events: Events, reward: str, follower: str, seed: int, updates: int | None, weights: dict) -> Policy:
    with _extra("train"):
        from signalctl.driving.ddpg import Settings, train_policy
    return train_policy(
        events, reward, follower, seed, replace(Settings(), updates=updates or Settings.updates), **weights
    )


def _model_output(out: Path) -> Output:
    if (out / MODEL_FILE).exists():
        raise InputError(f"{out}: already holds a model; remove it or choose another --out")
    output = Output(out, Kind.DRIVING_MODEL)
    output.check([*_SCORES, "vtype.add.xml"])
    return output


def _keep(model: StoredModel, events: Events, source: Path, output: Output, notes: Figures) -> Figures:
    with output.replacing() as draft:
        save_model(model, draft)
        if isinstance(model, IDM):
            write_text(draft / "vtype.add.xml", vehicle_type_xml(model))
        if isinstance(model, Formula):
            notes |= {"parameters": asdict(model), "parameters_at_bounds": at_bounds(model)}
        return _report(model, events, source, draft, {"scored_on": "training events", **notes})


def _report(
    model: StoredModel | LanguageFollower,
    events: Events,
    source: Path,
    out: Path,
    notes: Figures,
    rival: Policy | None = None,
    trapezoid: bool = True,
) -> Figures:
    from signalctl.driving.plots import plot_trajectories

    recorded = events.tracks()
    driven = rollout(model, recorded, trapezoid)
    if isinstance(model, LanguageFollower):
        own = {"model": "llm", **model.figures()}
        said = ({**asdict(decision), "event": events.names[decision.event]} for decision in model.decisions)
        write_text(out / "explanations.jsonl", "".join(json.dumps(decision) + "\n" for decision in said))
    else:
        own = {"model": kind_of(model), **scores.braking_figures(model, recorded, trapezoid)}
    if isinstance(model, Policy) and _is_av(model):
        own["followers"] = scores.av_figures(model, events, rival)
    origin = {"events_file": str(source), "events_sha256": file_digest(source)}
    figures = scores.following_figures(events.names, driven, recorded, trapezoid)
    result = {"format_version": FORMAT_VERSION, **origin, "trapezoid": trapezoid, **notes, **own, **figures}
    write_text(out / "result.json", json.dumps(result, indent=2, allow_nan=False) + "\n")
    plot_trajectories(out / "trajectories.png", events.names, driven, recorded)
    return result


def _is_av(model: object) -> bool:
    return isinstance(model, Policy) and model.kind == "av"


@contextmanager
def _extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(f"this needs {error.name}: pip install 'signalctl[{name}]'") from None
