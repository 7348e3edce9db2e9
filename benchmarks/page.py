"""Times the page and the notebook views: python benchmarks/page.py"""

import tempfile
from contextlib import chdir
from pathlib import Path

from timing import SENTENCE, best, command, python, row, zipf_text

import sheetw2v


def page() -> None:
    Path("small.txt").write_text(SENTENCE)
    jobs = {"lesson.html": "small.txt -o lesson.html", "ten steps as .html": "small.txt --step 1-10 -o ten.html"}
    floor, *times = best(python("-c", "import numpy, pandas, openpyxl"), *map(command, jobs.values()), rounds=5)
    for job, seconds in zip(jobs, times, strict=True):
        row(f"Command, ten words: {job}", seconds, "importing numpy, pandas, openpyxl", floor)

    Path("long.txt").write_text(zipf_text(30_000, 2500))
    lines = [f"long.txt --epochs 1 --objective negative -o long.{suffix}" for suffix in ("html", "xlsx")]
    ours, theirs = best(*map(command, lines), rounds=2)
    row("Command, 2,500 distinct words: lesson.html", ours, "the workbook", theirs)

    small = sheetw2v.train(SENTENCE)
    editable, large = (sheetw2v.train(zipf_text(3000, words), epochs=1) for words in (1200, 2500))
    jobs = {
        "run.to_html, 1,200 distinct words, editable": lambda: editable.to_html("editable.html"),
        "run.to_html, 2,500 distinct words": lambda: large.to_html("large.html"),
        "A step in a notebook, ten words": lambda: small.step(1)._repr_html_(),
        "A run in a notebook, ten words": small._repr_html_,
        "step.figure, ten words": lambda: small.step(1).figure("u").save("u.svg"),
    }
    floor, *times = best(lambda: small.to_html("small.html"), *jobs.values())
    for job, seconds in zip(jobs, times, strict=True):
        row(job, seconds, "run.to_html, ten words", floor)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        page()
