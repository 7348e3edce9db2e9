"""Reads the old binary .xls format."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError

from sheetw2v.base.addresses import cell_number
from sheetw2v.reading.archive import DamagedError, LockedError, decoding
from sheetw2v.reading.table import Table


def xls_tables(data: bytes) -> Iterator[Table]:
    for name, rows in _sheets(data).items():
        numbers, texts = {}, {}
        for row_number, row in enumerate(rows, 1):
            for key, value in enumerate(row, cell_number(row_number, 1)):
                if isinstance(value, int | float) and not isinstance(value, bool):
                    numbers[key] = float(value)
                elif value != "":
                    texts[key] = value.value if isinstance(value, CellError) else str(value)
        yield Table(name, numbers, texts)


def _sheets(data: bytes) -> dict[str, list[list[Any]]]:
    try:
        with decoding(), CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
            return {name: sheet.to_python(False, preserve_errors=True) for name, sheet in sheets.items()}
    except PasswordError as error:
        raise LockedError from error
    except CalamineError as error:
        raise DamagedError from error
