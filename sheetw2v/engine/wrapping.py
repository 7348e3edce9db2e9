"""Joins the lines of a hard-wrapped paragraph, and leaves a list with a sentence on each line alone."""

from functools import cached_property
from itertools import groupby

import regex

from sheetw2v.engine.abbreviations import BEFORE_NAME
from sheetw2v.engine.scripts import UNSPACED

_NARROWEST_WRAP = 40  # columns
_NEARLY_FULL = 0.75  # of the longest line: print has a ragged count of letters
_STOP = r"(?:[\p{Sentence_Terminal}…](?!\d))"
_HAS_STOP = regex.compile(_STOP)
_ENDS_WITH_STOP = regex.compile(rf"(?r){_STOP}[\p{{Pe}}\p{{Pf}}\"'_*]*")
_FIRST_LETTER = regex.compile(r"[\p{Ps}\p{Pi}\"'_]*(.)")
_FIRST_CASED = regex.compile(r"\p{Cased}")
_ITEM = regex.compile(r"(?:[-*•‣◦–#>]+|\(?\d{1,3}[.)]|\(?\p{L}\))\s")
_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_BROKEN_WORD = regex.compile(r"(?r)(\p{L}+)-")
_LETTERS = regex.compile(r"\p{L}+")


def unwrapped(text: str) -> str:
    """The text with a line for each paragraph, heading or item."""
    joiner, pieces = _Joiner(text), []
    for is_filled, group in groupby(map(str.strip, text.split("\n")), bool):
        if is_filled:
            lines = list(group)
            for line, following, is_soft in zip(lines, lines[1:], _soft_breaks(lines), strict=False):
                pieces.append(joiner.open_ended(line, following) if is_soft else line + "\n")
            pieces.append(lines[-1] + "\n")
    return "".join(pieces)


def _soft_breaks(lines: list[str]) -> list[bool]:
    """For each line of a paragraph but the last, whether its sentence goes on in the next."""
    if len(lines) == 1 or not any(map(_HAS_STOP.search, lines)):
        return [False] * (len(lines) - 1)
    is_closed = [bool(_ENDS_WITH_STOP.match(line)) for line in lines]
    items = {at for at, line in enumerate(lines) if _ITEM.match(line)}
    if len(items) == 1:  # a number or a dash that happens to begin a line
        items.clear()
    breaks = [at for at in range(len(lines) - 1) if not is_closed[at] and at + 1 not in items]
    soft = [line.endswith(BEFORE_NAME) for line in lines]
    for at in _at_the_margin(lines, breaks):
        soft[at] = True

    # A short line goes on too, if a sentence with a capital goes on in lower case and comes to its stop.
    is_under_way, goes_on = False, set()
    open_lines = set(breaks)
    for at, line in enumerate(lines):
        is_under_way = is_under_way or _opens_a_sentence(line)
        if at in open_lines and is_under_way and (line.endswith(",") or _starts_in_lower_case(lines[at + 1])):
            goes_on.add(at)
        is_under_way = is_under_way and (at in goes_on or soft[at])
    for at in sorted(goes_on, reverse=True):
        soft[at] = soft[at] or soft[at + 1] or bool(_HAS_STOP.search(lines[at + 1]))
    return soft[:-1]


def _at_the_margin(lines: list[str], breaks: list[int]) -> list[int]:
    """The breaks where the next word had no room, if the paragraph looks wrapped."""
    widths = [len(line) if line.isascii() else len(line) + len(_WIDE.findall(line)) for line in lines]
    margin = max(widths)
    if margin < _NARROWEST_WRAP:
        return []
    full = [at for at in breaks if widths[at] + _first_word_width(lines[at + 1]) >= _NEARLY_FULL * margin]
    is_common = 2 * len(full) >= len(lines) - 1
    if 3 * len(full) >= 2 * len(breaks) and (is_common or any(_runs_on(lines[at], lines[at + 1]) for at in full)):
        return full
    return []


def _first_word_width(line: str) -> int:
    return 2 if _UNSPACED_LETTER.match(line) else 1 + len(line.split(maxsplit=1)[0])


def _runs_on(line: str, following: str) -> bool:
    return _starts_in_lower_case(following) and not line.islower()


def _starts_in_lower_case(line: str) -> bool:
    first = _FIRST_LETTER.match(line)
    return bool(first and first[1].islower())


def _opens_a_sentence(line: str) -> bool:
    """As prose does: with a capital, or after another sentence on the same line."""
    first = _FIRST_CASED.search(line)
    return bool(first and first[0].isupper()) or bool(_HAS_STOP.search(line))


class _Joiner:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        return set(_LETTERS.findall(self._text.lower()))

    def open_ended(self, line: str, following: str) -> str:
        """The line, ready for the next to follow it. A hyphen goes if the text has the word without one."""
        if (head := _BROKEN_WORD.match(line)) and (tail := _LETTERS.match(following)):
            return line[:-1] if (head[1] + tail[0]).lower() in self._words else line
        if _UNSPACED_LETTER.match(line[-1]) and _UNSPACED_LETTER.match(following) and " " not in line:
            return line
        return line + " "
