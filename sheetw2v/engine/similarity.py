"""What the trained vectors say about the words."""

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.operations import COSINE, LENGTH

_PAIRS_AT_ONCE = 250_000  # bounds memory, and stays in the processor's cache


def cosines(vectors: Array, others: Array) -> Array:
    """A row for each vector, and a column for each of the others."""
    table: Array = COSINE.value(vectors, LENGTH.value(vectors), others, LENGTH.value(others))
    return table


def directions(vectors: Array) -> Array:
    """The vectors scaled to length 1, which is what cosine compares."""
    lengths = LENGTH.value(vectors)
    scaled: Array = vectors / np.where(lengths, lengths, 1)[:, None]
    return scaled


def nearest(vectors: Array, count: int) -> tuple[Array, Array]:
    """The rows and cosines of each vector's nearest others. A tie goes to the earlier row."""
    count = min(count, len(vectors) - 1)
    ids, nearness = np.empty((len(vectors), count), dtype=int), np.empty((len(vectors), count))
    chunk = max(vectors.shape[1] * 4, _PAIRS_AT_ONCE // len(vectors))
    for start in range(0, len(vectors), chunk):
        table = cosines(vectors[start : start + chunk], vectors)
        rows = np.arange(len(table))
        table[rows, start + rows] = -np.inf
        for rank in range(count):
            best = table.argmax(axis=1)
            ids[start + rows, rank], nearness[start + rows, rank] = best, table[rows, best]
            table[rows, best] = -np.inf
    return ids, nearness


def flat_maps(history: Array) -> Array:
    """Each set of vectors as directions, flattened along the first two principal components of the last set."""
    pointing = directions(history.reshape(-1, history.shape[2])).reshape(history.shape)
    centre = pointing[-1].mean(axis=0)
    components = np.linalg.svd(pointing[-1] - centre, full_matrices=False)[2][:2]
    points = np.zeros((*history.shape[:2], 2))
    points[:, :, : len(components)] = (pointing - centre) @ components.T
    # An axis may point either way; fixing it keeps the map the same on every machine.
    return points * np.where(points[-1, 0] < 0, -1, 1) + 0.0
