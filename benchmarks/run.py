"""Times every feature beside its baseline and prints a Markdown table: python benchmarks/run.py [GROUP...]"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
import openpyxl
from baselines import ReadyMade, dense_loop
from timing import PEAK, SENTENCE, best, command, python, row, zipf_text

import sheetw2v


def start_up() -> None:
    Path("small.txt").write_text(SENTENCE)
    jobs = {
        "workbook": "small.txt",
        "ten chained steps": "small.txt --step 1-10 -o chain.xlsx",
        "page and vectors": "small.txt -o page.html --vectors vectors.txt",
        "diff": "diff outputs/small.xlsx",
        "exercise": "exercise small.txt -o one",
        "mark": "mark one/handouts --keys one/keys",
    }
    floor, *times = best(python("-c", "import numpy, pandas, openpyxl"), *map(command, jobs.values()), rounds=7)
    for job, seconds in zip(jobs, times, strict=True):
        row(f"Command, ten words: {job}", seconds, "importing numpy, pandas, openpyxl", floor)


def seconds_a_step(text: str, **options) -> float:
    """Preparing the text is left out, by timing a second epoch."""
    once, twice = best(*(lambda n=n: sheetw2v.train(text, epochs=n, **options) for n in (1, 2)), rounds=5)
    return (twice - once) / len(text.split())


def training() -> None:
    for text, size, epochs in ((SENTENCE, 10, 200), (zipf_text(3000, 2500), 50, 1)):
        run = sheetw2v.train(text, vector_size=size, epochs=epochs)
        windows = [run.corpus.target_and_context(number) for number in range(len(run.corpus.windows))] * epochs
        np.testing.assert_allclose(dense_loop(windows, *run.starting_weights), run.vectors, atol=1e-8)
        ours, theirs = best(
            lambda text=text, size=size, epochs=epochs: sheetw2v.train(text, vector_size=size, epochs=epochs),
            lambda windows=windows, run=run: dense_loop(windows, *run.starting_weights),
        )
        job = f"Softmax step, {len(run.vectors):,} words, size {size}"
        row(job, ours / len(windows), "dense numpy loop", theirs / len(windows))
    for objective in ("negative", "hierarchical"):
        few, many = (seconds_a_step(zipf_text(9000, n), objective=objective, vector_size=50) for n in (500, 5000))
        row(f"{objective.capitalize()} step, 5,000 words, size 50", many, "the same at 500 words", few)


def workbooks() -> None:
    cases = [(SENTENCE, 10, 1), (zipf_text(3000, 1200), 10, 1), (zipf_text(200, 40), 20, range(1, 21))]
    for text, size, steps in cases:
        run = sheetw2v.train(text, vector_size=size, epochs=1)
        run.to_excel("a.xlsx", steps)
        shutil.copy("a.xlsx", "b.xlsx")
        ready = ReadyMade("a.xlsx")
        scale = f"{ready.cell_count:,} cells" + ", 20 steps" * (steps != 1)
        ours, theirs, page = best(
            lambda run=run, steps=steps: run.to_excel("a.xlsx", steps),
            lambda ready=ready: ready.write("theirs.xlsx"),
            lambda run=run, steps=steps: run.to_html("a.html", steps),
        )
        row(f"`to_excel`, {scale}", ours, "XlsxWriter", theirs)
        row(f"`to_html`, {scale}", page)
        del ready
        ours, whole, theirs = best(
            lambda: sheetw2v.diff("a.xlsx", "b.xlsx"),
            command("diff a.xlsx b.xlsx"),
            lambda: [openpyxl.load_workbook(name) for name in ("a.xlsx", "b.xlsx")],
        )
        row(f"`diff`, {scale}", ours, "openpyxl loading both", theirs)
        if text != SENTENCE:
            row(f"Command: diff, {scale}", whole, "openpyxl loading both", theirs)


def long_texts() -> None:
    shortest = 0.0
    for length, distinct in ((30_000, 2500), (300_000, 2500), (300_000, 7000)):
        Path("long.txt").write_text(zipf_text(length, distinct))
        start = time.perf_counter()
        kilobytes = subprocess.check_output([sys.executable, "-c", PEAK, sys.executable, "-m", "sheetw2v", "long.txt"])
        seconds = time.perf_counter() - start
        job = f"Command, {length:,} words ({distinct:,} distinct), peak {int(kilobytes) // 1000} MB"
        row(job, seconds, "the 30,000 words" * bool(shortest), shortest)
        shortest = shortest or seconds


def classroom() -> None:
    Path("small.txt").write_text(SENTENCE)
    Path("class.txt").write_text("\n".join(f"Student {number}" for number in range(200)))
    jobs = {
        "Command: make 200 hand-outs and keys": command("exercise small.txt --roster class.txt -o week"),
        "Command: mark 200, with feedback": command("mark week/keys --keys week/keys"),
        "`exercise`, 200 students": lambda: sheetw2v.exercise(SENTENCE, "week", roster="class.txt"),
        "`mark` and `to_excel`, 200 students": lambda: sheetw2v.mark("week/keys", "week/keys").to_excel("grades.xlsx"),
    }
    for job, seconds in zip(jobs, best(*jobs.values(), rounds=1), strict=True):
        row(job, seconds)


if __name__ == "__main__":
    groups = {group.__name__: group for group in (start_up, training, workbooks, long_texts, classroom)}
    if unknown := set(sys.argv[1:]) - groups.keys():
        sys.exit(f"no group {unknown.pop()}; choose from {', '.join(groups)}")
    os.environ["PYTHONPATH"] = str(Path(sheetw2v.__file__).parent.parent)
    print("| job | time | baseline | its time | time / baseline |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in sys.argv[1:] or groups:
            groups[name]()
