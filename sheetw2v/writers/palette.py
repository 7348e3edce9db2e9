"""The colours and fonts of a figure's roles in a theme. Colours are six hex digits."""

from sheetw2v.figures.geometry import PAPER, Text
from sheetw2v.grid.theme import Theme

LIKE_ARIAL = ("Arial", "Liberation Sans", "Helvetica", "Arimo")  # all of the same widths
TYPEWRITERS = ("DejaVu Sans Mono", "Menlo", "Consolas", "Liberation Mono", "Courier New")


class Palette:
    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self.font = theme.style("").font
        self.fonts = list(dict.fromkeys([self.font, *LIKE_ARIAL]))
        self.paper = theme.style(PAPER).fill

    def ink(self, role: str) -> str:
        return self._theme.style(role).color

    def fill(self, role: str) -> str:
        return self._theme.style(role).fill or self.paper

    def text(self, text: Text) -> str:
        """A role that has a dark fill may bring a colour for the text on it."""
        return self._theme.style(f"{text.ink} {text.fill}").color
