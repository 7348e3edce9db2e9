"""The blocks of numbers on a sheet."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.frames import node_names
from sheetw2v.engine.model import WINDOW_AXES, Axis, all_stages
from sheetw2v.reading import captions
from sheetw2v.reading.extent import columns_under, own_columns, own_rows
from sheetw2v.reading.outline import Outline, numbered_rows
from sheetw2v.reading.spots import Spot
from sheetw2v.reading.table import Cell, Table, normal


class BlockId(NamedTuple):
    """The same in any format. A stage's home, where it is first drawn, has only the stage."""

    stage: str
    section: str = ""
    number: int = 0  # counts the stage's repeats in that section; for another window's one-hots, the window

    @property
    def is_home(self) -> bool:
        return not self.section

    @property
    def is_repeat(self) -> bool:
        return self.section not in ("", "one_hot")


@dataclass(frozen=True, eq=False)
class Found:
    """A block's numbers, the way round that the engine has them."""

    id: BlockId
    section: str
    rows: Array  # of the sheet
    columns: Array
    turned: bool
    values: Array  # NaN where there is no number
    decimals: Array  # as written, or -1 where the number was not text
    cut_off: Array  # true for a cell that lies below the end of the file

    @property
    def stage(self) -> str:
        return self.id.stage

    def cell(self, row: int, column: int) -> Cell:
        if self.turned:
            row, column = column, row
        return Cell(int(self.rows[row]), int(self.columns[column]))

    def address(self, row: int, column: int) -> str:
        return self.cell(row, column).address

    def as_drawn(self, array: Array) -> Array:
        return array.T if self.turned else array


def _read(table: Table, block_id: BlockId, section: str, rows: Array, columns: Array, turned: bool = False) -> Found:
    arrays = [*table.block(rows, columns), np.broadcast_to((rows > table.last_row)[:, None], (len(rows), len(columns)))]
    values, decimals, cut_off = (array.T if turned else array for array in arrays)
    return Found(block_id, section, rows, columns, turned, values, decimals, cut_off)


def one_hot_blocks(table: Table, outline: Outline) -> Iterator[Found]:
    """A band's header row has "#" in the heading's column, which holds no words, and each window's number."""
    if (heading := outline.headings.get("one_hot")) is None:
        return
    end, height = outline.end_of_section(heading.row, table.last_row), len(outline.words)
    for corner in table.find(captions.NUMBER):
        if corner.column != heading.column or not heading.row < corner.row < end:
            continue
        numbered = [row for row in numbered_rows(table, corner)[:height] if row < end]
        if not numbered:
            continue
        rows = np.array([*numbered, *range(numbered[-1] + 1, numbered[-1] + 1 + height - len(numbered))])
        for number, columns in _window_columns(table, outline, corner, range(int(rows[-1]) + 1, end)):
            for side, part in (("target", columns[:1]), ("context", columns[1:])):
                is_own = number == (outline.window.value or 0)
                block_id = BlockId(side) if is_own else BlockId(side, "one_hot", number)
                yield _read(table, block_id, "one_hot", rows, part)


def _window_columns(table: Table, outline: Outline, corner: Cell, below: range) -> Iterator[tuple[int, Array]]:
    """The markers beneath a band say which columns each window has. Without them, the window table says how many."""
    labels = [(cell, re.fullmatch(captions.WINDOW_NUMBER, table.text(cell))) for cell in table.rest_of_row(corner)]
    starts = {int(match[1]): cell.column for cell, match in labels if match}
    markers: list[int] = []
    for row in below:
        cells = table.filled(row, row)
        if markers := [cell.column for cell in cells if re.fullmatch(captions.MARKER, normal(table.text(cell)))]:
            break
    for number, left in starts.items():
        right = min((column for column in starts.values() if column > left), default=max([left, *markers]) + 1)
        columns = [column for column in markers if left <= column < right]
        if number in outline.windows and len(columns) != len(outline.windows[number]):
            columns = list(range(left, left + len(outline.windows[number])))
        if len(columns) > 1:
            yield number, np.array(columns)


def spot_block(table: Table, outline: Outline, spot: Spot) -> Found:
    """May raise SurplusError."""
    rows = own_rows(table, spot.span, spot.height, np.arange(spot.left, spot.left + spot.width), outline.labels)
    columns = None
    if outline.names_its_stages and all_stages(outline.variant)[spot.stage].axes[1:] == (outline.variant.outputs,):
        labels = outline.vocabulary if outline.variant.outputs is Axis.WORDS else node_names(len(outline.words))
        columns = columns_under(table, Cell(spot.span.start - 1, spot.left), labels)
    if columns is None:
        columns = own_columns(table, rows, spot.left, spot.width, outline.inserted)
    return _read(table, BlockId(spot.stage), outline.section_at(spot.span.start), rows, columns, spot.turned)


def identified(table: Table, blocks: list[Found]) -> list[Found]:
    """Join the columns that the error draws apart, and tell homes from repeats."""
    joined: list[Found] = []
    apart: dict[str, int] = {}
    for block in sorted(blocks, key=lambda block: block.cell(0, 0)):
        if block.section == "error" and block.stage in ("y_pred", "diffs", *WINDOW_AXES):
            if block.stage in apart:
                first = joined[apart[block.stage]]
                columns = np.sort(np.concatenate((first.columns, block.columns)))
                joined[apart[block.stage]] = _read(table, first.id, first.section, first.rows, columns)
                continue
            apart[block.stage] = len(joined)
        joined.append(block)

    has_home, repeats = set(WINDOW_AXES), Counter[tuple[str, str]]()
    for index, block in enumerate(joined):
        if block.stage in has_home:
            repeats[block.stage, block.section] += 1
            joined[index] = replace(block, id=BlockId(block.stage, block.section, repeats[block.stage, block.section]))
        has_home.add(block.stage)
    return joined
