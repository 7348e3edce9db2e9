"""One step of training, as labelled DataFrames."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from sheetw2v import limits
from sheetw2v.arrays import as_block
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.lazy import OneHots
from sheetw2v.engine.model import WORKING
from sheetw2v.engine.settings import Settings
from sheetw2v.errors import InputError
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout import captions
from sheetw2v.layout.axes import axes
from sheetw2v.layout.scene import Scene, check_size
from sheetw2v.layout.walkthrough import chain
from sheetw2v.writers.html import fragment

if TYPE_CHECKING:
    import pandas as pd

_TEXT_STAGES = ("corpus", "windows", "one_hot")
_NOT_LISTED = {"target", "context", "owners", "columns", "learning_rate", *WORKING}


class Step(Mapping[str, "pd.DataFrame"]):
    """A read-only mapping from stage name to DataFrame, in order of computation. Each look-up is a fresh copy.

    `number` counts from 1 over the whole run; `epoch` and `window` say where in the run that is.
    """

    def __init__(self, corpus: Corpus, settings: Settings, scene: Scene) -> None:
        self._corpus, self._settings, self._scene = corpus, settings, scene
        self._names = (*_TEXT_STAGES, *(name for name in scene.record.values if name not in _NOT_LISTED))
        self.number, self.epoch, self.window = scene.record.number, scene.record.epoch, scene.record.window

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
            check_size(self._corpus, self._settings, 1, limits.NOTEBOOK_CELLS)
        except InputError:
            return f"<p>Step {self.number} is too large to draw here. Use run.to_excel, or look at one stage.</p>"
        return fragment(chain([self._scene]), load_theme())

    def __getitem__(self, name: str) -> "pd.DataFrame":
        import pandas as pd  # here, as the command needs no frames and the import takes longer than its whole job

        if name not in self._names:
            raise KeyError(name)
        corpus, scene = self._corpus, self._scene
        words = np.array(corpus.words, dtype=object)
        if name == "corpus":
            sentences = np.arange(1, len(corpus.bounds)).repeat(np.diff(corpus.bounds))
            return pd.DataFrame({"sentence": sentences, "word": words[corpus.ids], "id": corpus.ids})
        if name == "windows":
            start, target, end = corpus.windows.T[:, :, None]
            context = start + np.arange((end - start).max() - 1)
            positions = np.hstack((target, context + (context >= target)))
            table = np.where(positions < end, words[corpus.ids.take(positions, mode="clip")], np.array(None))
            markers = [captions.marker(offset) for offset in range(table.shape[1])]
            return pd.DataFrame(table, pd.RangeIndex(1, len(table) + 1, name="window"), markers)
        if name == "one_hot":
            ids = np.concatenate([window.ids for window in scene.windows])
            labels = [(w.number, captions.marker(offset)) for w in scene.windows for offset in range(len(w.ids))]
            columns = pd.MultiIndex.from_tuples(labels, names=["window", "role"])
            return pd.DataFrame(np.asarray(OneHots(ids, len(words))).astype(int), list(corpus.words), columns)
        return pd.DataFrame(as_block(scene.record.values[name]), *axes(scene, name), copy=True)
