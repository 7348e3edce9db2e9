"""A figure's items as DrawingML: text boxes, tables, shapes and lines that a lecturer can edit.

They are written as text, since python-pptx's own objects take many times as long to fill.
"""

from collections.abc import Iterable
from itertools import count
from xml.sax.saxutils import escape, quoteattr

from sheetw2v.figures.geometry import INK, PADDING, RULE, Bar, Box, Dot, Item, Lines, Table, Text
from sheetw2v.writers.palette import Palette

EMUS = 12_700  # in a point
_TYPEWRITER = "Courier New"  # the one that every system has
_ALIGN = {"left": "l", "center": "ctr", "right": "r"}
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's table style "No Style, No Grid"
_UNCHECKED = 'lang="en-GB" noProof="1"'  # or every y_pred is underlined in red
_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"


def emus(points: float) -> int:
    return round(points * EMUS)


def _solid(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _place(box: Box, tag: str = "a:xfrm") -> str:
    x, y, width, height = map(emus, box)
    return f'<{tag}><a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/></{tag}>'


def _preset(name: str, adjustment: str = "") -> str:
    return f'<a:prstGeom prst="{name}"><a:avLst>{adjustment}</a:avLst></a:prstGeom>'


class Shapes:
    """Writes the shapes of one slide."""

    def __init__(self, palette: Palette) -> None:
        self._palette = palette
        self._ids = count(2)  # 1 is the slide's own

    def xml(self, items: Iterable[Item]) -> str:
        return "".join(map(self._item, items))

    def _item(self, item: Item) -> str:
        if isinstance(item, Text):
            return self._title(item) if item.part == "title" else self._text(item)
        if isinstance(item, Table):
            return self._table(item)
        if isinstance(item, Bar):
            look = _place(item.box) + _preset("rect") + _solid(self._palette.fill(item.fill))
            return self._shape(f"Bar {item.number.text}", look)
        if isinstance(item, Dot):
            look = _place(item.box) + _preset("ellipse") + _solid(self._palette.ink(item.ink))
            return self._shape("Point", look)
        return self._lines(item)

    def _named(self, name: str) -> str:
        return f'<p:cNvPr id="{next(self._ids)}" name={quoteattr(name)}/>'

    def _shape(self, name: str, look: str, body: str = "", kind: str = "<p:cNvSpPr/><p:nvPr/>") -> str:
        return f"<p:sp><p:nvSpPr>{self._named(name)}{kind}</p:nvSpPr><p:spPr>{look}</p:spPr>{body}</p:sp>"

    def _ink(self, colour: str) -> str:
        """The usual colour is left to the deck's design, so that it changes with it."""
        return "" if colour == self._palette.ink(INK) else _solid(colour)

    def _paragraph(self, text: Text) -> str:
        size, look = round(text.size * 100), self._ink(self._palette.text(text))
        if text.mono:
            look += f'<a:latin typeface="{_TYPEWRITER}"/>'
        weight = int(text.bold or text.mono)  # Courier New is too thin to project
        run = f'<a:r><a:rPr {_UNCHECKED} sz="{size}" b="{weight}">{look}</a:rPr><a:t>{escape(text.text)}</a:t></a:r>'
        content = run if text.phrase else f'<a:endParaRPr sz="{size}"/>'
        return f'<a:p><a:pPr algn="{_ALIGN[text.align]}"/>{content}</a:p>'

    def _title(self, text: Text) -> str:
        """Its place and look are the master's, so that it moves with a new design."""
        run = f'<a:r><a:rPr sz="{round(text.size * 100)}"/><a:t>{escape(text.text)}</a:t></a:r>'
        body = f"<p:txBody><a:bodyPr/><a:p>{run}</a:p></p:txBody>"
        return self._shape("Title", "", body, '<p:cNvSpPr/><p:nvPr><p:ph type="title"/></p:nvPr>')

    def _text(self, text: Text) -> str:
        look = _place(text.box)
        if text.radius and text.fill:
            share = min(50_000, round(100_000 * text.radius / min(text.box.width, text.box.height)))
            look += _preset("roundRect", f'<a:gd name="adj" fmla="val {share}"/>')
        else:
            look += _preset("rect")
        look += _solid(self._palette.fill(text.fill)) if text.fill else "<a:noFill/>"
        if text.outline:
            look += f'<a:ln w="{EMUS}">{_solid(self._palette.ink(text.outline))}</a:ln>'
        left, right = _margins(text)
        # Centred words never wrap. LibreOffice would centre the others too, if they were told not to.
        wrap = "none" if text.align == "center" else "square"
        frame = f'<a:bodyPr wrap="{wrap}" lIns="{left}" rIns="{right}" tIns="0" bIns="0" anchor="ctr"/>'
        kind = f'<p:cNvSpPr txBox="{not text.fill:d}"/><p:nvPr/>'
        name = text.part.capitalize() or text.text or "Unit"
        return self._shape(name, look, f"<p:txBody>{frame}{self._paragraph(text)}</p:txBody>", kind)

    def _lines(self, lines: Lines) -> str:
        if not lines.paths:
            return ""
        xs, ys = zip(*(point for path in lines.paths for point in path), strict=True)
        box = Box(min(xs), min(ys), max(max(xs) - min(xs), 0.01), max(max(ys) - min(ys), 0.01))
        route = "".join(
            f'<a:{move}><a:pt x="{emus(x - box.x)}" y="{emus(y - box.y)}"/></a:{move}>'
            for path in lines.paths
            for move, (x, y) in zip(["moveTo", *["lnTo"] * (len(path) - 1)], path, strict=True)
        )
        path = f'<a:path w="{emus(box.width)}" h="{emus(box.height)}" fill="none">{route}</a:path>'
        dash = '<a:prstDash val="sysDot"/>' if lines.dotted else ""
        stroke = f'<a:ln w="{emus(lines.width)}">{_solid(self._palette.ink(lines.ink))}{dash}</a:ln>'
        shape = f"<a:custGeom><a:pathLst>{path}</a:pathLst></a:custGeom>"
        return self._shape(lines.name or "Lines", f"{_place(box)}{shape}<a:noFill/>{stroke}")

    def _table(self, table: Table) -> str:
        columns = "".join(f'<a:gridCol w="{emus(cell.box.width)}"/>' for cell in table.rows[0])
        rows = "".join(
            f'<a:tr h="{emus(cells[0].box.height)}">'
            + "".join(self._cell(table, row, column) for column in range(len(cells)))
            + "</a:tr>"
            for row, cells in enumerate(table.rows)
        )
        style = f'<a:tblPr firstRow="{table.heading_rows}" firstCol="{table.heading_columns}">'
        style += f"<a:tableStyleId>{_NO_STYLE}</a:tableStyleId></a:tblPr>"
        return (
            f"<p:graphicFrame><p:nvGraphicFramePr>{self._named(table.name)}<p:cNvGraphicFramePr/><p:nvPr/>"
            f'</p:nvGraphicFramePr>{_place(table.box, "p:xfrm")}<a:graphic><a:graphicData uri="{_TABLE}">'
            f"<a:tbl>{style}<a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
        )

    def _cell(self, table: Table, row: int, column: int) -> str:
        text = table.rows[row][column]
        top, left = table.heading_rows, table.heading_columns
        across, down = (left, len(table.rows[0])), (top, len(table.rows))
        # A line between two cells is given to both, since programs differ in whose they draw.
        edges = (
            self._edge("lnL", column, across, row >= top),
            self._edge("lnR", column + 1, across, row >= top),
            self._edge("lnT", row, down, column >= left),
            self._edge("lnB", row + 1, down, column >= left),
        )
        fill = _solid(self._palette.fill(text.fill)) if text.fill else "<a:noFill/>"
        margins = 'marL="{}" marR="{}" marT="0" marB="0"'.format(*_margins(text))
        return (
            f"<a:tc><a:txBody><a:bodyPr/>{self._paragraph(text)}</a:txBody>"
            f'<a:tcPr {margins} anchor="ctr">{"".join(edges)}{fill}</a:tcPr></a:tc>'
        )

    def _edge(self, side: str, line: int, frame: tuple[int, int], beside_the_body: bool) -> str:
        if not beside_the_body or line < frame[0]:
            return f'<a:{side} w="0"><a:noFill/></a:{side}>'
        ink, width = (INK, 0.9) if line in frame else (RULE, 0.6)
        return f'<a:{side} w="{emus(width)}">{_solid(self._palette.ink(ink))}</a:{side}>'


def _margins(text: Text) -> tuple[int, int]:
    """Only on the side that the text keeps to: the other is room for a font that runs wide, which would wrap."""
    margin = emus(PADDING * text.size)
    return margin * (text.align == "left"), margin * (text.align == "right")
