"""A table of a junction's inputs, which shows where two alternatives differ."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

Rows = dict[str, dict[str, str]]
"""Text by row and heading. A heading's unit follows a comma."""


class Sheet(NamedTuple):
    corner: str
    headings: list[str]
    rows: dict[str, list[list[str]]]
    """A cell has one text, or two where the designs differ."""

    @property
    def differs(self) -> bool:
        return any(len(cell) > 1 for cells in self.rows.values() for cell in cells)


def merged(corner: str, tables: Sequence[Rows]) -> Sheet:
    rows = [row for table in tables for row in table.values()]
    headings = [
        heading
        for heading in dict.fromkeys(key for row in rows for key in row)
        if any(row.get(heading) for row in rows)
    ]
    cells = {
        label: [list(dict.fromkeys(table.get(label, {}).get(heading, "") for table in tables)) for heading in headings]
        for label in dict.fromkeys(label for table in tables for label in table)
    }
    return Sheet(corner, headings, cells)


def tenths(value: float | None) -> str:
    return "" if value is None or pd.isna(value) else f"{round(value, 1):g}"


def whole(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}"


def joined(texts: Iterable[str], between: str = ", ") -> str:
    return between.join(dict.fromkeys(filter(None, texts)))
