"""What a folder of keys remembers besides the answers: a record on each key, and a list of the class."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.base.files import read_bytes
from sheetw2v.classroom.roster import Student
from sheetw2v.errors import InputError
from sheetw2v.reading.sheets import Sheet

CLASS_LIST = "class.json"
RECORD_CAPTION = "Record for marking"  # stored keys have it, so it must never change
_FORMAT = 2
_GARBLED = (ValueError, LookupError, TypeError, AttributeError)


class KeyRecord(NamedTuple):
    """It stands at the foot of a key, which can thus be moved or passed on by itself."""

    student: Student
    marks: Mapping[str, float]
    is_practice: bool

    def text(self) -> str:
        return json.dumps(self._asdict() | {"student": asdict(self.student)}, ensure_ascii=False)


class Listed(NamedTuple):
    """A key's entry in the class list, which follows the roster while the key stays untouched."""

    stem: str
    student: Student
    is_shared: bool
    has_left: bool
    checksum: str  # of the key's file, when the next two were taken from it
    task: str  # its label
    weights: Array


def record_on(sheet: Sheet) -> KeyRecord | None:
    """None in format 1."""
    foot = sheet.outline.headings.get("about")
    captions = [cell for cell in sheet.table.find(RECORD_CAPTION) if foot and cell > foot]
    if not captions:
        return None
    try:
        fields = json.loads(sheet.table.text(sheet.table.rest_of_row(captions[0])[0]))
        marks = {name: float(amount) for name, amount in fields["marks"].items()}
        return KeyRecord(_student(fields["student"]), marks, bool(fields["is_practice"]))
    except _GARBLED:
        raise InputError(
            f"{sheet.path}: the text beside {RECORD_CAPTION!r} was changed; "
            "move that key away, and run the same `exercise` again"
        ) from None


def _student(fields: Mapping[str, Any]) -> Student:
    columns = {title: str(value) for title, value in fields["columns"].items()}
    return Student(str(fields["name"]), str(fields["identity"]), columns)


def class_list_bytes(entries: Mapping[str, Listed]) -> bytes:
    """`entries` is by the key's file name. Each gets a line."""
    lines = []
    for file, entry in sorted(entries.items()):
        fields = entry._asdict() | {"student": asdict(entry.student), "weights": entry.weights.tolist()}
        lines.append(f"{json.dumps(file)}: {json.dumps(fields)}")
    return (f'{{"format": {_FORMAT}, "keys": {{\n' + ",\n".join(lines) + "\n}}\n").encode()


def read_class_list(folder: Path) -> dict[str, Listed]:
    path = folder / CLASS_LIST
    if not path.exists():
        return {}
    data = read_bytes(path, limits.UNPACKED_BYTES)
    try:
        return {
            file: Listed(
                **fields | {"student": _student(fields["student"]), "weights": np.array(fields["weights"], dtype=float)}
            )
            for file, fields in json.loads(data)["keys"].items()
        }
    except _GARBLED:
        raise InputError(f"{path} is damaged; delete it, and run `exercise` as before to write it again") from None
