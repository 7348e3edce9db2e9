"""Starting weights: seeded, the original's, or the caller's."""

from typing import Any

import numpy as np

from sheetw2v import limits, original
from sheetw2v.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.model import output_columns
from sheetw2v.engine.settings import Settings
from sheetw2v.errors import InputError

Weights = tuple[Array, Array]
LARGEST = 1e6  # past this, a weight or a loss teaches nothing and a run counts as diverged


def shapes(corpus: Corpus, settings: Settings) -> tuple[tuple[int, int], tuple[int, int]]:
    words, size = len(corpus.words), settings.vector_size
    if words * size > limits.WEIGHTS:
        raise InputError(
            f"{words:,} words times vector size {size:,} is over the limit of {limits.WEIGHTS:,} weights a matrix; "
            "lower --vector-size or --max-vocab"
        )
    return (words, size), (size, output_columns(settings.objective, words))


def starts_as_original(corpus: Corpus, settings: Settings) -> bool:
    sentence = original.SENTENCE.split()
    return (
        settings.seed is None
        and settings.vector_size == original.VECTOR_SIZE
        and corpus.bounds.tolist() == [0, len(sentence)]
        and corpus.spell(0, len(sentence)) == sentence
    )


def default_weights(corpus: Corpus, settings: Settings) -> Weights:
    first, second = shapes(corpus, settings)
    if starts_as_original(corpus, settings):
        W1, W2 = original.starting_weights()
        return W1, W2[:, : second[1]]
    rng = np.random.default_rng(settings.seed or 0)
    return rng.uniform(-1, 1, first).round(3), rng.uniform(-1, 1, second).round(3)


def checked_weights(weights: Any, corpus: Corpus, settings: Settings) -> Weights:
    """Private copies of the caller's pair."""
    try:
        W1, W2 = (np.array(matrix, dtype=float) for matrix in weights)
    except (TypeError, ValueError):
        raise InputError("weights must be a pair of number matrices (W1, W2), or the path of a sheet") from None
    for name, matrix, shape in zip(("W1", "W2"), (W1, W2), shapes(corpus, settings), strict=True):
        if matrix.shape != shape:
            resize = name == "W1" and matrix.ndim == 2 and len(matrix) == shape[0]
            remedy = f"use --vector-size {matrix.shape[1]}" if resize else "check the text and --objective"
            raise InputError(
                f"--weights: {name} has shape {' x '.join(map(str, matrix.shape))} but this run needs "
                f"{shape[0]} x {shape[1]}; {remedy}"
            )
        if not (np.abs(matrix) < LARGEST).all():
            raise InputError(f"the given {name} must hold only numbers between -{LARGEST:,.0f} and {LARGEST:,.0f}")
    return W1, W2
