"""The draws of negative sampling."""

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.operations import DAMPEN


class NegativeSampler:
    def __init__(self, counts: Array, negatives: int, seed: int) -> None:
        self._questions = 1 + negatives  # for each positive word
        self._mass = DAMPEN.value(counts)
        self._ends = np.cumsum(self._mass)
        self._bits = np.random.PCG64([seed, 1])
        self._rng = np.random.Generator(self._bits)
        self._patterns: dict[int, tuple[Array, Array]] = {}

    def skip(self, positives: int) -> None:
        """Go on as if this many positive words had had their draws."""
        self._bits.advance(int(positives * self._questions))

    def picks(self, words: Array) -> Array:
        """A row for each positive word: its id, and then those of its negatives."""
        positives = words[:, None]
        own = self._mass[positives]
        # Draw from the line with the positive's stretch cut out, so that no draw is ever thrown away.
        points = self._rng.random((len(words), self._questions)) * (self._ends[-1] - own)
        before = self._ends.searchsorted(points, side="right")
        after = self._ends.searchsorted(points + own, side="right")
        picks: Array = np.where(before < positives, before, np.maximum(after, positives + 1))
        picks[:, 0] = words
        return picks

    def owners_and_labels(self, positives: int) -> tuple[Array, Array]:
        """For each pick of this many positive words: whose it is, counted from 1, and whether it is that word."""
        if positives not in self._patterns:
            owners, places = np.divmod(np.arange(positives * self._questions), self._questions)
            self._patterns[positives] = owners + 1, (places == 0).astype(float)
        return self._patterns[positives]
