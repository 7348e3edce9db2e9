"""The page's numbers in a real browser: pinned, followed and typed over, against the engine and the workbook."""

import json
import math
import re

import numpy as np
import pytest
from selenium.webdriver import Keys
from support import SENTENCE, STORY, cells, every_variant

from sheetw2v import train
from sheetw2v.base import limits
from sheetw2v.figures.geometry import Bar, Dot, box_around
from sheetw2v.figures.phrases import Claim, Number, evaluate, plain
from sheetw2v.grid.theme import load_theme
from sheetw2v.writers.page.document import build_lesson

# Pins the first and the last number of each kind on the figure, and opens every "…" of its values.
_PIN_EACH_KIND = """
const kinds = Map.groupBy(document.querySelectorAll(".current .spot[role]"), e => e.ariaDescription?.split("[")[0]);
return [...kinds.values()].flatMap(spots => [...new Set([spots[0], spots.at(-1)])]).map(spot => {
  spot.dispatchEvent(new MouseEvent("click", {bubbles: true}));
  document.querySelector("#values [title='Show every term']")?.click();
  const lines = ["#names", "#values", "#address"].map(line => document.querySelector(line).textContent);
  return [spot.querySelector("text").textContent, ...lines, document.querySelector("#address").title];
});
"""

pytest_plugins = ["browser"]


def values(page, step, stage):
    return np.array(page.script("return sheetw2v.values(...arguments)", step, stage))


def type_over(page, name, entry):
    page.number(name).click()
    page.press(entry, Keys.ENTER)


def set_rate(page, entry):
    page.find("#rate").click()
    page.press(entry, Keys.ENTER)


def test_a_click_lights_the_sources_and_gives_the_arithmetic(page, lesson):
    page.open(lesson, "step-1-u").number("u[machine]").click()
    assert page.marked("pinned") == {"u[machine]"}
    assert page.marked("source") == {name for row in range(10) for name in (f"h[{row}]", f"W2[{row}, machine]")}
    assert page.text("#names").startswith("u[machine] = h[0] × W2[0, machine] + h[1] × W2[1, machine] + ")
    assert re.fullmatch(r"= 0.236 × \(−0.560\) \+ \(−0.962\) × 0.218 \+ .* = 0.545", page.text("#values"))
    assert page.find("#working").rect["y"] >= sum(page.number("u[machine]").rect[key] for key in ("y", "height"))
    page.press(Keys.ESCAPE)
    assert not page.marked("source") and "u[language] = " in page.text(".current svg")


def test_a_source_on_another_figure_or_in_another_step_is_one_click_away(page, lesson):
    page.open(lesson, "step-2-u").number("u[and]").click()
    page.find('#names [title="h[1]"]').click()
    assert page.shown == "step-2-h" and page.marked("pinned") == {"h[1]"}
    page.find('#names [title="W1[language, 1]"]').click()
    assert page.text("#names") == "W1[language, 1] = W1_new[language, 1] of step 1"
    page.find("#sources button").click()
    assert page.shown == "step-1-W1_new" and page.marked("pinned") == {"W1_new[language, 1]"}
    page.press(Keys.BACKSPACE, Keys.BACKSPACE, Keys.BACKSPACE)
    assert page.shown == "step-2-u" and page.marked("pinned") == {"u[and]"}


def test_the_keyboard_alone_pins_moves_and_types(page, lesson):
    page.open(lesson, "step-1-u").press(Keys.TAB, Keys.ENTER)
    assert page.marked("pinned") == {"u[language]"}
    page.press(Keys.RIGHT, Keys.UP)
    assert page.marked("pinned") == {"W2[9, processing]"}
    page.press("-2", Keys.ENTER, Keys.UP)
    assert values(page, 1, "W2")[9, 2] == -2 and page.marked("pinned") == {"W2[8, processing]"}
    assert page.marked("changed") == {"W2[9, processing]", "u[processing]"}
    page.press(Keys.ESCAPE, Keys.RIGHT)
    assert page.shown == "step-1-y_pred"


