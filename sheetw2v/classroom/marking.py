"""Marks a class, and writes the gradebook and each student's feedback."""

from collections.abc import Iterable, Iterator
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

from sheetw2v.base.files import PathLike
from sheetw2v.base.saving import WORKBOOK, Outputs
from sheetw2v.classroom.keys import Key, Keys, is_litter, student_named
from sheetw2v.classroom.reports import changed_text, feedback, gradebook, mistake_text
from sheetw2v.classroom.scoring import Script, score
from sheetw2v.errors import InputError
from sheetw2v.grid.theme import load_theme
from sheetw2v.writers.xlsx import workbook_bytes


class Marking:
    """The outcome of `mark`. Print it for a summary.

    `results` is what `--json` prints, `missing` names who handed in nothing that could be marked,
    and `problems` says why each other file was left out.
    """

    def __init__(self, files: Iterable[PathLike], keys: PathLike, skip: Iterable[Path] = ()) -> None:
        self._keys = Keys(keys)
        self._files = _gather(files, [self._keys.folder, self._keys.folder / ".." / "handouts", *skip])
        handed_in: dict[Key, list[Script]] = {}
        problems: dict[PathLike, str] = {}
        for path in self._files:
            try:
                script = score(*self._keys.match(path))
                handed_in.setdefault(script.key, []).append(script)
            except InputError as error:
                problems[path] = str(error)
        self._scripts = [_choose(handed_in[key], problems) for key in self._keys.all if key in handed_in]
        self.problems = [problems[path] for path in self._files if path in problems]
        self.missing = [key.student for key in self._keys.all if key not in handed_in]

    @property
    def results(self) -> list[dict[str, Any]]:
        return [
            {
                "student": script.key.student,
                "score": script.score,
                "out_of": script.out_of,
                "first_mistake": script.first_mistake,
                "stages": {answer.stage: answer.score for answer in script.answers},
                "classic_mistakes": {answer.stage: answer.diagnosis for answer in script.answers if answer.diagnosis},
                "changed_givens": script.changed_cells,
                "remarks": script.remarks,
                "file": str(script.sheet.path),
            }
            for script in self._scripts
        ]

    def __str__(self) -> str:
        lines = [
            f"{script.key.student}: {script.score} of {script.out_of}"
            + f"; first mistake {mistake_text(script)}" * bool(script.first_mistake)
            + f"; changed the givens at {changed_text(script)}" * bool(script.changed_cells)
            + "".join(f"; {remark}" for remark in script.remarks)
            for script in self._scripts
        ]
        return "\n".join([*lines, *self.left_out])

    __repr__ = __str__

    @property
    def left_out(self) -> list[str]:
        missing = [f"Missing: {'; '.join(self.missing)}"] if self.missing else []
        return [*missing, *(f"Not marked: {problem}" for problem in self.problems)]

    def to_excel(self, path: PathLike, *, force: bool = False) -> None:
        """Write the gradebook, and beside it a folder with a feedback copy for each student."""
        copies = {feedback_folder(path) / Path(script.key.sheet.path).name: script for script in self._scripts}
        outputs = Outputs(force, [*self._files, *(key.sheet.path for key in self._keys.all)])
        for target in (Path(path), *copies):
            outputs.reserve(target, WORKBOOK)
        theme = load_theme()

        def files() -> Iterator[tuple[Path, bytes]]:
            yield Path(path), workbook_bytes(gradebook(self._scripts, self.missing, self.problems), theme)
            for target, script in copies.items():
                yield target, workbook_bytes(feedback(script), theme)

        outputs.save(files())


def mark(files: PathLike | Iterable[PathLike], keys: PathLike) -> Marking:
    """Mark files, or all files in folders, against a folder of keys: `mark("handed-in", "week3/keys").results`.

    Args:
        files: The students' files, or folders that hold them.
        keys: The folder of keys that `exercise` wrote.
    """
    return Marking([files] if isinstance(files, str | OsPath) else files, keys)


def feedback_folder(gradebook_path: PathLike) -> Path:
    path = Path(gradebook_path)
    return path.parent / f"{path.stem}-feedback"


def _choose(scripts: list[Script], problems: dict[PathLike, str]) -> Script:
    """Of the files with one student's weights: one that bears their name, then the fullest, then the first."""
    student = scripts[0].key.student
    chosen = max(scripts, key=lambda script: (student_named(script.sheet) == student, script.attempted))
    for script in scripts:
        if script is not chosen:
            problems[script.sheet.path] = (
                f"{script.sheet.path} is a second file from {student}; {chosen.sheet.path} was marked"
            )
            chosen.remarks.append(f"{script.sheet.path} has the same weights")
    if (named := student_named(chosen.sheet)) != student:
        chosen.remarks.append(f"the sheet bears the name {named!r}")
    if chosen.sheet.outline.preface.is_key:
        chosen.remarks.append("the sheet is the answer key")
    return chosen


def _gather(sources: Iterable[PathLike], skip: list[Path]) -> list[Path]:
    """A folder's search passes over our own keys, hand-outs and reports, unless it starts among them."""
    files: dict[Path, Path] = {}
    for source in map(Path, sources):
        if not source.exists():
            raise InputError(f"cannot read {source}: no such file or folder; check the path")
        skipped = [path.resolve() for path in skip if not source.resolve().is_relative_to(path.resolve())]
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if path.is_file() and not is_litter(path) and not any(map(path.resolve().is_relative_to, skipped)):
                files.setdefault(path.resolve(), path)
    if not files:
        raise InputError("there are no files to mark; name the students' files or the folder that holds them")
    return list(files.values())
