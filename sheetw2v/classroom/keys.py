"""The answer keys of an exercise, and which of them a handed-in sheet belongs to."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.base.files import PathLike
from sheetw2v.classroom.task import asked_stages
from sheetw2v.engine.model import Axis, stages
from sheetw2v.errors import InputError
from sheetw2v.reading.sheets import Sheet, read_sheets

_LEAST_MATCH = 0.6  # of the starting weights; a student may have changed a few, and chance matches one in 18


@dataclass(frozen=True, eq=False)
class Key:
    student: str
    asked: list[str]
    sheet: Sheet


class Keys:
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder, "keys") if Path(folder, "keys").is_dir() else Path(folder)
        self.all = [_read_key(path) for path in sorted(self.folder.glob("*.xlsx")) if not is_litter(path)]
        if not self.all:
            raise InputError(f"{folder} holds no keys; give --keys the keys folder that `exercise` wrote")
        self._groups: dict[object, list[Key]] = {}
        for key in self.all:
            self._groups.setdefault(_kind(key.sheet), []).append(key)
        self._weights = {kind: np.array([_weights(key.sheet) for key in keys]) for kind, keys in self._groups.items()}

    def match(self, path: Path) -> tuple[Key, Sheet]:
        """The starting weights decide, since they are what the work was done on. The name only breaks a tie."""
        for sheet in read_sheets(path).values():
            if (kind := _kind(sheet)) in self._groups:
                shares = (np.abs(self._weights[kind] - _weights(sheet)) < 1e-6).mean(axis=1)
                best = [key for key, share in zip(self._groups[kind], shares, strict=True) if share == shares.max()]
                if shares.max() < _LEAST_MATCH:
                    continue
                for key in best:
                    if len(best) == 1 or key.student == student_named(sheet):
                        return key, sheet
                raise InputError(f"{path} has weights that several keys share; restore the name beside Student")
        raise InputError(f"{path} matches no key in {self.folder}; it belongs to another exercise")


def is_litter(path: Path) -> bool:
    """Lock files and the like, which programs leave beside people's files."""
    return path.name.startswith((".", "~$")) or path.name in ("Thumbs.db", "desktop.ini")


def _read_key(path: Path) -> Key:
    sheet = next(iter(read_sheets(path).values()))
    if not sheet.outline.preface.is_key:
        raise InputError(f"{path} is not an answer key; give --keys a folder that holds only the keys")
    for block in sheet.blocks.values():
        sheet.refuse_faults(block)
    for name in stages(sheet.variant):
        if name not in sheet.homes or np.isnan(sheet.homes[name].values).any():
            raise InputError(f"{path} lacks numbers of {name}; make the key again with `exercise`")
    return Key(student_named(sheet), asked_stages(sheet.outline.preface.asked, sheet.variant), sheet)


def student_named(sheet: Sheet) -> str:
    return sheet.outline.preface.student


def _kind(sheet: Sheet) -> object:
    return sheet.variant, sheet.step, *(len(sheet.axes[axis]) for axis in Axis)


def _weights(sheet: Sheet) -> Array:
    parts = [
        sheet.homes[name].values if name in sheet.homes else np.full(sheet.axes.shape(sheet.stages[name]), np.nan)
        for name in ("W1", "W2")
    ]
    return np.concatenate([part.ravel() for part in parts])
