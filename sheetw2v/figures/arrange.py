"""Places blocks side by side so that their rows line up, at the largest size that fits."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations

from sheetw2v.engine.model import Axis
from sheetw2v.figures.blocks import BLANK, Bars, Block, Piece, Sign
from sheetw2v.figures.geometry import MUTED, SMALLEST_TEXT, Bar, Box, Item, Lines, Table, Text, box_around
from sheetw2v.figures.lettering import Ruler
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.slide import BODY, Slide
from sheetw2v.figures.step_view import MOST_ROWS, StepView

_LARGEST_TEXT = 22
_MOST_COLUMNS = 14
_MOST_PANELS = 3
# In ems:
_TIGHTEST_ROW, _LOOSEST_ROW = 1.46, 1.9
_SHORTEST_BARS, _LONGEST_BARS = 4, 20
_STRIP_GAP, _BLOCK_GAP, _PANEL_GAP = 0.3, 0.6, 1.2
_NARROWEST_COLUMN, _MOST_SLACK = 1.8, 1.0


@dataclass
class _Widths:
    """Of one piece, in ems."""

    lead: float  # empty, before it
    headings: float
    columns: list[float]

    @property
    def total(self) -> float:
        return self.lead + self.headings + sum(self.columns)


def _caption(block: Block) -> Text:
    return Text((block.caption,), bold=True, part="caption")


class Arrangement:
    def __init__(self, pieces: Sequence[Piece], ruler: Ruler) -> None:
        self._pieces, self._ruler = pieces, ruler
        blocks = [piece for piece in pieces if isinstance(piece, Block)]
        self._rows = self._depth = max(len(block.cells) for block in blocks)
        self._has_headings = any(block.column_headings for block in blocks)
        self._has_above = any(block.above for block in blocks)
        self._has_below = any(block.below or block.total for block in blocks)
        self._widths: list[_Widths] = []
        for before, piece in zip([None, *pieces], pieces, strict=False):
            self._widths.append(self._measure(piece, _BLOCK_GAP if isinstance(before, Block | Bars) else 0))

    @property
    def ems(self) -> float:
        return sum(widths.total for widths in self._widths)

    def match(self, other: "Arrangement") -> None:
        """Grow to the measures of a panel with the same pieces, so that rows line up and bars have one scale."""
        self._has_below |= other._has_below
        self._depth = max(self._depth, other._depth)
        for own, others in zip(self._widths, other._widths, strict=True):
            own.headings, own.columns = max(own.headings, others.headings), list(map(max, own.columns, others.columns))

    def fits(self, width: float = BODY.width) -> bool:
        return self.ems * SMALLEST_TEXT <= width

    @property
    def _lines(self) -> int:
        """With the one for captions."""
        return 1 + self._has_headings + self._has_above + self._depth + self._has_below

    def largest_size(self, box: Box) -> int:
        by_height = box.height / (self._lines * _TIGHTEST_ROW + _STRIP_GAP)
        return max(SMALLEST_TEXT, int(min(_LARGEST_TEXT, box.width / self.ems, by_height)))

    def _measure(self, piece: Piece, lead: float) -> _Widths:
        room = self._ruler.room
        if isinstance(piece, Sign):
            return _Widths(0, 0, [room(Text(piece.phrase)) * piece.scale])
        if isinstance(piece, Bars):
            return _Widths(lead, 0, [_SHORTEST_BARS])
        strips = [strip for strip in (piece.above, piece.below) if strip]
        rows = [*piece.cells, *(strip.cells[0] for strip in strips)]
        if piece.column_headings:
            rows.append(piece.column_headings)
        columns = [max(_NARROWEST_COLUMN, *map(room, column)) for column in zip(*rows, strict=True)]
        lines = [_caption(piece), *([piece.total] if piece.total else [])]
        lacking = max(0, max(map(room, lines)) - sum(columns))
        headings = max(map(room, piece.row_headings), default=0)
        # A strip's caption stands to its left, over or under whatever comes before this block.
        before = sum(widths.total for widths in self._widths) + headings
        lead = max([lead, *(room(_caption(strip)) - before for strip in strips)])
        return _Widths(lead, headings, [column + lacking / len(columns) for column in columns])

    def place(self, box: Box, size: int) -> list[Item]:
        """In the middle of the box."""
        lines = self._lines
        pitch = min(_LOOSEST_ROW * size, (box.height - _STRIP_GAP * size) / lines)
        top = box.y + (box.height - lines * pitch - _STRIP_GAP * size) / 2
        widths = self._widened(box.width / size - self.ems)
        x = box.x + (box.width - sum(width.total for width in widths) * size) / 2
        frame = _Frame(size, pitch, top, self._has_headings, self._has_above, self._rows)
        items: list[Item] = []
        for piece, width in zip(self._pieces, widths, strict=True):
            left = x + (width.lead + width.headings) * size
            columns = [column * size for column in width.columns]
            if isinstance(piece, Block):
                items += frame.block(piece, left, width.headings * size, columns, self._ruler)
            elif isinstance(piece, Bars):
                items += frame.bars(piece, left, columns[0])
            else:
                middle = (left + columns[0] / 2, (frame.body_top + frame.body_bottom) / 2)
                large = int(min(size * piece.scale, self._rows * pitch / 1.2))
                items.append(Text(piece.phrase, box_around(middle, columns[0], max(pitch, 1.2 * large)), large))
            x += width.total * size
        return items

    def _widened(self, spare: float) -> list[_Widths]:
        """Spare width goes to the columns, and what they do not want to the bars."""
        has_bars = any(isinstance(piece, Bars) for piece in self._pieces)
        count = sum(len(widths.columns) for widths in self._widths)
        slack = max(0, min(_MOST_SLACK, spare / count / (2 if has_bars else 1)))
        for_bars = max(0, min(_LONGEST_BARS - _SHORTEST_BARS, spare - slack * count))
        return [
            _Widths(
                widths.lead,
                widths.headings,
                [column + slack + (for_bars if isinstance(piece, Bars) else 0) for column in widths.columns],
            )
            for piece, widths in zip(self._pieces, self._widths, strict=True)
        ]


@dataclass
class _Frame:
    """The heights that the pieces of an arrangement share."""

    size: int
    pitch: float
    top: float
    has_headings: bool
    has_above: bool
    rows: int

    @property
    def body_top(self) -> float:
        gap = _STRIP_GAP * self.size if self.has_above else 0
        return self.top + (1 + self.has_headings) * self.pitch + gap

    @property
    def body_bottom(self) -> float:
        return self.body_top + self.rows * self.pitch

    def block(self, block: Block, x: float, heading_width: float, columns: list[float], ruler: Ruler) -> list[Item]:
        def line(text: Text, y: float) -> Text:
            return text._replace(box=Box(x, y, sum(columns), self.pitch), size=self.size)

        def strip(strip: Block, y: float, headings: list[Text]) -> list[Item]:
            caption = _caption(strip)
            width = ruler.room(caption) * self.size
            caption = caption._replace(box=Box(x - width, y, width, self.pitch), size=self.size, align="right")
            return [caption, self._table(Block(strip.caption, strip.cells, [], headings), x, y, 0, columns)]

        items: list[Item] = []
        if block.above:
            items += strip(block.above, self.top + self.pitch, block.column_headings)
            block = Block(block.caption, block.cells, block.row_headings)
            caption_top = self.body_bottom
        elif self.has_above:
            caption_top = self.body_bottom
        else:
            caption_top = self.body_top - self.pitch * (2 if block.column_headings else 1)
        items += [line(_caption(block), caption_top), self._table(block, x, self.body_top, heading_width, columns)]
        if block.below:
            items += strip(block.below, self.body_bottom + _STRIP_GAP * self.size, [])
        if block.total:
            items.append(line(block.total, self.body_bottom + _STRIP_GAP * self.size / 2))
        return items

    def _table(self, block: Block, x: float, y: float, heading_width: float, columns: list[float]) -> Table:
        """`x` and `y` are the corner of its body."""
        rows, widths = block.cells, columns
        if block.column_headings:
            rows, y = [block.column_headings, *rows], y - self.pitch
        if block.row_headings:
            headings = [BLANK] * bool(block.column_headings) + block.row_headings
            rows = [[heading._replace(align="right"), *row] for heading, row in zip(headings, rows, strict=True)]
            widths, x = [heading_width, *columns], x - heading_width
        lefts = [x + sum(widths[:column]) for column in range(len(widths))]
        placed = tuple(
            tuple(
                cell._replace(box=Box(left, y + line * self.pitch, width, self.pitch), size=self.size)
                for cell, left, width in zip(row, lefts, widths, strict=True)
            )
            for line, row in enumerate(rows)
        )
        return Table(block.caption, placed, int(bool(block.column_headings)), int(bool(block.row_headings)))

    def bars(self, bars: Bars, x: float, width: float) -> list[Item]:
        items: list[Item] = []
        for line, (number, fill) in enumerate(zip(bars.numbers, bars.fills, strict=True)):
            if number:
                track = Box(x, self.body_top + (line + 0.16) * self.pitch, width, 0.68 * self.pitch)
                items.append(Bar(track, number, bars.full, fill, bars.signed, bars.result))
        middle = x + width / 2 if bars.signed else x
        return [*items, Lines((((middle, self.body_top), (middle, self.body_bottom)),), MUTED, 0.8)]


def draw(slide: Slide, arrangement: Arrangement, box: Box = BODY) -> None:
    slide.items += arrangement.place(box, arrangement.largest_size(box))


def widest_fit(view: StepView, axis: Axis, pieces: Callable[[Shown], Sequence[Piece]]) -> tuple[Arrangement, Shown]:
    """The arrangement with as many columns of that axis as fit."""
    room = min(_MOST_COLUMNS, view.length(axis))
    if axis is Axis.DIMENSIONS and view.length(axis) > _MOST_COLUMNS:
        room = 10
    while True:
        columns = view.shown(axis, room)
        arrangement = Arrangement(pieces(columns), view.ruler)
        if arrangement.fits() or room <= 2:
            return arrangement, columns
        room = max(2, min(room - 1, int(room * BODY.width / (arrangement.ems * SMALLEST_TEXT)) + 1))


def draw_list(
    slide: Slide,
    view: StepView,
    axis: Axis,
    pieces: Callable[[Shown, Shown], Sequence[Piece]],
    beside: Box | None = None,
) -> bool:
    """Rows along an axis, in panels side by side where one cannot hold all that should stay.

    `pieces` takes the rows of a panel, and those of all the panels. Returns whether the box `beside` was left free.
    """
    wanted = len(view.wanted(axis))
    needed = wanted + (wanted < view.length(axis))
    for count in range(min(_MOST_PANELS, math.ceil(needed / MOST_ROWS)), 0, -1):
        rows = view.shown(axis, min(needed, count * MOST_ROWS) if count > 1 else None)
        depth = math.ceil(len(rows.places) / count)
        parts = [rows._replace(places=rows.places[top : top + depth]) for top in range(0, len(rows.places), depth)]
        panels = [Arrangement(pieces(part, rows), view.ruler) for part in parts]
        for panel, other in permutations(panels, 2):
            panel.match(other)
        width = (BODY.width - (count - 1) * _PANEL_GAP * SMALLEST_TEXT) / count
        if count == 1 or all(panel.fits(width) for panel in panels):
            break
    if beside and count == 1 and panels[0].fits((beside.x - BODY.x) * 0.9):
        draw(slide, panels[0], BODY._replace(width=beside.x - BODY.x - 16))
        return True
    for slot, panel in enumerate(panels):
        draw(slide, panel, BODY._replace(x=BODY.x + slot * (width + _PANEL_GAP * SMALLEST_TEXT), width=width))
    return False
