"""Starting weights: seeded, or the original's."""

import math

import numpy as np

from sheetw2v.base import limits, original
from sheetw2v.base.arrays import Array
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


def is_original_sentence(corpus: Corpus) -> bool:
    sentence = original.SENTENCE.split()
    return len(corpus.bounds) == 2 and corpus.words_between(0, len(sentence) + 1) == sentence


def starts_as_original(corpus: Corpus, settings: Settings) -> bool:
    return (
        settings.seed is None
        and settings.weight_range in (None, 1)
        and settings.vector_size == original.VECTOR_SIZE
        and list(corpus.words) == original.WORDS
        and is_original_sentence(corpus)
    )


def default_weights(corpus: Corpus, settings: Settings) -> Weights:
    """For settings that have their defaults."""
    assert settings.weight_range and settings.decimals is not None
    first, second = shapes(corpus, settings)
    reach, decimals = settings.weight_range, settings.decimals
    if starts_as_original(corpus, settings):
        W1, W2 = original.starting_weights()
        return W1.round(decimals), W2[:, : second[1]].round(decimals)
    largest = math.floor(round(reach * 10**decimals, 6)) / 10**decimals  # rounding must not leave the range
    if not largest:
        raise InputError(
            f"--decimals {decimals} would round every weight from -{reach:g} to {reach:g} to zero; "
            "raise --decimals or --weight-range"
        )
    rng = np.random.default_rng(settings.seed or 0)
    W1, W2 = (rng.uniform(-reach, reach, shape).round(decimals).clip(-largest, largest) for shape in (first, second))
    return W1, W2
