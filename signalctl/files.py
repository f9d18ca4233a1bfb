"""Writing results so that a reader never meets half of one, and nothing else is lost."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from signalctl.errors import InputError

# Each of these marks a folder whose `result.json` is the only record of long work.
_KEPT_WORK = {"policy.safetensors": "a policy", "model.json": "a driving model", ".lock": "a study"}


def check_out(out: Path, names: Iterable[str], mark: str) -> None:
    """Refuse a folder in which writing `names` would lose something. `mark` shows that such files there are ours."""
    for file in (place for place in (out, *out.parents) if place.is_file()):
        raise InputError(f"{out}: cannot be the output folder, since {file.name} is a file")
    taken = [name for name in names if (out / name).exists()]
    if taken and not (out / mark).exists():
        raise InputError(f"{out / taken[0]}: would be overwritten; give another --out")
    for other in (other for other in _KEPT_WORK if "result.json" in taken and other != mark and (out / other).exists()):
        raise InputError(f"{out}: holds {_KEPT_WORK[other]}, whose result.json would be lost; give another --out")


def spare_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    for lost in {path.resolve() for path in outputs} & {path.resolve() for path in inputs}:
        raise InputError(f"{lost}: is one of the inputs, and would be overwritten; give another --out")


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
