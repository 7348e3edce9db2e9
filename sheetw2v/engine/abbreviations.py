"""Takes out the full stops that end no sentence: those of titles, initials and abbreviations."""

import regex


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BEFORE_NAME = "\u2060"  # an invisible mark in place of the stop, by which a line that ends in "Mr." goes on
_TITLES = _words("mr mrs ms mx dr prof st mt rev fr gen capt col lt sgt sen gov hon messrs mme mlle")
_ALSO_IN_LOWER_CASE = _words("mr mrs dr prof st")
_ALSO_AFTER_A_NAME = _words("st dr")  # Baker St.
_NEVER_LAST = _words("vs cf viz eg ie")
_MAYBE_LAST = _words("etc al inc ltd corp jr sr approx")
_BEFORE_NUMBERS = _words("no fig vol ch p pp eq sec")
# After one of these a single letter is a label, as in "vitamin C".
_LABELLED = _words("vitamin plan grade type option group class team letter figure table appendix section part")
# Common first words of a sentence that are nobody's name.
_OPENERS = _words(
    "A After All An And As At But For From He Her Here His How I If In It Its My No Now On One Our She So Some That "
    "The Their Then There These They This Those To We What When Where Which Who Why With Yes You Your"
)
_NEARBY = 200  # characters
_SHORT = "|".join(sorted(_TITLES | _NEVER_LAST | _MAYBE_LAST | _BEFORE_NUMBERS))
_STOPPED = regex.compile(rf"(?<![\w.'\-])(?:(?:\p{{Cased}}\.)+|(?i:{_SHORT})\.)")
_WORD_BEFORE = regex.compile(r"(?r)(?P<word>\w*\.?)(?P<gap>\s*)")
_WORD_AFTER = regex.compile(r"(?P<gap>\h*\n?\h*)[\"'“(]?(?P<word>\w*)(?P<stop>\.?)")
_ENDS_IN_A_LETTER = regex.compile(r"(?m)(?<=\p{Ll} )[\p{Lu}--I]\.\h*$", regex.V1)


def without_inner_stops(text: str) -> str:
    """Letters with stops between them become one word, as e.g. becomes eg."""

    def mended(match: regex.Match[str]) -> str:
        before, after = _WORD_BEFORE.match(text, 0, match.start()), _WORD_AFTER.match(text, match.end())
        assert before and after
        word = match[0].replace(".", "")
        if len(word) == 1 and word.isupper():
            goes_on = _is_initial(word, before["word"], after)
        else:
            goes_on = _goes_on(word, match[0].count(".") > 1, before["word"], after)
        if not goes_on:
            return f"{word}."
        return word + (BEFORE_NAME if after["word"][:1].isupper() else " ")

    return _STOPPED.sub(mended, text)


def _is_initial(letter: str, before: str, after: regex.Match[str]) -> bool:
    following = after["word"]
    if not following[:1].isupper() or before.lower() in _LABELLED:
        return False
    if before.islower() and before.isalpha():
        # Letters may be words, as in "I like A. Bob likes B."
        others_are_words = _ENDS_IN_A_LETTER.search(after.string, after.start(), after.start() + _NEARBY)
        if others_are_words or letter == "I":
            return False
    return bool(after["stop"]) if len(following) == 1 else following not in _OPENERS


def _goes_on(word: str, is_dotted: bool, before: str, after: regex.Match[str]) -> bool:
    """Whether the sentence goes on after this abbreviation."""
    short, following = word.lower(), after["word"]
    if not following:
        return not after["gap"] and after.string[after.start() : after.start() + 1] in (",", ";", ":", ")", "-", "'")
    if short in _NEVER_LAST:
        return True
    if is_dotted:  # U.S.A. or a.m.
        return following not in _OPENERS and not ("\n" in after["gap"] and following[0].isupper())
    if short in _BEFORE_NUMBERS:
        return following[0].isdigit()
    if short in _MAYBE_LAST:
        return not following[0].isupper()
    if short not in _TITLES:
        return False
    if word.islower():
        return short in _ALSO_IN_LOWER_CASE and following not in _OPENERS
    is_initial = len(following) == 1 and after["stop"]
    ends_a_street = short in _ALSO_AFTER_A_NAME and "\n" in after["gap"] and before.istitle()
    return bool(is_initial) or not (following in _OPENERS or ends_a_street)
