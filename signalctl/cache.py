"""Where signalctl keeps what it can make again: compiled kernels and generated scenarios."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from signalctl.errors import SignalctlError


def cache_folder() -> Path:
    """The user's cache or, where the home is read-only, a private folder among the temporary files."""
    home = user_cache_path("signalctl")
    with suppress(OSError):
        _owner_of_new_files(home)
        return home
    try:
        user = _owner_of_new_files(Path(tempfile.gettempdir()))
        # Windows gives every file owner 0, and every user a temporary folder of their own.
        spare = Path(tempfile.gettempdir(), f"signalctl-cache-{user}")
        # Code is loaded from it, so a folder that someone else put there will not do.
        if _owner_of_new_files(spare) == spare.lstat().st_uid:
            return spare
    except OSError:
        pass
    raise SignalctlError(f"{home}: cannot be written, nor can a temporary folder; set TMPDIR to a folder with room")


def _owner_of_new_files(folder: Path) -> int:
    """Makes the folder if need be, and fails unless files can be written in it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as probe:
        return os.fstat(probe.fileno()).st_uid
