"""Finds the words that a user names: one word, a list or an analogy."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sheetw2v.engine.tokens import normal_word
from sheetw2v.errors import InputError

Words = str | Iterable[str]
_MINUS_SIGNS = "-−–"
_MOST_COMMAS_IN_A_WORD = 4


class Analogy(NamedTuple):
    """a - b + c, as in king - man + woman."""

    a: str
    b: str
    c: str

    def __str__(self) -> str:
        return f"{self.a} - {self.b} + {self.c}"


class Lookup:
    """A word counts as it is typed, or else as the text's own words were normalised."""

    def __init__(self, words: Sequence[str], tokens: str) -> None:
        self.ids = {word: number for number, word in enumerate(words)}
        self._tokens = tokens

    def find(self, word: str) -> str | None:
        if word in self.ids:
            return str(word)  # not numpy's kind of string
        normal = normal_word(word, self._tokens)
        return normal if normal in self.ids else None

    def word(self, word: object, option: str = "") -> str:
        """The word as the vocabulary has it. `option` names its source in an error."""
        source = f"{option}: " if option else ""
        if not isinstance(word, str):
            raise InputError(f"{source}a word must be a string, not {word!r}")
        if (found := self.find(word)) is None:
            raise InputError(f"{source}{word!r} is not in the vocabulary; {self._suggestion(word)}")
        return found

    def words(self, given: Words, option: str) -> list[str]:
        """From a list, or from one string with commas between the words."""
        if not isinstance(given, Iterable):
            raise InputError(f"{option} must be a list of words, not {given!r}")
        return [self.word(word, option) for word in (self._between_commas(given) if isinstance(given, str) else given)]

    def analogy(self, given: Words) -> Analogy:
        """From three words, or from one string such as "king-man+woman"."""
        words = self._analogy_parts(given) if isinstance(given, str) else given
        found = self.words(words, "--analogy")
        if len(found) != len(Analogy._fields):
            raise InputError(f"--analogy takes three words, as in king-man+woman, not {given!r}")
        return Analogy(*found)

    def _between_commas(self, text: str) -> list[str]:
        """A comma may also be part of a word, as in 1,000."""
        pieces, words = text.split(","), []
        while pieces:
            lengths = range(min(len(pieces), _MOST_COMMAS_IN_A_WORD + 1), 1, -1)
            taken = next((count for count in lengths if ",".join(pieces[:count]).strip() in self.ids), 1)
            if word := ",".join(pieces[:taken]).strip():
                words += word.split() if self.find(word) is None else [word]
            del pieces[:taken]
        return words

    def _analogy_parts(self, text: str) -> list[str]:
        """The signs may also be parts of words, as in skip-gram, so every reading is tried."""
        spaced = text.split()
        if len(spaced) == 5 and spaced[1] in _MINUS_SIGNS and spaced[3] == "+":
            return spaced[::2]
        readings = []
        for minus in (at for at, sign in enumerate(text) if sign in _MINUS_SIGNS):
            for plus in (at for at, sign in enumerate(text) if sign == "+"):
                first, second = sorted((minus, plus))
                a, middle, last = (
                    part.strip() for part in (text[:first], text[first + 1 : second], text[second + 1 :])
                )
                if a and middle and last:
                    readings.append([a, middle, last] if minus < plus else [a, last, middle])
        for is_known in (self.ids.__contains__, self.find):
            whole = [reading for reading in readings if all(map(is_known, reading))]
            if len(whole) > 1:
                raise InputError(f'--analogy {text} can be read in two ways; add spaces, as in "{Analogy(*whole[0])}"')
            if whole:
                return whole[0]
        if not readings:
            raise InputError(f"--analogy takes three words, as in king-man+woman, not {text!r}")
        return max(readings, key=lambda reading: sum(self.find(word) is not None for word in reading))

    def _suggestion(self, word: str) -> str:
        from difflib import get_close_matches  # here, to keep it out of every run's start-up

        by_lower_case = {known.lower(): known for known in self.ids}
        if close := get_close_matches(word.lower(), by_lower_case, n=1):
            return f"did you mean {by_lower_case[close[0]]!r}?"
        return f"use a word that the text has and that was not dropped, such as {next(iter(self.ids))!r}"