@every_variant
def test_each_kind_of_number_is_explained_truly_by_the_workbooks_own_formula(page, tmp_path, variant):
    (tmp_path / "precise.toml").write_text('[value]\nformat = "0.0000000"\n[worked]\nformat = "0.0000000"')
    run = train(STORY, vector_size=3, epochs=1, **variant)
    run.to_html("page.html", steps=[2, 3], theme="precise.toml")
    run.to_excel("book.xlsx", steps=[2, 3])
    formulas, stored = cells("book.xlsx", formulas=True), cells("book.xlsx")
    page.open(tmp_path / "page.html")
    explained = 0
    for section in page.all("section[id^=step-3], section[id$=network]"):
        page.go(section.get_attribute("id"))
        for drawn, names, line, address, formula in page.script(_PIN_EACH_KIND):
            if not line.startswith("="):
                continue
            sides = line.translate(str.maketrans({"−": "-", "×": "*", "^": "**", "%": "/100"})).split("=")[1:]
            worked = [eval(side.strip(), {"exp": math.exp, "ln": math.log}) for side in sides]
            assert worked == pytest.approx([worked[0]] * len(sides), abs=6e-3 if "%" in line else 2e-3), (names, line)
            assert re.search(r"−?[\d.]+%?", drawn.split("[")[-1])[0].rstrip("0") in line
            if address:
                place = tuple(address.partition("'")[2].split("'!"))
                assert formulas[place] == formula and stored[place] == pytest.approx(worked[0], abs=2e-3)
            explained += 1
    assert explained > 40


def with_values(phrase, value_of):
    """The phrase as the figures' own code would write it for other values."""

    def again(part):
        if isinstance(part, Number):
            return part._replace(value=evaluate(part.source, value_of))
        if isinstance(part, Claim):
            branches = (with_values(branch, value_of) for branch in (part.if_less, part.otherwise))
            return Claim(again(part.left), again(part.right), *branches)
        return part

    return tuple(map(again, phrase))


@every_variant
def test_everything_follows_an_edit_through_chained_steps_as_in_the_engine(page, tmp_path, variant):
    run = train(STORY, vector_size=3, epochs=1, **variant)
    run.to_html("page.html", steps=[1, 2, 3])
    W1, W2 = (matrix.copy() for matrix in run.starting_weights)
    word = int(run.step(1)["w_t"].to_numpy().argmax())
    page.open(tmp_path / "page.html", "step-1-h")
    type_over(page, f"W1[{run.corpus.words[word]}, 1]", "−2,5")
    page.go("step-1-u")
    weight = page.find('.current [aria-description^="W2"]')  # with a logistic head, its copy
    weight.click()
    page.press("3", Keys.ENTER)
    set_rate(page, "0.7")
    W1[word, 1], W2[0, 0 if variant["objective"] == "softmax" else run.step(1)["picks"].iat[0, 0]] = -2.5, 3
    edited = train(STORY, vector_size=3, epochs=1, weights=(W1, W2), learning_rate=0.7, **variant)

    frames = {step: edited.record(step).frames for step in (1, 2, 3)}
    for step, stages in frames.items():
        found = page.script("return arguments[1].map(stage => sheetw2v.values(arguments[0], stage))", step, [*stages])
        for (name, frame), rows in zip(stages.items(), found, strict=True):
            np.testing.assert_allclose(rows, frame, rtol=0, atol=1e-9, err_msg=f"{name} of step {step}")

    def value_of(cell):
        return float(frames[cell.step][cell.stage].iat[cell.row, cell.column])

    for figure in build_lesson(run, [1, 2, 3], load_theme()).figures:
        if figure.step == 2:
            continue
        page.go(figure.address)
        texts, prose, bars, dots = page.script(
            "const all = selector => [...document.querySelectorAll('.current ' + selector)];"
            "return [...['text[class^=ink]', '.prose :not(.remark)'].map(of => all(of).map(e => e.textContent)),"
            "all('.bar').flatMap(e => [e.x.baseVal.value, e.width.baseVal.value]),"
            "all('circle[data-live]:not(.off-scale)').flatMap(e => [e.cx.baseVal.value, e.cy.baseVal.value])]"
        )
        assert texts == [plain(with_values(text.phrase, value_of)) for text in figure.texts() if text.phrase]
        assert set(prose) <= set(texts)
        boxes = [
            Bar(bar.track, *with_values((bar.number, bar.full), value_of), bar.fill, bar.signed).box
            for bar in figure.items
            if isinstance(bar, Bar)
        ]
        assert bars == pytest.approx([length for box in boxes for length in (box.x, box.width)], abs=0.02)
        plots = {plot.name: plot for plot in figure.plots}
        centres = [
            centre
            for dot in figure.items
            if isinstance(dot, Dot) and dot.values
            for centre in [plots[dot.plot].point(*(number.value for number in with_values(dot.values, value_of)))]
            if plots[dot.plot].box.overlaps(box_around(centre, 0, 0), slack=-1e-6)
        ]
        assert dots == pytest.approx([length for centre in centres for length in centre], abs=0.02)


