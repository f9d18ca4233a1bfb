"""The folder that an import writes. It replaces only files that an earlier import wrote and nobody has changed."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from signalctl.errors import InputError
from signalctl.files import atomic, write_text

RECORD = ".import.json"


def is_users(path: Path) -> bool:
    """Whether the file is there, and is not as an import left it."""
    return path.exists() and _digest(path) != _record(path.parent).get(path.name)


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files go to `out` once the block succeeds, if none would replace a user's."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file; --out takes a folder")
    with TemporaryDirectory() as scratch:
        yield Path(scratch)
        new = {path.name: _digest(path) for path in sorted(Path(scratch).iterdir())}
        theirs = [name for name in new if is_users(out / name)]
        if clashes := [name for name in theirs if _digest(out / name) != new[name]]:
            raise InputError(
                f"{out}: importing would overwrite your own version of {', '.join(clashes)}."
                " Move that away or choose another --out"
            )
        stale = [path for path in out.glob("*") if path.name in _record(out).keys() - new and not is_users(path)]
        ours = {name: digest for name, digest in new.items() if name not in theirs}
        for name in ours:
            with atomic(out / name) as target:
                shutil.copyfile(Path(scratch, name), target)
        for path in stale:
            path.unlink()
        write_text(out / RECORD, json.dumps({"format_version": 1, "sha256": ours}, indent=2) + "\n")


def _record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["sha256"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # so every file counts as the user's


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
