"""Writes a class's files into a folder, and never over a hand-out or key that may have been sent."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.base.files import read_bytes
from sheetw2v.base.progress import progress
from sheetw2v.base.saving import Outputs
from sheetw2v.base.wording import counted
from sheetw2v.classroom.enrolment import Seat, enrol, shared_seat
from sheetw2v.classroom.handout import Sheets
from sheetw2v.classroom.keys import Key, checksum_of, read_keys
from sheetw2v.classroom.names import HANDOUTS, KEY_ENDING, KEYS, some_of
from sheetw2v.classroom.papers import Papers
from sheetw2v.classroom.records import CLASS_LIST, Listed, class_list_bytes
from sheetw2v.classroom.roster import Student
from sheetw2v.classroom.self_check import CHECK_SHEET
from sheetw2v.classroom.task import Task, weights_on
from sheetw2v.classroom.weights import ClassWeights
from sheetw2v.errors import InputError
from sheetw2v.reading.formats import read_tables
from sheetw2v.reading.sheets import read_sheets

Contents = Callable[[Student, Mapping[str, Array]], bytes]  # of a student's file, from each stage's right values


@dataclass(frozen=True)
class Exercise:
    task: Task
    sheets: Sheets
    papers: Papers
    weights: ClassWeights
    on_paper: bool


class _File(NamedTuple):
    path: Path
    contents: Contents


class Issue:
    """One run into one folder. `students` is the roster, or the name of a hand-out that a class shares."""

    def __init__(self, exercise: Exercise, folder: Path, students: list[Student] | str, force: bool) -> None:
        self._exercise, self._folder, self._force = exercise, folder, force
        self._weights_of = cache(exercise.weights.of)
        self._keys = read_keys(folder / KEYS, pass_over_unreadable=force)
        self._has_roster = not isinstance(students, str)
        if isinstance(students, str):
            self.seats = [shared_seat(students, self._keys)]
        else:
            self.seats = enrol(students, self._keys, self._drew, force)
        seated = {seat.key for seat in self.seats}
        self._others = [key for key in self._keys if key not in seated]
        self.leavers = [key for key in self._others if self._has_roster and not key.is_shared]
        if not force:
            self._refuse_changes()
        self._due = [(seat, files) for seat in self.seats if (files := self._files_due(seat))]

    def handout_path(self, seat: Seat) -> Path:
        return self._folder / HANDOUTS / f"{seat.stem}.xlsx"

    def _key_path(self, seat: Seat) -> Path:
        return self._folder / KEYS / f"{seat.stem}{KEY_ENDING}.xlsx"

    def _files_due(self, seat: Seat) -> list[_File]:
        files = []
        if self._force or not self.handout_path(seat).exists():
            files.append(_File(self.handout_path(seat), self._exercise.sheets.handout))
        if self._force or not seat.key:
            files.append(_File(self._key_path(seat), self._exercise.sheets.key))
        return [*files, *self._papers_due(seat)]

    def _papers_due(self, seat: Seat) -> Iterator[_File]:
        """A paper that is there is renewed along with its workbook, asked for or not, so that the two agree."""
        papers, is_new = self._exercise.papers, not seat.key and not self.handout_path(seat).exists()
        for workbook, contents in ((self.handout_path(seat), papers.handout), (self._key_path(seat), papers.key)):
            path = workbook.with_suffix(".pdf")
            if path.exists() and is_new and not self._force:
                raise InputError(f"{path} is from an earlier run, whose workbooks are gone; move it, or use --force")
            is_due = self._force if path.exists() else self._exercise.on_paper
            if is_due:
                yield _File(path, contents)

    def save(self, outputs: Outputs) -> list[Path]:
        """Returns the students' files that it wrote."""
        class_list = self._folder / KEYS / CLASS_LIST
        if class_list.exists():
            outputs.carry_over(class_list, read_bytes(class_list, limits.UNPACKED_BYTES))
        written = [file.path for _, files in self._due for file in files]
        for path in written:
            outputs.reserve(path)
        # A format 1 key that is replaced has another name than the new one.
        renamed = [s.key.path for s in self.seats if self._force and s.key and s.key.path != self._key_path(s)]
        outputs.save(self._contents(class_list), remove=renamed)
        return written

    def _contents(self, class_list: Path) -> Iterator[tuple[Path, bytes]]:
        task, entries = self._exercise.task, self._kept_entries()
        with progress("Making hand-outs", len(self._due), "student") as report:
            for seat, files in self._due:
                weights = seat.key.weights if seat.key and not self._force else self._new_weights(seat.student)
                values = task.solve(weights)
                for path, contents in files:
                    data = contents(seat.student, values)
                    if path == self._key_path(seat):
                        entries[path.name] = Listed(
                            seat.stem, seat.student, not self._has_roster, False, checksum_of(data), task.label, weights
                        )
                    yield path, data
                report(1)
        yield class_list, class_list_bytes(entries)

    def _kept_entries(self) -> dict[str, Listed]:
        leavers = set(self.leavers)
        kept = [replace(key, has_left=key.has_left or key in leavers) for key in self._others]
        for seat in self.seats:
            if seat.key and not self._force:
                kept.append(replace(seat.key, student=seat.student, is_shared=not self._has_roster, has_left=False))
        return {key.path.name: key.listed() for key in kept}

    def _new_weights(self, student: Student) -> Array:
        return self._weights_of(student.identity, self._exercise.task.is_practice)

    def _drew(self, student: Student, key: Key) -> bool:
        if not self._exercise.weights.are_personal:
            return student.name == key.student.name
        return _are_same(self._weights_of(student.identity, False), key.weights)

    def _refuse_changes(self) -> None:
        changed: dict[str, list[str]] = {}
        for seat in self.seats:
            if issued := self._issued(seat):
                task, weights = issued
                # In format 1, a practice sheet had the weights of an assessed one.
                due = self._weights_of(seat.student.identity, task.is_practice and bool(task.text_fingerprint))
                differences = self._exercise.task.differences_from(task)
                if not differences and not _are_same(due, weights):
                    differences = ["the starting weights differ, as they do with another --seed, --weights or id"]
                if differences:
                    changed[seat.student.name] = differences
        if changed:
            differences = list(dict.fromkeys(line for lines in changed.values() for line in lines))
            raise InputError(
                f"this would change {counted(len(changed), 'key')} in {self._folder} ({some_of(list(changed))}): "
                f"{'; '.join(differences)}. Use a new folder, or replace what was issued with --force"
            )
        if self.leavers and not any(seat.key for seat in self.seats):
            differences = self._exercise.task.differences_from(self._as_issued(self.leavers[0].task))
            if differences:
                raise InputError(
                    f"{self._folder} holds another exercise: {'; '.join(differences)}. Use a new folder, or --force"
                )

    def _issued(self, seat: Seat) -> tuple[Task, Array] | None:
        """What a student has been given, by their key or, where that was moved away, by their hand-out."""
        if seat.key:
            return self._as_issued(seat.key.task), seat.key.weights
        if not (handout := self.handout_path(seat)).is_file():
            return None
        try:
            sheet = next(iter(read_sheets(handout).values()))
            return Task.from_sheet(sheet, self._exercise.task.marks, _has_self_check(handout)), weights_on(sheet)
        except InputError:
            raise InputError(f"{handout} is no hand-out, and may hold your work; move it, or use --force") from None

    def _as_issued(self, task: Task) -> Task:
        return task if task.text_fingerprint else replace(task, is_practice=self._format_1_is_practice)

    @cached_property
    def _format_1_is_practice(self) -> bool:
        """Its keys do not say, and only a hand-out shows it."""
        paths = (self._folder / HANDOUTS / key.path.name for key in self._keys if not key.task.text_fingerprint)
        handout = next((path for path in paths if path.is_file()), None)
        return _has_self_check(handout) if handout else self._exercise.task.is_practice


def _has_self_check(handout: Path) -> bool:
    return any(table.name == CHECK_SHEET for table in read_tables(handout))


def _are_same(weights: Array, others: Array) -> bool:
    return weights.shape == others.shape and np.allclose(weights, others, rtol=0, atol=1e-12)
