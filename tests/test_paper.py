"""The exam paper and its key, as poppler reads them."""

import re
from dataclasses import replace

import numpy as np
import pytest
from lesson_support import LONG_WORDS, colliding_words, font_sizes, pdf_pages
from support import every_variant

import sheetw2v
from sheetw2v.base.saving import is_sealed
from sheetw2v.engine.frames import active_cells
from sheetw2v.engine.model import Kind, stages
from sheetw2v.figures.paper import Exam, exam_paper
from sheetw2v.grid.theme import load_theme
from sheetw2v.writers.paper import paper_bytes

THEME = load_theme()
A4, LETTER = (595.3, 841.9), (612, 792)


def exercise(asked=None, text="the cat sat on the mat", size=3, **options):
    """With weights of so many digits that no two numbers are equal by chance."""
    words, rng = len(set(text.split())), np.random.default_rng(1)
    columns = words - (options.get("objective") == "hierarchical")
    weights = rng.uniform(-1, 1, (words, size)), rng.uniform(-1, 1, (size, columns))
    run = sheetw2v.train(text, vector_size=size, epochs=1, weights=weights, learning_rate=0.1, **options)
    step = run.record(3)
    own = stages(step.variant)
    step = replace(step, frames={name: step.frames[name] for name in own})
    picks = step.value("picks") if "picks" in own else None
    asked = asked or [name for name, stage in own.items() if stage.kind is Kind.RESULT]
    cells = {name: active_cells(own[name], step.axes, step.value("w_t"), picks) for name in asked}
    return Exam(run.corpus, cells, dict.fromkeys(asked, 1.5)), step


def text_of(data):
    return " ".join(word for _, _, words in pdf_pages(data) for word, _ in words).replace("−", "-")


def decimals_in(text):
    return {float(number) for number in re.findall(r"-?\d+\.\d+(?! mark)", text)}


@every_variant
def test_the_hand_out_has_only_the_givens_and_the_key_every_answer(variant):
    exam, step = exercise(**variant)
    hand_out, key = (text_of(paper_bytes(exam, step, "Ann Lee", THEME, key=key)) for key in (False, True))
    weights = {round(weight, 6) for name in ("W1", "W2") for weight in step.value(name).ravel().tolist()}
    assert decimals_in(hand_out) - {0.75} == weights | {0.1}
    assert "Name: Ann Lee" in hand_out and f"Total: {1.5 * len(exam.cells):g} marks" in hand_out
    assert hand_out.count("[1.5 marks]") == len(exam.cells)
    assert "The target is “sat”, and its context is: the, cat, on, the." in hand_out
    assert key.startswith("Key") and "Key" not in hand_out
    answers = [value for name, cells in exam.cells.items() for value in step.frames[name].to_numpy()[cells].tolist()]
    assert {round(answer, 4) for answer in answers} - {0, 1} <= decimals_in(key)


@every_variant
def test_each_cell_has_an_empty_box_and_in_the_key_a_line_of_working(variant):
    exam, step = exercise(**variant)
    blank, filled = (exam_paper(exam, step, "", THEME, key).sections[-len(exam.cells) :] for key in (False, True))
    for (name, cells), question, answer in zip(exam.cells.items(), blank, filled, strict=True):
        assert question.heading.endswith(f". {name}")
        assert [box for table in question.tables for row in table.rows[1:] for box in row[1:]] == [""] * cells.sum()
        assert sum(line.startswith(name) for line in answer.working) == cells.sum()
    (table,) = next(section for section in filled if section.heading.endswith("W1_new")).tables
    for word, *numbers in table.rows[1:]:
        written = [float(number.replace("−", "-")) for number in numbers]
        assert written == step.frames["W1_new"].loc[word].round(4).tolist()


@pytest.mark.parametrize(
    ("asked", "headings"),
    [
        (["loss"], ["Given: y_pred (5)", "1. loss"]),
        (["u", "loss"], ["Given: h (3)", "Given: W2 (3 × 5)", "1. u", "Working: y_pred", "2. loss"]),
        (["W1_new"], ["Given: W1 (5 × 3)", "Given: dW1 (5 × 3)", "1. W1_new"]),
    ],
)
def test_a_paper_gives_what_its_questions_need_and_nothing_that_follows_from_an_answer(asked, headings):
    assert [section.heading for section in exam_paper(*exercise(asked), "", THEME).sections[1:]] == headings


@every_variant
def test_no_given_is_an_answer_under_another_name(variant):
    for name in set(exercise(**variant)[0].cells) - {"w_t", "h", "W2_picked", "powered"}:  # look-ups, and mostly 1
        exam, step = exercise([name], **variant)
        givens = [part for part in exam_paper(exam, step, "", THEME).sections if part.heading.startswith("Given")]
        shown = " ".join(box for part in givens for table in part.tables for row in table.rows for box in row)
        answers = {round(answer, 6) for answer in step.frames[name].to_numpy()[exam.cells[name]].tolist()}
        assert answers - {0} - decimals_in(shown.replace("−", "-")), name


def test_a_copy_of_an_answer_is_worked_by_hand():
    sections = exam_paper(*exercise(["EI"], model="cbow"), "", THEME).sections
    assert [section.heading for section in sections[1:]] == ["Given: y_pred (5)", "Working: diffs", "1. EI"]


def test_a_paper_says_when_its_sentence_has_lost_words():
    whole = exam_paper(*exercise(["h"]), "", THEME)
    run = sheetw2v.train("the cow eats grass. the goat eats grass", min_count=2, epochs=1)
    cut = exam_paper(Exam(run.corpus, {"h": np.ones((10, 1), bool)}, {"h": 1}), run.record(1), "", THEME)
    assert whole.sections[0].lines[0] == "The sentence is “the cat sat on the mat”."
    assert cut.sections[0].lines[0].endswith("dropped from the text. Without them, the sentence is “the eats grass”.")


@pytest.mark.parametrize("key", [False, True])
def test_a_wide_exercise_fits_a4_and_letter_at_9_points_or_more(key):
    exam, step = exercise(["h", "u", "W2_new"], LONG_WORDS, size=12, objective="negative", tokens="whitespace")
    data = paper_bytes(exam, step, "#name $x$ *Ann* " + "Lee" * 40, THEME, key=key)
    assert is_sealed(data)
    assert "#name $x$ *Ann*" in text_of(data)
    assert min(font_sizes(data)) == 9
    for width, height, words in pdf_pages(data):
        assert width <= min(A4[0], LETTER[0]) and height <= min(A4[1], LETTER[1])
        assert all(
            box.x > 40 and box.right < width - 40 and box.y > 20 and box.bottom < height - 20 for _, box in words
        )
        assert colliding_words(words) == []
