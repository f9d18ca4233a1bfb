"""What one cell of a count sheet means. A cell that means nothing raises ValueError with the cause."""

import math
import re
from contextlib import suppress
from datetime import date
from functools import lru_cache

DAY_MIN = 24 * 60
BLANK = -1
BLANKS = {"", "-", "--", "\u2013", "\u2014", "."}
NO_COUNT = {"*", "**", "***", "?", "x", "na", "n/a", "#n/a", "nan", "null", "none"}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_CLOCK = re.compile(
    r"(?:(\d{1,2})[:.h](\d\d)(?::(0\d|5\d)(?:[.,]\d+)?)?|(\d{1,4})(?:[.,]0+)??) ?(?:([ap])\.? ?m?\.?)?", re.I
)
_DATE_AND_TIME = re.compile(
    r"(.{6,}?\d),?[ T](\d{1,2}:\d\d.*?)(?:Z| UTC|(?<=:\d\d:\d\d) ?[+-](?:0\d|1[0-4])(?::?[03]0)?)?"
)
_NUMBER = re.compile(r"[+-]?\d[\d.,' ]*(%|[eE]\+\d+)?")


def clean(cell: object) -> str:
    """The cell's text, without the `="0015"` or apostrophe that keeps a spreadsheet from dropping zeros."""
    text = "" if cell is None else " ".join(str(cell).split())
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


@lru_cache(maxsize=4096)
def word(text: str) -> str:
    """A name without its case, spacing, punctuation or bracketed unit."""
    return re.sub(r"\([^()]*\)|[\W_]", "", text.lower())


def is_number(text: str) -> bool:
    return text.isdigit() or bool(_NUMBER.fullmatch(text))


@lru_cache(maxsize=4096)
def count(text: str, decimal_comma: bool = False, fractions: bool = False) -> float:
    """Vehicles; BLANK, which may mean none; or NaN where the sheet says that nothing was counted."""
    if text in BLANKS:
        return BLANK
    if text.lower() in NO_COUNT:
        return math.nan
    grouping = r"[ ']" if decimal_comma else r"[ ',]"
    if whole := re.fullmatch(rf"\+?(\d{{1,6}}|[1-9]\d?{grouping}\d{{3}})([.,](0|00|0000+))?", text):
        return int(re.sub(r"\D", "", whole[1]))
    if re.fullmatch(r"\d(\.\d+)?e\+0[0-5]", text.lower()) and float(text).is_integer():
        return float(text)
    if re.fullmatch(r"\d+[.,]\d{3}", text):
        raise ValueError(f"{text!r} could be thousands or a decimal; write counts without separators")
    if fractions and re.fullmatch(r"\d{1,6}[.,]\d+", text):
        return float(text.replace(",", "."))
    raise ValueError(f"{text[:40]!r} is not a whole number of vehicles")


def minute_of_day(text: str) -> int:
    """16:15, 4:15 PM or 1615. A spreadsheet that drops leading zeros leaves 15 for 00:15."""
    if clock := _CLOCK.fullmatch(re.sub(r"(?i)(?<=\d\d) ?h(rs?)?$", "", text) if len(text) > 5 else text):
        hours, minutes, seconds, digits, half = clock.groups()
        hour, minute = divmod(int(digits), 100) if digits else (int(hours), int(minutes))
        if half and digits and len(digits) <= 2:
            hour, minute = minute, 0
        if half and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (half.lower() == "p")
        total = hour * 60 + minute + (int(seconds or 0) > 30)  # times filled down a column drift to 07:14:59.995
        if minute < 60 and total <= DAY_MIN and (not half or (half.lower() == "p") == (hour >= 12)):
            return total
    raise ValueError(f"{text[:40]!r} is not a time of day, such as 16:15")


@lru_cache(maxsize=4096)
def period(text: str) -> tuple[str, int, int | None]:
    """A time cell's date (if it has one), minute of the day, and length in minutes (if it is a range)."""
    day = ""
    if serial := re.fullmatch(r"([3-6]\d{4}(?=[.,])|0(?=[.,]\d{3}))[.,](\d+)", text):  # as a spreadsheet stores it
        return serial[1] if serial[1] != "0" else "", round(float(f"0.{serial[2]}") * DAY_MIN), None
    if len(text) < 80 and (stamp := _DATE_AND_TIME.fullmatch(text)) and ":" not in stamp[1]:
        day, text = "" if re.search("1899|1900", stamp[1]) else stamp[1], stamp[2]  # a spreadsheet's day zero
    first, *rest = re.split(r" ?(?:[-\u2013\u2014]|to) ?", text, maxsplit=1)
    start = minute_of_day(first if first else text)
    if not rest:
        return day, start, None
    end = minute_of_day(rest[0])
    if re.search("[ap]", rest[0], re.I) and not re.search("[ap]", first, re.I):  # 4:00-4:15 PM
        start = (end - (end - start) % 720) % DAY_MIN
    return day, start, length_min(start, end)


def is_period(text: str) -> bool:
    try:
        period(text)
    except ValueError:
        return False
    return True


def length_min(start: int, end: int) -> int:
    minutes = (end - start) % (720 if (start // 60, end // 60) == (12, 1) else DAY_MIN)  # 12:45-1:00
    return minutes + (minutes % 5 == 4)  # 16:00-16:14 is a quarter of an hour


def date_readings(text: str) -> dict[str, date]:
    """The day that the text names when read "month first" and "day first", for each order that gives one."""
    bare = re.sub(r"[ T]0?0:00(:00(\.0+)?)?Z?$| 12:00(:00)? AM$", "", text)
    numbers = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", bare)) if len(text) < 80 else []
    months = [MONTHS.index(name[:3]) + 1 for name in re.findall("[a-z]+", bare.lower()) if name[:3] in MONTHS]
    parts = [int(number) for number in numbers]
    orders = []
    if len(parts) == 1 and 30000 < parts[0] < 70000:  # a spreadsheet's day number
        orders = [date.fromordinal(date(1899, 12, 30).toordinal() + parts[0]).timetuple()[:3]] * 2
    elif len(parts) == 2 and len(months) == 1:
        orders = [(max(parts), months[0], min(parts)) if parts[0] > 31 else (parts[1], months[0], parts[0])] * 2
    elif len(parts) == 3 and not months:
        a, b, c = parts
        orders = [(a, b, c)] * 2 if a > 31 else [(c, a, b), (c, b, a)]
    readings = {}
    for order, (year, month, day) in zip(("month first", "day first"), orders, strict=False):
        with suppress(ValueError):
            if year < 100 or 1900 < year < 2200:
                readings[order] = date(year + 2000 * (year < 100), month, day)
    if not readings:
        raise ValueError(f"{text[:40]!r} is not a date, such as 2025-11-18")
    return readings
