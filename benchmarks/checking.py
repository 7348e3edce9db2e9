"""`check`, and `diff` on arrays and on other layouts."""

import numpy as np
import openpyxl
from timing import SENTENCE, best, command, row, zipf_text

import sheetw2v

MAIN = ["W1", "h", "W2", "u", "y_pred", "EI", "dW2", "EH", "dW1", "W1_new", "W2_new"]


def checking() -> None:
    """Numbers that no cause reproduces are the slowest, since every mistake is tried."""
    for text in (SENTENCE, zipf_text(6000, 2500)):
        for variant in ({}, {"objective": "negative"}, {"model": "cbow", "objective": "hierarchical"}):
            run = sheetw2v.train(text, epochs=1, **variant)
            step = run.step(3)
            right = {name: step[name].to_numpy() for name in MAIN}
            rate = run.settings.learning_rate
            cases = {
                "all stages right": right,
                "a flipped update": {f"{W}_new": right[W] + rate * right[f"d{W}"] for W in ("W1", "W2")},
                "no known cause": {f"{W}_new": right[W] - 1.3 * rate * right[f"d{W}"] for W in ("W1", "W2")},
            }
            workbook, *times = best(
                lambda run=run: run.to_excel("step.xlsx", 3),
                *(lambda step=step, stages=stages: step.check(**stages) for stages in cases.values()),
                rounds=5,
            )
            scale = f"{len(right['W1']):,} words, {' '.join(variant.values()) or 'softmax'}"
            for case, seconds in zip(cases, times, strict=True):
                row(f"`check`, {scale}: {case}", seconds, "`to_excel`", workbook)


def in_another_layout(path: str, step: sheetw2v.Step, other_numbers: int) -> None:
    """A tab for each stage, to five decimals, with one wrong cell in EI; and a tab of other numbers."""
    book = openpyxl.Workbook(write_only=True)
    blocks = {name: step[name].to_numpy().round(5) for name in MAIN}
    blocks["EI"][2] += 0.1
    blocks["other"] = np.random.default_rng(0).uniform(-1, 1, (other_numbers // 50, 50)).round(3)
    for name, block in blocks.items():
        sheet = book.create_sheet(f"my {name}")
        for line in (block.T if name.endswith("2") else block).tolist():
            sheet.append(line)
    book.save(path)


def own_work() -> None:
    for text, others in ((SENTENCE, (0, 50_000, 500_000)), (zipf_text(3000, 1200), (0,))):
        run = sheetw2v.train(text, epochs=1)
        run.to_excel("step.xlsx")
        words = f"{len(run.vectors):,} words"
        np.savez("mine.npz", **{name: run.step(1)[name] for name in MAIN})
        ours, theirs = best(lambda: sheetw2v.diff("mine.npz", "step.xlsx"), lambda: openpyxl.load_workbook("step.xlsx"))
        row(f"`diff` of an .npz, {words}", ours, "openpyxl loading the workbook", theirs)
        for other_numbers in others:
            in_another_layout("mine.xlsx", run.step(1), other_numbers)
            assert sheetw2v.diff("mine.xlsx", "step.xlsx").first_difference["cell"] == "'my EI'!A3"
            ours, theirs = best(
                lambda: sheetw2v.diff("mine.xlsx", "step.xlsx"),
                lambda: [openpyxl.load_workbook(name) for name in ("mine.xlsx", "step.xlsx")],
            )
            among = f", among {other_numbers:,} other numbers" if other_numbers else ""
            row(f"`diff` of another layout, {words}{among}", ours, "openpyxl loading both", theirs)
        row(f"Command: diff of an .npz, {words}", *best(command("diff mine.npz step.xlsx")))
