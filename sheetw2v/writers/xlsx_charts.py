"""Native charts, with their values cached for previewers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from openpyxl.chart import ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties

from sheetw2v.addresses import Place
from sheetw2v.grid.grid import Block, Chart
from sheetw2v.grid.theme import Style
from sheetw2v.writers.xlsx_rows import NOT_XML

_LINE_WIDTH = 22_000  # in EMU
_MOST_MARKED_POINTS = 60
_LETTER = (0.014, 0.06)  # width and height, as shares of the plot's
_SIDES = {"r": (1, 0), "l": (-1, 0), "t": (0, 1), "b": (0, -1)}


def native_chart(spec: Chart, style: Style) -> Any:
    colour, lettering = style.color, ParagraphProperties(defRPr=CharacterProperties(sz=round(style.size * 100)))
    text = RichText(p=[Paragraph(pPr=lettering, endParaRPr=lettering.defRPr)])
    chart: Any = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    chart.title, chart.legend, chart.roundedCorners = spec.title, None, False
    chart.title.overlay = False
    for axis, title in ((chart.x_axis, spec.x_title), (chart.y_axis, spec.y_title)):
        axis.title, axis.delete, axis.crosses, axis.number_format = title, False, "min", "General"
        axis.title.overlay, axis.title.tx.rich.p[0].pPr, axis.txPr = False, lettering, text
        axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="E0E0E0"))
    chart.x_axis.axPos = "b"
    top, left, bottom, right = spec.area
    chart.anchor = TwoCellAnchor(_from=AnchorMarker(col=left - 1, row=top - 1), to=AnchorMarker(col=right, row=bottom))

    if spec.names is None:
        line = _series(spec.points, slice(None), spec.y_title, colour)
        line.spPr = GraphicalProperties(ln=LineProperties(solidFill=colour, w=_LINE_WIDTH))
        if len(spec.points.values) > _MOST_MARKED_POINTS:
            line.marker = Marker("none")
        chart.series.append(line)
    # A series per point, since a series' name is the one label that every program can show.
    for row, (name, side) in enumerate(_label_sides(spec)):
        point = _series(spec.points, slice(row, row + 1), name, colour)
        point.spPr = GraphicalProperties(ln=LineProperties(noFill=True))
        point.dLbls = DataLabelList(
            dLblPos=side, showSerName=True, showVal=False, showCatName=False, showLegendKey=False, showPercent=False
        )
        point.dLbls.txPr = text
        chart.series.append(point)
    return chart


def _label_sides(spec: Chart) -> Iterator[tuple[str, Any]]:
    """Put each name on the side of its point where it covers least of the points and of the names so far."""
    points = spec.points.values / np.maximum(np.ptp(spec.points.values, axis=0), 1e-9)
    taken = [(point, np.array([_LETTER[0], _LETTER[1] / 3])) for point in points]
    for name, point in zip(spec.names or (), points, strict=False):
        half = np.array([_LETTER[0] * len(name), _LETTER[1]]) / 2
        centres = {side: point + np.array(way) * (half + 0.015) for side, way in _SIDES.items()}
        covered = {
            side: sum(np.maximum(half + size - abs(centre - other), 0).prod() for other, size in taken)
            for side, centre in centres.items()
        }
        side = min(covered, key=covered.__getitem__)
        taken.append((centres[side], half))
        yield name, side


def _series(points: Block, rows: slice, name: str, colour: str) -> XYSeries:
    def reference(column: int) -> NumRef:
        values = points.values[rows, column]
        place = Place(points.rows[rows], points.columns[[column]], values, points.sheet)
        cache = NumData(ptCount=len(values), pt=[NumVal(idx=i, v=repr(v)) for i, v in enumerate(values.tolist())])
        return NumRef(f=place.whole, numCache=cache)

    return XYSeries(
        tx=SeriesLabel(v=NOT_XML.sub("\ufffd", name)),
        xVal=AxDataSource(numRef=reference(0)),
        yVal=NumDataSource(numRef=reference(1)),
        marker=Marker("circle", 6, GraphicalProperties(solidFill=colour, ln=LineProperties(solidFill=colour))),
        smooth=False,
    )