@pytest.mark.parametrize("objective", ["softmax", "negative", "hierarchical"])
def test_after_any_edit_a_calculator_agrees_with_the_loss(page, tmp_path, objective):
    train(SENTENCE, epochs=1, objective=objective).to_html("page.html")
    page.open(tmp_path / "page.html")
    lines = []
    for entry in ("6", "-9", "20", "5000"):
        page.go("step-1-h")
        type_over(page, "W1[natural, 0]", entry)
        page.go("step-1-loss")
        lines.append(page.find(".current p.worked").get_property("textContent"))
        terms = (
            lines[-1].split(" = ")[1].replace("−", "-").replace(" - ", " + -").replace("(1 + -", "(1 - ").split(" + ")
        )
        frame = values(page, 1, "loss_terms" if objective != "softmax" else "loss")[:, 0]
        worked = [None if "…" in term else eval(term, {"ln": math.log}) for term in terms]
        if objective == "softmax":
            assert sum(worked) == pytest.approx(frame[0], abs=2e-3), lines[-1]
        else:
            assert [*worked[:2], worked[-1]] == pytest.approx([*frame[:2], frame[-1]], abs=2e-3), lines[-1]
        for _, names, line, *_ in page.script(_PIN_EACH_KIND):
            if "ln(" in line:
                python = line.translate(str.maketrans({"−": "-", "×": "*"})).split("=")[1:]
                known = {"exp": math.exp, "ln": math.log, "max": max, "abs": abs}
                left, right = (eval(side.strip(), known) for side in python)
                assert left == pytest.approx(right, abs=5e-3), (names, line)
        page.press(Keys.ESCAPE)
    assert "ln(" in lines[0] and "ln(" not in lines[-1]


@pytest.mark.parametrize(("objective", "figure"), [("softmax", "loss"), ("negative", "y_pred")])
def test_a_dot_that_an_edit_sends_off_the_scale_is_hidden_and_counted(page, tmp_path, objective, figure):
    train(SENTENCE, epochs=1, objective=objective).to_html("page.html")
    page.open(tmp_path / "page.html", "step-1-h")
    type_over(page, "W1[natural, 0]", "5000")
    page.go(f"step-1-{figure}")
    dots = page.all(".current circle[data-live]")
    assert not any(dot.is_displayed() for dot in dots)
    assert page.text(".current .scale-note") == f"{len(dots)} dots are off the scale"
    page.find("#reset").click()
    assert all(dot.is_displayed() for dot in dots) and not page.all(".current .scale-note")


def test_a_loss_is_said_to_fall_only_where_its_digits_show_it(page, lesson):
    page.open(lesson, "step-1-loss_after")
    for rate, said in (("0.000001", "changed by less than 0.0"), ("0", "did not change"), ("0.01", "fell from")):
        set_rate(page, rate)
        assert f"The loss {said}" in page.text(".current svg")


