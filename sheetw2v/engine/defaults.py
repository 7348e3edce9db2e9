"""Chooses what the user left open, so that the text gets learnt.

The choices come from the text's size and a cost model, never from a clock, so every machine writes the same workbook.
"""

import math
from typing import Any

from sheetw2v.base import limits
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.weights import is_original_sentence, starts_as_original
from sheetw2v.errors import InputError

_LECTURE_WINDOWS = 500  # a text with more is long
_EPOCHS_TO_LEARN = {"skipgram": 800, "cbow": 1_200}  # a short text, at the usual rate
_LONG_TEXT_RANGE = 0.1
_SKIPGRAM_RATE, _WIDE_WINDOW = 0.05, 4
_CBOW_RATES = {"softmax": 0.2, "negative": 0.2, "hierarchical": 0.1}
_FULL_RATE_WINDOWS = 30_000
_STEP_OVERHEAD = 25_000  # a step's fixed cost, in weights updated
_QUICK_RUN = 5_000_000_000  # in the same unit: a few seconds
_USUAL_DECIMALS = 3
_ORIGINAL_EPOCHS, _ORIGINAL_DECIMALS = 50, 5
_SIGHTINGS_TO_LEARN, _COUNT_TO_LEARN = 100, 5
_FEWEST_KNOWN = 10
_TRAINING_TO_LEARN = 2  # epochs times the learning rate, for weights from -1 to 1


def is_long(corpus: Corpus) -> bool:
    return len(corpus.windows) > _LECTURE_WINDOWS


def with_defaults(corpus: Corpus, settings: Settings, weights_are_given: bool) -> Settings:
    """The settings with nothing left open."""
    chosen: dict[str, Any] = {"epochs": _epochs(corpus, settings)}
    if not weights_are_given:
        weight_range = settings.weight_range or (_LONG_TEXT_RANGE if is_long(corpus) else 1)
        chosen["weight_range"] = weight_range
        chosen["decimals"] = max(_USUAL_DECIMALS, 2 - math.floor(math.log10(weight_range)))
        if starts_as_original(corpus, settings):
            chosen["decimals"] = _ORIGINAL_DECIMALS
        if is_long(corpus):
            chosen["learning_rate"] = _long_text_rate(corpus, settings)
    return settings.filled(**chosen).closed()


def epochs_to_learn(settings: Settings) -> int:
    """A higher rate needs fewer, and with more it would only have longer to diverge."""
    share = min(1, Settings.learning_rate / settings.learning_rate)
    return max(_ORIGINAL_EPOCHS, round(_EPOCHS_TO_LEARN[settings.model] * share))


def is_undertrained(settings: Settings) -> bool:
    """Whether the steps, all told, are too small to outweigh a random start of this size."""
    if not (settings.weight_range and settings.epochs):
        return False
    return settings.epochs * settings.learning_rate < _TRAINING_TO_LEARN * settings.weight_range**2


def least_count(corpus: Corpus, epochs: int) -> int:
    """How often a word must occur for its vector to come from the text and not from the random start."""
    if not is_long(corpus):
        return 1
    needed = min(_COUNT_TO_LEARN, math.ceil(_SIGHTINGS_TO_LEARN / epochs))
    # Where hardly any word occurs that often, the most frequent are the best that there is to show.
    return max(1, min(needed, sorted(corpus.counts.tolist())[-_FEWEST_KNOWN:][0]))


def _epochs(corpus: Corpus, settings: Settings) -> int:
    windows = len(corpus.windows)
    to_reach_start = math.ceil(settings.start / windows)
    if to_reach_start > (settings.epochs or limits.EPOCHS):
        raise InputError(
            f"there is no step {settings.start:,} to start from: the run has "
            f"{(settings.epochs or limits.EPOCHS) * windows:,} steps, {windows:,} an epoch; "
            f"lower --start{' or raise --epochs' if settings.epochs else ''}"
        )
    if is_original_sentence(corpus):
        return max(_ORIGINAL_EPOCHS, to_reach_start)
    touched = len(corpus.words) if settings.objective == "softmax" else 40 * settings.window * settings.draws
    affordable = _QUICK_RUN // (windows * (_STEP_OVERHEAD + touched * settings.vector_size))
    return max(to_reach_start, min(epochs_to_learn(settings), affordable))


def _long_text_rate(corpus: Corpus, settings: Settings) -> float:
    """Less on a shorter text, which gets more epochs, and where a step sums the gradients of a wide window."""
    rate = _SKIPGRAM_RATE * min(1, _WIDE_WINDOW / settings.window)
    if settings.model == "cbow":  # it predicts one word a step, and its inputs share the gradient
        rate = _CBOW_RATES[settings.objective]
    rate *= min(1, len(corpus.windows) / _FULL_RATE_WINDOWS) ** (1 / 3)
    return float(f"{rate:.1g}")
