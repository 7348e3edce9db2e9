"""Sheets as people save them, and files that cannot be read."""

import contextlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    AWKWARD,
    ORIGINAL,
    SENTENCE,
    STORY,
    VARIANTS,
    edit,
    every_variant,
    original_rows,
    recalculated,
    with_draws,
    write_rows,
)

from sheetw2v import InputError, diff, train
from sheetw2v.base import limits


def plain_rows():
    """The original without its title, letters and gutter, so that each cell is at its own address."""
    return [["", *row[1:]] for row in original_rows()[3:]]


def changed_numbers(change):
    return [
        [change(cell) if cell.lstrip("-").replace(".", "").isdigit() else cell for cell in row] for row in plain_rows()
    ]


@pytest.mark.parametrize(
    "write",
    [
        lambda: write_rows("a.csv", original_rows(), ",", "utf-8-sig"),
        lambda: write_rows("a.txt", original_rows(), "\t", "utf-16"),
        lambda: write_rows("a.csv", changed_numbers(lambda cell: cell.replace(".", ",")), ";"),
        lambda: write_rows("a.csv", changed_numbers(lambda cell: cell.replace(".", ",")), ","),
        lambda: write_rows("a.txt", changed_numbers(lambda cell: f" {cell.replace('-', '−')} ")),
        lambda: write_rows("a.tsv", changed_numbers(lambda cell: f"{float(cell):g}")),
        lambda: write_rows("a.tsv", [[*row, "", "check this", "42"] for row in original_rows()]),
    ],
)
def test_exports_read_like_the_clean_file(book, write):
    assert diff(write(), book).cells.equals(diff(ORIGINAL, book).cells)


def test_empty_rows_may_go_and_captions_may_change_case(book):
    captions = {"Token", "Output Layer", "Sum of Diff", "Weight 2 - W2", "2. Sliding Window"}
    captions |= {"natural", SENTENCE}
    rows = [[cell.upper() if cell in captions else cell for cell in row] for row in plain_rows() if any(row)]
    assert diff(write_rows("a.tsv", rows), book).counts == diff(ORIGINAL, book).counts


@settings(max_examples=60)
@given(new_rows=st.lists(st.integers(0, 167), max_size=5), new_columns=st.lists(st.integers(0, 36), max_size=4))
def test_inserted_rows_and_columns_change_only_the_addresses(book, new_rows, new_columns):
    rows = [row + [""] * (36 - len(row)) for row in plain_rows()]
    rows[74][14] = "-1.359"
    for column in new_columns:
        for number, row in enumerate(rows):
            row.insert(column, "why?" if number == 76 else "")
    for row in new_rows:
        rows.insert(row, ["", "", "a note"])
    result = diff(write_rows("a.tsv", rows), book)
    row, column = openpyxl.utils.coordinate_to_tuple(result.first_difference["cell"])
    assert rows[row - 1][column - 1] == "-1.359" and result.first_difference["other_cell"] == "O75"
    assert (result.counts["different"], result.counts["missing"], sum(result.counts.values())) == (1, 0, 1555)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods", "csv:Text - txt - csv (StarCalc):44,34,76"])
def test_files_saved_by_libreoffice_agree_with_their_source(office, tmp_path, kind):
    runs = [train(STORY, vector_size=3, **variant) for variant in VARIANTS]
    runs += [train(SENTENCE), train(" ".join(AWKWARD), tokens="whitespace")]
    paths = [tmp_path / f"{number}.xlsx" for number in range(len(runs))]
    for run, path in zip(runs, paths, strict=True):
        run.to_excel(path, steps=3)
    for path, saved in zip(paths, office.convert(paths, kind), strict=True):
        result = diff(saved, path)
        assert result.agree and not result.not_compared and result.counts["equal"] > 400, saved


def test_weights_come_from_the_forward_pass_of_any_sheet(refusal, book, corpus):
    assert train(SENTENCE, weights=ORIGINAL).step(1)["W2"].iloc[0, 0] == -0.868
    assert train(SENTENCE, weights=edit(book, "mine.xlsx", {"F60": 0.5}), seed=4).step(1)["h"].iloc[0, 0] == 0.5
    assert "W1 has shape 9 x 10 but this run needs 9 x 3" in refusal(corpus, "--weights", book, "--vector-size", 3)
    assert "F60 in W1 holds no number" in refusal(corpus, "--weights", edit(book, "gap.xlsx", {"F60": None}))
    corpus.write_text(SENTENCE.replace("fun", "hard"))
    assert "word 7 is 'fun' there and 'hard'" in refusal(corpus, "--weights", book)


def zipped(name, members):
    with ZipFile(name, "w", ZIP_DEFLATED) as archive:
        for member, data in members.items():
            archive.writestr(member, data)
    return name


