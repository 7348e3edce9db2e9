"""Finds the words of scripts that are written without spaces: Chinese, Japanese, Thai and their neighbours."""

import regex

_IDEOGRAPHS = r"\p{Han}\p{Hiragana}"
_ALPHABETS = r"\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = _IDEOGRAPHS + _ALPHABETS
_LONGEST_MEAN_WORD = {_IDEOGRAPHS: 4.5, _ALPHABETS: 12}
_SAMPLE = 20_000  # runs


def with_spaces(text: str) -> str:
    """A text whose author has put spaces between the words keeps them as they are."""
    if text.isascii():
        return text
    pieces = regex.split(rf"([{UNSPACED}][{UNSPACED}\p{{M}}]*)", text)
    runs = pieces[1::2]
    if not runs or _is_spaced(pieces):
        return text
    from icu4py.breakers import WordBreaker  # here, as few texts need it

    # ICU sees only these runs, since it would cut skip-gram in three.
    words = WordBreaker("\n".join(runs), "und")
    pieces[1::2] = f" {' '.join(words)} ".split("\n")
    return "".join(pieces)


def _is_spaced(pieces: list[str]) -> bool:
    """`pieces` are in turn other text and runs of these scripts. Clauses with spaces between are too long for words."""
    if not any(gap.isspace() and "\n" not in gap for gap in pieces[2:-1:2]):
        return False
    sample = " ".join(pieces[1::2][:_SAMPLE])
    for script, longest in _LONGEST_MEAN_WORD.items():
        runs = regex.findall(f"[{script}]+", sample)
        if sum(map(len, runs)) > longest * len(runs):
            return False
    return True
