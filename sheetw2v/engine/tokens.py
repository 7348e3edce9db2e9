"""Splits a text into sentences of words."""

import unicodedata

import regex

from sheetw2v.base import limits
from sheetw2v.errors import InputError

_PLAIN_FORMS = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ", "'"),
        "İ": "i",  # lower() would leave a second dot on it
        **dict.fromkeys("\u2010\u2011", "-"),
        # Soft hyphens, direction marks and byte-order marks are invisible, so they must not cut a word in two.
        **dict.fromkeys("\u00ad\u200e\u200f\u2060\ufeff"),
    }
)
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*"
_JOINER = r"(?:['\-·׳״]|(?<=\d)[.,](?=\d))"
_WORD_OR_STOP = regex.compile(rf"({_LETTERS}(?:{_JOINER}{_LETTERS})*)|[\p{{Sentence_Terminal}}…]")
_INITIALS = regex.compile(r"(?<![\w.])(?:\p{Cased}\.){2,}")  # e.g. and U.S.A. are words, not sentences
# Scripts written without spaces, each with a mean length that real words stay below.
_UNSPACED = ((r"\p{Han}\p{Hiragana}", 4.5), (r"\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}", 12))
_SAMPLE = 20_000


def split_sentences(text: str, tokens: str) -> list[list[str]]:
    text = text.removeprefix("\ufeff")
    if tokens == "whitespace":
        sentences = [line.split() for line in text.splitlines()]
    else:
        _refuse_unspaced(text[:_SAMPLE])
        sentences = _split_prose(text)
    longest = max((max(sentence, key=len) for sentence in sentences if sentence), key=len, default="")
    if len(longest) > limits.WORD_LENGTH:
        raise InputError(
            f"the word {longest[:20]!r}... has {len(longest):,} characters and the limit is {limits.WORD_LENGTH}; "
            "put spaces between the words, or remove it"
        )
    return [sentence for sentence in sentences if sentence]


def normal_word(word: str, tokens: str) -> str:
    """One word as it would be kept if it stood in the text."""
    words = [word.strip()] if tokens == "whitespace" else [part for line in _split_prose(word) for part in line]
    return words[0] if len(words) == 1 else word


def _split_prose(text: str) -> list[list[str]]:
    sentences: list[list[str]] = []
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).translate(_PLAIN_FORMS).lower())
    for line in _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", text).splitlines():
        sentences.append([])
        for word in _WORD_OR_STOP.findall(line):
            if word:
                sentences[-1].append(word)
            elif sentences[-1]:
                sentences.append([])
    return sentences


def _refuse_unspaced(text: str) -> None:
    """Whole clauses would otherwise be taught as words."""
    if text.isascii():
        return
    letters = len(regex.findall(r"[\p{L}\p{M}]", text))
    for script, word_length in _UNSPACED:
        runs = regex.findall(f"[{script}]+", text)
        length = sum(map(len, runs))
        spaced = regex.search(rf"[{script}]\h|\h[{script}]", text)
        if length > (max(letters / 2, word_length * len(runs)) if spaced else letters / 5):
            raise InputError(
                "the text has no spaces between its words; split it with a word segmenter "
                "(jieba for Chinese, for instance), one sentence a line, and use --tokens whitespace"
            )
