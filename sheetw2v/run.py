"""A training run, and the files that it writes."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sheetw2v.base.collector import collector_paused
from sheetw2v.base.files import PathLike
from sheetw2v.base.saving import PAGE, WORKBOOK, Outputs
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.training_run import Steps, TrainingRun
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout.workbook import workbook_sheets
from sheetw2v.step import Step
from sheetw2v.writers.vectors import vectors_bytes
from sheetw2v.writers.xlsx import workbook_bytes

PDF, DECK = (".pdf",), (".pptx",)
OUTPUT_SUFFIXES = (*WORKBOOK, *PAGE, *PDF, *DECK)


class Run(TrainingRun):
    """A text, its settings and its starting weights. Make one with `train`."""

    def __init__(
        self, corpus: Corpus, settings: Settings, weights: Any = None, inputs: Iterable[PathLike] = ()
    ) -> None:
        super().__init__(corpus, settings, weights)
        self.inputs = list(inputs)  # files that no output may replace

    def _repr_html_(self) -> str:
        """The loss, the map and the neighbours, for a notebook."""
        from sheetw2v.writers.notebook import lesson_html
        from sheetw2v.writers.page.document import build_lesson

        return lesson_html(build_lesson(self, [], load_theme()))

    def step(self, number: int) -> Step:
        """The stages of one step, counted from 1 over the whole run: `run.step(1)["EI"]`."""
        (number,) = self.step_numbers([number])
        return Step(self, self.record(number))

    def to_excel(
        self, path: PathLike, steps: Steps = None, *, theme: PathLike | None = None, force: bool = False
    ) -> None:
        """Write the live workbook: `run.to_excel("lecture.xlsx", steps=range(1, 11))`.

        Args:
            path: A name that ends in .xlsx.
            steps: A step or several; by default the first. Consecutive steps are chained by formulas.
            theme: A TOML file that overrides colours, fonts and number formats.
            force: Replace a file that anything else wrote or saved again. Otherwise it is kept.
        """
        self._write(path, WORKBOOK, steps, theme, force)

    def to_html(
        self, path: PathLike, steps: Steps = None, *, theme: PathLike | None = None, force: bool = False
    ) -> None:
        """Write the lesson as one live page that needs no network. The arguments are those of `to_excel`."""
        self._write(path, PAGE, steps, theme, force)

    def to_pdf(
        self, path: PathLike, steps: Steps = None, *, theme: PathLike | None = None, force: bool = False
    ) -> None:
        """Write the lesson as a PDF with a figure on each page. The arguments are those of `to_excel`."""
        self._write(path, PDF, steps, theme, force)

    def to_pptx(
        self, path: PathLike, steps: Steps = None, *, theme: PathLike | None = None, force: bool = False
    ) -> None:
        """Write the lesson as an editable deck with speaker's notes. The arguments are those of `to_excel`."""
        self._write(path, DECK, steps, theme, force)

    def save_vectors(self, path: PathLike, *, force: bool = False) -> None:
        """Write the embeddings in the word2vec text format, compressed if the name ends in .gz, .bz2 or .xz.

        A file that differs from the new one is kept, unless `force` is given.
        """
        outputs = Outputs(force, self.inputs)
        outputs.reserve(path, sealed=False)
        outputs.save({Path(path): vectors_bytes(self.vectors, path)})

    def file_bytes(self, path: PathLike, steps: Steps = None, theme: PathLike | None = None) -> bytes:
        """The content of an output file, in the format that its name says."""
        look, suffix = load_theme(theme), Path(path).suffix.lower()
        # A format's modules are loaded only when it is written, to keep the others quick.
        if suffix in PDF:
            from sheetw2v.figures.lesson import lesson_figures
            from sheetw2v.writers.pdf import pdf_bytes

            return pdf_bytes(lesson_figures(self, steps, look), look)
        if suffix in DECK:
            from sheetw2v.figures.lesson import lesson_figures
            from sheetw2v.writers.pptx import deck_bytes

            return deck_bytes(lesson_figures(self, steps, look), look)
        if suffix in PAGE:
            from sheetw2v.writers.page.document import build_lesson, page_bytes

            return page_bytes(build_lesson(self, self.step_numbers(steps), look))
        with collector_paused():
            return workbook_bytes(workbook_sheets(self, steps), look)

    def _write(
        self, path: PathLike, suffixes: tuple[str, ...], steps: Steps, theme: PathLike | None, force: bool
    ) -> None:
        outputs = Outputs(force, [*self.inputs, theme])
        outputs.reserve(path, suffixes)
        outputs.save({Path(path): self.file_bytes(path, steps, theme)})
