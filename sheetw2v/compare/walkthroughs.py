"""Compares two walkthroughs, block by block."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from sheetw2v.base import original
from sheetw2v.compare.annotate import Marks, annotated, roles_of
from sheetw2v.compare.comparison import Comparison, Tally
from sheetw2v.compare.left_out import lost_block, not_compared
from sheetw2v.compare.mistakes import diagnose
from sheetw2v.compare.recompute import Known, recompute
from sheetw2v.compare.records import Record, number_or_none
from sheetw2v.compare.setup import Mismatch, later_text, mismatches
from sheetw2v.compare.sources import Source
from sheetw2v.compare.verdicts import CUT_OFF, DIFFERENT, EQUAL, FOLLOWS, MISSING, VERDICTS, Compared, compare
from sheetw2v.engine.model import public_name, stages
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Grid
from sheetw2v.reading.blocks import BlockId, Found
from sheetw2v.reading.sheets import Sheet
from sheetw2v.reading.table import Cell
from sheetw2v.reading.word_lists import misplaced_words

Pairs = Sequence[tuple[Sheet, Sheet]]
_MOST_OF_A_MATRIX = 0.75


def compare_walkthroughs(ours: Source, theirs: Source) -> Comparison:
    pairs = [(sheet, theirs.sheets[step]) for step, sheet in ours.sheets.items() if step in theirs.sheets]
    for sheet in chain.from_iterable(pairs):
        for block in sheet.blocks.values():
            sheet.refuse_faults(block)
    comparison = Comparison((ours.name, theirs.name), not_compared=not_compared(ours, theirs))

    first_sheets = next(iter(ours.sheets.values())), next(iter(theirs.sheets.values()))
    if unlike := next(filter(None, (mismatches(*pair) for pair in pairs or [first_sheets])), []):
        return _of_another_setup(comparison, unlike, theirs)
    parts = list(compare(pairs))
    if all(np.isnan(part.gaps).all() for part in parts):
        raise InputError(
            f"{ours.path} and {theirs.path} share no numbers; give two sheets that show the same part of a step"
        )

    settings = _changed_settings(parts)
    comparison.notes = [note for _, note in settings]
    comparison.tallies = [Tally.of(part.step, public_name(part.id.stage), part.verdicts, part.gaps) for part in parts]
    comparison.draw = partial(_coloured, pairs, parts)
    # What follows from another setting is counted, but not listed.
    unlisted = (EQUAL, CUT_OFF, FOLLOWS) if settings else (EQUAL, CUT_OFF)
    comparison.list_cells = partial(_records, parts, unlisted)
    if first := _first_difference([*(part for part, _ in settings), *parts]):
        comparison.first = _record(*first)
        comparison.cause = None if settings else _cause(first[0], pairs)
    elif unlike := later_text(ours, theirs):
        return _of_another_setup(Comparison(comparison.names), unlike, theirs)
    elif others := [*_misplaced_words(pairs), *filter(None, (lost_block(*pair) for pair in pairs))]:
        comparison.first = others[0]
        comparison.tallies += [_tally_of_one(record) for record in others]
        comparison.list_cells = lambda: [*_records(parts, unlisted), *others]
    return comparison


def _of_another_setup(comparison: Comparison, unlike: list[Mismatch], theirs: Source) -> Comparison:
    stage, facts = unlike[0].stage, (unlike[0].ours, unlike[0].theirs)
    cell, other_cell = (fact.cell.address if fact.cell else None for fact in facts)
    comparison.first = Record(None, stage, None, cell, other_cell, facts[0].value, facts[1].value, "different")
    comparison.notes = [mismatch.described(*comparison.names) for mismatch in unlike]
    if theirs.is_original:
        comparison.notes.append(
            f"With one file, the other side is Derek Chia's original: step 1 of {original.SENTENCE!r}. "
            "To compare with anything else, name a second file."
        )
    return comparison


def _changed_settings(parts: list[Compared]) -> list[tuple[Compared, str]]:
    """The first step's givens that differ as a setting does, each with a note."""
    changed: list[tuple[Compared, str]] = []
    for part in parts:
        if not part.id.is_home or part.step != parts[0].step:
            continue
        differing = part.verdicts == DIFFERENT
        if part.id.stage == "learning_rate" and differing.any():
            rates = (f"{found.values[0, 0]:g} at {found.address(0, 0)}" for found in (part.ours, part.theirs))
            changed.insert(0, (part, f"The settings differ: --learning-rate is {' against '.join(rates)}."))
        elif part.id.stage in ("W1", "W2") and differing.sum() > max(1, _MOST_OF_A_MATRIX * differing.size):
            changed.append((part, f"The settings differ: {part.id.stage} starts from another --seed or --weights."))
    return changed


