"""The XML of a sheet's columns and rows, with each formula beside its stored value."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import groupby, repeat
from typing import Any

import numpy as np

from sheetw2v.base.addresses import column_letters
from sheetw2v.base.arrays import Array
from sheetw2v.grid.cells import Cells
from sheetw2v.grid.sizes import POINTS_PER_CHARACTER, Sizes

NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE_LOOKALIKE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_TEXT = 32_767
_CELLS_AT_ONCE = 50_000
# The kinds of cell, and the pieces in which they differ. A text or an empty cell has all that in its ending.
_OTHER, _NUMBER, _NUMBER_FORMULA, _TEXT_FORMULA = range(4)
_AFTER_STYLE = np.array(['"', '"><v>', '"><f>', '" t="str"><f>'], dtype=object)
_AFTER_FORMULA = np.array(["", "", "</f><v>", "</f><v>"], dtype=object)


def columns_xml(sizes: Sizes) -> str:
    columns, first = [], 1
    for quarters, run in groupby(np.ceil(sizes.widths[1:] / POINTS_PER_CHARACTER * 4).tolist()):
        last = first + len(list(run)) - 1
        columns.append(f'<col min="{first}" max="{last}" width="{quarters / 4}" customWidth="1"/>')
        first = last + 1
    return f"<cols>{''.join(columns)}</cols>"


def rows_xml(cells: Cells, style_ids: Array, sizes: Sizes) -> Iterator[str]:
    """Each cell is looked up as a few ready pieces, which is several times quicker than formatting it."""
    starts = ('<c r="' + column_letters()[: len(sizes.widths)])[cells.columns]
    firsts = np.flatnonzero(np.diff(cells.rows, prepend=0))
    rows = zip(cells.rows[firsts].tolist(), sizes.heights[cells.rows[firsts]].tolist(), strict=True)
    starts[firsts] = np.array([_row_start(row, height, sizes) for row, height in rows], dtype=object) + starts[firsts]
    starts[0] = starts[0].removeprefix("</row>")
    row_numbers = np.array([f'{row}" s="' for row in range(len(sizes.heights))], dtype=object)
    styles = style_ids[:, None] + _AFTER_STYLE

    for start in range(0, len(cells.rows), _CELLS_AT_ONCE):
        part = slice(start, start + _CELLS_AT_ONCE)
        formulas, values = _escaped_formulas(cells.formulas[part]), cells.values[part]
        is_number = np.fromiter(map(isinstance, values, repeat((float, int, np.number))), bool)
        kinds = np.where(
            formulas.astype(bool),
            np.where(is_number, _NUMBER_FORMULA, _TEXT_FORMULA),
            np.where(is_number, _NUMBER, _OTHER),
        )
        endings = _endings(values.tolist())
        endings[kinds == _TEXT_FORMULA] = [f"{_result(text)}</v></c>" for text in values[kinds == _TEXT_FORMULA]]
        pieces = (starts[part], row_numbers[cells.rows[part]], styles[cells.looks[part], kinds])
        yield "".join(np.column_stack((*pieces, formulas, _AFTER_FORMULA[kinds], endings)).ravel().tolist())
    yield "</row>"


def _row_start(row: int, height: float, sizes: Sizes) -> str:
    if height == sizes.usual_height:
        return f'</row><row r="{row}">'
    return f'</row><row r="{row}" ht="{height:.1f}" customHeight="1">'


def _escaped_formulas(formulas: Array) -> Array:
    every = "".join(formulas.tolist())
    if "<" not in every and "&" not in every:
        return formulas
    return np.array([escape(formula, quote=False) for formula in formulas.tolist()], dtype=object)


def _endings(values: list[Any]) -> Array:
    """Each cell from its value on. Digits are slow to find, and a sheet repeats most of its numbers."""
    distinct = set(values) - {None}
    texts = {value for value in distinct if isinstance(value, str)}
    numbers = distinct - texts
    if not all(map(math.isfinite, numbers)):
        raise RuntimeError("only finite numbers can go in a workbook")
    endings = {number: f"{number}</v></c>" for number in numbers} | {text: text_ending(text) for text in texts}
    endings[None] = "/>"
    return np.fromiter(map(endings.__getitem__, values), dtype=object, count=len(values))


def _escaped(text: str) -> str:
    return NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(text, quote=False))


def _result(text: str) -> str:
    return _escaped(_ESCAPE_LOOKALIKE.sub("x005F_", text))


@lru_cache(maxsize=1 << 15)
def text_ending(text: str) -> str:
    """A text cell from after its style."""
    # Readers disagree on whether to undo an escaped _xHHHH_, but none sees one that is split over two runs.
    runs = [f'<t xml:space="preserve">{_escaped(run)}</t>' for run in _ESCAPE_LOOKALIKE.split(text[:_LONGEST_TEXT])]
    body = runs[0] if len(runs) == 1 else "".join(f"<r>{run}</r>" for run in runs)
    return f' t="inlineStr"><is>{body}</is></c>'
