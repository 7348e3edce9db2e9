"""What the workbook holds and how it looks."""

import re
import subprocess
from itertools import takewhile
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strict_package import check_package
from support import AWKWARD, ROOT, SENTENCE, STORY, VARIANTS, cells, corpora, program, under

from sheetw2v import train
from sheetw2v.base import limits
from sheetw2v.grid.theme import load_theme


def test_previewers_see_numbers(book):
    assert pd.read_excel(book, header=None, engine="openpyxl").iloc[74, 14] == pytest.approx(-1.369, abs=5e-4)


def test_frames_legend_and_credit(book):
    sheet = openpyxl.load_workbook(book).worksheets[0]
    assert [sheet[address].fill.fgColor.rgb[2:] for address in ("C6", "D6")] == ["FF9900", "B6D7A8"]
    legend, rate = sheet[under(book, "Yours to change", 0)], sheet[under(book, "Learning Rate")]
    assert legend.fill.fgColor == sheet["F61"].fill.fgColor == rate.fill.fgColor != sheet["O75"].fill.fgColor
    assert "Derek Chia" in sheet[under(book, "About this sheet")].value
    assert sheet["F60"].border.left.style == "medium" and not sheet.sheet_view.showGridLines


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        ("0.00;(0.00)", ["1234.57", "(1.50)", "0.00"]),
        ("+0.0;[Red]-0.0;0", ["+1234.6", "-1.5", "0"]),
        ("#,##0.0##", ["1,234.568", "-1.5", "0.0"]),
        ("0.0%", ["123456.8%", "-150.0%", "0.0%"]),
        ("0.00E+00", ["1.23E+03", "-1.50E+00", "0.00E+00"]),
        ("00;0", ["1235", "2", "00"]),
    ],
)
def test_a_number_is_shown_outside_the_workbook_as_libreoffice_shows_it(office, tmp_path, number_format, shown):
    numbers, book = [1234.5678, -1.5, 0], openpyxl.Workbook()
    for row, number in enumerate(numbers, 1):
        book.active.cell(row, 1, number).number_format = number_format
    book.save(path := tmp_path / "formats.xlsx")
    (export,) = office.convert([path], "csv:Text - txt - csv (StarCalc):9,34,76")
    (tmp_path / "t.toml").write_text(f'[value]\nformat = "{number_format}"')
    assert list(map(load_theme("t.toml").style("value").show, numbers)) == export.read_text().split() == shown


def test_a_theme_overrides_colours_fonts_and_formats(command, corpus, tmp_path):
    (tmp_path / "t.toml").write_text('[default]\nfont = "Verdana"\n[target]\nfill = "#00ffff"\n[value]\nformat = "0.0"')
    command(corpus, "--theme", "t.toml", "-o", "t.xlsx")
    sheet = openpyxl.load_workbook("t.xlsx").worksheets[0]
    assert (sheet["C6"].fill.fgColor.rgb, sheet["C6"].font.name) == ("FF00FFFF", "Verdana")
    assert (sheet["O75"].number_format, sheet[under("t.xlsx", "Weight (W1)")].number_format) == ("0.0", "0.00000")


@pytest.mark.parametrize(
    ("theme", "message"),
    [
        ("[", "not TOML"),
        ("[nope]", "the roles are"),
        ("[target]\nfil = 1", "the keys are"),
        ('[EI]\nfill = "red"', "hex"),
        ('[value]\nformat = "[Orange]0.00"', "the colours are"),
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
    step_pages = takewhile(lambda page: "Loss by epoch" not in page, pages)
    openings = r"Corpus|2. Sliding|3. One-hot|4. Skip|Huffman|Paths|Look up|Error For|Backprop|Updated w|What the"
    openings += r"|^\s*\w+ = |The working"  # or an equation's note
    assert all(re.search(openings, "\n".join(page.strip().splitlines()[:3])) for page in step_pages)
    assert "###" not in printed
    assert openpyxl.load_workbook(path).worksheets[0].page_setup.orientation == "landscape"


def test_the_sheet_quotes_lone_words_and_owns_up_to_given_weights():
    train("Hello. The cat sat.", vector_size=1, weights=([[0.5]] * 4, [[0.5] * 4])).to_excel("lone.xlsx")
    assert {"hello", "the cat sat", "given"} <= {value for at, value in cells("lone.xlsx").items() if at[1][0] in "BF"}


def test_the_largest_text_stated_for_google_sheets_is_within_its_ten_million_cells():
    stated = re.search(r"up to (\d+) distinct words fits", (ROOT / "docs" / "lecture.md").read_text("utf-8"))[1]
    for objective in ("softmax", "negative", "hierarchical"):
        train(" ".join(f"w{word}" for word in range(int(stated))), objective=objective, epochs=1).to_excel("a.xlsx", 3)
        book = openpyxl.load_workbook("a.xlsx", read_only=True)
        assert sum(max(sheet.max_row, 1000) * max(sheet.max_column, 26) for sheet in book) < 10_000_000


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
