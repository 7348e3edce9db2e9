"""Times every feature beside its baseline and prints a Markdown table: python benchmarks/run.py [GROUP...]"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import openpyxl
from baselines import ReadyMade
from checking import checking, own_work
from classroom import classroom
from learning import training
from lesson import papers, slides
from page import page
from timing import PEAK, SENTENCE, best, command, python, row, zipf_text

import sheetw2v


def start_up() -> None:
    Path("small.txt").write_text(SENTENCE)
    jobs = {
        "workbook": "small.txt",
        "ten chained steps": "small.txt --step 1-10 -o chain.xlsx",
        "workbook and vectors": "small.txt -o with.xlsx --vectors vectors.txt",
        "diff": "diff outputs/small.xlsx",
        "exercise": "exercise small.txt -o one --force",
        "mark": "mark one/handouts --keys one/keys",
    }
    floor, *times = best(python("-c", "import numpy, pandas, openpyxl"), *map(command, jobs.values()), rounds=7)
    for job, seconds in zip(jobs, times, strict=True):
        row(f"Command, ten words: {job}", seconds, "importing numpy, pandas, openpyxl", floor)


def workbooks() -> None:
    cases = [(SENTENCE, 10, 1), (zipf_text(3000, 1000), 10, 1), (zipf_text(200, 40), 20, range(1, 19))]
    for text, size, steps in cases:
        run = sheetw2v.train(text, vector_size=size, epochs=None if text == SENTENCE else 1)
        run.to_excel("a.xlsx", steps)
        shutil.copy("a.xlsx", "b.xlsx")
        ready = ReadyMade("a.xlsx")
        scale = f"{ready.cell_count:,} cells"
        if steps != 1:
            scale += f", {len(steps)} steps"
        ours, theirs = best(
            lambda run=run, steps=steps: run.to_excel("a.xlsx", steps),
            lambda ready=ready: ready.write("theirs.xlsx"),
            rounds=15 if text == SENTENCE else 3,
        )
        row(f"`to_excel`, {scale}", ours, "XlsxWriter", theirs)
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
        row(job, seconds, "the 30,000 words" if shortest else "", shortest)
        shortest = shortest or seconds


GROUPS = (start_up, training, workbooks, long_texts, slides, page, checking, own_work, classroom, papers)

if __name__ == "__main__":
    groups = {group.__name__: group for group in GROUPS}
    if unknown := set(sys.argv[1:]) - groups.keys():
        sys.exit(f"no group {unknown.pop()}; choose from {', '.join(groups)}")
    os.environ["PYTHONPATH"] = str(Path(sheetw2v.__file__).parent.parent)
    print("| job | time | baseline | its time | time / baseline |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in sys.argv[1:] or groups:
            groups[name]()
