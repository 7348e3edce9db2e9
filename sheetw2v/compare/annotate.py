"""Redraws a sheet that was read, at its own addresses, with a colour and a remark on its cells."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.addresses import LAST_COLUMN
from sheetw2v.base.arrays import Array
from sheetw2v.compare.number_index import Place
from sheetw2v.compare.verdicts import VERDICTS
from sheetw2v.grid.grid import Block, Grid, Highlight
from sheetw2v.reading import captions
from sheetw2v.reading.blocks import BlockId, Found
from sheetw2v.reading.precision import usual_decimals
from sheetw2v.reading.sheets import Sheet
from sheetw2v.reading.table import NO_VALUE, Cell, Table

_NUMBER_FORMATS = {3: "value", 5: "precise"}
_LONGEST_CAPTION = 24
_LONGEST_NOTE = 200
_FIRST_COLUMNS, _LETTERS_IN_A_COLUMN = 8, 9
_LONGEST_TAB_NAME = 31


class Marks(NamedTuple):
    roles: Array  # a theme role for each cell, or ""
    beside: Array  # a number to show in brackets, or NaN


def roles_of(verdicts: Array) -> Array:
    """Each verdict has the theme role of its name. A cell without one has none."""
    roles: Array = np.array([*VERDICTS, ""], dtype=object)[verdicts]
    return roles


def annotated(sheet: Sheet, marks: Mapping[BlockId, Marks], decimals: int, number_format: str = "") -> Grid:
    """`number_format` is a role to use in place of each block's own."""
    grid = Grid(f"Step {sheet.step}")
    covered: set[tuple[int, int]] = set()
    for block in sheet.blocks.values():
        cells = [(row, column) for row in block.rows.tolist() for column in block.columns.tolist()]
        if covered.isdisjoint(cells):
            covered.update(cells)
            usual = usual_decimals(block, sheet.stages[block.stage], sheet.variant)
            role = (number_format or _NUMBER_FORMATS[usual]) if usual else ""
            _draw(grid, sheet.table, role, block, marks.get(block.id), decimals)
    _copy_texts(grid, sheet, covered)
    grid.page_starts = [cell.row for cell in sheet.outline.headings.values()]
    return grid


def _copy_texts(grid: Grid, sheet: Sheet, covered: set[tuple[int, int]]) -> None:
    """All but the links, the legend, which would be untrue, and explanations that need merged cells."""
    headings, words = sheet.outline.headings, {word.value for word in sheet.outline.words}
    legend = next((cell for cell in sheet.table.find(captions.LEGEND) if sheet.table.text(cell) not in words), None)
    legend_rows = range(legend.row, sheet.outline.end_of_section(legend.row, 0)) if legend else range(0)
    for cell in sheet.table.filled(2 if sheet.outline.names_its_stages else 1):
        if cell in covered or (legend and cell.row in legend_rows and cell.column >= legend.column):
            continue
        text = sheet.table.text(cell)
        if len(text) <= _LONGEST_NOTE and "\n" not in text and text != NO_VALUE:
            role = _text_role(text, cell, cell in headings.values(), words, covered)
            grid.label(*cell, text, role, span=_span(sheet.table, cell, text) if role == "left" else 1)


def _span(table: Table, cell: Cell, text: str) -> int:
    """A note at the sheet's right edge has no cells to run over, and would stretch its column for every block."""
    if cell.column <= _FIRST_COLUMNS or table.rest_of_row(cell):
        return 1
    return min(len(text) // _LETTERS_IN_A_COLUMN + 1, LAST_COLUMN - cell.column + 1)


def _text_role(text: str, cell: Cell, is_heading: bool, words: set[str], covered: set[tuple[int, int]]) -> str:
    if is_heading:
        return "heading"
    if text in words:
        return "word"
    if len(text) > _LONGEST_CAPTION or (cell.column <= 2 and " " in text):
        return "left"
    return "caption" if cell.down() in covered else ""


def _draw(grid: Grid, table: Table, number_format: str, block: Found, marks: Marks | None, decimals: int) -> None:
    values = block.values.astype(object)
    for row, column in np.argwhere(np.isnan(block.values)).tolist():
        values[row, column] = table.text(block.cell(row, column)).removeprefix(NO_VALUE) or None
    if marks:
        remarked = ~np.isnan(marks.beside)
        pairs = zip(values[remarked].tolist(), marks.beside[remarked].tolist(), strict=True)
        values[remarked] = [f"{_shown(own, decimals)} ({_shown(other, decimals)})" for own, other in pairs]
    # Inserted rows break a block into stretches.
    for rows in np.split(np.arange(len(block.rows)), np.flatnonzero(np.diff(block.rows) > 1) + 1):
        part = Block(grid.name, int(block.rows[rows[0]]), block.columns, block.as_drawn(values)[rows], number_format)
        if marks:
            roles = block.as_drawn(marks.roles)[rows]
            part.highlights = [Highlight(roles == role, role) for role in sorted(set(roles.flat) - {""})]
        grid.blocks.append(part)
        grid.frames += part.parts


def annotated_tabs(marks: Sequence[tuple[Place, Marks]], decimals: int) -> list[Grid]:
    """Each tab that has a marked place, in a layout that we know nothing of."""
    grids: list[Grid] = []
    for table in dict.fromkeys(place.table for place, _ in marks):
        grid = Grid(_tab_name(table.name, len(grids) + 1))
        covered: set[tuple[int, int]] = set()
        for place, part in marks:
            if place.table is table and covered.isdisjoint(cells := list(product(place.rows, place.columns))):
                covered.update(cells)
                rows, columns = np.array(place.rows), np.array(place.columns)
                values, written = (array.T if place.turned else array for array in table.block(rows, columns))
                block = Found(BlockId(""), "", rows, columns, place.turned, values, written, np.zeros(values.shape))
                _draw(grid, table, _NUMBER_FORMATS[decimals], block, part, decimals)
        for cell in table.filled():
            text = table.text(cell) if (number := table.number(cell)) is None else _shown(number, decimals)
            if cell not in covered and text != NO_VALUE:
                grid.label(*cell, " ".join(text.split())[:_LONGEST_NOTE], "left" if number is None else "")
        grids.append(grid)
    return grids


def _tab_name(name: str, number: int) -> str:
    """Numbered, so that none can be another's or the summary's, and without what Excel refuses in one."""
    return re.sub(r"[^\w .-]", "", f"{number} {name}")[:_LONGEST_TAB_NAME].strip()


def _shown(value: float | str | None, decimals: int) -> str:
    if isinstance(value, float):
        return f"{value:z.{decimals}f}".rstrip("0").rstrip(".")
    return value or "blank"


def summary_sheet(name: str, lines: Iterable[str], legend: dict[str, str], table: Sequence[Sequence[Any]] = ()) -> Grid:
    """Some lines of text, what the colours mean, and a table whose first row is its header."""
    grid, row = Grid(name), 2
    for line in lines:
        grid.label(row, 2, line, "paragraph", span=12)
        row += 1
    for role, meaning in legend.items():
        row += 1
        grid.label(row, 2, meaning, f"{role} left", span=8)
    if len(table) > 1:
        add_table(grid, row + 2, table)
    return grid


def add_table(grid: Grid, top: int, table: Sequence[Sequence[Any]], left: int = 2) -> Block:
    block = grid.put(top, left, table)
    block.highlights = [Highlight(np.s_[0], "caption light_band")]
    grid.frames.append(block.area)
    return block
