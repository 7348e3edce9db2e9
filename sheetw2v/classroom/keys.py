"""The answer keys in a folder, and which of them a handed-in sheet belongs to."""

import hashlib
from collections import Counter, defaultdict
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.base.files import PathLike, read_bytes
from sheetw2v.base.progress import progress
from sheetw2v.classroom.names import KEY_ENDING, KEYS, is_litter
from sheetw2v.classroom.records import KeyRecord, Listed, read_class_list, record_on
from sheetw2v.classroom.roster import Student
from sheetw2v.classroom.task import Task, weights_on
from sheetw2v.engine.frames import Axes
from sheetw2v.engine.model import Axis
from sheetw2v.errors import InputError
from sheetw2v.reading.sheets import Sheet, read_sheets
from sheetw2v.reading.table import normal

_LEAST_MATCH = 0.6  # of the starting weights; a student may have changed a few, and chance matches one in 18
_SAME_WEIGHT = 1e-6


@dataclass(frozen=True, eq=False)
class Key:
    """Only the weights are its own, so a class's keys take little memory."""

    path: Path
    stem: str  # how the student's files' names begin
    student: Student
    task: Task
    weights: Array  # as `weights_on` gives them
    checksum: str
    is_shared: bool = False  # by a whole class, for want of a roster
    has_left: bool = False

    @cached_property
    def fingerprint(self) -> str:
        """Tells a gradebook's marks from those of another exercise. It is stored, so it must never change."""
        numbers = (self.weights.round(9) + 0.0).astype("<f8").tobytes()
        return f"key-{hashlib.sha256(self.task.fingerprint.encode() + numbers).hexdigest()[:8]}"

    def listed(self) -> Listed:
        label = self.task.label
        return Listed(self.stem, self.student, self.is_shared, self.has_left, self.checksum, label, self.weights)


def checksum_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_keys(folder: Path, pass_over_unreadable: bool = False) -> list[Key]:
    """In order of name."""
    paths = [path for path in folder.glob("*.xlsx") if not is_litter(path.name)]
    passing_over = suppress(InputError) if pass_over_unreadable else nullcontext()
    class_list: dict[str, Listed] = {}
    with passing_over:
        class_list = read_class_list(folder)
    tasks: dict[str, Task] = {}
    keys = []
    with progress("Reading keys", len(paths), "key") as report:
        for path in sorted(paths, key=lambda path: path.stem.removesuffix(KEY_ENDING)):
            with passing_over:
                keys.append(_key(path, class_list.get(path.name), tasks))
            report(1)
    shared = _shared_in_format_1(keys)
    return [replace(key, is_shared=True) if key in shared and key.path.name not in class_list else key for key in keys]


def _shared_in_format_1(keys: list[Key]) -> set[Key]:
    """Its keys do not say whether there was a roster, but a roster gives an exercise several."""
    sizes = Counter(key.task.label for key in keys)
    joined = {key.task.fingerprint for key in keys if key.task.text_fingerprint and not key.is_shared}
    alone = (key for key in keys if not key.task.text_fingerprint and sizes[key.task.label] == 1)
    return {key for key in alone if key.task.fingerprint not in joined}


def _key(path: Path, listed: Listed | None, tasks: dict[str, Task]) -> Key:
    """The class list spares reading a sheet whose file is unchanged, once `tasks` has its task."""
    data = read_bytes(path, limits.UNPACKED_BYTES)
    checksum = checksum_of(data)
    if listed and listed.checksum == checksum and listed.task in tasks:
        task, weights = tasks[listed.task], listed.weights
    else:
        task, own = _read_key(path, data)
        task, weights = tasks.setdefault(task.label, task), own.weights
        if not listed or listed.student.name != own.student.name:
            listed = own
    return Key(path, listed.stem, listed.student, task, weights, checksum, listed.is_shared, listed.has_left)


def _read_key(path: Path, data: bytes) -> tuple[Task, Listed]:
    sheet = next(iter(read_sheets(path, data).values()))
    if not sheet.outline.preface.is_key:
        raise InputError(f"{path} is not an answer key; give --keys a folder that holds only the keys")
    name, weights = sheet.outline.preface.student, weights_on(sheet)
    if record := record_on(sheet):
        stem, is_shared = path.stem.removesuffix(KEY_ENDING), not record.student.identity
    else:
        stem, is_shared = path.stem, False
        record = KeyRecord(Student(name), {}, is_practice=False)
    task = Task.from_sheet(sheet, record.marks, record.is_practice)
    return task, Listed(stem, record.student, is_shared, False, "", task.label, weights)


class Keys:
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder, KEYS) if Path(folder, KEYS).is_dir() else Path(folder)
        self.all = read_keys(self.folder)
        if not self.all:
            raise InputError(f"{folder} holds no keys; give --keys the keys folder that `exercise` wrote")
        self._by_name = {normal(key.student.name): key for key in self.all if not key.is_shared}
        self._alike: dict[object, list[Key]] = defaultdict(list)
        for key in self.all:
            self._alike[_outward_form(key.task.axes, key.task.step)].append(key)
        self._weights = {form: np.array([key.weights for key in keys]) for form, keys in self._alike.items()}

    def named(self, name: str) -> Key | None:
        return self._by_name.get(normal(name))

    def classmate_named_on(self, sheet: Sheet, key: Key) -> Key | None:
        """`key` is the one that the sheet matches."""
        named = self.named(sheet.outline.preface.student)
        return None if key.is_shared or named is key else named

    def match(self, name: str, data: bytes) -> tuple[Key, Sheet]:
        """The starting weights decide, since they are what the work was done on. The name only breaks a tie."""
        for sheet in read_sheets(name, data).values():
            if (form := _outward_form(sheet.axes, sheet.step)) not in self._weights:
                continue
            shares = (np.abs(self._weights[form] - weights_on(sheet)) < _SAME_WEIGHT).mean(axis=1)
            if shares.max() < _LEAST_MATCH:
                continue
            best = [self._alike[form][row] for row in np.flatnonzero(shares == shares.max())]
            if (named := self.named(sheet.outline.preface.student)) and named in best:
                return named, sheet
            if len(best) > 1:
                best = [key for key in best if key.is_shared]
            if not best:
                raise InputError(f"{name} has weights that several keys share; restore the name beside Student")
            return best[0], sheet
        raise InputError(f"{name} matches no key in {self.folder}; it belongs to another exercise")


def _outward_form(axes: Axes, step: int) -> object:
    return axes.variant, step, *(len(axes[axis]) for axis in Axis)
