"""Starting weights: seeded, the original's, or the caller's."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from sheetw2v.base import limits, original
from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import node_names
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
        and corpus.words_between(0, len(sentence)) == sentence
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
    outputs = node_names(len(corpus.words)) if settings.objective == "hierarchical" else corpus.words
    try:
        W1, W2 = weights
        W1, W2 = _by_label("W1", W1, "index", corpus.words), _by_label("W2", W2, "columns", outputs)
    except InputError:
        raise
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


def _by_label(name: str, matrix: Any, axis: Literal["index", "columns"], wanted: Sequence[str]) -> Array:
    """The matrix as an array. A frame with words along the axis is first put in the run's order."""
    if isinstance(matrix, pd.DataFrame) and any(isinstance(label, str) for label in getattr(matrix, axis)):
        labels, line = getattr(matrix, axis), "row" if axis == "index" else "column"
        if labels.has_duplicates:
            raise InputError(f"the given {name} has two {line}s labelled {labels[labels.duplicated()][0]!r}; drop one")
        for label in wanted:
            if label not in labels:
                raise InputError(
                    f"the given {name} has no {line} labelled {label!r}; add it, or give an array in the run's order"
                )
        matrix = matrix.reindex(list(wanted), axis=axis)
    return np.array(matrix, dtype=float)
