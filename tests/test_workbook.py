"""What the workbook holds and how it looks."""

import re
import subprocess
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strict_package import check_package
from support import AWKWARD, ROOT, SENTENCE, STORY, VARIANTS, cells, corpora, original_cells, program

from sheetw2v import train
from sheetw2v.base import limits

WATERMARKS = {"M5", "O5", "P5", "Z27", "R53", "O86", "Q100"}
CORRECTED = {"M44": "1", "M49": "0", "O105": "0.009", "W160": "0.00943", "AG160": "-0.02009"}


def test_the_first_sheet_mirrors_the_original(book):
    ours = {address: value for (sheet, address), value in cells(book).items() if sheet == "Step 1"}
    wanted = {address: text for address, text in original_cells().items() if address not in WATERMARKS} | CORRECTED
    assert len(wanted) == 1963 and not WATERMARKS & ours.keys()
    off_by_one = []
    for address, text in wanted.items():
        if re.fullmatch(r"-?\d+\.\d+", text):
            decimals = len(text.partition(".")[2])
            miss = round(abs(ours[address] - float(text)) * 10**decimals, 6)
            assert miss < 1.5, address
            off_by_one += [address] * (miss > 0.5)
        else:
            assert str(ours[address]) == text or ours[address] == float(text), address
    # The original's weights have digits beyond the five that it shows.
    assert len(off_by_one) == 41 and off_by_one[0] == "O77"


def test_only_givens_are_constants_and_previewers_see_numbers(book):
    formulas = cells(book, formulas=True)
    numbers = {address for address, text in original_cells().items() if re.fullmatch(r"-?[\d.]+", text)}
    constants = {address for address in numbers if not str(formulas["Step 1", address]).startswith("=")}
    assert len(constants) == 90 + 90 + 27 + 2  # W1, W2, three columns of word numbers, the size and the rate
    assert formulas["Step 1", "O75"] == "=SUMPRODUCT($C$74:$C$83,F74:F83)"
    assert max(len(str(formulas["Step 1", address])) for address in numbers) < 50
    assert pd.read_excel(book, header=None, engine="openpyxl").iloc[74, 14] == pytest.approx(-1.369, abs=5e-4)


def test_colours_legend_and_credit(book):
    sheet = openpyxl.load_workbook(book).worksheets[0]
    fills = {"C6": "FF9900", "D6": "B6D7A8", "Q60": "CCCCCC", "F89": "FCE5CD", "M89": "F9CB9C", "G102": "D9D2E9"}
    assert {address: sheet[address].fill.fgColor.rgb[2:] for address in fills} == fills
    legend = next(cell for row in sheet for cell in row if str(cell.value).startswith("Editable"))
    assert legend.fill.fgColor == sheet["F61"].fill.fgColor == sheet["N145"].fill.fgColor != sheet["M157"].fill.fgColor
    assert "Derek Chia" in sheet["B1"].value
    assert sheet["F60"].border.left.style == "medium" and not sheet.sheet_view.showGridLines


def test_a_theme_overrides_colours_fonts_and_formats(command, corpus, tmp_path):
    (tmp_path / "t.toml").write_text('[default]\nfont = "Verdana"\n[target]\nfill = "#00ffff"\n[value]\nformat = "0.0"')
    command(corpus, "--theme", "t.toml", "-o", "t.xlsx")
    sheet = openpyxl.load_workbook("t.xlsx").worksheets[0]
    assert (sheet["C6"].fill.fgColor.rgb, sheet["C6"].font.name) == ("FF00FFFF", "Verdana")
    assert (sheet["O75"].number_format, sheet["C145"].number_format) == ("0.0", "0.00000")


@pytest.mark.parametrize(
    ("theme", "message"),
    [
        ("[", "not TOML"),
        ("[nope]", "the roles are"),
        ("[target]\nfil = 1", "the keys are"),
        ('[EI]\nfill = "red"', "hex"),
    ],
)
def test_a_bad_theme_is_refused(refusal, corpus, tmp_path, theme, message):
    (tmp_path / "t.toml").write_text(theme)
    assert message in refusal(corpus, "--theme", "t.toml")


@given(text=corpora, variant=st.sampled_from(VARIANTS), size=st.sampled_from([1, 2, 17]), window=st.integers(1, 13))
def test_every_package_passes_the_strict_check(text, variant, size, window):
    train(text, vector_size=size, window=window, epochs=2, **variant).to_excel("any.xlsx", steps=[2, 3, 6])
    check_package("any.xlsx")


