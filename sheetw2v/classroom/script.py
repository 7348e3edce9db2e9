"""A marked sheet, and what there is to say about it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.base.wording import counted
from sheetw2v.classroom.copying import Classmates, Copy
from sheetw2v.classroom.diagnosis import classic_mistake, rounding_note
from sheetw2v.classroom.keys import Key
from sheetw2v.classroom.rounding import DECIMALS, as_shown, unit
from sheetw2v.classroom.scoring import Judged, Numbers, judge
from sheetw2v.classroom.task import Task, as_mark
from sheetw2v.compare.recompute import Known
from sheetw2v.errors import InputError
from sheetw2v.reading.blocks import BlockId
from sheetw2v.reading.sheets import Sheet

_LISTED_GIVENS = 10
IS_THE_KEY, BEARS_THE_NAME = "the sheet is the answer key", "the sheet bears the name"  # how those remarks begin


@dataclass
class Result:
    """All that is kept of a file once it is marked."""

    student: str
    key: Key
    file: str
    stages: dict[str, float]
    first_mistake: dict[str, str] | None
    classic_mistakes: dict[str, str]
    changed_givens: list[str]
    remarks: list[str]  # for the lecturer alone
    is_in_doubt: bool = False  # it may not be this student's work
    other_files: list["Result"] = field(default_factory=list)

    @property
    def score(self) -> float:
        return as_mark(sum(self.stages.values()))

    @property
    def out_of(self) -> float:
        return self.key.task.out_of

    @property
    def percent(self) -> float:
        return as_mark(round(100 * self.score / self.out_of, 1))

    @property
    def score_text(self) -> str:
        return f"{self.score} of {self.out_of} ({self.percent}%)"

    @property
    def mistake_text(self) -> str:
        if self.first_mistake is None:
            return ""
        stage, cell = self.first_mistake["stage"], self.first_mistake["cell"]
        if stage in self.classic_mistakes:
            return f"{stage} at {cell} ({self.classic_mistakes[stage]})"
        return f"{stage} at {cell}"

    @property
    def changed_text(self) -> str:
        listed, more = ", ".join(self.changed_givens[:_LISTED_GIVENS]), len(self.changed_givens) - _LISTED_GIVENS
        return f"{listed} and {more} more" if more > 0 else listed

    @property
    def file_text(self) -> str:
        """How it is listed when another file counts."""
        return f"{self.file}: {', '.join([f'{self.score} of {self.out_of}', *self.remarks])}"

    def __str__(self) -> str:
        parts = [f"{self.student}: {self.score_text}"]
        if self.first_mistake:
            parts.append(f"first mistake {self.mistake_text}")
        if self.changed_givens:
            parts.append(f"changed the givens at {self.changed_text}")
        return "; ".join([*parts, *self.remarks, *(f"also {other.file_text}" for other in self.other_files)])

    def as_json(self) -> dict[str, Any]:
        return {
            "student": self.student,
            "ids": self.key.student.ids,
            "score": self.score,
            "out_of": self.out_of,
            "percent": self.percent,
            "first_mistake": self.first_mistake,
            "stages": dict(self.stages),
            "classic_mistakes": dict(self.classic_mistakes),
            "changed_givens": list(self.changed_givens),
            "remarks": list(self.remarks),
            "file": self.file,
            "other_files": [
                {"file": other.file, "score": other.score, "remarks": list(other.remarks)} for other in self.other_files
            ],
        }


class Script(NamedTuple):
    result: Result
    sheet: Sheet
    work: Judged
    changed_givens: dict[BlockId, Array]  # the key's number where a given was changed, and NaN elsewhere
    rounding_note: str


def mark_sheet(sheet: Sheet, key: Key, student: str, classmates: Classmates) -> Script:
    task = key.task
    right, typed = task.solve(key.weights), {name: _answers(sheet, task, name) for name in task.asked}
    work = judge(task, right, typed)
    if copies := classmates.copies_in(work):
        copied = {name: np.any([copy.cells[name] for copy in copies], axis=0) for name in task.asked}
        work = judge(task, right, typed, copied)

    changed, (rounding_remark, note) = _changed_givens(sheet, task, right), rounding_note(work)
    mistakes = {name: classic_mistake(task, name, work) for name in task.asked}
    result = Result(
        student=student,
        key=key,
        file=str(sheet.path),
        stages={
            name: as_mark(task.worth[name] * attempt.credit.sum() / attempt.cells.sum())
            for name, attempt in work.attempts.items()
        },
        first_mistake=_first_mistake(sheet, work),
        classic_mistakes={name: mistake for name, mistake in mistakes.items() if mistake},
        changed_givens=[
            sheet.blocks[block].address(*cell)
            for block, givens in changed.items()
            for cell in np.argwhere(~np.isnan(givens))
        ],
        remarks=[*(_copy_remark(copy, work) for copy in copies), *filter(None, [rounding_remark])],
    )
    return Script(result, sheet, work, changed, note)


def _answers(sheet: Sheet, task: Task, name: str) -> Array:
    found = sheet.homes.get(name)
    if found is None or found.section != task.sections.get(name):
        raise InputError(f"{sheet.path} has lost the caption, shape or name of {name}; put it back as in the hand-out")
    sheet.refuse_faults(found, errors_too=False)
    return found.values


def _copy_remark(copy: Copy, work: Judged) -> str:
    count = sum(int((cells & ~work.attempts[name].credit).sum()) for name, cells in copy.alike.items())
    return f"{counted(count, 'answer')} match the key of {copy.source.student.name} and not their own"


def _first_mistake(sheet: Sheet, work: Judged) -> dict[str, str] | None:
    for name, attempt in work.attempts.items():
        if lost := np.argwhere(attempt.cells & ~attempt.credit).tolist():
            return {"stage": name, "cell": sheet.homes[name].address(*lost[0])}
    return None


def _changed_givens(sheet: Sheet, task: Task, right: Numbers) -> dict[BlockId, Array]:
    shown = as_shown(task.variant, right, unit(DECIMALS) / 2)
    changes = {}
    for block in sheet.blocks.values():
        if block.id.section == "one_hot":
            given = Known.within(task.one_hots[block.id]) if block.id in task.one_hots else None
            if given is None or given.values.shape != block.values.shape:
                continue
        elif (given := shown.get(block.stage)) is None:
            continue
        changed = ~given.allows(block.values)
        if block.stage in task.hidden:
            changed &= ~task.cells[block.stage]
        if changed.any():
            changes[block.id] = np.where(changed, given.values, np.nan)
    return changes
