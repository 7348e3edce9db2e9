"""The reader finds every block, whatever the words and however the sheet was disturbed."""

import re
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, SENTENCE, STORY, VARIANTS, cells, every_variant, original_rows, with_draws, write_rows

from sheetw2v import InputError, diff, exercise, mark, train
from sheetw2v.reading.sheets import read_sheets

LIKE_CAPTIONS = "Token # EI Loss Sum Diff W1 h one_hot y_pred w_t Label Xĸ #1 0 1 x = Colours"


def rows_of(path):
    sheet = openpyxl.load_workbook(path, data_only=True).worksheets[0]
    return [list(row) for row in sheet.iter_rows(min_row=1, min_col=1, values_only=True)]


def only_sheet(path):
    (sheet,) = read_sheets(path).values()
    return sheet


@every_variant
@pytest.mark.parametrize(("text", "tokens"), [(STORY, "words"), (LIKE_CAPTIONS, "whitespace")])
def test_reading_gives_back_the_engines_frames_with_their_addresses(variant, text, tokens):
    run = train(text, tokens=tokens, vector_size=3, epochs=1, **variant)
    run.to_excel("a.xlsx", 3)
    recorded, stored = run.record(3).frames, cells("a.xlsx")
    for sheet in (only_sheet("a.xlsx"), only_sheet(write_rows("a.tsv", rows_of("a.xlsx")))):
        assert sheet.frames.keys() == recorded.keys() and not sheet.unknown_blocks
        for name, frame in recorded.items():
            pd.testing.assert_frame_equal(sheet.frames[name], frame, check_dtype=False, obj=name)
            there = sheet.addresses(name).map(lambda address: stored["Step 3", address])
            assert (there.to_numpy() == frame.to_numpy()).all() and not sheet.precision(name).to_numpy().any()


def test_an_export_as_displayed_tells_its_precision():
    sheet = only_sheet(ROOT / "templates" / "original.tsv")
    assert sheet.addresses("u").loc["language", "u"] == "O75"
    assert [sheet.precision(name).iloc[0, 0] for name in ("u", "W1_new", "w_t")] == pytest.approx([5e-4, 5e-6, 0])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Negative sampling\nWe draw a few words at random.", "words"),
        ("a 3x3 kernel lowers the loss in context", "words"),
        ("Step 1 of training is\nHuffman tree\nAnswer key", "words"),
        ("2. Sliding Window\n4. CBOW Model Architecture\nForward Pass for #7\n3 x 1", "whitespace"),
    ],
)
def test_no_sentence_passes_for_a_heading(text, tokens):
    options = {"tokens": tokens, "vector_size": 2, "epochs": 1}
    run = train(text, **options)
    run.to_excel("a.xlsx", [1, 2])
    result = diff("a.xlsx", "a.xlsx")
    assert result.agree and not result.not_compared
    assert train(text, weights="a.xlsx", **options).step(1)["W2"].equals(run.step(1)["W2"])
    handouts = exercise(text, "week", name="Huffman Tree", tokens=tokens)
    assert [result["score"] for result in mark(handouts, "week").results] == [0]


@given(st.data(), st.sampled_from(VARIANTS))
def test_inserted_rows_and_columns_change_no_number(data, variant):
    train("a b c a d", vector_size=3, epochs=1, **with_draws(variant, 2)).to_excel("a.xlsx", 2)
    rows = rows_of("a.xlsx")
    for column in data.draw(st.lists(st.integers(0, 20), max_size=3)):
        for row in rows:
            row.insert(column, None)
    for row in data.draw(st.lists(st.integers(20, len(rows)), max_size=8)):
        rows.insert(row, [None, None, "a note"])
    result = diff(write_rows("a.tsv", rows), "a.xlsx")
    assert result.agree and result.cells.empty and not result.not_compared


@pytest.mark.parametrize("source", ["ours", "original"])
def test_a_number_in_an_inserted_row_or_column_is_passed_over_or_named(book, source):
    clean = rows_of(book) if source == "ours" else [["", *row[1:]] for row in original_rows()[3:]]
    wanted = only_sheet(write_rows("clean.tsv", clean))
    passed_over = 0
    for name in ("target", "w_t", "W1", "h", "W2", "u", "diffs", "EI", "dW2", "EH", "W2_new"):
        row, column = wanted.homes[name].cell(3, min(2, wanted.homes[name].values.shape[1] - 1))
        with_row = [*clean[: row - 1], [*[""] * (column - 1), 0.123], *clean[row - 1 :]]
        with_column = [
            [*line[: column - 1], 0.123 if n == row else "", *line[column - 1 :]] for n, line in enumerate(clean, 1)
        ]
        for rows in (with_row, with_column):
            try:
                sheet = only_sheet(write_rows("a.tsv", rows))
            except InputError as error:
                assert wanted.homes[name].address(3, 0) in str(error)
            else:
                assert all(
                    np.array_equal(sheet.blocks[at].values, block.values) for at, block in wanted.blocks.items()
                ), name
                passed_over += 1
    assert passed_over >= 18


