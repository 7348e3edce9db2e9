"""Puts ready-made rows into an openpyxl package. All use of openpyxl's private names is here.

openpyxl cannot store a formula together with its value, so it writes each sheet without cells
and our rows are streamed in.
"""

from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.styles import Font
from openpyxl.utils.indexed_list import IndexedList
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.writer.excel import ExcelWriter

from sheetw2v.base.saving import SEAL_LENGTH, sealed

_FAST_DEFLATE = 1


class _Archive(ZipFile):
    """Gives every member the same date, so that the same input gives the same bytes."""

    def writestr(self, zinfo_or_arcname: Any, data: Any, compress_type: Any = None, compresslevel: Any = None) -> None:
        super().writestr(ZipInfo(zinfo_or_arcname), data, ZIP_DEFLATED, _FAST_DEFLATE)


class _Writer(ExcelWriter):
    def __init__(self, book: Workbook, archive: ZipFile, rows: Mapping[str, tuple[str, Iterable[str]]]) -> None:
        super().__init__(book, archive)
        self._rows = rows
        self._zip = archive

    def write_worksheet(self, sheet: Any) -> None:
        sheet._drawing = SpreadsheetDrawing()
        sheet._drawing.charts = sheet._charts
        extent, rows = self._rows[sheet.title]
        sheet.calculate_dimension = lambda: extent
        links = sheet._hyperlinks
        writer: Any = WorksheetWriter(sheet, BytesIO())
        sheet._hyperlinks = links  # which the writer has just forgotten
        writer.write()
        sheet._rels = writer._rels
        shell = writer.read()
        with self._zip.open(sheet.path[1:], "w") as part:
            part.write(shell[: shell.index(b"<sheetData")] + b"<sheetData>")
            for text in rows:
                part.write(text.encode())
            part.write(b"</sheetData>" + shell[shell.index(b">", shell.rindex(b"sheetData")) + 1 :])
        self.manifest.append(sheet)


def new_workbook() -> Workbook:
    """An empty workbook whose default font, the unit of column widths, has the same digit width everywhere."""
    book: Any = Workbook()
    book.remove(book.worksheets[0])
    book._named_styles["Normal"].font = font = Font("Arial", 10)
    book._fonts = IndexedList([font])
    book._named_styles["Normal"].bind(book)
    return cast(Workbook, book)


def pack(book: Workbook, rows: Mapping[str, tuple[str, Iterable[str]]]) -> bytes:
    """`rows` has, by sheet title, the range in use and the XML of its rows."""
    buffer = BytesIO()
    archive = _Archive(buffer, "w", ZIP_DEFLATED, compresslevel=_FAST_DEFLATE)
    archive.comment = b" " * SEAL_LENGTH  # a zip file ends with its comment, which makes room for the seal
    _Writer(book, archive, rows).save()
    return sealed(buffer.getvalue()[:-SEAL_LENGTH])


def add_link(sheet: Any, cell: str, location: str) -> None:
    """openpyxl gathers links from its own cells, and these sheets have none."""
    sheet._hyperlinks.append(Hyperlink(cell, location))


def style_array(cell: Any) -> Any:
    """A cell's whole style, to start another from without registering each part again."""
    return cell._style
