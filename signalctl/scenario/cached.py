"""SUMO files that are built once and kept in the cache, under a name that changes with all that they depend on."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from signalctl import generators
from signalctl.cache import cache_folder
from signalctl.errors import InputError

if TYPE_CHECKING:
    from signalctl.design.model import Design

RECORD = "built.json"
_PACKAGE = Path(__file__).parent.parent


class Cached(NamedTuple):
    sumocfg: Path
    warmup_s: float
    incidents: list[dict[str, Any]]
    notes: list[str]


def built_recipe(recipe: generators.Recipe) -> Cached:
    def build(folder: Path) -> Cached:
        made = generators.build(recipe, folder)
        return Cached(made.sumocfg, 0, made.incidents, [])

    return _cached(recipe.model_dump_json().encode(), build)


def built_design(path: Path) -> Cached:
    def build(folder: Path) -> Cached:
        from signalctl.design.writer import write_design

        written = write_design(load_design(path), folder, str(path))
        return Cached(written.sumocfg, written.warmup_s, [], written.notes)

    return _cached(b"".join(_digest(file).encode() for file in design_files(path)), build)


def load_design(path: Path) -> "Design":
    """The design with the volumes of its count sheet, if it names one."""
    from signalctl.design.file import read_design

    design = read_design(path)
    if design.counts is None:
        return design
    from signalctl.importers.counts.designs import with_counts

    return with_counts(design, path.parent)


def design_files(path: Path) -> list[Path]:
    """The user's files behind a design: itself, and any count sheet."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    # Parsing a city's design takes seconds, and few designs name a sheet.
    if b"counts" not in path.read_bytes().replace(b"\0", b""):
        return [path]
    from signalctl.design.file import read_design

    counts = read_design(path).counts
    if counts and not (path.parent / counts.file).is_file():
        raise InputError(f"{path}: counts: there is no file {path.parent / counts.file}")
    return [path, path.parent / counts.file] if counts else [path]


def _cached(source: bytes, build: Callable[[Path], Cached]) -> Cached:
    folder = cache_folder() / hashlib.sha256(_builders() + source).hexdigest()[:20]
    if found := _intact(folder):
        return found
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        made = build(draft)
        record = made._asdict() | {
            "sumocfg": made.sumocfg.name,
            "sha256": {f.name: _digest(f) for f in draft.iterdir()},
        }
        (draft / RECORD).write_text(json.dumps(record), encoding="utf-8")
        # File by file, and the record last, so that another process that builds or reads the same is not disturbed.
        folder.mkdir(exist_ok=True)
        for file in sorted(draft.iterdir(), key=lambda file: file.name == RECORD):
            file.replace(folder / file.name)
    return made._replace(sumocfg=folder / made.sumocfg.name)


def _intact(folder: Path) -> Cached | None:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        record = json.loads((folder / RECORD).read_bytes())
        if all(_digest(folder / name) == digest for name, digest in record.pop("sha256").items()):
            return Cached(**record | {"sumocfg": folder / record["sumocfg"]})
    return None


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def _builders() -> bytes:
    """The code that builds, and the release of SUMO that it calls."""
    files = [file for part in ("design", "generators", "importers") for file in sorted((_PACKAGE / part).rglob("*.py"))]
    return b"".join(file.read_bytes() for file in files) + version("eclipse-sumo").encode()
