"""Making and marking a class, beside the first release, which is taken from the repository's history."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from timing import PEAK, SENTENCE, best, row, zipf_text

RELEASE = "cd82444"
ROOT = Path(__file__).resolve().parent.parent
# Each key is handed in as a finished sheet.
COMMANDS = [
    ["-m", "sheetw2v", "exercise", "text.txt", "--roster", "class.txt", "-o", "week"],
    ["-m", "sheetw2v", "mark", "week/keys", "--keys", "week/keys", "-o", "week/grades.xlsx"],
]
SCRIPT = """import sheetw2v
sheetw2v.exercise(open("text.txt").read(), "week", roster="class.txt")
sheetw2v.mark("week/keys", "week/keys").to_excel("week/grades.xlsx")"""


def released() -> Path:
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "sheetw2v", "templates"])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall("released")
    return Path("released").resolve()


def prepare(text: str, students: int) -> None:
    Path("text.txt").write_text(text)
    Path("class.txt").write_text("\n".join(f"Student {number}" for number in range(students)))


def run(source: Path, lines: list[list[str]]) -> bytes:
    """Starts from an empty folder, and gives the last line's output."""
    shutil.rmtree("week", ignore_errors=True)
    environment = os.environ | {"PYTHONPATH": str(source)}
    return [subprocess.check_output([sys.executable, *line], env=environment) for line in lines][-1]


def classroom() -> None:
    sources = ROOT, released()
    for job, text, students, lines in (
        ("Command: make and mark 200, ten words", SENTENCE, 200, COMMANDS),
        ("`exercise`, `mark` and `to_excel`, 200, ten words", SENTENCE, 200, [["-c", SCRIPT]]),
        ("Command: make and mark 20, 300 words", zipf_text(450, 300), 20, COMMANDS),
    ):
        prepare(text, students)
        ours, theirs = best(*(lambda source=source, lines=lines: run(source, lines) for source in sources), rounds=2)
        row(job, ours, RELEASE, theirs)

    for source, name in zip(sources, ("now", RELEASE), strict=True):
        peaks = []
        for students in (10, 40):
            prepare(zipf_text(450, 300), students)
            peaks.append(int(run(source, [COMMANDS[0], ["-c", PEAK, sys.executable, *COMMANDS[1]]])) / 1000)
        print(f"| Marking's memory for each student, 300 words, {name} | {(peaks[1] - peaks[0]) / 30:.2f} MB | | | |")
