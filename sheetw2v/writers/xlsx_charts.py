"""The XML of native charts, with their values cached for previewers. Elements stand in the order of the schema."""

from html import escape
from typing import Any

from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor

from sheetw2v.base.addresses import column_letters
from sheetw2v.grid.grid import NAME_SIZE, PLOT, Block, Chart
from sheetw2v.grid.scales import Scale
from sheetw2v.grid.theme import Style
from sheetw2v.writers.package import ReadyChart
from sheetw2v.writers.xlsx_rows import NOT_XML

_OPENING = (
    '<chartSpace xmlns="http://schemas.openxmlformats.org/drawingml/2006/chart" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><roundedCorners val="0"/>'
)
_SECOND_COLOUR, _LEADER_COLOUR, _GRID_COLOUR = "E69138", "999999", "E0E0E0"
_THICK, _THIN = 22_000, 7_000  # lines, in EMU
_NO_LINE, _NO_MARKER = "<spPr><a:ln><a:noFill/></a:ln></spPr>", '<marker><symbol val="none"/></marker>'
_MOST_MARKED_POINTS = 12
_X_AXIS, _Y_AXIS = 10, 20


def native_chart(spec: Chart, style: Style) -> ReadyChart:
    top, left, bottom, right = spec.area
    anchor = TwoCellAnchor(_from=AnchorMarker(col=left - 1, row=top - 1), to=AnchorMarker(col=right, row=bottom))
    return ReadyChart(_ChartWriter(spec, style).xml(), anchor)


def _values(**values: Any) -> str:
    return "".join(f'<{tag} val="{value}"/>' for tag, value in values.items())


def _text(text: str) -> str:
    return escape(NOT_XML.sub("\ufffd", text), quote=False)


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _line(colour: str, width: int, dashes: str = "solid") -> str:
    return f'<spPr><a:ln w="{width}">{_fill(colour)}<a:prstDash val="{dashes}"/></a:ln></spPr>'


def _source(block: Block, column: int, kind: str = "num") -> str:
    """A column of cells, by its reference and its values."""
    letter, values = column_letters()[block.columns[column]], block.values[:, column].tolist()
    spelled = repr if kind == "num" else _text
    points = [f'<pt idx="{row}"><v>{spelled(value)}</v></pt>' for row, value in enumerate(values) if value is not None]
    return (
        f"<{kind}Ref><f>'{block.sheet}'!${letter}${block.top}:${letter}${block.rows[-1]}</f>"
        f'<{kind}Cache><ptCount val="{len(values)}"/>{"".join(points)}</{kind}Cache></{kind}Ref>'
    )


