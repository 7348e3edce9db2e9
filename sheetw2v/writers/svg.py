"""Draws a figure as SVG.

Colours are attributes, which any style sheet overrides, and every element has its roles as classes: `ink-ROLE` on
texts and dots (their fill), `line-ROLE` on strokes, and `fill-ROLE` on boxes and bars. A text on a fill also has
`on-ROLE`. What gives a result away has the class `result`, and a title, worked line and so on has `part-NAME`.
A map's dots and names have `data-word`. A page that needs more overrides `attributes` and `content`.
"""

from html import escape

from sheetw2v.figures.geometry import BASELINE, HEIGHT, PAPER, WIDTH, Bar, Box, Dot, Figure, Item, Lines, Table, Text
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.palette import TYPEWRITERS, Palette

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


class SvgWriter:
    def __init__(self, theme: Theme) -> None:
        self._palette = Palette(theme)

    def figure(self, figure: Figure) -> str:
        """One `<svg>` element, which is also a whole file."""
        return "".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" direction="ltr" ',
                f'font-family="{_families(self._palette.fonts)}, sans-serif">',
                f"<title>{escape(figure.title)}</title><desc>{escape(' '.join(figure.notes))}</desc>",
                f'<rect class="fill-{PAPER}" width="{WIDTH}" height="{HEIGHT}" fill="#{self._palette.paper}"/>',
                *map(self.item, figure.items),
                "</svg>",
            ]
        )

    def attributes(self, item: Item) -> str:
        """More attributes for an item's element, each with a space before it."""
        return f' data-word="{escape(item.word)}"' if isinstance(item, Text | Dot) and item.word else ""

    def content(self, text: Text) -> str:
        """What stands inside a `<text>` element."""
        return escape(text.text)

    def item(self, item: Item) -> str:
        if isinstance(item, Text):
            return self._backing(item) + self._text(item)
        if isinstance(item, Table):
            cells = [cell for row in item.rows for cell in row]
            parts = [*map(self._backing, cells), *map(self._lines, item.rules), *map(self._text, cells)]
            return f'<g class="table"{self.attributes(item)}>{"".join(parts)}</g>'
        if isinstance(item, Bar):
            classes = f"bar fill-{item.fill}{' result' if item.result else ''}"
            fill = self._palette.fill(item.fill)
            return f'<rect class="{classes}" {_place(item.box)} fill="#{fill}"{self.attributes(item)}/>'
        if isinstance(item, Dot):
            place = f'cx="{_short(item.centre[0])}" cy="{_short(item.centre[1])}" r="{_short(item.radius)}"'
            fill = self._palette.ink(item.ink)
            classes = f"ink-{item.ink}{' result' if item.result else ''}"
            return f'<circle class="{classes}" {place} fill="#{fill}"{self.attributes(item)}/>'
        return self._lines(item)

    def _backing(self, text: Text) -> str:
        if not text.fill:
            return ""
        classes, look = f"fill-{text.fill}", f'fill="#{self._palette.fill(text.fill)}"'
        if text.radius:
            look += f' rx="{_short(text.radius)}"'
        if text.outline:
            classes += f" line-{text.outline}"
            look += f' stroke="#{self._palette.ink(text.outline)}"'
        return f'<rect class="{classes}" {_place(text.box)} {look}/>'

    def _text(self, text: Text) -> str:
        if not text.phrase:
            return ""
        classes = [f"ink-{text.ink}"]
        if text.fill:
            classes.append(f"on-{text.fill}")
        if text.part:
            classes.append(f"part-{text.part}")
        if text.result:
            classes.append("result")
        look = (
            f'font-size="{_short(text.size)}" text-anchor="{_ANCHORS[text.align]}" fill="#{self._palette.text(text)}"'
        )
        if text.bold:
            look += ' font-weight="bold"'
        if text.mono:
            look += f' font-family="{_families(list(TYPEWRITERS))}, monospace"'
        place = f'x="{_short(text.anchor)}" y="{_short(text.box.centre[1] + BASELINE * text.size)}"'
        return f'<text class="{" ".join(classes)}" {place} {look}{self.attributes(text)}>{self.content(text)}</text>'

    def _lines(self, lines: Lines) -> str:
        if not lines.paths:
            return ""
        route = "".join("M" + "L".join(f"{_short(x)} {_short(y)}" for x, y in path) for path in lines.paths)
        look = f'fill="none" stroke="#{self._palette.ink(lines.ink)}" stroke-width="{_short(lines.width)}"'
        if lines.dotted:
            look += f' stroke-dasharray="{_short(lines.width)} {_short(2 * lines.width)}"'
        return f'<path class="line-{lines.ink}" d="{route}" {look}{self.attributes(lines)}/>'


def _short(length: float) -> str:
    return f"{round(length, 2):g}"


def _place(box: Box) -> str:
    return f'x="{_short(box.x)}" y="{_short(box.y)}" width="{_short(box.width)}" height="{_short(box.height)}"'


def _families(fonts: list[str]) -> str:
    return ", ".join(f"'{font}'" for font in fonts)
