"""The files that elements of SUMO's additional files read and write."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from signalctl.xml_file import located_elements

_READ = {
    "include": "href",
    **dict.fromkeys(("variableSpeedSign", "rerouter", "calibrator"), "file"),
    **dict.fromkeys(("edgeData", "laneData"), "edgesFile"),
}
_DETECTORS = "e1Detector inductionLoop instantInductionLoop e2Detector laneAreaDetector e3Detector entryExitDetector"
_WRITTEN = {
    **dict.fromkeys((*_DETECTORS.split(), "edgeData", "laneData", "routeProbe", "vTypeProbe"), "file"),
    "calibrator": "output",
    "timedEvent": "dest",
}
_NO_FILES = ("", "NUL", "nul", "/dev/null", "stdout", "STDOUT", "stderr", "STDERR", "-")


class Reference(NamedTuple):
    attribute: str
    file: Path
    is_input: bool


def references_in(path: Path) -> Iterator[Reference]:
    for file, element in located_elements(path, {*_READ, *_WRITTEN}):
        yield from references_of(element, file.parent)


def references_of(element: Element, folder: Path) -> Iterator[Reference]:
    """`folder` is that of the element's file."""
    if name := element.get(attribute := _READ.get(element.tag, "")):
        yield Reference(attribute, folder / name, True)
    if file := output_file(element.get(attribute := _WRITTEN.get(element.tag, ""), ""), folder):
        yield Reference(attribute, file, False)


def output_file(name: str, folder: Path) -> Path | None:
    return None if name in _NO_FILES else (folder / name).resolve()
