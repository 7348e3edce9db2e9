"""`diff` on saved arrays, and on sheets that have none of our captions."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from layouts import scattered
from learner import problem_of, take_step
from strict_package import check_package
from support import SENTENCE, every_variant, original_rows, recalculated, write_rows

from sheetw2v import diff, train
from sheetw2v.reading.sheets import read_sheets


def learners(fault="", decimals=15, model="skipgram", objective="softmax", number=3, **options):
    """Writes walkthrough.xlsx, and gives a learner's stages for its step."""
    run = train(SENTENCE, model=model, objective=objective, vector_size=4, epochs=1)
    run.to_excel("walkthrough.xlsx", number)
    problem = problem_of(run.step(number), SENTENCE, 2, 0.01, model, objective)
    stages = {"W1": problem.W1, "W2": problem.W2} | take_step(problem, fault, **options)
    return {name: np.round(value, decimals) for name, value in stages.items()}


def first_of(result):
    return result.first_difference["stage"], result.first_difference["cell"], result.first_difference["verdict"]


@every_variant
def test_saved_arrays_get_the_checks_report(variant):
    np.savez("right.npz", **learners(**variant, dtype=np.float32), notes=np.zeros(2))
    result = diff("right.npz", "walkthrough.xlsx")
    assert result.agree and result.not_compared == ["notes (only in right.npz)"]
    wrong = learners("updated W2", **variant)
    np.savez_compressed("wrong.npz", W1_new=wrong["W1_new"], W2_new=wrong["W2_new"].T)
    result, turned = diff("wrong.npz", "walkthrough.xlsx"), diff("walkthrough.xlsx", "wrong.npz")
    assert not result.agree and result.cause == turned.cause and "the updated W2" in result.cause
    assert result.first_difference["cell"] == turned.first_difference["other_cell"]
    sheet = openpyxl.load_workbook("walkthrough.xlsx", data_only=True).worksheets[0]
    assert sheet[result.first_difference["other_cell"]].value == result.first_difference["other_value"]


def test_the_command_reports_on_arrays(command):
    stages = learners("no C")
    np.savez("mine.npz", **stages | {"dW2": np.full((4, 9), np.nan)})
    printed = command("diff", "mine.npz", "walkthrough.xlsx", "-o", "coloured.xlsx", status=1)
    assert "step 3, EI for 'natural': EI[0] is" in printed and "The cause is a missing factor C" in printed
    check_package("coloured.xlsx")
    report = json.loads(command("diff", "mine.npz", "walkthrough.xlsx", "--json", status=1), parse_constant=pytest.fail)
    assert report["cause"].startswith("a missing factor C")


def test_arrays_find_their_step_and_agree_with_the_original():
    run = train(SENTENCE, epochs=1)
    run.to_excel("chain.xlsx", range(1, 5))
    np.savez("third.npz", **run.step(3))  # with the text's own stages, which are objects
    assert "agree with step 3" in str(diff("third.npz", "chain.xlsx"))
    np.savez("flipped.npz", W1_new=run.step(3)["W1"] + 0.01 * run.step(3)["dW1"])
    assert diff("flipped.npz", "chain.xlsx").first_difference["step"] == 3
    np.savez("first.npz", **run.step(1))
    assert diff("first.npz").agree and "Derek Chia's original" in str(diff("third.npz"))


def test_right_arrays_do_not_agree_with_a_walkthrough_that_was_typed_over(book):
    np.savez("mine.npz", **train(SENTENCE, epochs=1).step(1))
    address = read_sheets(book)[1].homes["u"].address(2, 0)
    result = diff("mine.npz", recalculated(book, {address: 0.5}))
    assert not result.agree and result.first_difference["other_cell"] == address


class Trap:
    def __reduce__(self):
        return Path("unpickled").touch, ()


