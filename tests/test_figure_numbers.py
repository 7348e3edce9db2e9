"""What the figures say is true, and stays true when the numbers are replaced."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from lesson_support import ROYALS, large_text, lesson, named, usual_lesson
from support import ROOT, SENTENCE, every_variant

import sheetw2v
from sheetw2v.engine.model import Kind, stages
from sheetw2v.errors import InputError
from sheetw2v.figures.geometry import Bar, Dot, Lines, Table
from sheetw2v.figures.lesson import find_figure
from sheetw2v.figures.phrases import Cell, Claim, Format, Number, evaluate, plain
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import worked_out
from sheetw2v.grid.theme import load_theme


def redrawn(phrase, step):
    """The phrase with another step's values, as a page would draw it."""

    def fresh(number):
        return number._replace(value=evaluate(number.source, lambda cell: step.frames[cell.stage].iat[cell[2:]]))

    return tuple(
        fresh(part)
        if isinstance(part, Number)
        else Claim(fresh(part.left), fresh(part.right), redrawn(part.if_less, step), redrawn(part.otherwise, step))
        if isinstance(part, Claim)
        else part
        for part in phrase
    )


def calculated(arithmetic):
    python = arithmetic.replace("−", "-").replace("×", "*").replace("^", "**")
    return eval(python, {"ln": math.log, "exp": math.exp})


def tables(figure):
    return {item.name.split(" (")[0]: item for item in figure.items if isinstance(item, Table)}


def findings(figure):
    return " ".join(text.text for text in figure.parts("sentence"))


def test_the_originals_published_numbers_are_on_the_slides():
    figures = lesson()[1]
    assert named(figures, "u").parts("worked")[0].text.endswith("+ … + (−0.066) × (−0.995) = −1.369")
    assert named(figures, "y_pred").parts("worked")[0].text == (
        "y_pred[language] = exp(−1.369 − 1.333) / 4.248 = 0.067 / 4.248 = 0.016"
    )
    assert [row[0].text for row in tables(named(figures, "EI"))["EI"].rows][:3] == ["0.436", "−0.968", "−0.980"]


@every_variant
def test_the_sequence_has_a_figure_for_every_stage_and_one_introduction(variant):
    run, figures = lesson(steps=[3, 4], **variant)
    names = [figure.name for figure in figures]
    assert names[:3] == ["windows", "network", "one_hot"]
    assert names[-5:] == ["moved", "loss_after", "loss_curve", "map", "neighbours"]
    assert names.count("network") == 1
    assert len({figure.address for figure in figures}) == len(figures)
    for number, figure in enumerate(figures, 1):
        where, page = (text.text for text in figure.parts("footer"))
        assert where.startswith(f"Step {figure.step} · " if figure.step else "The whole run")
        assert page == f"{number} of {len(figures)}"
    for stage in (*run.step(3), *stages(run.settings.variant)):
        assert stage == "counts" or find_figure(figures, stage).step == 3
    with pytest.raises(InputError, match="choose from windows, network, one_hot"):
        find_figure(figures, "softmax")


@every_variant
def test_each_number_stands_beside_the_labels_of_its_cell(variant):
    run, figures = usual_lesson(**variant)
    step, checked = run.record(3), 0
    for figure in figures:
        drawn = [item for item in figure.items if isinstance(item, Table)]
        headings = [cell for table in drawn for cell in table.rows[0] if table.heading_rows]
        names = [row[0] for table in drawn for row in table.rows if table.heading_columns]
        for cell in (cell for table in drawn for row in table.rows for cell in row):
            number = cell.phrase[0] if len(cell.phrase) == 1 else None
            if not isinstance(number, Number) or not isinstance(number.source, Cell):
                continue
            _, stage, row, column = number.source
            frame = step.frames[stage]
            assert float(cell.text.replace("−", "-")) == pytest.approx(frame.iat[row, column], abs=5.001e-4)
            beside = [name for name in names if abs(name.box.y - cell.box.y) < 1e-6 and name.box.x < cell.box.x][-1:]
            above = [heading for heading in headings if heading.box.x == cell.box.x]
            labels = {str(frame.index[row]), str(frame.columns[column])}
            assert beside or above
            assert {text.text.split(": ")[-1] for text in beside + above} <= labels, (figure.name, stage)
            checked += 1
    assert checked > 700


