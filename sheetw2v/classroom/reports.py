"""The sheets of the gradebook and of a student's feedback."""

from collections import Counter
from typing import Any

import numpy as np

from sheetw2v.classroom.scoring import Script
from sheetw2v.classroom.task import DECIMALS
from sheetw2v.compare.annotate import Marks, add_table, annotated, summary_sheet
from sheetw2v.grid.grid import Grid, Highlight

_MEANINGS = {
    "equal": "Right.",
    "follows": "Right given an earlier slip, so it keeps its credit.",
    "different": "Wrong. The right value is in brackets.",
    "missing": "Left blank.",
    "erratum": "A given that was changed. Marking used the one in brackets.",
}
_LISTED_GIVENS = 10


def mistake_text(script: Script) -> str:
    first = script.first_mistake
    if first is None:
        return ""
    diagnosis = next(answer.diagnosis for answer in script.answers if answer.stage == first["stage"])
    return f"{first['stage']} at {first['cell']}" + f" ({diagnosis})" * bool(diagnosis)


def changed_text(script: Script) -> str:
    cells = script.changed_cells
    more = len(cells) - _LISTED_GIVENS
    return ", ".join(cells[:_LISTED_GIVENS]) + (f" and {more} more" if more > 0 else "")


def gradebook(scripts: list[Script], missing: list[str], problems: list[str]) -> list[Grid]:
    earned, possible, slipped = Counter[str](), Counter[str](), Counter[str]()
    for answer in (answer for script in scripts for answer in script.answers):
        earned[answer.stage] += answer.score
        possible[answer.stage] += answer.out_of
        slipped[answer.stage] += bool(answer.lost.any())

    table: list[list[Any]] = [
        ["Student", "Score", "Out of", *possible, "First mistake", "Changed givens", "Remarks", "File"]
    ]
    for script in scripts:
        scores = {answer.stage: answer.score for answer in script.answers}
        remarks = [
            mistake_text(script) or None,
            changed_text(script) or None,
            "; ".join(script.remarks) or None,
            str(script.sheet.path),
        ]
        table.append([script.key.student, script.score, script.out_of, *map(scores.get, possible), *remarks])
    table += [[student, *[None] * (len(table[0]) - 2), "missing"] for student in missing]
    grades = Grid("Grades")
    add_table(grades, 1, table, left=1).highlights.append(Highlight(np.s_[1:, [0, -4, -3, -2, -1]], "left"))

    hardest = Grid("Hardest stages")
    ranking = sorted(possible, key=lambda stage: earned[stage] / possible[stage])
    rows = [
        [stage, earned[stage] / possible[stage], earned[stage], possible[stage], slipped[stage]] for stage in ranking
    ]
    block = add_table(
        hardest, 1, [["Stage", "Share earned", "Marks earned", "Out of", "Students who lost marks"], *rows], left=1
    )
    block.highlights.append(Highlight(np.s_[1:, 1], "percent"))
    return [grades, hardest, summary_sheet("Not marked", problems or ["Every file was marked."], {})]


def feedback(script: Script) -> list[Grid]:
    marks = {}
    for block_id, givens in script.changed_givens.items():
        marks[block_id] = Marks(np.where(np.isnan(givens), "", "erratum"), givens)
    table: list[list[Any]] = [["Stage", "Score", "Out of", "This looks like"]]
    for answer in script.answers:
        block = answer.found.id
        others = marks.get(block, Marks(np.array(""), np.array(np.nan)))
        roles = np.select(
            [answer.carried, answer.credit, answer.lost & np.isnan(answer.found.values), answer.lost],
            ["follows", "equal", "missing", "different"],
            others.roles,
        )
        marks[block] = Marks(roles, np.where(answer.lost | answer.carried, answer.right_values, others.beside))
        table.append([answer.stage, answer.score, answer.out_of, answer.diagnosis or None])
    lines = [f"{script.key.student}: {script.score} of {script.out_of}."]
    if script.first_mistake:
        lines.append(f"First mistake: {mistake_text(script)}.")
    if script.changed_cells:
        lines.append(f"Changed givens: {changed_text(script)}.")
    return [summary_sheet("Feedback", lines, _MEANINGS, table), annotated(script.sheet, marks, DECIMALS, "worked")]
