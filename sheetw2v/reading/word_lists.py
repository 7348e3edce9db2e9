"""The words that stand beside a block's rows or above its columns."""

from collections.abc import Iterator
from typing import NamedTuple

from sheetw2v.base.arrays import Array
from sheetw2v.engine.model import Axis
from sheetw2v.reading import captions
from sheetw2v.reading.sheets import Sheet
from sheetw2v.reading.table import NO_VALUE, Cell, Table, normal

_OTHER_LISTS = {normal(caption) for caption in captions.WORD_LISTS if caption != captions.TOKEN}


class Misplaced(NamedTuple):
    """A word that stands where another belongs."""

    stage: str
    cell: Cell
    word: str
    wanted: str
    whole_list: tuple[str, ...]


def misplaced_words(sheet: Sheet) -> Iterator[Misplaced]:
    table = sheet.table
    labels = {axis: sheet.axes[axis].tolist() for axis in Axis if axis not in (Axis.DIMENSIONS, Axis.TARGET)}
    seen = set()
    for block in sheet.blocks.values():
        for side, axis in enumerate(sheet.stages[block.stage].axes):
            runs_down = (side == 0) != block.turned
            line = block.rows if runs_down else block.columns
            place = axis, int(block.rows[0]), runs_down or int(block.columns[0])
            if axis not in labels or len(line) != len(labels[axis]) or place in seen:
                continue
            seen.add(place)
            lists = _beside(table, line, labels[axis]) if runs_down else [(int(block.rows[0]) - 1, line)]
            for rows, columns in lists:
                texts = table.texts(rows, columns)
                for index in () if texts in labels.values() else _wrong_places(texts, labels[axis]):
                    cell = Cell(*(part if isinstance(part, int) else int(part[index]) for part in (rows, columns)))
                    yield Misplaced(block.stage, cell, texts[index], labels[axis][index], tuple(texts))


def _beside(table: Table, rows: Array, words: list[str]) -> list[tuple[Array | int, Array | int]]:
    """The columns that begin or end with one of the words."""
    known = set(words)
    ends = (cell for row in (int(rows[0]), int(rows[-1])) for cell in table.filled(row, row))
    columns = sorted({cell.column for cell in ends if table.text(cell) in known})
    return [
        (rows, column)
        for column in columns
        if normal(table.text(Cell(int(rows[0]) - 1, column))) not in _OTHER_LISTS
        and (table.number(Cell(int(rows[0]), column)) is None or table.text(Cell(int(rows[0]), column)) in words[:2])
    ]


def _wrong_places(texts: list[str], words: list[str]) -> list[int]:
    """None, if these texts are something other than a list of the words."""
    # Letter case counts only where it tells two words apart.
    spelling = str if len(set(map(normal, words))) < len(set(words)) else normal
    found, wanted = list(map(spelling, texts)), list(map(spelling, words))
    wrong = [place for place, pair in enumerate(zip(found, wanted, strict=True)) if pair[0] != pair[1]]
    if 2 * len(wrong) < len(words) or sorted(found) == sorted(wanted):
        return [place for place in wrong if texts[place] not in ("", NO_VALUE)]
    return []
