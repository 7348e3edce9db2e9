"""The rules of docs/marking.md one by one, and then whole simulated classes."""

from itertools import count

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from students import (
    CAT,
    cells_of,
    cut,
    grades,
    hand_in,
    make_class,
    marked,
    old_weights,
    rounded,
    sheet_of,
    slip,
    solve,
)
from support import ROOT, SENTENCE, VARIANTS, cells, corpora, every_variant

from sheetw2v import exercise, mark
from sheetw2v.classroom import rules

_folders = (f"week{number}" for number in count())


@pytest.fixture
def handout():
    return make_class(["Di"])[0]


def lost(result):
    return result["out_of"] - result["score"]


def test_every_rule_is_in_the_manual_and_has_a_test():
    manual = (ROOT / "docs" / "marking.md").read_text("utf-8").lower().replace("'", "")
    for rule in (*rules.EARNING, *rules.BARRING):
        assert f"| {rule.__name__.replace('_', ' ')} |" in manual and f"test_rule_{rule.__name__}" in globals()


def test_rule_right(handout):
    answers, cell = solve(handout, keep=rounded(9)), cells_of(handout, "W2_new")[0]
    true = answers[cell]
    for keep in (rounded(3), cut(3), rounded(4), cut(4)):
        assert lost(marked(handout, answers | {cell: keep(true)})) == 0
    for wrong in (true + 0.0002, true - 0.0002, round(true, 3) + 0.002, round(true, 3) - 0.002, round(true, 2)):
        assert lost(marked(handout, answers | {cell: wrong})) == 1


def test_rule_follows(handout):
    answers = solve(handout, slip("h"))
    result = marked(handout, answers)
    assert lost(result) == 1 and result["first_mistake"] == {"stage": "h", "cell": cells_of(handout, "h")[0]}
    last = cells_of(handout, "W2_new")[0]
    assert lost(marked(handout, answers | {last: answers[last] + 0.0004})) == 2
    assert lost(marked(handout, solve(handout, slip("EH", 0.001)))) == 1


def test_rule_back_on_track(handout):
    """With EI miswritten, EH cannot be held against it, and may have all the rounding of the stages before."""
    drifted, miswritten = solve(handout, slip("EH", 0.0007)), {cells_of(handout, "EI")[0]: 0.9}
    assert marked(handout, drifted)["stages"]["EH"] == 2
    result = marked(handout, drifted | miswritten)
    assert result["stages"]["EH"] == 3 and lost(result) == 1


def test_rule_nothing_from_nothing(handout):
    """The zeros follow from h, but only because h is a wrong zero."""
    answers = solve(handout, lambda stage, value, _: value * [[0], [1], [1]] if stage == "h" else value)
    result = marked(handout, answers)
    assert [result["stages"][stage] for stage in ("h", "u", "dW2", "W2_new")] == [2, 5, 10, 10]


def test_rule_one_number_all_over(handout):
    result = marked(handout, solve(handout, lambda stage, value, _: value * 0 + 0.5 if stage == "EI" else value))
    assert [result["stages"][stage] for stage in ("EI", "dW2", "EH")] == [0, 0, 0]
    one_fits = dict.fromkeys(cells_of(handout, "h"), solve(handout)[cells_of(handout, "h")[0]])
    assert marked(handout, one_fits)["score"] == 0


def test_rule_old_weights_again():
    """At this rate and three decimals, many a weight rightly stays as it is."""
    (handout,) = make_class(["Di"], learning_rate=0.004)
    answers, copied = solve(handout, keep=rounded(3)), old_weights(handout)
    assert sum(answers[cell] == weight for cell, weight in copied.items()) > 3 and not lost(marked(handout, answers))
    stages = marked(handout, answers | copied)["stages"]
    assert stages["W1_new"] == stages["W2_new"] == 0 and stages["dW2"] == 15


def test_rule_a_classmates_answers():
    di, ed = make_class(["Di", "Ed"])
    from_y_pred_on = {cell: value for cell, value in solve(ed).items() if cell not in cells_of(ed, "h", "u")}
    result = marked(di, solve(di) | from_y_pred_on)
    assert result["score"] == result["stages"]["h"] + result["stages"]["u"] == 8
    assert "the key of Ed" in result["remarks"][0] and not result["classic_mistakes"]

    def with_eds_y_pred(stage, value, done):
        return np.array([[solve(ed)[cell]] for cell in cells_of(ed, "y_pred")]) if stage == "y_pred" else value

    stages = marked(di, solve(di, with_eds_y_pred))["stages"]
    assert {stage: score for stage, score in stages.items() if score} == {
        "h": 3,
        "u": 5,
        "W2_new": 2,
    }  # two are Di's too
    assert "the key of Ed" in marked(di, solve(ed, slip("h", 0.3), rounded(3)))["remarks"][0]


