"""The XML of a sheet's columns and rows, with each formula beside its stored value."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import Any

import numpy as np

from sheetw2v.base.addresses import column_letters
from sheetw2v.base.arrays import Array
from sheetw2v.grid.cells import Cells
from sheetw2v.grid.sizes import POINTS_PER_CHARACTER, Sizes

NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE_LOOKALIKE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_TEXT = 32_767
_CELLS_AT_ONCE = 20_000


def columns_xml(sizes: Sizes) -> str:
    columns, first = [], 1
    for quarters, run in groupby(np.ceil(sizes.widths[1:] / POINTS_PER_CHARACTER * 4).tolist()):
        last = first + len(list(run)) - 1
        columns.append(f'<col min="{first}" max="{last}" width="{quarters / 4}" customWidth="1"/>')
        first = last + 1
    return f"<cols>{''.join(columns)}</cols>"


def rows_xml(cells: Cells, style_ids: Array, sizes: Sizes) -> Iterator[str]:
    row_names = np.array([str(row) for row in range(len(sizes.heights))], dtype=object)
    openings = np.full(len(cells.rows), "", dtype=object)
    firsts = np.flatnonzero(np.diff(cells.rows, prepend=0))
    openings[firsts] = [
        f'</row><row r="{row}">'
        if height == sizes.usual_height
        else f'</row><row r="{row}" ht="{height:.1f}" customHeight="1">'
        for row, height in zip(cells.rows[firsts].tolist(), sizes.heights[cells.rows[firsts]].tolist(), strict=True)
    ]
    openings[0] = openings[0].removeprefix("</row>")
    columns = (openings, column_letters()[cells.columns], row_names[cells.rows], style_ids[cells.looks])
    for start in range(0, len(cells.rows), _CELLS_AT_ONCE):
        chunk = (array[start : start + _CELLS_AT_ONCE].tolist() for array in (*columns, cells.formulas, cells.values))
        yield "".join(
            [
                # Nearly every cell is of the first kind, so it is spelled without a call.
                f'{opening}<c r="{column}{row}" s="{style}"><f>{formula}</f><v>{value!r}</v></c>'
                if formula and type(value) is float and value - value == 0 and "<" not in formula
                else f'{opening}<c r="{column}{row}" s="{style}"{_content(formula, value)}'
                for opening, column, row, style, formula, value in zip(*chunk, strict=True)
            ]
        )
    yield "</row>"


def _content(formula: str, value: Any) -> str:
    if value is None:
        return "/>"
    if isinstance(value, str):
        return f' t="str"><f>{escape(formula, quote=False)}</f><v>{_result(value)}</v></c>' if formula else _text(value)
    if not math.isfinite(value):
        raise RuntimeError(f"{value} cannot go in a workbook")
    return f"><f>{escape(formula, quote=False)}</f><v>{value}</v></c>" if formula else f"><v>{value}</v></c>"


def _escaped(text: str) -> str:
    return NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(text, quote=False))


def _result(text: str) -> str:
    return _escaped(_ESCAPE_LOOKALIKE.sub("x005F_", text))


@lru_cache(maxsize=1 << 15)
def _text(text: str) -> str:
    # Readers disagree on whether to undo an escaped _xHHHH_, but none sees one that is split over two runs.
    runs = [f'<t xml:space="preserve">{_escaped(run)}</t>' for run in _ESCAPE_LOOKALIKE.split(text[:_LONGEST_TEXT])]
    body = runs[0] if len(runs) == 1 else "".join(f"<r>{run}</r>" for run in runs)
    return f' t="inlineStr"><is>{body}</is></c>'
