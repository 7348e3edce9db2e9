"""Whose a file is, where a class shares one hand-out and the weights cannot tell.

Two files under one name may be two students', so each gets a row. A file that was marked before keeps its row.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from sheetw2v.base import limits
from sheetw2v.base.saving import real_path
from sheetw2v.classroom.gradebook_record import Record, tag_of
from sheetw2v.classroom.keys import Key, Keys, checksum_of
from sheetw2v.classroom.script import Result
from sheetw2v.reading.sheets import Sheet
from sheetw2v.reading.table import normal

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")  # a typed name gets printed on a terminal
_TURN = re.compile(r" \(\d+\)$")
_NAMESAKE = "another file bears this name and has its own row, as it may be another student's"


@dataclass(kw_only=True)
class SharedResult(Result):
    typed: str  # the name on the sheet, if any
    place: str  # a tag that is the same by any path to the file
    content: str  # one that is the same wherever the file is moved


def typed_name(key: Key, sheet: Sheet) -> str:
    typed = _CONTROLS.sub("", " ".join(sheet.outline.preface.student.split()))[: limits.WORD_LENGTH]
    return "" if typed == key.student.name else typed


def traced(result: Result, typed: str, data: bytes) -> SharedResult:
    key, name = result.key.fingerprint, normal(typed)
    place = tag_of(key, name, str(real_path(result.file)))
    content = tag_of(key, name or Path(result.file).name, checksum_of(data))
    return SharedResult(**vars(result), typed=typed, place=place, content=content)


def name_rows(results: list[SharedResult], keys: Keys, earlier: Mapping[str, Record]) -> None:
    """Sets each result's `student`. `earlier` has the gradebook's rows by their names."""
    unclaimed = {student: record for student, record in earlier.items() if record.key}
    row_with = {tag: student for student, record in unclaimed.items() for tag in record.tags}
    waiting = dict(enumerate(results))
    for tags in ([result.place for result in results], [result.content for result in results]):
        for number in list(waiting):
            if (student := row_with.get(tags[number], "")) in unclaimed:
                waiting.pop(number).student = student
                del unclaimed[student]
    # A row that has lost its record can go only by its name.
    taken = {normal(student) for student, record in earlier.items() if record.key}
    taken |= {normal(key.student.name) for key in keys.all if not key.is_shared}
    turns: Counter[str] = Counter()
    for result in waiting.values():
        # The folder may hold other exercises, which the same student has done.
        name = _with_exercise(result) if result.typed and len(keys.all) > 1 else result.typed or result.file
        result.student = name
        while normal(result.student) in taken:
            turns[normal(name)] += 1
            result.student = f"{name} ({turns[normal(name)] + 1})"
        taken.add(normal(result.student))
    _remark_on_namesakes(results, [(record.key, student) for student, record in unclaimed.items()])


def _with_exercise(result: SharedResult) -> str:
    return f"{result.typed} ({result.key.stem})"


def _remark_on_namesakes(results: list[SharedResult], other_rows: Iterable[tuple[str, str]]) -> None:
    bearers = Counter((key, normal(_TURN.sub("", student))) for key, student in other_rows)
    bearers.update((result.key.fingerprint, normal(result.typed)) for result in results)
    for result in (result for result in results if result.typed):
        result.remarks = [remark for remark in result.remarks if remark != _NAMESAKE]
        if sum(bearers[result.key.fingerprint, normal(name)] for name in (result.typed, _with_exercise(result))) > 1:
            result.remarks.append(_NAMESAKE)
