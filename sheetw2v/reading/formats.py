"""Opens a spreadsheet of any supported format as tables."""

import csv
from collections.abc import Callable
from pathlib import Path

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike, decode, read_bytes
from sheetw2v.errors import InputError
from sheetw2v.reading.archive import Archive, DamagedError, LockedError
from sheetw2v.reading.delimited import delimited_table
from sheetw2v.reading.ods import ods_tables
from sheetw2v.reading.table import Table
from sheetw2v.reading.xls import xls_tables
from sheetw2v.reading.xlsx import workbook_part, xlsx_tables

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
ZIP_SIGNATURE, OLE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_tables(
    path: PathLike,
    delimiter: str = "",
    published: bool = False,
    data: bytes | None = None,
    advance: Callable[[float], object] | None = None,
) -> list[Table]:
    """Every sheet of the file. Text is split at `delimiter`, or at whichever one it uses most.

    A `published` text may carry its own column letters and row numbers. Given `data`, the path only names the file.
    `advance` is told each further share of a zipped file that has been read.
    """
    if data is None:
        data = read_bytes(path, limits.UNPACKED_BYTES)
    try:
        if data.startswith(ZIP_SIGNATURE):
            return _zipped_tables(Archive(data, advance), path)
        if data.startswith(OLE_SIGNATURE) and "EncryptedPackage".encode("utf-16-le") in data:
            raise LockedError
        if len(data) > limits.DENSE_BYTES:
            limit = limits.DENSE_BYTES // 10**6
            raise InputError(f"{path} is over the limit of {limit} MB for its format; save it as .xlsx")
        if data.startswith(OLE_SIGNATURE):
            return list(xls_tables(data))
        if Path(path).suffix.lower() in WORKBOOK_SUFFIXES:
            raise DamagedError("not what its name says")
        return [delimited_table(decode(data, path, remedy="save it as .xlsx or as CSV UTF-8"), delimiter, published)]
    except LockedError:
        raise InputError(f"{path} is password-protected; save a copy without the password") from None
    except (DamagedError, csv.Error):
        raise InputError(
            f"{path} is damaged or is not a spreadsheet; save it again as .xlsx, .xls, .ods, .csv or .tsv"
        ) from None


def _zipped_tables(archive: Archive, path: PathLike) -> list[Table]:
    if archive.unpacked_size > limits.UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to {archive.unpacked_size // 10**6:,} MB and the limit is "
            f"{limits.UNPACKED_BYTES // 10**6} MB; save a copy with fewer sheets"
        )
    if archive.is_encrypted:
        raise LockedError
    if workbook := workbook_part(archive):
        return list(xlsx_tables(archive, workbook))
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise LockedError
    return list(ods_tables(archive.chunks("content.xml")))
