"""The text, its windows and their one-hots as labelled DataFrames. Windows count from 1."""

import numpy as np
import pandas as pd

from sheetw2v.engine.corpus import Corpus


def marker(offset: int) -> str:
    """The original's mark for a window's target (0) or for one of its context words (from 1)."""
    return f"Y(c={offset})" if offset else "Xĸ"


def corpus_frame(corpus: Corpus) -> pd.DataFrame:
    sentences = np.arange(1, len(corpus.bounds)).repeat(np.diff(corpus.bounds))
    words = np.array(corpus.words, dtype=object)
    return pd.DataFrame({"sentence": sentences, "word": words[corpus.ids], "id": corpus.ids})


def windows_frame(corpus: Corpus, windows: range) -> pd.DataFrame:
    """A row per window: its target, and then its context words."""
    start, target, end = corpus.windows[windows.start - 1 : windows.stop - 1].T[:, :, None]
    context = start + np.arange((end - start).max() - 1)
    positions = np.hstack((target, context + (context >= target)))
    words = np.array(corpus.words, dtype=object)
    table = np.where(positions < end, words[corpus.ids.take(positions, mode="clip")], np.array(None))
    markers = [marker(offset) for offset in range(table.shape[1])]
    return pd.DataFrame(table, pd.RangeIndex(windows, name="window"), markers)


def one_hot_frame(corpus: Corpus, windows: range) -> pd.DataFrame:
    """A column for each word of each window."""
    ids = {number: np.concatenate(corpus.target_and_context(number - 1)) for number in windows}
    labels = [(number, marker(offset)) for number in windows for offset in range(len(ids[number]))]
    one_hots = np.equal.outer(np.arange(len(corpus.words)), np.concatenate(list(ids.values()))).astype(int)
    return pd.DataFrame(one_hots, list(corpus.words), pd.MultiIndex.from_tuples(labels, names=["window", "role"]))
