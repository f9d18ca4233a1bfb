"""The rows of a CSV file or an Excel workbook, as text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from signalctl.errors import InputError
from signalctl.importers import cells

MAX_BYTES = 200_000_000
MAX_COLUMNS = 1000

Row = list[str]


class Page(NamedTuple):
    """A worksheet, or the whole of a CSV file."""

    name: str
    rows: Iterator[tuple[int, Row]]
    """Those that hold anything, each with its number. They are read as they are asked for, and only once."""
    decimal_comma: bool = False
    """Whether a comma in a number may be a decimal mark."""


def read_pages(path: Path) -> list[Page]:
    """The content decides the format, since exports are often misnamed."""
    import xlrd

    if not path.is_file():
        raise InputError(f"{path}: no such file")
    _check_size(path, path.stat().st_size)
    try:
        kind = xlrd.inspect_format(str(path))
        if kind in ("xls", "xlsx"):
            return _xls(path) if kind == "xls" else _xlsx(path)
    except InputError:
        raise
    except Exception as error:  # both libraries pass on whatever a damaged file makes their parsers raise
        raise InputError(f"{path}: not a readable Excel workbook ({error})") from None
    return [_csv(path)]


def _check_size(path: Path, size_bytes: int) -> None:
    if size_bytes > MAX_BYTES:
        raise InputError(f"{path}: holds over {MAX_BYTES // 10**6} MB; keep only the junctions and days that you need")


def _numbered(rows: Iterable[Iterable[object]]) -> Iterator[tuple[int, Row]]:
    for number, values in enumerate(rows, 1):
        if any(row := list(map(cells.clean, islice(values, MAX_COLUMNS)))):
            yield number, row


def _csv(path: Path) -> Page:
    from charset_normalizer import from_path

    # Among all code pages, a few accented letters in a table of numbers are too little to choose by.
    text = str(from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best() or "\0")
    if "\0" in text:
        raise InputError(f"{path}: neither text nor an Excel workbook; save it as CSV UTF-8 or as .xlsx")
    separator = max("\t;|,", key=text.count)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # a quarter of StringIO's memory

    def rows() -> Iterator[Row]:
        try:
            yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
        except csv.Error as error:
            raise InputError(f"{path}: not a CSV file ({error})") from None

    return Page("", _numbered(rows()), separator != ",")


def _xlsx(path: Path) -> list[Page]:
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()))

    def worksheets(results: bool) -> Iterator[tuple[str, list[tuple[object, ...]]]]:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # they concern styles
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=results).worksheets:
                sheet.reset_dimensions()  # some exporters state a wrong size, which would cut rows off
                yield sheet.title, [row[:MAX_COLUMNS] for row in sheet.iter_rows(values_only=True)]

    pages = dict(worksheets(results=False))
    if any(str(cell).startswith("=") for rows in pages.values() for row in rows for cell in row):
        for name, results in worksheets(results=True):
            # Where no result was ever stored, formulas stay as written: they are refused, and not taken for gaps.
            pairs = [list(zip(*rows, strict=True)) for rows in zip(pages[name], results, strict=True)]
            if any(str(cell).startswith("=") and result is not None for row in pairs for cell, result in row):
                pages[name] = results
    return [Page(name, _numbered(rows)) for name, rows in pages.items()]


def _xls(path: Path) -> list[Page]:
    import xlrd

    book = xlrd.open_workbook(str(path), logfile=io.StringIO(), ragged_rows=True)

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return int(cell.value) if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer() else cell.value

    return [Page(sheet.name, _numbered([list(map(value, row)) for row in sheet.get_rows()])) for sheet in book.sheets()]
