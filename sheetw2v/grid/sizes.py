"""Column widths, row heights and page breaks such that nothing is clipped. All lengths are in points."""

import math
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from sheetw2v.base.addresses import cell_number
from sheetw2v.base.arrays import Array
from sheetw2v.grid.cells import Cells
from sheetw2v.grid.grid import Block, Grid, Label
from sheetw2v.grid.theme import Style, Theme

POINTS_PER_CHARACTER = 5.25  # a workbook's column widths count digits of its default font
# Widths in ems, as in Arial or a little wider.
_EMS = {
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789_#$?=+<>", 0.57),
    **dict.fromkeys("ijl'", 0.25),
    **dict.fromkeys("ftI .,:;/[]!", 0.3),
    **dict.fromkeys("r-()", 0.35),
    **dict.fromkeys("mwMW@%", 0.93),
}
_MONOSPACE_EM = 0.62
_PADDING = 6
_COLUMN_EMS = 5.6
_LONGEST_WORD_EMS = 10
_MARGIN_COLUMN = 12
_LINE_EMS = 1.3
_TALLEST_ROW, _WIDEST_COLUMN = 409, 255 * POINTS_PER_CHARACTER  # Excel's limits
_PAGE = (680, 520)  # landscape A4 or Letter inside the margins, less what programs add to a column
_SMALLEST_SCALE = 0.1


@dataclass(frozen=True)
class Sizes:
    widths: Array  # by column number, from 1
    heights: Array  # by row number, from 1
    usual_width: float
    usual_height: float


@lru_cache(maxsize=1 << 16)
def _ems(text: str, is_arial: bool) -> float:
    ems = [_EMS.get(c) or (1.25 if unicodedata.east_asian_width(c) in "WF" else 0.75) for c in text]
    return sum(ems) if is_arial else sum(max(em * 1.12, _MONOSPACE_EM) for em in ems)  # room for Verdana or Courier


def _width(text: str, style: Style) -> float:
    return _ems(text, style.font == "Arial") * style.size * (1.08 if style.bold else 1) + _PADDING


def measure(grid: Grid, cells: Cells, theme: Theme) -> Sizes:
    size = theme.style("").size
    areas = [*cells.merges, *(chart.area for chart in grid.charts)]
    last_row = max([int(cells.rows[-1]), *(area.bottom for area in areas)])
    last_column = max([int(cells.columns.max()), *(area.right for area in areas)])
    usual_width, usual_height = _COLUMN_EMS * size, size * _LINE_EMS + 2
    widths = [0, _MARGIN_COLUMN, *[usual_width] * (last_column - 1)]
    heights = np.full(last_row + 1, usual_height)
    heights[0] = 0

    line_heights = np.array([theme.style(role).size * _LINE_EMS + 2 for role, _ in cells.palette])
    np.maximum.at(heights, cells.rows, line_heights[cells.looks])
    wrapped = [label for label in grid.labels if theme.style(label.role).wrap]
    for block in grid.blocks:
        wrapped += _fit_block(block, theme, widths)
    filled = cell_number(cells.rows, cells.columns)[np.not_equal(cells.values, np.array(None))]
    for label in grid.labels:
        style = theme.style(label.role)
        if not style.wrap or (label.span == 1 and _width(label.text, style) <= _longest_unwrapped(style)):
            _make_room(label, style, filled, widths)
    widths = [min(width, _WIDEST_COLUMN) for width in widths]
    for label in wrapped:
        _make_tall_enough(label, theme.style(label.role), widths, heights)
    heights[grid.roomy_rows] += size
    return Sizes(np.array(widths), np.minimum(heights, _TALLEST_ROW), usual_width, usual_height)


def _longest_unwrapped(style: Style) -> float:
    """A longer text wraps. A column is shared by every section, and one word must not stretch them all."""
    return _LONGEST_WORD_EMS * style.size if style.wrap else math.inf


def _fit_block(block: Block, theme: Theme, widths: list[float]) -> list[Label]:
    """Widen the block's columns as needed, and return the texts that wrap instead."""
    roles = [block.role, *(f"{block.role} {highlight.role}" for highlight in block.highlights)]
    role = max(roles, key=lambda role: (theme.style(role).size, theme.style(role).bold))
    style = theme.style(role)
    if block.values.dtype != object:
        need = _width(style.show(-float(np.abs(block.values).max())), style)
        for column in block.columns.tolist():
            widths[column] = max(widths[column], need)
        return []
    needs = _widths(tuple(block.values.ravel().tolist()), style).reshape(block.values.shape)
    too_long = needs > _longest_unwrapped(style)
    for column, need in zip(block.columns.tolist(), np.where(too_long, 0, needs).max(axis=0).tolist(), strict=True):
        widths[column] = max(widths[column], need)
    if not too_long.any():
        return []
    return [
        Label(block.top + row, int(block.columns[column]), str(block.values[row, column]), role)
        for row, column in np.argwhere(too_long).tolist()
    ]


@lru_cache(maxsize=16)
def _widths(values: tuple[object, ...], style: Style) -> Array:
    """Cached, since a sheet has the same list of words dozens of times. A number takes the room of the largest."""
    distinct = set(values)
    needs: dict[object, float] = {value: _width(value, style) for value in distinct if isinstance(value, str)}
    if numbers := [value for value in distinct if isinstance(value, int | float)]:
        needs |= dict.fromkeys(numbers, _width(style.show(-max(map(abs, numbers))), style))
    return np.array([needs.get(value, 0) for value in values])


def _make_room(label: Label, style: Style, filled: Array, widths: list[float]) -> None:
    """Text may run over empty neighbours; where that is not enough, its column grows."""
    column, need = label.column, _width(label.text, style)
    if need <= widths[column]:
        return
    room = sum(widths[column : column + label.span])
    if label.span * label.depth == 1 and not style.fill and not style.wrap:
        number = cell_number(label.row, column)
        slot = int(np.searchsorted(filled, number))
        free_right = int(filled[slot + 1] - number - 1) if slot + 1 < len(filled) else len(widths)
        right = widths[column + 1 : column + 1 + free_right]
        if style.align == "left":
            room += sum(right)
        elif len(right) and filled[slot - 1] != number - 1:
            room += min(right[0], widths[column - 1])  # half of each neighbour, which may lend its other half
    widths[column] += max(0, need - room)


def _make_tall_enough(label: Label, style: Style, widths: list[float], heights: Array) -> None:
    room = sum(widths[label.column : label.column + label.span])
    if "\n" not in label.text and _width(label.text, style) <= room:
        return
    room = room * 0.95 - _PADDING  # words break before the edge
    lines = sum(math.ceil(_width(line, style) / room) for line in label.text.split("\n"))
    rows = slice(label.row, label.row + label.depth)
    heights[rows] = np.maximum(heights[rows], (lines * style.size * _LINE_EMS + 4) / label.depth)


def paginate(grid: Grid, sizes: Sizes) -> tuple[int, list[int]]:
    """The print scale in percent at which the widest and the tallest section fit, and each later page's first row."""
    starts = [1, *grid.page_starts[1:], len(sizes.heights)]
    sections = [(start, sizes.heights[start:end].sum()) for start, end in pairwise(starts)]
    tallest = max(height for _, height in sections)
    scale = max(_SMALLEST_SCALE, min(1, _PAGE[0] / sizes.widths.sum(), _PAGE[1] / tallest))
    breaks, used = [], 0.0
    for start, height in sections:
        if used and (used + height) * scale > _PAGE[1]:
            breaks.append(start)
            used = 0
        used += height
    return int(scale * 100), breaks
