"""Native charts, with their values cached for previewers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from openpyxl.chart import ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrData, StrRef, StrVal
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties

from sheetw2v.base.addresses import Place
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

    if spec.joined:
        for column in range(len(spec.y.columns)):
            line = _series(spec, column, colour)
            line.spPr = GraphicalProperties(ln=LineProperties(solidFill=colour, w=_LINE_WIDTH))
            if len(spec.x.values) > _MOST_MARKED_POINTS:
                line.marker = Marker("none")
            chart.series.append(line)
        return chart
    # A series per point, since a series' name is the one label that every program can show.
    for column, side in enumerate(_label_sides(spec)):
        point = _series(spec, column, colour)
        point.spPr = GraphicalProperties(ln=LineProperties(noFill=True))
        point.dLbls = DataLabelList(
            dLblPos=side, showSerName=True, showVal=False, showCatName=False, showLegendKey=False, showPercent=False
        )
        point.dLbls.txPr = text
        chart.series.append(point)
    return chart


def _label_sides(spec: Chart) -> Iterator[Any]:
    """Put each name on the side of its point where it covers least of the points and of the names so far."""
    points = np.column_stack((spec.x.values, spec.y.values.diagonal().astype(float)))
    points /= np.maximum(np.ptp(points, axis=0), 1e-9)
    taken = [(point, np.array([_LETTER[0], _LETTER[1] / 3])) for point in points]
    for name, point in zip(spec.names.values[0], points, strict=True):
        half = np.array([_LETTER[0] * len(name), _LETTER[1]]) / 2
        centres = {side: point + np.array(way) * (half + 0.015) for side, way in _SIDES.items()}
        covered = {
            side: sum(np.maximum(half + size - abs(centre - other), 0).prod() for other, size in taken)
            for side, centre in centres.items()
        }
        side = min(covered, key=covered.__getitem__)
        taken.append((centres[side], half))
        yield side


def _numbers(block: Block, column: int) -> NumRef:
    values = block.values[:, column].tolist()
    points = [NumVal(idx=row, v=repr(value)) for row, value in enumerate(values) if value is not None]
    return NumRef(f=_reference(block, column), numCache=NumData(ptCount=len(values), pt=points))


def _reference(block: Block, column: int) -> str:
    return Place(block.rows, block.columns[[column]], block.values, block.sheet).whole


def _series(spec: Chart, column: int, colour: str) -> XYSeries:
    name = StrData(ptCount=1, pt=[StrVal(idx=0, v=NOT_XML.sub("\ufffd", spec.names.values[0, column]))])
    return XYSeries(
        tx=SeriesLabel(strRef=StrRef(_reference(spec.names, column), name)),
        xVal=AxDataSource(numRef=_numbers(spec.x, 0)),
        yVal=NumDataSource(numRef=_numbers(spec.y, column)),
        marker=Marker("circle", 6, GraphicalProperties(solidFill=colour, ln=LineProperties(solidFill=colour))),
        smooth=False,
    )
