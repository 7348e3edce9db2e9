"""One step of training, as labelled DataFrames."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import pandas as pd
from numpy.typing import ArrayLike

from sheetw2v.base.files import PathLike
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import Kind, stages
from sheetw2v.engine.text_frames import corpus_frame, one_hot_frame, windows_frame
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout.scene import drawn_windows

if TYPE_CHECKING:
    from sheetw2v.compare.report import Report
    from sheetw2v.writers.step_figure import StepFigure

_TEXT_STAGES = ("corpus", "windows", "one_hot")
_BOOKKEEPING = ("target", "context", "owners", "columns", "learning_rate")


class Step(Mapping[str, pd.DataFrame]):
    """A read-only mapping from stage name to DataFrame, in order of computation. Each look-up is a fresh copy.

    `number` counts from 1 over the whole run; `epoch` and `window` say where in the run that is.
    """

    def __init__(self, run: TrainingRun, recorded: RecordedStep) -> None:
        self._run, self._recorded = run, recorded
        listed = (
            name
            for name, stage in stages(recorded.variant).items()
            if stage.kind is not Kind.WORKING and name not in _BOOKKEEPING
        )
        self._names = (*_TEXT_STAGES, *listed)
        self.number, self.epoch, self.window = recorded.number, recorded.epoch, recorded.window

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __repr__(self) -> str:
        return f"<Step {self.number}: epoch {self.epoch}, window #{self.window}; {', '.join(self)}>"

    def _repr_html_(self) -> str:
        """The step's lesson. Its modules are loaded here, to keep them out of the workbook command's start-up."""
        from sheetw2v.writers.notebook import lesson_html
        from sheetw2v.writers.page.document import build_lesson

        return lesson_html(build_lesson(self._run, [self.number], load_theme(), with_results=False))

    def figure(self, name: str, *, theme: PathLike | None = None) -> "StepFigure":
        """One figure of the lesson, which shows in a notebook and can be saved: `step.figure("u").save("u.svg")`.

        Args:
            name: Any of this step's stages, or "network". An unknown name gets a list of the figures.
            theme: A TOML file that overrides colours, fonts and decimals.
        """
        from sheetw2v.figures.lesson import find_figure, step_figures
        from sheetw2v.writers.step_figure import StepFigure

        look = load_theme(theme)
        figure = find_figure(step_figures(self._recorded, self._run.corpus, look), name)
        return StepFigure(figure, look, [theme])

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._names:
            raise KeyError(name)
        corpus = self._run.corpus
        if name == "corpus":
            return corpus_frame(corpus)
        if name == "windows":
            return windows_frame(corpus, range(1, len(corpus.windows) + 1))
        if name == "one_hot":
            return one_hot_frame(corpus, drawn_windows(corpus, self.window))
        return self._recorded.frames[name].copy()

    def check(self, **stages: ArrayLike) -> "Report":
        """Compare your own code's numbers with this step: `report = step.check(h=h, u=u, dW1=g1)`.

        The report names the first stage and word that go wrong, the later stages that only follow, and the cause if a
        known mistake or convention reproduces your numbers. `assert report.agree, report` makes it a test.

        Args:
            **stages: Any of this step's stages, by name. `W1_new` and `W2_new` are enough. Each may be an array, a
                list, a DataFrame or a PyTorch tensor; flat, a row, a column or transposed; in float32 or rounded.
                Rows and columns that are labelled with words are taken by label.

        Raises:
            InputError: For a name that is no stage, or numbers that do not fit the vocabulary and vector size.
        """
        from sheetw2v.compare.check import check_step  # here, to keep it out of the workbook command's start-up

        return check_step(self, self._run, self._recorded, stages)
