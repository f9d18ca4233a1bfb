"""A turning-movement count sheet, read into one table per junction."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from signalctl.errors import InputError
from signalctl.importers import cells
from signalctl.importers.counts.classes import VEHICLES, Columns, tally
from signalctl.importers.counts.labels import ALL, PEDESTRIAN
from signalctl.importers.counts.tables import Key, PageReader, Run, place
from signalctl.importers.counts.titles import Titles
from signalctl.importers.rows import read_pages

BINS_MIN = (1, 5, 6, 10, 12, 15, 20, 30, 60)
MAX_FLOW_VPH = 12_000
UNDATED = date(1900, 1, 1)
UNNAMED = "junction"
NOON_MIN = cells.DAY_MIN // 2
MORNING_MIN = 7 * 60
"""On a 12-hour clock without AM or PM, a count that resumes before this does so in the afternoon."""


@dataclass(frozen=True)
class Counts:
    """One junction's bins, by their start."""

    table: pd.DataFrame
    """As `Tally.table`. A movement that does not exist has no column."""
    bin_min: int
    notes: list[str]
    has_blanks: bool


@dataclass
class Sheet:
    path: Path
    runs: dict[str, list[Run]] = field(default_factory=dict)
    """By junction."""
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Latitude and longitude, of the junctions that have them."""
    days: dict[str, date] = field(default_factory=dict)
    """By the sheet's spelling."""
    unused_columns: list[str] = field(default_factory=list)

    def error(self, cause: str, place: str = "") -> InputError:
        return InputError(f"{self.path}{place}: {cause}")

    def find(self, name: str, advice: str = "") -> str:
        """The junction that a user means."""
        if name in self.runs or list(self.runs) == [UNNAMED]:
            return name if name in self.runs else UNNAMED
        alike = [key for key in self.runs if key.casefold().lstrip("0") == name.casefold().lstrip("0")]
        if len(alike) != 1:
            raise self.error(f"no junction {name}; the sheet has {listed(self.runs)}{advice}")
        return alike[0]

    def counts(self, junction: str, blank_is_zero: bool = False, left_hand: bool = False) -> Counts:
        runs, latest_min = [], dict[tuple[Key, ...], int]()
        for run in self.runs[junction]:
            of = tuple(run.keys.values())
            runs.append((run, self._stamps(run, run.is_afternoon or run.minutes[0] < latest_min.get(of, 0) - 120)))
            latest_min[of] = run.minutes[-1] if run.minutes[0] < NOON_MIN + 60 else 0
        bin_min = self._bin_min(junction, runs)
        found: dict[Key, list[tuple[Run, pd.DataFrame]]] = defaultdict(list)
        for run, stamps in runs:
            # Hourly totals may have a table of their own, whose rows look like any others.
            if len(stamps) > 2 and len(run.keys) > 1 and not any(run.lengths_min) and _step_min(stamps) >= 60 > bin_min:
                run.lengths_min = array("h", [60] * len(stamps))
            for key, counts in self._columns(run, stamps, bin_min).items():
                found[key].append((run, counts))
        merged = {tuple(key): self._merge(key, parts) for key, parts in found.items()}
        starts = pd.DatetimeIndex(np.unique(np.concatenate([counts.index for counts in merged.values()])))
        self._check_totals_are_covered(runs, starts, bin_min)
        # A sheet with a row per movement may leave out the rows that would hold zero.
        table = pd.DataFrame({key: counts.reindex(starts, fill_value=cells.BLANK) for key, counts in merged.items()})
        table = table.loc[:, (table >= 0).any()]
        blanks = table == cells.BLANK
        if blank_is_zero:  # where nothing at all was counted, there is a gap still
            table = table.mask(blanks & (table >= 0).any(axis=1).to_numpy()[:, None], 0)
        table = table.mask(table == cells.BLANK)
        columns: Columns = {Key(*key): counts for key, counts in table.items()}
        try:
            total = tally(columns, left_hand)
        except ValueError as error:
            raise self.error(f"{called(junction)} {error}") from None
        if VEHICLES not in total.table:
            raise self.error(f"{called(junction)} has no counts of turning vehicles")
        notes = total.notes + ["Blank cells are read as zero."] * bool(blank_is_zero and blanks.any(axis=None))
        notes += ["The sheet gives hourly rates, not counts."] * any(run.rates for run, _ in runs)
        table = total.table
        if bin_min == 1:
            table, bin_min = coarsen(table, 1, 5), 5
        if table.empty:
            raise self.error(f"{called(junction)} has no five minutes of counts; write hours as 7:00, and not as 7")
        return Counts(table, bin_min, notes, not blank_is_zero and bool(blanks.any(axis=None)))

    def _stamps(self, run: Run, is_afternoon: bool) -> pd.DatetimeIndex:
        """A clock that runs backwards within a day has passed midnight or, if it has only 12 hours, noon."""
        twelve_hours = not run.has_am_pm and min(run.minutes) >= 60 and max(run.minutes) < NOON_MIN + 60
        minutes, last = [], dict[str, int]()
        for day, minute in zip(run.days, run.minutes, strict=True):
            if day not in last:
                if twelve_hours and is_afternoon and minute < MORNING_MIN:
                    minute += NOON_MIN
                elif twelve_hours and minute >= NOON_MIN and run.days.count(day) > 1 and _fills_a_day(run, day):
                    minute -= NOON_MIN
            elif twelve_hours:
                later = last[day] + (minute - last[day]) % NOON_MIN
                if later - last[day] <= 60 or last[day] > NOON_MIN + 60 or minute < min(MORNING_MIN, last[day] - 120):
                    minute = later
            elif not day or (last[day] - minute) % cells.DAY_MIN >= cells.DAY_MIN - 60:
                minute += cells.DAY_MIN * max(0, round((last[day] - minute) / cells.DAY_MIN))
            minutes.append(minute)
            last[day] = minute
        days = {day: np.datetime64(self.days[day], "m") for day in last}
        return pd.DatetimeIndex(np.array([days[day] for day in run.days]) + np.array(minutes, "timedelta64[m]"))

    def _bin_min(self, junction: str, runs: list[tuple[Run, pd.DatetimeIndex]]) -> int:
        """The commonest length of a row. Rows that state a longer one are hourly totals."""
        stated = Counter(length for run, _ in runs for length in run.lengths_min if length)
        stamps = pd.DatetimeIndex(np.unique(np.concatenate([each for _, each in runs])))
        steps = Counter((stamps[1:] - stamps[:-1]) // pd.Timedelta(minutes=1))
        if not stated and not steps:
            cause = f"the only time of {called(junction)}, so its length is unknown; write it as 16:00-17:00"
            raise self.error(cause, runs[0][0].place(0))
        lengths = stated if all(all(run.lengths_min) for run, _ in runs) else steps or stated
        bin_min = min(length for length, rows in lengths.items() if 2 * rows >= max(lengths.values()))
        if bin_min not in BINS_MIN or (bin_min == 1 and len(stamps) < 5):
            raise self.error(f"{called(junction)} has bins of {bin_min} minutes; they must be one of {BINS_MIN}")
        for run, each in runs:
            odd = ((each - runs[0][1][0]) // pd.Timedelta(minutes=1) % bin_min) + np.array(run.lengths_min) % bin_min
            if odd.any():
                cause = f"this time does not fit the {bin_min}-minute bins of the other rows"
                raise self.error(cause, run.place(int(np.flatnonzero(odd)[0])))
        return bin_min

    def _columns(self, run: Run, stamps: pd.DatetimeIndex, bin_min: int) -> dict[Key, pd.DataFrame]:
        """Each with its `count` and its `row` in the run."""
        lengths_min, step = np.array(run.lengths_min), pd.Timedelta(minutes=bin_min)
        if "end" in run.header.roles and "start" not in run.header.roles:
            stamps = stamps.where(lengths_min > 0, stamps - step)
        rows = np.flatnonzero(lengths_min <= bin_min)
        stamps, counts = stamps[rows], np.array(run.counts, float).reshape(len(lengths_min), len(run.keys))[rows]
        if stamps.has_duplicates:
            key = next(iter(run.keys.values()))
            cause = f"a second {key.approach}{key.turn} count for the same junction, date and time"
            raise self.error(cause, run.place(rows[stamps.duplicated().argmax()]))
        columns = {}
        for (column, key), values in zip(run.keys.items(), counts.T, strict=True):
            if column in run.rates:
                values = np.where(values > 0, values * bin_min / 60, values)
            if key.turn and key.kind != PEDESTRIAN and (over := values * 60 / bin_min > MAX_FLOW_VPH).any():
                cause = (
                    f"{key.approach}{key.turn} is {values[over][0]:g} in {bin_min} minutes, more than a road carries"
                )
                raise self.error(cause, run.place(rows[over.argmax()]))
            columns[key] = pd.DataFrame({"count": values, "row": rows}, stamps)
        return columns

    def _merge(self, key: Key, parts: list[tuple[Run, pd.DataFrame]]) -> pd.Series:
        """Reports print their peak hours a second time, so tables may overlap where they agree."""
        merged = parts[0][1]["count"]
        for run, part in parts[1:]:
            known = merged.reindex(part.index)
            differs = (known >= 0) & (part["count"] >= 0) & (known != part["count"])
            if differs.any() and key.kind != PEDESTRIAN:
                cause = f"a second {key.approach}{key.turn} count for the same junction, date and time"
                advice = '. If this table is of another class or junction, title it "Trucks" or "Junction: NAME"'
                raise self.error(cause + advice, run.place(part["row"][differs].iloc[0]))
            merged = pd.concat([merged, part["count"]]).groupby(level=0).max()
        return merged

    def _check_totals_are_covered(
        self, runs: list[tuple[Run, pd.DatetimeIndex]], starts: pd.DatetimeIndex, bin_min: int
    ) -> None:
        for run, stamps in runs:
            if (lost := (np.array(run.lengths_min) > bin_min) & ~stamps.isin(starts)).any():
                cause = f"this time does not fit the {bin_min}-minute bins of the other rows"
                raise self.error(cause, run.place(int(lost.argmax())))


def listed(names: Collection[str], most: int = 12) -> str:
    return ", ".join(list(names)[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def called(junction: str) -> str:
    return "the junction" if junction == UNNAMED else f"junction {junction}"


def coarsen(table: pd.DataFrame, bin_min: int, to_min: int) -> pd.DataFrame:
    """Longer bins. One that lacks a part is a gap."""
    return table.groupby(table.index.floor(f"{to_min}min")).sum(min_count=to_min // bin_min).dropna(how="all")


def _step_min(stamps: pd.DatetimeIndex) -> int:
    return int(np.diff(np.sort(stamps)).min() // np.timedelta64(1, "m"))


def _fills_a_day(run: Run, day: str) -> bool:
    """Whether a 12-hour clock that starts at 12:00 comes round to it again, so that it started at midnight."""
    minutes = [minute for each, minute in zip(run.days, run.minutes, strict=True) if each == day]
    return minutes.count(minutes[0]) > 1


def read_sheet(path: Path, day_first: bool | None = None) -> Sheet:
    sheet, titles = Sheet(path), None
    pages = read_pages(path)
    readers = []
    for page in pages:
        name = page.name if len(pages) > 1 else ""
        reader = PageReader(page._replace(name=name), titles := Titles(name, titles))
        try:
            reader.read()
        except ValueError as error:
            raise sheet.error(str(error), place(reader.page.name, reader.line)) from None
        readers += [reader] * bool(reader.runs)
        sheet.unused_columns += [name for name in reader.unused if name not in sheet.unused_columns]
    _name_junctions(sheet, readers)
    if not sheet.runs:
        raise sheet.error(
            "found no counts. They need a header with a time column and either NBL ... WBR, or movement and count"
        )
    sheet.days = _read_days(sheet, day_first)
    return sheet


def _name_junctions(sheet: Sheet, readers: list[PageReader]) -> None:
    """By a column; else by the worksheet's name, less its class; else by titles, if they name several."""
    titles: dict[str, set[str]] = defaultdict(set)
    for reader in readers:
        titles[reader.titles.page_junction] |= {title for column, title in reader.runs if title and not column}
    by_class = [each for each in readers if not each.titles.page_junction and each.titles.of_page.kind != ALL]
    for reader in readers:
        for (column, title), runs in reader.runs.items():
            if not (runs := [run for run in runs if run.lines]):
                continue
            if by_class and reader.titles.page_junction and not column:
                if max(max(run.counts) for run in runs) <= 0:
                    continue
                raise sheet.error(
                    f"sheet {by_class[0].page.name!r} is a class of vehicle, but {reader.page.name!r} is not a known"
                    ' one. Call it "Cars", "Trucks", "Buses", "Bicycles" or "Total", or remove it'
                )
            name = (
                column
                or (title if len(titles[reader.titles.page_junction]) > 1 else "")
                or reader.titles.page_junction
                or UNNAMED
            )
            sheet.runs.setdefault(name, []).extend(runs)
            if (column, title) in reader.positions:
                sheet.positions[name] = reader.positions[column, title]


def _read_days(sheet: Sheet, day_first: bool | None) -> dict[str, date]:
    """One order of day and month must serve the whole sheet."""
    orders = ["month first", "day first"] if day_first is None else ["day first" if day_first else "month first"]
    readings: dict[str, dict[str, date]] = {order: {} for order in orders}
    firsts = {day: run for runs in reversed(sheet.runs.values()) for run in reversed(runs) for day in set(run.days)}
    places = {day: run.place(run.days.index(day)) for day, run in sorted(firsts.items())}
    if "" in places and len(places) > 1:
        raise sheet.error("this row has no date", places[""])
    for text, where in places.items():
        try:
            found = cells.date_readings(text) if text else dict.fromkeys(orders, UNDATED)
        except ValueError as error:
            raise sheet.error(str(error), where) from None
        if not found.keys() & readings.keys():
            raise sheet.error(f"{text!r} is not {next(iter(readings))}, as the other dates are", where)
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