@every_variant
def test_a_calculator_agrees_with_every_cells_arithmetic(variant):
    run, _ = lesson(ROYALS, vector_size=3, negative=2 if variant["objective"] == "negative" else None, **variant)
    view, checked = StepView(run.record(3), load_theme()), 0
    view.most_terms = 40
    for name in (name for name, stage in stages(view.variant).items() if stage.kind is Kind.RESULT):
        for cell in np.ndindex(view.values[name].shape):
            _, *middles, result = plain(next(worked_out(view, name, *cell))).split(" = ")
            unit = 10.0 ** -len(result.partition(".")[2] or "000")
            assert calculated(result) == pytest.approx(view.values[name][cell], abs=0.501 * unit)
            for middle in (middle for middle in middles if "[" not in middle):
                assert calculated(middle) == pytest.approx(calculated(result), abs=5 * unit), (name, middle)
                checked += 1
    assert checked > 100


@every_variant
@pytest.mark.parametrize(("text", "rate"), [("hello world", 0.5), ("a b. c d. a b", 0.5), ("hello world", 1)])
def test_late_in_training_a_calculator_still_agrees(variant, text, rate):
    run = sheetw2v.train(text, epochs=300, learning_rate=rate, **variant)
    view = StepView(run.record(599), load_theme())
    view.most_terms = 40
    for name in (name for name, stage in stages(view.variant).items() if stage.kind is Kind.RESULT):
        for cell in np.ndindex(view.values[name].shape):
            _, *middles, result = plain(next(worked_out(view, name, *cell))).split(" = ")
            unit = 10.0 ** -len(result.partition(".")[2] or "000")
            for middle in (middle for middle in middles if "[" not in middle):
                assert calculated(middle) == pytest.approx(calculated(result), abs=5 * unit), (name, middle, result)


def test_small_errors_keep_their_digits_in_a_block_too():
    figure = named(lesson("hello world", 599, epochs=300, learning_rate=0.5)[1], "dW2")
    assert figure.parts("worked")[0].text.endswith("= 0.311 × (−0.00022) = −0.00007")
    assert "−0.00022" in [text.text for text in figure.texts()]


@pytest.mark.parametrize("size", [1, 2, 10])
def test_the_analogy_says_that_its_vectors_are_scaled_and_whether_they_are_flattened(size):
    run, figures = lesson(ROYALS, vector_size=size, analogy="king-man+woman")
    figure, vectors = named(figures, "analogy"), run.learnt.history.weights[0]
    unit = dict(zip(run.corpus.words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True))
    pattern = r"with each vector scaled to length 1, cosine\(king − man \+ woman, (\w+)\) = (.+)"
    answer, cosine = re.fullmatch(pattern, figure.parts("worked")[0].text).groups()
    total = unit["king"] - unit["man"] + unit["woman"]
    assert calculated(cosine) == pytest.approx(total @ unit[answer] / np.linalg.norm(total), abs=0.005)
    assert ("flatten" in " ".join(figure.notes)) == (size > 2)
    if size == 2:
        for dot in (item for item in figure.items if isinstance(item, Dot)):
            assert dot.centre == pytest.approx(figure.plots[0].point(*unit[dot.word]))


def test_the_dotted_line_is_a_floor_and_a_fall_is_one_that_shows():
    curve = named(lesson(vector_size=1, learning_rate=1e-10)[1], "loss_curve")
    assert "No fixed weights can get below the dotted line" in findings(curve)
    assert curve.title == "In this run the loss hardly fell"


@pytest.mark.parametrize("options", [{}, {"min_count": 2}, {"max_vocab": 4}])
def test_counts_of_the_text_say_when_words_were_dropped(options):
    figures = lesson(ROYALS, objective="negative", **options)[1]
    assert ("After dropping" in findings(named(figures, "windows"))) == bool(options)
    assert ("without its dropped words" in findings(named(figures, "noise"))) == bool(options)


@every_variant
def test_a_step_that_moves_nothing_is_not_said_to(variant):
    W1, W2 = usual_lesson(**variant)[0].starting_weights
    for figure in lesson(weights=(W1 * 0, W2 * 0), **variant)[1][:-3]:
        said = " ".join([figure.title, findings(figure), *figure.remarks])
        assert not re.search(r"\b(moves|moved|(?<!can )move|small step|is updated|fell)\b", said), said


