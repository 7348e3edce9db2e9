"""Many copies of one workbook that differ only in the values of a few cells."""

import re
from collections.abc import Sequence
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sheetw2v.base.saving import SEAL_LENGTH, sealed
from sheetw2v.writers.xlsx_rows import text_ending

_FIRST_SHEET = "xl/worksheets/sheet1.xml"
_CELL = re.compile(
    r'<c r="(?P<address>\w+)" s="\d+"(?:>(?:<f>[^<]*</f>)?<v>(?P<number>[^<]*)</v>|(?P<text> t="inlineStr">.*?</c>))',
    re.DOTALL,
)


class Stencil:
    def __init__(self, workbook: bytes, addresses: Sequence[str]) -> None:
        """`workbook` is from `workbook_bytes`. Each cell, on its first sheet, holds a number or a plain text."""
        others = BytesIO()
        with ZipFile(BytesIO(workbook)) as parts, ZipFile(others, "w") as rest:
            sheet = parts.read(_FIRST_SHEET).decode()
            for part in parts.infolist():
                if part.filename != _FIRST_SHEET:
                    rest.writestr(part, parts.read(part))
        self._others = others.getvalue()

        wanted = set(addresses)
        self._pieces: list[str] = []  # the sheet's XML, with a place left for each value
        places, end = {}, 0
        for cell in _CELL.finditer(sheet):
            if cell["address"] in wanted:
                start, stop = cell.span("text" if cell["text"] else "number")
                self._pieces += [sheet[end:start], ""]
                places[cell["address"]], end = len(self._pieces) - 1, stop
        self._pieces.append(sheet[end:])
        self._places = [places[address] for address in addresses]

    def filled(self, values: Sequence[float | str]) -> bytes:
        """A finite number for each cell that had a number, and a text for each that had a text."""
        pieces = list(self._pieces)
        for place, value in zip(self._places, values, strict=True):
            pieces[place] = text_ending(value) if isinstance(value, str) else repr(value)
        buffer = BytesIO(self._others)
        with ZipFile(buffer, "a") as archive:
            archive.writestr(ZipInfo(_FIRST_SHEET), "".join(pieces), ZIP_DEFLATED, compresslevel=1)
            archive.comment = b" " * SEAL_LENGTH
        return sealed(buffer.getvalue()[:-SEAL_LENGTH])
