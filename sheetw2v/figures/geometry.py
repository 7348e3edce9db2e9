"""A figure is things at their places on a slide. Lengths are in points, and y runs downwards.

Colours are theme roles. An `ink` is the role whose `color` is used, and a `fill` the role whose `fill` is used.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sheetw2v.figures.phrases import Number, Phrase, plain

WIDTH, HEIGHT = 960, 540
SMALLEST_TEXT = 14  # but for the footer
INK, MUTED, RULE, PAPER = "default", "slide_muted", "slide_rule", "slide"
PADDING = 0.28  # ems between a text and the left or right edge of its box
BASELINE = 0.35  # ems from the middle of a box down to where its text stands

Point = tuple[float, float]
Align = Literal["left", "center", "right"]
Part = Literal["", "title", "equation", "worked", "sentence", "footer", "caption"]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: "Box", slack: float = 0.01) -> bool:
        across = min(self.right, other.right) - max(self.x, other.x)
        return across > slack and min(self.bottom, other.bottom) - max(self.y, other.y) > slack


def box_around(centre: Point, width: float, height: float) -> Box:
    return Box(centre[0] - width / 2, centre[1] - height / 2, width, height)


class Text(NamedTuple):
    """One line, midway down its box. With a fill or an outline the box is drawn too."""

    phrase: Phrase
    box: Box = Box(0, 0, 0, 0)
    size: float = SMALLEST_TEXT
    align: Align = "center"
    ink: str = INK
    fill: str = ""
    outline: str = ""  # an ink
    radius: float = 0  # of the box's corners
    bold: bool = False
    mono: bool = False  # in a typewriter face, and not the theme's font
    part: Part = ""
    result: bool = False  # shows or gives away what the figure works out
    word: str = ""  # on a map, the word of the Dot that this names

    @property
    def text(self) -> str:
        return plain(self.phrase)

    @property
    def anchor(self) -> float:
        """The x of the text's left end, middle or right end, as it is aligned."""
        if self.align == "center":
            return self.box.x + self.box.width / 2
        return self.box.x + PADDING * self.size if self.align == "left" else self.box.right - PADDING * self.size


class Table(NamedTuple):
    """Rows of texts whose boxes tile a rectangle. Headings come first, and only the rest is ruled."""

    name: str
    rows: tuple[tuple[Text, ...], ...]
    heading_rows: int = 0
    heading_columns: int = 0

    @property
    def box(self) -> Box:
        return _spanning(self.rows[0][0].box, self.rows[-1][-1].box)

    @property
    def body(self) -> Box:
        return _spanning(self.rows[self.heading_rows][self.heading_columns].box, self.rows[-1][-1].box)

    @property
    def rules(self) -> "tuple[Lines, Lines]":
        """The lines between the body's cells, and the frame round them."""
        body = self.body
        tops = [row[0].box.y for row in self.rows[self.heading_rows + 1 :]]
        lefts = [cell.box.x for cell in self.rows[0][self.heading_columns + 1 :]]
        between = [((body.x, y), (body.right, y)) for y in tops] + [((x, body.y), (x, body.bottom)) for x in lefts]
        corners = (body.x, body.y), (body.right, body.y), (body.right, body.bottom), (body.x, body.bottom)
        return Lines(tuple(between), RULE, 0.6), Lines(((*corners, corners[0]),), INK, 0.9)


def _spanning(first: Box, last: Box) -> Box:
    return Box(first.x, first.y, last.right - first.x, last.bottom - first.y)


class Bar(NamedTuple):
    """Fills the share `number / full` of its track, from the left. A signed bar runs either way from the middle."""

    track: Box
    number: Number
    full: Number
    fill: str
    signed: bool = False
    result: bool = False

    @property
    def box(self) -> Box:
        share = max(-1.0, min(1.0, self.number.value / self.full.value)) if self.full.value else 0.0
        x, y, width, height = self.track
        if self.signed:
            return Box(x + width / 2 * (1 + min(share, 0)), y, width / 2 * abs(share), height)
        return Box(x, y, width * max(share, 0), height)


class Lines(NamedTuple):
    """Strokes of one look. Each path is a run of points."""

    paths: tuple[tuple[Point, ...], ...]
    ink: str = INK
    width: float = 1
    dotted: bool = False
    name: str = ""


class Dot(NamedTuple):
    """A point of a plot. On a map it stands for a word.

    One with `values` follows those numbers: its centre is their `Plot.point` on the plot that it names.
    """

    centre: Point
    radius: float
    ink: str
    word: str = ""
    plot: str = ""
    values: tuple[Number, Number] | None = None
    result: bool = False

    @property
    def box(self) -> Box:
        return box_around(self.centre, 2 * self.radius, 2 * self.radius)


class Plot(NamedTuple):
    """Where a plot's values fall on the slide. It is not drawn itself."""

    name: str
    box: Box
    x_range: tuple[float, float]  # at the left and the right edge
    y_range: tuple[float, float]  # at the bottom and the top edge

    def point(self, x: float, y: float) -> Point:
        (left, right), (low, high) = self.x_range, self.y_range
        return (
            self.box.x + self.box.width * (x - left) / (right - left),
            self.box.bottom - self.box.height * (y - low) / (high - low),
        )


Item = Text | Table | Bar | Lines | Dot


@dataclass(frozen=True)
class Figure:
    """One slide. Its items are drawn in order, on the fill of the role PAPER.

    Attributes:
        name: Stable, and unique within a step. A stage's figure has the name of that stage.
        step: The step that it belongs to, or None for what the whole run learnt.
        stages: The stages whose working it shows, by which it can be looked up.
        items: What is drawn, from the title to the footer.
        remarks: What a speaker might add to the figure's own words.
        plots: The scales of its curves and maps.
    """

    name: str
    step: int | None
    stages: tuple[str, ...]
    items: tuple[Item, ...]
    remarks: tuple[str, ...] = ()
    plots: tuple[Plot, ...] = ()

    @property
    def address(self) -> str:
        """Unique within a lesson, and fit for a URL: `step-1-u`, `neighbours`."""
        return self.name if self.step is None else f"step-{self.step}-{self.name}"

    @property
    def title(self) -> str:
        return self.parts("title")[0].text

    def parts(self, *parts: Part) -> list[Text]:
        return [item for part in parts for item in self.items if isinstance(item, Text) and item.part == part]

    def texts(self) -> Iterator[Text]:
        """Every text, with those in tables."""
        for item in self.items:
            if isinstance(item, Table):
                for row in item.rows:
                    yield from row
            elif isinstance(item, Text):
                yield item

    @property
    def notes(self) -> list[str]:
        """Paragraphs for a speaker or a screen reader: all that the figure says but its title and its tables."""
        return [*(text.text for text in self.parts("equation", "worked", "sentence")), *self.remarks]
