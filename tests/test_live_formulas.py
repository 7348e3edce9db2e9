"""Real spreadsheet engines recalculate our formulas and must arrive at the engine's numbers."""

from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from support import AWKWARD, SENTENCE, STORY, VARIANTS, cells, corpora, edit, every_variant, recalculated, under

from sheetw2v import train

STEPS = range(1, 4)


def assert_same_steps(actual, expected):
    theirs = cells(actual)
    ours = {
        at: value for at, value in cells(expected).items() if not isinstance(value, str) and at[0].startswith("Step")
    }
    assert len(ours) > 50
    assert {at: theirs[at] for at in ours} == pytest.approx(ours, abs=1e-9, rel=0)


def before_and_after_an_edit(folder, name, text, **options):
    """A workbook, some changes to type into it, and the engine's workbook for those changes."""
    run = train(text, epochs=2, **options)
    before, after = folder / f"{name}.xlsx", folder / f"{name}-after.xlsx"
    run.to_excel(before, STEPS)
    W1, W2 = (run.step(1)[matrix].to_numpy(copy=True) for matrix in ("W1", "W2"))
    W1[0, 0], W1[1, 0], W2[0, -1] = 0.5, -0.25, 0.75
    train(text, epochs=2, weights=(W1, W2), learning_rate=0.2, **options).to_excel(after, STEPS)
    changes = {
        under(before, "Weight 1 - W1"): 0.5,
        under(before, "Weight 1 - W1", down=2): -0.25,
        under(before, "Weight 2 - W2", down=2, right=W2.shape[1] - 1): 0.75,
        under(before, "Learning Rate"): 0.2,
    }
    return before, changes, after


@every_variant
@settings(max_examples=3)
@given(text=corpora)
def test_ironcalc_agrees_before_and_after_an_edit(tmp_path, variant, text):
    before, changes, after = before_and_after_an_edit(tmp_path, "book", text, vector_size=3, **variant)
    assert_same_steps(recalculated(before), before)
    assert_same_steps(recalculated(before, changes), after)


def test_libreoffice_agrees_before_and_after_an_edit(office, tmp_path):
    cases = [(STORY, {"vector_size": 3, **variant}) for variant in VARIANTS] + [
        (SENTENCE, {}),
        (" ".join(AWKWARD), {"tokens": "whitespace", "vector_size": 20, "window": 3}),
        ("a b", {"vector_size": 1, "objective": "hierarchical"}),
    ]
    given_to_it, expected = [], []
    for number, (text, options) in enumerate(cases):
        before, changes, after = before_and_after_an_edit(tmp_path, f"book{number}", text, **options)
        given_to_it += [before, edit(before, tmp_path / f"edited{number}.xlsx", changes)]
        expected += [before, after]
    for actual, wanted in zip(office.convert(given_to_it), expected, strict=True):
        assert_same_steps(actual, wanted)


def test_both_engines_really_recalculate(office, book, tmp_path):
    stored = cells(book)
    with ZipFile(book) as source, ZipFile(wrong := tmp_path / "wrong.xlsx", "w") as target:
        for name in source.namelist():
            data = source.read(name)
            for at in (("Step 1", "O75"), ("Embeddings", under(book, "Length", down=4, sheet=2))):
                data = data.replace(f"<v>{stored[at]!r}</v>".encode(), b"<v>99</v>")
            target.writestr(name, data)
    assert list(cells(wrong).values()).count(99) == 3  # the sheet repeats that score
    numbers = {at: value for at, value in stored.items() if not isinstance(value, str)}
    for result in map(cells, (recalculated(wrong), *office.convert([wrong]))):
        assert {at: result[at] for at in numbers} == pytest.approx(numbers, abs=1e-9)


@every_variant
def test_huge_scores_overflow_nowhere(tmp_path, variant):
    columns = 3 - (variant["objective"] == "hierarchical")
    weights = [[40], [-40], [40]], [[30, -30, 30][:columns]]
    train("a b c", vector_size=1, epochs=1, weights=weights, **variant).to_excel(path := tmp_path / "huge.xlsx", STEPS)
    assert_same_steps(recalculated(path), path)
