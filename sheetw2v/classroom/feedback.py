"""A student's feedback copy. The remarks for the lecturer stay out of it."""

import re
import weakref
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.classroom.keys import Key, Keys
from sheetw2v.classroom.rounding import DECIMALS
from sheetw2v.classroom.script import Result, Script
from sheetw2v.classroom.task import as_mark, asked_stages
from sheetw2v.compare.annotate import Marks, annotated, summary_sheet
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Grid
from sheetw2v.reading.formats import read_tables

_SUMMARY = "Feedback"
_MEANINGS = {
    "equal": "Right.",
    "follows": "Right given an earlier slip, so it keeps its credit.",
    "different": "Wrong. The right value is in brackets.",
    "missing": "Left blank.",
    "erratum": "A given that was changed. Marking used the one in brackets.",
}
_SCORE = re.compile(r": (\d+(?:\.\d+)?) of [\d.]+( \(.{1,6}%\))?\.$")  # the first line, in any format
_IN_MEMORY = 8_000_000  # bytes


def feedback(script: Script) -> list[Grid]:
    result = script.result
    lines = [f"{result.student}: {result.score_text}."]
    if result.first_mistake:
        lines.append(f"First mistake: {result.mistake_text}.")
    if result.changed_givens:
        lines.append(f"Changed givens: {result.changed_text}.")
    if script.rounding_note:
        lines.append(script.rounding_note)
    table: list[list[Any]] = [["Stage", "Score", "Out of", "This looks like"]]
    for name, worth in result.key.task.worth.items():
        table.append([name, result.stages[name], as_mark(worth), result.classic_mistakes.get(name)])
    return [summary_sheet(_SUMMARY, lines, _MEANINGS, table), _coloured_sheet(script)]


def _coloured_sheet(script: Script) -> Grid:
    marks = {
        block: Marks(np.where(np.isnan(givens), "", "erratum"), givens)
        for block, givens in script.changed_givens.items()
    }
    for name, attempt in script.work.attempts.items():
        block = script.sheet.homes[name].id
        givens = marks.get(block, Marks(np.array(""), np.array(np.nan)))
        lost = attempt.cells & ~attempt.credit
        carried = attempt.credit & attempt.after_slip & ~attempt.is_right
        roles = np.select(
            [carried, attempt.credit, lost & ~attempt.filled, lost],
            ["follows", "equal", "missing", "different"],
            givens.roles,
        )
        marks[block] = Marks(roles, np.where(lost | carried, attempt.in_key, givens.beside))
    return annotated(script.sheet, marks, DECIMALS, "worked")


class Given(NamedTuple):
    """What an earlier run's feedback copy shows."""

    key: Key | None  # None if it is of another exercise
    score: float
    is_in_doubt: bool = False


def read_feedback(path: Path, keys: Keys) -> Given | None:
    """None if the file is gone, or is no feedback."""
    try:
        summary = next((table for table in read_tables(path) if table.name == _SUMMARY), None)
    except InputError:
        return None
    if not summary or not summary.filled() or not (score := _SCORE.search(summary.text(summary.filled()[0]))):
        return None
    try:
        key, sheet = keys.match(str(path), path.read_bytes())
        is_same_task = asked_stages(sheet.outline.preface.asked, sheet.variant) == key.task.asked
    except InputError:
        return Given(None, float(score[1]))
    is_in_doubt = sheet.outline.preface.is_key or keys.classmate_named_on(sheet, key) is not None
    return Given(key if is_same_task else None, float(score[1]), is_in_doubt)


class FeedbackStore:
    """Holds finished copies until they are saved: a few in memory, and more in a temporary file."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115  # it lives as long as the store
        weakref.finalize(self, self._file.close)
        self._places: dict[int, tuple[int, int]] = {}  # by identity, as a student may yet be renamed

    def __setitem__(self, result: Result, data: bytes) -> None:
        self._places[id(result)] = self._file.seek(0, 2), len(data)
        self._file.write(data)

    def __getitem__(self, result: Result) -> bytes:
        start, length = self._places[id(result)]
        self._file.seek(start)
        return self._file.read(length)
