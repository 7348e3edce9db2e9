"""Roughly where each block is: by the name beneath it, or in older sheets by the caption above it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sheetw2v.engine.model import WINDOW_AXES, Axis, Stage, all_stages, stages
from sheetw2v.reading import captions
from sheetw2v.reading.outline import Outline
from sheetw2v.reading.table import Cell, Table, normal

_MOST_INSERTED = 50  # rows, at one place
_ADDED_TO_A_CAPTION = r"(?: [^=]{1,30})?"  # as in "Output Layer (scores)"; with "=" it would be a note


class Spot(NamedTuple):
    stage: str
    left: int
    span: range  # the rows that may be its own
    height: int  # as drawn
    width: int
    turned: bool = False
    shape_cell: Cell | None = None


def _stage_named(name: str, outline: Outline) -> str:
    return outline.variant.predicted if name == captions.PREDICTED else name


def named_spots(table: Table, outline: Outline) -> Iterator[Spot]:
    """No word stands beneath a shape, so no word can pass for a stage's name."""
    known = all_stages(outline.variant)
    names = {normal(name): _stage_named(name, outline) for name in (*known, captions.PREDICTED)}
    for shape, (height, width) in outline.shapes.items():
        for below in map(shape.down, range(1, _MOST_INSERTED)):
            text = normal(table.text(below))
            if name := names.get(text.removesuffix(captions.TURNED)):
                if len(known[name].axes) < 2:
                    height, width = height * width, 1  # a vector stands upright, whatever its shape says
                if not _has_the_sheets_sizes(known[name], {height, width}, outline):
                    break
                span = range(_top_row(table, outline, shape, height), shape.row)
                yield Spot(name, shape.column, span, height, width, text.endswith(captions.TURNED), shape)
                break
            if table.number(below) is not None and below.row > shape.row + 2:
                break  # the next block, so this one has lost its name


def _has_the_sheets_sizes(stage: Stage, sizes: set[int], outline: Outline) -> bool:
    """Otherwise the shape and the name are somebody's note."""
    lengths = {Axis.WORDS: len(outline.words), Axis.DIMENSIONS: outline.vector_size.value}
    return all(lengths[axis] in (*sizes, None) for axis in stage.axes if axis in lengths)


def _top_row(table: Table, outline: Outline, shape: Cell, height: int) -> int:
    """The row below the caption, or below the words of the block's columns."""
    lowest = shape.row - height - 1
    for row in range(lowest, max(0, lowest - _MOST_INSERTED), -1):
        cell = Cell(row, shape.column)
        is_label = table.text(cell) and (table.number(cell) is None or table.text(cell) in outline.labels)
        if not is_label:
            continue
        is_complete = np.count_nonzero(table.numbers_in_rows(np.arange(row + 1, shape.row))) >= height
        if is_complete or not _continues_above(table, outline, cell):
            return row + 1
    return max(1, lowest + 1)


def _continues_above(table: Table, outline: Outline, cell: Cell) -> bool:
    """True of a note in an inserted row. Above a real caption, a heading or the last equation's shapes come first."""
    stops = {shape.row for shape in outline.shapes} | {heading.row for heading in outline.headings.values()}
    for row in range(cell.row - 1, max(0, cell.row - _MOST_INSERTED), -1):
        if table.number(Cell(row, cell.column)) is not None:
            return True
        if row in stops or table.numbers_in_rows(np.array([row]))[0]:
            break
    return False


def captioned_spots(table: Table, outline: Outline, lengths: dict[Axis, int]) -> Iterator[Spot]:
    found, known = stage_captions(table, outline), stages(outline.variant)
    captions_in_column = defaultdict(list)
    for cell in found:
        captions_in_column[cell.column].append(cell.row)

    for cell, name in found.items():
        stage = known[name]
        if not lengths.keys() >= set(stage.axes):
            continue  # the sheet ends before it says how long this is
        height, width = _drawn_shape(stage, lengths)
        later = captions_in_column[cell.column][bisect_right(captions_in_column[cell.column], cell.row) :]
        top = cell.row + 1
        if name in WINDOW_AXES:
            top += 1  # past the second line of its neighbours' captions
        end = min([outline.end_of_section(cell.row, table.last_row), *later[:1]])
        shapes = [shape for shape in outline.shapes if shape.column == cell.column and top + height <= shape.row < end]
        following = Cell(end, cell.column)
        if not shapes and found.get(following) == name and table.text(following) != table.text(cell):
            continue  # that is the second line of this caption
        if shapes and stage.axes:
            yield Spot(name, cell.column, range(top, shapes[0].row), height, width, shape_cell=shapes[0])
        else:
            yield Spot(
                name, cell.column, _span_without_shape(table, cell.column, range(top, end), height), height, width
            )


def _drawn_shape(stage: Stage, lengths: dict[Axis, int]) -> tuple[int, int]:
    """The error has a column for each predicted word, and each of those has a caption of its own."""
    sizes = [1 if axis in (Axis.TARGET, Axis.CONTEXT) else lengths[axis] for axis in stage.axes[1:]]
    return lengths[stage.axes[0]] if stage.axes else 1, sizes[0] if sizes else 1


def _span_without_shape(table: Table, column: int, room: range, height: int) -> range:
    """As far as it takes to pass `height` rows that hold more than a remark, and on while the numbers run on."""
    rows = np.array(room, dtype=int)
    substantial = rows[table.filled_in_rows(rows) > 1]
    if len(substantial) < height:
        return range(room.start, room.start + height)
    end = int(substantial[height - 1]) + 1
    while height > 1 and end < room.stop and table.number(Cell(end, column)) is not None:
        end += 1
    return range(room.start, end)


def stage_captions(table: Table, outline: Outline) -> dict[Cell, str]:
    """The stage that each caption heads, in reading order."""
    if outline.model.cell is None:
        return {}
    found = dict.fromkeys(table.matching(captions.CONTEXT_COLUMN), captions.PREDICTED)
    for caption, name in captions.STAGE_UNDER.items():
        if " " in caption:
            found |= dict.fromkeys(table.matching(re.escape(normal(caption)) + _ADDED_TO_A_CAPTION), name)
    for caption, name in captions.STAGE_UNDER.items():
        found |= dict.fromkeys(table.find(caption), name)
    words, known = {word.value for word in outline.words}, stages(outline.variant)
    return {
        cell: _stage_named(found[cell], outline)
        for cell in sorted(found)
        if cell > outline.model.cell
        and _stage_named(found[cell], outline) in known
        and not _is_word(table, cell, words)
    }


def _is_word(table: Table, cell: Cell, words: set[str]) -> bool:
    """A word that is spelled like a caption gives itself away by standing in a list, or beneath its number."""
    if table.text(cell) not in words:
        return False
    above, below = table.text(cell.down(-1)), table.text(cell.down())
    if above in words or above in captions.WORD_LISTS or table.number(cell.down(-1)) is not None:
        return True
    return below in words and table.number(cell.down()) is None and below not in captions.STAGE_UNDER
