"""`train`, where the Python API starts."""

import os

from numpy.typing import ArrayLike

from sheetw2v.base.files import PathLike
from sheetw2v.engine.corpus import build_corpus
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.training_run import Words
from sheetw2v.reading.weights import read_weights
from sheetw2v.run import Run

GivenWeights = tuple[ArrayLike, ArrayLike] | PathLike


def train(
    text: str,
    *,
    window: int = Settings.window,
    vector_size: int = Settings.vector_size,
    learning_rate: float = Settings.learning_rate,
    epochs: int | None = None,
    seed: int | None = None,
    weights: GivenWeights | None = None,
    model: str = Settings.model,
    objective: str = Settings.objective,
    negative: int | None = None,
    min_count: int = Settings.min_count,
    max_vocab: int | None = None,
    tokens: str = Settings.tokens,
    words: Words | None = None,
    analogy: Words | None = None,
) -> Run:
    """Train word2vec on a text. Bad input raises `InputError`.

    >>> run = train("natural language processing and machine learning is fun and exciting", window=2)
    >>> run.step(1)["EI"].round(3).loc["language", "EI"].item()
    -0.968

    Args:
        text: The text itself, not the name of a file.
        window: How many context words there are on each side of the target.
        vector_size: How many numbers an embedding has.
        learning_rate: The share of each gradient that a step takes off the weights.
        epochs: Passes over the text. By default 50, and fewer on a long text.
        seed: For the starting weights and the negative draws.
        weights: Starting weights: a pair (W1, W2), or the path of a walkthrough. DataFrames are taken by label.
        model: "skipgram" predicts the context from the target, and "cbow" the target from the context.
        objective: "softmax", "negative" (negative sampling) or "hierarchical" (hierarchical softmax).
        negative: With negative sampling, the draws for each predicted word. By default 5.
        min_count: Words that occur less often are dropped.
        max_vocab: Only this many of the most frequent words are kept.
        tokens: "words" splits prose. "whitespace" takes a sentence a line, and its tokens as they are.
        words: The words on the map, as a list or as "a,b,c". By default the 15 most frequent.
        analogy: For the results to show, as "king-man+woman" or as those three words.
    """
    settings = Settings(
        window=window,
        vector_size=vector_size,
        learning_rate=learning_rate,
        epochs=epochs,
        seed=seed,
        model=model,
        objective=objective,
        negative=negative,
        min_count=min_count,
        max_vocab=max_vocab,
        tokens=tokens,
    )
    return prepare(text, settings, weights).choose(words, analogy).fit()


def prepare(text: str, settings: Settings, weights: GivenWeights | None = None) -> Run:
    """A run that has not been trained yet."""
    corpus = build_corpus(text, settings)
    if isinstance(weights, str | os.PathLike):
        return Run(corpus, settings, read_weights(weights, corpus.words), inputs=[weights])
    return Run(corpus, settings, weights)
