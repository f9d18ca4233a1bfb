"""Options as SUMO itself reads them, in whichever of its spellings they are given."""

import hashlib
import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

from signalctl import sumo_tools
from signalctl.cache import cache_folder
from signalctl.errors import InputError
from signalctl.files import write_text
from signalctl.xml_file import reading

MAX_BYTES = 10_000_000
_VARIABLE = re.compile(r"\$\{(.+?)\}")
_COPY = "given.sumocfg"


def read_options(path: Path) -> dict[str, str]:
    """By full name, with `${VARIABLE}` and `~` filled in."""
    with reading(path), path.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: over {MAX_BYTES // 10**6} MB; is it a SUMO configuration?")
    try:
        saved = _saved(content)
    except InputError as error:
        cause = str(error).partition(" Could not load")[0]
        kind = "truncated or not XML" if "At line" in cause else "SUMO refuses it"
        raise InputError(f"{path}: {kind} ({cause})") from None
    return {option.tag: _filled_in(option.attrib["value"]) for option in saved}


def _saved(configuration: bytes) -> list[ElementTree.Element]:
    """An option of another build of SUMO, such as `osg-view`, stops a run, but the signals can still be inspected."""
    try:
        return _ask_sumo("--save-configuration", configuration)
    except InputError as error:
        unknown = re.findall(r"No option with the name '(.+?)'", str(error))
        known = re.sub(rf"<({'|'.join(map(re.escape, unknown))})\s[^>]*/>".encode(), b"", configuration)
        if known == configuration:
            raise
    return _saved(known)


def with_full_names(options: Mapping[str, object]) -> dict[str, str]:
    template = _ask_sumo("--save-template") if options else []
    full = {synonym: option.tag for option in template for synonym in option.get("synonymes", "").split()}
    return {full.get(name.lstrip("-"), name.lstrip("-")): _filled_in(str(value)) for name, value in options.items()}


def variables_in(configuration: bytes) -> dict[str, str | None]:
    return {name: os.environ.get(name) for name in _VARIABLE.findall(configuration.decode(errors="ignore"))}


def _filled_in(value: str) -> str:
    """SUMO saves these as they were written."""
    value = re.sub(r"(^|(?<=,))~", lambda _: str(Path.home()), value)
    return _VARIABLE.sub(lambda found: os.environ.get(found[1], ""), value)


def _ask_sumo(request: str, configuration: bytes = b"<configuration/>") -> list[ElementTree.Element]:
    """Starting SUMO takes 30 ms, which each episode's process would pay again, so its answers are kept."""
    asked = version("eclipse-sumo"), request, configuration, variables_in(configuration)
    key = hashlib.sha256(repr(asked).encode()).hexdigest()[:24]
    kept = cache_folder() / "options" / f"{key}.xml"
    with suppress(OSError, ElementTree.ParseError):
        return ElementTree.parse(kept).findall(".//*[@value]")
    # A copy has a name that SUMO can take, and leaves the file names in it as they are.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, _COPY).write_bytes(configuration)
        printed = sumo_tools.run_tool("sumo", "-c", _COPY, request, "stdout", cwd=Path(folder))
    found = re.search(r"<sumoConfiguration.*</sumoConfiguration>", printed, re.DOTALL)
    answer = found[0] if found else "<sumoConfiguration/>"
    with suppress(OSError):
        write_text(kept, answer)
    return ElementTree.fromstring(answer).findall(".//*[@value]")
