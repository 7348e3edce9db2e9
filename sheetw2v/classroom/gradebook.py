"""Adds a run's marks to those that a gradebook already holds, in whichever format."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from sheetw2v.classroom.feedback import Given, read_feedback
from sheetw2v.classroom.gradebook_record import IN_DOUBT, Record, tag_of
from sheetw2v.classroom.keys import Keys
from sheetw2v.classroom.names import FEEDBACK_ENDING, FileStems
from sheetw2v.classroom.script import Result
from sheetw2v.classroom.shared_submissions import SharedResult
from sheetw2v.classroom.task import as_mark
from sheetw2v.errors import InputError
from sheetw2v.reading.table import normal

_ANOTHER_KEY = "another"


class Mark(NamedTuple):
    """One that was in the gradebook before this run."""

    student: str
    score: float | str  # text where the lecturer wrote some
    out_of: float | None = None
    file: str = ""
    key: str = ""  # the fingerprint of the key that it was marked against, if the gradebook says
    is_by_hand: bool = False
    is_in_doubt: bool = False
    is_of_format_1: bool = False  # whose rules were blind to copying
    percent: float | None = None  # where it is a plain number
    record: Record = Record()

    def is_for_the_file_of(self, result: Result) -> bool:
        if isinstance(result, SharedResult) and {result.place, result.content} & self.record.tags:
            return True
        return self.file == result.file


class Book(Protocol):
    marks: dict[str, Mark]  # by the student's name in its normal form
    is_recognised: bool  # the file that was there is a gradebook, and all it holds is kept
    needs: str  # what a file must have to be recognised

    def enter(self, result: Result) -> None:
        """In place of the student's earlier mark, if any."""

    def list_beside(self, result: Result) -> None:
        """For a file that does not count."""

    def set_percent(self, student: str, percent: float) -> None: ...

    def to_bytes(self) -> bytes: ...


def record_of(result: Result) -> Record:
    tags = {tag_of(part) for remark in result.remarks for part in remark.split("; ")}
    if isinstance(result, SharedResult):
        tags |= {result.place, result.content}
    if result.is_in_doubt:
        tags.add(IN_DOUBT)
    return Record(result.key.fingerprint, result.score, frozenset(tags))


def percent_of(score: float, out_of: float) -> float:
    return as_mark(round(100 * score / out_of, 1))


def feedback_folder(gradebook_path: Path) -> Path:
    """An .xlsx and a .csv of one name each have their own, since a copy vouches for a mark."""
    ending = "-csv-feedback" if gradebook_path.suffix.lower() == ".csv" else "-feedback"
    return gradebook_path.parent / f"{gradebook_path.stem}{ending}"


def feedback_paths(path: Path, keys: Keys, students: list[str]) -> Callable[[str, str], Path]:
    """Gives a student's path for a name's ending. Those without a key of their own get their names in this order."""
    stems = {normal(key.student.name): key.stem for key in keys.all if not key.is_shared}
    namer = FileStems(stems.values())
    for student in students:
        if normal(student) not in stems:
            stems[normal(student)] = namer.new(student)
    return lambda student, ending: feedback_folder(path) / f"{stems[normal(student)]}{ending}.xlsx"


