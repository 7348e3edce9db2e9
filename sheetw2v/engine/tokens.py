"""Splits a text into sentences of words."""

import unicodedata

import regex

from sheetw2v.base import limits
from sheetw2v.engine.scripts import with_spaces
from sheetw2v.errors import InputError

_PLAIN_FORMS = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ", "'"),
        "İ": "I",  # lower() would leave a second dot on it
        **dict.fromkeys("\u2010\u2011", "-"),
        # Soft hyphens, direction marks and byte-order marks are invisible, so they must not cut a word in two.
        **dict.fromkeys("\u00ad\u200e\u200f\u2060\ufeff"),
    }
)
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*"
_JOINER = r"(?:['\-·׳״]|_+|(?<=\d)[.,](?=\d))"
_STOP = regex.compile(r"[\p{Sentence_Terminal}…]")
_WORD_OR_STOP = regex.compile(rf"({_LETTERS}(?:{_JOINER}{_LETTERS})*)|{_STOP.pattern}")


def split_sentences(text: str, tokens: str) -> list[list[str]]:
    text = text.removeprefix("\ufeff")
    sentences = [line.split() for line in text.splitlines()] if tokens == "whitespace" else _split_prose(text)
    longest = max((max(sentence, key=len) for sentence in sentences if sentence), key=len, default="")
    if len(longest) > limits.WORD_LENGTH:
        raise InputError(
            f"the word {longest[:20]!r}... has {len(longest):,} characters and the limit is {limits.WORD_LENGTH}; "
            "put spaces between the words, or remove it"
        )
    return [sentence for sentence in sentences if sentence]


def normal_word(word: str, tokens: str) -> str:
    """One word as it would be kept if it stood in the text. Anything that is not one word stays as it is."""
    parts = word.split() if tokens == "whitespace" else _WORD_OR_STOP.findall(_lower(_mended(_plain(word))))
    words = [part for part in parts if part]
    return words[0] if len(words) == 1 else word


def _split_prose(text: str) -> list[list[str]]:
    text = _plain("\n".join(text.splitlines()).replace("\u00ad\n", ""))
    text = with_spaces(_lower(_mended(text)))
    sentences: list[list[str]] = []
    for line in text.split("\n"):
        sentences.append([])
        for word in _WORD_OR_STOP.findall(line):
            if word:
                sentences[-1].append(word)
            elif sentences[-1]:
                sentences.append([])
    return sentences


def _mended(text: str) -> str:
    """The text with only those stops and line breaks that end a sentence."""
    if not _STOP.search(text):  # a plain list, for which the rules need not even be loaded
        return text
    from sheetw2v.engine.abbreviations import without_inner_stops
    from sheetw2v.engine.wrapping import unwrapped

    return unwrapped(without_inner_stops(text))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_PLAIN_FORMS)


def _lower(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())
