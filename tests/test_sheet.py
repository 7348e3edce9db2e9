"""Whether a class can follow the step sheet."""

import re

import numpy as np
import openpyxl
import pytest
from support import ORIGINAL, SENTENCE, STORY, cells, every_variant, original_cells, under

from sheetw2v import train
from sheetw2v.engine.model import Axis, public_name
from sheetw2v.reading.sheets import read_sheets
from sheetw2v.reading.table import Cell

WATERMARKS = {"M5", "O5", "P5", "Z27", "R53", "O86", "Q100"}
CORRECTED = {"M44": "1", "M49": "0"}
MOVED_UP = {"E73": "E72", "F88": "F87", "K88": "K87"}  # captions that make room for words
TWELVE_WORDS = "one two three four five six seven eight nine ten eleven twelve"
FOUR_SENTENCES = "The king rules the land. The queen rules the land. A man works hard. A woman works hard in town."


def row_of(address):
    return openpyxl.utils.coordinate_to_tuple(address)[0]


def test_the_first_hundred_rows_mirror_the_original(book):
    ours = {address: value for (sheet, address), value in cells(book).items() if sheet == "Step 1"}
    wanted = {MOVED_UP.get(at, at): text for at, text in original_cells().items() if row_of(at) <= 100} | CORRECTED
    assert len(wanted) > 1000 and "derekchia.com" not in ours.values()
    for address in wanted.keys() - WATERMARKS:
        text = wanted[address]
        if re.fullmatch(r"-?\d+\.\d+", text):
            # The original's weights have digits beyond those that it shows, which tips one rounding.
            assert abs(ours[address] - float(text)) <= (1e-3 if address == "O77" else 5.0001e-4), address
        else:
            assert str(ours[address]) == text or ours[address] == float(text), address