def test_given_negatives_are_not_said_to_be_drawn():
    figure = named(lesson(objective="negative", negatives=["fun", "is"])[1], "picks")
    assert "noise" not in figure.parts("equation")[0].text and "drawn" not in figure.title
    assert "either given or drawn" in findings(figure)


def test_a_far_score_stands_at_its_own_place_on_the_sigmoid():
    figure = named(lesson("a b", vector_size=1, objective="hierarchical", weights=([[9], [9]], [[9]]))[1], "y_pred")
    (dot,), (plot,) = (item for item in figure.items if isinstance(item, Dot)), figure.plots
    assert plot.x_range[1] > 81 and dot.centre == plot.point(81, 1)


@every_variant
def test_redrawn_with_other_weights_a_figure_reads_as_if_made_from_them(variant):
    """So no number is baked into a text, and no claim depends on the numbers without saying how."""
    options = {"vector_size": 3, "negative": 1 if variant["objective"] == "negative" else None, **variant}
    text = "a b c d b"
    run, figures = lesson(text, **options)
    for sign, rate in ((-1, 0.01), (0.9, 0.03)):
        W1, W2 = run.starting_weights
        other, expected = lesson(text, weights=(W1 * sign, W2[::-1]), learning_rate=rate, **options)
        step = other.record(1)
        for figure, wanted in zip(figures[:-3], expected[:-3], strict=True):
            for old, new in zip(figure.parts("title", "sentence"), wanted.parts("title", "sentence"), strict=True):
                assert re.sub(r"[\d.]+", "#", plain(redrawn(old.phrase, step))) == re.sub(r"[\d.]+", "#", new.text)
            for old, new in zip(figure.texts(), wanted.texts(), strict=True):
                if old.part != "worked":
                    values = [part.value for part in redrawn(old.phrase, step) if isinstance(part, Number)]
                    assert values == [part.value for part in new.phrase if isinstance(part, Number)]
                baked = "".join(part for part in old.phrase if isinstance(part, str))
                assert old.ink == "slide_muted" or not re.search(r"\d\.\d", baked.replace("^0.75", "")), baked


def test_claims_follow_the_numbers():
    W1, W2 = np.eye(2), np.array([[-1.0, 1.0], [1.0, -1.0]])
    good, bad = (lesson("a b", vector_size=2, weights=(W1, W2 * sign))[1] for sign in (1, -1))
    assert "points the way of h" in findings(named(good, "u")) and "points away" in findings(named(bad, "u"))
    assert "gets 88%. Guessing blindly would give 50%" in findings(named(good, "y_pred"))
    assert "0.693. These weights do better" in findings(named(good, "loss"))
    assert "do no better" in findings(named(bad, "loss"))
    assert "EH[0] is negative" in findings(named(good, "EH")) and "EH[0] is positive" in findings(named(bad, "EH"))
    assert "The loss fell" in findings(named(good, "loss_after"))
    overshot = lesson("a b c", 2, epochs=1, vector_size=2, learning_rate=3)[1]
    assert "The loss rose" in findings(named(overshot, "loss_after"))
    flat = lesson("a b", vector_size=2, weights=(W1 * 0, W2 * 0))[1]
    assert "scores exactly 0" in findings(named(flat, "u")) and "did not change" in findings(named(flat, "loss_after"))
    assert named(flat, "loss_curve").title == "In this run the loss did not fall"
    assert named(good, "loss_curve").title == "The loss falls as training goes on"


@every_variant
def test_bars_are_as_long_as_their_numbers_and_results_can_be_hidden(variant):
    for figure in usual_lesson(**variant)[1]:
        bars = [item for item in figure.items if isinstance(item, Bar) and item.number.value]
        scales = [bar.box.width / abs(bar.number.value) for bar in bars]
        assert scales == pytest.approx(scales[:1] * len(bars))
        assert all(
            bar.result and (bar.box.x < bar.track.centre[0] - 1e-9) == (bar.number.value < 0)
            for bar in bars
            if bar.signed
        )
        if figure.step and figure.name not in ("counts", "picks"):
            for text in figure.texts():
                numbers = [part.source for part in text.phrase if isinstance(part, Number)]
                assert text.result or not any(getattr(cell, "stage", "") == figure.name for cell in numbers)


