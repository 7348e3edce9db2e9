"""What a sheet says about itself: its text, variant, step and sizes."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sheetw2v import limits
from sheetw2v.addresses import ROW_STRIDE
from sheetw2v.engine.model import output_columns, sides, stages
from sheetw2v.engine.training import Record
from sheetw2v.layout import captions
from sheetw2v.layout.scene import Scene, Window
from sheetw2v.reading.table import Table, normal

_MARKER = re.compile(r"x\S?|y ?\(c ?= ?\d+\)")
_WINDOW_NUMBER = re.compile(r"# ?(\d{1,9})")
_MOST_QUESTIONS = 2 * limits.WINDOW * (limits.NEGATIVES + 1)


class Fact(NamedTuple):
    value: Any  # None where the sheet does not say
    key: int = 0  # the cell that says it


@dataclass(frozen=True)
class Outline:
    sentences: list[Fact]
    words: list[Fact]
    windows: dict[int, list[Fact]]  # the target, then the context words
    window_count: Fact
    model: Fact
    objective: Fact
    vector_size: Fact
    questions: Fact  # how many columns of W2 a logistic head consults
    step: Fact
    window: Fact
    band: int


def read_outline(table: Table) -> Outline | None:
    """None for a sheet that is no walkthrough."""
    model = _choice(table, captions.ARCHITECTURE)
    words, windows = _vocabulary(table), _windows(table)
    if len(words) < 2 or not (windows or model.value):
        return None
    window = _whole(table, re.escape(normal(captions.FORWARD)) + r" ?(\d{1,9})")
    step = _whole(table, r"step (\d{1,15}) of training")
    drawn = _whole(table, r".*this sheet draws .* of ([\d,]{1,12});")
    last_window = Fact(max(windows, default=None), min(table.find(captions.WINDOWS), default=0))
    objective = _choice(table, captions.QUESTIONS)
    if model.value and not objective.value and table.search("calculate y_pred|softmax - y_pred"):
        objective = Fact("softmax", model.key)
    size = Fact(None)
    for caption in table.find(captions.VECTOR_SIZE)[:1]:
        sizes = (
            Fact(int(table.numbers[key]), key)
            for key in table.rest_of_row(caption)
            if 1 <= table.numbers.get(key, 0) <= limits.VECTOR_SIZE
        )
        size = next(sizes, size)
    if model.value and not size.value:
        size = _whole(table, rf"{len(words)} x ([1-9]\d{{0,2}})$")
    if len(words) > limits.VOCABULARY or len(words) * (size.value or 1) > limits.WORKBOOK_CELLS // 10:
        return None
    return Outline(
        sentences=_sentences(table),
        words=words,
        windows=windows,
        window_count=drawn if drawn.value else last_window,
        model=model,
        objective=objective,
        vector_size=size,
        questions=_questions(table),
        step=step if step.value else window,
        window=window,
        band=_band(table),
    )


def _choice(table: Table, titles: dict[str, str]) -> Fact:
    return next((Fact(name, key) for name, title in titles.items() for key in table.find(title)), Fact(None))


def _whole(table: Table, pattern: str) -> Fact:
    found = table.search(pattern)
    return Fact(int("0" + found[1][1].replace(",", "")), found[0]) if found else Fact(None)


def _between(table: Table, opening: str, closing: str) -> tuple[int, list[int]]:
    """A section's column, and its filled cells below the heading."""
    starts, ends = table.find(opening), table.find(closing)
    if not starts or not ends:
        return 0, []
    first, last = (starts[0] // ROW_STRIDE + 1) * ROW_STRIDE, ends[0] // ROW_STRIDE * ROW_STRIDE
    return starts[0] % ROW_STRIDE, [key for key in table.filled if first <= key < last]


def _sentences(table: Table) -> list[Fact]:
    column, cells = _between(table, captions.CORPUS, captions.WINDOWS)
    return [Fact(" ".join(table.text(key).split()), key) for key in cells if key % ROW_STRIDE == column]


def _vocabulary(table: Table) -> list[Fact]:
    """The first list of tokens that is numbered from 0."""
    rows, columns = table.number_cells
    for number in table.find(captions.NUMBER):
        token = next((key for key in table.rest_of_row(number) if normal(table.text(key)) == "token"), 0)
        words: list[Fact] = []
        for row in rows[(columns == number % ROW_STRIDE) & (rows > number // ROW_STRIDE)].tolist() if token else ():
            if table.numbers[row * ROW_STRIDE + number % ROW_STRIDE] != len(words):
                break
            key = row * ROW_STRIDE + token % ROW_STRIDE
            words.append(Fact(table.text(key), key))
        if words:
            return words
    return []


def _windows(table: Table) -> dict[int, list[Fact]]:
    column, cells = _between(table, captions.WINDOWS, captions.ONE_HOT)
    windows: dict[int, list[Fact]] = {}
    number = word_row = 0
    for row, keys in groupby(cells, lambda key: key // ROW_STRIDE):
        label = _WINDOW_NUMBER.fullmatch(table.text(row * ROW_STRIDE + column))
        if label and int(label[1]) != number:
            number, word_row = int(label[1]), row
            continue
        markers = [(text[0], key) for key in keys if _MARKER.fullmatch(text := normal(table.text(key)))]
        if word_row and 1 < len(markers) <= 2 * limits.WINDOW + 1:
            above = [key - (row - word_row) * ROW_STRIDE for _, key in sorted(markers)]
            windows.setdefault(number, [Fact(table.text(key), key) for key in above])
    return windows


def _band(table: Table) -> int:
    """How many windows the first row of one-hots has."""
    start = min(table.find(captions.ONE_HOT), default=0)
    header = next((key for key in table.find(captions.TOKEN) if key > start), 0)
    return max(1, sum(bool(_WINDOW_NUMBER.fullmatch(table.text(key))) for key in table.rest_of_row(header)))


def _questions(table: Table) -> Fact:
    for caption in table.find(captions.PREDICTED):
        for key, text in table.captions:
            shape = key > caption and (key - caption) % ROW_STRIDE == 0 and re.fullmatch(r"([1-9]\d{0,3}) x 1", text)
            if shape and int(shape[1]) <= _MOST_QUESTIONS:
                return Fact(int(shape[1]), key)
    return Fact(None)


def blank_scene(outline: Outline, table: Table) -> Scene:
    """A scene with this sheet's shapes and no real numbers, whose layout says what to look for."""
    model, objective = outline.model.value or "skipgram", outline.objective.value or "softmax"
    words, size = len(outline.words), outline.vector_size.value or 1
    widths = {number: len(shown) for number, shown in outline.windows.items()}
    window = outline.window.value or min(widths, default=1)
    widths.setdefault(window, 1 + max(1, sum(text.startswith("w_c =") for _, text in table.captions)))
    outputs, questions = output_columns(objective, words), outline.questions.value or 1
    values: dict[str, Any] = {
        "target": np.zeros((words, 1)),
        "context": np.zeros((words, widths[window] - 1)),
        "W1": np.zeros((words, size)),
        "W2": np.zeros((size, outputs)),
        "learning_rate": np.array(0.0),
        "counts": np.ones(words),
        "columns": np.arange(outputs),
        "picks": np.zeros(questions, dtype=int),
        "labels": np.zeros((questions, 1)),
    }
    predicted = values[sides(model)[1]].shape[1]
    values["owners"] = 1 + np.arange(questions) % predicted
    variant = stages(model, objective)
    for name, operation, operands, _ in variant.values():
        if operation:
            values[name] = np.asarray(operation.value(*(values[operand] for operand in operands)))
    return Scene(
        model=model,
        objective=objective,
        words=tuple(word.value for word in outline.words),
        record=Record(outline.step.value or 1, 1, window, {name: values[name] for name in variant}),
        windows=[Window(n, [""] * width, 0, 0, np.zeros(width, dtype=int)) for n, width in sorted(widths.items())],
        sentences=[],
        band=outline.band,
    )
