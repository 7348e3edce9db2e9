"""Reads .xlsx cells in one sparse pass.

calamine allocates the whole rectangle, gigabytes for a few thousand words, and openpyxl is several times slower.
"""

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from openpyxl.utils.escape import unescape

from sheetw2v.base.addresses import LAST_COLUMN, LAST_ROW, cell_number, column_letters
from sheetw2v.base.collector import collector_paused
from sheetw2v.reading.archive import Archive, DamagedError, decoding
from sheetw2v.reading.table import NO_VALUE, Table

_USUAL_PLACE = "xl/workbook.xml"


class _Link(NamedTuple):
    kind: str
    part: str


def workbook_part(archive: Archive) -> str | None:
    """None if the archive is no .xlsx."""
    named = [link.part for link in _links(archive, "").values() if link.kind == "officeDocument"]
    return next((part for part in (*named, _USUAL_PLACE) if part in archive), None)


def xlsx_tables(archive: Archive, workbook: str) -> Iterator[Table]:
    links = _links(archive, workbook)
    strings = [
        _string(item)
        for link in links.values()
        if link.kind == "sharedStrings"
        for item in _children(archive.chunks(link.part), "*")
    ]
    sheets = archive.xml(workbook).findall("{*}sheets/{*}sheet")
    if not sheets:
        raise DamagedError("no sheets")
    for sheet in sheets:
        link = links.get(next((value for name, value in sheet.items() if name.endswith("}id")), ""))
        if link is None:
            raise DamagedError("a sheet has no part")
        with collector_paused():
            table = _table(sheet.get("name", ""), archive.chunks(link.part), strings)
        yield table


def _links(archive: Archive, part: str) -> dict[str, _Link]:
    """What a part refers to, by id. The package itself is the part ""."""
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    links = {}
    for link in archive.xml(listing) if listing in archive else ():
        target = posixpath.join(folder, link.get("Target", "").replace("\\", "/"))
        links[link.get("Id", "")] = _Link(link.get("Type", "").rpartition("/")[2], target)
    return links


def _children(chunks: Iterator[bytes], path: str) -> Iterator[Element]:
    """The children of one element, each dropped once it has been seen."""
    builder = TreeBuilder()
    holder = builder.start("holder", {})
    parser = XMLParser(target=builder)
    for chunk in chunks:
        with decoding():
            parser.feed(chunk)
        if (parent := holder.find(path)) is not None:
            yield from parent[:-1]
            del parent[:-1]
    with decoding():
        parser.close()
    yield from holder.iterfind(f"{path}/*")


def _string(item: Element) -> str:
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return _unescaped(item[0].text)
    return "".join(_unescaped(run.text) for run in item.findall("{*}t") + item.findall("{*}r/{*}t"))


def _unescaped(text: str | None) -> str:
    return unescape(text) if text and "_x" in text else text or ""


@cache
def _column_numbers() -> dict[str, int]:
    return {letters: number for number, letters in enumerate(column_letters())}


def _table(name: str, chunks: Iterator[bytes], strings: list[str]) -> Table:
    numbers: dict[int, float] = {}
    texts: dict[int, str] = {}
    column_of, row_number = _column_numbers(), 0
    for row in _children(chunks, "*/{*}sheetData"):
        with decoding():
            row_number = int(row.get("r", row_number + 1))
        if not 0 < row_number <= LAST_ROW or len(row) > LAST_COLUMN:
            raise DamagedError("a row lies outside the sheet")
        namespace = row.tag.removesuffix("row")
        value_tag, formula_tag, inline_tag = namespace + "v", namespace + "f", namespace + "is"
        start = key = cell_number(row_number, 0)
        for cell in row:
            reference, value, kind = cell.get("r"), cell.findtext(value_tag), cell.get("t", "n")
            try:
                key = start + column_of[reference.rstrip("0123456789")] if reference else key + 1
                if kind == "n" and value:
                    numbers[key] = float(value)
                    continue
                if kind == "s" and value:
                    texts[key] = strings[int(value)]
                    continue
            except (ValueError, LookupError) as error:
                raise DamagedError(f"cell {reference} is garbled") from error
            if kind == "inlineStr" and (inline := cell.find(inline_tag)) is not None:
                texts[key] = _string(inline)
            elif kind == "b" and value:
                texts[key] = "FALSE" if value == "0" else "TRUE"
            elif value:
                texts[key] = _unescaped(value)
            elif (value is None or kind != "str") and cell.find(formula_tag) is not None:
                texts[key] = NO_VALUE
    return Table(name, numbers, texts)