@pytest.mark.parametrize(
    ("good", "bad"),
    [(b'r="O75"', b'r="N74"'), (b"<v>0.01</v>", b"<v>nan</v>"), (b"<f>MAX(", b"<f>LET("), (b's="1"', b's="9999"')],
)
def test_the_strict_check_can_fail(book, good, bad):
    with ZipFile(book) as source, ZipFile("broken.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(good, bad))
    with pytest.raises(AssertionError):
        check_package("broken.xlsx")


def test_words_stay_text_also_in_libreoffice(office, tmp_path):
    path = tmp_path / "awkward.xlsx"
    train(" ".join([*AWKWARD, "bell\x07"]), tokens="whitespace", epochs=1).to_excel(path)
    check_package(path)
    (export,) = office.convert([path], "csv:Text - txt - csv (StarCalc):44,34,76")
    for table in (
        pd.read_excel(path, engine="calamine", dtype=object, na_filter=False),
        pd.read_csv(export, dtype=str, na_filter=False),
    ):
        tokens = table.iloc[:, 2].tolist()
        assert tokens[tokens.index("Token") + 1 :][: len(AWKWARD) + 1] == [*AWKWARD, "bell\x07"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (SENTENCE, {}),
        (STORY, {"vector_size": 3, "window": 3, "objective": "hierarchical"}),
        (STORY, {"vector_size": 25}),
    ],
)
def test_printed_sections_are_whole(office, tmp_path, text, options):
    path = tmp_path / "print.xlsx"
    train(text, **options).to_excel(path)
    (pdf,) = office.convert([path], "pdf")
    printed = subprocess.run(
        [program("pdftotext"), "-layout", pdf, "-"], capture_output=True, text=True, check=True
    ).stdout
    pages = printed.split("\f")[:-1]
    headings = (
        "Made with|2. Sliding|3. One-hot|4. Skip|Error For|Backprop|Updated weights|Loss by|Map|Cosine|Nearest|Trained"
    )
    assert all(re.search(headings, "\n".join(page.strip().splitlines()[:3])) for page in pages)
    assert "###" not in printed
    assert openpyxl.load_workbook(path).worksheets[0].page_setup.orientation == "landscape"


def test_the_sheet_quotes_lone_words_and_owns_up_to_given_weights():
    train("Hello. The cat sat.", vector_size=1, weights=([[0.5]] * 4, [[0.5] * 4])).to_excel("lone.xlsx")
    assert {"hello", "the cat sat", "given"} <= {value for at, value in cells("lone.xlsx").items() if at[1][0] in "BF"}


def test_a_later_step_says_where_it_is(tmp_path):
    train(SENTENCE).to_excel("late.xlsx", steps=137)
    sheet = openpyxl.load_workbook("late.xlsx")["Step 137"]
    assert "epoch 14, window #7" in sheet["F54"].value and "result of steps 1 to 136" in sheet["F54"].value
    assert sheet["B18"].fill.fgColor.rgb == "FFFFE599" != sheet["B6"].fill.fgColor.rgb


def test_the_sheets_on_training_hold_the_runs_results(book):
    run, stored = train(SENTENCE), cells(book)
    assert [stored["Training", f"C{row}"] for row in range(5, 55)] == run.losses.tolist()
    embeddings = [value for (sheet, _), value in stored.items() if sheet == "Embeddings"]
    assert embeddings.count(pytest.approx(run.most_similar("machine", 1)["fun"], abs=1e-12)) == 4
    with ZipFile(book) as archive:
        loss, words = (archive.read(f"xl/charts/chart{number}.xml").decode() for number in (1, 2))
    assert f"<v>{run.losses.tolist()[0]!r}</v>" in loss
    assert all(f"<v>{word}</v>" in words for word in SENTENCE.split())


def test_a_long_text_draws_a_stretch_and_no_more_cells():
    def drawn(repeats):
        train(f"{SENTENCE} " * repeats, epochs=1).to_excel("long.xlsx", steps=60)
        return cells("long.xlsx")

    short, long = drawn(12), drawn(300)
    assert len(short) == len(long)
    assert "draws windows #45 to #74 of 3,000" in long["Step 60", "E2"]


def test_the_largest_vocabulary_fits_in_excels_columns():
    text = "a b\n" + "\n".join(f"w{number}" for number in range(limits.VOCABULARY - 2))
    train(text, vector_size=1, epochs=1).to_excel("wide.xlsx")
    sheet = openpyxl.load_workbook("wide.xlsx", read_only=True).worksheets[0]
    assert limits.VOCABULARY < sheet.max_column <= 16_384


def test_the_example_workbook_is_current(book):
    """To renew it: python -m sheetw2v templates/corpus.txt -o outputs/example.xlsx"""
    example = ROOT / "outputs" / "example.xlsx"
    for formulas in (True, False):
        assert cells(example, formulas) == pytest.approx(cells(book, formulas), abs=1e-9)
    kept, made = (openpyxl.load_workbook(path).worksheets[0] for path in (example, book))
    assert [repr(cell.fill.fgColor.rgb) for row in kept for cell in row] == [
        repr(c.fill.fgColor.rgb) for r in made for c in r
    ]
