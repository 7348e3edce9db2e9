"""Makes a hand-out and a key for each student."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike
from sheetw2v.base.saving import WORKBOOK, Outputs
from sheetw2v.classroom.handout import handout, key
from sheetw2v.classroom.roster import Student, file_names, read_roster
from sheetw2v.classroom.task import asked_stages
from sheetw2v.engine.progress import advance
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.training import Trainer
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout.scene import Scene, build_scene
from sheetw2v.layout.workbook import check_size
from sheetw2v.run import Run
from sheetw2v.training import GivenWeights, prepare
from sheetw2v.writers.xlsx import workbook_bytes

VECTOR_SIZE = 3
_TENTHS = np.setdiff1d(np.arange(-9, 10), 0) / 10  # a zero would make whole rows of answers free


def exercise(
    text: str,
    folder: PathLike,
    *,
    roster: PathLike | None = None,
    name: str = "exercise",
    ask: str | Iterable[str] | None = None,
    self_check: bool = False,
    step: int = 1,
    theme: PathLike | None = None,
    force: bool = False,
    inputs: Iterable[PathLike] = (),
    window: int = Settings.window,
    vector_size: int = VECTOR_SIZE,
    learning_rate: float = Settings.learning_rate,
    epochs: int | None = None,
    seed: int | None = None,
    weights: GivenWeights | None = None,
    model: str = Settings.model,
    objective: str = Settings.objective,
    negative: int | None = None,
    min_count: int = Settings.min_count,
    max_vocab: int | None = None,
    tokens: str = Settings.tokens,
) -> list[Path]:
    """Write folder/handouts/NAME.xlsx and folder/keys/NAME.xlsx, and return the hand-outs' paths.

    Args:
        text: The text itself, not the name of a file.
        folder: Where the two folders go.
        roster: A list of names, or a CSV or workbook with a name column. Each student gets their own weights.
        name: Of the one hand-out that there is without a roster.
        ask: The stages to leave empty, as in "h,u". By default, from h to the updated weights.
        self_check: Show "not done", "right" or "wrong" by each block.
        step: The step to work out.
        theme: A TOML file that overrides colours, fonts and number formats.
        force: Replace files that anything else wrote or saved again.
        inputs: Files that must never be replaced.

    The other keywords are those of `train`.
    """
    settings = Settings(
        window=window,
        vector_size=vector_size,
        learning_rate=learning_rate,
        epochs=epochs,
        seed=seed,
        model=model,
        objective=objective,
        negative=negative,
        min_count=min_count,
        max_vocab=max_vocab,
        tokens=tokens,
    )
    run = prepare(text, settings, weights)
    (step,) = run.step_numbers([step])
    check_size(run.corpus, settings, 1, limits.HANDOUT_CELLS)
    asked, look = asked_stages(ask, settings.variant), load_theme(theme)
    students = [Student(name, "")] if roster is None else read_roster(roster)
    paths = [
        (Path(folder, "handouts", file), Path(folder, "keys", file)) for file in file_names(s.name for s in students)
    ]
    outputs = Outputs(force, [*inputs, *run.inputs, roster, theme])
    for path in (path for pair in paths for path in pair):
        outputs.reserve(path, WORKBOOK)

    def files() -> Iterator[tuple[Path, bytes]]:
        for student, (handout_path, key_path) in zip(students, paths, strict=True):
            scene = _scene(run, step, student)
            yield handout_path, workbook_bytes(handout(scene, student.name, asked, self_check), look)
            yield key_path, workbook_bytes(key(scene, student.name, asked), look)

    outputs.save(files())
    return [handout_path for handout_path, _ in paths]


def _scene(run: Run, step: int, student: Student) -> Scene:
    seeded = not run.given_weights
    W1, W2 = run.starting_weights
    if seeded:
        settings = run.settings
        recipe = "\n".join(
            map(
                str, (student.identity, settings.seed or 0, settings.model, settings.objective, step, *run.corpus.words)
            )
        )
        rng = np.random.default_rng(int.from_bytes(hashlib.sha256(recipe.encode()).digest()))
        W1, W2 = rng.choice(_TENTHS, W1.shape), rng.choice(_TENTHS, W2.shape)
    trainer = Trainer(run.corpus, run.settings, (W1, W2))
    advance(trainer, step - 1)
    # The key must start from the very numbers that the student sees.
    W1, W2 = (matrix.round(1 if seeded else 3) for matrix in trainer.weights)
    trainer.load((W1, W2))
    return build_scene(run.corpus, trainer.record(), run.weight_range)
