"""Runs Typst on one of the templates, and finds out whether this machine's fonts have a text's letters."""

import json
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import typst

from sheetw2v.base.resources import template
from sheetw2v.base.saving import sealed
from sheetw2v.errors import InputError

# An ordinary PDF gets an empty box for a letter that no font has. For an archival one, Typst reports it instead.
_PROBE = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.letters"
_IN_ANY_FONT = re.compile(r"[\x00-\u017f−→…⋮⊗“”]*")  # Typst's own fonts have these
_MISSING = re.compile(r'the text `"(.+)"` could not be displayed')


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


@cache
def _families() -> set[str]:
    return {family.lower() for family in _fonts().families()}


def installed(families: Iterable[str]) -> list[str]:
    """Those of the fonts that are here. Typst's own comes last, so there is always one."""
    return [*(family for family in families if family.lower() in _families()), "Libertinus Serif"]


@lru_cache(maxsize=256)  # a class's papers have the same words
def _can_draw(letters: str) -> bool:
    try:
        typst.compile(_PROBE, font_paths=_fonts(), sys_inputs={"letters": letters}, pdf_standards="a-2b")
    except typst.TypstError as error:
        return not _MISSING.search(error.diagnostic)
    return True


def word_without_font(texts: Iterable[str]) -> str | None:
    """The first word that would be drawn with empty boxes."""
    words = list(dict.fromkeys(word for text in texts if not _IN_ANY_FONT.fullmatch(text) for word in text.split()))
    if not words or _can_draw(" ".join(words)):
        return None
    return next((word for word in words if not _can_draw(word)), None)


def refuse_missing_letters(texts: Iterable[str]) -> None:
    if word := word_without_font(texts):
        raise InputError(
            f"no font on this computer has the letters of {word}, so a PDF would show empty boxes; "
            "install one that has, such as the Noto font for its script"
        )


def typeset(template_name: str, data: Any) -> bytes:
    """A sealed PDF. The template reads the data as JSON."""
    inputs = {"data": json.dumps(data, ensure_ascii=False)}
    source = template(template_name).read_bytes()
    pdf = typst.compile(source, font_paths=_fonts(), sys_inputs=inputs, format="pdf", pdf_tags=False)
    assert isinstance(pdf, bytes)
    return sealed(pdf + b"\n%")  # the seal is then a comment
