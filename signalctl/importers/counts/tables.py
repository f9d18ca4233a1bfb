"""Reading a worksheet from the top: its titles, headers and rows, into runs of counts."""

import re
from array import array
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from signalctl.importers import cells
from signalctl.importers.counts.header import ROW_ROLES, Header, has_role, read_header
from signalctl.importers.counts.labels import (
    ALL,
    BICYCLE,
    PCU,
    PEDESTRIAN,
    Label,
    opposite,
    read_label,
    turn_towards,
)
from signalctl.importers.counts.titles import Titles
from signalctl.importers.rows import Page, Row

HEADER_ROWS = 8
CROSSING = "P"
_DERIVED = re.compile("rolling|percent|%", re.I)
_TOTAL = re.compile("total|rolling|phf", re.I)
_SUMMARY = re.compile(r"\b((sub)?totals?|sum|peak|pk|phf|average|avg|mean|max|percent)\b|%", re.I)


class Key(NamedTuple):
    """What a column of counts is of."""

    approach: str
    turn: str
    """CROSSING for the crosswalk on the approach's leg, and empty for the whole approach."""
    kind: str
    name: str
    """Tells apart the classes of one kind, which add up."""


@dataclass
class Run:
    """The rows of one table that count the same things at one junction. Arrays keep a large sheet small."""

    header: Header
    page: str
    keys: dict[int, Key]
    """By column."""
    rates: set[int]
    strays: dict[int, str]
    """Columns that must hold no vehicle, since they cannot be placed, each with the reason."""
    is_afternoon: bool
    lines: array = field(default_factory=lambda: array("i"))
    days: list[str] = field(default_factory=list)
    minutes: array = field(default_factory=lambda: array("h"))
    lengths_min: array = field(default_factory=lambda: array("h"))
    """0 where the row does not say."""
    counts: array = field(default_factory=lambda: array("f"))
    """Row after row."""
    has_am_pm: bool = False

    def place(self, row: int) -> str:
        return place(self.page, self.lines[row])


def place(page: str, line: int) -> str:
    return f", sheet {page!r}, row {line}" if page else f", line {line}"


