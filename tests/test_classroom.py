"""Exercises and marking, with a student who works from the hand-out's own numbers."""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strict_package import check_package
from support import SENTENCE, STORY, VARIANTS, cells, corpora, edit, every_variant, recalculated, under, write_rows

from sheetw2v import exercise, mark
from sheetw2v.reading.sheets import read_sheets


def shaded(handout):
    sheet = openpyxl.load_workbook(handout).worksheets[0]
    return {c.coordinate for row in sheet for c in row if c.value is None and c.fill.fgColor.rgb == "FFFFF2CC"}


def key_of(handout):
    return handout.parent.parent / "keys" / handout.name


def solve(handout, change=lambda stage, value, done: value):
    """Work a hand-out by the textbook, rounding each stage to four decimals. `change` makes the mistakes."""
    (sheet,) = read_sheets(handout).values()
    done = {stage: found.values for stage, found in sheet.homes.items()}
    truth = done["context" if sheet.variant.model == "skipgram" else "target"]
    answers, empty = {}, shaded(handout)

    def write(stage, value):
        done[stage] = change(stage, np.reshape(value, done[stage].shape), done).round(4)
        found = sheet.homes[stage]
        answers.update({found.address(*at): done[stage][at] for at in np.ndindex(found.values.shape)})
        return done[stage]

    w_t, W1, W2, rate = done["w_t"].round(4), done["W1"], done["W2"], done["learning_rate"]
    h = write("h", W1.T @ w_t)
    if sheet.variant.objective == "softmax":
        u = write("u", W2.T @ h)
        y = write("y_pred", np.exp(u) / np.exp(u).sum())
        EI = write("EI", write("diffs", y - truth).sum(axis=1))
        write("loss", -(truth * np.log(y)).sum())
    else:
        picks, labels = done["picks"][:, 0].astype(int), done["labels"]
        y = write("y_pred", 1 / (1 + np.exp(-write("u", W2[:, picks].T @ h))))
        EI = write("EI", np.bincount(picks, write("diffs", y - labels)[:, 0], W2.shape[1]))
        write("loss", -np.log(np.where(labels, y, 1 - y)).sum())
    write("W2_new", W2 - rate * write("dW2", h @ EI.T))
    write("W1_new", W1 - rate * write("dW1", w_t @ write("EH", W2 @ EI).T))
    return {address: float(answers[address]) for address in empty}


def marked(handout, answers):
    (result,) = mark(edit(handout, "anything.xlsx", answers), key_of(handout).parent).results
    return result


@given(text=corpora, variant=st.sampled_from(VARIANTS), step=st.integers(1, 5), seed=st.integers(0, 99))
def test_honest_work_gets_full_marks(text, variant, step, seed):
    (handout,) = exercise(text, "week", step=step, seed=seed, **variant)
    result = marked(handout, answers := solve(handout))
    assert (result["score"], result["out_of"], result["first_mistake"]) == (len(answers), len(answers), None)
    assert not result["changed_givens"]


@given(
    variant=st.sampled_from(VARIANTS),
    slipped=st.sampled_from(["h", "u", "y_pred", "diffs", "loss", "EH"]),
    carry=st.booleans(),
)
def test_one_slip_costs_one_mark(variant, slipped, carry):
    (handout,) = exercise(STORY, "week", step=3, **variant)
    honest = solve(handout)
    answers = solve(
        handout,
        lambda stage, value, _: value + 0.02 * (stage == slipped) * (np.arange(value.size) == 0).reshape(value.shape),
    )
    cell = next(iter(read_sheets(handout).values())).homes[slipped].address(0, 0)
    result = marked(handout, answers if carry else honest | {cell: answers[cell]})
    assert result["score"] == result["out_of"] - 1 and result["first_mistake"] == {"stage": slipped, "cell": cell}