def _first_difference(parts: list[Compared]) -> tuple[Compared, int, int] | None:
    """A cell that only follows counts if nothing else does, as when its cause is on neither sheet."""
    for verdict, other in ((DIFFERENT, MISSING), (FOLLOWS, FOLLOWS)):
        for part in parts:
            cells = (part.verdicts == verdict) | (part.verdicts == other)
            if cells.any():
                row, column = np.argwhere(cells)[0].tolist()
                return part, row, column
    return None


def _cause(part: Compared, pairs: Pairs) -> str | None:
    """The classic mistake, on whichever side, that gives the whole block."""
    sheets = next(pair for pair in pairs if pair[0] is part.sheet)
    for sheet, block in zip(sheets, (part.ours, part.theirs), strict=True):
        stage = stages(sheet.variant).get(block.stage)
        if stage and stage.operation and block.id.is_home:
            known, everywhere = _own_values(sheet), np.ones(block.values.shape, dtype=bool)
            typed = Known(block.values, sheet.half_units(block))
            is_whole = not any(np.isnan(entry.values).any() for entry in known.values())
            if is_whole and (cause := diagnose(stage.name, known, sheet.axes, typed, everywhere, everywhere)):
                return str(cause)
    return None


def _own_values(sheet: Sheet) -> dict[str, Known]:
    known: dict[str, Known] = {}
    for name, stage in stages(sheet.variant).items():
        block = sheet.homes.get(name)
        known[name] = Known(block.values, sheet.hidden_digits(block)) if block else recompute(stage, known, sheet.axes)
    return known


def _misplaced_words(pairs: Pairs) -> Iterator[Record]:
    """A list that is out of order in the same way on both sides is no difference."""
    for ours, theirs in pairs:
        mine, others = list(misplaced_words(ours)), list(misplaced_words(theirs))
        shared = {word.whole_list for word in mine} & {word.whole_list for word in others}
        for is_ours, other_sheet, words in ((True, theirs, mine), (False, ours, others)):
            for stage, cell, word, wanted, whole_list in words:
                if whole_list in shared:
                    continue
                there = cell if other_sheet.table.text(cell) == wanted else _in_vocabulary(other_sheet, wanted) or cell
                record = Record(
                    ours.step, public_name(stage), wanted, cell.address, there.address, word, wanted, "different"
                )
                yield record if is_ours else record.swapped()


def _in_vocabulary(sheet: Sheet, word: str) -> Cell | None:
    return next((fact.cell for fact in sheet.outline.words if fact.value == word), None)


def _tally_of_one(record: Record) -> Tally:
    name = record.stage if record.verdict == "missing" else "words"
    return Tally.of(record.step or 0, name, np.array([VERDICTS.index(record.verdict)]), np.zeros(1))


def _records(parts: list[Compared], unlisted: tuple[int, ...]) -> list[Record]:
    return [
        _record(part, row, column)
        for part in parts
        for row, column in np.argwhere(~np.isin(part.verdicts, unlisted)).tolist()
    ]


def _record(part: Compared, row: int, column: int) -> Record:
    def value(block: Found) -> float | None:
        return number_or_none(block.values[row, column])

    return Record(
        step=part.step,
        stage=public_name(part.id.stage),
        word=part.sheet.word_at(part.ours, row, column),
        cell=part.ours.address(row, column),
        other_cell=part.theirs.address(row, column),
        value=value(part.ours),
        other_value=value(part.theirs),
        verdict=VERDICTS[part.verdicts[row, column]],
    )


def _coloured(pairs: Pairs, parts: list[Compared]) -> list[Grid]:
    marks: dict[int, dict[BlockId, Marks]] = defaultdict(dict)
    for part in parts:
        beside = np.where(part.verdicts == EQUAL, np.nan, part.theirs.values)
        marks[part.step].setdefault(part.ours.id, Marks(roles_of(part.verdicts), beside))
    return [annotated(sheet, marks[sheet.step], decimals=5) for sheet, _ in pairs]
