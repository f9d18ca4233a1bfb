"""What a worksheet's name and the lines between its tables say of the counts that follow."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from signalctl.importers import cells
from signalctl.importers.counts.header import has_role, is_title
from signalctl.importers.counts.labels import Label, read_label
from signalctl.importers.rows import Row

_PARTS = re.compile(r"(?i) [-\u2013\u2014]|[-\u2013\u2014] |[:,()]| at | for ")
_ASIDE = re.compile(r"(?i)\b(incl?|includ\w+|excl?|exclud\w+|without|no|not)\b[^()]*")
_WITH_OTHERS = re.compile(r"(?i)^\W*(all |total |motor )?(vehicles|traffic) ?(and|&|\+|/).*")
_DATE = re.compile(
    rf"(?i)(\w+,? )?((?:{'|'.join(cells.MONTHS)})\w*|\d+(st|nd|rd|th)?)[-./, ]+\w+[-./, ]+\d+( [\d:]+( AM)?)?"
)
_ARM = r"(?:arm )?([a-f])"


class Titles:
    """Each holds until another replaces it. The date and the names of the arms carry over to the next worksheet."""

    def __init__(self, page_name: str, earlier: "Titles | None") -> None:
        self.of_page, self.page_junction = read_title(page_name)
        self.label = self.of_page
        self.is_afternoon = _halves(page_name) == {"pm"}
        self.junction = ""
        self.is_junction_counted = False
        self.date: str = earlier.date if earlier else ""
        self._arms: dict[str, str] = dict(earlier._arms) if earlier else {}
        if self._read_date(page_name):
            self.page_junction = ""

    def read(self, row: Row) -> bool:
        """Whether the rows after this one start afresh."""
        before = self.label, self.junction, self.is_afternoon
        filled = [cell for cell in row if cell]
        text, is_text = ", ".join(filled), not any(map(cells.is_number, filled))
        parts = [part.strip() for cell in filled for part in re.split(r"(?<=\D):", cell, maxsplit=1) if part.strip()]
        for value in [value for name, value in pairwise(parts) if has_role([name], "date")] + parts * (len(parts) == 1):
            self._read_date(value)
        for arm in filled if len(filled) > 2 else [text]:
            if (letter := re.match(r"(?i)(?:from |to )?arm ([a-f])\b(.*)", arm)) and (
                leg := read_label(letter[2]).as_leg().leg
            ):
                self._arms[letter[1].lower()] = leg
        if len(parts) > 1 and has_role(parts[:1], "junction") and not has_role(parts[1:], "start", "date", "turn"):
            if self.is_junction_counted or not self.junction:  # the first of a table's titles names it
                self.junction, self.is_junction_counted = " ".join(parts[1 : 3 if len(parts) == 3 else 2]), False
        elif is_text and is_title(row):
            said, page = read_title(text)[0], self.of_page
            if said.classes or said.is_total or said.is_rate:
                self.label = replace(said if said.classes else said.under(page), heading=page.heading, leg=page.leg)
        if is_text and (halves := _halves(text)):
            self.is_afternoon = halves == {"pm"}
        return before != (self.label, self.junction, self.is_afternoon) or (is_text and "peak" in text.lower())

    def spelt_out(self, text: str) -> str:
        """With legs in place of the letters that British surveys give their arms, as in "A to B"."""
        if turn := re.fullmatch(rf"(?:from )?{_ARM} ?(?:to|-|-?>) ?{_ARM}", text.lower()):
            start, end = map(self._arms.get, turn.groups())
            return f"From {start} to {end}" if start and end else text
        arm = re.fullmatch(r"(from |to )?arm ([a-f])", text.lower())
        return f"{arm[1] or ''}{self._arms[arm[2]]} leg" if arm and arm[2] in self._arms else text

    def _read_date(self, text: str) -> bool:
        if _DATE.fullmatch(text):
            with suppress(ValueError):
                cells.date_readings(text)
                self.date = text
        return bool(text) and self.date == text


def read_title(text: str) -> tuple[Label, str]:
    """What a title such as "Site 4 - Heavy Vehicles" says of the counts under it, and the rest of it."""
    said, rest = Label(), text
    for part in _PARTS.split(_WITH_OTHERS.sub("Total", _ASIDE.sub("", text))):
        words = re.split("(?<=[ _-])", part.strip())[:20]
        for start in range(len(words)):  # a class may end a name, but "Bus Station" is a place
            label = read_label(ending := "".join(words[start:]))
            if label.is_unclear or label.point or label.turn or not ending[:1].isalpha():
                continue
            if label.approach and len(words) > 2:
                continue  # "Oak & I-5 NB" is a junction
            if label.is_rate and re.search(r"(?i)\d,? ?(vph|veh|pcu)|rate:?,? \d", text):
                continue  # a flow that is quoted, and not the unit of the table
            if not start or label.classes or label.is_rate or re.match("(?i)[ap]m|total", ending):
                said = replace(label.under(said), classes=label.classes | said.classes)
                rest = rest.replace(ending, "", 1)
                break
    return said, rest.strip(" _-\u2013\u2014:,()")


def _halves(text: str) -> set[str]:
    return set(re.findall(r"(?<![\d:] )\b[ap]m\b", text.lower()))
