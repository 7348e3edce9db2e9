"""Draws grids as a workbook."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.cell_range import CellRange, MultiCellRange
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.worksheet import Worksheet

from sheetw2v.base.addresses import address, column_letters
from sheetw2v.grid.cells import EDGES, flatten
from sheetw2v.grid.grid import Area, Grid
from sheetw2v.grid.sizes import POINTS_PER_CHARACTER, Sizes, measure, paginate
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.package import new_workbook, pack, style_array
from sheetw2v.writers.xlsx_charts import native_chart
from sheetw2v.writers.xlsx_live import add_live_parts
from sheetw2v.writers.xlsx_rows import rows_xml

_FIXED_DATE = datetime(2000, 1, 1)  # the same input gives the same bytes
_MARGIN = 0.35  # inches


def workbook_bytes(grids: Sequence[Grid], theme: Theme) -> bytes:
    book = new_workbook()
    book.properties.creator = "sheetw2v"
    book.properties.created = book.properties.modified = _FIXED_DATE
    styles = _Styles(theme)
    rows = {}
    for grid in grids:
        sheet = book.create_sheet(grid.name)
        cells = flatten(grid)
        sizes = measure(grid, cells, theme)
        _set_up(sheet, grid, sizes, theme)
        sheet.merged_cells = MultiCellRange({CellRange(area.reference) for area in cells.merges})
        style_ids = np.array([styles.id_of(sheet, *look) for look in cells.palette], dtype=object)
        extent = Area(int(cells.rows[0]), int(cells.columns.min()), int(cells.rows[-1]), int(cells.columns.max()))
        rows[grid.name] = extent.reference, rows_xml(cells, style_ids, sizes)
    return pack(book, rows)


@cache
def _border(edges: int, frame: str, outline: str) -> Border:
    plain = Side("thin", f"FF{outline}") if outline else Side()
    sides: dict[str, Any] = {
        name: Side("medium", f"FF{frame}") if edges & bit else plain for name, bit in EDGES.items()
    }
    return Border(**sides)


class _Styles:
    """Registers each look with the workbook once."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._cells: dict[str, Cell] = {}
        self._ids: dict[tuple[str, int], str] = {}

    def id_of(self, sheet: Worksheet, role: str, edges: int) -> str:
        if (role, edges) not in self._ids:
            if role not in self._cells:
                self._cells[role] = self._sample(sheet, role)
            sample = Cell(sheet, 1, 1, style_array=style_array(self._cells[role]))
            sample.border = _border(edges, self._theme.style("frame").color, self._theme.style(role).outline)
            self._ids[role, edges] = str(sample.style_id)
        return self._ids[role, edges]

    def _sample(self, sheet: Worksheet, role: str) -> Cell:
        style, cell = self._theme.style(role), Cell(sheet, 1, 1)
        underline: Any = "single" if style.underline else None
        cell.font = Font(style.font, style.size, style.bold, style.italic, color=f"FF{style.color}", u=underline)
        if style.fill:
            cell.fill = PatternFill("solid", f"FF{style.fill}")
        cell.alignment = Alignment(style.align, "center", wrap_text=style.wrap)
        cell.number_format = style.format
        return cell


def _set_up(sheet: Worksheet, grid: Grid, sizes: Sizes, theme: Theme) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = sizes.usual_height, True
    first = 1
    for width, run in groupby(np.ceil(sizes.widths[1:] / POINTS_PER_CHARACTER * 4).tolist()):
        dimension = sheet.column_dimensions[column_letters()[first]]
        dimension.width, dimension.min, dimension.max = width / 4, first, first + len(list(run)) - 1
        first = dimension.max + 1

    scale, breaks = paginate(grid, sizes)
    sheet.page_setup.orientation, sheet.page_setup.scale = "landscape", scale
    sheet.page_margins = PageMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN, header=0, footer=0)
    for row in breaks:
        sheet.row_breaks.append(Break(id=row - 1))

    if grid.frozen_rows:
        sheet.freeze_panes = address(grid.frozen_rows + 1, 1)
    add_live_parts(sheet, grid, theme)
    for chart in grid.charts:
        sheet.add_chart(native_chart(chart, theme.style("chart")))
