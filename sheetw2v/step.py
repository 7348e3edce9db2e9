"""One step of training, as labelled DataFrames."""

from collections.abc import Iterator, Mapping

import pandas as pd

from sheetw2v.base import limits
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import Kind, stages
from sheetw2v.engine.text_frames import corpus_frame, one_hot_frame, windows_frame
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.errors import InputError
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout.scene import drawn_windows
from sheetw2v.layout.workbook import step_sheets
from sheetw2v.writers.html import fragment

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
        try:
            return fragment(step_sheets(self._run, self.number, limits.NOTEBOOK_CELLS), load_theme())
        except InputError:
            return f"<p>Step {self.number} is too large to draw here. Use run.to_excel, or look at one stage.</p>"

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
