"""What a sheet says about itself: its text, variant, step and sizes.

A user's sentences and a student's name stand above the last window heading. Below it there are only single words,
and every heading has a space in it, so nothing that a user wrote can pass for one.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base import limits
from sheetw2v.engine.frames import node_names
from sheetw2v.engine.model import Variant, all_stages
from sheetw2v.reading import captions
from sheetw2v.reading.table import Cell, Table, normal

_TOP = Cell(0, 0)
_VARIANTS = [Variant(objective=objective) for objective in ("softmax", *captions.OBJECTIVES)]


class Fact(NamedTuple):
    value: Any = None  # None where the sheet does not say
    cell: Cell | None = None  # where it says so


@dataclass(frozen=True)
class Preface:
    """What an exercise has above the corpus."""

    student: str
    asked: str
    is_key: bool


@dataclass(frozen=True)
class Outline:
    headings: dict[str, Cell]  # by section, in reading order
    preface: Preface
    sentences: list[Fact]
    words: list[Fact]
    windows: dict[int, list[Fact]]  # the target, then the context words
    window_count: Fact
    fingerprint: Fact
    model: Fact
    objective: Fact
    vector_size: Fact
    step: Fact
    window: Fact
    shapes: dict[Cell, tuple[int, int]]  # every cell that states one
    names_its_stages: bool  # as from format 2
    inserted: dict[int, bool]  # for the columns of which the one-hots tell whether somebody has inserted them

    @property
    def variant(self) -> Variant:
        return Variant(self.model.value or "skipgram", self.objective.value or "softmax")

    @cached_property
    def vocabulary(self) -> list[str]:
        return [word.value for word in self.words]

    @cached_property
    def labels(self) -> set[str]:
        """All that may stand beside a block as a row's or a column's word."""
        return {*self.vocabulary, *node_names(len(self.words))}

    def section_at(self, row: int) -> str:
        return next((name for name, cell in reversed(self.headings.items()) if cell.row <= row), "")

    def end_of_section(self, row: int, last_row: int) -> int:
        """The first row after the section that has this one."""
        return next((cell.row for cell in self.headings.values() if cell.row > row), last_row + 1)


def read_outline(table: Table) -> Outline | None:
    """None for a sheet that is no walkthrough."""
    start = max(table.find(captions.WINDOWS), default=_TOP)
    model = _choice(table, captions.MODELS, start)
    headings = _headings(table, start, model)
    words, windows = _vocabulary(table, headings.get("one_hot", start)), _windows(table, headings)
    if len(words) < 2 or not (windows or model.value):
        return None
    shapes = {
        cell: (int(match[1]), int(match[2]))
        for cell, match in table.matching(captions.SHAPE).items()
        if model.cell and cell > model.cell and " " in match[0]  # 3x3 could be a word
    }
    size = _vector_size(table, start, shapes, len(words))
    if len(words) > limits.VOCABULARY or len(words) * (size.value or 1) > limits.WORKBOOK_CELLS // 10:
        return None

    objective = _choice(table, captions.OBJECTIVES, start)
    if model.value and not objective.value and any(_first(table, sign, start) for sign in captions.SOFTMAX_SIGNS):
        objective = Fact("softmax", model.cell)
    names_its_stages = _names_its_stages(table, start, shapes)
    window, step = _window_and_step(table, headings)
    return Outline(
        headings=headings,
        preface=_preface(table, headings.get("corpus", _TOP)),
        sentences=_sentences(table, headings),
        words=words,
        windows=windows,
        window_count=_window_count(table, headings, windows, names_its_stages),
        fingerprint=_beside(table, _first(table, captions.FINGERPRINT, start)),
        model=model,
        objective=objective,
        vector_size=size,
        step=step,
        window=window,
        shapes=shapes,
        names_its_stages=names_its_stages,
        inserted=_inserted_columns(table, headings),
    )


def _first(table: Table, caption: str, after: Cell) -> Cell | None:
    return next((cell for cell in table.find(caption) if cell > after), None)


def _beside(table: Table, caption: Cell | None) -> Fact:
    neighbours = table.rest_of_row(caption) if caption else []
    return Fact(table.text(neighbours[0]), neighbours[0]) if neighbours else Fact()


def _choice(table: Table, titles: dict[str, str], after: Cell) -> Fact:
    return next((Fact(name, cell) for name, title in titles.items() if (cell := _first(table, title, after))), Fact())


def _headings(table: Table, start: Cell, model: Fact) -> dict[str, Cell]:
    found = {
        "corpus": next((cell for cell in table.find(captions.CORPUS) if cell.column == start.column), None),
        "windows": start if start != _TOP else None,
        "one_hot": _first(table, captions.ONE_HOT, start),
        "model": model.cell,
        "about": _first(table, captions.ABOUT, start),
    }
    for name, pattern in captions.SECTIONS.items():
        found[name] = next((cell for cell in table.matching(pattern) if cell > start), None)
    return dict(sorted(((name, cell) for name, cell in found.items() if cell), key=lambda heading: heading[1]))


def _preface(table: Table, corpus: Cell) -> Preface:
    def caption(text: str) -> Cell | None:
        return next((cell for cell in table.find(text) if cell < corpus and cell.column == corpus.column), None)

    student, asked = (_beside(table, caption(text)).value or "" for text in (captions.STUDENT, captions.ASKED))
    return Preface(student, asked, is_key=caption(captions.KEY) is not None)


def _between(table: Table, headings: dict[str, Cell], opening: str, closing: str) -> list[Cell]:
    """A section's filled cells, below its heading."""
    if opening not in headings or closing not in headings:
        return []
    return table.filled(headings[opening].row + 1, headings[closing].row - 1)


