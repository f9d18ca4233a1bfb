"""Which column of a table of counts holds what, from the rows of headings above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from signalctl.importers import cells
from signalctl.importers.counts.labels import CAR, Label, read_label
from signalctl.importers.rows import Row

# In order of preference, should a sheet have several columns for one role.
ROLE_NAMES = {
    "junction": "intid intersectionid junctionid siteid locationid nodeid intersection junction site location node int"
    " signal signalid intersectionname junctionname sitename locationname studyname sitecode siteno sitenumber",
    "date": "date countdate startdate surveydate studydate dateofcount dateofsurvey day",
    "start": "starttime timestart intervalstart periodstart binstart start begin begintime timebegin from timefrom"
    " timebeginning periodbeginning intervalbeginning beginningat timestarting periodstarting startdatetime"
    " time datetime timestamp datetimebin interval timeinterval period timeperiod countperiod timeofday bin hour",
    "end": "endtime timeend intervalend periodend binend end to timeto timeending periodending intervalending ending",
    "heading": "direction dir bound heading traveldirection directionoftravel approachdirection",
    "leg": "approach leg arm from fromleg fromarm fromdirection origin entrydirection entrydirname entryleg entrance",
    "exit": "to toleg toarm todirection destination exitdirection exitdirname exitleg exit",
    "turn": "movement turningmovement mvmt mvt move turn turntype turningmotion manoeuvre maneuver",
    "class": "class vehicleclass classification vehicletype vehclass vehtype mode lanetype",
    "minute": "minute min mm",
    "half": "ampm",
    "unit": "unit units",
    "latitude": "latitude lat",
    "longitude": "longitude lon lng long",
}
ROW_ROLES = ("heading", "leg", "exit", "turn", "class", "unit")
"""Those that say what a row's counts are of."""
_ROLES = {role: names.split() for role, names in ROLE_NAMES.items()}
_COUNT = re.compile("counts?|volumes?|vol|vehicles|veh|total|qty|quantity|flow|flowrate|vph|value")
_BETWEEN_ARMS = re.compile("(from)?(arm)?[a-f]to(arm)?[a-f]")
_LIKE_A_MOVEMENT = re.compile(rf"[nsew]b\w{{1,3}}$|(north|south|east|west)bound|{_BETWEEN_ARMS.pattern}")
UNPLACED = Label(turn="?", is_unclear=True)


@dataclass(frozen=True, eq=False)
class Header:
    names: list[str]
    roles: dict[str, int]
    labels: dict[int, Label]
    """Of the columns of counts."""
    periods: dict[int, str]
    """By column, if the times run across the top."""

    @property
    def unused(self) -> list[str]:
        used = {*self.roles.values(), *self.labels}
        return [name for column, name in enumerate(self.names) if name and column not in used]

    def cell(self, row: Row, role: str) -> str:
        return row[self.roles[role]] if role in self.roles else ""

    def clock(self, row: Row) -> str:
        """The row's time, whose hour, minute and AM or PM may each have a column."""
        text = self.cell(row, "start") or self.cell(row, "end")
        if len(text) <= 2 and text.isdigit() and self.counts_hours:
            text += f":{self.cell(row, 'minute'):0>2}"
        return f"{text} {self.cell(row, 'half')}" if text and "half" in self.roles else text

    @property
    def counts_hours(self) -> bool:
        return "minute" in self.roles or cells.word(self.cell(self.names, "start")) == "hour"


def has_role(row: Row, *roles: str) -> bool:
    return any(cells.word(cell) in _ROLES[role] for role in roles for cell in row)


def is_title(row: Row) -> bool:
    """Whether the row speaks of the whole table, and not of some of its columns."""
    labels = [_group_label(cell) for cell in row if cell]
    if len(labels) > 1 and has_role(row, "start", "end", "turn"):
        return False
    return (
        not any(label.is_placed for label in labels) and sum(bool(each.classes or each.is_rate) for each in labels) < 2
    )


def read_header(above: Sequence[Row], first: Row, title: Label) -> Header | None:
    """The header among the rows above `first`, if that is the first row of a table of counts."""
    width = max(map(len, [*above, first]))
    *rows, first = ([*row, *[""] * (width - len(row))] for row in [*above, first])
    for last in reversed(range(len(rows))):
        if not is_title(rows[last]) and (header := _header(rows[: last + 1], first, title)):
            return header
    return None


