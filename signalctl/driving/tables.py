"""Reading named columns of numbers from a text table, as people and spreadsheets save them."""

import csv
import gzip
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from signalctl.errors import InputError

MAX_ROWS = 20_000_000  # all of NGSIM has 11.9 million
MAX_BYTES = 4 * 10**9
HEADER_WITHIN_LINES = 50
MAX_LINE_CHARACTERS = 100_000
WHITESPACE = r"\s+"
_NUMBER = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?")


@dataclass(frozen=True)
class _Layout:
    separator: str
    names: list[str]
    lines_before_data: int


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    text: Sequence[str] = (),
    headerless: Sequence[Sequence[str]] = (),
) -> pd.DataFrame:
    """The named columns, as finite numbers unless in `text`.

    A file of bare numbers has the columns of the `headerless` layout of its width.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: over {MAX_BYTES // 10**9} GB; split it")
    try:
        layout = _find_layout(path, required, headerless)
        wanted = [name for name in (*required, *optional) if name in layout.names]
        if twice := [name for name in wanted if layout.names.count(name) > 1]:
            raise InputError(f"{path}: two columns are called {twice[0]}")
        cells = _read_cells(path, layout, wanted, text)
    except (ValueError, EOFError, csv.Error, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None
    if cells.empty:
        raise InputError(f"{path}: no rows under the header")
    empty = [name for name in optional if name in cells and cells[name].isna().all()]
    return pd.DataFrame(
        {name: _column(path, cells[name], name in text, layout.separator) for name in wanted if name not in empty}
    )


def has_columns(path: Path, names: Sequence[str]) -> bool:
    try:
        _find_layout(path, names, ())
    except (InputError, OSError, EOFError, csv.Error, zlib.error):
        return False
    return True


def _open(path: Path) -> IO[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, "rt", encoding="utf-8-sig", errors="replace")


def _find_layout(path: Path, required: Sequence[str], headerless: Sequence[Sequence[str]]) -> _Layout:
    with _open(path) as file:
        lines = list(islice(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), HEADER_WITHIN_LINES))
    missing, width, by_width = list(required), 0, {len(names): list(names) for names in headerless}
    headers: set[tuple[str, int]] = set()
    for number, line in enumerate(lines):
        for separator in (",", ";", "\t", "|", WHITESPACE):
            cells = line.split() if separator == WHITESPACE else next(csv.reader([line], delimiter=separator), [])
            names = [re.sub(r"[\s-]+", "_", cell.strip().strip('"').lower()) for cell in cells]
            absent = [name for name in required if name not in names]
            if not absent:
                return _Layout(separator, names, number + 1)
            count = len(cells) - (cells[-1:] == [""])
            if count > 1 and sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in cells) > count / 2:
                # Under as many names, the numbers are of some other layout.
                if count in by_width and (separator, count) not in headers:
                    return _Layout(separator, by_width[count], number)
                width = max(width, count)
            elif all(cells[:count]):
                headers.add((separator, count))
            missing = min(missing, absent, key=len)
    text = "".join(lines)
    if not text.strip():
        raise InputError(f"{path}: is empty")
    if "\0" in text:
        raise InputError(f"{path}: is not UTF-8 text; save it as CSV in UTF-8")
    if width and not re.search("[a-df-z]", text, re.I):
        known = f"only files of {' or '.join(map(str, by_width))} can do without; " if by_width else ""
        raise InputError(f"{path}: has {width} columns and no header; {known}name the columns {', '.join(required)}")
    raise InputError(f"{path}: no column called {', '.join(missing)}")


def _read_cells(path: Path, layout: _Layout, wanted: list[str], text: Sequence[str]) -> pd.DataFrame:
    """Indexed by line number. One column past the header is read too, to notice rows that have shifted."""
    names = [name if name in wanted else f"#{index}" for index, name in enumerate(layout.names)]
    kept = []
    with _open(path) as file:
        for _ in range(layout.lines_before_data):
            file.readline()
        for chunk in pd.read_csv(
            file,
            sep=layout.separator,
            names=[*names, "#extra"],
            dtype=dict.fromkeys(text, str),
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=True,
            skip_blank_lines=False,
            chunksize=200_000,
            low_memory=False,
        ):
            if not isinstance(chunk.index, pd.RangeIndex):  # pandas took the surplus for an index
                raise InputError(f"{path}: line {layout.lines_before_data + 1} has more cells than the header")
            if chunk.index.stop > MAX_ROWS:
                raise InputError(f"{path}: over {MAX_ROWS:,} rows; split it")
            chunk.index += layout.lines_before_data + 1
            if (line := chunk["#extra"].first_valid_index()) is not None:
                raise InputError(f"{path}: line {line} has more cells than the header")
            kept.append(chunk[wanted].dropna(how="all"))
    return pd.concat(kept)


def _column(path: Path, cells: pd.Series, is_text: bool, separator: str) -> pd.Series:
    if cells.isna().any():
        raise InputError(f"{path}: line {cells.isna().idxmax()}: {cells.name} is empty")
    if is_text:
        return cells.str.strip()
    numbers = cells
    if cells.dtype.kind not in "iuf":
        numbers = cells.astype(str).str.strip()
        # Commas group thousands if the column shows so, as in 1,234.5 or 1,234,567. Otherwise they are decimal marks,
        # unless a comma-separated file could mean either.
        grouped = numbers.str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
        only_grouped = (grouped | ~numbers.str.contains(",")).all()
        if only_grouped and (separator == "," or numbers.str.contains(r"\.|,.*,").any()):
            numbers = numbers.str.replace(",", "")
        numbers = pd.to_numeric(numbers.str.replace(",", "."), errors="coerce")
    if (bad := ~np.isfinite(numbers)).any():
        line = bad.idxmax()
        raise InputError(f"{path}: line {line}: {cells.name} is {str(cells[line])[:40]!r}, not a number")
    return numbers.astype(float)
