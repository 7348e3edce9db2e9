"""What each step is given besides the weights: its window's words, and the questions of a logistic head."""

from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.lazy import OneHots
from sheetw2v.engine.sampling import NegativeSampler
from sheetw2v.engine.settings import Settings

FED = ("target", "context", "owners", "picks", "labels")
Fed = tuple[OneHots, OneHots, Array | None, Array | None, Array | None]
_STEPS_AT_ONCE = 200
_MOST_KEPT = 300_000  # windows times words; a text up to this size keeps its windows ready from epoch to epoch


class Feed:
    """A step's inputs depend only on its number, so a run can be taken up anywhere."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        self._tree = HuffmanTree(corpus.counts) if settings.objective == "hierarchical" else None
        self._is_skipgram = settings.model == "skipgram"
        self._keeps_windows = len(corpus.windows) * len(corpus.words) <= _MOST_KEPT
        self._kept: dict[int, Fed] = {}

    def after(self, steps_done: int) -> Iterator[Fed]:
        """The inputs of each step from the next one on, without end."""
        if self._settings.objective == "negative":
            return self._with_draws(steps_done)
        return map(self._window, count(steps_done))

    def _window(self, steps_done: int) -> Fed:
        window = steps_done % len(self._corpus.windows)
        if kept := self._kept.get(window):
            return kept
        target, context = self._corpus.target_and_context(window)
        predicted = context if self._is_skipgram else target
        owners, picks, labels = self._tree.questions(predicted) if self._tree else (None, None, None)
        size = len(self._corpus.words)
        fed = OneHots(target, size), OneHots(context, size), owners, picks, labels
        if self._keeps_windows:
            self._kept[window] = fed
        return fed

    def _with_draws(self, steps_done: int) -> Iterator[Fed]:
        corpus, settings = self._corpus, self._settings
        sampler = NegativeSampler(corpus.counts, settings.draws, settings.seed or 0)
        sampler.skip(self._predicted_in(steps_done))
        for first in count(steps_done, _STEPS_AT_ONCE):
            windows = corpus.windows[np.arange(first, first + _STEPS_AT_ONCE) % len(corpus.windows)]
            if self._is_skipgram:
                predicted, rows = corpus.contexts(windows)
            else:
                predicted, rows = corpus.ids[windows[:, 1]], np.arange(len(windows))
            picks = sampler.picks(predicted)
            if settings.negatives and first == settings.start - 1:
                given = [corpus.words.index(word) for word in settings.negatives]
                picks[rows == 0, 1:] = np.reshape(given, (-1, settings.draws))
            bounds = rows.searchsorted(np.arange(_STEPS_AT_ONCE + 1)).tolist()
            for step, (start, end) in enumerate(pairwise(bounds), first):
                target, context, _, _, _ = self._window(step)
                owners, labels = sampler.owners_and_labels(end - start)
                yield target, context, owners, picks[start:end].ravel(), labels

    def _predicted_in(self, steps: int) -> int:
        """How many words the first steps of the run predict."""
        if not self._is_skipgram:
            return steps
        start, _, end = self._corpus.windows.T
        epochs, rest = divmod(steps, len(start))
        lengths = end - start - 1
        return epochs * int(lengths.sum()) + int(lengths[:rest].sum())
