"""A run: a text, its settings and its starting weights, and what training makes of them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.progress import advance
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.similarity import nearest
from sheetw2v.engine.training import Trainer, default_epochs
from sheetw2v.engine.weights import checked_weights, default_weights
from sheetw2v.errors import InputError

Steps = int | Iterable[int]


class TrainingRun:
    """The part of `Run` that knows nothing of files or drawing."""

    def __init__(self, corpus: Corpus, settings: Settings, weights: Any = None) -> None:
        self.corpus, self.settings = corpus, settings
        self.epochs = settings.epochs or default_epochs(corpus, settings)
        self.total_steps = self.epochs * len(corpus.windows)
        self.given_weights = weights is not None
        if weights is None:
            self.starting_weights = default_weights(corpus, settings)
        else:
            self.starting_weights = checked_weights(weights, corpus, settings)
        self._replay: Trainer | None = None

    def __repr__(self) -> str:
        return f"<Run: {self.settings.model}, {self.settings.objective}, {self.total_steps:,} steps>"

    @property
    def weight_range(self) -> str:
        """Where the starting weights come from, as a sheet says it."""
        return "given" if self.given_weights else "-1 to 1"

    def fit(self) -> Self:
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
        return pd.Series(self._trained[0], pd.RangeIndex(1, self.epochs + 1, name="epoch"), name="loss", copy=True)

    @property
    def vectors(self) -> pd.DataFrame:
        """The embeddings by word: W1 after the last epoch."""
        return pd.DataFrame(self._trained[1], list(self.corpus.words), copy=True)

    def most_similar(self, word: str, count: int = 10) -> "pd.Series[float]":
        """The cosines of the nearest words, nearest first: `run.most_similar("machine", 3)`."""
        words = self.corpus.words
        if word not in words:
            raise InputError(f"{word!r} is not in the vocabulary; run.vectors.index lists the words as they are kept")
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"the count of similar words must be a whole number from 1, not {count!r}")
        ids, cosines = nearest(self._trained[1], np.array([words.index(word)]), count)
        return pd.Series(cosines[0], [words[other] for other in ids[0]], name=word)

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

    def record(self, number: int) -> RecordedStep:
        """Train up to a step, and keep its stages."""
        # Taken out while in use, so that an interrupted replay is never resumed.
        trainer, self._replay = self._replay, None
        if trainer is None or trainer.steps_done >= number:
            trainer = Trainer(self.corpus, self.settings, self.starting_weights)
        advance(trainer, number - 1 - trainer.steps_done)
        step = trainer.record()
        self._replay = trainer
        return step