@pytest.mark.parametrize(
    ("options", "stage", "mistake", "name"),
    [
        ({}, "diffs", lambda value, done: -value, "a flipped sign"),
        ({}, "W1_new", lambda value, done: 2 * done["W1"] - value, "a flipped sign"),
        ({}, "EI", lambda value, done: value - done["y_pred"], "a missing factor C"),
        ({"model": "cbow"}, "dW1", lambda value, done: 2 * value, "a missing factor C"),
        ({}, "EH", lambda value, done: done["W2_new"] @ done["EI"], "the updated W2"),
        (
            {"objective": "negative"},
            "W2_new",
            lambda value, done: done["W2"] - done["dW2"],
            "the learning rate left out",
        ),
    ],
)
def test_classic_mistakes_are_named_and_cost_only_their_stage(options, stage, mistake, name):
    (handout,) = exercise(SENTENCE, "week", **options)
    full = marked(handout, solve(handout))["stages"]
    result = marked(handout, solve(handout, lambda at, value, done: mistake(value, done) if at == stage else value))
    assert list(result["classic_mistakes"]) == [stage] and result["classic_mistakes"][stage].startswith(name)
    assert [at for at in full if result["stages"][at] < full[at]] == [stage]


def test_blanks_and_the_zeros_that_follow_earn_nothing():
    (handout,) = exercise(SENTENCE, "week")
    assert marked(handout, {})["score"] == marked(handout, dict.fromkeys(shaded(handout), 0))["score"] == 0
    with np.errstate(all="ignore"):
        copied = solve(handout, lambda stage, value, done: done[stage[:2]] if "new" in stage else np.zeros(value.shape))
    assert marked(handout, copied)["score"] == 0


@every_variant
@pytest.mark.parametrize("filler", [0, 0.0001, 1])
def test_one_number_typed_everywhere_earns_nothing(variant, filler):
    (handout,) = exercise(SENTENCE, "week", **variant)
    (sheet,) = read_sheets(handout).values()
    copied, h = {}, {sheet.homes["h"].address(row, 0): filler for row in range(3)}
    for name in ("W1", "W2"):
        old, new = sheet.homes[name].values, sheet.homes[f"{name}_new"]
        copied |= {new.address(*at): old[at] for at in np.ndindex(old.shape)}
    for answers in (dict.fromkeys(shaded(handout), filler) | copied, h | copied):
        result = marked(handout, answers)
        assert result["score"] <= 3 and not result["classic_mistakes"]  # an update can be too small to show


def test_a_copier_does_not_displace_the_owner_nor_a_draft_the_finished_work(tmp_path):
    Path("class.txt").write_text("Ann\nBo")
    ann, bo = exercise(SENTENCE, "week", roster="class.txt")
    copy = edit(bo, "1.xlsx", solve(bo) | {under(bo, "Student", 0, 3): "Ann"})
    marking = mark([copy, ann, edit(bo, "2.xlsx", solve(bo)), edit(ann, "3.xlsx", solve(ann))], "week")
    assert [(result["file"], result["score"]) for result in marking.results] == [("3.xlsx", 112), ("2.xlsx", 112)]
    assert mark(copy, "week").results[0]["remarks"] == ["the sheet bears the name 'Ann'"]


def test_a_class_that_shares_given_weights_is_told_apart_by_name(book):
    Path("class.txt").write_text("Ann\nBo")
    handouts = exercise(SENTENCE, "week", roster="class.txt", weights=book, vector_size=10)
    assert [result["student"] for result in mark(handouts[1], "week").results] == ["Bo"]


def test_namesakes_are_told_apart_by_any_id_that_they_have():
    rows = [["Name", "ID", "Email"], ["Ann", "-", "a@x"], ["Ann", "-", "b@x"], ["Bo", "n/a"], ["Bo", "n/a"]]
    assert list(weights_by_name(write_rows("a.tsv", rows), "a")) == ["Ann (a@x)", "Ann (b@x)", "Bo", "Bo (2)"]


def test_a_changed_given_is_reported_and_marking_uses_the_keys():
    (handout,) = exercise(SENTENCE, "week")
    weight = under(handout, "Weight 1 - W1")
    result = marked(handout, solve(edit(handout, Path("easier.xlsx"), {weight: 1})) | {weight: 1})
    assert result["changed_givens"] == [weight]
    assert result["score"] == result["out_of"] - 2  # h and the updated weight come straight from it