def saved(name, data):
    Path(name).write_bytes(data)
    return name


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda book: edit(book, "a.xlsx", {}), "no stored value"),
        (lambda book: recalculated(book, {"O75": "=1/0"}), "O75 of sheet 'Step 1' holds the error #DIV/0!"),
        (lambda book: saved("a.tsv", ORIGINAL.read_bytes().replace(b"-1.369", b"#REF!")), "O75 holds the error #REF!"),
        (lambda book: saved("a.xlsx", book.read_bytes()[:5000]), "damaged"),
        (lambda book: saved("a.xlsx", b""), "damaged"),
        (lambda book: saved("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")), "password"),
        (lambda book: zipped("a.ods", {"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
        (lambda book: zipped("a.docx", {"word/document.xml": ""}), "not a spreadsheet"),
        (lambda book: saved("a.csv", b"name,score\nAnn,3"), "not a word2vec walkthrough"),
        (lambda book: saved("a.txt", ORIGINAL.read_text("utf-8").encode("utf-16-le")), "UTF-8"),
        (
            lambda book: write_rows(
                "a.tsv", [row for row in original_rows() if row[0] not in map(str, range(29, 168))]
            ),
            "not a word2vec",
        ),
        (lambda book: "absent.xlsx", "cannot read"),
    ],
)
def test_an_unreadable_file_names_its_cause(refusal, book, make, message):
    assert message in refusal("diff", make(book))


def test_a_block_that_has_lost_a_caption_is_named_as_not_compared(book):
    rows = plain_rows()
    rows[72][14], rows[86][8] = "Scores", ""  # Output Layer, and w_c = 2
    left_out = " ".join(diff(write_rows("a.tsv", rows), book).not_compared)
    assert all(part in left_out for part in ("u, ", "above O83", "above D98"))


@every_variant
def test_an_export_cut_at_any_row_agrees_with_its_workbook(variant):
    train("a b c a", vector_size=2, **with_draws(variant, 2)).to_excel("whole.xlsx")
    rows = list(openpyxl.load_workbook("whole.xlsx", data_only=True).worksheets[0].values)
    for end in range(25, [row[0] or row[1] for row in rows].index("About this sheet") - 2, 4):
        result = diff(write_rows("cut.tsv", rows[:end]), "whole.xlsx")
        assert result.agree and result.not_compared and result.cells.empty, end


def test_a_reworded_caption_hides_no_slip():
    rows = plain_rows()
    rows[72][14], rows[74][14] = "Output Layer (scores)", "9.999"
    assert diff(write_rows("a.tsv", rows)).first_difference["cell"] == "O75"


def test_a_duplicated_sheet_is_not_passed_over(refusal, book):
    doubled = openpyxl.load_workbook(book, data_only=True)
    doubled.copy_worksheet(doubled.worksheets[0])
    doubled.save("doubled.xlsx")
    assert "two sheets of step 1" in refusal("diff", "doubled.xlsx")


def test_sheets_that_share_no_numbers_do_not_agree(refusal):
    top, bottom = write_rows("top.tsv", plain_rows()[:51]), write_rows("bottom.tsv", plain_rows()[51:])
    assert "share no numbers" in refusal("diff", top, bottom)


def test_a_file_that_unpacks_past_the_limit_is_refused(refusal, book, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    assert book.stat().st_size < 100_000 and "unpacks to" in refusal("diff", book)


def test_a_note_in_the_far_corner_costs_nothing(book):
    assert diff(recalculated(book, {"XFD1048576": "far"})).agree


@pytest.mark.parametrize("kind", ["ods", "xls"])
def test_an_error_value_is_named_in_any_format(office, refusal, book, tmp_path, kind):
    (broken,) = office.convert([edit(book, tmp_path / "error.xlsx", {"O75": "=1/0"})], kind)
    assert "O75 of sheet 'Step 1' holds the error #DIV/0!" in refusal("diff", broken)


@settings(max_examples=80)
@given(st.data())
def test_any_garbled_export_gives_a_report_or_a_message(data):
    rows = plain_rows()
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell and "." not in cell[-6:]]
    junk = st.sampled_from(
        ["", "0", "-7", "1e99", "#", "#0", "Token", "Xĸ", "Y(c=9)", "Huffman Tree", "Forward Pass for #4", '"']
    )
    for row, column in data.draw(st.lists(st.sampled_from(filled), max_size=6)):
        rows[row][column] = data.draw(junk)
    with contextlib.suppress(InputError):
        result = diff(write_rows("a.tsv", rows[: data.draw(st.integers(1, 400))]))
        assert result.agree == str(result).endswith("The sheets agree.")
