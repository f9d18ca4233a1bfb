"""What engineers call approaches, movements and times of day.

An approach is named for the heading of the traffic that arrives on it (`NB`), and a movement adds the turn (`NBL`).
"""

import re
from collections import Counter
from collections.abc import Callable

from pydantic import BeforeValidator

BEARING_DEG = {"NB": 0, "NE": 45, "EB": 90, "SE": 135, "SB": 180, "SW": 225, "WB": 270, "NW": 315}
"""Clockwise from north."""
HEADINGS = tuple(BEARING_DEG)
OPPOSITE = {heading: HEADINGS[(number + 4) % 8] for number, heading in enumerate(HEADINGS)}
TURNS = ("U", "L2", "L", "T", "R", "R2")
"""From left to right. `L2` and `R2` are the sharper of two turns to one side."""
DAY_S = 86_400
USUAL_PERIODS = {"am": "07:00-08:00", "midday": "12:00-13:00", "md": "12:00-13:00", "pm": "17:00-18:00"}


def heading(text: object) -> str:
    name = str(text).strip().upper()
    if name not in BEARING_DEG:
        raise ValueError(f"'{text}' is not a direction of travel ({', '.join(HEADINGS)})")
    return name


def turn(text: object) -> str:
    name = str(text).strip().upper()
    if name not in TURNS:
        raise ValueError(f"'{text}' is not a turn ({', '.join(TURNS)})")
    return name


def movement(text: object) -> str:
    name = str(text).upper().replace(" ", "")
    if name[:2] not in BEARING_DEG or name[2:] not in TURNS:
        raise ValueError(f"'{text}' is not a movement, such as NBL, EBT or SWR")
    return name


def period(text: object) -> str:
    """The name of a period or of its plan, where `AM` and `am` are the same."""
    name = str(text).strip()
    return name.lower() if name.lower() in USUAL_PERIODS else name


def keyed(name: Callable[[object], str]) -> BeforeValidator:
    """Spell a mapping's keys in one way, without letting `nbl` silently replace `NBL`."""

    def respell(given: object) -> dict[str, object]:
        if not isinstance(given, dict):
            raise ValueError(f"give an entry for each {name.__name__}, as in {{{name.__name__.upper()}: ...}}")
        spelt = [name(key) for key in given]
        for twice in (key for key, times in Counter(spelt).items() if times > 1):
            raise ValueError(f"{twice} is given twice")
        return dict(zip(spelt, given.values(), strict=True))

    return BeforeValidator(respell)


def located(text: str, home: str) -> tuple[str, str]:
    """The junction and the movement or crosswalk in `12/NBL`. A bare `NBL` is at `home`."""
    junction, _, name = text.rpartition("/")
    return junction.strip() or home, name.upper().replace(" ", "")


def sumo_id(name: str) -> str:
    """The name as it is, but for the characters that SUMO refuses in an id."""
    return re.sub(r"""[\s|\\;,'"<>&*!?:\x00-\x1f]+""", "_", name)


def clock_s(text: str) -> int:
    """Seconds after midnight, from `07:30`, `7:30:15` or `4:30 pm`."""
    found = re.fullmatch(r"(\d{1,3})[:.]([0-5]\d)(?::([0-5]\d))?\s*(?:([ap])\.?m\.?)?", text.strip().lower())
    if not found or (found[4] and int(found[1]) > 12):
        raise ValueError(f"'{text}' is not a time of day, such as 07:30")
    hours = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
    return 3600 * hours + 60 * int(found[2]) + int(found[3] or 0)


def clock(time_s: float) -> str:
    """Hours past 24 stand for the following days."""
    minutes, seconds = divmod(round(time_s), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def span_s(text: str) -> tuple[int, int]:
    """The times in `07:00-08:00`. An end before the beginning is on the next day."""
    times = re.split("-|\N{EN DASH}| to ", text)
    if len(times) != 2:
        raise ValueError(f"'{text}' is not a span of time, such as 07:00-08:00")
    begin_s, end_s = map(clock_s, times)
    end_s += DAY_S * (end_s < begin_s)
    if end_s <= begin_s:
        raise ValueError(f"'{text}' must end after it begins")
    return begin_s, end_s
