"""A simulated student, who works a hand-out by the textbook from its own numbers."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import openpyxl
from support import write_rows

from sheetw2v import exercise, mark
from sheetw2v.reading.sheets import read_sheets

CAT = "The cat sat on the mat."


def rounded(decimals):
    return lambda value: np.round(value, decimals)


def cut(decimals):
    return lambda value: np.trunc(np.round(value * 10**decimals, 6)) / 10**decimals


FOUR = rounded(4)


def make_class(names, text=CAT, folder="week", **options):
    Path("class.txt").write_text("\n".join(names), "utf-8")
    return exercise(text, folder, roster="class.txt", **options)


@lru_cache(maxsize=64)
def _sheet(data):
    (sheet,) = read_sheets("sheet.xlsx", data).values()
    return sheet


def sheet_of(path):
    return _sheet(Path(path).read_bytes())


def key_of(handout):
    return handout.parent.parent / "keys" / f"{handout.stem} key.xlsx"


def weights_of(path):
    return [sheet_of(path).homes[name].values.tolist() for name in ("W1", "W2")]


def shaded(handout):
    sheet = openpyxl.load_workbook(handout).worksheets[0]
    return {c.coordinate for row in sheet for c in row if c.value is None and c.fill.fgColor.rgb == "FFFFF2CC"}


def cells_of(handout, *stages):
    """The empty cells of these stages, in order."""
    blocks = [sheet_of(handout).homes[stage] for stage in stages]
    return [block.address(*at) for block in blocks for at in np.argwhere(np.isnan(block.values))]


def name_cell(handout):
    (caption,) = sheet_of(handout).table.find("Student")
    return caption._replace(column=caption.column + 3).address


def solve(handout, change=lambda stage, value, done: value, keep=FOUR, carry=True):
    """The answers by address. `change` makes the mistakes, and `keep` rounds.

    Without `carry`, the student rounds only what they write down.
    """
    sheet = sheet_of(handout)
    done = {stage: found.values for stage, found in sheet.homes.items()}
    truth = done["context" if sheet.variant.model == "skipgram" else "target"]
    answers = {}
    working = keep if carry else lambda value: value

    def write(stage, value):
        value = change(stage, np.reshape(value, done[stage].shape), done)
        found, done[stage] = sheet.homes[stage], working(value)
        answers.update({found.address(*at): float(keep(value[at])) for at in np.ndindex(value.shape)})
        return done[stage]

    w_t, W1, W2, rate = working(done["w_t"]), done["W1"], done["W2"], done["learning_rate"]
    h = write("h", W1.T @ w_t)
    if sheet.variant.objective == "softmax":
        powers = working(np.exp(write("u", W2.T @ h)))
        y = write("y_pred", powers / powers.sum())
        EI = write("EI", write("diffs", y - truth).sum(axis=1))
        write("loss", working(-np.log(y[truth.argmax(axis=0)])).sum())
    else:
        picks, labels = done["picks"][:, 0].astype(int), done["labels"]
        y = write("y_pred", 1 / (1 + np.exp(-write("u", W2[:, picks].T @ h))))
        EI = write("EI", np.bincount(picks, write("diffs", y - labels)[:, 0], W2.shape[1]))
        write("loss", working(-np.log(np.where(labels, y, 1 - y))).sum())
    write("W2_new", W2 - rate * write("dW2", h @ EI.T))
    write("W1_new", W1 - rate * write("dW1", w_t @ write("EH", W2 @ EI).T))
    return {address: answers[address] for address in cells_of(handout, *sheet.outline.preface.asked.split(", "))}


def slip(stage, size=0.02):
    """A `change` that adds to a stage's first cell."""

    def change(at, value, done):
        return value + size * (at == stage) * (np.arange(value.size) == 0).reshape(value.shape)

    return change


def old_weights(handout):
    """The updated weights, copied from the old."""
    homes = sheet_of(handout).homes
    pairs = [(homes[name].values, homes[f"{name}_new"]) for name in ("W1", "W2")]
    return {new.address(*at): old[tuple(at)] for old, new in pairs for at in np.argwhere(np.isnan(new.values))}


def hand_in(handout, answers, path="work.tsv"):
    """Types into a hand-out, and saves it as text, which is many times quicker than as a workbook."""
    rows = sheet_of(handout).table.text_rows()
    for address, value in answers.items():
        row, column = openpyxl.utils.coordinate_to_tuple(address)
        rows.setdefault(row, {})[column] = str(value)
    lines = [rows.get(number, {}) for number in range(1, max(rows) + 1)]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return Path(write_rows(path, [[line.get(c, "") for c in range(1, max(line, default=0) + 1)] for line in lines]))


def marked(handout, answers):
    (result,) = mark(hand_in(handout, answers), handout.parent.parent).results
    return result


def snapshot(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def grades(path="grades.xlsx"):
    """A gradebook's rows by student."""
    header, *rows = openpyxl.load_workbook(path)["Grades"].values
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}
