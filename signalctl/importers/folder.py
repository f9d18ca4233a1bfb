"""The folder that an import writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from signalctl.output import Kind, Output


def is_users(path: Path) -> bool:
    """Whether the file is there, and is not as an import left it."""
    return path.exists() and path.name not in Output(path.parent, Kind.IMPORT).ours()


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files go to `out` once the block succeeds, if none would replace a user's."""
    output = Output(out, Kind.IMPORT)
    output.check()
    # Not in `out`, which a refused import must not create, and whose name SUMO's tools may not take.
    with TemporaryDirectory() as scratch:
        yield Path(scratch)
        output.replace_with(Path(scratch))
