"""A vocabulary that the user lists."""

from collections import Counter
from collections.abc import Iterable, Mapping

import regex

from sheetw2v.base import limits
from sheetw2v.engine.tokens import normal_word
from sheetw2v.errors import InputError

_PROSE_GAP = r"(?:[\s;]|,(?!\d)|(?<!\d),)+"  # a comma between digits is part of a number


def listed_words(vocabulary: object, tokens: str) -> list[str]:
    """The words in their order, normalised as the text's are. A string has a word a line, or all on one line."""
    entries = _entries(vocabulary, tokens)
    for entry in entries:
        if not isinstance(entry, str) or len(entry.split()) != 1 or len(entry) > limits.WORD_LENGTH:
            raise InputError(
                f"--vocabulary has {str(entry)[:40]!r}, which is not one word; give one word for each row of W1"
            )
    if len(entries) > limits.VOCABULARY:
        raise InputError(f"--vocabulary has {len(entries):,} words and the limit is {limits.VOCABULARY:,}; list fewer")
    words = [normal_word(str(entry).strip(), tokens) for entry in entries]
    if twice := [word for word, count in Counter(words).items() if count > 1]:
        spellings = {entry for entry, word in zip(entries, words, strict=True) if word == twice[0]}
        remedy = (
            "list it once" if len(spellings) == 1 else "list it once, or keep its spellings with --tokens whitespace"
        )
        raise InputError(f"--vocabulary has {twice[0]!r} twice; {remedy}")
    return words


def _entries(vocabulary: object, tokens: str) -> list[object]:
    if isinstance(vocabulary, str):
        lines = [line for line in vocabulary.removeprefix("\ufeff").splitlines() if line.strip()]
        rows = [[*filter(None, regex.split(_PROSE_GAP if tokens == "words" else r"\s+", line))] for line in lines]
        if len(rows) == 1:
            return list(rows[0])
        return [row[0] if len(row) == 1 else line for row, line in zip(rows, lines, strict=True)]
    if isinstance(vocabulary, Mapping):  # from word to row, as most programs keep it
        if set(map(str, vocabulary.values())) != set(map(str, range(len(vocabulary)))):
            raise InputError("a vocabulary that is a dict must number its words from 0; give a list of the words")
        return sorted(vocabulary, key=lambda word: int(vocabulary[word]))
    if isinstance(vocabulary, set | frozenset) or not isinstance(vocabulary, Iterable):
        raise InputError(f"the vocabulary must be a list of words in their order, not a {type(vocabulary).__name__}")
    return list(vocabulary)