def test_nothing_is_unpickled_and_bad_arrays_name_their_cause(refusal, book):
    np.savez("objects.npz", h=np.array([Trap()]))
    assert "h in objects.npz is not an array of plain numbers" in refusal("diff", "objects.npz", book)
    Path("pickle.npz").write_bytes(pickle.dumps(Trap()))
    assert "is not an .npz file" in refusal("diff", "pickle.npz", book)
    assert not Path("unpickled").exists()
    np.save("one.npy", np.zeros(10))
    np.savez("unnamed.npz", np.zeros(10))
    np.savez("short.npz", h=np.zeros(3))
    np.savez("words.npz", h=["a"])
    for name, message in [
        ("one.npy", "np.savez"),
        ("unnamed.npz", "share no stage"),
        ("short.npz", "short.npz: h has shape (3,)"),
        ("words.npz", "must hold real numbers"),
    ]:
        assert message in refusal("diff", name, book)
    assert "--weights short.npz" in refusal("diff", "short.npz", "words.npz")


@every_variant
def test_stages_are_found_on_any_tab_either_way_round(variant):
    for seed, (decimals, spacing) in enumerate([(15, 1), (3, 2)]):
        stages = learners(decimals=decimals, **variant)
        address = scattered("mine.xlsx", stages.items(), seed, spacing=spacing, clutter=500)
        result = diff("mine.xlsx", "walkthrough.xlsx")
        assert result.agree, result
        corners = {entry["stage"]: entry["cells"].partition(":")[0] for entry in result.found}
        assert all(corners[name] == address(name, 0) for name in ("W1", "W2", "u", "y_pred", "dW2", "dW1", "W2_new"))
        assert "w_t" in result.not_compared[0] and str(result).endswith("Every stage that was found agrees.")


@every_variant
def test_a_sheet_with_every_stage_of_a_tiny_step_agrees(variant):
    run = train("a b c a c", vector_size=3, epochs=1, **variant)
    run.to_excel("walkthrough.xlsx", 2)
    scattered("mine.xlsx", [(name, frame) for name, frame in run.step(2).items() if name not in ("corpus", "windows")])
    assert diff("mine.xlsx", "walkthrough.xlsx").agree


@pytest.mark.parametrize("name", ["W1", "h", "W2", "u", "y_pred", "EI", "dW2", "EH", "dW1", "W1_new", "W2_new"])
def test_a_look_alike_never_stands_in_for_a_stage_that_is_wrong_or_absent(name):
    stages = learners(decimals=4)
    hot = np.eye(9)[[0, 1, 3, 4]]
    others = [("diff", stages["y_pred"] - row) for row in hot] + [("W1", stages["W1"]), ("y_pred", stages["y_pred"])]
    cell = (2, 1)[: stages[name].ndim]
    wrong = stages[name].copy()
    wrong[cell] += 0.25
    address = scattered("mine.xlsx", [*others, *(stages | {name: wrong}).items()], seed=len(name))
    result = diff("mine.xlsx", "walkthrough.xlsx")
    assert first_of(result) == (name, address(name, *cell), "different") and result.counts["different"] == 1

    scattered("mine.xlsx", [block for block in [*others, *stages.items()] if block[0] != name])
    result = diff("mine.xlsx", "walkthrough.xlsx")
    assert first_of(result) == (name, None, "missing") and not result.counts["different"]
    assert f"{name}, which is at" in str(result) and "agree" not in str(result)


@pytest.mark.parametrize(
    ("fault", "stage", "cause"),
    [
        ("no C", "EI", "a missing factor C"),
        ("update sign", "W1_new", "a flipped sign"),
        ("updated W2", "EH", "the updated W2"),
        ("target", "h", "the wrong word as target"),
        ("mean", "EI", "another convention"),
    ],
)
def test_a_stage_that_is_wrong_throughout_is_found_by_its_mistake(fault, stage, cause):
    address = scattered("mine.xlsx", learners(fault, decimals=5).items())
    result = diff("mine.xlsx", "walkthrough.xlsx")
    assert first_of(result)[0] == stage and result.cause.startswith(cause) and not result.counts["missing"]
    assert {entry["stage"]: entry["cells"] for entry in result.found}["dW2"].startswith(address("dW2", 0))


