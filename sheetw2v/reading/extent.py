"""Which rows and columns are a block's own, when somebody has inserted others through it."""

import re
from collections.abc import Collection, Mapping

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


def _is_remark(table: Table, row: int, words: Collection[str]) -> bool:
    (cell,) = table.filled(row, row)
    is_ours = table.text(cell) in (*captions.OPERATORS, *captions.STAGE_UNDER) or _is_shape_or_name(table, cell)
    return table.number(cell) is None and not is_ours and table.text(cell) not in words


def _is_shape_or_name(table: Table, cell: Cell) -> bool:
    return any(re.fullmatch(captions.SHAPE, table.text(near)) for near in (cell, cell.down(-1), cell.down(-2)))


def own_rows(table: Table, span: range, height: int, columns: Array, words: Collection[str]) -> Array:
    """`height` of the rows in `span`. An inserted row is told by being nearly empty all the way across."""
    if len(span) <= height:
        return np.arange(span.start, span.start + height)
    rows = np.array(span)
    holds_number = _holds_number(table, rows, columns)
    inside, across = holds_number.sum(axis=1), table.filled_in_rows(rows)
    for chosen in (inside == len(columns), inside > 0):
        if chosen.sum() == height:
            return rows.compress(chosen)

    # A hand-out's own rows may be wholly empty, but none of them holds only a remark.
    is_remark = [count == 1 and _is_remark(table, row, words) for row, count in zip(span, across.tolist(), strict=True)]
    emptiest_first = np.lexsort((inside, np.where(is_remark, -1, across)))
    dropped, kept = np.split(emptiest_first, [len(rows) - height])
    with_numbers = dropped[inside[dropped] > 0]
    if len(with_numbers) and across[kept].min() < (doubt := 2 * across[with_numbers].max()):
        suspects = np.flatnonzero((across < doubt) & (inside > 0))
        raise SurplusError([Cell(int(rows[row]), int(columns[holds_number[row].argmax()])) for row in suspects])
    return rows[np.sort(kept)]


def own_columns(table: Table, rows: Array, left: int, width: int, inserted: Mapping[int, bool]) -> Array:
    """`width` columns from `left` on. Where `inserted` is silent, an inserted one is told by having few numbers."""
    if width == 1:
        return np.array([left])
    columns = np.array([left, *(c for c in range(left + 1, left + width + _MOST_INSERTED) if not inserted.get(c))])
    is_own = np.array([column in inserted for column in columns.tolist()])
    if is_own[1:width].all():
        return columns[:width]
    inside = _holds_number(table, rows, columns).sum(axis=0)
    is_full = inside == len(rows)
    if is_full[:width].all() and not is_full[width : width + 1].any():
        return columns[:width]

    elsewhere = np.array([table.numbers_in_column(column) for column in columns.tolist()]) - inside
    # A full column counts as inserted only where nothing else explains a full one beyond the block's end.
    looks_inserted = (elsewhere <= _STRAY_NUMBERS) & ~is_own & (~is_full | is_full[:width].all())
    looks_inserted[0] = False
    kept = np.flatnonzero(~looks_inserted)[:width]
    beyond = kept[kept >= width]
    if len(kept) < width or not len(beyond) or not (inside[beyond] > 0).all():
        return columns[:width]
    passed = (Cell(row, column) for row in rows[:10].tolist() for column in columns[: kept[-1] + 1].tolist())
    if any(table.text(cell) in captions.OPERATORS for cell in passed):
        return columns[:width]
    return columns.take(kept)


def columns_under(table: Table, first: Cell, labels: list[str]) -> Array | None:
    """The columns that have these labels in turn, from `first` on; None if they are not all there."""
    columns: list[int] = []
    for column in range(first.column, first.column + len(labels) + _MOST_INSERTED):
        if table.text(Cell(first.row, column)) == labels[len(columns)]:
            columns.append(column)
            if len(columns) == len(labels):
                return np.array(columns)
    return None