def test_a_bad_entry_is_refused_in_place_and_reset_undoes_all(page, lesson):
    page.open(lesson, "step-1-u")
    stored, loss = page.text(".current svg"), values(page, 2, "loss")
    refusals = {
        "abc": "Type a number",
        "1e7": "between",
        "1,000": "two ways",
        "0x10": "Type a number",
        "x1": "Type a number",
    }
    for entry, complaint in refusals.items():
        type_over(page, "W2[0, fun]", entry)
        assert complaint in page.text("#weight-error") and page.find("#weight").get_property("value") == entry
        page.press(Keys.ESCAPE, Keys.ESCAPE)
    set_rate(page, "-1")
    assert "from 0" in page.text("#rate-error")
    page.press(Keys.ESCAPE)
    page.number("W2[0, fun]").click()
    page.press(Keys.ENTER, Keys.ENTER, Keys.ESCAPE)  # looking at a weight's rounded value is no edit
    assert values(page, 2, "loss") == loss and not page.find("#reset").is_enabled()

    type_over(page, "W2[0, fun]", "98765.4321")
    text, box = (page.number("W2[0, fun]").find_element("tag name", tag).rect for tag in ("text", "rect"))
    assert text["x"] >= box["x"] and values(page, 2, "loss") != loss
    page.find("#reset").click()
    page.press(Keys.ESCAPE)
    assert page.text(".current svg") == stored and values(page, 2, "loss") == loss


def test_a_later_steps_weight_can_be_typed_over_and_leaves_earlier_steps_alone(page, lesson):
    page.open(lesson, "step-2-h")
    before = values(page, 1, "W1_new")
    type_over(page, "W1[language, 0]", "1")
    assert values(page, 2, "h")[0] == 1 and (values(page, 1, "W1_new") == before).all()
    page.find("#weight-slider").send_keys(Keys.RIGHT)
    assert values(page, 2, "h")[0] == 1.01


def test_turning_the_page_takes_an_entry_that_is_still_in_its_field(page, lesson):
    page.open(lesson, "step-1-h").number("W1[natural, 0]").click()
    page.press("0.5", Keys.PAGE_DOWN)
    assert page.shown == "step-1-u" and page.number("h[0]").text == "0.500" and not page.marked("source")


def test_an_edit_that_would_overflow_changes_nothing(page, tmp_path):
    train("a b c", vector_size=1, epochs=20).to_html("long.html", steps=range(1, 61))
    page.open(tmp_path / "long.html")
    before = values(page, 60, "W1_new")
    set_rate(page, "999999")
    assert "overflow" in page.text("#rate-error") and (values(page, 60, "W1_new") == before).all()
    page.press(Keys.ESCAPE)
    set_rate(page, "0")
    page.go("step-60-moved")  # so far on that it is drawn only now
    assert float(page.find('.current [aria-description^="moved"]').text) == 0


def test_past_its_limit_a_page_says_so_and_still_explains_its_numbers(page, tmp_path):
    run = train(" ".join(f"w{number}" for number in range(400)), vector_size=50, epochs=1)
    run.to_html("large.html")
    assert (tmp_path / "large.html").stat().st_size < 1_000_000
    page.open(tmp_path / "large.html", "step-1-u")
    assert "cannot be edited" in page.text("#hint") and f"{limits.PAGE_CELLS:,}" in page.text("#hint")
    page.number("u[w1]").click()
    assert "W2[0, w1]" in page.marked("source") and "…" in page.text("#values")
    assert page.text("#values").endswith(f"{abs(run.step(1)['u'].iat[1, 0]):.3f}")
    page.number("W2[0, w1]").click()
    assert "cannot be edited" in page.text("#working") and not page.find("#weight").is_displayed()
    for section in page.all("section[id^=step]"):
        page.go(section.get_attribute("id"))
        assert "NaN" not in json.dumps(page.script(_PIN_EACH_KIND))


def test_a_text_too_large_for_a_workbook_still_has_its_figures(page, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 100)
    train(SENTENCE, epochs=1).to_html("huge.html")
    page.open(tmp_path / "huge.html", "step-1-u").press(Keys.ENTER, "h", Keys.SPACE)
    assert "−1.369" in page.text(".current") and "cannot be edited" in page.text("#hint")
