"""One figure of the lesson, for a notebook or a file."""

from pathlib import Path

from sheetw2v.base.files import PathLike
from sheetw2v.base.saving import Outputs, sealed
from sheetw2v.figures.geometry import Figure
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.notebook import figure_html
from sheetw2v.writers.svg import SvgWriter

_SUFFIXES = (".svg", ".pdf", ".pptx")


class StepFigure:
    """A figure that shows itself in a notebook. Get one from `Step.figure`.

    `title` says its point, and `notes` are its equation, worked line and sentences as plain text.
    """

    def __init__(self, figure: Figure, theme: Theme, inputs: list[PathLike | None]) -> None:
        self._figure, self._theme, self._inputs = figure, theme, inputs
        self.title, self.notes = figure.title, figure.notes

    def __repr__(self) -> str:
        return f"<Figure {self._figure.name} of step {self._figure.step}: {self.title}>"

    def _repr_html_(self) -> str:
        return figure_html(self._figure, self._theme)

    def _repr_svg_(self) -> str:
        """For whatever takes no HTML, such as a notebook's export to LaTeX."""
        return SvgWriter(self._theme).figure(self._figure)

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Write the figure: `step.figure("u").save("u.svg")`.

        Args:
            path: A name that ends in .svg, .pdf or .pptx.
            force: Replace a file that anything else wrote or saved again. Otherwise it is kept.
        """
        outputs = Outputs(force, self._inputs)
        outputs.reserve(path, _SUFFIXES)
        outputs.save({Path(path): self._bytes(Path(path).suffix.lower())})

    def _bytes(self, suffix: str) -> bytes:
        if suffix == ".pdf":
            from sheetw2v.writers.pdf import pdf_bytes

            return pdf_bytes([self._figure], self._theme)
        if suffix == ".pptx":
            from sheetw2v.writers.pptx import deck_bytes

            return deck_bytes([self._figure], self._theme)
        return sealed(self._repr_svg_().encode())
