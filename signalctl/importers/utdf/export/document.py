"""A UTDF file as rows of text, in which single cells are changed and all else stays as it is."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from signalctl.csv_file import as_text
from signalctl.importers.cells import clean, word
from signalctl.importers.rows import Row, read_pages
from signalctl.importers.utdf.file import read_number

Value = float | str | None
"""None is a blank."""

_HEADS = {
    "Network": ("Network Settings", "RECORDNAME,DATA"),
    "Nodes": ("Node Data", "INTID,TYPE,X,Y,Z,DESCRIPTION"),
    "Links": ("Link Data", "RECORDNAME,INTID,NB,SB,EB,WB"),
    "Lanes": ("Lane Group Data", "RECORDNAME,INTID,NBL,NBT,NBR,SBL,SBT,SBR,EBL,EBT,EBR,WBL,WBT,WBR"),
    "Timeplans": ("Timing Plan Settings", "RECORDNAME,INTID,DATA"),
    "Phases": ("Phasing Data", "RECORDNAME,INTID,D1,D2,D3,D4,D5,D6,D7,D8"),
}


class Cell(NamedTuple):
    section: str
    node: int
    """0 in [Network]."""
    record: str
    """Empty in [Nodes]."""
    column: str = "DATA"


@dataclass
class _Section:
    header: Row
    last: Row
    """Its last record, or else the header."""
    nodes: dict[int, dict[str, list[Row]]] = field(default_factory=lambda: defaultdict(dict))
    """A record that is given twice has two rows."""

    def at(self, column: str) -> int | None:
        return next((at for at, name in enumerate(self.header) if word(name) == word(column)), None)

    def text(self, row: Row, column: str) -> str:
        at = self.at(column)
        return clean(row[at]) if at is not None and at < len(row) else ""


class Document:
    def __init__(self, rows: list[Row], line_end: str = "\r\n") -> None:
        self._rows, self._line_end = rows, line_end
        self._added: dict[int, list[Row]] = defaultdict(list)
        """New records, by the `id` of the row that they follow."""
        self._sections: dict[str, _Section] = {}
        name = ""
        for row in rows:
            first = clean(next(filter(None, row), ""))
            if re.fullmatch(r"\[.*\]", first):
                name = word(first)
            elif word(first) in ("recordname", "intid"):
                self._sections[name] = _Section(row, row)
            elif (section := self._sections.get(name)) and (node := read_number(section.text(row, "INTID"), False)):
                section.nodes[int(node)].setdefault(word(section.text(row, "RECORDNAME")), []).append(row)
                section.last = row

    @classmethod
    def read(cls, path: Path) -> Self:
        text = as_synchro_writes(path).decode(errors="surrogateescape")  # which gives any bytes back as they were
        return cls(list(csv.reader(io.StringIO(text, newline=""))), "\r\n" if "\r\n" in text else "\n")

    def __bytes__(self) -> bytes:
        def with_added(rows: list[Row]) -> Iterator[Row]:
            stack = rows[::-1]
            while stack:
                yield (row := stack.pop())
                stack += self._added.get(id(row), [])[::-1]

        return _csv(with_added(self._rows), self._line_end).encode(errors="surrogateescape")

    def number(self, cell: Cell) -> float | None:
        section = self._sections.get(word(cell.section))
        rows = section.nodes[cell.node].get(word(cell.record)) if section else None
        return read_number(section.text(rows[0], cell.column), False) if section and rows else None

    def columns(self, section: str) -> list[str]:
        return [word(name).upper() for name in self._section(section).header if name]

    def __setitem__(self, cell: Cell, value: Value) -> None:
        """A number that is there already keeps its spelling."""
        if isinstance(value, float | int):
            value = round(value, 2) + 0
        if value is not None and value == self.number(cell):
            return
        section = self._section(cell.section)
        if value is None and section.at(cell.column) is None:
            return
        text = str(as_text(value or "")) if not isinstance(value, float | int) else f"{value:.12g}"
        for row in self._record(section, cell):
            _put(section, row, cell.column, text)

    def _section(self, name: str) -> _Section:
        if word(name) not in self._sections:
            title, header = _HEADS[name]
            self._rows += [[]] * bool(self._rows) + [[f"[{name}]"], [title], header.split(",")]
            self._sections[word(name)] = _Section(self._rows[-1], self._rows[-1])
        return self._sections[word(name)]

    def _record(self, section: _Section, cell: Cell) -> list[Row]:
        records = section.nodes[cell.node]
        if word(cell.record) not in records:
            row, before = [""] * len(section.header), [*records.values()][-1][-1] if records else section.last
            for column, text in (("RECORDNAME", cell.record), ("INTID", str(cell.node))):
                if section.at(column) is not None:
                    _put(section, row, column, text)
            self._added[id(before)].insert(0, row)
            records[word(cell.record)] = [row]
            section.last = row if before is section.last else section.last
        return records[word(cell.record)]


def _put(section: _Section, row: Row, column: str, text: str) -> None:
    if (at := section.at(column)) is None:
        at = 1 + max(at for at, name in enumerate(section.header) if name)
        section.header[at : at + 1] = [column]
        for other in (other for records in section.nodes.values() for rows in records.values() for other in rows):
            other += [""] * (at + 1 - len(other))
    row += [""] * (at + 1 - len(row))
    row[at] = text


def as_synchro_writes(path: Path) -> bytes:
    """The file itself, unless a spreadsheet saved it as a workbook, as UTF-16 or with another separator."""
    pages, content = read_pages(path), path.read_bytes()
    if not any(page.name or page.decimal_comma for page in pages) and b"\0" not in content:
        return content

    def plain(text: str, decimal_comma: bool) -> str:
        number = read_number(text, decimal_comma)
        if number is None:
            return str(as_text(text))
        return "*" * text.startswith("*") + f"{number:.12g}" if "," in text else text

    def rows() -> Iterator[Row]:
        for page in pages:
            for line, row in page.rows:
                if line > 1 and row[0].startswith("["):
                    yield []
                yield [plain(text, page.decimal_comma) for text in row]

    return _csv(rows(), "\r\n").encode()


def _csv(rows: Iterator[Row], line_end: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(rows)
    return text.getvalue()
