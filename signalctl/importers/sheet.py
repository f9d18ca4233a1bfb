"""A turning-movement count sheet, read into one table per junction."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from signalctl.errors import InputError
from signalctl.importers import cells
from signalctl.importers.header import Header, read_header
from signalctl.importers.movements import MOVEMENTS
from signalctl.importers.rows import read_pages

BINS_MIN = (5, 6, 10, 12, 15, 20, 30, 60)
MAX_FLOW_VPH = 12_000
UNDATED = date(1900, 1, 1)
UNNAMED = "junction"
_SUMMARY = re.compile(r"\b((sub)?totals?|sum|peak|phf|average|avg|mean|max|percent)\b|%", re.I)


class Row(NamedTuple):
    place: str
    day: str
    minute: int
    """From the start of `day`, and past its end if the count runs on through midnight."""
    length_min: int | None
    marks_end: bool
    counts: dict[str, int | None]


@dataclass(frozen=True)
class Counts:
    """One junction: a row per bin by its start, a column per movement that exists, and NaN for a gap."""

    table: pd.DataFrame
    bin_min: int
    has_u_turns: bool


@dataclass
class Sheet:
    path: Path
    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    """By junction."""
    days: dict[str, date] = field(default_factory=dict)
    """By the sheet's spelling."""
    unused_columns: list[str] = field(default_factory=list)

    def error(self, cause: str, place: str = "") -> InputError:
        return InputError(f"{self.path}{place}: {cause}")

    def counts(self, junction: str) -> Counts:
        rows = self.rows[junction]
        bin_min = self._bin_min(junction)
        bins: dict[datetime, dict[str, int | None]] = defaultdict(dict)
        for row in rows:
            counts = bins[self._stamp(row) - timedelta(minutes=bin_min * row.marks_end)]
            for movement, count in row.counts.items():
                if movement in counts:
                    raise self.error(f"a second {movement} count for the same junction, date and time", row.place)
                if (count or 0) * 60 / bin_min > MAX_FLOW_VPH:
                    raise self.error(f"{movement} is {count} in {bin_min} minutes, more than a road carries", row.place)
            counts.update(row.counts)
        table = pd.DataFrame(list(bins.values()), index=list(bins), dtype=float).sort_index().dropna(axis=1, how="all")
        u_turns = [name for name in table if name[2] == "U" and table[name].any()]
        for name in u_turns:  # they share the left turn's lane and green
            table[name[:2] + "L"] = table.get(name[:2] + "L", 0) + table[name]
        table = table[[movement for movement in MOVEMENTS if movement in table]]
        if table.empty:
            raise self.error(f"junction {junction} has no counts")
        return Counts(table, bin_min, bool(u_turns))

    def _stamp(self, row: Row) -> datetime:
        return datetime.combine(self.days[row.day], time()) + timedelta(minutes=row.minute)

    def _bin_min(self, junction: str) -> int:
        rows = self.rows[junction]
        stamps = sorted({self._stamp(row): row.place for row in rows}.items())
        steps = [((b - a) // timedelta(minutes=1), place) for (a, _), (b, place) in pairwise(stamps)]
        stated = [(row.length_min, row.place) for row in rows if row.length_min]
        if not stated and not steps:
            cause = f"the only time of junction {junction}, so its length is unknown; write it as 16:00-17:00"
            raise self.error(cause, rows[0].place)
        bin_min = int(pd.Series([length for length, _ in stated or steps]).mode().min())
        if bin_min not in BINS_MIN:
            raise self.error(f"junction {junction} has bins of {bin_min} minutes; they must be one of {BINS_MIN}")
        odd = [place for length, place in stated if length != bin_min]
        if odd := odd or [place for step, place in steps if step % bin_min]:
            raise self.error(f"this time does not fit the {bin_min}-minute bins of the other rows", odd[0])
        return bin_min


def read_sheet(path: Path, day_first: bool | None = None) -> Sheet:
    sheet = Sheet(path)
    pages, decimal_comma = read_pages(path)
    for title, rows in pages:
        _Page(sheet, title if len(pages) > 1 else "", decimal_comma).read(rows)
    if not sheet.rows:
        raise sheet.error(
            "found no counts. They need a header with a time column and either NBL ... WBR, or movement and count"
        )
    sheet.days = _read_days(sheet, day_first)
    return sheet


class _Page:
    """Reads a worksheet from the top. A date, junction or approach left blank repeats the one above."""

    def __init__(self, sheet: Sheet, title: str, decimal_comma: bool) -> None:
        self.sheet, self.title, self.decimal_comma = sheet, title, decimal_comma
        self.above = {"junction": title or UNNAMED, "date": "", "approach": ""}
        self.clocks: dict[tuple[str, ...], int] = {}

    def read(self, rows: list[list[str]]) -> None:
        header, previous = None, list[str]()
        for number, row in enumerate(rows, 1):
            if not any(row):
                continue
            place = f", sheet {self.title!r}, row {number}" if self.title else f", line {number}"
            try:
                is_data = header and sum(cell[:1].isdigit() for cell in row) > 1 and not header.periods
                if not is_data and (found := read_header(row, previous)):
                    header = found
                    self.sheet.unused_columns += [n for n in header.unused if n not in self.sheet.unused_columns]
                elif header:
                    self._add(header, row + [""] * (len(header.names) - len(row)), place)
            except ValueError as error:
                raise self.sheet.error(str(error), place) from None
            previous = row

    def _add(self, header: Header, row: list[str], place: str) -> None:
        columns = header.movements or header.periods or [header.roles["count"]]
        clock = header.cell(row, "start") or header.cell(row, "end")
        if not clock[:1].isdigit():
            if not any(row[column][:1].isdigit() for column in columns):
                return  # a title or a footnote
            if not header.periods and any(map(_SUMMARY.search, row)):
                return
        elif _SUMMARY.search(clock):
            return
        if any(cell[:1].isdigit() for cell in row[len(header.names) :]):
            raise ValueError("more cells than the header has names")
        for role in self.above:
            self.above[role] = header.cell(row, role) or self.above[role]
        junction = re.sub(r"^(\d+)[.,]0+$", r"\1", self.above["junction"])
        for period, counts in self._counts(header, row, clock):
            stamped_day, minute, length_min = cells.period(period)
            if end := header.cell(row, "start") and header.cell(row, "end"):
                length_min = cells.length_min(minute, cells.period(end)[1])
            day = self.above["date"] or stamped_day
            if not stamped_day and (header.periods or not header.cell(row, "date")):
                last = self.clocks.get((junction, day, *counts), 0)
                minute += cells.DAY_MIN * max(0, round((last - minute) / cells.DAY_MIN))
            self.clocks[junction, day, *counts] = minute
            marks_end = "end" in header.roles and "start" not in header.roles and not length_min
            self.sheet.rows[junction].append(Row(place, day, minute, length_min, marks_end, counts))

    def _counts(self, header: Header, row: list[str], clock: str) -> Iterator[tuple[str, dict[str, int | None]]]:
        """Each period in the row, with its counts."""
        if header.movements:
            yield clock, {name: self._count(header, row, column) for column, name in header.movements.items()}
            return
        turn = header.cell(row, "turn")
        name = f"{self.above['approach']} {turn}".strip()
        if movement := cells.movement(turn) or cells.movement(name):
            for column, period in (header.periods or {header.roles["count"]: clock}).items():
                yield period, {movement: self._count(header, row, column)}
        elif not cells.is_beside_the_counts(name):
            raise ValueError(f"{name[:40]!r} is not a movement; give the direction of travel and turn, as in NB Left")

    def _count(self, header: Header, row: list[str], column: int) -> int | None:
        try:
            return cells.count(row[column], self.decimal_comma)
        except ValueError as error:
            raise ValueError(f"column {header.names[column]}: {error}") from None


def _read_days(sheet: Sheet, day_first: bool | None) -> dict[str, date]:
    """One order of day and month must serve the whole sheet."""
    orders = ["month first", "day first"] if day_first is None else ["day first" if day_first else "month first"]
    readings: dict[str, dict[str, date]] = {order: {} for order in orders}
    places = {row.day: row.place for rows in sheet.rows.values() for row in reversed(rows)}
    if "" in places and len(places) > 1:
        raise sheet.error("this row has no date", places[""])
    for text, place in places.items():
        try:
            found = cells.date_readings(text) if text else dict.fromkeys(orders, UNDATED)
        except ValueError as error:
            raise sheet.error(str(error), place) from None
        if not found.keys() & readings.keys():
            raise sheet.error(f"{text!r} is not {next(iter(readings))}, as the other dates are", place)
        for order in list(readings):
            if order in found:
                readings[order][text] = found[order]
            else:
                del readings[order]
    options = list(readings.values())
    if options[0] == options[-1]:
        return options[0]
    if len(places) == 1:  # nothing depends on the order, so the day keeps the sheet's spelling
        return dict.fromkeys(places, UNDATED)
    in_a_row = [days for days in options if (max(days.values()) - min(days.values())).days < len(days)]
    if len(in_a_row) == 1:
        return in_a_row[0]
    text = next(text for text in places if options[0][text] != options[1][text])
    raise sheet.error(f"{text!r} could be either of two days; add --day-first or --month-first", places[text])
