"""Verdicts and reports."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strict_package import check_package
from support import (
    ORIGINAL,
    ROOT,
    SENTENCE,
    STORY,
    VARIANTS,
    cells,
    corpora,
    edit,
    every_variant,
    original_rows,
    recalculated,
    under,
    write_rows,
)

from sheetw2v import diff, train
from sheetw2v.reading.sheets import read_sheets

STORED = ROOT / "tests" / "stored" / "1"
ERRATA = ["M44", "M49", "O105", "W160", "AG160"]
OURS = ["M44", "M49", "P107", "M205", "M219"]  # the same cells in our workbook


def with_verdict(result, verdict):
    return result.cells.query("verdict == @verdict")["cell"].tolist()


def original_with(address, text):
    row, column = openpyxl.utils.coordinate_to_tuple(address)
    rows = original_rows()
    rows[row + 2][column - 1] = text
    return write_rows(Path("changed.tsv"), rows)


@pytest.mark.parametrize("weights", [None, ORIGINAL])
def test_our_workbook_agrees_with_the_original_and_with_a_cut_export(weights):
    train(SENTENCE, weights=weights).to_excel("ours.xlsx")
    for result, errata in ((diff("ours.xlsx"), OURS), (diff(ORIGINAL, "ours.xlsx"), ERRATA)):
        assert result.agree and result.first_difference is None
        assert with_verdict(result, "erratum") == errata and "O77" in with_verdict(result, "rounding")
    cut = diff("ours.xlsx", write_rows("cut.tsv", original_rows()[:103]))
    assert cut.agree and with_verdict(cut, "erratum") == ERRATA[:2]
    assert "dW2" in cut.not_compared[0] and "Not compared" in str(cut)


def test_one_slip_recalculated_in_libreoffice_is_the_only_different_cell(office, book, tmp_path):
    (slipped,) = office.convert([edit(book, tmp_path / "slip.xlsx", {"O75": cells(book)["Step 1", "O75"] + 0.004})])
    for other in (None, book):
        result = diff(slipped, other)
        assert with_verdict(result, "different") == ["O75"] and result.counts["follows"] > 50
        assert result.first_difference["word"] == "language"
    assert result.counts["rounding"] == 0


@pytest.mark.parametrize(
    ("address", "text", "stage"),
    [
        ("O75", "-1.359", "u"),
        ("M90", "-0.958", "EI"),
        ("E119", "0.830", "W2"),
        ("AA145", "0.23296", "W1_new"),
        ("E30", "0", "one_hot"),
    ],
)
def test_a_slip_in_a_text_export_is_found(book, address, text, stage):
    for other in (None, book):
        result = diff(original_with(address, text), other)
        assert with_verdict(result, "different") == [address] and result.first_difference["stage"] == stage


@settings(max_examples=60)
@given(
    text=corpora, variant=st.sampled_from(VARIANTS), size=st.integers(1, 4), choose=st.randoms(use_true_random=False)
)
def test_any_one_slip_is_named(tmp_path, text, variant, size, choose):
    train(text, vector_size=size, epochs=2, **variant).to_excel(path := tmp_path / "right.xlsx", steps=[2, 3])
    step = choose.choice([2, 3])
    blocks = read_sheets(path)[step].blocks
    found = blocks[choose.choice(sorted(blocks))]
    cell = tuple(choose.randrange(length) for length in found.values.shape)
    address = found.address(*cell)
    slipped = recalculated(path, {address: found.values[cell] + choose.choice([0.004, 0.3])}, sheet=step - 2)
    for result in (diff(slipped, path), diff(path, slipped)):
        assert with_verdict(result, "different") == [address]
        assert (result.first_difference["step"], result.first_difference["cell"]) == (step, address)


def test_two_slips_are_both_named(book):
    late = under(book, "np.dot(W2, EI)", down=3)
    assert with_verdict(diff(recalculated(book, {"F60": 0.3, late: 0.5})), "different") == ["F60", late]


def test_another_mistake_in_an_erratum_cell_is_not_excused(book):
    assert with_verdict(diff(recalculated(book, {OURS[2]: 0.5})), "different") == [OURS[2]]


def test_an_emptied_cell_is_missing(book):
    result = diff(original_with("O75", ""), book)
    assert not result.agree and with_verdict(result, "missing") == ["O75"] and not result.counts["different"]
    assert result.first_difference["value"] is None


@every_variant
def test_chains_are_compared_step_by_step(tmp_path, variant):
    run = train(STORY, vector_size=3, **variant)
    run.to_excel(chain := tmp_path / "chain.xlsx", range(1, 4))
    run.to_excel("third.xlsx", 3)
    result = diff(chain, "third.xlsx")
    assert result.agree and result.counts["equal"] > 400 and "step 1, step 2" in result.not_compared[0]
    slipped = diff(recalculated(chain, {under(chain, "Weight 1 - W1"): 0.9}), chain)
    assert slipped.counts["different"] == 1 and set(slipped.cells["step"]) == {1, 2, 3}


@pytest.mark.parametrize(
    ("text", "options", "opening"),
    [
        (SENTENCE.replace("fun", "hard"), {}, "The corpus differs: word 7"),
        (f"{SENTENCE}. {SENTENCE}", {}, "The corpus differs: the number of windows"),
        (SENTENCE, {"window": 3}, "The settings differ: --window"),
        (SENTENCE, {"vector_size": 4}, "The settings differ: --vector-size"),
        (SENTENCE, {"model": "cbow"}, "The settings differ: --model"),
        (SENTENCE, {"learning_rate": 0.02}, "The settings differ: --learning-rate"),
        (SENTENCE, {"seed": 1}, "The settings differ: W1 starts from another --seed"),
    ],
)
def test_another_corpus_or_setting_is_said_first_and_its_effects_are_not_listed(text, options, opening):
    train(text, **options).to_excel("other.xlsx")
    result = diff("other.xlsx")
    assert not result.agree and str(result).startswith(opening) and not with_verdict(result, "follows")
    result.to_excel("report.xlsx")
    check_package("report.xlsx")


def test_the_command_prints_json_and_writes_a_coloured_workbook(command, book):
    assert command("diff", book).endswith("The sheets agree.\n")
    slipped = original_with("O75", "-1.359")
    assert "u for 'language': O75 is -1.359 in changed.tsv, O75 is -1.369 in the original" in command(
        "diff", slipped, status=1
    )
    report = json.loads(command("diff", slipped, "--json", "-o", "report.xlsx", status=1))
    wanted = {"stage": "u", "cell": "O75", "other_cell": "O75", "value": -1.359, "other_value": -1.369}
    assert report["agree"] is False and wanted.items() <= report["first_difference"].items()
    assert report["cells"] == [report["first_difference"]] and report["counts"]["different"] == 1
    check_package("report.xlsx")
    sheet = openpyxl.load_workbook("report.xlsx").worksheets[0]
    assert sheet["O75"].value == "-1.359 (-1.369)" and sheet["O75"].fill.fgColor != sheet["O74"].fill.fgColor


def test_with_one_file_another_text_is_told_that_the_other_side_is_the_original():
    train("the cat sat").to_excel("cat.xlsx")
    first, *_, last = diff("cat.xlsx").notes
    assert "'the' at" in first and "'natural' at C29 in the original" in first and "Derek Chia's original" in last


def test_small_numbers_are_held_to_their_own_size():
    words = 1500
    train(" ".join(f"w{number}" for number in range(words)), vector_size=1, epochs=1).to_excel("many.xlsx")
    sheet = read_sheets("many.xlsx")[1]
    rows = [
        [row.get(column, "") for column in range(1, max(row, default=0) + 1)]
        for row in map(defaultdict(dict, sheet.table.text_rows()).__getitem__, range(1, sheet.table.last_row + 1))
    ]
    for word in range(words):
        row, column = sheet.homes["y_pred"].cell(word, 0)
        rows[row - 1][column - 1] = 1 / words
    result = diff(write_rows("flat.tsv", rows), "many.xlsx")
    assert result.first_difference["stage"] == "y_pred" and result.counts["different"] > 0.8 * words


def test_starting_weights_that_are_all_tiny_can_still_differ():
    for seed in (1, 2):
        W1, W2 = np.random.default_rng(seed).uniform(-1e-4, 1e-4, (2, 3, 3))
        train("a b c", vector_size=3, weights=(W1, W2), epochs=1).to_excel(f"{seed}.xlsx")
    assert diff("1.xlsx", "2.xlsx").first_difference["stage"] == "W1"


def displayed(path):
    return [list(row) for row in openpyxl.load_workbook(path, data_only=True).worksheets[0].values]


@pytest.mark.parametrize("path", ["book.xlsx", STORED / "skipgram-softmax.xlsx"])
def test_two_words_swapped_in_any_list_beside_or_above_a_block_differ(book, path):
    clean, (sheet, *_) = displayed(path), read_sheets(path).values()
    words = [word.value for word in sheet.outline.words]
    lists = [
        (cell.down(), cell.down(2))
        for cell in sheet.table.find("Token")
        if sheet.table.text(cell.down(len(words))) == words[-1]
    ]
    if sheet.outline.names_its_stages:
        lists.append(tuple(sheet.homes["W2"].cell(0, column).down(-1) for column in (0, 1)))
    assert len(lists) > 3
    for (row, column), (other_row, other_column) in lists:
        rows = [list(line) for line in clean]
        rows[row - 1][column - 1], rows[other_row - 1][other_column - 1] = words[1], words[0]
        swapped = write_rows("swapped.tsv", rows)
        assert diff(swapped, path).first_difference["value"] == words[1], (row, column)
    assert diff(path, swapped).first_difference["other_value"] == words[1] and diff(swapped, swapped).agree


@pytest.mark.parametrize("lines_cleared", [[2], [1, 2]])
def test_a_stage_that_can_no_longer_be_told_does_not_agree(book, lines_cleared):
    rows, last = displayed(book), read_sheets(book)[1].homes["u"].cell(8, 0)
    for below in lines_cleared:  # its shape and its name
        rows[last.row + below - 1][last.column - 1] = None
    result = diff(write_rows("a.tsv", rows), book)
    assert not result.agree and (result.first_difference["stage"], result.first_difference["verdict"]) == (
        "u",
        "missing",
    )


def test_a_block_that_both_sides_have_lost_does_not_agree(book):
    rows, last = displayed(book), read_sheets(book)[1].homes["EI"].cell(8, 0)
    rows[last.row + 1][last.column - 1] = None
    assert diff(write_rows("a.tsv", rows), "a.tsv").first_difference["cell"] == last.address


def test_a_word_picked_from_a_drop_down_is_not_called_another_corpus(book):
    (drop_down, *_) = openpyxl.load_workbook(book).worksheets[0].data_validations.dataValidation
    cell = min(str(drop_down.sqref).split()).partition(":")[0]
    assert str(diff(recalculated(book, {cell: "fun"}), book)).startswith("Another word was picked")


def test_a_run_of_steps_that_one_side_lacks_is_given_as_a_range(book):
    train(SENTENCE, epochs=1).to_excel("chain.xlsx", [1, 2, 3, 4, 6])
    assert diff(book, "chain.xlsx").not_compared == ["step 2 to 4, step 6 (only in chain.xlsx)"]


def test_long_texts_without_a_fingerprint_are_told_apart_by_their_first_loss():
    opening = " ".join(f"w{number % 7}" for number in range(60))
    for name, text in (("a", f"{opening} w1 w2"), ("b", f"{opening} w2 w1")):
        train(text, vector_size=2, epochs=1).to_excel(f"{name}.xlsx")
        book = openpyxl.load_workbook(f"{name}.xlsx", data_only=True)
        book.worksheets[0][under(f"{name}.xlsx", "Text fingerprint", down=0)] = None
        book.save(f"{name}-bare.xlsx")
    assert str(diff("a-bare.xlsx", "b-bare.xlsx")).startswith("The corpus differs")
    same = diff("a-bare.xlsx", "a.xlsx")
    assert same.agree and "the words after the windows that a-bare.xlsx draws" in same.not_compared[0]


def test_a_classic_mistake_in_a_walkthrough_is_named(book):
    step, EH = train(SENTENCE, epochs=1).step(1), read_sheets(book)[1].homes["EH"]
    typed = step["W2_new"].to_numpy() @ step["EI"].to_numpy()[:, 0]
    slipped = recalculated(book, {EH.address(row, 0): value for row, value in enumerate(typed.tolist())})
    assert diff(slipped, book).cause == diff(book, slipped).cause and "the updated W2" in diff(slipped, book).cause


def test_a_long_diff_shows_its_progress_on_a_terminal_only(book, capsys, monkeypatch):
    monkeypatch.setattr("sheetw2v.compare.sources._QUICK_BYTES", 0)
    monkeypatch.setattr("sheetw2v.base.progress._QUIET_SECONDS", 0)
    diff(book, book)
    assert not capsys.readouterr().err
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    diff(book, book)
    assert f"/{2 * book.stat().st_size // 1000} " in capsys.readouterr().err
