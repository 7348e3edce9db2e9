"""A roster's file as rows of text, with its header found."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from openpyxl import load_workbook

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike, decode, read_bytes
from sheetw2v.classroom.roster_headers import Header, as_header
from sheetw2v.errors import InputError
from sheetw2v.reading.archive import Archive, DamagedError, decoding
from sheetw2v.reading.formats import OLE_SIGNATURE, ZIP_SIGNATURE, read_tables
from sheetw2v.reading.table import Cell, Table

Rows = dict[int, list[str]]  # by number, without the empty ones
_HEADER_WITHIN = 20  # rows
_ID_WITHIN = 50  # columns
_PADDED_FORMAT = re.compile(rb'formatCode="00+"')
_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1f"
_SEVERAL_COLUMNS = re.compile(r"[\t;|]|,.*[,@\d]|[@\d].*,")  # only "Lee, Ann" is a name with a separator in it
_WORDS = re.compile(r"[^\W\d_]{2}[^\d@/]*")
_MOST_ROWS = 10 * limits.STUDENTS  # a student may be listed once for each section


class Tab(NamedTuple):
    name: str  # empty where the file has only one
    rows: Rows
    header_row: int  # 0 for none
    header: Header | None
    quoted_rows: tuple[tuple[int, str], ...] = ()  # the number and text of each line that continues a quoted cell

    def place(self, number: int) -> str:
        return f"row {number} of tab {self.name!r}" if self.name else f"row {number}"


def read_tabs(path: PathLike, encoding: str, name_column: str | None) -> list[Tab]:
    data = read_bytes(path, limits.DENSE_BYTES)
    # Blackboard's .xls is text, so that name says nothing.
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)) or Path(path).suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        tables = [table for table in read_tables(path, data=data) if table.last_row]
        shown = _zero_padded(data, tables)
        return [
            _tab(table.name if len(tables) > 1 else "", _table_rows(table, shown, path), name_column)
            for table in tables
        ]
    text = decode(data, path, encoding, "name its encoding, as in --encoding cp1252, or save it as CSV UTF-8")
    return [_text_tab(text, path, name_column)]


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _tab(name: str, rows: Rows, name_column: str | None) -> Tab:
    """The header is the fullest row near the top that heads names. A title above it has fewer cells."""
    top = islice(rows.items(), _HEADER_WITHIN)
    headers = {number: header for number, cells in top if (header := as_header(cells, name_column))}
    if not headers:
        return Tab(name, rows, 0, None)
    number = max(headers, key=lambda number: len(filled(rows[number])))
    if name_column is None and _is_a_role(headers[number], rows):
        return Tab(name, rows, 0, None)
    return Tab(name, rows, number, headers[number])


def _is_a_role(header: Header, rows: Rows) -> bool:
    """The word "Student" all down a column heads nothing."""
    column, titles = header.names[0], header.titles
    alike = [cells for cells in rows.values() if cells[column : column + 1] == [titles[column]]]
    return len(header.names) == 1 and any(filled(cells) != filled(titles) for cells in alike)


def _zero_padded(data: bytes, tables: list[Table]) -> dict[tuple[str, Cell], str]:
    """By tab and cell, the ids that an .xlsx stores as numbers and shows with leading zeros."""
    shown: dict[tuple[str, Cell], str] = {}
    with suppress(DamagedError), decoding(), warnings.catch_warnings(action="ignore"):
        if not _PADDED_FORMAT.search(Archive(data).read("xl/styles.xml")):
            return shown
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for table in tables:
            rows, columns = (int(places.max(initial=1)) for places in table.number_cells)
            for line in book[table.name].iter_rows(1, min(rows, _MOST_ROWS), 1, min(columns, _ID_WITHIN)):
                for cell in line:
                    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
                        shown[table.name, Cell(cell.row, cell.column)] = str(cell.value).zfill(len(cell.number_format))
    return shown


def _table_rows(table: Table, shown: dict[tuple[str, Cell], str], path: PathLike) -> Rows:
    rows = {
        number: {column: shown.get((table.name, Cell(number, column)), text) for column, text in row.items()}
        for number, row in table.text_rows().items()
    }
    _refuse_size(len(rows), path)
    columns = sorted({column for row in rows.values() for column in row})
    if len(rows) * len(columns) > limits.WORKBOOK_CELLS:
        raise InputError(f"{path} has {len(columns):,} columns; keep only those with names and ids")
    tidied = {number: [_tidy(row.get(column, "")) for column in columns] for number, row in rows.items()}
    return {number: cells for number, cells in tidied.items() if any(cells)}


def _refuse_size(rows: int, path: PathLike) -> None:
    if rows > _MOST_ROWS:
        raise InputError(f"{path} has over {_MOST_ROWS:,} rows; list at most {limits.STUDENTS:,} students")


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split())


def _text_tab(text: str, path: PathLike, name_column: str | None) -> Tab:
    text = re.sub(r"\Asep=.\r?\n", "", text)  # a hint that Excel hides
    # The line added at the end shows a quote that is left open on the last.
    lines = [*io.StringIO(text.removesuffix("\x1a") + "\n", newline=""), "\n"]
    _refuse_size(sum(bool(line.strip(_DELIMITERS + " \r\n")) for line in lines), path)
    delimiter = _delimiter(lines, path, name_column)
    records = list(_records(lines, delimiter, path))
    for record in records:
        _refuse_open_quote(record, delimiter, path)
    tab = _tab("", _rows(records), name_column)
    if delimiter == _NO_DELIMITER:
        return _list_of_names(tab, records, path)
    _refuse_shifted_cells(tab, records, delimiter, path)
    return tab._replace(quoted_rows=tuple(_quoted_rows(tab, records, delimiter, path)))


class _Record(NamedTuple):
    number: int
    cells: list[str]
    lines: list[str]


def _records(lines: list[str], delimiter: str, path: PathLike) -> Iterator[_Record]:
    if delimiter == _NO_DELIMITER:  # a spreadsheet pads a list with empty columns
        lines = [line.strip(_DELIMITERS + " \r\n") + "\n" for line in lines]
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if any(map(_tidy, cells)):
                yield _Record(start + 1, cells, lines[start : reader.line_num])
            start = reader.line_num
    except csv.Error:
        raise InputError(f"{path}: row {start + 1} is too long for a roster; look for an unclosed quote") from None


def _rows(records: list[_Record]) -> Rows:
    return {record.number: list(map(_tidy, record.cells)) for record in records}


def _delimiter(lines: list[str], path: PathLike, name_column: str | None) -> str:
    """The one that splits the header into most columns. The other rows have commas in their names and numbers."""
    widths = {_NO_DELIMITER: 1}
    for delimiter in _DELIMITERS:
        top = list(islice(_records(lines, delimiter, path), _HEADER_WITHIN))
        if header := _tab("", _rows(top), name_column).header:
            widths[delimiter] = len(filled(header.titles))
    return max(widths, key=widths.__getitem__)


def _open_quote(record: _Record, path: PathLike) -> InputError:
    return InputError(f'{path}: row {record.number} opens a quote (") and does not close it; close it or delete it')


def _refuse_open_quote(record: _Record, delimiter: str, path: PathLike) -> None:
    if len(record.lines) > 1:
        try:
            list(csv.reader(record.lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise _open_quote(record, path) from None


def _refuse_shifted_cells(tab: Tab, records: list[_Record], delimiter: str, path: PathLike) -> None:
    assert tab.header
    width = len(tab.header.titles)
    body = [record for record in records if record.number > tab.header_row]
    (header_line,) = ("".join(record.lines) for record in records if record.number == tab.header_row)
    all_end_in_a_delimiter = all(len(record.cells) != width for record in body)
    for record in body:
        surplus = tab.rows[record.number][width - 1 :]
        if len(surplus) > 1 and any(surplus[1:] if all_end_in_a_delimiter else surplus):
            raise InputError(
                f"{path}: row {record.number} has more cells than there are headers; "
                f"put quotes around a name with {delimiter!r} in it, or add the missing header"
            )
        if delimiter == "," and (name := _split_name(tab.header, header_line, record)):
            raise InputError(
                f"{path}: in row {record.number}, {name!r} may be one name or two cells; put quotes around the name"
            )


def _split_name(header: Header, header_line: str, record: _Record) -> str:
    """An unquoted "Lee, Ann" leaves no cell over where the row is short, or the last header is empty."""
    column, line = header.names[0], "".join(record.lines)
    name, after, *rest = [*record.cells[column:], "", ""]
    if len(header.names) > 1 or not name or f'"{name}"' in line or not _WORDS.fullmatch(after):
        return ""
    if f"{name}, {after}" in line and ", " not in header_line and line.count(", ") == 1:
        return f"{name}, {after}"
    is_in_place_of_an_id = column + 1 in header.ids and after.istitle() and re.search(r"[\d@]", rest[0])
    return f"{name},{after}" if is_in_place_of_an_id and len(name.split()) == 1 else ""


def _quoted_rows(tab: Tab, records: list[_Record], delimiter: str, path: PathLike) -> Iterator[tuple[int, str]]:
    """Two stray quotes make one cell of the rows between them, in whichever column they stand."""
    assert tab.header
    for record in records:
        broken = {column: cell for column, cell in enumerate(record.cells) if re.search("[\r\n]", cell)}
        for column, cell in broken.items():
            enough_for_a_row = 1 if column in tab.header.names else len(filled(tab.header.titles)) - 1
            if cell.count(delimiter) >= enough_for_a_row:
                raise InputError(
                    f'{path}: row {record.number} opens a quote (") that takes in the next row; '
                    "delete the quote, or put the cell on one line"
                )
        if broken.keys() - tab.header.names:
            lines = enumerate(map(_tidy, record.lines[1:]), record.number + 1)
            yield from ((number, line) for number, line in lines if line)


def _list_of_names(tab: Tab, records: list[_Record], path: PathLike) -> Tab:
    """Each line is one name. A line that looks like more is given back as its columns, and has no header."""
    for record in records:
        if record.number > tab.header_row and _SEVERAL_COLUMNS.search(record.cells[0]):
            columns = {other.number: re.split(f"[{_DELIMITERS}]", other.cells[0]) for other in records}
            return Tab("", columns, 0, None)
        if len(record.lines) > 1:
            raise _open_quote(record, path)
    return tab
