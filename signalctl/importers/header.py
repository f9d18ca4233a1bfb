"""Which column of a count sheet holds what."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from signalctl.importers import cells

# In order of preference, should a sheet have several columns for one role.
ROLE_NAMES = {
    "junction": "intid intersectionid junctionid siteid locationid nodeid intersection junction site location node int"
    " signal signalid intersectionname junctionname sitename locationname",
    "date": "date countdate startdate surveydate day",
    "start": "starttime timestart intervalstart periodstart binstart start begin begintime timebegin from"
    " time datetime timestamp interval timeinterval period timeperiod bin hour",
    "end": "endtime timeend intervalend periodend binend end to timeending periodending intervalending",
    "approach": "approach direction dir bound",
    "turn": "movement turningmovement mvmt mvt move turn",
    "count": "count counts volume vol vehicles veh total",
}
_LIKE_A_MOVEMENT = re.compile(r"([nsew]b|(north|south|east|west)bound).|[ns][ew]b?[ltru]$")


@dataclass(frozen=True)
class Header:
    names: list[str]
    roles: dict[str, int]
    movements: dict[int, str]
    """By column. Empty if the sheet has a row per movement."""
    periods: dict[int, str]
    """By column, if the sheet has a row per movement and its times run across the top."""

    @property
    def unused(self) -> list[str]:
        used = {*self.roles.values(), *self.movements, *self.periods}
        return [name for column, name in enumerate(self.names) if name and column not in used]

    def cell(self, row: list[str], role: str) -> str:
        return row[self.roles[role]] if role in self.roles else ""


def read_header(row: list[str], above: list[str]) -> Header | None:
    """The header that this row is, alone or under a row of directions. None for any other row."""
    names = _join_rows(row, above) if any(map(cells.approach, above)) and not any(map(_is_number, row)) else row
    words = [cells.word(name) for name in names]
    roles = {
        role: words.index(found[0])
        for role, known in ROLE_NAMES.items()
        if (found := [name for name in known.split() if name in words])
    }
    if "start" not in roles and "end" not in roles and "date" in roles and not any(map(_is_clock, names)):
        roles["start"] = roles.pop("date")  # the dates may carry the time
    timed = "start" in roles or "end" in roles
    movements = {column: movement for column, name in enumerate(names) if (movement := cells.movement(name))}
    if movements and timed:
        if repeated := [name for name in movements.values() if list(movements.values()).count(name) > 1]:
            raise ValueError(f"two columns are named {repeated[0]}")
        for column, name in enumerate(names):
            if (
                column not in movements
                and _LIKE_A_MOVEMENT.match(words[column])
                and not cells.is_beside_the_counts(name)
            ):
                raise ValueError(f"column {name!r} is not one of NBL ... WBR; add it to one of those or remove it")
        roles = {role: column for role, column in roles.items() if role not in ("approach", "turn", "count")}
        return Header(names, roles, movements, {})
    if "turn" in roles or "approach" in roles:
        if timed and "count" in roles:
            return Header(names, roles, {}, {})
        if periods := {column: name for column, name in enumerate(names) if _is_clock(name)}:
            return Header(names, roles, {}, periods)
    return None


def _join_rows(row: list[str], above: list[str]) -> list[str]:
    """Put each direction, which a merged cell gives once, before the turns under it."""
    names, direction = [], ""
    for upper, lower in zip_longest(above, row, fillvalue=""):
        direction = (cells.approach(upper) or "") if upper else direction
        names.append(f"{direction} {lower}" if direction and lower else lower or upper)
    return names


def _is_number(text: str) -> bool:
    return text[:1].isdigit()


def _is_clock(text: str) -> bool:
    try:
        cells.period(text)
    except ValueError:
        return False
    return True
