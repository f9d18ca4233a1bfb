"""Taking a call's files to a machine that shares no file system with the caller.

The files are laid out under one folder as they lie under the caller's root, so relative paths keep their meaning.
"""

import io
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import cloudpickle

from signalctl.identity import code_digest, files_in, is_installed, user_modules
from signalctl.workers.process import Setup, Worker

_MIRROR = "files"


@dataclass(frozen=True)
class Shipment:
    files: dict[str, bytes]
    working_directory: str
    import_path: list[str]
    code_digest: str

    @classmethod
    def of(cls, paths: Iterable[Path]) -> Self:
        """The given files and folders, and the user's modules that this process has imported."""
        files = {file for path in paths for file in (files_in(path) if path.is_dir() else [path])} | user_modules()
        contents = {_plain(file): file.read_bytes() for file in files}
        return cls(
            {name: _with_relative_references(name, content, contents) for name, content in contents.items()},
            str(Path.cwd()),
            [_plain(entry) for entry in [*sys.path, str(Path.cwd())] if not is_installed(entry)],
            code_digest(),
        )

    def places(self) -> frozenset[str]:
        """The paths that have a counterpart on the other machine."""
        return frozenset(str(place) for name in self.files for place in [name, *Path(name).parents[:-1]])


def _plain(path: Path | str) -> str:
    return os.path.normpath(Path(path).absolute())


def _with_relative_references(name: str, content: bytes, shipped: dict[str, bytes]) -> bytes:
    """A SUMO file may name another by its absolute path."""

    def relative(found: re.Match[bytes]) -> bytes:
        target = os.path.normpath(os.fsdecode(found[0]))
        return os.fsencode(os.path.relpath(target, Path(name).parent)) if target in shipped else found[0]

    is_sumo_file = name.lower().endswith((".xml", "cfg"))
    return re.sub(rb"""(?:(?<=["',])|(?<=, ))/[^"',<>]+""", relative, content) if is_sumo_file else content


class MirrorWorker(Worker):
    def __init__(self, setup: Setup, shipment: Shipment) -> None:
        super().__init__(setup)
        self.shipment = shipment

    def surroundings(self, scratch: Path) -> tuple[Path, list[str]]:
        root = str(scratch / _MIRROR)
        for name, content in self.shipment.files.items():
            Path(root + name).parent.mkdir(parents=True, exist_ok=True)
            Path(root + name).write_bytes(content)
        folder = Path(root + self.shipment.working_directory)
        folder.mkdir(parents=True, exist_ok=True)
        return folder, [*(root + entry for entry in self.shipment.import_path), *sys.path]


def request(function: Callable[[Any], Any], item: object, places: frozenset[str]) -> bytes:
    """A request for a `MirrorWorker`, in which each absolute path to one of `places` will point to its copy."""

    class Pickler(cloudpickle.Pickler):
        def persistent_id(self, value: object) -> tuple[str, bool] | None:
            if isinstance(value, str | Path) and (text := str(value)).startswith("/") and _plain(text) in places:
                return _plain(text)[1:], isinstance(value, Path)
            return None

    stream = io.BytesIO()
    Pickler(stream).dump((function, item))
    return pickle.dumps((_call_in_mirror, stream.getvalue()))


def _call_in_mirror(call: bytes) -> Any:
    root = Path(tempfile.gettempdir()).parent / _MIRROR

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: tuple[str, bool]) -> Path | str:
            name, is_path = place
            return root / name if is_path else str(root / name)

    function, item = Unpickler(io.BytesIO(call)).load()
    return function(item)
