"""`mark`, which marks a class and saves the gradebook and each student's feedback."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from os import PathLike as OsPath
from pathlib import Path
from typing import Any, NamedTuple

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike, read_bytes
from sheetw2v.base.progress import progress
from sheetw2v.base.saving import WORKBOOK, Outputs, is_sealed
from sheetw2v.base.wording import counted
from sheetw2v.classroom.copying import Classmates
from sheetw2v.classroom.feedback import FeedbackStore, feedback
from sheetw2v.classroom.gradebook import Book, Merger
from sheetw2v.classroom.gradebook_csv import CsvBook
from sheetw2v.classroom.gradebook_xlsx import WorkbookBook
from sheetw2v.classroom.keys import Key, Keys
from sheetw2v.classroom.names import FEEDBACK_ENDING, HANDOUTS
from sheetw2v.classroom.script import BEARS_THE_NAME, IS_THE_KEY, Result, mark_sheet
from sheetw2v.classroom.shared_submissions import SharedResult, name_rows, traced, typed_name
from sheetw2v.classroom.submissions import Submission, count, gather, submissions
from sheetw2v.errors import InputError
from sheetw2v.grid.theme import load_theme
from sheetw2v.reading.sheets import Sheet
from sheetw2v.reading.table import normal
from sheetw2v.writers.xlsx import workbook_bytes

CSV = (".csv",)


class Saved(NamedTuple):
    """How a gradebook stands, with the marks that it held before."""

    missing: list[str]
    notes: list[str]  # on each earlier mark that was kept against a new one, or replaced


class Marking:
    """The outcome of `mark`. Print it for a summary.

    `results` is what `--json` prints, `missing` names who handed in nothing that could be marked,
    and `problems` says why each other file was left out.
    """

    def __init__(self, files: Iterable[PathLike], keys: PathLike, skip: Iterable[Path] = ()) -> None:
        self._keys = Keys(keys)
        self._files = gather(files, [self._keys.folder, self._keys.folder / ".." / HANDOUTS, *skip])
        self._theme, self._feedback = load_theme(), FeedbackStore()
        self._classmates = _by_task(self._keys.all)
        self._best: dict[str, Result] = {}  # by the student's name in its normal form, or a shared file's tag
        self._strays: dict[str, list[str]] = defaultdict(list)  # remarks on those whose name is on another's sheet
        self.problems: list[str] = []
        with progress("Marking", sum(map(count, self._files)), "file") as report:
            for submission in (submission for path in self._files for submission in submissions(path)):
                try:
                    self._mark(submission)
                except InputError as error:
                    self.problems.append(str(error))
                report(1)
        self._shared = [result for result in self._best.values() if isinstance(result, SharedResult)]
        name_rows(self._shared, self._keys, {})
        order = {key: number for number, key in enumerate(self._keys.all)}
        self._results = sorted(self._best.values(), key=lambda result: (order[result.key], result.student))
        for result in self._results:
            result.remarks += self._strays.get(result.student, [])
        expected = (key.student.name for key in self._keys.all if not (key.is_shared or key.has_left))
        self.missing = [student for student in expected if normal(student) not in self._best]

    def _mark(self, submission: Submission) -> None:
        """Only the result and the feedback are kept, so that one sheet at a time is in memory."""
        if submission.problem:
            raise InputError(submission.problem)
        key, sheet = self._keys.match(submission.name, submission.data)
        student = typed_name(key, sheet) if key.is_shared else key.student.name
        script = mark_sheet(sheet, key, student or str(sheet.path), self._classmates[key.task.fingerprint])
        result, owner = script.result, normal(student)
        self._remark_on_ownership(result, sheet)
        if key.is_shared:
            result = shared = traced(result, student, submission.data)
            owner = shared.content if student else shared.place
        best = self._best.setdefault(owner, result)
        if best is not result:
            if (not result.is_in_doubt, result.score) <= (not best.is_in_doubt, best.score):
                best.other_files.append(result)
                return
            result.other_files, best.other_files = [*best.other_files, best], []
            self._best[owner] = result
        self._feedback[result] = workbook_bytes(feedback(script), self._theme)

    def _remark_on_ownership(self, result: Result, sheet: Sheet) -> None:
        typed = sheet.outline.preface.student
        if sheet.outline.preface.is_key:
            result.remarks.append(IS_THE_KEY)
            result.is_in_doubt = True
        if result.key.is_shared or normal(typed) == normal(result.student):
            return
        result.remarks.append(f"{BEARS_THE_NAME} {typed!r}")
        if classmate := self._keys.classmate_named_on(sheet, result.key):
            result.is_in_doubt = True
            self._strays[classmate.student.name].append(
                f"{result.file} bears this name on the sheet of {result.student}"
            )

    @property
    def results(self) -> list[dict[str, Any]]:
        return [result.as_json() for result in self._results]

    @property
    def scores(self) -> list[str]:
        """A line for each student who was marked."""
        return list(map(str, self._results))

    def left_out(self, missing: list[str]) -> list[str]:
        lines = [f"Missing: {'; '.join(missing)}"] if missing else []
        return [*lines, *(f"Not marked: {problem}" for problem in self.problems)]

    def __str__(self) -> str:
        return "\n".join([*self.scores, *self.left_out(self.missing)])

    __repr__ = __str__

    def to_excel(self, path: PathLike, *, force: bool = False) -> Saved:
        """Add the marks to a gradebook, and write a feedback copy for each student in a folder beside it.

        Args:
            path: The .xlsx to write. Marks that it already holds are kept, with any edits.
            force: Start it afresh, with only these marks.
        """
        old = self._earlier(Path(path), WORKBOOK, force)
        book = WorkbookBook(Path(path), old, self._keys)
        merger = self._merge(book, Path(path))
        files = {each.file for result in self._results for each in (result, *result.other_files)}
        book.complete(self.problems, files, self._strays)
        return self._save(Path(path), book, old, merger, force)

    def to_csv(self, path: PathLike, *, force: bool = False) -> Saved:
        """As `to_excel`, but in the form that the roster's course system imports."""
        old = self._earlier(Path(path), CSV, force)
        book = CsvBook(Path(path), old, self._keys)
        return self._save(Path(path), book, old, self._merge(book, Path(path)), force)

    def _merge(self, book: Book, path: Path) -> Merger:
        name_rows(self._shared, self._keys, {mark.student: mark.record for mark in book.marks.values()})
        return Merger(book, path, self._keys, self._results)

    def _earlier(self, path: Path, suffixes: tuple[str, ...], force: bool) -> bytes | None:
        Outputs(force, offers_force=False).reserve(path, suffixes, sealed=False)
        if not self._results:
            others = f" (and {counted(len(self.problems) - 1, 'other file')})" if len(self.problems) > 1 else ""
            raise InputError(f"nothing could be marked, so nothing was written: {self.problems[0]}{others}")
        return read_bytes(path, limits.DENSE_BYTES) if path.exists() and not force else None

    def _save(self, path: Path, book: Book, old: bytes | None, merger: Merger, force: bool) -> Saved:
        outputs = Outputs(force, [*self._files, *(key.path for key in self._keys.all)], offers_force=False)
        if old is not None and book.is_recognised:
            outputs.carry_over(path, old)
        elif old is not None and not is_sealed(old):
            raise InputError(
                f"{path} may hold your work, and marks cannot be added to it: {book.needs}. "
                "Put that right, or choose another name"
            )
        outputs.reserve(path, sealed=path.suffix.lower() in WORKBOOK)

        def copy_of(result: Result, ending: str = FEEDBACK_ENDING) -> Path:
            return merger.feedback_path(result.student, ending)

        # Where a mark stays as it was, so does a copy that the lecturer has written in.
        due = [*merger.entered, *(result for result in merger.repeated if not _is_edited(copy_of(result)))]
        for result in due:
            outputs.reserve(copy_of(result), WORKBOOK)
        of_format_1 = [copy_of(result, "") for result in due]
        outdated = [copy for copy in of_format_1 if copy.is_file() and not _is_edited(copy)]

        def files() -> Iterator[tuple[Path, bytes]]:
            yield path, book.to_bytes()
            for result in due:
                yield copy_of(result), self._feedback[result]

        outputs.save(files(), remove=outdated)
        return Saved([student for student in self.missing if normal(student) not in book.marks], merger.notes)


def mark(files: PathLike | Iterable[PathLike], keys: PathLike) -> Marking:
    """Mark files against a folder of keys: `mark("handed-in.zip", "week3/keys").results`.

    Args:
        files: The students' files, or folders or zips that hold them.
        keys: The folder of keys that `exercise` wrote.
    """
    return Marking([files] if isinstance(files, str | OsPath) else files, keys)


def _by_task(keys: list[Key]) -> dict[str, Classmates]:
    groups: dict[str, list[Key]] = defaultdict(list)
    for key in keys:
        groups[key.task.fingerprint].append(key)
    return {fingerprint: Classmates(group) for fingerprint, group in groups.items()}


def _is_edited(path: Path) -> bool:
    return path.is_file() and not is_sealed(read_bytes(path, limits.UNPACKED_BYTES))