def test_a_slip_that_is_carried_on_is_the_only_different_cell(command):
    def slip(value):
        if np.shape(value) == (9,) and abs(np.sum(value)) < 1e-9:  # EI alone adds up to zero
            value[4] += 0.3
        return value

    address = scattered("mine.xlsx", learners(keep=slip).items())
    result = diff("walkthrough.xlsx", "mine.xlsx")
    assert result.first_difference["other_cell"] == address("EI", 4) and result.first_difference["word"] == "machine"
    assert result.counts["different"] == 1 and set(result.cells["stage"]) == {
        "EI",
        "dW2",
        "EH",
        "dW1",
        "W1_new",
        "W2_new",
    }

    command("diff", "mine.xlsx", "walkthrough.xlsx", "-o", "coloured.xlsx", status=1)
    check_package("coloured.xlsx")
    tab, cell = address("EI", 4).replace("'", "").split("!")
    sheet = next(sheet for sheet in openpyxl.load_workbook("coloured.xlsx") if sheet.title.endswith(tab))
    assert re.fullmatch(r"\S+ \(\S+\)", sheet[cell].value)


def test_work_on_paper_blank_zeros_and_an_emptied_cell():
    stages = learners(keep=lambda value: np.round(value, 3), decimals=3, number=1)
    stages["dW1"][stages["dW1"] == 0] = np.nan
    scattered("mine.xlsx", stages.items())
    assert diff("mine.xlsx", "walkthrough.xlsx").agree
    stages["dW2"][1, 1] = np.nan
    address = scattered("mine.xlsx", stages.items())
    assert first_of(diff("mine.xlsx", "walkthrough.xlsx")) == ("dW2", address("dW2", 1, 1), "missing")


def test_the_original_without_its_words_is_read_by_its_numbers_and_its_mistake_found(book):
    rows = [[cell if re.fullmatch(r"-?[\d.]+", cell) else "" for cell in ["", *row[1:]]] for row in original_rows()[3:]]
    result = diff(write_rows("numbers.csv", rows, ","), book)
    assert first_of(result) == ("dW2", "W160", "different") and result.counts["different"] == 1
    assert {"stage": "u", "step": 1, "cells": "O74:O82"} in result.found and not result.counts["missing"]


def test_empty_rows_and_columns_through_a_block_change_nothing():
    stages = learners(decimals=4)
    stages["W2"][3, 7] += 0.25
    rows = [[*line[:2], "", "", "", *line[2:]] for block in stages.values() for line in np.atleast_2d(block).tolist()]
    for row in (12, 3, 3):
        rows.insert(row, ["a note"])
    result = diff(write_rows("mine.csv", rows, ","), "walkthrough.xlsx")
    assert first_of(result) == ("W2", "K16", "different") and result.counts["different"] == 1
    assert not result.counts["missing"]


def test_each_step_that_a_sheet_shows_is_compared():
    run = train(SENTENCE, vector_size=3, epochs=1)
    run.to_excel("chain.xlsx", range(1, 4))
    names = ["W1", "h", "W2", "u", "y_pred", "EI", "dW2", "EH", "dW1", "W1_new", "W2_new"]
    blocks = [(name, run.step(number)[name].to_numpy().copy()) for number in (1, 2) for name in names]
    scattered("mine.xlsx", blocks)
    result = diff("mine.xlsx", "chain.xlsx")
    assert result.agree and "step 3 (only in chain.xlsx)" in result.not_compared
    blocks[-6][1][3] += 0.1
    address = scattered("mine.xlsx", blocks)
    assert first_of(diff("mine.xlsx", "chain.xlsx")) == ("EI", address("EI", 3), "different")


def test_a_sheet_without_the_weights_is_told_how_to_make_a_walkthrough(refusal, book):
    scattered("other.xlsx", [], clutter=20_000)
    assert "--weights weights.npz --vocabulary words.txt" in refusal("diff", "other.xlsx", book)
    scattered("part.xlsx", [("u", train(SENTENCE, epochs=1).step(1)["u"])])
    result = diff("part.xlsx", book)
    assert not result.agree and "--weights weights.npz" in result.notes[-1]
    formulas = openpyxl.Workbook()
    formulas.active["A1"] = "=1+1"
    formulas.save("formulas.xlsx")
    assert "no stored value" in refusal("diff", "formulas.xlsx", book)
