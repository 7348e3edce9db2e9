"""The students of a class, from a list of names or a course system's export."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike
from sheetw2v.base.wording import counted
from sheetw2v.classroom.roster_file import Tab, filled, read_tabs
from sheetw2v.classroom.roster_headers import SEEDING_IDS, Header, is_canvas, is_id, plain
from sheetw2v.errors import InputError

_LABELS = {"points possible", "points", "date", "class average", "average", "total"}  # in a row that has no id
_CANVAS_TEST_STUDENT = {"student, test", "test student"}
_NO_ID = re.compile(r"\W*|#?n/?a|none|null", re.IGNORECASE)
_LIKE_AN_ID = re.compile(r"[a-z]*\d{4,}[a-z]*|\S+@\S+", re.IGNORECASE)
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_ERROR_VALUE = re.compile(r"#(N/A|NV|[^\W\d_]+(/0)?[!?])|Err:\d+|=\?")


@dataclass(frozen=True)
class Student:
    name: str  # unique in the class
    identity: str = ""  # seeds the weights; it does not depend on who else is listed. Empty without a roster.
    columns: Mapping[str, str] = field(default_factory=dict)  # what the course system needs back, by header

    @property
    def ids(self) -> dict[str, str]:
        """The id, username and email columns, as the roster has them."""
        return {title: value for title, value in self.columns.items() if is_id(title)}

    @property
    def known_ids(self) -> dict[str, str]:
        """Those that are filled in, in a form to compare."""
        ids = {plain(title): value for title, value in self.ids.items() if not _NO_ID.fullmatch(value)}
        return {title: value.lstrip("#0").casefold() for title, value in ids.items() if value.strip("#0")}

    @property
    def listed_name(self) -> str:
        """Without what tells namesakes apart, and without case."""
        return self.identity.partition("\n")[0]


class Roster(NamedTuple):
    students: list[Student]
    notes: list[str]  # name every row that is no student


class _Entry(NamedTuple):
    tab: str
    place: str
    name: str
    seeding_id: str
    any_id: str
    columns: dict[str, str]


def read_roster(path: PathLike, encoding: str = "utf-8", name_column: str | None = None) -> Roster:
    tabs, notes = read_tabs(path, encoding, name_column), list[str]()
    has_header = any(tab.header for tab in tabs)
    entries: list[_Entry] = []
    for tab in tabs:
        if tab.header:
            _refuse_two_name_columns(tab.header, path, name_column)
            _refuse_header_among_names(tab, tab.header, path, name_column)
            entries += _entries(tab, tab.header, path, notes)
            notes += [_skipped(tab.place(row), line, "it is inside a quoted cell") for row, line in tab.quoted_rows]
            if not tab.header.ids:
                notes += _unknown_ids(tab, tab.header)
        elif has_header:
            notes.append(f"Skipped tab {tab.name!r} of the roster ({counted(len(tab.rows), 'row')}): no name column")
        else:
            entries += _plain_list(tab, path, name_column, notes)
    students = _students(_listed_once(entries, path, notes))
    if not 0 < len(students) <= limits.STUDENTS:
        raise InputError(f"{path} lists {len(students):,} students; list from 1 to {limits.STUDENTS:,}, one a line")
    return Roster(students, [*notes, *_shared_ids(students)])


def _refuse_two_name_columns(header: Header, path: PathLike, name_column: str | None) -> None:
    for column in header.names:
        if name_column is None and header.titles.count(header.titles[column]) > 1:
            raise InputError(
                f"{path} has two columns headed {header.titles[column]!r}; "
                "rename one, or take the first with --name-column"
            )


def _refuse_header_among_names(tab: Tab, header: Header, path: PathLike, name_column: str | None) -> None:
    """In a single column, nothing tells a title from a student."""
    if name_column is None and len(titles := filled(header.titles)) == 1 and tab.header_row > min(tab.rows):
        raise InputError(
            f"{path}: {tab.place(tab.header_row)} ({titles[0]}) looks like a header, but the rows above it may be "
            f'students; delete it, or skip them with --name-column "{titles[0]}"'
        )


def _skipped(place: str, text: str, reason: str) -> str:
    return f"Skipped {place} of the roster ({text[:60]}): {reason}"


def _unknown_ids(tab: Tab, header: Header) -> Iterator[str]:
    body = [cells for number, cells in tab.rows.items() if number > tab.header_row]
    for column, title in enumerate(header.titles):
        if column not in header.remembered:
            values = [cells[column] for cells in body if any(cells[column : column + 1])]
            if values and len(set(values)) == len(values) and all(map(_LIKE_AN_ID.fullmatch, values)):
                yield f"The roster's column {title!r} is not kept; if it holds ids, head it 'Student code'"


def _plain_list(tab: Tab, path: PathLike, name_column: str | None, notes: list[str]) -> Iterator[_Entry]:
    if name_column is not None or any(len(filled(cells)) > 1 for cells in tab.rows.values()):
        fullest = max(map(filled, list(tab.rows.values())[:5]), key=len, default=[])
        seen = ", ".join(cell.strip('"')[:30] for cell in fullest[:8])
        if name_column is not None:
            raise InputError(f"{path} has no column headed {name_column!r}; give --name-column one of: {seen}")
        raise InputError(
            f"{path} has several columns ({seen}) and none is headed Name; "
            "choose one with --name-column HEADER, add that header, or list one name a line"
        )
    rows = {number: filled(cells) for number, cells in tab.rows.items()}
    return _entries(tab._replace(rows=rows), Header(["Name"], [0]), path, notes)


def _entries(tab: Tab, header: Header, path: PathLike, notes: list[str]) -> Iterator[_Entry]:
    id_columns, remembered = header.ids, header.remembered
    seeding_columns = [column for column in id_columns if plain(header.titles[column]) in SEEDING_IDS]
    for number, row in tab.rows.items():
        if number == tab.header_row:
            continue
        cells = row + [""] * (len(header.titles) - len(row))
        name, place = header.name_in(cells), tab.place(number)
        ids = {column: cells[column].removesuffix(".0") for column in id_columns if not _NO_ID.fullmatch(cells[column])}
        if reason := _why_no_student(tab, header, number, cells, bool(ids)):
            notes.append(_skipped(place, ", ".join(filled(cells)), reason))
            continue
        if tab.header and sorted(map(plain, filled(cells))) == sorted(map(plain, filled(header.titles))):
            raise InputError(f"{path}: {place} repeats the header in another order; give all rows the same columns")
        _refuse_damage(name, [cells[column] for column in (*header.names, *ids)], f"{path}: {place}")
        seeding_id = next((ids[column] for column in seeding_columns if column in ids), "")
        columns = {header.titles[column]: ids.get(column, cells[column]) for column in remembered}
        yield _Entry(tab.name, place, name, seeding_id, next(iter(ids.values()), ""), columns)


def _why_no_student(tab: Tab, header: Header, number: int, cells: list[str], has_id: bool) -> str:
    name = header.name_in(cells).casefold()
    if number < tab.header_row:
        return "it is above the header"
    if tab.header and name == header.name_in(header.titles).casefold():
        return "it repeats the header"
    if not any(map(str.isalnum, name)) and not (has_id and len(filled(cells)) > 1):
        return "it has no name"
    if name in _LABELS and not has_id:
        return "it is no student"
    if name in _CANVAS_TEST_STUDENT and ("," in name or is_canvas(header.titles)):
        return "it is Canvas's test student"
    return ""


def _refuse_damage(name: str, cells: list[str], where: str) -> None:
    if not any(map(str.isalnum, name)) and not _ERROR_VALUE.fullmatch(name):
        raise InputError(f"{where} has an id and no name; fill in the name or delete the row")
    for cell in cells:
        if _ERROR_VALUE.fullmatch(cell):
            shown = "a formula with no stored value" if cell.startswith("=") else f"the error {cell}"
            raise InputError(f"{where} holds {shown}; type the name or id there, or delete the row")
        if _ROUNDED_ID.fullmatch(cell):
            raise InputError(
                f"{where} has the id {cell}, whose digits a spreadsheet has rounded away; "
                "export the roster again, and use it without saving it"
            )


def _listed_once(entries: list[_Entry], path: PathLike, notes: list[str]) -> list[_Entry]:
    """One name with one id is one student. Without ids, a name twice on one tab is two."""
    kept: list[_Entry] = []
    seen: dict[tuple[str, str], _Entry] = {}
    for entry in entries:
        first = seen.setdefault((entry.name.casefold(), entry.any_id.lstrip("0").casefold()), entry)
        has_id = bool(entry.any_id.lstrip("0"))
        if first is entry or (not has_id and first.tab == entry.tab):
            kept.append(entry)
            continue
        ids, others = (Student(each.name, columns=each.columns).known_ids for each in (entry, first))
        if not has_id or any(others.get(title, value) != value for title, value in ids.items()):
            raise InputError(
                f"{path}: {first.place} and {entry.place} may be one {entry.name} or two; "
                "give each an id of their own, or delete one"
            )
        notes.append(_skipped(entry.place, entry.name, f"it repeats {first.place}"))
    return kept


def _students(entries: list[_Entry]) -> list[Student]:
    namesakes = Counter(entry.name.casefold() for entry in entries)
    turns, identities, names = Counter[str](), set[str](), set[str]()
    students = []
    for entry in entries:
        turns[entry.name.casefold()] += 1
        turn = turns[entry.name.casefold()]
        identity = unused(f"{entry.name}\n{entry.seeding_id.lstrip('0') or turn}".casefold(), identities)
        name = entry.name
        if namesakes[name.casefold()] > 1 and (entry.any_id or turn > 1):
            name = f"{name} ({entry.any_id or turn})"
        students.append(Student(unused(name, names), identity, entry.columns))
    return students


def unused(text: str, taken: set[str]) -> str:
    """The text, with a number if need be. It is added to `taken`, which holds no capitals."""
    candidate, turn = text, 1
    while candidate.casefold() in taken:
        turn += 1
        candidate = f"{text} ({turn})"
    taken.add(candidate.casefold())
    return candidate


def _shared_ids(students: list[Student]) -> Iterator[str]:
    owners: dict[tuple[str, str], Student] = {}
    for student in students:
        others = [owners.setdefault(known, student) for known in student.known_ids.items()]
        if twin := next((other for other in others if other is not student), None):
            yield f"{twin.name} and {student.name} share an id; mend the roster before you import their marks"
