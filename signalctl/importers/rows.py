"""The rows of a CSV file or an xlsx workbook, as text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from signalctl.errors import InputError
from signalctl.importers import cells

MAX_BYTES = 200_000_000
MAX_COLUMNS = 1000

Page = tuple[str, list[list[str]]]
"""A worksheet's name and rows."""


def read_pages(path: Path) -> tuple[list[Page], bool]:
    """The file's pages, and whether a comma in a number may be a decimal mark."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    _check_size(path, path.stat().st_size)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook(path), False
    # Counts, times and headers are ASCII, so they come through any 8-bit encoding.
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError(f"{path}: not a UTF-8 text file; save it as CSV UTF-8 or as .xlsx")
    separator = max(",;\t|", key=text.count)
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        return [("", [[cells.clean(cell) for cell in row[:MAX_COLUMNS]] for row in rows])], separator != ","
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV file ({error})") from None


def _check_size(path: Path, size_bytes: int) -> None:
    if size_bytes > MAX_BYTES:
        raise InputError(f"{path}: holds over {MAX_BYTES // 10**6} MB; keep only the junctions and days that you need")


def _workbook(path: Path) -> list[Page]:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        pages = list(_worksheets(path, formulas=True))
        if any(cell.startswith("=") for _, rows in pages for row in rows for cell in row):
            # A formula without a stored result stays as written, so that it is refused and not taken for a gap.
            for (_, rows), (_, results) in zip(pages, _worksheets(path, formulas=False), strict=True):
                for row, result in zip(rows, results, strict=True):
                    row[:] = [value or cell for cell, value in zip(row, result, strict=True)]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: not an xlsx workbook ({error})") from None
    return pages


def _worksheets(path: Path, formulas: bool) -> Iterator[Page]:
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # they concern styles
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=not formulas).worksheets:
            sheet.reset_dimensions()  # some exporters state a wrong size, which would cut rows off
            rows = sheet.iter_rows(values_only=True)
            yield sheet.title, [[cells.clean(cell) for cell in islice(row, MAX_COLUMNS)] for row in rows]
