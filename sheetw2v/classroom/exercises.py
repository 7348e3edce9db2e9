"""`exercise`, which makes a hand-out and a key for each student."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike
from sheetw2v.base.saving import Outputs
from sheetw2v.classroom.handout import Request, Sheets
from sheetw2v.classroom.issuing import Exercise, Issue
from sheetw2v.classroom.papers import Papers
from sheetw2v.classroom.roster import Student, read_roster
from sheetw2v.classroom.task import Task, asked_stages, stage_marks
from sheetw2v.classroom.weights import ClassWeights, for_a_calculator
from sheetw2v.engine.lookup import Words
from sheetw2v.engine.settings import Settings
from sheetw2v.errors import InputError
from sheetw2v.grid.theme import Theme, load_theme
from sheetw2v.layout.scene import build_scene
from sheetw2v.layout.workbook import check_size
from sheetw2v.reading.sheets import read_sheets
from sheetw2v.run import Run
from sheetw2v.training import GivenWeights, prepare


class Handouts(list[Path]):
    """The paths of the class's hand-outs. `written` has the hand-outs and keys that this run made."""

    def __init__(self, paths: Iterable[Path], written: Iterable[Path] = ()) -> None:
        super().__init__(paths)
        self.written = list(written)


def exercise(
    text: str,
    folder: PathLike,
    *,
    roster: PathLike | None = None,
    name_column: str | None = None,
    encoding: str = "utf-8",
    name: str = "exercise",
    ask: str | Iterable[str] | None = None,
    marks: str | Mapping[str, float] | None = None,
    self_check: bool = False,
    paper: bool = False,
    step: int | None = None,
    theme: PathLike | None = None,
    force: bool = False,
    inputs: Iterable[PathLike] = (),
    notify: Callable[[str], object] = warnings.warn,
    window: int | None = None,
    vector_size: int | None = None,
    learning_rate: float | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    weights: GivenWeights | None = None,
    weight_range: float | None = None,
    decimals: int | None = None,
    model: str | None = None,
    objective: str | None = None,
    negative: int | None = None,
    min_count: int = Settings.min_count,
    max_vocab: int | None = None,
    tokens: str = Settings.tokens,
    vocabulary: Words | None = None,
    start: int | None = None,
    negatives: Words | None = None,
) -> Handouts:
    """Write folder/handouts/NAME.xlsx and "folder/keys/NAME key.xlsx", and return the hand-outs' paths.

    A second call adds the new students, and leaves everyone else's files as they are.

    Args:
        text: The text itself, not the name of a file.
        folder: Where the two folders go.
        roster: A list of names, or a CSV or workbook with a name column. Each student gets their own weights.
        name_column: The header of the roster's names, or two headers with a comma between them.
        encoding: Of a roster that is text. A byte-order mark overrides it.
        name: Of the one hand-out that there is without a roster.
        ask: The stages to leave empty, as in "h,u". By default, from h to the updated weights.
        marks: What whole stages are worth, as in "h=2,loss=5" or {"h": 2}. Elsewhere a cell is a mark.
        self_check: Show "not done", "right" or "wrong" by each block.
        paper: Also write each hand-out and key as a PDF, to print.
        step: The step to work out. By default the run's first.
        theme: A TOML file that overrides colours, fonts and number formats.
        force: Make every file again, even where a key changes.
        inputs: Files that must never be replaced.
        notify: Is told of each row of the roster that was skipped, and of each student who left or was renamed.

    The other keywords are those of `train`. Unless `weights` are given, `vector_size` is by default 3, `learning_rate`
    0.01, `weight_range` 1 and `decimals` 1.
    """
    settings = Settings.given(
        window=window,
        vector_size=vector_size,
        learning_rate=learning_rate,
        epochs=epochs,
        seed=seed,
        weight_range=weight_range,
        decimals=decimals,
        model=model,
        objective=objective,
        negative=negative,
        min_count=min_count,
        max_vocab=max_vocab,
        tokens=tokens,
        vocabulary=vocabulary,
        start=start,
        negatives=negatives,
    )
    run = prepare(text, for_a_calculator(settings) if weights is None else settings, weights)
    (step,) = run.step_numbers(None if step is None else [step])
    check_size(run.corpus, run.settings, 1, limits.HANDOUT_CELLS)
    asked = asked_stages(ask, run.settings.variant)
    if roster is None and name_column is not None:
        raise InputError("--name-column names a column of the roster; add --roster, or leave it out")
    students, notes = (None, []) if roster is None else read_roster(roster, encoding, name_column)
    request = Request(asked, stage_marks(marks, asked), self_check, students is None, run.first_step)
    issue = Issue(_lay_out(run, step, request, load_theme(theme), paper), Path(folder), students or name, force)
    written = issue.save(Outputs(force, [*inputs, *run.inputs, roster, theme]))
    notes += [f"{key.student.name} has left the roster, and keeps their key" for key in issue.leavers]
    notes += [
        f"{seat.new_name} has the id of {seat.student.name}, and keeps that name's files"
        for seat in issue.seats
        if seat.new_name
    ]
    for note in notes:
        notify(note)
    return Handouts(map(issue.handout_path, issue.seats), written)


def _lay_out(run: Run, step: int, request: Request, theme: Theme, on_paper: bool) -> Exercise:
    weights = ClassWeights(run, step)
    scene = build_scene(run.corpus, weights.recorded_step("", request.is_practice), run.weight_range)
    sheets = Sheets(scene, request, theme)
    # The task is read back from a sample key, so that it compares like for like with those in the folder.
    sample = sheets.key(Student("Sample"), {name: frame.to_numpy() for name, frame in scene.step.frames.items()})
    (sheet,) = read_sheets("the key", sample).values()
    task = Task.from_sheet(sheet, request.marks, request.is_practice)
    return Exercise(task, sheets, Papers(run.corpus, scene.step, task, request, theme), weights, on_paper)