def test_a_chance_match_of_a_few_cells_accuses_nobody():
    di, ed = make_class(["Di", "Ed"])
    eds_h = sheet_of(ed).homes["W1"].values[0][:, None]
    answers = solve(di, lambda stage, value, _: eds_h if stage == "h" else value)
    # As if Di had worked from another row of W1, which happens to hold the three numbers of Ed's.
    for cell, weight, gradient in zip(cells_of(di, "W1_new"), eds_h[:, 0], cells_of(di, "dW1"), strict=True):
        answers[cell] = round(weight - 0.01 * answers[gradient], 4)
    result = marked(di, answers)
    assert lost(result) == 6 and not result["remarks"]
    scattered = [cells_of(di, stage)[0] for stage in ("u", "y_pred", "EI", "dW2", "W2_new")]
    assert not marked(di, solve(di) | {cell: solve(ed)[cell] for cell in scattered})["remarks"]


def test_equal_answers_on_shared_weights_are_no_sign_of_copying(book):
    di, ed = make_class(["Di", "Ed"], SENTENCE, weights=book, vector_size=10)
    answers = solve(di, slip("h"))
    results = mark([hand_in(di, answers, "1.tsv"), hand_in(ed, answers, "2.tsv")], "week").results
    assert [(each["student"], lost(each), each["remarks"]) for each in results] == [("Di", 1, []), ("Ed", 1, [])]


@every_variant
def test_a_simulated_class(variant):
    students = {
        "honest": solve,
        "cut off": lambda own: solve(own, keep=cut(4), carry=False),
        "rounded": lambda own: solve(own, keep=rounded(3)),
        "rounded at the end": lambda own: solve(own, keep=rounded(3), carry=False),
        "cut off early": lambda own: solve(own, keep=cut(3)),
        "slip": lambda own: solve(own, slip("u", 0.01)),
        "rounded slip": lambda own: solve(own, slip("EH", 0.01), rounded(3)),
        "copied": lambda own: solve(handouts[0]),
        "blank": lambda own: {},
        "zeros": lambda own: dict.fromkeys(solve(own), 0) | old_weights(own),
        "one number": lambda own: dict.fromkeys(solve(own), 0.0001),
    }
    handouts = make_class(students, **variant)
    for own in handouts:
        hand_in(own, students[own.stem](own), f"in/{own.stem}.tsv")
    marking = mark("in", "week")
    results = {result["student"]: result for result in marking.results}
    assert [lost(results[name]) for name in list(students)[:7]] == [0, 0, 0, 0, 0, 1, 1]
    assert [results[name]["score"] for name in ("blank", "zeros", "one number")] == [0, 0, 0]
    assert results["copied"]["percent"] < 10
    assert "key of honest" in results["copied"]["remarks"][0] and "3 decimals" in results["rounded"]["remarks"][0]
    assert [name for name, result in results.items() if "key of" in str(result["remarks"])] == ["copied"]
    assert not results["honest"]["remarks"] and not results["cut off"]["remarks"]


@settings(max_examples=12)
@given(
    text=corpora,
    variant=st.sampled_from(VARIANTS),
    step=st.integers(1, 5),
    keep=st.sampled_from([rounded(3), cut(3), rounded(4), cut(4)]),
    carry=st.booleans(),
    ask=st.sampled_from([None, None, "h,EI,W1_new", "loss,EH"]),
)
def test_honest_work_gets_full_marks(text, variant, step, keep, carry, ask):
    (handout,) = exercise(text, next(_folders), step=step, ask=ask, **variant)
    result = marked(handout, answers := solve(handout, keep=keep, carry=carry))
    assert (result["score"], result["out_of"], result["first_mistake"]) == (len(answers), len(answers), None)
    assert not result["changed_givens"]


