"""What a model predicts beside a word, what really stands there, and how well any model could do."""

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.model import Variant
from sheetw2v.engine.operations import BRANCH_TAKEN, DAMPEN, EXP_BELOW, SIGMOID

_WINDOWS_AT_ONCE = 50_000  # bounds memory


def predicted_shares(h: Array, W2: Array, objective: str, counts: Array) -> Array:
    """The probability of each word, given the hidden layer."""
    scores = h @ W2
    if objective == "hierarchical":
        tree, chances = HuffmanTree(counts), SIGMOID.value(scores)
        paths = zip(tree.paths[: len(counts)], tree.codes, strict=False)
        return np.array([BRANCH_TAKEN.value(chances[nodes], np.array(code)).prod() for nodes, code in paths])
    shares: Array = EXP_BELOW.value(scores, scores.max())
    if objective == "negative":  # a score is then the log odds of a real pair against a drawn one
        shares = EXP_BELOW.value(np.where(counts, scores, -np.inf), scores[counts > 0].max()) * DAMPEN.value(counts)
    return shares / float(shares.sum())


def times_beside(corpus: Corpus, word: int) -> Array:
    """How often each word stands in a window of this one."""
    beside, _ = corpus.contexts(corpus.windows[corpus.ids[corpus.windows[:, 1]] == word])
    return np.bincount(beside, minlength=len(corpus.words))


def lowest_loss(corpus: Corpus, variant: Variant) -> float | None:
    """An epoch's loss if each input's predictions were the text's own frequencies. No fixed weights do better.

    None with negative sampling, whose loss depends on the draws.
    """
    if variant.objective == "negative":
        return None
    size = len(corpus.words)
    # Inputs are told apart by a random number for each word. CBOW's input is the mean of its words' numbers.
    signatures = np.random.default_rng(0).integers(2**45, size=size)
    found = []
    for start in range(0, len(corpus.windows), _WINDOWS_AT_ONCE):
        windows = corpus.windows[start : start + _WINDOWS_AT_ONCE]
        targets, (context, rows) = corpus.ids[windows[:, 1]], corpus.contexts(windows)
        if variant.model == "skipgram":
            found.append(np.unique(targets[rows] * size + context, return_counts=True))
        else:
            found.append((np.bincount(rows, signatures[context]) / np.bincount(rows), targets))
    first, second = (np.concatenate(parts) for parts in zip(*found, strict=True))
    if variant.model == "skipgram":
        pairs, slots = np.unique(first, return_inverse=True)
        times = np.bincount(slots, second)
    else:
        pairs, times = np.unique(np.unique(first, return_inverse=True)[1] * size + second, return_counts=True)
    inputs = pairs // size
    return float(times @ np.log(np.bincount(inputs, times)[inputs] / times))