@every_variant
def test_a_format_1_sheet_with_its_results_left_blank_has_its_blocks_in_place(variant):
    stored = ROOT / "tests" / "stored" / "1" / f"{variant['model']}-{variant['objective']}.xlsx"
    whole, rows = read_sheets(stored)[1], rows_of(stored)
    for block in whole.blocks.values():
        if whole.stages[block.stage].operation and block.stage != "w_t":
            for row, column in (block.cell(*at) for at in np.ndindex(block.values.shape)):
                rows[row - 1][column - 1] = None
    blank = only_sheet(write_rows("a.tsv", rows))
    assert blank.blocks.keys() == whole.blocks.keys() and not blank.unknown_blocks
    assert all(blank.addresses(name).equals(whole.addresses(name)) for name in whole.homes)


@pytest.mark.parametrize("stored", [True, False], ids=["format 1", "today's"])
def test_notes_and_scratch_work_in_and_around_half_done_answers_move_no_block(stored):
    (handout,) = exercise("The cat sat on the mat.", "week")
    source = ROOT / "tests" / "stored" / "1" / "answered.xlsx" if stored else handout
    dW2, rows = only_sheet(source).homes["dW2"], rows_of(source)
    for row, column in np.ndindex(dW2.values.shape):
        rows[dW2.rows[row] - 1][dW2.columns[column] - 1] = row + 1 if column < 2 else None
    wanted = only_sheet(write_rows("clean.tsv", rows))

    top, second = dW2.cell(0, 1)
    disturbed = [[*row[: second - 1], None, *row[second - 1 :]] for row in rows]
    for row in range(top + 12, top + 18):
        disturbed[row][second - 1] = 7
    disturbed[top - 2][second - 1] = "check"
    disturbed[dW2.rows[-1] + 1][dW2.columns[0] - 1] = "dW2"
    disturbed[top][-1], disturbed[top + 1][-1] = "3x5", "dW2"
    disturbed.insert(top, [None, None, "a note"])
    disturbed.insert(wanted.homes["dW1"].rows[0] - 1, [None, None, None, 0.777])
    sheet = only_sheet(write_rows("a.tsv", disturbed))
    for at, block in wanted.blocks.items():
        np.testing.assert_array_equal(sheet.blocks[at].values, block.values, str(at))


def test_any_caption_or_note_of_our_sheet_may_be_reworded(book):
    rows = rows_of(book)
    for row in rows[58:]:
        for column, value in enumerate(row):
            if isinstance(value, str) and re.search("Layer|Weight|Delta|Diff|=.*  ", value):
                row[column] = "something else"
    result = diff(write_rows("a.tsv", rows), book)
    assert result.agree and not result.not_compared


def repacked(book, rename=lambda name: name, change=lambda name, data: data):
    with ZipFile(book) as source, ZipFile("repacked.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(rename(name), change(name, source.read(name)))
    return "repacked.xlsx"


@pytest.mark.parametrize(
    "options",
    [
        {"rename": lambda name: name.replace("/", "\\")},
        {"rename": str.upper},
        {
            "rename": lambda name: name.replace("xl/", "book/").replace("workbook.xml", "main.xml"),
            "change": lambda name, data: data.replace(b"xl/workbook", b"xl/main").replace(b"xl/", b"book/"),
        },
        {"change": lambda name, data: data.replace(b"</is>", b"</is><extLst/>")},
    ],
    ids=["backslashes", "letter case", "workbook elsewhere", "extLst"],
)
def test_unusual_packages_read_like_the_usual_one(book, options):
    result = diff(repacked(book, **options), book)
    assert result.agree and not result.not_compared


@pytest.mark.parametrize(
    ("good", "bad"), [(b"<v>0.01</v>", b"<v>one</v>"), (b'r="O75"', b'r="75O"'), (b"</row>", b"<")]
)
def test_a_garbled_cell_is_damage(refusal, book, good, bad):
    assert "damaged" in refusal("diff", repacked(book, change=lambda name, data: data.replace(good, bad)))


@pytest.mark.parametrize(
    "broken", ["table._written_number", "xlsx._string", "xlsx.cell_number", "formats.workbook_part"]
)
def test_a_bug_of_ours_is_not_passed_off_as_damage(book, monkeypatch, broken):
    def bug(*arguments):
        raise ValueError("our bug")

    monkeypatch.setattr(f"sheetw2v.reading.{broken}", bug)
    with pytest.raises(ValueError, match="our bug"):
        diff(book)


def test_weights_in_frames_are_taken_by_label():
    W1 = pd.DataFrame([[1.0], [2.0], [3.0]], ["ant", "bee", "cow"])
    step = train("cow bee ant", vector_size=1, epochs=1, weights=(W1, W1.T / 10)).step(1)
    assert step["W1"][0].to_dict() == W1[0].to_dict() and step["W2"].loc[0, "cow"] == 0.3
    with pytest.raises(InputError, match="W1 has no row labelled 'dog'"):
        train("cow bee dog", vector_size=1, weights=(W1, W1.T))


def test_two_texts_that_differ_after_the_drawn_windows_differ():
    for name, ending in (("a", "fun and exciting"), ("b", "exciting and fun")):
        train(f"{SENTENCE}. " * 12 + ending, epochs=1).to_excel(f"{name}.xlsx")
    assert str(diff("a.xlsx", "b.xlsx")).startswith("The corpus differs")
