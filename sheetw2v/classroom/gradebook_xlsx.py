"""The gradebook as a workbook: what its rows hold, and what an earlier run left in them."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from openpyxl.worksheet.worksheet import Worksheet

from sheetw2v.base.saving import is_sealed
from sheetw2v.classroom.gradebook import Mark, percent_of, record_of
from sheetw2v.classroom.gradebook_record import IN_DOUBT, RECORD, read_record
from sheetw2v.classroom.gradebook_sheets import GRADES, NOT_MARKED, Contents, Row, drawn, opened, written_into
from sheetw2v.classroom.keys import Keys
from sheetw2v.classroom.script import BEARS_THE_NAME, IS_THE_KEY, Result
from sheetw2v.classroom.task import as_mark
from sheetw2v.engine.model import stages
from sheetw2v.errors import InputError
from sheetw2v.reading.formats import read_tables
from sheetw2v.reading.table import Cell, Table, normal

# Stored gradebooks are read by these headers, so they must never change.
STUDENT, SCORE, OUT_OF, PERCENT = "Student", "Score", "Out of", "Percent"
OTHER_FILES, REMARKS, FILE = "Other files", "Remarks", "File"
_LAST_HEADERS = (RECORD, OTHER_FILES, "First mistake", "Changed givens", REMARKS, FILE)
_MISSING, _LEFT = "missing", "left"
_ALL_MARKED = "Every file was marked."


class WorkbookBook:
    needs = f"it needs one sheet with the headers {STUDENT}, {SCORE} and {RECORD}"

    def __init__(self, path: Path, old: bytes | None, keys: Keys) -> None:
        self._path, self._keys = path, keys
        self._stages = list(dict.fromkeys(name for key in keys.all for name in key.task.asked))
        self._ids = list(dict.fromkeys(title for key in keys.all for title in key.student.ids))
        self._rows: dict[str, Row] = {}  # by the student's name in its normal form
        self._problems: list[str] = []
        self._edited: Worksheet | None = None  # the sheet of grades, if the lecturer has saved the file
        self._deleted: set[str] = set()  # the stages whose columns the lecturer has taken out
        self._by_fingerprint = {key.fingerprint: key for key in keys.all}
        counts = Counter(key.fingerprint for key in keys.all)
        self._owners = {
            k.fingerprint: k.student.name for k in keys.all if counts[k.fingerprint] == 1 and not k.is_shared
        }
        self._header_row, self._places = 0, dict[str, int]()  # where the header and each student stood
        self.marks: dict[str, Mark] = {}
        self.is_recognised = old is not None and self._read(old)
        self._as_read = {student: dict(row) for student, row in self._rows.items()}

    def _read(self, data: bytes) -> bool:
        try:
            tables = {table.name: table for table in read_tables(self._path, data=data)}
        except InputError:
            return False
        found = {name: number for name, table in tables.items() if (number := _header_row_in(table))}
        if GRADES not in found and len(found) != 1:
            return False
        name = GRADES if GRADES in found else next(iter(found))
        self._header_row, self._edited = found[name], None if is_sealed(data) else opened(self._path, data)[name]
        self._read_rows(tables[name])
        if NOT_MARKED in tables:
            lines = (text for row in tables[NOT_MARKED].text_rows().values() for text in row.values())
            self._problems = [line for line in lines if line != _ALL_MARKED]
        return True

    def _read_rows(self, table: Table) -> None:
        texts = table.text_rows()
        header = texts[self._header_row]
        if self._edited is not None:
            self._deleted = set(self._stages) - set(header.values())
        for number in (number for number in texts if number > self._header_row):
            row = self._row_in(table, number, header)
            if not (name := row[STUDENT]):
                continue
            if not self._keys.named(name):  # the lecturer may have respelt it
                name = self._owners.get(read_record(row.get(RECORD)).key, name)
            if (student := normal(name)) in self._rows:
                raise InputError(f"{self._path} has two rows for {name}; delete one, or choose another name")
            formula = self._formula_for_score(number, header)
            if formula and _number_in(row, SCORE) is None:  # once we save it, it has no value until it is opened
                row[SCORE] = formula
            self._rows[student], self._places[student] = row, number
            if row[SCORE] is not None:
                self.marks[student] = self._mark_in(row, name, is_formula=bool(formula))

    def _formula_for_score(self, number: int, header: Mapping[int, str]) -> str | None:
        if self._edited is None:
            return None
        cell = self._edited.cell(number, next(column for column, title in header.items() if title == SCORE))
        return str(getattr(cell.value, "text", cell.value)) if cell.data_type == "f" else None

    def _row_in(self, table: Table, number: int, header: Mapping[int, str]) -> Row:
        numeric = {SCORE, OUT_OF, PERCENT, *stages(self._keys.all[0].task.variant)}
        row: Row = {}
        for column, title in header.items():
            amount = table.number(Cell(number, column)) if title in numeric else None
            row.setdefault(title, table.text(Cell(number, column)) or None if amount is None else as_mark(amount))
        return row

    def _mark_in(self, row: Row, student: str, is_formula: bool) -> Mark:
        record = read_record(row.get(RECORD))
        task = (self._by_fingerprint.get(record.key) or self._keys.named(student) or self._keys.all[0]).task
        parts = [row[name] for name in task.asked if _number_in(row, name) is not None]
        differs_from_stages = len(parts) == len(task.asked) and row[SCORE] != as_mark(sum(parts))
        differs_from_record = row[SCORE] != record.score if record.key else not parts
        return Mark(
            student=student,
            score=row[SCORE],
            out_of=_number_in(row, OUT_OF),
            file=row.get(FILE) or "",
            key=record.key,
            is_by_hand=self._edited is not None and (is_formula or differs_from_stages or differs_from_record),
            is_of_format_1=not record.key,
            is_in_doubt=IN_DOUBT in record.tags if record.key else self._raises_doubt(row.get(REMARKS) or ""),
            percent=_number_in(row, PERCENT),
            record=record,
        )

    def _raises_doubt(self, remarks: str) -> bool:
        borne = re.search(f"{BEARS_THE_NAME} (['\"])(.*?)\\1(;|$)", remarks)
        return IS_THE_KEY in remarks or bool(borne and self._keys.named(borne[2]))

    def enter(self, result: Result) -> None:
        student = normal(result.student)
        row, earlier = self._rows.setdefault(student, {}), self.marks.get(student)
        if earlier and earlier.is_by_hand:
            return
        if earlier and (earlier.score != result.score or (earlier.file and not earlier.is_for_the_file_of(result))):
            self._set_aside(row, earlier, result)
        _add_to(row, REMARKS, result.remarks)
        _add_to(row, OTHER_FILES, [other.file_text for other in result.other_files])
        row.setdefault(STUDENT, result.student)
        row |= {SCORE: result.score, OUT_OF: result.out_of, PERCENT: result.percent}
        row |= {name: score for name, score in result.stages.items() if name not in self._deleted}
        row |= {
            RECORD: str(record_of(result)),
            "First mistake": result.mistake_text or None,
            "Changed givens": result.changed_text or None,
            FILE: result.file,
        }

    def _set_aside(self, row: Row, earlier: Mark, result: Result) -> None:
        """The remarks on a file go with it, and the lecturer's notes stay."""
        said = row.get(REMARKS) or ""
        is_all_ours = self._edited is None and not earlier.record.key
        notes = [] if is_all_ours else earlier.record.notes_in(said)
        row[REMARKS] = "; ".join(notes) or None
        remarks = [part for part in said.split("; ") if part and part not in notes]
        listing = ", ".join([f"{earlier.score} of {result.out_of}", *remarks])
        _add_to(row, OTHER_FILES, [f"{earlier.file or 'an earlier file'}: {listing}"])

    def set_percent(self, student: str, percent: float) -> None:
        self._rows[normal(student)][PERCENT] = percent

    def list_beside(self, result: Result) -> None:
        row = self._rows[normal(result.student)]
        counted = row.get(FILE), row[SCORE]
        files = [each for each in (result, *result.other_files) if (each.file, each.score) != counted]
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
                    row[PERCENT] = percent_of(row[SCORE], row[OUT_OF])
            return drawn(Contents(headers, rows, self._hardest_stages(), self._problems or [_ALL_MARKED]))
        changes = [
            {title: value for title, value in row.items() if value != self._as_read.get(student, {}).get(title)}
            for student, row in self._rows.items()
        ]
        hardest = [*self._hardest_stages(), *([] for _ in self._deleted)]
        contents = Contents(headers, changes, hardest, self._problems or [_ALL_MARKED])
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


def _header_row_in(table: Table) -> int:
    """0 if the sheet holds no grades. Format 1 had no records."""
    for number, row in table.text_rows().items():
        if any({STUDENT, SCORE, *more} <= set(row.values()) for more in ([RECORD], [OUT_OF, FILE])):
            return number
    return 0


def _number_in(row: Row, title: str) -> float | None:
    value = row.get(title)
    return value if isinstance(value, int | float) else None


def _add_to(row: Row, title: str, texts: list[str]) -> None:
    """What the cell says already may be the lecturer's own, and stays."""
    said = [row[title]] if row.get(title) else []
    new = [text for text in dict.fromkeys(texts) if f"; {text}; " not in f"; {row.get(title)}; "]
    row[title] = "; ".join([*said, *new]) or None
