"""The caller's starting weights, put in the run's order and checked."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import node_names
from sheetw2v.engine.lookup import Lookup
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.weights import LARGEST, Weights, shapes
from sheetw2v.errors import InputError

_FORMS = "weights must be a pair of number matrices (W1, W2), or the path of a sheet or of an .npz file"


def given_weights(weights: Any, corpus: Corpus, settings: Settings) -> tuple[Weights, Settings]:
    """Private copies of the caller's pair, and the settings with their vector size."""
    if settings.weight_range is not None:
        raise InputError("--weight-range is for drawn weights, and --weights gives them; leave one of the two out")
    try:
        first, second = (weights["W1"], weights["W2"]) if isinstance(weights, Mapping) else weights
    except (KeyError, TypeError, ValueError):
        raise InputError(_FORMS) from None
    outputs = node_names(len(corpus.words)) if settings.objective == "hierarchical" else corpus.words
    first = _by_label("W1", first, corpus.words, 0, settings)
    second = _by_label("W2", second, outputs, 1, settings)
    if _names_dimensions_alike(first, second):
        second = second.loc[first.columns]
    W1, W2 = _numbers("W1", first), _numbers("W2", second)

    if len(W1) == len(corpus.words):
        settings = settings.filled(vector_size=W1.shape[1])
    first_shape, second_shape = shapes(corpus, settings)
    if W2.shape != second_shape and W2.T.shape == second_shape:
        W2 = W2.T.copy()
    _check_shape("W1", W1, first_shape, settings)
    _check_shape("W2", W2, second_shape, settings)
    if settings.decimals is not None:
        W1, W2 = W1.round(settings.decimals), W2.round(settings.decimals)
    return (W1, W2), settings


def _by_label(name: str, matrix: Any, wanted: Sequence[str], axis: int, settings: Settings) -> Any:
    """A frame with words for labels, turned so that they lie along `axis` and put in the run's order."""
    if not isinstance(matrix, pd.DataFrame):
        return matrix
    lookup = Lookup(wanted, settings.tokens)
    found = [[lookup.find(label) if isinstance(label, str) else None for label in labels] for labels in matrix.axes]
    line = ("row", "column")[axis]
    if len(set(found[1 - axis]) - {None}) > len(set(found[axis]) - {None}):
        matrix, found, line = matrix.T, found[::-1], ("column", "row")[axis]
    if not any(isinstance(label, str) for label in matrix.axes[axis]):
        return matrix

    labels = pd.Index([word or label for word, label in zip(found[axis], matrix.axes[axis], strict=True)])
    if labels.has_duplicates:
        raise InputError(f"the given {name} has two {line}s labelled {labels[labels.duplicated()][0]!r}; drop one")
    if missing := [word for word in wanted if word not in labels]:
        remedy = (
            "check --objective" if "node 0" in (wanted[0], labels[0]) else "add it, or give an array in the run's order"
        )
        raise InputError(f"the given {name} has no {line} labelled {missing[0]!r}; {remedy}")
    # Leaving a word out changes every probability, so that takes a vocabulary that says so.
    if len(labels) > len(wanted) and settings.vocabulary is None:
        raise InputError(
            f"the given {name} has a {line} labelled {labels[~labels.isin(wanted)][0]!r}, which the text lacks; "
            "list the words to keep in vocabulary=[...]"
        )
    return matrix.take(labels.get_indexer(pd.Index(wanted)), axis=1 if axis else 0)


def _names_dimensions_alike(first: Any, second: Any) -> bool:
    if not (isinstance(first, pd.DataFrame) and isinstance(second, pd.DataFrame)):
        return False
    return bool(first.columns.is_unique and set(first.columns) == set(second.index))


def _numbers(name: str, matrix: Any) -> Array:
    if hasattr(matrix, "detach"):  # a PyTorch tensor
        matrix = matrix.detach().cpu()
    try:
        array = np.asarray(matrix)
        numbers = array.astype(float) if array.dtype.kind in "iufO" else None
    except (TypeError, ValueError):
        numbers = None
    if numbers is None or numbers.ndim != 2 or not numbers.size:
        raise InputError(f"the given {name} is not a matrix of numbers; {_FORMS}")
    if not (np.abs(numbers) < LARGEST).all():
        raise InputError(f"the given {name} must hold only numbers between -{LARGEST:,.0f} and {LARGEST:,.0f}")
    return numbers


def _check_shape(name: str, matrix: Array, shape: tuple[int, int], settings: Settings) -> None:
    if matrix.shape == shape:
        return
    rows, columns = matrix.shape
    needed = f"{shape[0]} x {shape[1]}"
    if name == "W2":
        remedy = "check the text and --objective"
    elif rows == shape[0]:
        remedy = f"use --vector-size {columns}"
    else:
        needed = f"{shape[0]} rows, one for each word" if settings.is_open("vector_size") else needed
        remedy = "transpose it" if columns == shape[0] else "check the text, or list the words with --vocabulary"
    raise InputError(f"--weights: {name} has shape {rows} x {columns} but this run needs {needed}; {remedy}")
