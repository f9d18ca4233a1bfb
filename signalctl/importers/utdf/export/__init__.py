"""A design's timing, handed back as a UTDF file."""

from itertools import count
from pathlib import Path

from signalctl.design.defaults import Completed, completed
from signalctl.design.model import Design
from signalctl.design.timing import Plan, Timing
from signalctl.importers.utdf import read_utdf
from signalctl.importers.utdf.export.document import Document
from signalctl.importers.utdf.export.streets import pedestrian_calls, street_records
from signalctl.importers.utdf.export.timing import Programmed, write_timing
from signalctl.importers.utdf.file import Utdf
from signalctl.importers.utdf.streets import SIGNAL
from signalctl.importers.utdf.timing import shared_controllers

SOURCE = "source.utdf.csv"
"""The agency's file, which an import keeps beside the design."""


def source_beside(design: Path) -> Path | None:
    source = design.with_name(SOURCE)
    return source if source.is_file() else None


def write_utdf(design: Design, path: Path, source: Path | None = None, plan: str | None = None) -> list[str]:
    """Write `source` with the design's timing, or else a whole file, and return notes for the user.

    A file holds one plan. A signal that has no plan of this name gives its first.
    """
    done, notes = completed(design), []
    if source and not (lacking := _lacking(done, utdf := Utdf(source))):
        document = _retimed(done, utdf, plan)
    else:
        if source:
            notes.append(f"{path.name} was made from the design alone, since {source.name} has no signal {lacking[0]}.")
        document = _whole(done, plan)
    path.write_bytes(bytes(document))
    return notes


def _lacking(done: Completed, utdf: Utdf) -> list[str]:
    known = {str(node) for node in utdf.nodes if utdf.kind(node) == SIGNAL}
    return [place.name for signal in done.signals for place in signal.places if place.name not in known]


def _plan(timing: Timing, name: str | None) -> Plan:
    return timing.plans.get(name or "") or next(iter(timing.plans.values()), Plan())


def _programmed(done: Completed, ids: dict[str, int], plan: str | None) -> dict[int, Programmed]:
    return {ids[s.name]: Programmed.of(s, _plan(s.timing, plan), ids) for s in done.signals}


def _retimed(done: Completed, utdf: Utdf, plan: str | None) -> Document:
    """The file is imported again, to tell the user's changes from what an import has to mend or cannot hold."""
    ids = {str(node): node for node in utdf.nodes}
    imported, _ = read_utdf(utdf.path, [name for name in done.design.junctions if name in ids])
    before, after = _programmed(completed(imported), ids, None), _programmed(done, ids, plan)
    filed = {node: host for host, nodes in shared_controllers(utdf).items() for node in nodes}
    document = Document.read(utdf.path)
    changed = {node for node in after if after[node] != before.get(node)}
    for node, programmed in after.items():
        # A signal with no timing in the file has a default plan, which would follow its neighbours' new ones.
        if node in changed or (changed and node not in filed):
            write_timing(document, filed.get(node, node), programmed, before.get(node) if node in filed else None)
    return document


def _whole(done: Completed, plan: str | None) -> Document:
    names = done.design.junctions
    ids = {name: int(name) for name in names if name.isdecimal() and name[0] != "0" and len(name) < 5}
    unused = (number for number in count(1) if number not in ids.values())
    ids |= {name: next(unused) for name in names if name not in ids}
    document = Document([])
    for key, value in street_records(done, ids, plan):
        document[key] = value
    for node, programmed in _programmed(done, ids, plan).items():
        write_timing(document, node, programmed, None)
    for key, value in pedestrian_calls(done, ids, plan):
        document[key] = value
    return document
