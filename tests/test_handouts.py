"""What a hand-out, its key and its self-check hold."""

import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from lesson_support import pdf_pages
from strict_package import check_package
from students import CAT, cells_of, cut, key_of, make_class, marked, shaded, sheet_of, snapshot, solve, weights_of
from support import ROOT, SENTENCE, STORY, cells, edit, every_variant, recalculated

from sheetw2v import exercise, train
from sheetw2v.classroom.handout import Request, Sheets
from sheetw2v.classroom.roster import Student
from sheetw2v.classroom.task import asked_stages
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout.scene import build_scene
from sheetw2v.reading.sheets import read_sheets


@every_variant
@pytest.mark.parametrize("ask", [None, "u,dw2"])
def test_a_handout_holds_no_answer(tmp_path, variant, ask):
    (handout,) = make_class(["Di"], STORY, tmp_path / "week", ask=ask, step=2, **variant)
    check_package(handout)
    key, empty = cells(key_of(handout)), shaded(handout)
    assert empty == set(solve(handout) if ask is None else cells_of(handout, "u", "dW2"))
    shown = ["W1", "W2", "w_t", "powered", "powered_sum", "noise", "learning_rate", *["h"] * bool(ask)]
    blocks = sheet_of(handout).blocks.values()
    givens = {abs(value) for found in blocks if found.stage in shown for value in found.values.flat}
    assert len({abs(key["Step 2", address]) for address in empty} - givens) > 5
    for view in (cells(handout), cells(recalculated(handout))):
        assert {abs(value) for value in view.values() if not isinstance(value, str) and value % 1} <= givens
    assert not any("." in value for value in cells(handout, formulas=True).values() if str(value).startswith("=I"))
    parts = [name for name in ZipFile(handout).namelist() if "sheets/" in name or "chart" in name]
    assert parts == ["xl/worksheets/sheet1.xml"]


@every_variant
@pytest.mark.parametrize("is_practice", [False, True])
def test_a_students_files_keep_nothing_of_those_made_before(variant, is_practice):
    def files(*runs):
        """The last run's, from a layout that was made with the first."""
        steps = [run.record(2) for run in runs]
        request = Request(asked_stages("y_pred,EH", steps[0].variant), {}, is_practice, False, 1)
        sheets = Sheets(build_scene(runs[0].corpus, steps[0], "given"), request, load_theme())
        for run, step in zip(runs, steps, strict=True):
            student = Student("<Di> _x000D_" if run is own else "Ed")
            values = {name: frame.to_numpy() for name, frame in step.frames.items()}
            made = sheets.handout(student, values), sheets.key(student, values)
        return made

    own = train(CAT, vector_size=3, epochs=1, **variant)
    other = train(CAT, epochs=1, weights=[-0.9 * W for W in own.starting_weights], **variant)
    assert files(other, own) == (alone := files(own))
    assert {sheet.outline.preface.student for data in alone for sheet in read_sheets("", data).values()} == {
        "<Di> _x000D_"
    }


@every_variant
def test_a_keys_formulas_give_its_stored_values(tmp_path, variant):
    key = key_of(make_class(["Di"], folder=tmp_path / "week", step=2, **variant)[0])
    check_package(key)
    assert cells(recalculated(key)) == pytest.approx(cells(key))


def test_the_defaults_suit_a_calculator_and_spare_the_copying():
    (handout,) = exercise(SENTENCE, "week")
    weights = sheet_of(handout).homes["W1"].values
    assert weights.shape == (9, 3) and (weights == weights.round(1)).all() and weights.all()
    assert list(marked(handout, solve(handout))["stages"].values()) == [3, 9, 9, 18, 9, 1, 27, 3, 3, 3, 27]
    assert any("Keep 4 decimals" in str(value) for value in cells(handout).values())


def test_weights_are_those_of_format_1():
    (shared,) = exercise("b a c a", "shared")
    (di,) = make_class(["Name,ID", "Di,07"], "b a c a", vector_size=2)
    assert weights_of(shared) == weights_of(ROOT / "tests/stored/1/keys/student.xlsx")
    assert weights_of(di) == weights_of(ROOT / "tests/stored/classes/1/keys/Di.xlsx")


def test_the_starting_options_reach_the_handout(command, corpus):
    Path("words.txt").write_text("\n".join(sorted({*SENTENCE.split(), "zebra"})))
    options = "--weight-range 3 --decimals 0 --vocabulary words.txt --start 2 --model cbow --objective negative"
    command("exercise", corpus, "-o", "week", *options.split(), "--negatives", "zebra,is")
    sheet = sheet_of(handout := Path("week/handouts/corpus.xlsx"))
    assert sheet.step == 2 and set(sheet.homes["W1"].values.flat) == {-2, -1, 1, 2}
    assert sheet.frames["W1"].index[0] == "and" and sheet.frames["u"].index.tolist() == ["language", "zebra", "is"]
    assert marked(handout, solve(handout))["percent"] == 100


