"""One result in an output folder.

A file is ours only if the folder's record lists it with the content that it has now. All others are the user's, and
are never replaced or removed.
"""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from errno import ENOSPC
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from signalctl.errors import InputError
from signalctl.files import file_digest, write_text
from signalctl.output.kinds import Kind, unrecorded

HIDDEN = ".signalctl-"
"""Starts the names of the records, the lock and the draft."""
UNFINISHED = "unfinished"
FORMAT_VERSION = 1
_LAST = "result.json"  # goes first and comes last, so that it never stands beside another result's files


class Output:
    def __init__(self, root: Path, kind: Kind, inputs: Iterable[Path] = ()) -> None:
        """Touches nothing. The command's `inputs` are never replaced or removed, even if they are ours."""
        self.root, self.kind = root, kind
        self._inputs = {path.resolve() for path in inputs}

    def check(self, names: Iterable[str] = ()) -> None:
        """Refuse a folder in which these files cannot be written. Call it before the work, so that none is wasted."""
        nearest = next(place for place in (self.root, *self.root.absolute().parents) if place.exists())
        if not nearest.is_dir():
            raise InputError(f"{self.root}: cannot be the output folder, since {nearest.name} is a file")
        if not os.access(nearest, os.W_OK):
            raise InputError(f"{self.root}: cannot be the output folder, since {nearest} is read-only")
        self._refuse(names, self.ours())

    def recorded(self) -> list[str]:
        """The names of the present result's files, changed since or not."""
        return [name for name, _ in self._listed(self.kind)]

    def ours(self) -> dict[str, str]:
        """The SHA-256 by name of each file of the present result that is still as it was written."""
        return {name: digest for name, digest in self._listed(self.kind) if _digest(self.root / name) == digest}

    @contextmanager
    def locked(self, on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
        """One command at a time. The system lifts the lock however its holder ends."""
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder on the same disk, from which files move into place without needing more room."""
        scratch = self.root / f"{HIDDEN}draft"
        with self.locked():
            shutil.rmtree(scratch, ignore_errors=True)
            try:
                (scratch / "new").mkdir(parents=True)
                yield scratch / "new"
            except OSError as error:
                if error.errno == ENOSPC:
                    raise OSError(ENOSPC, error.strerror, str(self.root)) from None
                raise
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    @contextmanager
    def replacing(self, *, whole: bool = True) -> Iterator[Path]:
        """Yield an empty folder whose files become the result if the block succeeds. If it fails, nothing changes.

        The earlier result's other files are removed, unless the new ones are not the `whole` of it.
        """
        with self.draft() as draft:
            yield draft
            self._commit(draft, whole)

    def replace_with(self, folder: Path) -> None:
        """Make a copy of the files in `folder` the result."""
        self._admitted(folder, self.ours())
        with self.replacing() as draft:
            shutil.copytree(folder, draft, copy_function=shutil.copyfile, dirs_exist_ok=True)

    def save_so_far(self, name: str, write: Callable[[Path], object]) -> Path:
        """Keep the best file so far of long work: in its place, or in `unfinished/` if an earlier result is there."""
        with self.replacing(whole=False) as draft:
            place = f"{UNFINISHED}/{name}" if self.ours().keys() - {name} else name
            (draft / place).parent.mkdir(exist_ok=True)
            write(draft / place)
        return self.root / place

    def saved_so_far(self, name: str) -> Path:
        return self.root / (aside if (aside := f"{UNFINISHED}/{name}") in self.ours() else name)

    def _admitted(self, folder: Path, ours: Collection[str]) -> dict[str, str]:
        new = {path.relative_to(folder).as_posix(): file_digest(path) for path in folder.rglob("*") if path.is_file()}
        # A file of the user's that already has the new content stays theirs.
        new = {name: digest for name, digest in new.items() if name in ours or _digest(self.root / name) != digest}
        self._refuse(new, ours)
        return new

    def _commit(self, draft: Path, whole: bool) -> None:
        old = self.ours()
        new = self._admitted(draft, old)
        leaving = [name for name in old if name in new or (whole and not self._is_input(name))]
        for name in new:
            sync(draft / name)
        # Until all have moved, both sets are ours, so that even a killed command leaves nothing taken for the user's.
        self._record([*old.items(), *new.items()])
        moves = [(self.root / name, draft.parent / "old" / name) for name in sorted(leaving, key=_LAST.__ne__)]
        _move_all(moves + [(draft / name, self.root / name) for name in sorted(new, key=_LAST.__eq__)])
        with suppress(OSError):  # The result is in place, and this only tidies.
            self._record(({name: old[name] for name in old if name not in leaving} | new).items())
        for folder in sorted({folder for name in leaving for folder in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                (self.root / folder).rmdir()

    def _refuse(self, names: Iterable[str], ours: Collection[str]) -> None:
        for name in names:
            path = self.root / name
            if self._is_input(name):
                raise InputError(f"{path}: is one of the inputs, and would be overwritten; give another --out")
            for file in (file for folder in Path(name).parents[:-1] if (file := self.root / folder).is_file()):
                raise InputError(f"{file}: is a file, where a folder is needed; give another --out")
            if name in ours or not os.path.lexists(path):
                continue
            owner = next((kind for kind in (self.kind, *Kind) if name in dict(self._listed(kind))), None)
            if owner not in (None, self.kind):
                raise InputError(f"{self.root}: holds a {owner}, whose {name} would be lost; give another --out")
            raise InputError(f"{path}: would be overwritten; move your own version of {name}, or give another --out")

    def _is_input(self, name: str) -> bool:
        return (self.root / name).resolve() in self._inputs

    def _listed(self, kind: Kind) -> list[tuple[str, str]]:
        try:
            listed = json.loads(self._record_file(kind).read_bytes())["files"]
        except (OSError, ValueError, KeyError, TypeError):
            listed = unrecorded(self.root, kind).items()
        # A folder may come from someone else, so its record has no say over files outside it.
        root = self.root.resolve()
        return [(name, digest) for name, digest in listed if (root / name).resolve().is_relative_to(root)]

    def _record(self, files: Iterable[tuple[str, str]]) -> None:
        write_text(self._record_file(self.kind), json.dumps({"format_version": FORMAT_VERSION, "files": sorted(files)}))

    def _record_file(self, kind: Kind) -> Path:
        return self.root / f"{HIDDEN}{kind.name.lower()}.json"

    @cached_property
    def _lock(self) -> FileLock:
        return FileLock(self.root / f"{HIDDEN}lock")


def sync(path: Path) -> None:
    """Or a power cut could leave empty files in place of the old ones."""
    with path.open("rb+") as stream:
        os.fsync(stream.fileno())


def _digest(path: Path) -> str | None:
    return file_digest(path) if path.is_file() and not path.is_symlink() else None


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Or none, if one fails or the command is interrupted."""
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                target.replace(source)
        raise
