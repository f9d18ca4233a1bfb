"""Streaming SUMO's XML files, which may be gzipped and may include others."""

import errno
import gzip
import io
import tempfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from signalctl.errors import InputError

MAX_INCLUDE_DEPTH = 10
OURS = "signalctl."  # keeps an episode's own files apart from any that the scenario names alike


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blame `path` for whatever goes wrong while its content is read."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (SyntaxError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        if path.name.startswith(OURS):
            # SUMO passes over a failed write, so a full disk first shows when its output cannot be read.
            cause = "No space left for SUMO's output in the temporary folder; free some, or set TMPDIR"
            raise OSError(errno.ENOSPC, cause, tempfile.gettempdir()) from None
        raise InputError(f"{path}: truncated or not XML ({error})") from None
    except (LookupError, ValueError, TypeError) as error:
        raise InputError(f"{path}: a value is missing or malformed ({error})") from None


def elements(path: Path, tags: Container[str]) -> Iterator[ElementTree.Element]:
    """Each element with one of `tags`, whole, in flat memory."""
    return (element for _, element in located_elements(path, tags))


def located_elements(path: Path, tags: Container[str], depth: int = 0) -> Iterator[tuple[Path, ElementTree.Element]]:
    """As `elements`, each with the file that it is in, which may be an included one."""
    if depth > MAX_INCLUDE_DEPTH:
        raise InputError(f"{path}: includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}")
    with reading(path), _open(path) as stream:
        events = ElementTree.iterparse(stream, ("start", "end"))
        _, root = next(events)
        for event, element in events:
            if event == "start":
                continue
            if element.tag == "include":
                yield from located_elements(path.parent / element.attrib["href"], tags, depth + 1)
            if element.tag in tags:
                yield path, element
            if root.tag not in tags:
                root.clear()


def whole(path: Path) -> ElementTree.Element:
    with reading(path), _open(path) as stream:
        return ElementTree.parse(stream).getroot()


def root_attributes(path: Path) -> dict[str, str]:
    with reading(path), _open(path) as stream:
        return next(ElementTree.iterparse(stream, ("start",)))[1].attrib


def _open(path: Path) -> io.BufferedIOBase:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def seconds(text: str) -> float:
    """A SUMO time: seconds, or `[days:]hours:minutes:seconds`."""
    return sum(float(part) * unit for part, unit in zip(reversed(text.split(":")), (1, 60, 3600, 86400), strict=False))
