"""The students of a class, from a list of names or a course system's export."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike
from sheetw2v.errors import InputError
from sheetw2v.reading.formats import WORKBOOK_SUFFIXES, read_tables
from sheetw2v.reading.table import Table

# Headers without spaces or punctuation, the preferred first.
_FULL_NAME = ("fullname", "studentname", "name", "names", "displayname", "student", "students", "participant", "nom")
_FIRST_NAME = ("firstname", "givenname", "forename", "first", "vorname", "prénom", "nombre")
_LAST_NAME = ("lastname", "surname", "familyname", "last", "nachname", "nom", "apellido", "apellidos")
_ID = ("studentid", "id", "idnumber", "studentnumber", "sisuserid", "orgdefinedid", "username", "email", "emailaddress")
_NOT_STUDENTS = {"points possible", "student, test"}  # rows that Canvas adds
_NO_ID = re.compile(r"\W*|#?n/?a|none|null", re.IGNORECASE)
_HEADER_ROWS = 20
_WHOLE_LINES = "\x1f"  # a delimiter that no line holds
_FILE_NAME_BYTES = 120
_RESERVED = re.compile(r"[.~\-]|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
Rows = dict[int, dict[int, str]]


class Student(NamedTuple):
    name: str  # unique in the class
    identity: str  # seeds the weights; it does not depend on who else is listed


def read_roster(path: PathLike) -> list[Student]:
    tables = [rows for table in read_tables(path) if (rows := _rows(table))]
    rows = next((rows for rows in tables if _header(rows)), tables[0] if tables else {})
    header = _header(rows)
    is_text = Path(path).suffix.lower() not in WORKBOOK_SUFFIXES
    if (not header or len(rows[header]) == 1) and any(len(row) > 1 for row in rows.values()):
        rows = _rows(read_tables(path, _WHOLE_LINES)[0]) if is_text else {}
        lines = [text for number, row in rows.items() if number > header for text in row.values()]
        # Only "Lee, Ann" is a name with a separator in it.
        if not lines or any(re.search(r"[;|]|,.*[,@\d]|[@\d].*,", text) for text in lines):
            raise InputError(
                f"{path} has several columns and none is headed Name; add that header, or list one name a line"
            )
    entries = _entries(rows, header, path) if header else [(text, "") for row in rows.values() for text in row.values()]
    if not 0 < len(entries) <= limits.STUDENTS:
        raise InputError(f"{path} lists {len(entries):,} students; list from 1 to {limits.STUDENTS:,}, one name a line")

    students: dict[str, tuple[str, str]] = {}
    namesakes: Counter[str] = Counter()
    for name, number in entries:
        turn = namesakes[name.casefold()] + 1
        identity = f"{name}\n{number.lstrip('0') or turn}".casefold()
        if identity not in students:  # one name with one id is one student, listed twice
            namesakes[name.casefold()] = turn
            students[identity] = name, number or str(turn) * (turn > 1)
    return [
        Student(f"{name} ({tag})" if tag and namesakes[name.casefold()] > 1 else name, identity)
        for identity, (name, tag) in students.items()
    ]


def _rows(table: Table) -> Rows:
    rows = {
        number: {
            column: unicodedata.normalize("NFC", re.sub(r"[^\S\t]+", " ", text)).replace("\t", "|")
            for column, text in row.items()
        }
        for number, row in table.text_rows().items()
    }
    return {number: row for number, row in rows.items() if any(map(str.isalnum, "".join(row.values())))}


def _column(row: dict[int, str], headers: tuple[str, ...]) -> int:
    columns = {re.sub(r"[\W_]", "", text).casefold(): column for column, text in reversed(row.items())}
    return next((columns[header] for header in headers if header in columns), 0)


def _name_columns(row: dict[int, str]) -> list[int]:
    first, last, full = (_column(row, headers) for headers in (_FIRST_NAME, _LAST_NAME, _FULL_NAME))
    given = first if first and last else full
    return list(dict.fromkeys(filter(None, (given, last)))) if given else []


def _header(rows: Rows) -> int:
    """The row that heads the names, or 0. A title above it has fewer cells."""
    top = list(rows)[:_HEADER_ROWS]
    candidates = [number for number in top if _name_columns(rows[number])]
    header = max(candidates, key=lambda number: len(rows[number]), default=0)
    if not header or len(rows[header]) == 1:
        return header
    # "Student" down a column of roles heads nothing.
    column = _name_columns(rows[header])[0]
    repeats = (row.get(column) == rows[header][column] and row != rows[header] for row in rows.values())
    return 0 if any(repeats) else header


def _entries(rows: Rows, header: int, path: PathLike) -> list[tuple[str, str]]:
    name_columns, id_columns = _name_columns(rows[header]), [_column(rows[header], (name,)) for name in _ID]
    entries = []
    for number, row in rows.items():
        name = " ".join(row[column] for column in name_columns if column in row)
        ids = [row[column].removesuffix(".0") for column in id_columns if not _NO_ID.fullmatch(row.get(column, ""))]
        if number <= header or name.casefold() in _NOT_STUDENTS or _name_columns(row) == name_columns:
            continue
        if name:
            entries.append((name, ids[0] if ids else ""))
        elif ids and len(row) > 1:
            raise InputError(f"{path}: row {number} has an id and no name; fill in the name or delete the row")
    return entries


def file_names(names: Iterable[str]) -> list[str]:
    """A distinct workbook name for each, legal on every system."""
    taken: set[str] = set()
    files = []
    for name in names:
        legal = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", name)
        stem = legal.encode()[:_FILE_NAME_BYTES].decode(errors="ignore")
        stem = candidate = "_" * bool(_RESERVED.match(stem)) + stem
        turn = 1
        while candidate.casefold() in taken:
            turn += 1
            candidate = f"{stem} ({turn})"
        taken.add(candidate.casefold())
        files.append(f"{candidate}.xlsx")
    return files
