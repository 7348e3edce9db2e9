"""Draws grids as a workbook."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.worksheet import Worksheet

from sheetw2v.base.addresses import address
from sheetw2v.grid.cells import flatten
from sheetw2v.grid.grid import Area, Grid
from sheetw2v.grid.sizes import Sizes, measure, paginate
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.package import SheetContent, new_workbook, pack
from sheetw2v.writers.xlsx_charts import native_chart
from sheetw2v.writers.xlsx_live import after_rows_xml
from sheetw2v.writers.xlsx_rows import columns_xml, rows_xml
from sheetw2v.writers.xlsx_styles import Styles

_FIXED_DATE = datetime(2000, 1, 1)  # the same input gives the same bytes
_MARGIN = 0.35  # inches


def workbook_bytes(grids: Sequence[Grid], theme: Theme) -> bytes:
    book = new_workbook()
    book.properties.creator = "sheetw2v"
    book.properties.created = book.properties.modified = _FIXED_DATE
    styles = Styles(theme)
    contents = {}
    for grid in grids:
        cells = flatten(grid)
        sizes = measure(grid, cells, theme)
        _set_up(book.create_sheet(grid.name), grid, sizes, theme)
        style_ids = np.array([styles.cell_id(*look) for look in cells.palette], dtype=object)
        extent = Area(int(cells.rows[0]), int(cells.columns.min()), int(cells.rows[-1]), int(cells.columns.max()))
        contents[grid.name] = SheetContent(
            extent.reference,
            columns_xml(sizes),
            rows_xml(cells, style_ids, sizes),
            after_rows_xml(grid, cells.merges, styles, theme),
        )
    return pack(book, contents, styles.xml())


def _set_up(sheet: Worksheet, grid: Grid, sizes: Sizes, theme: Theme) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = sizes.usual_height, True
    scale, breaks = paginate(grid, sizes)
    sheet.page_setup.orientation, sheet.page_setup.scale = "landscape", scale
    sheet.page_margins = PageMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN, header=0, footer=0)
    for row in breaks:
        sheet.row_breaks.append(Break(id=row - 1))

    if grid.frozen_rows:
        sheet.freeze_panes = address(grid.frozen_rows + 1, 1)
    for chart in grid.charts:
        sheet.add_chart(native_chart(chart, theme.style("chart")))