@every_variant
@pytest.mark.parametrize("ask", [None, "u,dw2"])
def test_a_handout_holds_no_answer(tmp_path, variant, ask):
    (handout,) = exercise(STORY, tmp_path / "week", ask=ask, step=2, **variant)
    check_package(handout)
    key, empty = cells(key_of(handout)), shaded(handout)
    (sheet,) = read_sheets(handout).values()
    shown = ["W1", "W2", "w_t", "powered", "powered_sum", "noise", "learning_rate", *["h"] * bool(ask)]
    givens = {abs(v) for found in sheet.blocks.values() if found.stage in shown for v in found.values.flat}
    assert len({abs(key["Step 2", address]) for address in empty} - givens) > 5
    for view in (cells(handout), cells(recalculated(handout))):
        assert {abs(value) for value in view.values() if not isinstance(value, str) and value % 1} <= givens
    assert not any("." in value for value in cells(handout, formulas=True).values() if str(value).startswith("=I"))
    assert [name for name in ZipFile(handout).namelist() if "sheets/" in name or "chart" in name] == [
        "xl/worksheets/sheet1.xml"
    ]


def test_the_defaults_suit_a_calculator_and_spare_the_copying():
    (handout,) = exercise(SENTENCE, "week")
    weights = next(iter(read_sheets(handout).values())).homes["W1"].values
    assert weights.shape == (9, 3) and (weights == weights.round(1)).all()
    wanted = {
        "h": 3,
        "u": 9,
        "y_pred": 9,
        "diffs": 18,
        "EI": 9,
        "loss": 1,
        "dW2": 27,
        "EH": 3,
        "dW1": 3,
        "W1_new": 3,
        "W2_new": 27,
    }
    assert marked(handout, solve(handout))["stages"] == wanted
    assert any("Keep 4 decimals" in str(value) for value in cells(handout).values())


def test_stages_between_the_asked_ones_do_not_cost_honest_marks():
    (handout,) = exercise(STORY, "week", ask="h,EI,W1_new", model="cbow", step=2)
    assert marked(handout, solve(handout))["first_mistake"] is None


@every_variant
def test_the_self_check_is_live(office, tmp_path, variant):
    (handout,) = exercise(SENTENCE, tmp_path / "week", self_check=True, **variant)
    check_package(handout)

    def statuses(path):
        return [value for value in cells(path).values() if value in ("not done", "right", "wrong")]

    answers = solve(handout)
    wrong = answers | {under(handout, "Loss"): answers[under(handout, "Loss")] + 0.1}
    assert statuses(handout) == statuses(recalculated(handout)) == ["not done"] * 11
    assert statuses(recalculated(handout, answers)) == ["right"] * 11
    assert sorted(statuses(*office.convert([edit(handout, tmp_path / "tried.xlsx", wrong)]))) == ["right"] * 10 + [
        "wrong"
    ]


def test_a_self_check_stores_what_it_would_compute(tmp_path):
    (handout,) = exercise(SENTENCE, tmp_path / "week", ask="y_pred", self_check=True)
    assert cells(recalculated(handout)).keys() - cells(handout).keys() <= {
        at for at, value in cells(recalculated(handout)).items() if value == ""
    }


def test_the_keys_may_be_the_current_folder(monkeypatch):
    (handout,) = exercise(SENTENCE, Path("week").resolve())
    monkeypatch.chdir("week/keys")
    assert [result["out_of"] for result in mark(handout, ".").results] == [112]


def weights_by_name(roster, folder):
    return {
        path.stem: next(iter(read_sheets(path).values())).homes["W1"].values.tolist()
        for path in exercise(SENTENCE, folder, roster=roster)
    }


def test_each_student_has_weights_that_no_newcomer_changes():
    names = ["José Ñandú", "a/b", "=1+1", "Lee, Ann", "Lee, Ann", "CON"]
    Path("few.txt").write_text("\n".join(names), "utf-8")
    Path("more.txt").write_text("\n".join(["New", *names]), "utf-8")
    few, more = weights_by_name("few.txt", "few"), weights_by_name("more.txt", "more")
    assert list(few) == ["José Ñandú", "a_b", "=1+1", "Lee, Ann", "Lee, Ann (2)", "_CON"]
    assert few.items() <= more.items() and len(set(map(str, more.values()))) == 7
    assert {result["student"] for result in mark("few/handouts", "few/keys").results} == {*names, "Lee, Ann (2)"}


