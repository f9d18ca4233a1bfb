"""What one cell of a count sheet means. A cell that means nothing raises ValueError with the cause."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache

DAY_MIN = 24 * 60
NO_COUNT = {"", "*", "**", "-", "--", "\u2013", "\u2014", ".", "?", "x", "na", "n/a", "#n/a", "nan", "null", "none"}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_APPROACH_NAMES = {
    name: heading[0].upper() + "B"
    for heading, origin in (("north", "south"), ("south", "north"), ("east", "west"), ("west", "east"))
    for name in (heading[0] + "b", heading + "bound", "from" + origin, origin + "leg", origin + "approach")
}
_TURN_NAMES = {
    name: names[0].upper()
    for names in (
        ("l", "lt", "left", "leftturn"),
        ("t", "th", "thru", "through", "straight"),
        ("r", "rt", "right", "rightturn"),
        ("u", "ut", "uturn"),
    )
    for name in names
}
_MOVEMENT_NAMES = {a + t: _APPROACH_NAMES[a] + _TURN_NAMES[t] for a in _APPROACH_NAMES for t in _TURN_NAMES}
_CLOCK = re.compile(r"(?:(\d{1,2})[:.h](\d\d)(?::00(?:\.0+)?)?|(\d{1,4})(?:[.,]0)?) ?(?:([ap])\.?m?\.?)?", re.I)
_DATE_AND_TIME = re.compile(r"(.{6,}?\d),?[ T](\d{1,2}:\d\d.*?)(?:Z|(?<=:\d\d:\d\d)[+-]\d\d:?\d\d)?")


def clean(cell: object) -> str:
    """The cell's text, without the `="0015"` or apostrophe that keeps a spreadsheet from dropping zeros."""
    text = "" if cell is None else " ".join(str(cell).split())
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


@lru_cache(maxsize=4096)
def word(text: str) -> str:
    """A name without its case, spacing, punctuation or bracketed unit."""
    return re.sub(r"\([^()]*\)|[\W_]", "", text.lower())


def approach(text: str) -> str | None:
    return _APPROACH_NAMES.get(word(text))


def movement(text: str) -> str | None:
    """`NBL` for "NB Left", "northbound_l" and the like. A U-turn is `NBU`."""
    return _MOVEMENT_NAMES.get(word(text).removesuffix("s"))


def is_beside_the_counts(name: str) -> bool:
    """Whether it names something that sheets list next to the vehicle movements, such as pedestrians or totals."""
    return bool(re.search(r"ped|bike|cycl|cross|xwalk|c?cw\b|tot|sum|\ball\b|phf|%|percent", name, re.I))


@lru_cache(maxsize=4096)
def count(text: str, decimal_comma: bool = False) -> int | None:
    """Vehicles, or None where nothing was counted."""
    if text.lower() in NO_COUNT:
        return None
    grouping = r"[ ']" if decimal_comma else r"[ ',]"
    if whole := re.fullmatch(rf"\+?(\d{{1,6}}|[1-9]\d?{grouping}\d{{3}})([.,](0|00|0000+))?", text):
        return int(re.sub(r"\D", "", whole[1]))
    if re.fullmatch(r"\d+[.,]\d{3}", text):
        raise ValueError(f"{text!r} could be thousands or a decimal; write counts without separators")
    raise ValueError(f"{text[:40]!r} is not a whole number of vehicles")


def minute_of_day(text: str) -> int:
    """16:15, 4:15 PM or 1615. A spreadsheet that drops leading zeros leaves 15 for 00:15."""
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, digits, half = clock.groups()
        hour, minute = divmod(int(digits), 100) if digits else (int(hours), int(minutes))
        if half and digits and len(digits) <= 2:
            hour, minute = minute, 0
        if half and 1 <= hour <= 12 and minute < 60:
            return (hour % 12 + 12 * (half.lower() == "p")) * 60 + minute
        if not half and minute < 60 and hour * 60 + minute <= DAY_MIN:
            return hour * 60 + minute
    raise ValueError(f"{text[:40]!r} is not a time of day, such as 16:15")


@lru_cache(maxsize=4096)
def period(text: str) -> tuple[str, int, int | None]:
    """A time cell's date (if it has one), minute of the day, and length in minutes (if it is a range)."""
    day = ""
    if len(text) < 80 and (stamp := _DATE_AND_TIME.fullmatch(text)) and ":" not in stamp[1]:
        day, text = stamp.groups()
    first, *rest = re.split(r" ?(?:[-\u2013\u2014]|to) ?", text, maxsplit=1)
    start = minute_of_day(first if first else text)
    if not rest:
        return day, start, None
    end = minute_of_day(rest[0])
    if re.search("[ap]", rest[0], re.I) and not re.search("[ap]", first, re.I):  # 4:00-4:15 PM
        start = (end - (end - start) % 720) % DAY_MIN
    return day, start, length_min(start, end)


def length_min(start: int, end: int) -> int:
    minutes = (end - start) % DAY_MIN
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
