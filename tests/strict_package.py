"""Looks for the faults behind Excel's repair prompt, which other programs forgive."""

import math
import re
from itertools import combinations
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange

PORTABLE = {
    *(
        "ABS",
        "AVERAGE",
        "COUNT",
        "EXACT",
        "EXP",
        "IF",
        "IFERROR",
        "INDEX",
        "ISNUMBER",
        "LARGE",
        "LN",
        "MATCH",
        "MAX",
        "MIN",
        "MMULT",
    ),
    *("PRODUCT", "SQRT", "SUM", "SUMIF", "SUMPRODUCT", "SUMSQ"),
}
SHEET_ORDER = [
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "mergeCells"),
    *("conditionalFormatting", "dataValidations", "hyperlinks", "pageMargins", "pageSetup", "rowBreaks", "drawing"),
]


def check_package(path):
    with ZipFile(path) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        parts = {name: fromstring(archive.read(name)) for name in archive.namelist()}
    assert all(part.get("PartName")[1:] in parts for part in parts["[Content_Types].xml"].iterfind("{*}Override"))
    names = [sheet.get("name") for sheet in parts["xl/workbook.xml"].iterfind(".//{*}sheet")]
    assert len({name.lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"[^\[\]:*?/\\']{1,31}", name) for name in names)
    assert not parts["xl/workbook.xml"].findall(".//{*}definedName")
    styles = len(parts["xl/styles.xml"].find("{*}cellXfs"))
    changes = len(parts["xl/styles.xml"].find("{*}dxfs"))
    _check_styles(parts["xl/styles.xml"])
    for name, sheet in parts.items():
        if re.fullmatch(r"xl/worksheets/sheet\d+\.xml", name):
            _check_sheet(sheet, styles)
            assert all(int(rule.get("dxfId", 0)) < max(1, changes) for rule in sheet.iterfind(".//{*}cfRule"))


def _check_styles(styles):
    assert all(int(table.get("count")) == len(table) for table in styles)
    for look in styles.find("{*}cellXfs"):
        for kind in ("font", "fill", "border"):
            assert int(look.get(f"{kind}Id")) < len(styles.find(f"{{*}}{kind}s"))


def _check_sheet(sheet, styles):
    ranks = [SHEET_ORDER.index(child.tag.partition("}")[2]) for child in sheet]
    assert ranks == sorted(ranks)
    rows = [int(row.get("r")) for row in sheet.find("{*}sheetData")]
    assert rows == sorted(set(rows))
    places = []
    for row in sheet.find("{*}sheetData"):
        assert float(row.get("ht", 0)) <= 409
        for cell in row:
            places.append(coordinate_to_tuple(cell.get("r")))
            assert places[-1][0] == int(row.get("r")) and places[-1][1] <= 16_384
            assert 0 <= int(cell.get("s")) < styles
            formula = cell.findtext("{*}f", "")
            assert len(formula) <= 8192 and set(re.findall(r"([A-Z]+)\(", formula)) <= PORTABLE
            if cell.get("t") is None and len(cell):
                assert math.isfinite(float(cell.findtext("{*}v")))
    assert places == sorted(set(places))
    columns = [column for _, column in places]
    assert CellRange(sheet.find("{*}dimension").get("ref")).bounds == (min(columns), rows[0], max(columns), rows[-1])
    merges = [CellRange(merge.get("ref")) for merge in sheet.iterfind(".//{*}mergeCell")]
    assert all(one.isdisjoint(other) for one, other in combinations(merges, 2))
    assert all(float(column.get("width")) <= 255 for column in sheet.iterfind(".//{*}col"))
