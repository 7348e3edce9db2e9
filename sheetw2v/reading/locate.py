"""Finds each block of a layout in a table, by the caption above it."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from sheetw2v.addresses import ROW_STRIDE, address
from sheetw2v.arrays import Array
from sheetw2v.engine.model import WORKING
from sheetw2v.grid.grid import Block, Grid, Label
from sheetw2v.layout import captions
from sheetw2v.reading.table import Table, normal

_ANCHOR_ROLES = {"heading", "subheading", "caption", "shape"}
_EXTRAS = {*WORKING, "loss"}
Anchors = dict[Label, tuple[int, int]]  # a label of the layout, and where the table has it


@dataclass(frozen=True)
class Found:
    rows: Array
    columns: Array
    values: Array  # NaN where there is no number
    decimals: Array  # as written, or -1 where the number was not text
    cut_off: Array  # for each row, whether the table ends above it

    def key(self, row: int, column: int) -> int:
        return int(self.rows[row] * ROW_STRIDE + self.columns[column])

    def address(self, row: int, column: int) -> str:
        return address(self.rows[row], self.columns[column])


def match_captions(grid: Grid, table: Table, words: set[str]) -> Anchors:
    """Captions repeat ("Token", "EI"), so the layout's sequence of them is aligned with the table's."""
    first_row = next(label.row for label in grid.labels if label.text == captions.ONE_HOT)
    labels = sorted(label for label in grid.labels if label.row >= first_row and _ANCHOR_ROLES & {*label.role.split()})
    wanted = [normal(label.text) for label in labels]
    known, only_words = set(wanted), words - {label.text for label in labels}
    start = min(table.find(captions.ONE_HOT), default=0)
    cells = [
        (key, text)
        for key, text in table.captions
        if text in known and key >= start and table.text(key) not in only_words
    ]
    matcher = SequenceMatcher(None, wanted, [text for _, text in cells[: 4 * len(wanted)]], autojunk=False)
    return {
        labels[ours + offset]: divmod(cells[theirs + offset][0], ROW_STRIDE)
        for ours, theirs, length in matcher.get_matching_blocks()
        for offset in range(length)
    }


def locate(grid: Grid, table: Table, anchors: Anchors) -> dict[tuple[str, int], Found]:
    above = {(label.row, label.column + offset): label for label in grid.labels for offset in range(label.span)}
    locator = _Locator(table, anchors)
    found = {}
    for block in (block for block in grid.blocks if block.stage and anchors):
        runs = block.runs
        # Not every block has its caption right above it: w_c skips a row, and a window's spans all its columns.
        headers = [above.get((block.top - 1, run[0])) or above[block.top - 2, run[0]] for run in runs]
        places = [anchors.get(header) or _expected_place(header, anchors) for header in headers]
        shifts = [
            (row - header.row, column - header.column) for header, (row, column) in zip(headers, places, strict=True)
        ]
        rows = locator.rows(block, *shifts[0])
        columns = np.concatenate(
            [locator.columns(run, shift, rows) for run, (_, shift) in zip(runs, shifts, strict=True)]
        )
        candidate = Found(rows, columns, *table.block(rows, columns), rows > table.last_row)
        # A reworded caption must not hide its block. The small ones that the original lacks could be margin notes.
        plainly_there = not np.isnan(candidate.values).any() and block.stage not in _EXTRAS
        if not candidate.cut_off.all() and (plainly_there or all(header in anchors for header in headers)):
            found[block.key] = candidate
    return found


def _expected_place(label: Label, anchors: Anchors) -> tuple[int, int]:
    """Where a caption would be if it had moved as its nearest neighbour has."""
    near = min(anchors, key=lambda other: (abs(other.row - label.row), abs(other.column - label.column)))
    return label.row + anchors[near][0] - near.row, max(1, label.column + anchors[near][1] - near.column)


class _Locator:
    """Steps over rows and columns that were inserted into a block.

    How many there can be is told by how much further the next caption has moved than the block's own.
    """

    def __init__(self, table: Table, anchors: Anchors) -> None:
        self._rows, self._columns = table.number_cells
        self._row_shifts = {label.row: row - label.row for label, (row, _) in anchors.items()}
        # Neighbouring blocks often have one shape, so a shape tells its row for sure but not its column.
        self._column_shifts = {
            label.column: column - label.column for label, (_, column) in anchors.items() if label.role != "shape"
        }

    def rows(self, block: Block, shift: int, column_shift: int) -> Array:
        columns = block.columns + column_shift
        return self._spread(np.array(block.rows), shift, self._row_shifts, self._rows, self._columns, columns)

    def columns(self, run: Array, shift: int, rows: Array) -> Array:
        return self._spread(run, shift, self._column_shifts, self._columns, self._rows, rows)

    @staticmethod
    def _spread(wanted: Array, shift: int, shifts: dict[int, int], along: Array, across: Array, span: Array) -> Array:
        lines = wanted + shift
        following = min((line for line in shifts if line > wanted[-1]), default=None)
        if following is not None and shifts[following] <= shift:
            return lines
        occupied = along[np.isin(across, span)]
        inserted = occupied.max(initial=0) - lines[-1] if following is None else shifts[following] - shift
        if inserted <= 0:
            return lines
        candidates = np.arange(lines[0], lines[-1] + inserted + 1)
        empty = np.setdiff1d(candidates, occupied)
        # Of the lines that are empty here, an inserted one is empty elsewhere too.
        numbers_in_line = np.bincount(along, minlength=candidates[-1] + 1)[empty]
        skipped = empty[np.argsort(numbers_in_line, kind="stable")[:inserted]]
        return np.setdiff1d(candidates, skipped)[: len(lines)]