def test_the_rest_keeps_the_originals_blocks_in_order_with_their_captions(book):
    theirs, ours = read_sheets(ORIGINAL)[1], read_sheets(book)[1]
    late = [block for block in theirs.blocks.values() if block.rows[0] > 100]
    late.sort(key=lambda block: (block.rows[0] // 13, block.columns[0]))
    starts = [ours.blocks[block.id].cell(0, 0) for block in late]
    assert len(late) == 17 and starts == sorted(starts)
    for block, start in zip(late, starts, strict=True):
        caption = theirs.table.text(block.cell(0, 0).down(-1))
        assert caption in (ours.table.text(start.down(-1)), ours.table.text(start.down(-2)))
    sheet = openpyxl.load_workbook(book).worksheets[0]
    fills = {"diffs": "FCE5CD", "EI": "F9CB9C", "h": "CCCCCC", "dW2": "D9D2E9", "EH": "D0E0E3", "dW1": "EAD1DC"}
    for block in (block for block in ours.blocks.values() if block.stage in fills):
        assert sheet[block.address(0, 0)].fill.fgColor.rgb[2:] == fills[block.stage]


def test_only_givens_are_constants(book):
    formulas = cells(book, formulas=True)
    typed = {
        block.id
        for block in read_sheets(book)[1].blocks.values()
        if not all(str(formulas["Step 1", block.address(*at)]).startswith("=") for at in np.ndindex(block.values.shape))
    }
    assert typed == {(name, "", 0) for name in ("W1", "W2", "learning_rate")}
    assert formulas["Step 1", "O75"] == "=SUMPRODUCT($C$74:$C$83,F74:F83)"


@every_variant
def test_every_block_has_its_words_in_colour_its_shape_and_its_name(variant):
    run = train(FOUR_SENTENCES, vector_size=3, epochs=1, **variant)
    run.to_excel("a.xlsx", [1, 2])
    sheet, drawn = read_sheets("a.xlsx")[2], openpyxl.load_workbook("a.xlsx")["Step 2"]
    colours = {"king": "FF9900", "the": "B6D7A8", "rules": "B6D7A8"}
    drawn_words = {}
    if variant["objective"] == "negative":
        drawn_words = dict.fromkeys(run.step(2)["u"].index[run.step(2)["labels"]["labels"] == 0], "F4CCCC")
    by_W1 = drawn_words | colours
    by_W2 = colours | drawn_words | {word: colours[word] for word in sheet.frames["p_true"].index}

    for block in (block for block in sheet.blocks.values() if block.section != "one_hot"):
        axes = list(sheet.stages[block.stage].axes)[:: -1 if block.turned else 1]
        rows, columns = block.rows.tolist(), block.columns.tolist()
        assert re.fullmatch(r"\d+ x \d+", drawn.cell(rows[-1] + 1, columns[0]).value)
        assert drawn.cell(rows[-1] + 2, columns[0]).value.removesuffix(".T") == public_name(block.stage)
        lines = {
            0: [[Cell(row, column) for row in rows] for column in range(max(1, columns[0] - 3), columns[-1] + 4)],
            1: [[Cell(rows[0] - 1, column) for column in columns]],
        }
        for side, axis in enumerate(axes):
            if axis is Axis.DIMENSIONS:
                continue
            labels = [line for line in lines[side] if list(map(sheet.table.text, line)) == sheet.axes[axis].tolist()]
            assert labels, block.id
            if axis is Axis.WORDS and block.section != "error":
                fills = {sheet.table.text(cell): drawn.cell(*cell).fill.fgColor.rgb[2:] for cell in labels[0]}
                wanted = by_W1 if block.stage in ("w_t", "W1", "dW1", "W1_new") else by_W2
                assert {word: fill for word, fill in fills.items() if fill != "000000"} == wanted, block.id


@every_variant
def test_the_weights_that_change_are_marked_and_the_last_section_shows_the_effect(variant):
    run = train(STORY, vector_size=3, epochs=1, **variant)
    run.to_excel("a.xlsx", [1, 2])
    sheet, drawn, step = read_sheets("a.xlsx")[2], openpyxl.load_workbook("a.xlsx")["Step 2"], run.step(2)
    for name in ("W1", "W2"):
        marked = sheet.addresses(f"{name}_new").map(lambda at: drawn[at].fill.fgColor.rgb == "FFFFF176")
        assert marked.equals(step[name] != step[f"{name}_new"])
    frames = sheet.frames
    assert frames["vectors_after"].equals(step["W1_new"].loc[frames["vectors"].index])
    assert frames["loss_after"].iloc[0, 0] < frames["loss"].iloc[0, 0]
    if variant["objective"] != "negative":
        for suffix in ("", "_after"):
            assert -np.log(frames["p_true" + suffix].to_numpy()).sum() == pytest.approx(
                frames["loss" + suffix].iloc[0, 0]
            )
    else:
        assert frames["p_true"].to_numpy().tolist() == step["y_pred"].to_numpy()[step["labels"]["labels"] == 1].tolist()


@pytest.mark.parametrize("text", [SENTENCE, FOUR_SENTENCES])
def test_softmax_reads_in_the_order_in_which_it_is_done(text):
    train(text, epochs=1).to_excel("a.xlsx")
    blocks = [block for block in read_sheets("a.xlsx")[1].blocks.values() if block.section == "forward"]
    last = [block.stage for block in sorted(blocks, key=lambda block: block.cell(0, 0))][-5:]
    assert last == ["u", "u_max", "exp", "exp_sum", "y_pred"]
    assert any("two matrices" in str(value) for value in cells("a.xlsx").values())


@every_variant
@pytest.mark.parametrize(("text", "size"), [(SENTENCE, 10), (TWELVE_WORDS, 3), (FOUR_SENTENCES, 3)])
def test_nothing_passes_column_z(variant, text, size):
    train(text, vector_size=size, epochs=1, **variant).to_excel("a.xlsx", [3, 4])
    book = openpyxl.load_workbook("a.xlsx", read_only=True)
    assert max(book[name].max_column for name in ("Step 3", "Step 4")) <= 26


def test_a_frozen_line_links_to_each_section(book):
    sheet = openpyxl.load_workbook(book).worksheets[0]
    targets = [re.fullmatch(r"'Step 1'!(B\d+):B\d+", cell.hyperlink.location)[1] for cell in sheet[1] if cell.hyperlink]
    openings = [" ".join(sheet[target].value.split()[:2]) for target in targets]
    assert openings == [
        *("1. Corpus", "2. Sliding", "3. One-hot", "4. Skip-gram"),
        *("Error For", "Backpropagation for", "Updated weights", "What the"),
    ]
    assert sheet.freeze_panes == "A2"


def test_a_longer_texts_windows_have_a_sheet_of_their_own():
    run = train(FOUR_SENTENCES, epochs=1)
    run.to_excel("a.xlsx")
    assert row_of(under("a.xlsx", "Forward Pass for #1", 0)) < 54  # no lower than in the original
    listed = openpyxl.load_workbook("a.xlsx")["Windows"].iter_rows(min_row=5, min_col=2, values_only=True)
    wanted = [[number, *words.dropna()] for number, words in run.step(1)["windows"].iterrows()]
    assert [[value for value in row if value] for row in listed if any(row)] == wanted and len(wanted) == 20


def test_a_long_text_draws_a_stretch_and_no_more_cells():
    def drawn(repeats):
        train(f"{SENTENCE} " * repeats, epochs=1).to_excel("long.xlsx", steps=60)
        return {at: value for at, value in cells("long.xlsx").items() if at[0] in ("Step 60", "Windows")}

    short, long = drawn(110), drawn(300)
    assert len(short) == len(long)
    assert "draws windows #58 to #61 of 3,000" in long["Step 60", "F2"]


def test_headings_tell_a_later_epochs_step_from_the_first():
    train(SENTENCE).to_excel("late.xlsx", steps=range(9, 13))
    texts = [str(value) for (sheet, _), value in cells("late.xlsx").items() if sheet == "Step 11"]
    headings = [text for text in texts if re.search("[Ff]or #", text)]
    assert len(headings) == 5 and all(text.endswith("#1 (step 11, epoch 2)") for text in headings)


def test_a_later_step_says_where_it_is():
    train(SENTENCE).to_excel("late.xlsx", steps=137)
    sheet = openpyxl.load_workbook("late.xlsx")["Step 137"]
    assert "epoch 14, window #7" in sheet["F54"].value and "result of steps 1 to 136" in sheet["F54"].value
    assert sheet["B18"].fill.fgColor.rgb == "FFFFE599" != sheet["B6"].fill.fgColor.rgb


@pytest.mark.parametrize("objective", ["softmax", "hierarchical"])
@pytest.mark.parametrize("length", [40, 180])
def test_a_long_word_wraps_and_widens_no_column(objective, length):
    def drawn(word):
        train(f"the {word} sat down", objective=objective, epochs=1).to_excel("a.xlsx")
        return openpyxl.load_workbook("a.xlsx").worksheets[0]

    def widths(sheet):
        return [(column.min, column.width) for column in sheet.column_dimensions.values()]

    usual, long = drawn("cat"), drawn("c" * length)
    assert widths(long) == widths(usual)
    assert long["D6"].alignment.wrap_text and long.row_dimensions[6].height > length


def test_the_trees_table_lists_each_branch_where_the_codes_lead():
    train(STORY, objective="hierarchical", epochs=1).to_excel("a.xlsx")
    sheet = openpyxl.load_workbook("a.xlsx").worksheets[0]

    def column(caption, count, right=0):
        first = sheet[under("a.xlsx", caption, right=right)]
        return [first.offset(row).value for row in range(count)]

    words = column("Code", 11, right=-2)
    branches = dict(
        zip(column("Node", 10), zip(column("Branch 0", 10), column("Branch 1", 10), strict=True), strict=True)
    )
    for word, code in zip(words, column("Code", 11), strict=True):
        entry = "node 9"
        for bit in code:
            entry = branches[entry][int(bit)]
        assert entry == word
    assert f"{column('Code', 1)[0][-1]}: {words[0]}" in cells("a.xlsx").values()
