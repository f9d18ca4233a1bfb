"""The kinds of result, and how to know one from version 0.1, which kept no record of the files that it wrote."""

import json
import re
from enum import StrEnum
from pathlib import Path

from signalctl.files import file_digest


class Kind(StrEnum):
    """Results of different kinds may share a folder, but never replace one another's files."""

    RUN = "run"
    STUDY = "study"
    RETIMING = "retiming"
    REPLAY = "replay"
    TRAINING = "training run"
    POLICY = "saved policy"
    IMPORT = "scenario from an import"
    EVENTS = "set of events"
    SPLIT_EVENTS = "split of events"
    DRIVING_MODEL = "driving model"
    EVALUATION = "model's evaluation"
    CHAT = "chat export"


_HEAD_BYTES = 4096
_RESULT = rb'\{\s+"format_version": 1,\s+'
_SUMO = rb"<\?xml[^>]*>\s+<!-- generated on [^\n]* by Eclipse SUMO"
_PLAN = rb'<additional>\s+<tlLogic [^>]*-retimed"'
_EVENTS = rb"event,time,gap,speed,leader_speed[\w,]*\r\n[^,]*-f\d+-\d+-\d+"
_PNG = rb"\x89PNG.*Matplotlib"
_POLICY = {"policy.safetensors": rb'.{8}\{"__metadata__"'}
_TABLES = {
    "report.html": rb"<!doctype html>.*Content-Security-Policy.*default-src 'none'",
    "runs.csv": rb"scenario,[^\n]*agent,seed,status,",
    "summary.csv": rb"scenario,[^\n]*agent,runs,failed,",
    "differences.csv": rb"scenario,[^\n]*agent,versus,",
    "safety.csv": rb"scenario,[^\n]*agent,runs,violations,",
    "seeds.csv": rb"scenario,[^\n]*agent,seeds,",
    **dict.fromkeys(("junctions.csv", "approaches.csv", "movements.csv"), rb"scenario,[^\n]*agent,seed,junction,|\s*$"),
}
# How each file begins. The first of a kind must be there for the others to count.
_BEGINNINGS: dict[Kind, dict[str, bytes]] = {
    Kind.RUN: {
        "result.json": _RESULT + rb'"scenario": [^\n]*\s+"agent": [^\n]*\s+"seed": \d+,\s+"delay_s"',
        **dict.fromkeys(("tripinfo.xml", "signals.xml", "statistics.xml", "outputs/*"), _SUMO),
        "sumo.log": b"",
        "details.npz": b"PK",
    },
    Kind.RETIMING: {
        "plan.add.xml": _PLAN,
        "result.json": _RESULT + rb'"scenario": [^\n]*\s+"recommended"',
        "timings.csv": b"signal,present_cycle_s,",
        "search.csv": b"origin,seed,",
        "sheets/[0-9][0-9]*-*.csv": b"signal,cycle_s,offset_s,interval,",
        **_TABLES,
    },
    Kind.STUDY: {".lock": b"$", **_TABLES},
    Kind.TRAINING: {
        **_POLICY,
        "result.json": _RESULT + rb'"method"',
        "learning-curve.csv": b"round,steps,minutes",
        "learning-curve.png": _PNG,
    },
    Kind.POLICY: _POLICY,
    Kind.EVENTS: dict.fromkeys(("pairs.csv", "triples.csv"), _EVENTS),
    Kind.SPLIT_EVENTS: {f"{a}-{b}.csv": _EVENTS for a in ("pairs", "triples") for b in ("test", "train")},
    Kind.DRIVING_MODEL: {
        "result.json": _RESULT + rb'"events_file".*"scored_on": "training events"',
        "model.json": rb'\{"format_version": 1, "kind"',
        "vtype.add.xml": rb'<additional>\s+<vType id="calibrated_idm"',
        "trajectories.png": _PNG,
    },
    Kind.EVALUATION: {
        "result.json": _RESULT + rb'"events_file".*"scored_on": "given events"',
        "explanations.jsonl": rb'\{"event"',
        "trajectories.png": _PNG,
    },
    Kind.CHAT: {"chat.jsonl": rb'\{"messages": \[\{"role": "system", "content": "You drive a car behind'},
}


def unrecorded(root: Path, kind: Kind) -> dict[str, str]:
    """The SHA-256 of each file, by name, of a result that version 0.1 left in `root`."""
    if kind is Kind.IMPORT:
        try:
            return dict(json.loads((root / ".import.json").read_bytes())["sha256"])
        except (OSError, ValueError, KeyError, TypeError):
            return {}
    # A retiming's folder looks like a study's too.
    if kind is Kind.STUDY and _matching(root, "timings.csv", _BEGINNINGS[Kind.RETIMING]["timings.csv"]):
        return {}
    # And a training run's like a saved policy's.
    if kind is Kind.POLICY and any((root / name).exists() for name in ("checkpoint.safetensors", "learning-curve.csv")):
        return {}
    beginnings = _BEGINNINGS.get(kind, {}).items()
    if not beginnings or not _matching(root, *next(iter(beginnings))):
        return {}
    files = (path for pattern, beginning in beginnings for path in _matching(root, pattern, beginning))
    return {path.relative_to(root).as_posix(): file_digest(path) for path in files}


def _matching(root: Path, pattern: str, beginning: bytes) -> list[Path]:
    return [path for path in root.glob(pattern) if path.is_file() and re.match(beginning, _head(path), re.DOTALL)]


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_HEAD_BYTES)
