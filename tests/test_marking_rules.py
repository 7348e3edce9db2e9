"""The rules of docs/marking.md one by one, and then whole simulated classes."""

from dataclasses import replace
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
from sheetw2v.classroom.copying import Classmates
from sheetw2v.classroom.keys import Keys
from sheetw2v.classroom.scoring import judge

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


def test_old_weights_earn_nothing_where_rounding_and_cutting_off_would_each_change_some():
    key = drawn_class(1, ask="W1_new")[0]
    right = key.task.solve(key.weights)
    cells, old = key.task.cells["W1_new"], right["W1"]

    def earned(*away_from_zero):
        update = np.zeros_like(old)
        update[cells] = np.sign(old[cells]) * away_from_zero
        values = right | {"W1_new": old + update, "dW1": -update / right["learning_rate"]}
        # Other stages would show that the work is to three decimals.
        task = replace(key.task, asked=["loss", "W1_new"])
        return judge(task, values, {"loss": right["loss"].round(3), "W1_new": old}).attempts["W1_new"].credit.sum()

    assert earned(0.0004, -0.0003, 0.0002) == earned(0.0008, 0.0003, 0.0002) == 3
    assert earned(0.0008, -0.0003, 0.0002) == 0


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


def drawn_class(size, **options):
    """Keys without their files."""
    exercise(CAT, folder := next(_folders), **options)
    (key,), rng = Keys(folder).all, np.random.default_rng(0)
    return [replace(key, weights=drawn_like(key.weights, rng)) for _ in range(size)]


def drawn_like(weights, rng):
    return rng.integers(1, 10, weights.size) * rng.choice([-1, 1], weights.size) / 10


def sources(classmates, key, answers, decimals=4):
    right = key.task.solve(key.weights)
    typed = {name: answers.get(name, right[name] * np.nan).round(decimals) for name in key.task.asked}
    return [copy.source for copy in classmates.copies_in(judge(key.task, right, typed))]


@every_variant
def test_a_copier_who_stops_early_is_found_in_a_class_of_300(variant):
    keys = drawn_class(300, **variant)
    classmates = Classmates(keys)
    for copier, source in zip(keys[:10], keys[-10:], strict=True):
        theirs = source.task.solve(source.weights)
        assert sources(classmates, copier, {name: theirs[name] for name in ("h", "u")}) == [source]


@pytest.mark.parametrize("options", [{"ask": "h,u"}, {"ask": "y_pred,EI"}, {"ask": "dW2"}])
def test_nobody_is_accused_in_a_class_of_300_who_all_err(options):
    """The hierarchical softmax has fewest numbers. Wrong weights give answers just like those of some other key."""
    keys, rng = drawn_class(300, objective="hierarchical", **options), np.random.default_rng(1)
    classmates = Classmates(keys)
    for number, key in enumerate(keys):
        weights = -key.weights if number % 5 == 0 else drawn_like(key.weights, rng)
        assert not sources(classmates, key, key.task.solve(weights), decimals=3 + number % 2)


def test_one_coincidence_counts_once_however_many_stages_it_reaches():
    """Di misreads four weights of W2, just as Ed's happen to be. Or she has two zeros in h where he has."""
    di, ed, *others = drawn_class(50, model="cbow", objective="hierarchical")
    task, values = di.task, di.task.solve(di.weights)

    def with_weights(W1, W2):
        return np.concatenate([W1.ravel(), W2.ravel()])

    eds, misread = task.solve(ed.weights), values["W2"].copy()
    misread[:2] *= -1
    eds["W2"][:2] = misread[:2]
    twin = replace(ed, weights=with_weights(eds["W1"], eds["W2"]))
    assert not sources(Classmates([di, twin, *others]), di, task.solve(with_weights(values["W1"], misread)))
    twin = replace(ed, weights=with_weights(eds["W1"] * [0, 0, 1], values["W2"][::-1]))
    zeros = task.solve(with_weights(values["W1"] * [0, 0, 1], values["W2"]))
    assert not sources(Classmates([di, twin]), di, zeros)


def test_a_larger_class_takes_more_evidence():
    keys = drawn_class(300, vector_size=5)
    only_h = {"h": keys[1].task.solve(keys[1].weights)["h"]}  # fits one key in 18 ** 5, or 1.9 million
    assert sources(Classmates(keys[:5]), keys[0], only_h) == [keys[1]]
    assert not sources(Classmates(keys), keys[0], only_h)


def test_a_copied_h_and_u_earn_no_follow_through():
    di, ed = make_class(["Di", "Ed"], objective="hierarchical")

    def with_eds(stage, value, done):
        return np.array([[solve(ed)[cell]] for cell in cells_of(ed, stage)]) if stage in ("h", "u") else value

    result = marked(di, solve(di, with_eds))
    assert result["percent"] < 10 and "the key of Ed" in result["remarks"][0]


def test_the_remark_counts_every_copied_answer():
    di, ed = make_class(["Di", "Ed"])
    result = marked(di, solve(ed))
    assert lost(result) > 60 and result["remarks"][0].startswith(f"{lost(result)} answers match the key of Ed")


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
