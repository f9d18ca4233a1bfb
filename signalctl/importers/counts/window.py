"""The stretch of a count sheet that is simulated: the one asked for, or the peak hour."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from signalctl.errors import InputError
from signalctl.importers import cells
from signalctl.importers.counts.classes import BUSES, PEDESTRIANS, TRUCKS, VEHICLES
from signalctl.importers.counts.sheet import UNDATED, Sheet, called, coarsen, listed

HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class When:
    """As typed. What is left out is found from the counts."""

    date: str | None = None
    start: str | None = None
    end: str | None = None
    fill_gaps: bool = False
    blank_is_zero: bool = False


@dataclass(frozen=True)
class Window:
    counts: pd.DataFrame
    """A row per bin and a column per (junction, movement), without gaps."""
    trucks: pd.DataFrame
    buses: pd.DataFrame
    """Both are among the `counts`, and have a column only where they were counted apart."""
    pedestrians: pd.DataFrame
    """A column per (junction, approach whose leg they cross)."""
    bin_min: int
    label: str
    busiest_hour_vph: pd.Series
    """Of each (junction, movement), over the window's day: what its lanes must be able to carry."""
    notes: list[str]

    @property
    def duration_s(self) -> int:
        return len(self.counts) * self.bin_min * 60

    @property
    def flow_vph(self) -> pd.Series:
        return self.counts.sum() * 3600 / self.duration_s

    def peak_hour_factor(self, junction: str) -> float | None:
        """The busiest hour over four times its busiest 15 minutes. None if the bins or the window hide them."""
        totals, per_hour = self.counts[junction].sum(axis=1), 60 // self.bin_min
        if 15 % self.bin_min or len(totals) < per_hour or not totals.any():
            return None
        hour = totals.loc[: totals.rolling(per_hour).sum().idxmax()].tail(per_hour)
        return float(hour.sum() / (4 * hour.rolling(15 // self.bin_min).sum().max()))


def choose_window(sheet: Sheet, junctions: list[str], when: When, left_hand: bool = False) -> Window:
    counts = {junction: sheet.counts(junction, when.blank_is_zero, left_hand) for junction in junctions}
    bin_min = math.lcm(*(each.bin_min for each in counts.values()))
    step = timedelta(minutes=bin_min)
    tables = {
        name: each.table if each.bin_min == bin_min else coarsen(each.table, each.bin_min, bin_min)
        for name, each in counts.items()
    }
    notes = list(dict.fromkeys(note for each in counts.values() for note in each.notes))
    if not set.intersection(*(set(table.index.date) for table in tables.values())):
        tables, note = _on_one_day(sheet, tables)
        notes.append(note)
    everything = _with_missing_rows(pd.concat(tables, axis=1, sort=True), step)
    counted = _measure(everything, VEHICLES)
    estimated = _interpolate(counted, step)
    hours = estimated.rolling(HOUR, min_periods=HOUR // step).sum().shift(freq=step - HOUR)

    day = _day(sheet, when.date, sorted(set(counted.index.date)))
    if when.start or when.end:
        start, end = _asked_for(sheet, when, day, counted.index, step)
    else:
        start = _peak(sheet, hours if day is None else hours[hours.index.date == day])
        end = start + HOUR
    bins = pd.date_range(start, end, freq=step, inclusive="left")
    label = f"{_stamp(sheet, start)}-{end:%H:%M}" + ("" if when.start or when.end else " (peak hour)")

    blanks = ". If a blank means that no vehicle came, add --blanks zero" * any(c.has_blanks for c in counts.values())
    chosen = estimated.reindex(bins)
    if missing := _gaps(sheet, chosen):
        raise sheet.error(f"{label} is not covered: {missing}. Choose another time{blanks}")
    if gaps := _gaps(sheet, counted.reindex(bins)):
        if not when.fill_gaps:
            raise sheet.error(
                f"{label} has a gap: {gaps}. Choose another time, or add --fill-gaps to interpolate{blanks}"
            )
        notes.append(f"Gaps are filled by interpolation: {gaps}.")
    elif not (when.start or when.end) and (gaps := _gaps(sheet, counted)):
        notes.append(f"The sheet has gaps outside this hour: {gaps}.")
    if not chosen.any(axis=None):
        raise sheet.error(f"no vehicle was counted in {label}")
    that_day = hours[(hours.index >= start.normalize()) & (hours.index < max(end, start.normalize() + 24 * HOUR))]
    busiest_vph = that_day.max().fillna(chosen.mean() * (HOUR / step))
    others = (_measure(everything, name).reindex(bins).fillna(0) for name in (TRUCKS, BUSES, PEDESTRIANS))
    trucks, buses, pedestrians = map(_whole, others)
    window = Window(_whole(chosen), trucks, buses, pedestrians, bin_min, label, busiest_vph, notes)
    notes += _summary(window) + [f"Columns not used: {listed(sheet.unused_columns)}."] * bool(sheet.unused_columns)
    return window


def _summary(window: Window) -> list[str]:
    factors = {junction: window.peak_hour_factor(junction) for junction in window.counts.columns.unique(0)}
    stated = [f"{factor:.2f}" + f" at {name}" * (len(factors) > 1) for name, factor in factors.items() if factor]
    others = {TRUCKS: window.trucks, BUSES: window.buses, PEDESTRIANS: window.pedestrians}
    counted = "".join(f", {table.sum().sum():,} {name}" for name, table in others.items() if not table.empty)
    return [
        f"Counted: {window.counts.sum().sum():,} vehicles in all{counted}.",
        f"The peak-hour factor is {listed(stated) or 'unknown: it takes an hour of 5- or 15-minute bins'}.",
    ]


def _measure(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table.loc[:, table.columns.get_level_values(1) == name].droplevel(1, axis=1)


def _whole(table: pd.DataFrame) -> pd.DataFrame:
    """Rates give fractions of a vehicle in a bin, which carry over to the next."""
    running = (table.cumsum() + 0.5) // 1
    return (running - running.shift(fill_value=0)).astype(int)


def _on_one_day(sheet: Sheet, tables: dict[str, pd.DataFrame]) -> tuple[dict[str, pd.DataFrame], str]:
    """Neighbouring junctions are often counted on different days. Each gives its latest, by the time of day."""
    days = {name: table.index[-1].normalize() for name, table in tables.items()}
    moved = {name: table[days[name] :].shift(freq=max(days.values()) - days[name]) for name, table in tables.items()}
    listed = ", ".join(f"{name} on {_date(sheet, day.date())}" for name, day in days.items())
    return moved, f"The junctions were counted on different days, and are matched by the time of day: {listed}."


def _with_missing_rows(table: pd.DataFrame, step: timedelta) -> pd.DataFrame:
    """Rows missing for under an hour are gaps. A longer break lies between two counting periods."""
    starts = table.index.to_series()
    before_a_hole = starts[(starts.shift(-1) - starts).between(2 * step, HOUR)]
    missing = [
        start
        for last in before_a_hole
        for start in pd.date_range(last, starts.iloc[starts.searchsorted(last) + 1], freq=step, inclusive="neither")
    ]
    return table.reindex(table.index.union(pd.DatetimeIndex(missing)))


def _interpolate(table: pd.DataFrame, step: timedelta) -> pd.DataFrame:
    """Estimate gaps of up to an hour from their neighbours in the same counting period."""
    period = (table.index.to_series().diff() != step).cumsum()
    gap_bins = table.apply(lambda column: column.isna().groupby([period, column.notna().cumsum()]).transform("sum"))
    filled = table.groupby(period).transform(lambda part: part.interpolate(limit_direction="both")).round()
    return table.fillna(filled.where(gap_bins <= HOUR // step))


def _peak(sheet: Sheet, hours: pd.DataFrame) -> pd.Timestamp:
    """Hours with gaps compete too, so that a gap cannot hand the title to a quieter hour."""
    totals = hours.sum(axis=1, min_count=1).dropna()
    if totals.empty:
        raise sheet.error("no whole hour was counted, so there is no peak hour; give --from and --to")
    return totals.idxmax()


def _day(sheet: Sheet, text: str | None, days: list[date]) -> date | None:
    if text is None:
        return days[0] if len(set(sheet.days.values())) == 1 or len(days) == 1 else None
    try:
        readings = set(cells.date_readings(text).values())
    except ValueError as error:
        raise InputError(f"--date: {error}") from None
    for spelling, day in sheet.days.items():
        if day == UNDATED and (not spelling or readings & set(cells.date_readings(spelling).values())):
            return day
    matches = [sheet.days[text]] if sheet.days.get(text) in days else sorted(readings & set(days))
    if len(matches) > 1:
        raise InputError(f"--date: {text!r} could be {matches[0]} or {matches[1]}; write it that way")
    if not matches:
        raise sheet.error(f"no counts on {text}; they run from {_date(sheet, days[0])} to {_date(sheet, days[-1])}")
    return matches[0]


def _asked_for(
    sheet: Sheet, when: When, day: date | None, starts: pd.DatetimeIndex, step: timedelta
) -> tuple[pd.Timestamp, pd.Timestamp]:
    if day is None:
        raise sheet.error(f"the counts run from {starts[0]:%Y-%m-%d} to {starts[-1]:%Y-%m-%d}; choose with --date")
    start = _time(day, "--from", when.start) if when.start else _time(day, "--to", when.end or "") - HOUR
    end = _time(day, "--to", when.end) if when.end else start + HOUR
    if start - end >= 12 * HOUR:  # through midnight
        end += 24 * HOUR
    if end <= start:
        raise InputError(f"--to {when.end} is not after --from {when.start}")
    for edge in (start, end):
        if (edge - starts[0]) % step:
            raise sheet.error(f"{edge:%H:%M} falls inside one of the {step.seconds // 60}-minute bins")
    return start, end


def _time(day: date, option: str, text: str) -> pd.Timestamp:
    try:  # typed, 7 is seven o'clock
        minute = cells.minute_of_day(f"{text}:00" if text.isdigit() and len(text) <= 2 else text)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from None
    return pd.Timestamp(day) + timedelta(minutes=minute)


def _gaps(sheet: Sheet, table: pd.DataFrame) -> str:
    """The first bin with a gap, in words. Empty if there is none."""
    rows = table[table.isna().any(axis=1)]
    if rows.empty:
        return ""
    absent = rows.columns[rows.iloc[0].isna()]
    junction = absent[0][0]
    movements = [movement for name, movement in absent if name == junction]
    what = "count" if len(movements) == table[junction].shape[1] else f"{', '.join(movements)} count"
    more = f", and {len(rows) - 1} more bins have gaps" if len(rows) > 1 else ""
    return f"{called(junction)} has no {what} at {_stamp(sheet, rows.index[0])}{more}"


def _date(sheet: Sheet, day: date) -> str:
    return next(iter(sheet.days)) if UNDATED in sheet.days.values() else day.isoformat()


def _stamp(sheet: Sheet, moment: pd.Timestamp) -> str:
    return f"{_date(sheet, moment.date())} {moment:%H:%M}".strip()