def _header(rows: list[Row], first: Row, title: Label) -> Header | None:
    *upper, bottom = rows
    upper = [row for row in reversed(upper) if not any(map(cells.is_number, row))]
    groups = [row for row in upper if not is_title(row)]
    bottom = _name_throughs(bottom)
    names = [next(filter(None, column), "") for column in zip(bottom, *groups[:2], strict=True)]
    roles = _roles(names, bottom, upper, first)
    free = [column for column, name in enumerate(names) if name and column not in roles.values()]
    by_row = roles.keys() & {"heading", "leg", "turn"}
    periods = {column: names[column] for column in free if cells.is_period(names[column])}
    if by_row and periods and not roles.keys() & {"start", "end"}:
        return Header(names, roles, dict.fromkeys(periods, Label()), periods)

    labels = {column: _own_label(names[column]) for column in free}
    for row in groups:
        _apply_groups(row, labels, names, by_row=bool(by_row))
    if (
        len(
            corners := {
                label
                for row in (bottom, *groups)
                if (label := _group_label(row[0])).classes and not labels.get(0, Label()).is_placed
            }
        )
        == 1
    ):
        labels = {column: label.under(*corners) if label.is_placed else label for column, label in labels.items()}
    has_cars = {(label.approach, label.turn) for label in labels.values() if label.kind == CAR}
    counts = {}
    for column, label in labels.items():
        if label.is_total and not read_label(bottom[column]).turn and (label.approach, label.turn) in has_cars:
            continue  # it may as well be the total of the approach
        is_count = _COUNT.fullmatch(cells.word(names[column])) or (label.classes and not label.is_unclear)
        if label.is_placed or (is_count and (by_row or title.approach)):
            counts[column] = replace(label, is_total=label.is_total and not (by_row and len(free) == 1))
        elif _LIKE_A_MOVEMENT.match(cells.word(names[column])):
            counts[column] = UNPLACED
    if not counts:
        return None
    if not roles.keys() & {"start", "end"}:
        clocks = [column for column in range(min(counts)) if cells.is_period(first[column])]
        clocks = [column for column in clocks if ":" in first[column]] or [c for c in clocks if not names[c]]
        if not clocks:
            return None
        roles = {role: column for role, column in roles.items() if column != clocks[0]} | {"start": clocks[0]}
    if "start" in roles and "end" not in roles:  # "7:00", "to", "7:15" under one heading
        after = range(roles["start"] + 1, min(roles["start"] + 3, min(counts)))
        for column in (c for c in after if not names[c] and len(first[c]) > 2 and cells.is_period(first[c])):
            roles["end"] = column
    for column in (c for c in range(min(counts)) if cells.word(first[c]) in ("am", "pm") and not names[c]):
        roles["half"] = column
    if "end" not in roles and re.search(r"(?i)^(?!.*(start|begin)).*\bend(ing)?\b", names[roles["start"]]):
        roles["end"] = roles.pop("start")
    for column in range(min(counts), min(max(counts) + 2, len(names))):
        if not names[column] and column not in roles.values():
            counts[column] = UNPLACED
    return Header(names, roles, counts, {})


def _roles(names: Row, bottom: Row, upper: list[Row], first: Row) -> dict[str, int]:
    words = [cells.word(re.sub(r"(?i)^\d+[ -]?min\w*(?= )", "", name)) for name in names]
    two_lines = [cells.word(a + b) for a, b in zip(upper[0], bottom, strict=True)] if upper else words
    roles: dict[str, int] = {}
    for role, known in _ROLES.items():
        for name in known:
            for column in (column for column, pair in enumerate(zip(two_lines, words, strict=True)) if name in pair):
                is_time = cells.is_period(first[column])
                if name in ("from", "to") and is_time != (role in ("start", "end")):
                    continue
                if role in ROW_ROLES and ((is_time and len(first[column]) > 2) or not bottom[column]):
                    continue  # it names a row of headings
                if role == "start" and two_lines[column] in _ROLES["end"]:
                    continue
                if column not in roles.values():
                    roles.setdefault(role, column)
    return roles


