"""Differences of corpus or settings, after which comparing cells would say nothing."""

import math
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from sheetw2v.compare.recompute import NOISE
from sheetw2v.compare.sources import Source
from sheetw2v.engine.model import public_name
from sheetw2v.reading import captions
from sheetw2v.reading.blocks import Found
from sheetw2v.reading.losses import first_epoch_loss
from sheetw2v.reading.outline import Fact, Outline
from sheetw2v.reading.sheets import Sheet
from sheetw2v.reading.table import normal

_ELLIPSIS = "…"  # marks a sentence that is quoted in part


class Mismatch(NamedTuple):
    stage: str  # "corpus" or "settings"
    subject: str
    ours: Fact
    theirs: Fact
    is_picked: bool = False  # the text is the same, and a word of the window was changed on the sheet

    def described(self, our_name: str, their_name: str) -> str:
        sides = (
            f"{fact.value!r}{f' at {fact.cell.address}' if fact.cell else ''} in {name}"
            for fact, name in ((self.ours, our_name), (self.theirs, their_name))
        )
        opening = "The corpus differs" if self.stage == "corpus" else "The settings differ"
        if self.is_picked:
            opening = "Another word was picked on one sheet"
        return f"{opening}: {self.subject} is {' against '.join(sides)}."


def mismatches(ours: Sheet, theirs: Sheet) -> list[Mismatch]:
    stated = list(_stated(ours.outline, theirs.outline))
    stated = stated or list(_unequal("settings", "the number of scores (--negative)", ours.questions, theirs.questions))
    return stated or list(islice(_shapes(ours, theirs), 1))


def _shapes(ours: Sheet, theirs: Sheet) -> Iterator[Mismatch]:
    """These can still differ where a sheet has lost the labels that would have said why."""
    for block_id, block in ours.blocks.items():
        if other := theirs.blocks.get(block_id):
            yield from _unequal("settings", f"the shape of {public_name(block.stage)}", _shape(block), _shape(other))


def _shape(block: Found) -> Fact:
    return Fact("{} x {}".format(*block.values.shape), block.cell(0, 0))


def _stated(ours: Outline, theirs: Outline) -> Iterator[Mismatch]:
    if corpus := next(_corpus(ours, theirs), None):
        yield corpus
    settings = [
        ("--model", "model"),
        ("--objective", "objective"),
        ("--vector-size", "vector_size"),
        ("--step", "step"),
    ]
    differing = [
        found
        for flag, name in settings
        for found in _unequal("settings", flag, getattr(ours, name), getattr(theirs, name))
    ]
    yield from differing
    if not corpus and not differing:
        yield from _unequal("settings", "the window shown", ours.window, theirs.window)


def _unequal(stage: str, subject: str, ours: Fact, theirs: Fact) -> Iterator[Mismatch]:
    if None not in (ours.value, theirs.value) and ours.value != theirs.value:
        yield Mismatch(stage, subject, ours, theirs)


def _corpus(ours: Outline, theirs: Outline) -> Iterator[Mismatch]:
    # Letter case counts only in a vocabulary that tells two words apart by it.
    case_counts = len({normal(word.value) for word in ours.words}) < len(ours.words)
    spelling = str if case_counts else normal
    for number, (word, other_word) in enumerate(zip_longest(ours.words, theirs.words, fillvalue=Fact("(none)"))):
        if spelling(word.value) != spelling(other_word.value):
            yield Mismatch("corpus", f"word {number} of the vocabulary", word, other_word)
    yield from _unequal("corpus", "the number of windows", ours.window_count, theirs.window_count)
    if ours.windows.keys() == theirs.windows.keys():
        # A line that only one side has may be a note, but a changed line is on neither.
        lines = [{spelling(line.value) for line in outline.sentences} for outline in (ours, theirs)]
        changed = zip(
            (line for line in ours.sentences if spelling(line.value) not in lines[1] and _ELLIPSIS not in line.value),
            (line for line in theirs.sentences if spelling(line.value) not in lines[0] and _ELLIPSIS not in line.value),
            strict=False,
        )
        same_span = _widest(ours) == _widest(theirs)
        yield from (Mismatch("corpus", "the text", line, other) for line, other in changed if same_span)
    for number in sorted(ours.windows.keys() & theirs.windows.keys()):
        mine, other = ours.windows[number], theirs.windows[number]
        words = [Fact(" ".join(word.value for word in window), window[0].cell) for window in (mine, other)]
        if mine[0].value == other[0].value and len(mine) != len(other):
            yield Mismatch("settings", f"--window or a sentence's end, so window #{number}", words[0], words[1])
        elif spelling(words[0].value) != spelling(words[1].value):
            is_picked = ours.fingerprint.value is not None and ours.fingerprint.value == theirs.fingerprint.value
            yield Mismatch("settings" if is_picked else "corpus", f"window #{number}", words[0], words[1], is_picked)
    yield from _unequal("corpus", "the fingerprint of the whole text", ours.fingerprint, theirs.fingerprint)


def shows_whole_text(outline: Outline) -> bool:
    """By drawing every window or by its fingerprint. An export that ends too early to say counts as whole."""
    is_drawn = (outline.window_count.value or 0) <= len(outline.windows)
    return is_drawn or outline.fingerprint.value is not None


def later_text(ours: Source, theirs: Source) -> list[Mismatch]:
    """For workbooks whose steps agree. Where one has no fingerprint, the first epoch's loss rests on every word."""
    sheets = [source.sheets.get(1) for source in (ours, theirs)]
    # Given weights may come from a sheet that was edited after its losses were stored.
    seeded = [sheet for sheet in sheets if sheet and sheet.table.find(captions.SEEDED)]
    if len(seeded) < 2 or all(shows_whole_text(sheet.outline) for sheet in seeded):
        return []
    mine, other = first_epoch_loss(ours.tables), first_epoch_loss(theirs.tables)
    if None in (mine.value, other.value) or math.isclose(mine.value, other.value, rel_tol=NOISE):
        return []
    return [Mismatch("corpus", "the drawn windows are the same, but the loss of the whole first epoch", mine, other)]


def _widest(outline: Outline) -> int:
    return max(map(len, outline.windows.values()), default=0)
