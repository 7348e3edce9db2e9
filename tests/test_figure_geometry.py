"""Whatever the text and the options, a figure can be read from the back row."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lesson_support import ARABIC, CHINESE, LONG_WORDS, ROYALS, large_text, lesson, named
from support import SENTENCE, VARIANTS, every_variant

from sheetw2v.engine.model import Axis
from sheetw2v.figures.geometry import HEIGHT, WIDTH, Bar, Box, Dot, Lines, Table, Text
from sheetw2v.figures.lettering import Ruler
from sheetw2v.figures.results import training_figure
from sheetw2v.figures.selection import select
from sheetw2v.grid.theme import load_theme

MARGIN = 14


def faults(figure, font="Arial"):
    ruler, found = Ruler(font), []
    boxes = []
    for text in figure.texts():
        boxes.append((text.text, text.box))
        if text.phrase and text.size < (11 if text.part == "footer" else 14):
            found.append(f"{text.text} is too small")
        if text.phrase and (
            ruler.room(text) * text.size > text.box.width + 0.01 or 1.2 * text.size > text.box.height + 0.01
        ):
            found.append(f"{text.text} is clipped")
    boxes += [("a bar", item.track) for item in figure.items if isinstance(item, Bar)]
    edges = np.array([(box.x, box.y, box.right, box.bottom) for _, box in boxes])
    shared = np.minimum(edges[:, None, 2:], edges[None, :, 2:]) - np.maximum(edges[:, None, :2], edges[None, :, :2])
    for one, other in np.argwhere(np.triu((shared > 0.01).all(axis=2), 1)):
        found.append(f"{boxes[one][0]} overlaps {boxes[other][0]}")
    for dot in (item for item in figure.items if isinstance(item, Dot)):
        found += [f"a dot is on {name}" for name, box in boxes if box.overlaps(dot.box)]
        boxes.append(("a dot", Box(*dot.centre, 0, 0)))
    for lines in (item for item in figure.items if isinstance(item, Lines)):
        boxes += [("a line", Box(*point, 0, 0)) for path in lines.paths for point in path]
    for name, box in boxes:
        if not (MARGIN <= box.x <= box.right <= WIDTH - MARGIN and MARGIN <= box.y <= box.bottom <= HEIGHT - 6):
            found.append(f"{name} is off the slide")
    if not (figure.parts("title") and figure.parts("equation") and figure.parts("sentence") and figure.parts("footer")):
        found.append("a part is missing")
    if not figure.parts("worked") and figure.name not in ("network", "training", "neighbours", "analogy"):
        found.append("nothing is worked out")
    return [f"{figure.name}: {fault}" for fault in found]


def assert_sound(run, figures, theme=None):
    look = load_theme(theme)
    figures = [*figures, training_figure(run, look)]
    assert [fault for figure in figures for fault in faults(figure, look.style("").font)] == []


def test_the_check_notices_each_kind_of_fault():
    figure = named(lesson()[1], "u")
    title = figure.parts("title")[0]
    for spoilt, fault in (
        (title._replace(size=13), "too small"),
        (title._replace(phrase=("wide " * 40,)), "clipped"),
        (title._replace(box=title.box._replace(y=200)), "overlaps"),
        (title._replace(box=title.box._replace(x=100)), "off the slide"),
    ):
        changed = type(figure)(figure.name, 1, (), (spoilt, *figure.items[1:]))
        assert any(fault in found for found in faults(changed))


HARD = {
    "long words": (LONG_WORDS, 6, {"window": 5, "tokens": "whitespace"}),
    "chinese": (CHINESE, 3, {"vector_size": 2, "tokens": "whitespace"}),
    "arabic": (ARABIC, 2, {"vector_size": 300}),
    "two words": ("a b", 1, {"vector_size": 1, "epochs": 1}),
    "widest window": (" ".join(f"w{word}" for word in range(110)), 55, {"window": 50, "epochs": 1}),
    "late start": (SENTENCE, 14, {"start": 14}),
    "analogy": (ROYALS, 2, {"analogy": "king-man+woman"}),
}


@every_variant
@pytest.mark.parametrize("case", HARD)
def test_nothing_is_small_clipped_or_overlapping(case, variant):
    text, step, options = HARD[case]
    assert_sound(*lesson(text, step, **options, **variant))


_letters = st.sampled_from(["il", "abcdefghij", "mwMW@", "中文语言", "سلامضع", "жщюя", "தமிழ்", "😀<&$#\x01"])
_words = _letters.flatmap(lambda letters: st.text(letters, min_size=1, max_size=30))


@settings(max_examples=30)
@given(
    words=st.lists(_words, min_size=4, max_size=45, unique=True),
    repeats=st.lists(st.integers(0, 3), max_size=12),
    variant=st.sampled_from(VARIANTS),
    window=st.integers(1, 7),
    size=st.sampled_from([1, 2, 3, 5, 10, 13, 14, 50]),
    draws=st.sampled_from([1, 2, 5, 20]),
    scale=st.sampled_from([1e-3, 1, 1, 5]),
    rate=st.sampled_from([1e-5, 0.01, 0.025]),
    step=st.integers(1, 12),
    font=st.sampled_from(["Arial", "Arial", "Verdana"]),
)
def test_generated_texts_fit(words, repeats, variant, window, size, draws, scale, rate, step, font):
    Path("theme.toml").write_text(f'[default]\nfont = "{font}"')
    rng, columns = np.random.default_rng(0), len(words) - (variant["objective"] == "hierarchical")
    options = {
        **variant,
        "window": window,
        "vector_size": size,
        "learning_rate": rate,
        "tokens": "whitespace",
        "weights": (rng.uniform(-scale, scale, (len(words), size)), rng.uniform(-scale, scale, (size, columns))),
        "negative": draws if variant["objective"] == "negative" else None,
        "words": words[:40],
        "analogy": words[:3],
    }
    text = " ".join([*words, *(words[repeat] for repeat in repeats)])
    assert_sound(*lesson(text, step, "theme.toml", epochs=3, **options), "theme.toml")


@every_variant
def test_a_large_text_has_the_slides_of_a_toy_one_and_keeps_the_words_that_matter(variant):
    run, figures = lesson(large_text(), 1, epochs=1, **variant)
    assert_sound(run, figures)
    toy = lesson(**variant)[1]
    assert [figure.name for figure in figures] == [figure.name for figure in toy]
    assert sum(len([*figure.texts()]) for figure in figures) < 1.6 * sum(len([*figure.texts()]) for figure in toy)

    step = run.record(1)
    window = {*step.axes[Axis.TARGET], *step.axes[Axis.CONTEXT]}
    staying = {"one_hot": window, "h": window, "W1_new": window}
    if variant["objective"] == "softmax":
        staying |= dict.fromkeys(("u", "y_pred", "EI", "dW2"), window | {step.frames["y_pred"]["y_pred"].idxmax()})
    elif variant["objective"] == "negative":
        asked_about = set(step.axes[Axis.QUESTIONS])
        staying |= dict.fromkeys(("picks", "u", "y_pred", "diffs", "EI", "loss", "dW2"), asked_about)
    for name, words in staying.items():
        assert words <= {text.text for text in named(figures, name).texts()}, name

    (table,) = (item for item in named(figures, "h").items if isinstance(item, Table) and item.name.startswith("w_t"))
    assert f"{2500 - (len(table.rows) - 1):,} more" in [row[0].text for row in table.rows]


def test_with_window_5_every_context_word_and_every_draw_is_shown():
    run, figures = lesson(large_text(200), 8, epochs=1, window=5)
    context = set(run.record(8).axes[Axis.CONTEXT])
    for name in ("windows", "one_hot", "u", "y_pred", "diffs", "EI", "loss", "dW2", "EH", "W2_new"):
        assert context <= {text.text for text in named(figures, name).texts()}, name
    run, figures = lesson(large_text(200), 8, epochs=1, window=5, objective="negative")
    assert set(run.record(8).axes[Axis.QUESTIONS]) <= {text.text for text in named(figures, "picks").texts()}


def test_the_originals_matrices_are_drawn_whole():
    figures = lesson(SENTENCE)[1]
    for name in ("h", "u", "dW2", "EH", "dW1"):
        assert not [text for text in named(figures, name).texts() if text.text.endswith("more")]


@pytest.mark.parametrize(
    ("wanted", "places"), [([], (0, 1, 2, None)), ([0, 9], (0, 1, None, 9)), ([4, 7], (0, 4, 7, None))]
)
def test_the_gap_stands_where_the_rest_is_or_else_at_the_end(wanted, places):
    assert select(Axis.WORDS, 10, 4, wanted)[1:3] == (places, 7)


def test_long_words_that_begin_alike_stay_apart():
    names = {Ruler("Arial").word(word) for word in LONG_WORDS.split()}
    assert len(names) == len(LONG_WORDS.split())
    assert "internationalisation" in names


def test_an_arabic_sentence_runs_from_the_right():
    figure = named(lesson(ARABIC)[1], "network")
    chips = sorted(
        (item for item in figure.items if isinstance(item, Text) and item.radius == 5), key=lambda c: -c.box.x
    )
    assert [chip.text.strip("\u200e") for chip in chips] == ARABIC.splitlines()[0].split()
