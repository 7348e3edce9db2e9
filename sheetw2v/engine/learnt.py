"""What a run has learnt, as labelled numbers for the sheets and the lesson to draw. Get it from `run.learnt`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.history import History
from sheetw2v.engine.lookup import Analogy
from sheetw2v.engine.model import Variant
from sheetw2v.engine.prediction import lowest_loss, predicted_shares, times_beside
from sheetw2v.engine.similarity import cosines, directions, flat_maps, nearest

_MARGIN = 0.15  # around a map's points, as a share of their span


class Snapshot(NamedTuple):
    """The map at one moment of training."""

    step: int  # how many had been done
    epoch: int  # that the last of them was in; 0 before training
    loss: float | None  # summed over that epoch; None before training
    points: pd.DataFrame  # by word, with the columns x and y


@dataclass(frozen=True)
class WordMap:
    """The chosen words from before training to after it, all on the same axes."""

    words: Sequence[str]
    moments: list[tuple[int, int, float | None]]  # as in Snapshot; at most 61, however long the run
    points: Array  # by moment, word and axis
    is_flattened: bool  # False at vector size 1 or 2, where the points are the vectors themselves

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        return [Snapshot(*moment, self._frame(number)) for number, moment in enumerate(self.moments)]

    @cached_property
    def before(self) -> pd.DataFrame:
        return self._frame(0)

    @cached_property
    def after(self) -> pd.DataFrame:
        return self._frame(-1)

    @cached_property
    def limits(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top: room for every snapshot, and a margin."""
        low, high = self.points.min(axis=(0, 1)), self.points.max(axis=(0, 1))
        margin = _MARGIN * np.maximum(high - low, (high - low).max() / 2 or 1)
        (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
        return left, right, bottom, top

    @property
    def axis_titles(self) -> tuple[str, str]:
        return ("Component 1", "Component 2") if self.is_flattened else ("Dimension 0", "Dimension 1")

    def _frame(self, moment: int) -> pd.DataFrame:
        return pd.DataFrame(self.points[moment], list(self.words), ["x", "y"])


@dataclass(frozen=True)
class Learnt:
    """Every word given to a method must be spelled as in the vocabulary; `run.lookup.word` sees to that."""

    corpus: Corpus
    variant: Variant
    starting_vectors: Array
    history: History
    chosen_words: Sequence[str]
    least_count: int  # a word that occurs less often has not been learnt, and is nobody's neighbour

    @cached_property
    def known(self) -> Array:
        """The ids of the words that occur often enough to be learnt."""
        return np.flatnonzero(self.corpus.counts >= self.least_count)

    @cached_property
    def lowest_loss(self) -> float | None:
        """The lowest loss of an epoch that this text allows, or None with negative sampling.

        It is above zero wherever one input is followed by different words, which must then share the probability.
        """
        return lowest_loss(self.corpus, self.variant)

    @cached_property
    def map(self) -> WordMap:
        history, windows = self.history, len(self.corpus.windows)
        size = history.vectors.shape[2]
        points = flat_maps(history.vectors) if size > 2 else np.pad(history.vectors, ((0, 0), (0, 0), (0, 2 - size)))
        moments: list[tuple[int, int, float | None]] = [(history.steps[0], 0, None)]
        for step in history.steps[1:]:
            epoch = (step - 1) // windows + 1
            moments.append((step, epoch, float(history.losses[epoch - history.first_epoch])))
        return WordMap(self.chosen_words, moments, points, is_flattened=size > 2)

    def neighbours(self, count: int = 3, trained: bool = True) -> tuple[pd.DataFrame, pd.DataFrame]:
        """For each word that is `known`, its nearest such words and their cosines, in columns from rank 1."""
        vectors = self.history.weights[0] if trained else self.starting_vectors
        words = np.array(self.corpus.words, dtype=object)[self.known]
        rows, nearness = nearest(vectors[self.known], count)
        index, ranks = pd.Index(words), pd.RangeIndex(1, rows.shape[1] + 1)
        return pd.DataFrame(words[rows], index, ranks, dtype=object), pd.DataFrame(nearness, index, ranks)

    def similar(self, positive: Sequence[str], negative: Sequence[str] = (), count: int = 10) -> "pd.Series[float]":
        """The cosines of the other known words nearest to a sum of words, each scaled to length 1 as in gensim."""
        vectors, words = self.history.weights[0], self.corpus.words
        given = [words.index(word) for word in (*positive, *negative)]
        signs = np.array([1.0] * len(positive) + [-1.0] * len(negative))
        others = np.setdiff1d(self.known, given)
        nearness = cosines((signs @ directions(vectors[given]))[None], vectors[others])[0]
        best = np.argsort(-nearness, kind="stable")[:count]
        return pd.Series(nearness[best], [words[other] for other in others[best]])

    def answer(self, analogy: Analogy, count: int = 3) -> "pd.Series[float]":
        """The cosines of the other words nearest to a - b + c. The first is the answer; there may be none."""
        return self.similar([analogy.a, analogy.c], [analogy.b], count).rename(str(analogy))

    def predictions(self, word: str) -> pd.DataFrame:
        """A row for each word of the vocabulary, in its order.

        "predicted" is the trained model's probability of finding it beside `word`, "times" is how often it stands
        there in the text, and "observed" is that as a share. For CBOW, `word` is taken as the whole context.
        """
        number, (W1, W2) = self.corpus.words.index(word), self.history.weights
        predicted = predicted_shares(W1[number], W2, self.variant.objective, self.corpus.counts)
        times = times_beside(self.corpus, number)
        columns = {"predicted": predicted, "observed": times / max(1, times.sum()), "times": times}
        return pd.DataFrame(columns, list(self.corpus.words))
