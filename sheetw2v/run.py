"""A training run: the Python API's main object."""

import os
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sheetw2v import limits
from sheetw2v.arrays import Array
from sheetw2v.engine.corpus import build_corpus
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.similarity import nearest
from sheetw2v.engine.training import Trainer, default_epochs
from sheetw2v.engine.weights import checked_weights, default_weights
from sheetw2v.errors import InputError
from sheetw2v.files import PAGE, PathLike, check_output, save
from sheetw2v.grid.grid import Grid
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout.results import embeddings_sheet, training_sheet
from sheetw2v.layout.scene import Scene, build_scene, check_size
from sheetw2v.layout.walkthrough import chain
from sheetw2v.progress import advance
from sheetw2v.reading.weights import read_weights
from sheetw2v.step import Step
from sheetw2v.writers.html import page_bytes
from sheetw2v.writers.vectors import is_untouched, vectors_bytes
from sheetw2v.writers.xlsx import workbook_bytes

if TYPE_CHECKING:
    import pandas as pd

Steps = int | Iterable[int]


class Run:
    """A text, its settings and its starting weights. Make one with `train`."""

    def __init__(self, text: str, settings: Settings, weights: Any = None) -> None:
        self.settings = settings
        self.corpus = build_corpus(text, settings)
        self.epochs = settings.epochs or default_epochs(self.corpus, settings)
        self.total_steps = self.epochs * len(self.corpus.windows)
        self.given_weights = weights is not None
        self.inputs = [weights] if isinstance(weights, str | os.PathLike) else []
        if self.inputs:
            weights = read_weights(weights, self.corpus.words)
        self.starting_weights = (
            default_weights(self.corpus, settings)
            if weights is None
            else checked_weights(weights, self.corpus, settings)
        )
        self._replay: Trainer | None = None

    def __repr__(self) -> str:
        return f"<Run: {self.settings.model}, {self.settings.objective}, {self.total_steps:,} steps>"

    def fit(self) -> "Run":
        """Train now. Otherwise that happens when a result is first needed."""
        _ = self._trained
        return self

    @cached_property
    def _trained(self) -> tuple[Array, Array]:
        trainer = Trainer(self.corpus, self.settings, self.starting_weights)
        losses = advance(trainer, len(self.corpus.windows), self.epochs)
        return np.array(losses), trainer.weights[0]

    @property
    def losses(self) -> "pd.Series[float]":
        """The summed loss of each epoch, counted from 1."""
        import pandas as pd  # see Step.__getitem__

        return pd.Series(self._trained[0], pd.RangeIndex(1, self.epochs + 1, name="epoch"), name="loss", copy=True)

    @property
    def vectors(self) -> "pd.DataFrame":
        """The embeddings by word: W1 after the last epoch."""
        import pandas as pd

        return pd.DataFrame(self._trained[1], list(self.corpus.words), copy=True)

    def most_similar(self, word: str, count: int = 10) -> "pd.Series[float]":
        """The cosines of the nearest words, nearest first: `run.most_similar("machine", 3)`."""
        import pandas as pd

        words = self.corpus.words
        if word not in words:
            raise InputError(f"{word!r} is not in the vocabulary; run.vectors.index lists the words as they are kept")
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"the count of similar words must be a whole number from 1, not {count!r}")
        ids, cosines = nearest(self._trained[1], np.array([words.index(word)]), count)
        return pd.Series(cosines[0], [words[other] for other in ids[0]], name=word)

    def step(self, number: int) -> Step:
        """The stages of one step, counted from 1 over the whole run: `run.step(1)["EI"]`."""
        (number,) = self.step_numbers([number])
        return Step(self.corpus, self.settings, self._scene(number))

    def step_numbers(self, steps: Steps) -> list[int]:
        """The steps in order, once each is known to be a step of this run."""
        numbers = list(islice(steps, limits.STEPS_SHOWN + 1)) if isinstance(steps, Iterable) else [steps]
        if len(numbers) > limits.STEPS_SHOWN:
            raise InputError(f"--step asks for more than the limit of {limits.STEPS_SHOWN} steps; use a shorter range")
        if not numbers or not all(isinstance(number, Integral) and number >= 1 for number in numbers):
            raise InputError("--step counts in whole numbers from 1, as in 3 or 3-7")
        if max(numbers) > self.total_steps:
            raise InputError(
                f"there is no step {max(numbers):,}: the run has {self.total_steps:,} steps, "
                f"{len(self.corpus.windows):,} an epoch; lower --step or raise --epochs"
            )
        return sorted(set(map(int, numbers)))

    def _scene(self, number: int, alone: bool = False) -> Scene:
        # Taken out while in use, so that an interrupted replay is never resumed.
        trainer, self._replay = self._replay, None
        if trainer is None or trainer.steps_done >= number:
            trainer = Trainer(self.corpus, self.settings, self.starting_weights)
        advance(trainer, number - 1 - trainer.steps_done)
        scene = build_scene(self.corpus, self.settings, trainer.record(), self.given_weights, alone)
        self._replay = trainer
        return scene

    def _step_sheets(self, steps: Steps, limit: int) -> list[Grid]:
        numbers = self.step_numbers(steps)
        check_size(self.corpus, self.settings, len(numbers), limit)
        return chain([self._scene(number, alone=number != numbers[0]) for number in numbers])

    def excel_bytes(self, steps: Steps = 1, theme: PathLike | None = None) -> bytes:
        """What `to_excel` saves."""
        look, grids = load_theme(theme), self._step_sheets(steps, limits.WORKBOOK_CELLS)
        losses, vectors = self._trained
        grids.append(training_sheet(losses, len(self.corpus.windows)))
        grids.append(embeddings_sheet(self.corpus, self.starting_weights[0], vectors, self.epochs))
        return workbook_bytes(grids, look)

    def html_bytes(self, steps: Steps = 1, theme: PathLike | None = None) -> bytes:
        """What `to_html` saves."""
        look = load_theme(theme)
        return page_bytes(self._step_sheets(steps, limits.PAGE_CELLS), look)

    def vectors_bytes(self) -> bytes:
        """What `save_vectors` saves."""
        return vectors_bytes(self.corpus.words, self._trained[1])

    def to_excel(self, path: PathLike, steps: Steps = 1, *, theme: PathLike | None = None, force: bool = False) -> None:
        """Write the live workbook: `run.to_excel("lecture.xlsx", steps=range(1, 11))`.

        A file that anything else wrote or saved again is kept, unless `force` is given.
        """
        check_output(path, force, [*self.inputs, theme])
        save({Path(path): self.excel_bytes(steps, theme)})

    def to_html(self, path: PathLike, steps: Steps = 1, *, theme: PathLike | None = None, force: bool = False) -> None:
        """Write the steps as one self-contained page."""
        check_output(path, force, [*self.inputs, theme], PAGE)
        save({Path(path): self.html_bytes(steps, theme)})

    def save_vectors(self, path: PathLike, *, force: bool = False) -> None:
        """Write the embeddings in the word2vec text format."""
        check_output(path, force, self.inputs, suffixes=(), is_ours=is_untouched)
        save({Path(path): self.vectors_bytes()})


def train(text: str, *, weights: Any = None, **options: Any) -> Run:
    """Train word2vec on a text. The keywords are the command's model options.

    >>> run = train("natural language processing and machine learning is fun and exciting", window=2)
    >>> run.step(1)["EI"].round(3).loc["language", "EI"].item()
    -0.968

    `weights` is a pair (W1, W2) or the path of a walkthrough sheet. Bad input raises `InputError`.
    """
    return Run(text, Settings.of(options), weights).fit()
