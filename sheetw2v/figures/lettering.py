"""How wide a text is, without opening a font, and how a user's word is made fit to draw."""

import unicodedata
from functools import lru_cache

import regex

from sheetw2v.figures.geometry import PADDING, Text
from sheetw2v.figures.phrases import wordings

WORD_EMS = 9.5  # a longer word loses its middle
# Advances in ems: Arial's, rounded up, which Helvetica and Liberation Sans share. Then the same in bold.
_ADVANCES = (
    ("ijl'‘’", 0.223, 0.278),
    (" .,/I|\\·", 0.278, 0.28),
    ("ft:;![]", 0.278, 0.334),
    ("r()-`{}“”", 0.334, 0.5),
    ('"*', 0.39, 0.475),
    ("cksvxyzJ^", 0.5, 0.584),
    ("0123456789ae_#$", 0.557, 0.557),
    ("bdghnopquL?", 0.557, 0.611),
    ("+=<>~−×", 0.584, 0.584),
    ("FTZ", 0.611, 0.611),
    ("ABEKPSVXY&", 0.667, 0.723),
    ("wCDHNRU", 0.723, 0.778),
    ("GOQ", 0.778, 0.778),
    ("mM%", 0.89, 0.89),
    ("W@…→⋮⊗", 1.016, 1.016),
)
_REGULAR = {letter: ems for letters, ems, _ in _ADVANCES for letter in letters}
_BOLD = {letter: ems for letters, _, ems in _ADVANCES for letter in letters}
# Other scripts are drawn in whatever font has them, so these are on the wide side.
_BY_SCRIPT = (
    (regex.compile(r"[\p{Mn}\p{Me}\p{Cf}]"), 0.0),
    (regex.compile(r"[жмфшщыюљњæœωφψسشصض]|(?=\p{Lu})[\p{Latin}\p{Greek}\p{Cyrillic}]"), 1.05),
    (regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}\p{Thai}\p{Lao}]"), 0.68),
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Devanagari}]"), 1.0),
)
_ANY_OTHER = 1.4
_TYPEWRITER = 0.61
_LIKE_ARIAL = ("arial", "helvetica", "liberation sans", "arimo", "calibri", "carlito", "times new roman")
_WIDE_FONT = 1.18  # Verdana against Arial
_RIGHT_TO_LEFT = ("R", "AL", "AN")
LEFT_TO_RIGHT_MARK = "\u200e"
_UNDRAWABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}\u202a-\u202e\u2066-\u2069]")


@lru_cache(maxsize=1 << 12)
def _advance(letter: str, bold: bool) -> float:
    known = (_BOLD if bold else _REGULAR).get(unicodedata.normalize("NFD", letter)[0].replace("i", "r"))
    return known or next((ems for script, ems in _BY_SCRIPT if script.match(letter)), _ANY_OTHER) * (1 + 0.06 * bold)


@lru_cache(maxsize=1 << 14)
def _arial_ems(text: str, bold: bool) -> float:
    known = _BOLD if bold else _REGULAR
    return sum(known.get(letter) or _advance(letter, bold) for letter in text)


class Ruler:
    """Measures texts in a font. One that it does not know gets room for Verdana or Courier."""

    def __init__(self, font: str) -> None:
        self._is_like_arial = font.lower() in _LIKE_ARIAL

    def ems(self, text: str, bold: bool = False, mono: bool = False) -> float:
        if mono:
            return sum(_TYPEWRITER if letter.isascii() else max(_TYPEWRITER, _advance(letter, bold)) for letter in text)
        ems = _arial_ems(text, bold)
        return ems if self._is_like_arial else max(ems * _WIDE_FONT, len(text) * _TYPEWRITER)

    def room(self, text: Text) -> float:
        """The ems that a text's box needs, whichever way its claims turn out."""
        return max(self.ems(wording, text.bold, text.mono) for wording in wordings(text.phrase)) + 2 * PADDING

    def word(self, word: str, ems: float = WORD_EMS) -> str:
        """A user's word as it is drawn: no wider than `ems`, and with no effect on the text around it."""
        word = _UNDRAWABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), word)
        if self.ems(word, bold=True) > ems:
            letters = regex.findall(r"\X", word)
            for kept in range(min(len(letters) - 1, int(ems * 4)), -1, -1):
                tail = kept // 3  # long words often differ only in how they end
                word = "".join([*letters[: kept - tail], "…", *letters[len(letters) - tail :]])
                if self.ems(word, bold=True) <= ems:
                    break
        # Without the mark, the numbers that follow an Arabic word would be drawn before it.
        return word + LEFT_TO_RIGHT_MARK if runs_right_to_left(word) else word


def runs_right_to_left(word: str) -> bool:
    return not word.isascii() and any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in word)