def test_course_system_exports_give_the_same_class():
    wanted = weights_by_name(write_rows("a.csv", [["Name", "ID"], ["Ann Lee", "07"], ["Bo Ray", "8"]], ","), "a")
    rows = [["Class list"], [], ["First name", "SURNAME", "ID number"], ["Bo", "Ray", 8], [], ["Ann", "Lee", 7]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("b.xlsx")
    numbered = [["ID", "Name", "Role"], [7, "Ann Lee", "Student"], [8, "Bo Ray", "Student"], [8, "Bo Ray", "Tutor"]]
    canvas = [["Student", "ID"], ["    Points Possible", ""], ["Ann Lee", "7"], ["Bo Ray", "8"]]
    for roster in (
        "b.xlsx",
        write_rows("c.csv", rows, ";", "utf-8-sig"),
        write_rows("d.csv", canvas, ","),
        write_rows("e.tsv", numbered),
    ):
        assert weights_by_name(roster, Path(roster).stem) == wanted


@pytest.mark.parametrize(
    ("roster", "options", "message"),
    [
        ("", "", "lists 0 students"),
        ("1,Ann,x\n2,Bo,y", "", "headed Name"),
        ("Name,ID,Group\n,7,a", "", "row 2 has an id and no name"),
        ("Ann", "--ask W1", "choose from"),
        ("Ann Lee,Student,a\nBo Ray,Student,b", "", "headed Name"),
        ("Ann", "--vector-size 1000", "cells and the limit"),
    ],
)
def test_bad_exercise_input_is_refused(refusal, corpus, roster, options, message):
    Path("class.csv").write_text(roster)
    assert message in refusal("exercise", corpus, "--roster", "class.csv", *options.split())
    assert not Path("outputs").exists()


def test_marking_a_class(command, office, corpus, tmp_path):
    Path("class.txt").write_text("Ann\nBo\n=Cy\nDi")
    command("exercise", corpus, "--roster", "class.txt", "-o", "week")
    ann, bo, cy = (tmp_path / "week" / "handouts" / f"{name}.xlsx" for name in ("Ann", "Bo", "=Cy"))
    # Ann uses formulas, but types the two stages whose formulas in the key need the optional working.
    in_key = {address: value for (_, address), value in cells(key_of(ann), formulas=True).items()}
    formulas = {
        at: typed if "/" in in_key[at] or "LN" in in_key[at] else in_key[at] for at, typed in solve(ann).items()
    }
    flipped = solve(bo, lambda stage, value, _: -value if stage == "EH" else value)
    (inbox := tmp_path / "inbox").mkdir()
    shutil.move(*office.convert([edit(ann, tmp_path / "1.xlsx", formulas)]), inbox)
    shutil.move(*office.convert([edit(bo, tmp_path / "2.xlsx", flipped)], "ods"), inbox)
    shutil.copy(cy, inbox / "3.xlsx")
    shutil.copy(cy, inbox / "4.xlsx")
    (inbox / "5.xlsx").write_text("junk")
    shutil.copy(*exercise(SENTENCE, "other"), inbox / "6.xlsx")

    results = json.loads(command("mark", inbox, "--keys", "week/keys", "--json", "-o", "grades.xlsx"))
    assert {result["student"]: result["score"] for result in results} == {"Ann": 112, "Bo": 109, "=Cy": 0}
    grades = openpyxl.load_workbook("grades.xlsx")
    rows = {row[0]: row for row in grades["Grades"].values}
    assert (
        rows["Bo"][rows["Student"].index("EH")] == 0
        and "flipped sign" in rows["Bo"][-4]
        and rows["Di"][-1] == "missing"
    )
    assert grades["Hardest stages"]["A2"].value == "EH"
    problems = [row[1] for row in grades["Not marked"].iter_rows(min_row=2, values_only=True)]
    assert all(part in line for part, line in zip(("second file", "damaged", "no key"), problems, strict=True))
    for path in (Path("grades.xlsx"), *Path("grades-feedback").iterdir()):
        check_package(path)
    feedback = openpyxl.load_workbook("grades-feedback/Bo.xlsx")
    assert feedback["Step 1"][under(bo, "np.dot(W2, EI)")].fill.fgColor.rgb == "FFEA9999"
    assert "a flipped sign" in feedback["Feedback"]["B3"].value


def test_marking_needs_real_keys(refusal):
    exercise(SENTENCE, "week")
    assert "not an answer key" in refusal("mark", "week/handouts", "--keys", "week/handouts")
    assert "holds no keys" in refusal("mark", "week/handouts", "--keys", "nowhere")
