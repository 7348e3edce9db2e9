"""What the trained vectors say about the words."""

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.operations import COSINE, LENGTH

_PAIRS_AT_ONCE = 250_000  # bounds memory, and stays in the processor's cache


def nearest(vectors: Array, words: Array, count: int) -> tuple[Array, Array]:
    """The ids and cosines of each word's nearest other words. A tie goes to the lower id."""
    count = min(count, len(vectors) - 1)
    lengths = LENGTH.value(vectors)
    ids, cosines = np.empty((len(words), count), dtype=int), np.empty((len(words), count))
    chunk = max(vectors.shape[1] * 4, _PAIRS_AT_ONCE // len(vectors))
    for start in range(0, len(words), chunk):
        some = words[start : start + chunk]
        rows = np.arange(len(some))
        table = COSINE.value(vectors[some], lengths[some], vectors, lengths)
        table[rows, some] = -np.inf
        for rank in range(count):
            best = table.argmax(axis=1)
            ids[start + rows, rank], cosines[start + rows, rank] = best, table[rows, best]
            table[rows, best] = -np.inf
    return ids, cosines


def flat_map(vectors: Array) -> Array:
    """The first two principal components of the vectors' directions, which is what cosine compares."""
    lengths = LENGTH.value(vectors)
    directions = vectors / np.where(lengths, lengths, 1)[:, None]
    left, scales, _ = np.linalg.svd(directions - directions.mean(axis=0), full_matrices=False)
    points = np.zeros((len(vectors), 2))
    points[:, : len(scales)] = (left * scales)[:, :2]
    # An axis may point either way; fixing it keeps the map the same on every machine.
    return points * np.where(points[0] < 0, -1, 1) + 0.0
