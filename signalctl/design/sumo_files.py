"""Writing SUMO's XML: the pieces that every writer of ours shares."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def element(tag: str, children: Iterable[Element] = (), **attributes: object) -> Element:
    """An XML element. `from_` stands for `from`, and an attribute that is None is left out."""
    made = Element(tag)
    for name, value in attributes.items():
        if value is not None:
            made.set(name.rstrip("_"), f"{value:.6g}" if isinstance(value, float) else str(value))
    made.extend(list(children))
    return made


def tl_logic(
    signal: str,
    steps: Iterable[Mapping[str, object]],
    *,
    program: str = "0",
    kind: str = "static",
    offset_s: float | str = 0,
    params: Iterable[Element] = (),
) -> Element:
    """A signal program. Each step holds the attributes of a `phase`: `duration`, `state`, perhaps `minDur`."""
    phases = [element("phase", (), **step) for step in steps]
    return element("tlLogic", [*phases, *params], id=signal, type=kind, programID=program, offset=offset_s)


def to_xml(root: Element) -> str:
    ElementTree.indent(root, "    ")
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def write_xml(path: Path, root: Element) -> None:
    path.write_text(to_xml(root), encoding="utf-8")


def write_config(
    path: Path, files: Mapping[str, str], begin_s: int, end_s: int, options: Iterable[Element] = ()
) -> None:
    """`files` holds names by option, such as `net-file`."""
    inputs = element("input", (element(option, value=file) for option, file in files.items()))
    time = element("time", [element("begin", value=begin_s), element("end", value=end_s)])
    write_xml(path, element("configuration", [inputs, time, *options]))


def copy_network(generated: Path, path: Path) -> None:
    """Leave out netconvert's opening comment, whose time of day would make equal networks differ."""
    path.write_bytes(re.sub(rb"<!--.*?-->\s*", b"", generated.read_bytes(), count=1, flags=re.DOTALL))
