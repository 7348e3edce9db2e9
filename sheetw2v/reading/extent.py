"""Which rows and columns are a block's own, when somebody has inserted others through it."""

from collections.abc import Callable

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.reading import captions
from sheetw2v.reading.table import Cell, Table

_STRAY_NUMBERS = 3  # elsewhere in a column that still counts as inserted
_MOST_INSERTED = 50


class SurplusError(Exception):
    """A block has more numbers than cells, and any of these may be the one too many."""

    def __init__(self, suspects: list[Cell]) -> None:
        self.suspects = suspects


def _holds_number(table: Table, rows: Array, columns: Array) -> Array:
    holds: Array = ~np.isnan(table.block(rows, columns)[0])
    return holds


def own_rows(table: Table, span: range, height: int, columns: Array) -> Array:
    """`height` of the rows in `span`. An inserted row is told by being nearly empty all the way across."""
    if len(span) <= height:
        return np.arange(span.start, span.start + height)
    rows = np.array(span)
    holds_number = _holds_number(table, rows, columns)
    inside, across = holds_number.sum(axis=1), table.filled_in_rows(rows)
    for chosen in (inside == len(columns), inside > 0):
        if chosen.sum() == height:
            return rows.compress(chosen)

    emptiest_first = np.lexsort((-rows, inside, across))
    dropped, kept = np.split(emptiest_first, [len(rows) - height])
    with_numbers = dropped[inside[dropped] > 0]
    if len(with_numbers) and across[kept].min() < (doubt := 2 * across[with_numbers].max()):
        suspects = np.flatnonzero((across < doubt) & (inside > 0))
        raise SurplusError([Cell(int(rows[row]), int(columns[holds_number[row].argmax()])) for row in suspects])
    return rows[np.sort(kept)]


def own_columns(table: Table, rows: Array, left: int, width: int, has_word: Callable[[int], bool]) -> Array:
    """`width` columns from `left` on. An inserted one has no word above it and next to no numbers elsewhere."""
    adjacent = np.arange(left, left + width)
    if width == 1:
        return adjacent
    columns = np.arange(left, left + width + _MOST_INSERTED)
    inside = _holds_number(table, rows, columns).sum(axis=0)
    is_full = inside == len(rows)
    if is_full[:width].all() and not is_full[width]:
        return adjacent

    elsewhere = np.array([table.numbers_in_column(column) for column in columns.tolist()]) - inside
    worded = np.array([has_word(column) for column in columns.tolist()])
    # A full column counts as inserted only where nothing else explains a full one beyond the block's end.
    looks_inserted = (elsewhere <= _STRAY_NUMBERS) & ~worded & (~is_full | is_full[:width].all())
    looks_inserted[0] = False
    kept = np.flatnonzero(~looks_inserted)[:width]
    beyond = kept[kept >= width]
    if len(kept) < width or not len(beyond) or not ((inside > 0) | worded)[beyond].all():
        return adjacent
    passed = (Cell(row, column) for row in rows[:10].tolist() for column in columns[: kept[-1] + 1].tolist())
    if any(table.text(cell) in captions.OPERATORS for cell in passed):
        return adjacent
    return columns[kept]
