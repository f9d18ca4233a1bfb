"""Where signalctl keeps what it can make again: compiled kernels, built scenarios, options as SUMO read them."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from signalctl.errors import SignalctlError


def home_cache() -> Path:
    return user_cache_path("signalctl")


def cache_folder() -> Path:
    """The user's cache or, where the home is read-only, a private folder among the temporary files."""
    with suppress(OSError):
        home_cache().mkdir(parents=True, exist_ok=True)
        _owner_of_a_new_file(home_cache())
        return home_cache()
    with suppress(OSError):
        # Windows gives every file owner 0, and every user a temporary folder of their own.
        user = _owner_of_a_new_file(Path(tempfile.gettempdir()))
        spare = Path(tempfile.gettempdir(), f"signalctl-cache-{user}")
        spare.mkdir(mode=0o700, exist_ok=True)
        # Code is loaded from it, so a folder that someone else put there will not do.
        if spare.lstat().st_uid == user:
            return spare
    raise SignalctlError(f"{home_cache()}: cannot be written, nor can the temporary folder; set TMPDIR to one that can")


def _owner_of_a_new_file(folder: Path) -> int:
    with tempfile.TemporaryFile(dir=folder) as probe:
        return os.fstat(probe.fileno()).st_uid
