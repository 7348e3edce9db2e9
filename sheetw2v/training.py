"""`train`, where the Python API starts."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from numpy.typing import ArrayLike

from sheetw2v.base.files import PathLike
from sheetw2v.engine.corpus import build_corpus
from sheetw2v.engine.lookup import Words
from sheetw2v.engine.settings import Settings
from sheetw2v.run import Run

GivenWeights = tuple[ArrayLike, ArrayLike] | Mapping[str, ArrayLike] | PathLike


def train(
    text: str,
    *,
    window: int | None = None,
    vector_size: int | None = None,
    learning_rate: float | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    weights: GivenWeights | None = None,
    weight_range: float | None = None,
    decimals: int | None = None,
    model: str | None = None,
    objective: str | None = None,
    negative: int | None = None,
    min_count: int = Settings.min_count,
    max_vocab: int | None = None,
    tokens: str = Settings.tokens,
    vocabulary: Words | None = None,
    start: int | None = None,
    negatives: Words | None = None,
    words: Words | None = None,
    analogy: Words | None = None,
) -> Run:
    """Train word2vec on a text. Bad input raises `InputError`, and `run.settings` has what the defaults chose.

    >>> run = train("natural language processing and machine learning is fun and exciting", window=2)
    >>> run.step(1)["EI"].round(3).loc["language", "EI"].item()
    -0.968

    Args:
        text: The text itself, not the name of a file.
        window: How many context words there are on each side of the target. By default 2.
        vector_size: How many numbers an embedding has. By default 10, or as in the given weights.
        learning_rate: The share of each gradient that a step takes off the weights. By default 0.01, and more on a
            long text.
        epochs: Passes over the text. By default 800, or 1,200 for CBOW; fewer at a higher rate or on a long text.
        seed: For the starting weights and the negative draws.
        weights: Starting weights: a pair (W1, W2), or the path of an .npz file with those two. DataFrames are taken
            by label, and W2 may be either way round. The path of a walkthrough continues it, with its step, learning
            rate, window and variant.
        weight_range: Starting weights are drawn from minus this to this. By default 1, and 0.1 on a long text.
        decimals: What the starting weights are rounded to. By default 3; 1 suits a blackboard.
        model: "skipgram", the default, predicts the context from the target, and "cbow" the target from the context.
        objective: "softmax", the default, "negative" (negative sampling) or "hierarchical" (hierarchical softmax).
        negative: With negative sampling, the draws for each predicted word. By default 5.
        min_count: Words that occur less often are dropped.
        max_vocab: Only this many of the most frequent words are kept.
        tokens: "words" splits prose. "whitespace" takes a sentence a line, and its tokens as they are.
        vocabulary: The words in the order of W1's rows. It may hold words that the text lacks.
        start: The step that the starting weights belong to. The run begins there.
        negatives: The draws of that first step, for each predicted word in turn. They may repeat.
        words: The words on the map, as a list or as "a,b,c". By default the most frequent.
        analogy: For the results to show, as "king-man+woman" or as those three words.
    """
    settings = Settings.given(
        window=window,
        vector_size=vector_size,
        learning_rate=learning_rate,
        epochs=epochs,
        seed=seed,
        weight_range=weight_range,
        decimals=decimals,
        model=model,
        objective=objective,
        negative=negative,
        min_count=min_count,
        max_vocab=max_vocab,
        tokens=tokens,
        vocabulary=vocabulary,
        start=start,
        negatives=negatives,
    )
    return prepare(text, settings, weights).choose(words, analogy).fit()


def prepare(text: str, settings: Settings, weights: GivenWeights | None = None) -> Run:
    """A run that has not been trained yet. `Settings.given` leaves room for the defaults and for a sheet's own."""
    if not isinstance(weights, str | os.PathLike):
        return Run(build_corpus(text, settings), settings, weights)
    if Path(weights).suffix.lower() in (".npz", ".npy"):
        from sheetw2v.reading.npz import read_arrays  # the readers are loaded only when there is a file to read

        return Run(build_corpus(text, settings), settings, read_arrays(weights, ("W1", "W2")), inputs=[weights])
    return _continue_sheet(text, settings, weights)


def _continue_sheet(text: str, settings: Settings, path: PathLike) -> Run:
    from sheetw2v.reading.weights import StartingSheet

    corpus, sheet = build_corpus(text, settings), StartingSheet(path)
    if settings.vocabulary is None and set(corpus.words) <= set(sheet.words) and list(corpus.words) != sheet.words:
        listed = replace(settings, vocabulary=sheet.words)
        if sheet.is_made_from(relisted := build_corpus(text, listed)):
            corpus, settings = relisted, listed
    if settings.vocabulary is None:
        sheet.refuse_other_words(corpus.words)
    weights = sheet.weights()

    if settings.is_open("window") and not sheet.has_windows_of(corpus):
        widened = settings.filled(window=sheet.reach)
        if sheet.has_windows_of(rebuilt := build_corpus(text, widened)):
            corpus, settings = rebuilt, widened
    settings = sheet.settings(settings)
    if settings.negatives is None and (draws := sheet.draws(settings)):
        settings = settings.filled(negative=len(draws[0]))
        negatives = [word for own in draws for word in own]
        is_same_step = settings.start == sheet.step and len(draws) == corpus.predicted_at(sheet.step, settings.model)
        if is_same_step and set(negatives) <= set(corpus.words):
            settings = settings.filled(negatives=negatives)
    return Run(corpus, settings, weights, inputs=[path])
