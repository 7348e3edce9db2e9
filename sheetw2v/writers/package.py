"""Puts ready-made rows into an openpyxl package. All use of openpyxl's private names is here.

openpyxl cannot store a formula together with its value, so it writes each sheet without cells
and our rows are streamed in.
"""

from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.chart._chart import ChartBase
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter
from openpyxl.xml.constants import ARC_STYLE

from sheetw2v.base.saving import SEAL_LENGTH, sealed

_FAST_DEFLATE = 1


class SheetContent(NamedTuple):
    """XML, but for the extent."""

    extent: str  # the range in use
    columns: str
    rows: Iterable[str]
    after_rows: str


class ReadyChart(ChartBase):
    """A chart whose XML is already written. openpyxl's own chart objects take a millisecond a series."""

    def __init__(self, xml: str, anchor: Any) -> None:
        self.xml, self.anchor = xml, anchor


class _Archive(ZipFile):
    """Gives every member the same date, so that the same input gives the same bytes."""

    styles = ""

    def writestr(self, zinfo_or_arcname: Any, data: Any, compress_type: Any = None, compresslevel: Any = None) -> None:
        if zinfo_or_arcname == ARC_STYLE:
            data = self.styles
        super().writestr(ZipInfo(zinfo_or_arcname), data, ZIP_DEFLATED, _FAST_DEFLATE)


class _Writer(ExcelWriter):
    def __init__(self, book: Workbook, archive: ZipFile, contents: Mapping[str, SheetContent]) -> None:
        super().__init__(book, archive)
        self._contents = contents
        self._zip = archive

    def write_worksheet(self, sheet: Any) -> None:
        sheet._drawing = SpreadsheetDrawing()
        sheet._drawing.charts = sheet._charts
        content = self._contents[sheet.title]
        sheet.calculate_dimension = lambda: content.extent
        writer: Any = WorksheetWriter(sheet, BytesIO())
        writer.write()
        sheet._rels = writer._rels
        shell = writer.read()
        with self._zip.open(sheet.path[1:], "w") as part:
            part.write(shell[: shell.index(b"<sheetData")] + f"{content.columns}<sheetData>".encode())
            for text in content.rows:
                part.write(text.encode())
            part.write(f"</sheetData>{content.after_rows}".encode())
            part.write(shell[shell.index(b">", shell.rindex(b"sheetData")) + 1 :])
        self.manifest.append(sheet)

    def _write_charts(self) -> None:
        charts: list[Any] = vars(self)["_charts"]
        for chart in charts:
            self._zip.writestr(chart.path[1:], chart.xml)
            self.manifest.append(chart)


def new_workbook() -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    return book


def pack(book: Workbook, contents: Mapping[str, SheetContent], styles: str) -> bytes:
    """`contents` are by sheet title."""
    buffer = BytesIO()
    archive = _Archive(buffer, "w", ZIP_DEFLATED, compresslevel=_FAST_DEFLATE)
    archive.styles = styles
    archive.comment = b" " * SEAL_LENGTH  # a zip file ends with its comment, which makes room for the seal
    _Writer(book, archive, contents).save()
    return sealed(buffer.getvalue()[:-SEAL_LENGTH])
