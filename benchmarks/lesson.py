"""Times slides and exam papers: python benchmarks/lesson.py"""

import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
from timing import SENTENCE, best, command, python, row, zipf_text

import sheetw2v
from sheetw2v.figures.paper import Exam
from sheetw2v.grid.theme import load_theme
from sheetw2v.writers.paper import paper_bytes

FORMATS = ("pdf", "pptx")


def slides() -> None:
    Path("small.txt").write_text(SENTENCE)
    jobs = {f"lesson.{suffix}": f"small.txt -o lesson.{suffix}" for suffix in FORMATS}
    jobs |= {f"ten steps as .{suffix}": f"small.txt --step 1-10 -o ten.{suffix}" for suffix in FORMATS}
    floor, *times = best(python("-c", "import numpy, pandas, openpyxl"), *map(command, jobs.values()), rounds=5)
    for job, seconds in zip(jobs, times, strict=True):
        row(f"Command, ten words: {job}", seconds, "importing numpy, pandas, openpyxl", floor)

    Path("long.txt").write_text(zipf_text(30_000, 2500))
    options = "long.txt --epochs 1 --vector-size 50 --objective negative"
    lines = [f"{options} -o long.{suffix}" for suffix in FORMATS]
    training = (
        "import sheetw2v; sheetw2v.train(open('long.txt').read(), epochs=1, vector_size=50, objective='negative')"
    )
    floor, *times = best(python("-c", training), *map(command, lines), rounds=2)
    for suffix, seconds in zip(FORMATS, times, strict=True):
        row(f"Command, 2,500 distinct words: lesson.{suffix}", seconds, "training alone", floor)

    small, large = sheetw2v.train(SENTENCE), sheetw2v.train(zipf_text(3000, 2500), vector_size=50, epochs=1)
    for suffix in FORMATS:
        theirs, ours = best(*(lambda run=run, name=f"api.{suffix}": run.file_bytes(name) for run in (small, large)))
        row(f"run.to_{suffix}, 2,500 distinct words", ours, "the same for ten words", theirs)


def papers(students: int = 20) -> None:
    runs = [sheetw2v.train("The cat sat on the mat.", vector_size=3, epochs=1, seed=seed) for seed in range(students)]
    steps, theme = [run.record(1) for run in runs], load_theme()
    asked = ("h", "u", "y_pred", "diffs", "EI", "loss", "dW2", "EH", "dW1", "W1_new", "W2_new")
    cells = {name: np.ones(steps[0].frames[name].shape, dtype=bool) for name in asked}
    exam = Exam(runs[0].corpus, cells, dict.fromkeys(asked, 1))
    (seconds,) = best(
        lambda: [paper_bytes(exam, step, "Ann Lee", theme, key=key) for step in steps for key in (False, True)]
    )
    row("An exam paper and its key, for each student", seconds / students)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        slides()
        papers()
