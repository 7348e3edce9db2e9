"""Opens a spreadsheet of any supported format as tables."""

import csv
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError

from sheetw2v import limits
from sheetw2v.addresses import ROW_STRIDE
from sheetw2v.errors import InputError
from sheetw2v.files import PathLike, decode, read_bytes
from sheetw2v.reading.delimited import delimited_table
from sheetw2v.reading.ods import ods_tables
from sheetw2v.reading.table import Table
from sheetw2v.reading.xlsx import xlsx_tables

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (BadZipFile, zlib.error, ParseError, CalamineError, csv.Error, EOFError, LookupError, ValueError)
_UNSUPPORTED = (NotImplementedError, RuntimeError, OverflowError, OSError)  # zipfile's answers to a garbled header


def read_tables(path: PathLike, delimiter: str = "", published: bool = False) -> list[Table]:
    """Every sheet of the file. Text is split at `delimiter`, or at whichever one it uses most.

    A `published` text may carry its own column letters and row numbers.
    """
    data = read_bytes(path, limits.UNPACKED_BYTES)
    try:
        if data.startswith(_ZIP):
            return _zipped_tables(data, path)
        if data.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in data:
            raise PasswordError
        if len(data) > limits.DENSE_BYTES:
            limit = limits.DENSE_BYTES // 10**6
            raise InputError(f"{path} is over the limit of {limit} MB for its format; save it as .xlsx")
        if data.startswith(_OLE):
            return list(_xls_tables(data))
        if Path(path).suffix.lower() in WORKBOOK_SUFFIXES:
            raise ValueError
        return [delimited_table(decode(data, path, remedy="save it as .xlsx or as CSV UTF-8"), delimiter, published)]
    except InputError:
        raise
    except PasswordError:
        raise InputError(f"{path} is password-protected; save a copy without the password") from None
    except (*_DAMAGE, *_UNSUPPORTED):
        raise InputError(
            f"{path} is damaged or is not a spreadsheet; save it again as .xlsx, .xls, .ods, .csv or .tsv"
        ) from None


def _zipped_tables(data: bytes, path: PathLike) -> list[Table]:
    with ZipFile(BytesIO(data)) as archive:
        size, names = sum(member.file_size for member in archive.infolist()), archive.namelist()
        if size > limits.UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to {size // 10**6:,} MB and the limit is {limits.UNPACKED_BYTES // 10**6} MB; "
                "save a copy with fewer sheets"
            )
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise PasswordError
        if "xl/workbook.xml" in names:
            return list(xlsx_tables(archive))
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise PasswordError
        with archive.open("content.xml") as content:
            return list(ods_tables(content))


def _xls_tables(data: bytes) -> Iterator[Table]:
    with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
        for name in book.sheet_names:
            numbers, texts = {}, {}
            rows: list[list[Any]] = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                False, preserve_errors=True
            )
            for row_number, row in enumerate(rows, 1):
                for key, value in enumerate(row, row_number * ROW_STRIDE + 1):
                    if value == "":
                        continue
                    if isinstance(value, int | float) and not isinstance(value, bool):
                        numbers[key] = float(value)
                    else:
                        texts[key] = value.value if isinstance(value, CellError) else str(value)
            yield Table(name, numbers, texts)
