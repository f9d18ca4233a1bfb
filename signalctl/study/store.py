"""A study's output folder. A run's folder is either whole or absent."""

import fcntl
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from signalctl.errors import InputError
from signalctl.files import check_out
from signalctl.identity import file_digest

AGENT_FILES = "agent-files.json"
TABLES = (
    *("runs.csv", "summary.csv", "differences.csv", "report.html"),
    *("junctions.csv", "approaches.csv", "movements.csv", "safety.csv", "seeds.csv"),
)


def run_folder(scenario: str, agent: str, seed: int, identity: str) -> str:
    scenario, agent = (re.sub(r"[^\w-]+", "_", name)[-60:] or "_" for name in (scenario, agent))
    return f"runs/{scenario}/{agent}/seed-{seed}-{identity[:16]}"


def _write_through(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())  # Or a power cut could leave a whole folder of empty files.


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.draft = root / ".draft"
        self._file_digest = cache(file_digest)

    @contextmanager
    def locked(self, on_wait: Callable[[], object], further_files: Iterable[str] = ()) -> Iterator[None]:
        """One study at a time. The system lifts the lock however its holder ends."""
        check_out(self.root, (*TABLES, *further_files), mark=".lock")
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            lock = (self.root / ".lock").open("a")
        except PermissionError as error:
            raise InputError(f"{self.root}: cannot be the output folder ({error.strerror})") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_wait()
                fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield
            finally:
                shutil.rmtree(self.draft, ignore_errors=True)

    def result(self, folder: str) -> dict[str, Any] | None:
        """A stored run's result, unless it is damaged or its agent read a file that has changed since."""
        path = self.root / folder
        try:
            read = json.loads((path / AGENT_FILES).read_bytes())["sha256"] if (path / AGENT_FILES).exists() else {}
            if all(self._file_digest(Path(name)) == digest for name, digest in read.items()):
                return json.loads((path / "result.json").read_bytes())
        except (FileNotFoundError, ValueError):
            pass
        return None

    def publish(self, folder: str, files: Mapping[str, bytes]) -> None:
        """Also removes the tables of an earlier study, which no longer describe the folder."""
        shutil.rmtree(self.draft, ignore_errors=True)
        try:
            for name, content in files.items():
                _write_through(self.draft / name, content)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.root)) from None
        for name in TABLES:
            (self.root / name).unlink(missing_ok=True)
        target = self.root / folder
        (target / "result.json").unlink(missing_ok=True)
        shutil.rmtree(target, ignore_errors=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        self.draft.rename(target)
