"""Draws figures for the page, and notes what the scripts need to redraw each number, bar and dot."""

from html import escape
from typing import Any

from sheetw2v.figures.geometry import HEIGHT, PAPER, WIDTH, Bar, Box, Dot, Figure, Item, Lines, Part, Table, Text
from sheetw2v.figures.phrases import Cell, Claim, Derived, Format, Number, Phrase, Source
from sheetw2v.figures.slide import ANSWER, FOCUS
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.page.cells import Record
from sheetw2v.writers.svg import SvgWriter

_PARSED_AT_ONCE = 50  # figures; the scripts parse each later one when it is needed
_PROSE = {"title": "h2", "equation": "p", "worked": "p", "sentence": "p"}  # the HTML element for each part


class LiveDrawing(SvgWriter):
    """An element that the scripts look after has `data-live`: its place in its figure's list of live items."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.records: list[Record] = []  # one for each figure
        self.formats: dict[Format, int] = {}
        self.cells: set[Cell] = set()  # all that any figure needs
        self._live: list[Record] = []

    def section(self, figure: Figure) -> str:
        """The drawing, and its prose again as HTML, which a screen reader and a phone use instead."""
        self._live = []
        plots = {plot.name: {"box": plot.box, "x": plot.x_range, "y": plot.y_range} for plot in figure.plots}
        self.records.append(
            {"name": figure.name, "step": figure.step, "stages": figure.stages, "plots": plots, "live": self._live}
        )
        drawing = "".join(
            [
                f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="group" aria-label="Figure">',
                f'<rect class="paper fill-{PAPER}" width="{WIDTH}" height="{HEIGHT}"/>',
                *map(self.item, figure.items),
                "</svg>",
            ]
        )
        if len(self.records) > _PARSED_AT_ONCE:
            drawing = f"<noscript>{drawing}</noscript>"
        return "".join(
            [
                f'<section id="{figure.address}" aria-labelledby="{figure.address}-title">',
                f'<div class="prose">{self._prose(figure, "title", "equation")}</div>',
                f'<div class="drawing">{drawing}</div>',
                f'<div class="prose">{self._prose(figure, "worked", "sentence")}',
                *(f'<p class="remark">{escape(remark)}</p>' for remark in figure.remarks),
                "</div></section>\n",
            ]
        )

    def _prose(self, figure: Figure, *parts: Part) -> str:
        elements = []
        for text in figure.parts(*parts):
            tag = _PROSE[text.part]
            attributes = f' class="{text.part}{" result" if text.result else ""}"'
            if text.part == "title":
                attributes += f' id="{figure.address}-title"'
            if _can_change(text.phrase):
                attributes += self._note({"kind": "text", "phrase": self._phrase(text.phrase)})
            elements.append(f"<{tag}{attributes}>{escape(text.text)}</{tag}>")
        return "".join(elements)

    def item(self, item: Item) -> str:
        drawn = super().item(item)
        if isinstance(item, Text) and (item.part in _PROSE or item.part == "footer"):
            return f'<g class="said {item.part}" aria-hidden="true">{drawn}</g>'
        return drawn

    def attributes(self, item: Item) -> str:
        attributes = super().attributes(item)
        if isinstance(item, Text) and (item.result or _can_change(item.phrase)):
            return attributes + self._note(
                {"kind": "text", "phrase": self._phrase(item.phrase), "box": _short(item.box)}
            )
        if isinstance(item, Bar):
            amounts = {"amount": self._source(item.number.source), "full": self._source(item.full.source)}
            return attributes + self._note({"kind": "bar", "box": _short(item.track), "signed": item.signed, **amounts})
        if isinstance(item, Dot) and item.values:
            x, y = (self._source(number.source) for number in item.values)
            return attributes + self._note({"kind": "dot", "plot": item.plot, "x": x, "y": y})
        if isinstance(item, Table) and (own_fill := _own_fill(item)):
            return f'{attributes} style="--own-fill:var(--fill-{own_fill})"'
        if isinstance(item, Lines) and item.name:
            return f'{attributes} data-name="{escape(item.name)}"'
        return attributes

    def _note(self, record: Record) -> str:
        self._live.append(record)
        return f' data-live="{len(self._live) - 1}"'

    def _phrase(self, phrase: Phrase) -> list[Any]:
        return [part if isinstance(part, str) else self._part(part) for part in phrase]

    def _part(self, part: Number | Claim) -> Record:
        if isinstance(part, Number):
            return {
                "source": self._source(part.source),
                "format": self.formats.setdefault(part.format, len(self.formats)),
            }
        return {
            "left": self._source(part.left.source),
            "right": self._source(part.right.source),
            "ifLess": self._phrase(part.if_less),
            "otherwise": self._phrase(part.otherwise),
        }

    def _source(self, source: Source) -> Any:
        if isinstance(source, Derived):
            return {"how": source.how, "operands": [self._source(operand) for operand in source.operands]}
        if isinstance(source, Cell):
            self.cells.add(source)
            return [source.step, source.stage, int(source.row), int(source.column)]
        return source


def _can_change(phrase: Phrase) -> bool:
    return any(
        isinstance(part, Claim) or (isinstance(part, Number) and isinstance(part.source, Cell | Derived))
        for part in phrase
    )


def _own_fill(table: Table) -> str:
    """What the cells of the worked example look like while another number is pinned."""
    body = [cell for row in table.rows[table.heading_rows :] for cell in row[table.heading_columns :]]
    fills = {cell.fill for cell in body if _can_change(cell.phrase)} - {FOCUS, ANSWER}
    return fills.pop() if len(fills) == 1 else ""


def _short(box: Box) -> list[float]:
    return [round(length, 2) for length in box]
