"""Why marks were lost, in words for the student."""

from sheetw2v.base.arrays import Array
from sheetw2v.base.wording import counted
from sheetw2v.classroom.rounding import DECIMALS, FEWEST_DECIMALS, has_at_most, stands_for, unit
from sheetw2v.classroom.rules import Attempt, has_one_number
from sheetw2v.classroom.scoring import Judged
from sheetw2v.classroom.task import Task
from sheetw2v.compare.mistakes import diagnose

_COARSE = FEWEST_DECIMALS - 1
_FEWEST_COARSE = 2  # one such number may be a slip


def classic_mistake(task: Task, name: str, work: Judged) -> str:
    attempt = work.attempts[name]
    lost = attempt.filled & ~attempt.credit
    if not lost.any() or attempt.from_classmate.any() or attempt.after_one_number or has_one_number(attempt):
        return ""
    if _too_coarse(attempt)[lost].all():
        return ""
    cause = diagnose(name, work.own, task.axes, attempt.meant, attempt.cells, lost)
    return str(cause) if cause else ""


def rounding_note(work: Judged) -> tuple[str, str]:
    """A remark for the lecturer and a note for the student, or nothing where rounding made no difference."""
    advice = f"Keep {DECIMALS} decimals at every stage"
    coarse = sum(int(_too_coarse(attempt).sum()) for attempt in work.attempts.values())
    if coarse >= _FEWEST_COARSE:
        remark = f"{counted(coarse, 'answer')} lost by rounding to fewer than {FEWEST_DECIMALS} decimals"
        return remark, f"{remark}. {advice}."
    if work.decimals < DECIMALS and any(attempt.credit.any() for attempt in work.attempts.values()):
        remark = f"rounded to {work.decimals} decimals, and marked at that precision"
        return remark, f"Your work is {remark}. {advice}: such rounding hides most of an update."
    return "", ""


def _too_coarse(attempt: Attempt) -> Array:
    """Lost cells that would be right, had two decimals been enough."""
    coarse = attempt.filled & ~attempt.credit & ~attempt.idle & has_at_most(attempt.typed, _COARSE)
    if coarse.any():
        meant = stands_for(attempt.typed, unit(_COARSE))
        expected = attempt.from_own_cells[0].values
        coarse &= meant.allows(attempt.in_key) | meant.allows(expected)
        coarse &= ~has_at_most(expected, _COARSE) & ~attempt.from_classmate
    return coarse
