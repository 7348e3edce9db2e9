"""What one walkthrough sheet shows: a step, and the stretch of text around it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetw2v.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.model import stages
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.training import Record
from sheetw2v.errors import InputError

_BAND_COLUMNS = 25
_ONE_HOT_ROWS = 100
_MOST_WINDOWS = 30
_WORDS_ACROSS = 20


class Window(NamedTuple):
    number: int
    line: list[str]  # the words drawn in its row
    start: int  # of the window in the line
    target: int  # position in the line
    ids: Array  # the target, then the context words


@dataclass(frozen=True)
class Scene:
    model: str
    objective: str
    words: tuple[str, ...]
    record: Record
    windows: list[Window]
    sentences: list[str]
    band: int  # windows in a row of one-hots
    text_size: str = ""
    stretch: str = ""  # says which part is drawn, when that is not all
    weight_range: str = "-1 to 1"


def _widest_window(corpus: Corpus) -> int:
    return int((corpus.windows[:, 2] - corpus.windows[:, 0]).max())


def _band(corpus: Corpus) -> int:
    return max(1, _BAND_COLUMNS // _widest_window(corpus))


def shown_windows(corpus: Corpus, window: int) -> range:
    """All windows if they fit on a page, or else a page of them with this one in it. Counts from 1."""
    count = min(_MOST_WINDOWS, _band(corpus) * max(1, _ONE_HOT_ROWS // (len(corpus.words) + 3)))
    total = len(corpus.windows)
    first = max(1, min(window - count // 2, total - count + 1))
    return range(first, min(total, first + count - 1) + 1)


def build_scene(corpus: Corpus, settings: Settings, record: Record, given: bool, alone: bool = False) -> Scene:
    """`given` says that the user chose the weights. `alone` draws just the step's own window, as in a chain."""
    shown = range(record.window, record.window + 1) if alone else shown_windows(corpus, record.window)
    first, last = int(corpus.windows[shown[0] - 1, 0]), int(corpus.windows[shown[-1] - 1, 2])
    windows = []
    for number in shown:
        start, target, end = corpus.windows[number - 1].tolist()
        sentence = corpus.sentence_at(target)
        opening, closing = corpus.bounds[sentence : sentence + 2].tolist()
        if closing - opening > _WORDS_ACROSS:
            opening, closing = max(opening, first), min(closing, last)
        ids = np.concatenate(corpus.target_and_context(number - 1))
        windows.append(Window(number, corpus.spell(opening, closing), start - opening, target - opening, ids))

    total = len(corpus.windows)
    sentences = []
    quoted = dict.fromkeys(corpus.sentence_at(corpus.windows[number - 1, 1]) for number in shown)
    if len(shown) == total and len(corpus.bounds) <= _MOST_WINDOWS:  # one-word sentences too, which have no window
        quoted, first, last = dict.fromkeys(range(len(corpus.bounds) - 1)), 0, len(corpus.ids)
    for sentence in quoted:
        opening, closing = corpus.bounds[sentence : sentence + 2].tolist()
        start, end = max(opening, first - _WORDS_ACROSS), min(closing, last + _WORDS_ACROSS)
        sentences.append(" ".join(["…"] * (start > opening) + corpus.spell(start, end) + ["…"] * (end < closing)))
    part = f"windows #{shown[0]} to #{shown[-1]}" if len(shown) > 1 else f"window #{shown[0]}"
    return Scene(
        model=settings.model,
        objective=settings.objective,
        words=corpus.words,
        record=record,
        windows=windows,
        sentences=sentences,
        band=_band(corpus),
        weight_range="given" if given else "-1 to 1",
        text_size=describe(corpus) + (f", after dropping {dropped(corpus)}" if corpus.dropped_words else ""),
        stretch=f"This sheet draws {part} of {total:,}; training uses them all." if len(shown) < total else "",
    )


def describe(corpus: Corpus) -> str:
    return (
        f"{len(corpus.ids):,} words ({len(corpus.words):,} distinct) in {counted(len(corpus.bounds) - 1, 'sentence')}"
    )


def dropped(corpus: Corpus) -> str:
    return f"{counted(corpus.dropped_tokens, 'word')} ({corpus.dropped_words:,} distinct)"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_size(corpus: Corpus, settings: Settings, steps: int, limit: int) -> None:
    """Refuse an oversized output from its dimensions alone, before any work is done."""
    words, size = len(corpus.words), settings.vector_size
    context = _widest_window(corpus) - 1
    predicted = context if settings.model == "skipgram" else 1
    one_hots = words * (context + 3)
    head = 4 * words * predicted
    if "picks" in stages(settings.model, settings.objective):
        per_word = 1 + settings.negative if settings.objective == "negative" else len(corpus.ids).bit_length() * 2
        head = predicted * per_word * (size + 14) + 8 * words
    cells = steps * (11 * words * size + 14 * words + one_hots + head)
    cells += one_hots * (len(shown_windows(corpus, 1)) - 1) + words * (size + 14)
    if cells > limit:
        remedy = "a shorter --step range, " if steps > 1 else ""
        raise InputError(
            f"the output would have about {cells:,} cells and the limit is {limit:,}; "
            f"use {remedy}a lower --max-vocab or a smaller --vector-size"
        )