class _ChartWriter:
    def __init__(self, spec: Chart, style: Style) -> None:
        self._spec, self._style = spec, style
        self._has_bars = "bars" in spec.marks
        self._x = _source(spec.x, 0, "str" if self._has_bars else "num")

    def xml(self) -> str:
        spec = self._spec
        series = "".join(self._series(column, mark) for column, mark in enumerate(spec.marks))
        axes = _values(axId=_X_AXIS) + _values(axId=_Y_AXIS)
        if self._has_bars:
            opening = _values(barDir="col", grouping="clustered", varyColors=0)
            plot = f"<barChart>{opening}{series}{_values(gapWidth=60)}{axes}</barChart>"
        else:
            plot = f"<scatterChart>{_values(scatterStyle='lineMarker', varyColors=0)}{series}{axes}</scatterChart>"
        x_axis = self._axis(_X_AXIS, spec.x_title, spec.scales[0])
        y_axis = self._axis(_Y_AXIS, spec.y_title, spec.scales[1])
        layout = legend = ""
        if "name" in spec.marks:  # the names were placed for a plot of this size
            shares = _values(layoutTarget="inner", xMode="edge", yMode="edge", **PLOT._asdict())
            layout = f"<layout><manualLayout>{shares}</manualLayout></layout>"
        elif len(spec.marks) > 1:
            legend = f"<legend>{_values(legendPos='b', overlay=0)}{self._lettering()}</legend>"
        return (
            f"{_OPENING}<chart>{self._title(spec.title, 1.3)}{_values(autoTitleDeleted=0)}"
            f"<plotArea>{layout}{plot}{x_axis}{y_axis}</plotArea>"
            f"{legend}{_values(plotVisOnly=1, dispBlanksAs='gap')}</chart></chartSpace>"
        )

    def _font(self, size: float, bold: bool = False) -> str:
        """The rest of a run's opening tag, and its content."""
        return f' sz="{round(size * 100)}" b="{int(bold)}"><a:latin typeface="{escape(self._style.font)}"/>'

    def _lettering(self, scale: float = 1) -> str:
        font = f"<a:defRPr{self._font(self._style.size * scale)}</a:defRPr>"
        return f"<txPr><a:bodyPr/><a:p><a:pPr>{font}</a:pPr></a:p></txPr>"

    def _title(self, text: str, scale: float = 1) -> str:
        run = f"<a:r><a:rPr{self._font(self._style.size * scale, bold=True)}</a:rPr><a:t>{_text(text)}</a:t></a:r>"
        return f"<title><tx><rich><a:bodyPr/><a:p>{run}</a:p></rich></tx>{_values(overlay=0)}</title>"

    def _series(self, column: int, mark: str) -> str:
        y, head = _source(self._spec.y, column), _values(idx=column, order=column)
        name = f"<tx>{_source(self._spec.names, column, 'str')}</tx>"
        if mark == "bars":
            look = f"<spPr>{_fill(_SECOND_COLOUR if column else self._style.color)}</spPr>{_values(invertIfNegative=0)}"
            return f"<ser>{head}{name}{look}<cat>{self._x}</cat><val>{y}</val></ser>"
        return f"<ser>{head}{name}{self._look(mark)}<xVal>{self._x}</xVal><yVal>{y}</yVal>{_values(smooth=0)}</ser>"

    def _look(self, mark: str) -> str:
        if mark == "name":  # a series' name is the one label that every program can show
            shown = _values(
                dLblPos="ctr", showLegendKey=0, showVal=0, showCatName=0, showSerName=1, showPercent=0, showBubbleSize=0
            )
            return f"{_NO_LINE}{_NO_MARKER}<dLbls>{self._lettering(NAME_SIZE)}{shown}</dLbls>"
        if mark == "leaders":
            return _line(_LEADER_COLOUR, _THIN) + _NO_MARKER
        if mark == "dashes":
            return _line(_SECOND_COLOUR, _THICK, "dash") + _NO_MARKER
        colour = self._style.color
        dots = (
            f"<marker>{_values(symbol='circle', size=6)}<spPr>{_fill(colour)}<a:ln><a:noFill/></a:ln></spPr></marker>"
        )
        if mark == "dots":
            return f"<spPr>{_fill(colour)}<a:ln><a:noFill/></a:ln></spPr>{dots}"
        return _line(colour, _THICK) + (dots if len(self._spec.x.values) <= _MOST_MARKED_POINTS else _NO_MARKER)

    def _axis(self, number: int, title: str, scale: Scale | None) -> str:
        is_x = number == _X_AXIS
        ends = _values(max=scale.high, min=scale.low) if scale else ""
        opening = (
            f"{_values(axId=number)}<scaling>{_values(orientation='minMax')}{ends}</scaling>"
            f"{_values(delete=0, axPos='b' if is_x else 'l')}"
        )
        usual_format = "0%" if self._has_bars and not is_x else "General"
        number_format = scale.number_format if scale else usual_format
        labels = (
            f'{self._title(title)}<numFmt formatCode="{number_format}" sourceLinked="0"/>'
            f"{_values(majorTickMark='out', minorTickMark='none', tickLblPos='nextTo')}{self._lettering()}"
            f"{_values(crossAx=_Y_AXIS if is_x else _X_AXIS, crosses='min')}"
        )
        if self._has_bars and is_x:
            return f"<catAx>{opening}{labels}</catAx>"
        grid = f"<majorGridlines>{_line(_GRID_COLOUR, _THIN)}</majorGridlines>"
        between = _values(crossBetween="between" if self._has_bars else "midCat")
        return f"<valAx>{opening}{grid}{labels}{between}{_values(majorUnit=scale.step) if scale else ''}</valAx>"
