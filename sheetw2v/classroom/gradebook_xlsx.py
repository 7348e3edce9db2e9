"""The gradebook as a workbook: what its rows hold, and what an earlier run left in them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sheetw2v.base.saving import is_sealed
from sheetw2v.classroom.gradebook import Mark
from sheetw2v.classroom.gradebook_sheets import GRADES, NOT_MARKED, Contents, Row, drawn, written_into
from sheetw2v.classroom.keys import Keys
from sheetw2v.classroom.script import BEARS_THE_NAME, IS_THE_KEY, Result
from sheetw2v.classroom.task import as_mark
from sheetw2v.engine.model import stages
from sheetw2v.errors import InputError
from sheetw2v.reading.formats import read_tables
from sheetw2v.reading.table import Cell, Table, normal

# Stored gradebooks are read by these headers, so they must never change.
STUDENT, SCORE, OUT_OF, PERCENT = "Student", "Score", "Out of", "Percent"
RECORD, OTHER_FILES, REMARKS, FILE = "As marked", "Other files", "Remarks", "File"
_LAST_HEADERS = (RECORD, OTHER_FILES, "First mistake", "Changed givens", REMARKS, FILE)
_MISSING, _LEFT = "missing", "left"
_ALL_MARKED = "Every file was marked."


class WorkbookBook:
    def __init__(self, path: Path, old: bytes | None, keys: Keys) -> None:
        self._path, self._keys = path, keys
        self._stages = list(dict.fromkeys(name for key in keys.all for name in key.task.asked))
        self._ids = list(dict.fromkeys(title for key in keys.all for title in key.student.ids))
        self._rows: dict[str, Row] = {}  # by the student's name in its normal form
        self._problems: list[str] = []
        self._edited: bytes | None = None  # the file, if the lecturer has saved it
        self._header_row, self._places = 0, dict[str, int]()  # where the header and each student stood
        self.marks: dict[str, Mark] = {}
        self.is_recognised = old is not None and self._read(old)
        self._as_read = {student: dict(row) for student, row in self._rows.items()}

    def _read(self, data: bytes) -> bool:
        try:
            tables = {table.name: table for table in read_tables(self._path, data=data)}
        except InputError:
            return False
        texts = tables[GRADES].text_rows() if GRADES in tables else {}
        headers = (number for number, row in texts.items() if {STUDENT, SCORE, OUT_OF, FILE} <= set(row.values()))
        if not (header_row := next(headers, 0)):
            return False
        self._header_row, self._edited = header_row, None if is_sealed(data) else data
        for number in (number for number in texts if number > header_row):
            row = self._row_in(tables[GRADES], number, texts[header_row])
            if not (student := normal(row[STUDENT] or "")):
                continue
            if student in self._rows:
                raise InputError(f"{self._path} has two rows for {row[STUDENT]}; delete one, or choose another name")
            self._rows[student], self._places[student] = row, number
            if row[SCORE] is not None:
                self.marks[student] = self._mark_in(row)
        if NOT_MARKED in tables:
            lines = (text for row in tables[NOT_MARKED].text_rows().values() for text in row.values())
            self._problems = [line for line in lines if line != _ALL_MARKED]
        return True

    def _row_in(self, table: Table, number: int, header: Mapping[int, str]) -> Row:
        numeric = {SCORE, OUT_OF, PERCENT, *stages(self._keys.all[0].task.variant)}
        row: Row = {}
        for column, title in header.items():
            amount = table.number(Cell(number, column)) if title in numeric else None
            row.setdefault(title, table.text(Cell(number, column)) or None if amount is None else as_mark(amount))
        return row

    def _mark_in(self, row: Row) -> Mark:
        key, _, as_marked = (row.get(RECORD) or "").partition(": ")
        parts = [row[name] for name in self._stages if isinstance(row.get(name), int | float)]
        is_by_hand = self._edited is not None and (
            row[SCORE] != as_mark(sum(parts)) or as_marked not in ("", str(row[SCORE])) or not parts
        )
        return Mark(
            student=row[STUDENT],
            score=row[SCORE],
            out_of=row[OUT_OF] if isinstance(row[OUT_OF], int | float) else None,
            file=row[FILE] or "",
            key=key,
            is_by_hand=is_by_hand,
            is_of_format_1=not key,
            is_in_doubt=self._raises_doubt(row.get(REMARKS) or ""),
        )

    def _raises_doubt(self, remarks: str) -> bool:
        borne = re.search(f"{BEARS_THE_NAME} (['\"])(.*?)\\1(;|$)", remarks)
        return IS_THE_KEY in remarks or bool(borne and self._keys.named(borne[2]))

    def enter(self, result: Result) -> None:
        student = normal(result.student)
        row, earlier = self._rows.setdefault(student, {}), self.marks.get(student)
        if earlier and earlier.is_by_hand:
            return
        if earlier and (earlier.file, earlier.score) != (result.file, result.score):
            listing = filter(None, [f"{earlier.score} of {row[OUT_OF]}", row.get(REMARKS)])
            _add_to(row, OTHER_FILES, [f"{earlier.file}: {', '.join(listing)}"])
            row[REMARKS] = None
        _add_to(row, REMARKS, result.remarks)
        _add_to(row, OTHER_FILES, [other.file_text for other in result.other_files])
        row |= {STUDENT: result.student, SCORE: result.score, OUT_OF: result.out_of, PERCENT: result.percent}
        row |= result.stages
        row |= {
            RECORD: f"{result.key.fingerprint}: {result.score}",
            "First mistake": result.mistake_text or None,
            "Changed givens": result.changed_text or None,
            FILE: result.file,
        }

    def list_beside(self, result: Result) -> None:
        row = self._rows[normal(result.student)]
        files = [each for each in (result, *result.other_files) if (each.file, each.score) != (row[FILE], row[SCORE])]
        _add_to(row, OTHER_FILES, [each.file_text for each in files])

    def complete(self, problems: list[str], marked_files: set[str], remarks: Mapping[str, list[str]]) -> None:
        """Adds who is missing, the roster's ids and what was not marked. `remarks` are by student."""
        for key in (key for key in self._keys.all if not key.is_shared):
            student = normal(key.student.name)
            if key.has_left and student not in self._rows:
                continue
            row = self._rows.setdefault(student, {STUDENT: key.student.name})
            row |= {title: value for title, value in key.student.ids.items() if value and not row.get(title)}
            _add_to(row, REMARKS, remarks.get(key.student.name, []))
            if row.get(SCORE) is None and row.get(FILE) in (None, _MISSING, _LEFT):
                row[FILE] = _LEFT if key.has_left else _MISSING
        starts = tuple(file + ending for file in marked_files for ending in " :")
        self._problems = list(dict.fromkeys([*(p for p in self._problems if not p.startswith(starts)), *problems]))

    def to_bytes(self) -> bytes:
        known = [STUDENT, SCORE, OUT_OF, PERCENT, *self._ids, *self._stages]
        earlier = [title for row in self._rows.values() for title in row if title not in _LAST_HEADERS]
        headers = list(dict.fromkeys([*known, *earlier, *_LAST_HEADERS]))
        if self._edited is None:
            rows = sorted(self._rows.values(), key=lambda row: (row.get(SCORE) is None, row[STUDENT]))
            for row in rows:
                if row.get(SCORE) is not None and row.get(PERCENT) is None:  # format 1 had none
                    row[PERCENT] = as_mark(round(100 * row[SCORE] / row[OUT_OF], 1))
            return drawn(Contents(headers, rows, self._hardest_stages(), self._problems or [_ALL_MARKED]))
        changes = [
            {title: value for title, value in row.items() if value != self._as_read.get(student, {}).get(title)}
            for student, row in self._rows.items()
        ]
        contents = Contents(headers, changes, self._hardest_stages(), self._problems or [_ALL_MARKED])
        places = [self._places.get(student) for student in self._rows]
        return written_into(self._path, self._edited, contents, self._header_row, places)

    def _hardest_stages(self) -> list[list[Any]]:
        lines = []
        for name in self._stages:
            pairs: list[tuple[float, float]] = []
            for row in (row for row in self._rows.values() if isinstance(row.get(name), int | float)):
                task = (self._keys.named(row[STUDENT]) or self._keys.all[0]).task
                pairs.append((row[name], task.worth.get(name, 0)))
            if possible := sum(worth for _, worth in pairs):
                earned = sum(score for score, _ in pairs)
                losers = sum(score < worth for score, worth in pairs)
                lines.append([name, earned / possible, as_mark(earned), as_mark(possible), losers])
        return sorted(lines, key=lambda line: line[1])


def _add_to(row: Row, title: str, texts: list[str]) -> None:
    """What the cell says already may be the lecturer's own, and stays."""
    said = [row[title]] if row.get(title) else []
    new = [text for text in dict.fromkeys(texts) if f"; {text}; " not in f"; {row.get(title)}; "]
    row[title] = "; ".join([*said, *new]) or None