@pytest.mark.parametrize(
    "text",
    [SENTENCE, (ROOT / "templates" / "analogy.txt").read_text("utf-8"), large_text(200)],
    ids=["whole", "analogy", "large"],
)
def test_the_tree_leads_to_each_word_by_its_code(text):
    run, figures = lesson(text, 3, epochs=1, objective="hierarchical")
    figure, step = named(figures, "counts"), run.record(3)
    texts = [text for text in figure.texts() if not text.part]
    strokes = [item.paths[0] for item in figure.items if isinstance(item, Lines)]
    branches = {}  # from where one ends to where it starts, and its bit
    for elbow, rest in zip(strokes[::2], strokes[1::2], strict=True):
        (bit,) = (
            text.text
            for text in texts
            if text.box.x == elbow[-1][0] and text.box.centre[1] == pytest.approx(rest[0][1])
        )
        node = next(text for text in texts if text.outline and text.box.centre == pytest.approx(elbow[0]))
        branches[round(rest[-1][0], 3), round(rest[-1][1], 3)] = node, bit
    for owner, word in enumerate(step.frames["context"].columns, 1):
        box, way = next(text.box for text in texts if text.text == word), []
        while (end := (round(box.x, 3), round(box.centre[1], 3))) in branches:
            node, bit = branches[end]
            box, way = node.box, [(int(node.text), int(bit)), *way]
        own = step.value("owners") == owner
        assert way == list(zip(step.value("picks")[own], step.value("labels")[own], strict=True))


def test_the_closing_figures_show_the_runs_results():
    run, figures = lesson(ROYALS, epochs=60, analogy="king-man+woman")
    curve = named(figures, "loss_curve")
    (points,) = next(item.paths for item in curve.items if isinstance(item, Lines) and item.name == "loss")
    assert list(points) == [curve.plots[0].point(epoch, loss) for epoch, loss in run.losses.items()]
    assert points[0][0] < points[-1][0] and points[0][1] < points[-1][1]  # rightwards, and down the slide

    dots = np.array([item.centre for item in named(figures, "map").items if isinstance(item, Dot)])
    for drawn, frame in zip(np.split(dots, 2), (run.learnt.map.before, run.learnt.map.after), strict=True):
        offsets, wanted = (drawn - drawn[0]) * (1, -1), frame.to_numpy() - frame.to_numpy()[0]
        np.testing.assert_allclose(offsets / abs(offsets).max(), wanted / abs(wanted).max(), atol=1e-9)

    for word, nearest, cosine in tables(named(figures, "neighbours"))["nearest"].rows:
        best = run.most_similar(word.text, 1)
        assert (nearest.text, cosine.text) == (best.index[0], f"{best.iloc[0]:.2f}")
    _, arithmetic, result = named(figures, "neighbours").parts("worked")[0].text.split(" = ")
    assert calculated(arithmetic) == pytest.approx(float(result), abs=0.006)
    answer = run.most_similar(positive=["king", "woman"], negative=["man"]).index[0]
    assert findings(named(figures, "analogy")).endswith(f"the nearest is “{answer}”.")


def test_a_theme_sets_the_decimals_and_small_numbers_get_more():
    Path("theme.toml").write_text('[value]\nformat = "0.0"')
    assert tables(named(lesson(SENTENCE, theme="theme.toml")[1], "h"))["W1"].rows[1][0].text == "0.2"
    update = named(lesson(learning_rate=1e-5)[1], "W1_new").parts("worked")[0].text
    assert update.split(" = ")[1].split()[0] != update.split(" = ")[2]
    tiny = named(lesson("a b", vector_size=1, objective="hierarchical", weights=([[5], [5]], [[-5]]))[1], "path")
    assert re.search(r"gets \d\.\de−\d+", findings(tiny))


@pytest.mark.parametrize(
    ("value", "written", "text"),
    [
        (-0.0004, Format(3), "0.000"),
        (0.0125, Format(3), "0.013"),
        (-0.5, Format(1, bracketed=True), "(−0.5)"),
        (0.0, Format(3, bare_zero=True), "0"),
        (10.0, Format(3, trimmed=True), "10"),
        (0.026, Format(1, percent=True), "2.6%"),
        (0.00123456, Format(3, digits=4), "0.001235"),
        (0.99876544, Format(3, digits=4, origin=1), "0.998765"),
        (6.54321e-7, Format(6, never_zero=True, digits=4), "6.543e−7"),
        (-1.23e-9, Format(3, never_zero=True), "−1.2e−9"),
    ],
)
def test_formats(value, written, text):
    assert written.show(value) == text
