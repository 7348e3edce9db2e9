"""Reads .ods cells sparsely, for the reason given in xlsx.py."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, XMLPullParser

from sheetw2v.base import limits
from sheetw2v.base.addresses import LAST_COLUMN, LAST_ROW, cell_number
from sheetw2v.reading.archive import DamagedError, decoding
from sheetw2v.reading.table import NO_VALUE, Table

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)
_ROWS_REPEATED, _COLUMNS_REPEATED = f"{_TABLE}number-rows-repeated", f"{_TABLE}number-columns-repeated"


def ods_tables(content: Iterator[bytes]) -> Iterator[Table]:
    numbers: dict[int, float] = {}
    texts: dict[int, str] = {}
    row_tag, table_tag, top, count = f"{_TABLE}table-row", f"{_TABLE}table", 1, 0
    for element in _elements(content):
        if element.tag == row_tag:
            repeats = _repeats(element, _ROWS_REPEATED)
            for columns, value in _filled_cells(element):
                count += repeats * len(columns)
                if count > 2 * limits.WORKBOOK_CELLS or top + repeats > LAST_ROW + 1 or columns[-1] > LAST_COLUMN:
                    raise DamagedError("more cells than a sheet holds")
                keys = [cell_number(row, column) for row in range(top, top + repeats) for column in columns]
                if isinstance(value, str):
                    texts.update(dict.fromkeys(keys, value))
                else:
                    numbers.update(dict.fromkeys(keys, value))
            top += repeats
            element.clear()
        elif element.tag == table_tag:
            yield Table(element.get(f"{_TABLE}name", ""), numbers, texts)
            numbers, texts, top = {}, {}, 1


def _elements(content: Iterator[bytes]) -> Iterator[Any]:
    parser: Any = XMLPullParser()
    for chunk in content:
        with decoding():
            parser.feed(chunk)
            events = list(parser.read_events())
        yield from (element for _, element in events)
    with decoding():
        parser.close()


def _repeats(element: Element, attribute: str) -> int:
    text = element.get(attribute, "1")
    if not text.isdecimal() or len(text) > 9:
        raise DamagedError(f"{text!r} is no count")
    return max(1, int(text))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError as error:
        raise DamagedError(f"{text!r} is no number") from error


def _filled_cells(row: Element) -> Iterator[tuple[range, float | str]]:
    left = 1
    for cell in row:
        columns = range(left, left + _repeats(cell, _COLUMNS_REPEATED))
        left = columns.stop
        if number := cell.get(f"{_OFFICE}value"):
            yield columns, _number(number)
        elif lines := cell.findall(f"{_TEXT}p"):
            for space in cell.iter(f"{_TEXT}s"):
                space.text = " "
            if text := "\n".join("".join(line.itertext()) for line in lines):
                yield columns, text
        elif cell.get(f"{_TABLE}formula") and not cell.get(f"{_OFFICE}value-type"):
            yield columns, NO_VALUE
