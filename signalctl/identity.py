"""Digests of everything that a run's result depends on, so that a stored run is reused only if it would repeat."""

import hashlib
import json
import os
import re
import site
import sys
import tempfile
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cloudpickle

from signalctl.cache import cache_folder
from signalctl.files import file_digest

PACKAGE = Path(__file__).parent
# These cannot change an episode, or count among its inputs.
_BYSTANDERS = tuple(
    PACKAGE / name
    for name in ("cli", "experiment", "report", "picture", "replay", "bundled/scenarios", "bundled/networks")
)
_LIBRARIES = (PACKAGE, Path(os.__file__).parent, *site.getsitepackages(), site.getusersitepackages())
_INSTALLED = tuple(f"{folder}/" for folder in (*_LIBRARIES, "/proc", "/sys", "/dev", "/etc", "/usr/share"))


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def files_digest(files: Iterable[Path]) -> str:
    """Of names and content, so that a project can move."""
    return digest(sorted((path.name, file_digest(path)) for path in files))


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def code_digest() -> str:
    """Of signalctl's own code and weights, and SUMO's release."""
    files = [path for path in files_in(PACKAGE) if not any(map(path.is_relative_to, _BYSTANDERS))]
    return digest(files_digest(files), version("libsumo"))


def class_digest(agent: object) -> str:
    """A class from a script or notebook has no file, but its pickle holds its code and the globals that it uses."""
    random_class_ids = rb"\x8c [0-9a-f]{32}"
    return hashlib.sha256(re.sub(random_class_ids, b"", cloudpickle.dumps(agent))).hexdigest()


def is_installed(path: Path | str) -> bool:
    """Whether it belongs to signalctl, a library or the system, and not to the user."""
    return f"{path}/".startswith(_INSTALLED)


def user_modules() -> set[Path]:
    """The imported source files that are neither installed libraries nor signalctl."""
    files = (vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__"))
    return _users(file for file in files if isinstance(file, str))


def _users(names: Iterable[str]) -> set[Path]:
    files = {Path(name).absolute() for name in names if not is_installed(name)}
    return {file for file in files if file.is_file() and file.suffix != ".pyc"}


class ReadFiles:
    """Notes the user's files that this process opens from now on, such as an agent's weights or settings."""

    def __init__(self) -> None:
        self._read: set[str] = set()
        self._written: set[str] = set()
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (self._written if writes else self._read).add(os.fsdecode(arguments[0]))

    def digests(self, known: Iterable[Path]) -> dict[str, str]:
        """By path, relative if under the working directory. `known` files are part of the identity already."""
        files = _users(list(self._read)) - _users(list(self._written)) | user_modules()
        files = {
            path for path in files if not any(map(path.is_relative_to, (Path(tempfile.gettempdir()), cache_folder())))
        }
        known = {path.resolve() for path in known}
        return {
            str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path): file_digest(path)
            for path in sorted(files)
            if path.resolve() not in known
        }
