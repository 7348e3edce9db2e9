"""The draws of negative sampling."""

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.operations import DAMPEN


class NegativeSampler:
    def __init__(self, counts: Array, negatives: int) -> None:
        self._negatives = negatives
        self._mass = DAMPEN.value(counts)
        self._ends = np.cumsum(self._mass)

    def questions(self, words: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """Each positive word and then its negatives: whose they are, their ids, and their labels."""
        positives = words[:, None]
        own = self._mass[positives]
        # Draw from the line with the positive's stretch cut out, so that no draw is ever thrown away.
        points = rng.random((len(words), 1 + self._negatives)) * (self._ends[-1] - own)
        before = self._ends.searchsorted(points, side="right")
        after = self._ends.searchsorted(points + own, side="right")
        picks = np.where(before < positives, before, np.maximum(after, positives + 1))
        picks[:, 0] = words
        labels = np.zeros(picks.shape)
        labels[:, 0] = 1
        return np.arange(1, len(words) + 1).repeat(picks.shape[1]), picks.ravel(), labels.ravel()