def test_a_sheet_given_as_weights_is_continued_at_its_own_step():
    run = train(CAT, vector_size=2, learning_rate=0.5, model="cbow", epochs=1)
    run.to_excel("lecture.xlsx", 2)
    sheet = sheet_of(*exercise(CAT, "week", weights="lecture.xlsx"))
    assert (sheet.step, sheet.variant.model, sheet.homes["learning_rate"].values.item()) == (2, "cbow", 0.5)
    assert sheet.homes["W1"].values == pytest.approx(run.step(2)["W1"].round(3).to_numpy())


def test_practice_does_not_give_away_the_assessed_sheet():
    (assessed,), (practice,) = make_class(["Di"]), make_class(["Di"], folder="practice", self_check=True)
    assert np.mean(np.equal(weights_of(assessed)[1], weights_of(practice)[1])) < 0.3


def printed(path):
    return " ".join(word for _, _, words in pdf_pages(path.read_bytes()) for word, _ in words).replace("−", "-")


@every_variant
def test_a_paper_has_the_numbers_and_marks_of_its_workbook(variant):
    _, handout = make_class(["Di", "Ed"], paper=True, marks="loss=5", **variant)
    paper, key = printed(handout.with_suffix(".pdf")), printed(key_of(handout).with_suffix(".pdf"))
    answers = solve(handout, carry=False)
    assert "Name: Ed" in paper and f"Total: {len(answers) + 4} marks" in paper
    on_paper, in_key = ({float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)} for text in (paper, key))
    assert set(answers.values()) <= in_key and set(weights_of(handout)[0][1]) <= on_paper
    assert on_paper.isdisjoint(answers[cell] for cell in cells_of(handout, "y_pred", "loss"))


def test_papers_are_added_to_a_folder_and_never_left_stale(command, corpus):
    def run(*options):
        return command("exercise", corpus, "--ask", "h,u", "-o", "week", *options)

    run()
    workbooks = snapshot("week")
    assert "Wrote 2 PDFs" in run("--paper") and workbooks.items() <= snapshot("week").items()
    before = printed(paper := Path("week/keys/corpus key.pdf"))
    assert "Wrote" not in run("--paper") and "corpus" not in before
    run("--seed", 1, "--force")
    assert printed(paper) != before


def statuses(path):
    return [value for value in cells(path).values() if value in ("not done", "right", "wrong")]


@every_variant
def test_the_self_check_allows_rounding_and_little_more(tmp_path, variant):
    (handout,) = exercise(CAT, tmp_path / "week", self_check=True, **variant)
    check_package(handout)
    answers = solve(handout)
    assert statuses(handout) == ["not done"] * 11
    assert statuses(recalculated(handout, solve(handout, keep=cut(4)))) == ["right"] * 11
    # No other stage is worked from these three.
    errors = {cells_of(handout, "W1_new")[0]: 0.0004, cells_of(handout, "W2_new")[0]: -0.0004}
    errors[cells_of(handout, "loss")[0]] = 0.01
    wrong = answers | {address: round(answers[address] + error, 4) for address, error in errors.items()}
    assert sorted(statuses(recalculated(handout, wrong))) == ["right"] * 8 + ["wrong"] * 3


def test_the_self_check_is_live_in_libreoffice(office, tmp_path):
    (handout,) = exercise(CAT, tmp_path / "week", self_check=True, objective="negative")
    answers, (loss,) = solve(handout), cells_of(handout, "loss")
    tried = edit(handout, tmp_path / "tried.xlsx", answers | {loss: answers[loss] + 0.1})
    assert sorted(statuses(*office.convert([tried]))) == ["right"] * 10 + ["wrong"]


def test_a_self_check_stores_what_it_would_compute(tmp_path):
    (handout,) = exercise(SENTENCE, tmp_path / "week", ask="y_pred", self_check=True)
    computed = cells(recalculated(handout))
    assert {at: value for at, value in computed.items() if value != ""} == pytest.approx(
        {at: value for at, value in cells(handout).items() if value != ""}
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--ask W1", "choose from"),
        ("--vector-size 1000", "cells and the limit"),
        ("--decimals 4", "lower --decimals"),
        ("--decimals 0", "too few different weights"),
        ("--start 3 --step 2", "step 2"),
        ("--marks W1=2", "choose from the asked stages"),
        ("--ask h --marks loss=2", "choose from the asked stages, h"),
        ("--marks h", "as in h=2"),
        ("--marks h=-1", "as in h=2"),
        ("--marks h=nan", "as in h=2"),
        ("--marks h=1,H=2", "twice"),
        ("--ask h --marks h=0", "nothing to earn"),
    ],
)
def test_bad_options_are_refused(refusal, corpus, options, message):
    assert message in refusal("exercise", corpus, *options.split())
    assert not Path("outputs").exists()