class PageReader:
    """A date, junction, approach or class that a row leaves blank repeats the one above."""

    def __init__(self, page: Page, titles: Titles) -> None:
        self.page, self.titles, self.line = page, titles, 0
        self.runs: dict[tuple[str, str], list[Run]] = {}
        """By the junction that a column names, and the one that a title names."""
        self.positions: dict[tuple[str, str], tuple[float, float]] = {}
        self.unused: list[str] = []
        self._header: Header | None = None
        self._above: dict[str, str] = {}
        self._open: dict[tuple[str, ...], Run] = {}
        self._days: dict[str, str] = {}

    def read(self) -> None:
        """Raises ValueError with the cause of a fault in `line`."""
        texts: deque[Row] = deque(maxlen=HEADER_ROWS)
        for number, row in self.page.rows:
            self.line, has_numbers = number, any(map(cells.is_number, row))
            if texts and (has_numbers or (any(map(cells.is_period, row)) and not _names_rows(row))):
                self._find_header(texts, row)
            header = self._header
            if header:
                row += [""] * (len(header.names) - len(row))
            if header and self._is_counts(header, row, has_numbers, bool(texts)):
                texts.clear()
                self._add(header, row)
                continue
            if self.titles.read(row):
                self._open = {}
            if not has_numbers or _names_rows(row):
                texts.append(row)
                if _starts_a_table(row):  # whether or not it can be read
                    self._header = None
            elif texts and any(read_label(cell).turn for cell in texts[-1]):
                texts.clear()  # they headed these numbers, such as a peak hour's totals

    def _find_header(self, texts: deque[Row], row: Row) -> None:
        above = [list(map(self.titles.spelt_out, text)) for text in texts]
        header = read_header(above, row, self.titles.label)
        if header and any(_DERIVED.match("".join(text)) for text in above[-4:] if sum(map(bool, text)) == 1):
            self._header = None
            texts.clear()
        elif header:
            self._header, self._above, self._open = header, {}, {}
        elif not self._header and any(":" in cell and cells.is_period(cell) for cell in row):
            self._leave_out(cell for text in texts if _starts_a_table(text) for cell in text[1:])

    def _leave_out(self, names: Iterable[str]) -> None:
        self.unused += [name for name in names if name and not _TOTAL.search(name) and name not in self.unused]

    def _is_counts(self, header: Header, row: Row, has_numbers: bool, after_text: bool) -> bool:
        if header.periods:
            return not _names_rows(row) and any(cells.is_number(row[column]) for column in header.periods)
        clock = header.clock(row)
        if clock[:1].isdigit() and cells.is_period(clock):
            words = [
                cell for cell in row[: min(header.labels)] if cell not in map(row.__getitem__, header.roles.values())
            ]
            return (has_numbers or not after_text or not self._open) and not any(map(_SUMMARY.search, words))
        if not any(cells.is_number(row[column]) for column in header.labels) or any(map(_SUMMARY.search, row)):
            return False  # a title, a footnote or a total
        if re.search(r"\d:\d|^\d[^a-z]*$", clock.lower()):
            return True  # a mistyped time, which will be refused
        # Counts that have lost their time are a fault, but rows such as "Lanes" and "Trucks" are not counts.
        words = [cell for column, cell in enumerate(row[: min(header.labels)]) if column not in header.roles.values()]
        return not clock and not after_text and not any(words) and not self._is_sum(header, row)

    def _is_sum(self, header: Header, row: Row) -> bool:
        """Whether a row without a name adds up the rows just above it."""
        for run in list(self._open.values())[-1:]:
            with suppress(ValueError):
                left = [max(cells.count(row[column], self.page.decimal_comma), 0) for column in run.keys]
                for end in range(len(run.counts), 0, -len(left)):
                    left = [a - max(0, b) for a, b in zip(left, run.counts[end - len(left) : end], strict=True)]
                    if not any(left):
                        return end < len(run.counts)
        return False

    def _add(self, header: Header, row: Row) -> None:
        above = self._above
        for role, column in header.roles.items():
            if row[column] or role in ("turn", "exit") or role not in above:
                above[role] = row[column]
        junction = above.get("junction", "")
        of = (junction, *(above[role] for role in ROW_ROLES if role in above))
        if (run := self._open.get(of)) is None:
            run = self._open[of] = self._start(header)
            site = (re.sub(r"^(\d+)[.,]0+$", r"\1", junction), "" if junction else self.titles.junction)
            self.titles.is_junction_counted = True
            if run.keys:
                self.runs.setdefault(site, []).append(run)
            with suppress(KeyError, ValueError):
                self.positions[site] = float(above["latitude"]), float(above["longitude"])
        for column, reason in run.strays.items():
            if cells.is_number(row[column]) and row[column].strip("0.,"):
                raise ValueError(reason)
        if len(row) > len(header.names) and cells.is_number(row[len(header.names)]):
            raise ValueError("more cells than the header has names")
        if not run.keys:
            return
        for column, period in header.periods.items():
            self._append(run, period, "", [self._count(run, row, column)])
        if not header.periods and any(row[column] for column in run.keys):
            end = header.cell(row, "start") and header.cell(row, "end")
            self._append(run, header.clock(row), end, [self._count(run, row, column) for column in run.keys])

    def _append(self, run: Run, period: str, end: str, counts: list[float]) -> None:
        stamped_day, minute, length_min = cells.period(period)
        day = self._above.get("date", "")
        if not any(map(str.isdigit, day)) or stamped_day:
            day = stamped_day or self.titles.date or day
        run.lines.append(self.line)
        run.days.append(self._days.setdefault(day, day))
        run.minutes.append(minute)
        run.lengths_min.append(cells.length_min(minute, cells.period(end)[1]) if end else length_min or 0)
        run.counts.extend(counts)
        run.has_am_pm = run.has_am_pm or period[-1] in "mMaApP."

    def _count(self, run: Run, row: Row, column: int) -> float:
        fractions = bool(run.rates) or (column in run.keys and run.keys[column].kind == PCU)
        try:
            return cells.count(row[column], self.page.decimal_comma, fractions)
        except ValueError as error:
            raise ValueError(f"column {run.header.names[column]}: {error}") from None

    def _start(self, header: Header) -> Run:
        run = Run(header, self.page.name, {}, set(), {}, self.titles.is_afternoon)
        texts = {role: self.titles.spelt_out(self._above[role]) for role in ROW_ROLES if self._above.get(role)}
        of_row = _row_label(texts)
        shares = (header.names[column] for column, label in header.labels.items() if label.is_derived and label.classes)
        self._leave_out([*header.unused, *shares])
        for column, own in header.labels.items():
            label = own.under(of_row).under(replace(self.titles.label, is_total=False))
            name = " ".join([*texts.values(), "" if header.periods else header.names[column]]).strip()
            try:
                key = None if self.titles.label.kind == BICYCLE and own.kind == PEDESTRIAN else _key(label)
            except ValueError as error:
                run.strays[column] = f"{repr(name[:60]) if name else f'column {column + 1}'} {error}"
                continue
            if key and key in run.keys.values() and not header.periods:
                run.strays[column] = f"two columns are named {key.approach}{key.turn}; the second is {name[:60]!r}"
            elif key:
                run.keys[column] = key
                run.rates |= {column} if label.is_rate else set()
        if header.periods and run.keys:
            run.keys = dict([next(iter(run.keys.items()))])
        return run