def _name_throughs(row: Row) -> Row:
    """Between L and R, some sheets write S for straight on, and Australian ones the direction of travel."""
    turns = [label.turn if not (label := read_label(cell)).approach else "" for cell in ["", *row, ""]]
    if "T" in turns:
        return row
    return [
        "Through" if re.fullmatch("st?|[nsew]b", cells.word(cell)) and (turns[column] or turns[column + 2]) else cell
        for column, cell in enumerate(row)
    ]


def _own_label(text: str) -> Label:
    label = read_label(text)
    if label.is_unclear and not label.approach:  # a stray letter, as in "Temp (F) at t", places nothing
        is_turn = label.turn and re.search("(?i)left|right|thr|straight|ahead|turn", text)
        return Label(
            turn=label.turn * bool(is_turn), is_total=label.is_total, is_derived=label.is_derived, is_unclear=True
        )
    return label


def _group_label(text: str) -> Label:
    """A heading over several columns often holds a street's name, whose words mean nothing here."""
    label = read_label(text)
    if not label.is_unclear:
        return replace(label, is_total=label.is_total and not label.classes)
    if _BETWEEN_ARMS.fullmatch(cells.word(text)):
        return UNPLACED
    return Label(
        heading=label.heading, leg=label.leg, exit=label.exit, turn=_own_label(text).turn * (not label.approach)
    )


def _apply_groups(row: Row, labels: dict[int, Label], names: Row, by_row: bool) -> None:
    """Complete the columns' labels from a row of headings that each span several of them."""
    groups = {column: _group_label(cell) for column, cell in enumerate(row) if cell}
    if has_role(row[:1], "leg"):
        groups = {column: label.as_leg() for column, label in groups.items()}
    counts = [c for c, label in labels.items() if (label.is_placed or label.classes) and not label.is_total]
    open_ended = [c for c in counts if not labels[c].approach or (not labels[c].turn and not labels[c].leg)]
    if by_row or not open_ended:  # then a title's "I-5 NB Ramp" is no approach
        groups = {column: replace(label, heading="", leg="", point="") for column, label in groups.items()}
    if not counts or not any(label != Label() for label in groups.values()):
        return
    starts = dict(zip(groups, groups, strict=True))
    inside = [column for column in groups if counts[0] <= column <= counts[-1]]
    if inside and not _are_groups([max(c for c in [0, *inside] if c <= counts[0]), *inside], inside, labels, counts):
        starts |= dict(zip(inside, _centred(inside, labels, counts), strict=False))
    for column, label in labels.items():
        if over := [place for place, start in starts.items() if start <= column]:
            labels[column] = label.under(groups[over[-1]])
            if groups[over[-1]] != Label() and row[over[-1]] != names[column]:
                names[column] = f"{row[over[-1]]} {names[column]}"


def _are_groups(starts: list[int], places: list[int], labels: dict[int, Label], counts: list[int]) -> bool:
    """Whether groups that start at these columns each have a heading, and no column twice."""
    spans = [[labels[c] for c in counts if a <= c < b] for a, b in pairwise([*starts, counts[-1] + 1])]
    return places[0] == counts[0] and all(len(set(span)) == len(span) for span in spans)


def _centred(places: list[int], labels: dict[int, Label], counts: list[int]) -> list[int]:
    """Where each group starts if its heading is typed over its middle or end. Empty unless just one reading fits."""

    def readings(start: int, rest: list[int], centred: bool) -> Iterator[list[int]]:
        place, *later = rest
        for end in range(place + 1, later[0] + 1) if later else [counts[-1] + 1]:
            span = [c for c in counts if start <= c < end]
            if not span or len({labels[c] for c in span}) < len(span) or (later and end not in counts):
                continue
            if not centred or min(abs(2 * place - start - last) for last in (span[-1], end - 1)) <= 1:
                yield from ([start, *more] for more in (readings(end, later, centred) if later else [[]]))

    if len(places) <= 8:
        for centred in (False, True):
            if len(found := list(islice(readings(counts[0], places, centred), 2))) == 1:
                return found[0]
    return []
