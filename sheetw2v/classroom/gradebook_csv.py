"""The marks as a file that a course system imports. docs/marking.md says what each system needs."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from sheetw2v.base.files import decode
from sheetw2v.classroom.gradebook import Mark, record_of
from sheetw2v.classroom.gradebook_record import IN_DOUBT, RECORD, read_record
from sheetw2v.classroom.keys import Keys
from sheetw2v.classroom.names import KEYS
from sheetw2v.classroom.roster_headers import is_brightspace, is_canvas, is_id, plain
from sheetw2v.classroom.script import Result
from sheetw2v.classroom.task import as_mark
from sheetw2v.errors import InputError
from sheetw2v.reading.table import normal

Row = dict[str, str]
_STUDENT, _OUT_OF, _PERCENT = "Student", "Out of", "Percent"
_REMARKS, _FILE = "Remarks", "File"
_END_OF_LINE, _POINTS_POSSIBLE = "End-of-Line Indicator", "Points Possible"
_FORMULA_START = re.compile(r"\A(?=\s*[=+\-@])")


class _Form(NamedTuple):
    system: str  # empty for the form that Moodle and Blackboard take
    headers: list[str]
    score: str  # its header
    identifying: list[str]  # the headers that tell rows apart


def _form(keys: Keys) -> _Form:
    titles = list(dict.fromkeys(title for key in keys.all for title in key.student.columns))
    folder = keys.folder.resolve()
    exercise = folder.parent.name if folder.name == KEYS else folder.name
    ids = [title for title in titles if is_id(title)]
    if is_canvas(titles):
        # A name may be respelt, so it counts only where the ids do not tell everyone apart.
        values = {_comparable(key.student.columns.get(ids[0], "")) for key in keys.all} - {""}
        identifying = ids[:1] if len(values) == len(keys.all) else titles[: titles.index(ids[0]) + 1]
        return _Form("Canvas", [*titles, exercise], exercise, identifying)
    if is_brightspace(titles) and (ids := [title for title in ids if plain(title) in ("orgdefinedid", "username")]):
        score = f"{exercise} Points Grade"
        return _Form("Brightspace", [*ids, score, _END_OF_LINE], score, ids)
    # A typed name does not settle whose a row is.
    tracing = [RECORD, _REMARKS, _FILE] if any(key.is_shared for key in keys.all) else []
    headers = [*titles, _STUDENT, "Score", _OUT_OF, _PERCENT, *tracing]
    return _Form("", list(dict.fromkeys(headers)), "Score", [_STUDENT])


def _comparable(cell: str) -> str:
    return normal(cell).lstrip("'#0")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return _FORMULA_START.sub("'", cell)


class CsvBook:
    """It has a row only for a student with a mark, since importing a blank would erase theirs."""

    def __init__(self, path: Path, old: bytes | None, keys: Keys) -> None:
        self._form, self._keys = _form(keys), keys
        self._headers = list(map(_as_text, self._form.headers))
        self._rows: dict[str, Row] = {}
        self.marks: dict[str, Mark] = {}
        titles = ", ".join([*self._form.identifying, self._form.score])
        self.needs = f"it needs commas between its cells, and a different header on each column, among them {titles}"
        self.is_recognised = old is not None and self._read(path, old)

    def _read(self, path: Path, data: bytes) -> bool:
        try:
            header, *lines = list(csv.reader(io.StringIO(decode(data, path), newline=""))) or [[]]
        except (InputError, csv.Error):
            return False
        needed = set(map(_as_text, (*self._form.identifying, self._form.score)))
        if (
            not needed <= set(header)
            or len(set(header)) < len(header)
            or any(len(line) > len(header) for line in lines)
        ):
            return False
        self._headers = list(dict.fromkeys([*header, *self._headers]))
        known = {self._identity(self._about(key.student.name)): key.student.name for key in self._keys.all}
        for row in (dict(zip(header, line, strict=False)) for line in lines if any(line)):
            if row[header[0]].strip() == _POINTS_POSSIBLE:
                continue
            identity = self._identity(row)
            student = (
                known.get(identity) or re.sub(r"^'(?=\s*[=+\-@])", "", row.get(_STUDENT, "")) or " ".join(identity)
            )
            if normal(student) in self._rows:
                raise InputError(f"{path} has two rows for {student}; delete one, or choose another name")
            # A spreadsheet that saved the file may have dropped an id's zeros.
            self._rows[normal(student)] = row | self._about(student) if identity in known else row
            if score := row.get(_as_text(self._form.score), "").strip():
                self.marks[normal(student)] = _mark_in(row, student, _number(score))
        return True

    def _identity(self, row: Row) -> tuple[str, ...]:
        return tuple(_comparable(row.get(_as_text(title), "")) for title in self._form.identifying)

    def _about(self, student: str) -> Row:
        key = self._keys.named(student)
        cells = dict(key.student.columns) if key else {}
        if not self._form.system or _STUDENT not in cells:
            cells[_STUDENT] = student
        cells[_END_OF_LINE] = "#"
        return {_as_text(title): _as_text(cells[title]) for title in self._form.headers if title in cells}

    def enter(self, result: Result) -> None:
        cells = {self._form.score: result.score, _OUT_OF: result.out_of, _PERCENT: result.percent}
        row = self._rows.setdefault(normal(result.student), {})
        row |= self._about(result.student)
        if RECORD in self._form.headers:
            remarks = "; ".join([*read_record(row.get(RECORD)).notes_in(row.get(_REMARKS)), *result.remarks])
            row |= {RECORD: str(record_of(result)), _REMARKS: _as_text(remarks), _FILE: _as_text(result.file)}
        row |= {_as_text(title): str(cells[title]) for title in self._form.headers if title in cells}

    def list_beside(self, result: Result) -> None:
        """A course system has no place for it."""

    def set_percent(self, student: str, percent: float) -> None:
        self._rows[normal(student)][_PERCENT] = str(percent)

    def to_bytes(self) -> bytes:
        text = io.StringIO(newline="")
        # Blackboard wants every cell quoted.
        writer = csv.DictWriter(text, self._headers, quoting=csv.QUOTE_MINIMAL if self._form.system else csv.QUOTE_ALL)
        writer.writeheader()
        if self._form.system == "Canvas":
            out_of = self._keys.all[0].task.out_of
            writer.writerow({self._headers[0]: f"    {_POINTS_POSSIBLE}", _as_text(self._form.score): out_of})
        writer.writerows(self._rows.values())
        return text.getvalue().encode(errors="replace")


def _mark_in(row: Row, student: str, score: float | str) -> Mark:
    out_of, percent = (_number(row.get(title, "")) for title in (_OUT_OF, _PERCENT))
    record = read_record(row.get(RECORD))
    return Mark(
        student=student,
        score=score,
        out_of=None if isinstance(out_of, str) else out_of,
        key=record.key,
        is_by_hand=record.score not in (None, score),
        is_in_doubt=IN_DOUBT in record.tags,
        percent=None if isinstance(percent, str) else percent,
        record=record,
    )


def _number(text: str) -> float | str:
    return as_mark(float(text)) if re.fullmatch(r"-?\d{1,9}(\.\d+)?", text.strip()) else text