@pytest.mark.parametrize("keep", [rounded(4), rounded(3)], ids=["four", "three"])
def test_an_error_of_a_hundredth_loses_its_mark_in_every_stage(keep):
    (handout,) = make_class(["Di"], CAT)
    for stage in sheet_of(handout).outline.preface.asked.split(", "):
        result = marked(handout, solve(handout, slip(stage, 0.01), keep))
        assert (lost(result), result["first_mistake"]["stage"]) == (1, stage)


@pytest.mark.parametrize(
    ("options", "stage", "mistake", "name"),
    [
        ({}, "diffs", lambda value, done: -value, "a flipped sign"),
        ({}, "W1_new", lambda value, done: 2 * done["W1"] - value, "a flipped sign"),
        ({}, "EI", lambda value, done: value - done["y_pred"], "a missing factor C"),
        ({"model": "cbow"}, "dW1", lambda value, done: 2 * value, "a missing factor C"),
        ({}, "EH", lambda value, done: done["W2_new"] @ done["EI"], "the updated W2"),
        ({"objective": "negative"}, "W2_new", lambda value, done: done["W2"] - done["dW2"], "the learning rate left"),
    ],
)
def test_classic_mistakes_are_named_and_cost_only_their_stage(options, stage, mistake, name):
    (handout,) = exercise(SENTENCE, "week", **options)
    result = marked(handout, solve(handout, lambda at, value, done: mistake(value, done) if at == stage else value))
    assert list(result["classic_mistakes"]) == [stage] and result["classic_mistakes"][stage].startswith(name)
    assert [at for at, score in result["stages"].items() if score < len(cells_of(handout, at))] == [stage]


def test_a_changed_given_is_reported_and_marking_uses_the_keys(handout):
    weight = sheet_of(handout).homes["W1"].address(0, 0)
    easier = solve(handout, lambda stage, value, _: np.vstack([[1], value[1:]]) if stage == "h" else value)
    result = marked(handout, easier | {weight: 1})
    assert result["changed_givens"] == [weight] and lost(result) == 1


def test_marks_weight_whole_stages():
    (handout,) = make_class(["Di"], ask="h,u,loss", marks="loss=5, H=2")
    assert "Marks for a whole stage: h 2, loss 5; one for each other" in str(cells(handout))
    marking = mark(hand_in(handout, solve(handout, slip("h"))), "week")
    (result,) = marking.results
    assert result["stages"] == {"h": 1.33, "u": 5, "loss": 5}
    assert (result["score"], result["out_of"], result["percent"]) == (11.33, 12, 94.4)
    marking.to_excel("grades.xlsx")
    assert "11.33 of 12 (94.4%)" in str(marking) and grades()["Di"]["Percent"] == 94.4


def feedback_on(handout, answers):
    mark(hand_in(handout, answers), "week").to_excel("grades.xlsx", force=True)
    return f"grades-feedback/{handout.stem} feedback.xlsx"


def test_feedback_shows_the_right_value_beside_the_students(handout):
    right, answers = solve(handout, carry=False), solve(handout, slip("h", 0.5))
    wrong, carried, blank, good = (*cells_of(handout, "h")[:1], *cells_of(handout, "u")[:2], cells_of(handout, "h")[1])
    del answers[blank]
    sheet = openpyxl.load_workbook(feedback_on(handout, answers))["Step 1"]
    assert [(sheet[cell].value, sheet[cell].fill.fgColor.rgb) for cell in (wrong, carried, blank, good)] == [
        (f"{answers[wrong]:g} ({right[wrong]:g})", "FFEA9999"),
        (f"{answers[carried]:g} ({right[carried]:g})", "FFFFE599"),
        (f"blank ({right[blank]:g})", "FFCCCCCC"),
        (right[good], "FFD9EAD3"),
    ]


def test_feedback_mentions_rounding_where_it_matters(handout):
    def said(keep):
        return str(cells(feedback_on(handout, solve(handout, keep=keep))).values())

    assert "rounded to 3 decimals" in said(rounded(3)) and "lost by rounding" in said(rounded(2))
    assert "round" not in said(cut(4))


def test_copying_is_told_to_the_lecturer_and_not_to_the_student():
    di, source = make_class(["Di", "Quentin"], CAT)
    said = str(cells(feedback_on(di, solve(source))).values())
    assert "Quentin" in grades()["Di"]["Remarks"] and not grades()["Quentin"]["Remarks"]
    assert not any(word in said for word in ("Quentin", "match", "copi"))
