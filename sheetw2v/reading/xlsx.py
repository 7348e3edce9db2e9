"""Reads .xlsx cells in one sparse pass.

calamine allocates the whole rectangle, gigabytes for a few thousand words, and openpyxl is several times slower.
"""

import gc
import posixpath
from collections.abc import Iterator
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring
from zipfile import ZipFile

from openpyxl.utils.escape import unescape

from sheetw2v.addresses import LAST_COLUMN, LAST_ROW, ROW_STRIDE, column_letters
from sheetw2v.reading.table import NO_VALUE, Table

_CHUNK = 1 << 16


def xlsx_tables(archive: ZipFile) -> Iterator[Table]:
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.attrib["Target"]))[1:] for link in links}
    strings = [
        _string(item)
        for link in links
        if link.attrib["Type"].endswith("/sharedStrings")
        for item in _children(archive.open(parts[link.get("Id")]), "*")
    ]
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        (link_id,) = (value for name, value in sheet.items() if name.endswith("}id"))
        # The collector would walk every parsed element again and again, and none of them is in a cycle.
        collecting = gc.isenabled()
        gc.disable()
        try:
            table = _table(sheet.attrib["name"], archive.open(parts[link_id]), strings)
        finally:
            if collecting:
                gc.enable()
        yield table


def _children(part: IO[bytes], path: str) -> Iterator[Element]:
    """The children of one element, each dropped once it has been seen."""
    builder = TreeBuilder()
    holder = builder.start("holder", {})
    parser = XMLParser(target=builder)
    with part:
        while chunk := part.read(_CHUNK):
            parser.feed(chunk)
            if (parent := holder.find(path)) is not None:
                yield from parent[:-1]
                del parent[:-1]
    parser.close()
    yield from holder.iterfind(f"{path}/*")


def _string(item: Element) -> str:
    runs = (
        [item[0]] if len(item) == 1 and item[0].tag.endswith("}t") else item.findall("{*}t") + item.findall("{*}r/{*}t")
    )
    return "".join(unescape(run.text or "") for run in runs)


@cache
def _column_numbers() -> dict[str, int]:
    return {letters: number for number, letters in enumerate(column_letters())}


def _table(name: str, part: IO[bytes], strings: list[str]) -> Table:
    numbers: dict[int, float] = {}
    texts: dict[int, str] = {}
    column_of, row_number = _column_numbers(), 0
    for row in _children(part, "*/{*}sheetData"):
        row_number = int(row.get("r", row_number + 1))
        if not 0 < row_number <= LAST_ROW or len(row) > LAST_COLUMN:
            raise ValueError("a row lies outside the sheet")
        value_tag, formula_tag = row.tag[:-3] + "v", row.tag[:-3] + "f"
        start = key = row_number * ROW_STRIDE
        for cell in row:
            reference = cell.get("r")
            key = start + column_of[reference.rstrip("0123456789")] if reference else key + 1
            value, kind = cell.findtext(value_tag), cell.get("t", "n")
            if kind == "n" and value:
                numbers[key] = float(value)
            elif kind == "inlineStr" and len(cell):
                texts[key] = _string(cell[-1])
            elif value:
                texts[key] = (
                    strings[int(value)] if kind == "s" else ("FALSE", "TRUE")[int(value)] if kind == "b" else value
                )
            elif (value is None or kind != "str") and cell.find(formula_tag) is not None:
                texts[key] = NO_VALUE
    return Table(name, numbers, texts)