def _sentences(table: Table, headings: dict[str, Cell]) -> list[Fact]:
    cells = _between(table, headings, "corpus", "windows")
    return [
        Fact(" ".join(table.text(cell).split()), cell) for cell in cells if cell.column == headings["corpus"].column
    ]


def numbered_rows(table: Table, caption: Cell) -> list[int]:
    """The rows that count up from 0 beneath a caption. A single stray number among them is passed over."""
    rows, columns = table.number_cells
    numbered: list[int] = []
    strays = 0
    for row in rows[(columns == caption.column) & (rows > caption.row)].tolist():
        if table.number(Cell(row, caption.column)) == len(numbered):
            numbered.append(row)
            strays = 0
        elif strays or (table.number(Cell(row, caption.column)) == 0 and len(numbered) > 1):
            break
        else:
            strays += 1
    return numbered


def _vocabulary(table: Table, after: Cell) -> list[Fact]:
    """The first list of tokens that is numbered from 0."""
    for number in (cell for cell in table.find(captions.NUMBER) if cell > after):
        tokens = [cell for cell in table.rest_of_row(number) if normal(table.text(cell)) == normal(captions.TOKEN)]
        if tokens and (rows := numbered_rows(table, number)):
            cells = [Cell(row, tokens[0].column) for row in rows]
            return [Fact(table.text(cell), cell) for cell in cells]
    return []


def _windows(table: Table, headings: dict[str, Cell]) -> dict[int, list[Fact]]:
    """Each window has a row of words, and below it a row of markers. Both begin with its number."""
    windows: dict[int, list[Fact]] = {}
    number = word_row = 0
    for row, cells in groupby(_between(table, headings, "windows", "one_hot"), lambda cell: cell.row):
        label = re.fullmatch(captions.WINDOW_NUMBER, table.text(Cell(row, headings["windows"].column)))
        if label and int(label[1]) != number:
            number, word_row = int(label[1]), row
            continue
        markers = [cell for cell in cells if re.fullmatch(captions.MARKER, normal(table.text(cell)))]
        if word_row and 1 < len(markers) <= 2 * limits.WINDOW + 1:
            markers.sort(key=lambda cell: not normal(table.text(cell)).startswith("x"))
            above = [Cell(word_row, marker.column) for marker in markers]
            windows.setdefault(number, [Fact(table.text(cell), cell) for cell in above])
    return windows


def _inserted_columns(table: Table, headings: dict[str, Cell]) -> dict[int, bool]:
    """One-hots stand side by side without a gap, each with a marker beneath it, and so span most of the sheet."""
    if "one_hot" not in headings or "model" not in headings:
        return {}
    rows = range(headings["one_hot"].row, headings["model"].row)
    markers = [cell for cell in table.matching(captions.MARKER) if cell.row in rows]
    marker_rows = {cell.row for cell in markers if "(" in table.text(cell)}  # a lone x could be a word
    marked = {cell.column for cell in markers if cell.row in marker_rows}
    if not marked:
        return {}
    columns = np.arange(min(marked), max(marked) + 1)
    numbers = (~np.isnan(table.block(np.array(rows), columns)[0])).sum(axis=0)
    is_sparse = 2 * numbers < numbers[np.isin(columns, list(marked))].min()  # or its marker was only deleted
    return {
        int(column): column not in marked and bool(sparse) for column, sparse in zip(columns, is_sparse, strict=True)
    }


def _vector_size(table: Table, start: Cell, shapes: dict[Cell, tuple[int, int]], words: int) -> Fact:
    caption = _first(table, captions.VECTOR_SIZE, start)
    stated = [(table.number(cell) or 0, cell) for cell in table.rest_of_row(caption)] if caption else []
    stated += [(width, cell) for cell, (height, width) in shapes.items() if height == words]
    return next((Fact(int(size), cell) for size, cell in stated if 1 <= size <= limits.VECTOR_SIZE), Fact())


def _names_its_stages(table: Table, start: Cell, shapes: dict[Cell, tuple[int, int]]) -> bool:
    """Judged by most of its blocks, since anyone may type a name beneath one."""
    names = {normal(name) for variant in _VARIANTS for name in all_stages(variant)}
    has_name = sum(normal(table.text(cell.down())) in names for cell in shapes) > len(shapes) / 2
    return has_name or any(cell > start for cell in table.matching(captions.SHAPE + " each"))


def _window_and_step(table: Table, headings: dict[str, Cell]) -> tuple[Fact, Fact]:
    if (cell := headings.get("forward")) is None:
        return Fact(), Fact()
    heading = table.matching(captions.SECTIONS["forward"])[cell]
    window = Fact(int(heading["window"]), cell)
    if heading["step"]:
        return window, Fact(int(heading["step"]), cell)
    for note, match in table.matching(captions.FORMAT_1_STEP).items():
        if note.row == cell.row:
            return window, Fact(int(match[1]), note)
    return window, window


def _window_count(table: Table, headings: dict[str, Cell], windows: dict[int, list[Fact]], is_stated: bool) -> Fact:
    if is_stated:
        stated = _beside(table, _first(table, captions.WINDOW_COUNT, headings.get("windows", _TOP)))
        number = table.number(stated.cell) if stated.cell else None
        return Fact() if number is None else Fact(int(number), stated.cell)
    for note, match in table.matching(captions.FORMAT_1_WINDOW_COUNT).items():
        if note.row == headings.get("corpus", _TOP).row:
            return Fact(int("0" + match[1].replace(",", "")), note)
    if "model" not in headings:  # cut off before it shows which format it has, and so whether these are all
        return Fact()
    return Fact(max(windows, default=None), headings.get("windows"))
