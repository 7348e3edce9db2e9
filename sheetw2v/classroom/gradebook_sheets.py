"""Draws the gradebook's sheets, or writes their changes into a gradebook that the lecturer has saved."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np
from openpyxl import Workbook, load_workbook
from openpyxl.cell import MergedCell
from openpyxl.worksheet.worksheet import Worksheet

from sheetw2v.compare.annotate import add_table, summary_sheet
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Grid, Highlight
from sheetw2v.grid.theme import load_theme
from sheetw2v.reading.archive import DamagedError, decoding
from sheetw2v.writers.xlsx import workbook_bytes
from sheetw2v.writers.xlsx_rows import NOT_XML

Row = dict[str, Any]  # by header
GRADES, HARDEST, NOT_MARKED = "Grades", "Hardest stages", "Not marked"
_HARDEST_HEADERS = ["Stage", "Share earned", "Marks earned", "Out of", "Students who lost marks"]
_FRAGILE_PART = re.compile(r"xl/(charts|media|pivot|slicer|threadedComments)", re.IGNORECASE)  # openpyxl would lose it


class Contents(NamedTuple):
    headers: list[str]
    rows: list[Row]
    hardest: list[list[Any]]  # an empty line clears an earlier one
    problems: list[str]


def drawn(contents: Contents) -> bytes:
    table: list[list[Any]] = [contents.headers]
    table += [[row.get(title) for title in contents.headers] for row in contents.rows]
    grades, hardest = Grid(GRADES, frozen_rows=1), Grid(HARDEST)
    is_text = np.array([[isinstance(value, str) for value in line] for line in table])
    is_text[0] = False
    add_table(grades, 1, table, left=1).highlights.append(Highlight(is_text, "left"))
    shares = add_table(hardest, 1, [_HARDEST_HEADERS, *contents.hardest], left=1)
    shares.highlights.append(Highlight(np.s_[1:, 1], "percent"))
    return workbook_bytes([grades, hardest, summary_sheet(NOT_MARKED, contents.problems, {})], load_theme())


def opened(path: Path, edited: bytes) -> Workbook:
    """For adding to. Unlike the reading of its values, this shows which cells are formulas."""
    try:
        with decoding():
            is_fragile = any(map(_FRAGILE_PART.match, ZipFile(BytesIO(edited)).namelist()))
            book = None if is_fragile else load_workbook(BytesIO(edited), rich_text=True)
    except DamagedError:
        book = None
    if book is None:
        raise InputError(
            f"{path} has a chart, picture or other part that adding marks would lose; "
            "choose another name, and copy the new rows over"
        )
    return book


def written_into(path: Path, grades: Worksheet, changes: Contents, header_row: int, places: list[int | None]) -> bytes:
    """Leaves formulas, and every other cell, format and sheet. `places` has each change's row, or None if it is new."""
    book = grades.parent
    assert book is not None
    columns = {str(cell.value).strip(): cell.column for cell in reversed(grades[header_row]) if cell.value is not None}
    last_row = max(cell.row or 0 for line in grades.iter_rows() for cell in line if cell.value is not None)
    for change, place in zip(changes.rows, places, strict=True):
        if place is None:
            place = last_row = last_row + 1
        for title, value in change.items():
            if title not in columns:
                columns[title] = grades.max_column + 1
                _put(grades, header_row, columns[title], title, path)
            _put(grades, place, columns[title], value, path)
    if HARDEST in book and [cell.value for cell in book[HARDEST][1]][: len(_HARDEST_HEADERS)] == _HARDEST_HEADERS:
        for number, line in enumerate(changes.hardest, 2):
            for column, value in enumerate(line or [None] * len(_HARDEST_HEADERS), 1):
                _put(book[HARDEST], number, column, value, path)
    if NOT_MARKED in book:
        _add_lines(book[NOT_MARKED], changes.problems, path)
    buffer = BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _add_lines(sheet: Worksheet, lines: list[str], path: Path) -> None:
    """Those that it lacks go at its foot, and those that no longer hold are cleared."""
    there = {str(cell.value).strip(): cell for line in sheet.iter_rows() for cell in line if cell.value is not None}
    for text in there.keys() - set(lines):
        if there[text].data_type == "s":
            there[text].value = None
    for line in (line for line in lines if line not in there):
        _put(sheet, sheet.max_row + 1, 2, line, path)


def _put(sheet: Worksheet, row: int, column: int | None, value: Any, path: Path) -> None:
    cell = sheet.cell(row, column or 1)
    if isinstance(cell, MergedCell):
        raise InputError(f"{path}: {cell.coordinate} of sheet {sheet.title!r} is merged with another cell; unmerge it")
    if cell.data_type == "f":
        return
    if isinstance(value, str):
        cell.value = NOT_XML.sub("\ufffd", value)
        cell.data_type = "s"  # or a name could become a formula
    else:
        cell.value = value