def _names_rows(row: Row) -> bool:
    """Whether it is a header, even if it holds numbers: times may run across the top."""
    return has_role(row, "turn", "heading", "leg")


def _starts_a_table(row: Row) -> bool:
    return has_role(row, "start", "end") and sum(map(bool, row)) > 2 and not any(map(cells.is_period, row))


def _row_label(texts: dict[str, str]) -> Label:
    label = Label()
    for role, text in texts.items():
        part = read_label(text)
        if role == "exit":
            part = Label(exit=part.exit or part.leg or part.point or part.heading)
        elif role == "unit":
            part = Label(is_rate=part.is_rate, classes=part.classes)
        elif role == "class" and any(map(str.isdigit, text)) and not part.classes:
            part = Label(is_unclear=True)  # each country numbers its classes in its own way
        elif role == "leg":
            part = part.as_leg()
        if role in ("leg", "heading"):  # a street's name does no harm, if another column gives the approach
            part = replace(part, is_unclear=False) if part.approach or not part.is_unclear else Label()
        label = replace(label.under(part), classes=label.classes | part.classes)
    return label


def _key(label: Label) -> Key | None:
    """None for what is no count of its own. Raises ValueError for what is, but cannot be placed."""
    if label.is_derived or (label.is_total and not label.turn and not label.exit):
        return None
    if label.kind == PEDESTRIAN:
        approach = replace(label.as_leg(), heading="").approach or label.approach
        is_placed = approach and not label.turn
        way = " ".join(sorted(label.classes & {"cw", "ccw", "clockwise", "counterclockwise", "anticlockwise"}))
        way += label.heading * bool(label.leg and label.heading != opposite(label.leg))
        return Key(approach, CROSSING, PEDESTRIAN, way) if is_placed else None
    turn = label.turn or (label.exit and label.approach and turn_towards(label.approach, label.exit))
    if label.kind == BICYCLE and (label.is_unclear or not label.approach or not turn):
        return None
    if label.point and not label.approach and not label.is_unclear:
        raise ValueError('could name the leg or the direction of travel; write it as "From North" or "Northbound"')
    if label.is_unclear or not label.approach:
        raise ValueError(
            "holds counts but is not one of NBL ... WBR. Name its direction of travel and turn, as in"
            ' "NB Left" or "NB Left Trucks", add it to another column, or remove it'
        )
    return Key(
        label.approach,
        turn + label.bend * (turn in ("L", "R")),
        label.kind,
        " ".join(sorted(label.classes)) if label.kind != ALL else "",
    )
