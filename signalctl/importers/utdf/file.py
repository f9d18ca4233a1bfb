"""The sections of a UTDF file, as tables that are read by name."""

import re
from collections import defaultdict
from pathlib import Path

from signalctl.errors import InputError
from signalctl.importers.cells import word
from signalctl.importers.rows import read_pages

SECTIONS = ("network", "nodes", "links", "lanes", "timeplans", "phases")
_NUMBER = re.compile(r"[-+]?(\d{1,12}(\.\d*)?|\.\d+)(e[-+]?0?\d)?", re.IGNORECASE)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?")


class Table:
    """One node's records in one section. Names are taken in any case and spacing; blank is not zero."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._rows: dict[str, tuple[int, dict[str, str], bool]] = {}
        self._contradicted: dict[str, int] = {}

    def add(self, record: str, line: int, cells: dict[str, str], decimal_comma: bool) -> None:
        if self._rows.setdefault(word(record), (line, cells, decimal_comma))[1] != cells:
            self._contradicted[word(record)] = line

    def _cells(self, record: str) -> dict[str, str]:
        first, cells, _ = self._rows.get(word(record), (0, {}, False))
        if line := self._contradicted.get(word(record)):
            raise InputError(f"{self._path}: line {line}: '{record}' differs from the same record on line {first}")
        return cells

    def columns(self, record: str) -> list[str]:
        """Those in which this record is filled."""
        return list(self._cells(record))

    def text(self, record: str, column: str = "DATA") -> str:
        return self._cells(record).get(column, "")

    def number(self, record: str, column: str = "DATA") -> float | None:
        if not (text := self.text(record, column)):
            return None
        line, _, decimal_comma = self._rows[word(record)]
        if (number := read_number(text, decimal_comma)) is None:
            raise InputError(f"{self._path}: line {line}: {record} of {column} is '{text:.40}', which is not a number")
        return number

    def number_or(self, record: str, column: str, default: float) -> float:
        return default if (number := self.number(record, column)) is None else number

    def code(self, record: str, column: str = "DATA") -> int:
        """A whole number, for which blank and zero mean the same."""
        return round(self.number(record, column) or 0)


def read_number(text: str, decimal_comma: bool) -> float | None:
    text = text.removeprefix("*").strip()  # Synchro's mark on a value that was typed over its own
    if decimal_comma and text.count(",") == 1:
        text = text.replace(".", "").replace(" ", "").replace(",", ".")
    elif _GROUPED.fullmatch(text):
        text = re.sub("[, ']", "", text)
    return float(text) if _NUMBER.fullmatch(text) else None


class Utdf:
    """Synchro's combined file. Each section but `network` is a table for each node, by its INTID."""

    def __init__(self, path: Path) -> None:
        self.path = path
        tables: dict[str, dict[int, Table]] = {name: defaultdict(lambda: Table(path)) for name in SECTIONS}
        for page in read_pages(path):
            section, header = "", list[str]()
            for line, row in page.rows:
                first = next(filter(None, row))
                if re.fullmatch(r"\[.*\]", first):
                    section, header = word(first), []
                elif section in tables and word(first) in ("recordname", "intid"):
                    header = [word(name).upper() for name in row]
                elif header:
                    cells = {name: cell for name, cell in zip(header, row, strict=False) if name and cell}
                    self._add(tables[section], line, cells, "INTID" in header, page.decimal_comma)
        if lacking := [name for name in ("nodes", "links") if not tables[name]]:
            advice = "in Synchro, write a combined file with Transfer, Read/Write"
            raise InputError(f"{path}: not a whole UTDF file, as it has no [{lacking[0].title()}] section; {advice}")
        self.network = tables["network"][0]
        self.metric = bool(self.network.code("Metric"))
        self.unit_m = 1.0 if self.metric else 0.3048
        self.nodes = dict(tables["nodes"])
        self.links, self.lanes, self.plans, self.phases = (tables[name] for name in SECTIONS[2:])

    def kind(self, node: int) -> int:
        return self.nodes[node].code("Node", "TYPE")

    def _add(self, tables: dict[int, Table], line: int, cells: dict[str, str], by_node: bool, comma: bool) -> None:
        if by_node and len(cells) < 2 and "INTID" not in cells:
            return  # a remark
        text = cells.pop("INTID", "") if by_node else "0"
        node = read_number(text, comma)
        if node is None or node % 1:
            if not cells:
                return
            raise InputError(f"{self.path}: line {line}: INTID is '{text:.40}', which is not a node's number")
        tables[int(node)].add(cells.pop("RECORDNAME", "Node"), line, cells, comma)
