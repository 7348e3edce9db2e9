"""Redraws a sheet that was read, at its own addresses, with a colour and a remark on its cells."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.addresses import ROW_STRIDE
from sheetw2v.arrays import Array
from sheetw2v.grid.grid import Area, Block, Grid
from sheetw2v.layout import captions
from sheetw2v.reading.locate import Found
from sheetw2v.reading.sheets import Sheet
from sheetw2v.reading.table import NO_VALUE

_FRACTIONS = ("value", "sparse", "precise")
_LONGEST_WORD = 24
_LONGEST_NOTE = 200
_LEFT_OUT = {NO_VALUE, captions.LEGEND, *captions.COLOURS.values()}


class Marks(NamedTuple):
    roles: Array  # a theme role for each cell, or ""
    beside: Array  # a number to show in brackets, or NaN


def annotated(sheet: Sheet, marks: dict[Block, Marks], decimals: int, number_format: str = "") -> Grid:
    """`number_format` is a role to use in place of each block's own."""
    grid = Grid(f"Step {sheet.scene.record.number}")
    covered: set[int] = set()
    for block in sheet.blocks:
        found = sheet.found.get(block.key)
        keys = np.add.outer(found.rows * ROW_STRIDE, found.columns).ravel().tolist() if found else []
        if found and covered.isdisjoint(keys):
            covered.update(keys)
            own = next((role for role in block.role.split() if role in _FRACTIONS), "")
            _draw(grid, sheet, (own and number_format) or own, found, marks.get(block), decimals)
    roles = {row * ROW_STRIDE + column: label.role for label, (row, column) in sheet.anchors.items()}
    roles |= {key: "heading" for title in (captions.CORPUS, captions.WINDOWS) for key in sheet.table.find(title)}
    for key in sheet.table.filled:
        text = sheet.table.text(key)
        # The long explanations need merged cells, which are not read; the old legend would be untrue.
        if key not in covered and len(text) <= _LONGEST_NOTE and "\n" not in text and text not in _LEFT_OUT:
            grid.label(*divmod(key, ROW_STRIDE), text, roles.get(key, "left" if len(text) > _LONGEST_WORD else ""))
    grid.page_starts = sorted(row for label, (row, _) in sheet.anchors.items() if "heading" in label.role)
    return grid


def _draw(grid: Grid, sheet: Sheet, number_format: str, found: Found, marks: Marks | None, decimals: int) -> None:
    values = found.values.astype(object)
    for row, column in np.argwhere(np.isnan(found.values)).tolist():
        values[row, column] = sheet.table.text(found.key(row, column)).removeprefix(NO_VALUE) or None
    if marks:
        remarked = ~np.isnan(marks.beside)
        pairs = zip(values[remarked].tolist(), marks.beside[remarked].tolist(), strict=True)
        values[remarked] = [f"{_spelled(own, decimals)} ({_spelled(other, decimals)})" for own, other in pairs]
    # Inserted rows break a block into stretches.
    for rows in np.split(np.arange(len(found.rows)), np.flatnonzero(np.diff(found.rows) > 1) + 1):
        part = Block(grid.name, int(found.rows[rows[0]]), found.columns, values[rows], number_format)
        if marks:
            part.highlights = [(marks.roles[rows] == role, role) for role in set(marks.roles.flat) - {""}]
        grid.blocks.append(part)
        grid.frames += [Area(part.top, int(run[0]), part.rows[-1], int(run[-1])) for run in part.runs]


def _spelled(value: float | str | None, decimals: int) -> str:
    return f"{value:z.{decimals}f}".rstrip("0").rstrip(".") if isinstance(value, float) else value or "blank"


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
    block.highlights = [(np.s_[0], "caption light_band")]
    grid.frames.append(block.area)
    return block
