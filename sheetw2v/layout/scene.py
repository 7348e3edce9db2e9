"""What one step's sheet shows: the step, and the stretch of text around it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import Axis
from sheetw2v.narration.text import dropped_words, text_size

MOST_WINDOWS = 10  # as in the original
BAND_COLUMNS = 22  # one-hots side by side; with the words and the frame they end at column Z
_WORDS_ACROSS = 18
_QUOTED_SENTENCES, _QUOTED_WORDS = 10, 200  # up to this size a text is quoted whole
_QUOTE_MARGIN = 20  # words on each side of the drawn windows


class Window(NamedTuple):
    number: int
    line: list[str]  # the words drawn in its row
    start: int  # of the window in the line
    target: int  # position in the line
    one_hots: pd.DataFrame  # a column for the target, then for each context word


@dataclass(frozen=True)
class Scene:
    step: RecordedStep
    windows: list[Window]
    window_count: int  # of the whole text
    sentences: list[str]
    text_size: str
    fingerprint: str
    weight_range: str

    @property
    def own_window(self) -> Window:
        return next(window for window in self.windows if window.number == self.step.window)

    @property
    def title(self) -> str:
        """How headings name the step: by its window, as the original does, and in full where that is not enough."""
        step = self.step
        if step.number == step.window:
            return f"#{step.window}"
        return f"#{step.window} (step {step.number}, epoch {step.epoch})"


def widest_window(corpus: Corpus) -> int:
    return int((corpus.windows[:, 2] - corpus.windows[:, 0]).max())


def windows_around(corpus: Corpus, window: int, count: int) -> range:
    total = len(corpus.windows)
    first = max(1, min(window - count // 2, total - count + 1))
    return range(first, min(total, first + count - 1) + 1)


def drawn_windows(corpus: Corpus, window: int) -> range:
    """All of a short text's windows, or else one band of them with this one in it. Counts from 1."""
    if len(corpus.windows) <= MOST_WINDOWS and len(corpus.words) <= _QUOTED_WORDS:
        return range(1, len(corpus.windows) + 1)
    return windows_around(corpus, window, min(MOST_WINDOWS, max(1, BAND_COLUMNS // widest_window(corpus))))


def build_scene(corpus: Corpus, step: RecordedStep, weight_range: str, alone: bool = False) -> Scene:
    """`alone` draws just the step's own window, as in a chain."""
    drawn = range(step.window, step.window + 1) if alone else drawn_windows(corpus, step.window)
    is_short = len(corpus.bounds) - 1 <= _QUOTED_SENTENCES and len(corpus.ids) <= _QUOTED_WORDS
    size = text_size(corpus)
    if corpus.dropped_words:
        size += f", after dropping {dropped_words(corpus)}"
    return Scene(
        step=step,
        windows=[_window(corpus, number, drawn, step.axes[Axis.WORDS]) for number in drawn],
        window_count=len(corpus.windows),
        sentences=_whole_text(corpus) if is_short and not alone else _quotes(corpus, drawn),
        text_size=size,
        fingerprint=corpus.fingerprint,
        weight_range=weight_range,
    )


def _stretch(corpus: Corpus, drawn: range) -> tuple[int, int]:
    """Where the drawn windows start and end in the text."""
    return int(corpus.windows[drawn[0] - 1, 0]), int(corpus.windows[drawn[-1] - 1, 2])


def _window(corpus: Corpus, number: int, drawn: range, words: pd.Index) -> Window:
    start, target, _ = corpus.windows[number - 1].tolist()
    sentence = corpus.sentence_at(target)
    opening, closing = corpus.bounds[sentence : sentence + 2].tolist()
    if closing - opening > _WORDS_ACROSS:
        first, last = _stretch(corpus, drawn)
        opening, closing = max(opening, first), min(closing, last)
    ids = np.concatenate(corpus.target_and_context(number - 1))
    one_hots = pd.DataFrame(np.equal.outer(np.arange(len(words)), ids).astype(float), words, words[ids], copy=False)
    return Window(number, corpus.words_between(opening, closing), start - opening, target - opening, one_hots)


def _whole_text(corpus: Corpus) -> list[str]:
    return [" ".join(corpus.words_between(*ends)) for ends in zip(corpus.bounds, corpus.bounds[1:], strict=False)]


def _quotes(corpus: Corpus, drawn: range) -> list[str]:
    first, last = _stretch(corpus, drawn)
    quotes = []
    for sentence in dict.fromkeys(corpus.sentence_at(corpus.windows[number - 1, 1]) for number in drawn):
        opening, closing = corpus.bounds[sentence : sentence + 2].tolist()
        start, end = max(opening, first - _QUOTE_MARGIN), min(closing, last + _QUOTE_MARGIN)
        words = corpus.words_between(start, end)
        if start > opening:
            words.insert(0, "…")
        if end < closing:
            words.append("…")
        quotes.append(" ".join(words))
    return quotes
