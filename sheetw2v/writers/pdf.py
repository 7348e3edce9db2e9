"""Draws figures as a PDF, one to a page, through templates/slides.typ."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sheetw2v.figures.geometry import BASELINE, HEIGHT, WIDTH, Bar, Box, Dot, Figure, Item, Lines, Table, Text
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.palette import TYPEWRITERS, Palette
from sheetw2v.writers.typesetting import installed, refuse_missing_letters, typeset

Call = tuple[Any, ...]  # the name of a function in the template, and its arguments
_ORIGINS = {"left": 0, "center": WIDTH / 2, "right": WIDTH}


class _Look(NamedTuple):
    size: float
    colour: str
    bold: bool
    mono: bool


class _Pen:
    def __init__(self, palette: Palette) -> None:
        self._palette = palette
        self.looks: dict[_Look, int] = {}
        self.written: list[str] = []

    def calls(self, item: Item) -> list[Call]:
        if isinstance(item, Text):
            return self._backing(item) + self._text(item)
        if isinstance(item, Table):
            cells = [cell for row in item.rows for cell in row]
            layers = (*map(self._backing, cells), *map(self._lines, item.rules), *map(self._text, cells))
            return [call for calls in layers for call in calls]
        if isinstance(item, Bar):
            return [_shade(item.box, 0, self._palette.fill(item.fill))]
        if isinstance(item, Dot):
            return [_shade(item.box, item.radius, self._palette.ink(item.ink))]
        return self._lines(item)

    def _backing(self, text: Text) -> list[Call]:
        if not text.fill:
            return []
        outline = text.outline and self._palette.ink(text.outline)
        return [_shade(text.box, text.radius, self._palette.fill(text.fill), outline)]

    def _text(self, text: Text) -> list[Call]:
        if not text.phrase:
            return []
        self.written.append(text.text)
        look = self.looks.setdefault(_Look(text.size, self._palette.text(text), text.bold, text.mono), len(self.looks))
        place = round(text.anchor - _ORIGINS[text.align], 2), round(text.box.centre[1] + BASELINE * text.size, 2)
        return [("title" if text.part == "title" else "write", self.written[-1], look, text.align, *place)]

    def _lines(self, lines: Lines) -> list[Call]:
        if not lines.paths:
            return []
        paths = [[(round(x, 2), round(y, 2)) for x, y in path] for path in lines.paths]
        return [("strokes", paths, self._palette.ink(lines.ink), lines.width, lines.dotted)]


def _shade(box: Box, radius: float, fill: str, outline: str = "") -> Call:
    return ("shade", *(round(length, 2) for length in box), radius, fill, outline)


def pdf_bytes(figures: Sequence[Figure], theme: Theme) -> bytes:
    palette = Palette(theme)
    pen = _Pen(palette)
    slides = [[call for item in figure.items for call in pen.calls(item)] for figure in figures]
    refuse_missing_letters(pen.written)
    deck = {
        "title": "word2vec, step by step",
        "width": WIDTH,
        "height": HEIGHT,
        "paper": palette.paper,
        "fonts": installed(palette.fonts),
        "typewriters": TYPEWRITERS[:1],  # Typst brings it along
        "looks": [look._asdict() for look in pen.looks],
        "slides": slides,
    }
    return typeset("slides.typ", deck)