class Merger:
    def __init__(self, book: Book, path: Path, keys: Keys, results: list[Result]) -> None:
        self._book, self._path, self._keys = book, path, keys
        students = [*(mark.student for mark in book.marks.values()), *(result.student for result in results)]
        self.feedback_path = feedback_paths(path, keys, students)
        self.entered: list[Result] = []
        self.repeated: list[Result] = []  # their mark was there already
        self.notes: list[str] = []
        self._refuse_another_exercise()
        for mark in book.marks.values():
            self._renew_percent(mark)
        for result in results:
            self._add(result)

    def _renew_percent(self, mark: Mark) -> None:
        """It follows a score that the lecturer has changed."""
        if isinstance(mark.score, str) or not mark.out_of:
            return
        if mark.percent in (None, percent := percent_of(mark.score, mark.out_of)):
            return
        given = mark.record if mark.record.key else self._given(mark)
        if given and given.score != mark.score:
            self._book.set_percent(mark.student, percent)

    def _add(self, result: Result) -> None:
        earlier = self._book.marks.get(normal(result.student))
        if earlier and (earlier.score != result.score or result.is_in_doubt):
            earlier = self._vouched_for(earlier)
        if earlier and earlier.score != result.score:
            self._refuse_unless_comparable(earlier, result)
        if earlier and _repeats(result, earlier):
            self.repeated.append(result)
            self._book.enter(result)
        elif earlier is None or _displaces(result, earlier):
            self.entered.append(result)
            self._book.enter(result)
            if earlier:
                self.notes.append(f"{result.student} now has {result.score} in place of {earlier.score}")
        else:
            self._book.list_beside(result)
            if earlier.score != result.score:
                source = "was set by hand" if earlier.is_by_hand else "is in the gradebook"
                self.notes.append(f"{result.student} keeps the {earlier.score} that {source}, and not {result.score}")

    def _vouched_for(self, mark: Mark) -> Mark:
        """A .csv or a format 1 gradebook does not say how a mark came about, but its feedback copy does."""
        if mark.key or mark.is_by_hand:
            return mark
        given = self._given(mark)
        if given and given.key is None:
            return mark._replace(key=_ANOTHER_KEY)
        if given and given.key and given.score == mark.score:
            return mark._replace(key=given.key.fingerprint, is_in_doubt=given.is_in_doubt)
        return mark

    def _given(self, mark: Mark) -> Given | None:
        copies = (self.feedback_path(mark.student, ending) for ending in (FEEDBACK_ENDING, ""))
        return next(filter(None, (read_feedback(copy, self._keys) for copy in copies)), None)

    def _refuse_another_exercise(self) -> None:
        marks = [mark for mark in self._book.marks.values() if mark.key or not mark.is_by_hand]
        if marks and not any(mark.key for mark in marks):
            marks[0] = self._vouched_for(marks[0])
        fingerprints = {key.fingerprint for key in self._keys.all}
        totals = {key.task.out_of for key in self._keys.all}
        any_is_ours = any(mark.key in fingerprints for mark in marks)
        for mark in marks:
            own = self._keys.named(mark.student)
            # Somebody's key may have been deleted since, while the others are still there.
            is_foreign = mark.key and mark.key not in fingerprints and (own or not any_is_ours)
            if is_foreign or (not mark.key and mark.out_of is not None and mark.out_of not in totals):
                raise self._another_exercise(mark)

    def _refuse_unless_comparable(self, earlier: Mark, result: Result) -> None:
        if earlier.key and earlier.key != result.key.fingerprint:
            raise self._another_exercise(earlier)
        if not earlier.key and not earlier.is_by_hand:
            raise InputError(
                f"{self._path} gives {earlier.student} {earlier.score} and this run gives {result.score}; "
                "the first may have been set by hand, so leave their file out, or clear that score to take the new one"
            )

    def _another_exercise(self, mark: Mark) -> InputError:
        return InputError(
            f"{self._path} holds marks that were given with other keys, such as that of {mark.student}; "
            "give --keys those keys, or choose another name"
        )


def _repeats(result: Result, earlier: Mark) -> bool:
    """Where the gradebook names no file, a doubtful one must not pass for the sound one that earned the mark."""
    if earlier.score != result.score:
        return False
    return earlier.is_for_the_file_of(result) if earlier.file else earlier.is_in_doubt or not result.is_in_doubt


def _displaces(result: Result, earlier: Mark) -> bool:
    if earlier.is_by_hand or isinstance(earlier.score, str):
        return False
    if earlier.is_of_format_1 and earlier.file == result.file:
        return True
    return (not result.is_in_doubt, result.score) > (not earlier.is_in_doubt, earlier.score)
