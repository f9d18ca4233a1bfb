"""Writing tables that spreadsheets can open safely."""

from pathlib import Path

import pandas as pd

from signalctl.files import write_text


def as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_typed(cell: str) -> str:
    """The text that `as_text` made this of."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def write_csv(path: Path, table: pd.DataFrame) -> None:
    text_columns = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): column.map(as_text) for name, column in text_columns.items()})
    # With both characters as the line's end, text that holds either one is quoted.
    write_text(path, safe.rename(columns=as_text).to_csv(index=False, lineterminator="\r\n"))
