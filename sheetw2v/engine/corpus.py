"""A text as word ids, with its vocabulary and sliding windows."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.tokens import split_sentences
from sheetw2v.engine.vocabulary import listed_words
from sheetw2v.errors import InputError


@dataclass(frozen=True)
class Corpus:
    words: tuple[str, ...]
    counts: Array
    ids: Array  # the text, a word id per token
    bounds: Array  # where each sentence starts in ids, then where the last one ends
    windows: Array  # a row per window: its start, its target and its end, as positions in ids
    dropped_words: int
    dropped_tokens: int

    @cached_property
    def fingerprint(self) -> str:
        """Differs for any two texts that training can tell apart. It is stored in sheets, so it must never change."""
        digest = hashlib.sha256(" ".join(self.words).encode())
        for numbers in (self.ids, self.bounds):
            digest.update(b"\n" + numbers.astype("<i4").tobytes())
        return f"text-{digest.hexdigest()[:12]}"

    def sentence_at(self, position: int) -> int:
        return int(np.searchsorted(self.bounds, position, side="right")) - 1

    def words_between(self, start: int, end: int) -> list[str]:
        return [self.words[word] for word in self.ids[start:end].tolist()]

    def target_and_context(self, window: int) -> tuple[Array, Array]:
        start, target, end = self.windows[window].tolist()
        return self.ids[target : target + 1], np.concatenate((self.ids[start:target], self.ids[target + 1 : end]))

    def predicted_at(self, step: int, model: str) -> int:
        """How many words a step predicts."""
        return len(self.target_and_context((step - 1) % len(self.windows))[1]) if model == "skipgram" else 1

    def contexts(self, windows: Array) -> tuple[Array, Array]:
        """For rows of `self.windows`, the ids of all their context words in order, and the row that each is from."""
        start, target, end = windows.T
        lengths = end - start - 1
        rows = np.arange(len(windows)).repeat(lengths)
        positions = np.arange(len(rows)) + (start - (lengths.cumsum() - lengths))[rows]
        return self.ids[positions + (positions >= target[rows])], rows


def build_corpus(text: str, settings: Settings) -> Corpus:
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}; read a file with Path.read_text")
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise InputError("the text holds undecoded bytes; read its file with the right encoding") from None
    if size > limits.TEXT_BYTES:
        raise InputError(f"the text is over the limit of {limits.TEXT_BYTES // 10**6} MB; use a part of it")
    sentences = split_sentences(text, settings.tokens)
    counts = Counter(chain.from_iterable(sentences))
    if not counts:
        raise InputError("the text has no words; give it at least one sentence of two words")
    kept = {word for word, count in counts.most_common(settings.max_vocab) if count >= settings.min_count}
    if len(kept) > limits.VOCABULARY:
        raise InputError(
            f"the text has {len(kept):,} distinct words and the limit is {limits.VOCABULARY:,}; "
            "use --max-vocab 5000 or a higher --min-count"
        )
    words = [word for word in counts if word in kept]
    if settings.vocabulary is not None:
        words = _listed(words, settings)
        kept = counts.keys() & words
    id_of = {word: number for number, word in enumerate(words)}
    numbered = [line for sentence in sentences if (line := [id_of[word] for word in sentence if word in id_of])]
    lengths = np.array([len(line) for line in numbered], dtype=np.intp)
    trimmed = len(kept) < len(counts)
    if not (lengths > 1).any():
        remedy = "lower --min-count or raise --max-vocab" if trimmed else "give a line of words with spaces between"
        raise InputError(f"the text has no window, as no sentence has two words; {remedy}")
    if len(kept) < 2:
        remedy = "lower --min-count" if trimmed else "use a text with at least two"
        raise InputError(f"the text has only one distinct word, so there is nothing to predict; {remedy}")

    ids = np.fromiter(chain.from_iterable(numbered), dtype=np.intp)
    bounds = np.concatenate(([0], np.cumsum(lengths)))
    targets = np.arange(len(ids))
    starts = np.maximum(targets - settings.window, np.repeat(bounds[:-1], lengths))
    ends = np.minimum(targets + settings.window + 1, np.repeat(bounds[1:], lengths))
    return Corpus(
        words=tuple(id_of),
        counts=np.bincount(ids, minlength=len(words)),
        ids=ids,
        bounds=bounds,
        windows=np.column_stack((starts, targets, ends))[ends - starts > 1],
        dropped_words=len(counts) - len(kept),
        dropped_tokens=counts.total() - len(ids),
    )


def _listed(needed: list[str], settings: Settings) -> list[str]:
    """A word that is dropped unasked would shift every window around it."""
    words = listed_words(settings.vocabulary, settings.tokens)
    listed = set(words)
    if missing := [word for word in needed if word not in listed]:
        others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise InputError(
            f"--vocabulary lacks the text's {missing[0]!r}{others}; list every word of the text, "
            "or drop its rarer words with --min-count or --max-vocab"
        )
    return words
