"""The PDF, the deck and the SVG draw the figures, as independent readers see them."""

import os
import subprocess
import sys
from collections import Counter
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from lesson_support import (
    ARABIC,
    CHINESE,
    LONG_WORDS,
    colliding_words,
    font_sizes,
    large_text,
    lesson,
    named,
    pdf_pages,
    require_fonts,
    usual_lesson,
)
from pptx import Presentation
from support import AWKWARD, ROOT, SENTENCE, program

import sheetw2v
from sheetw2v.figures.geometry import Bar, Table
from sheetw2v.grid.theme import load_theme
from sheetw2v.writers.pdf import pdf_bytes
from sheetw2v.writers.pptx import deck_bytes
from sheetw2v.writers.svg import SvgWriter

THEME = load_theme()
MARKUP = " ".join(['#read("x")', "$5$", "*b*", "<b>&amp;", "a\x01\u202eb", "\\", "//", *AWKWARD[:4]])
NO_FONT = "\U0003fff0x"  # Unicode has no letter there yet


def assert_in_their_boxes(figures, pages):
    """Real fonts, against the widths that the layout reckons with."""
    require_fonts("Liberation Sans", "Liberation Mono")
    assert len(pages) == len(figures)
    for figure, (width, height, words) in zip(figures, pages, strict=True):
        assert (round(width), round(height)) == (960, 540)
        boxes = [text.box for text in figure.texts() if text.phrase]
        for word, ink in words:
            inside = (
                box.x - 1 <= ink.x and ink.right <= box.right + 1 and box.y < ink.centre[1] < box.bottom
                for box in boxes
            )
            assert any(inside), (figure.name, word)


@pytest.mark.parametrize("objective", ["softmax", "hierarchical"])
def test_a_pdf_has_a_figure_a_page_in_text_that_can_be_selected(objective):
    figures = usual_lesson("skipgram", objective)[1]
    pages = pdf_pages(data := pdf_bytes(figures, THEME))
    assert sorted(font_sizes(data))[:2] == [11, 14]  # the footer's, and the least of the rest
    assert_in_their_boxes(figures, pages)
    for figure, (_, _, words) in zip(figures, pages, strict=True):
        written = "".join(text.text for text in figure.texts()).replace(" ", "")
        assert Counter("".join(word for word, _ in words)) == Counter(written)


@pytest.mark.parametrize("text", [LONG_WORDS, CHINESE, ARABIC, MARKUP], ids=["long", "chinese", "arabic", "markup"])
def test_any_words_stay_in_their_boxes(text):
    require_fonts(letters=text if text in (CHINESE, ARABIC) else "")
    figures = lesson(text, 2, window=5, vector_size=3, tokens="whitespace")[1]
    figures = [figure for figure in figures if figure.name in ("windows", "network", "u", "W1_new", "map")]
    assert_in_their_boxes(figures, pdf_pages(pdf_bytes(figures, THEME)))


def test_the_numbers_after_an_arabic_word_keep_their_order():
    require_fonts(letters=ARABIC)
    figure = named(lesson(ARABIC)[1], "W1_new")
    (worked,), ((_, _, words),) = figure.parts("worked"), pdf_pages(pdf_bytes([figure], THEME))
    line = sorted((box.x, word) for word, box in words if worked.box.y < box.centre[1] < worked.box.bottom)
    assert " ".join(word for _, word in line).endswith(worked.text.partition(", ")[2])


def test_words_are_never_markup():
    figures = [named(lesson(MARKUP, 5, window=5, tokens="whitespace")[1], "y_pred")]
    wanted = {*MARKUP.split()} - {"a\x01\u202eb"} | {"a\\x01\\u202eb"}
    assert wanted <= {word for word, _ in pdf_pages(pdf_bytes(figures, THEME))[0][2]}
    assert wanted <= {element.text for element in ElementTree.fromstring(SvgWriter(THEME).figure(figures[0])).iter()}
    shapes = Presentation(BytesIO(deck_bytes(figures, THEME))).slides[0].shapes
    assert wanted <= {cell.text for shape in shapes if shape.has_table for cell in shape.table.iter_cells()}


def test_letters_that_no_font_has_are_reported(refusal):
    Path("rare.txt").write_text(f"one {NO_FONT} three", "utf-8")
    assert f"has the letters of {NO_FONT}" in refusal("rare.txt", "--tokens", "whitespace", "-o", "rare.pdf")
    assert not Path("rare.pdf").exists()
    with pytest.warns(UserWarning, match="no font on this computer has the letters"):
        sheetw2v.train(f"one {NO_FONT} three", tokens="whitespace", epochs=1).to_pptx("rare.pptx")


def test_a_deck_has_native_titles_tables_bars_and_notes():
    figures = usual_lesson("cbow", "negative")[1]
    deck = Presentation(BytesIO(deck_bytes(figures, THEME)))
    assert (deck.slide_width.pt, deck.slide_height.pt) == (960, 540)
    (listed,) = deck.element.xpath("p:notesMasterIdLst/p:notesMasterId/@r:id")  # or Keynote refuses the file
    assert deck.part.related_part(listed) is deck.notes_master.part
    for figure, slide in zip(figures, deck.slides, strict=True):
        assert slide.shapes.title.text == figure.title
        assert slide.notes_slide.notes_text_frame.text.splitlines() == figure.notes
        assert figure.parts("sentence")[0].text in figure.notes
        assert len({shape.shape_id for shape in slide.shapes}) == len(slide.shapes)
        tables = [[cell.text for cell in shape.table.iter_cells()] for shape in slide.shapes if shape.has_table]
        wanted = [item for item in figure.items if isinstance(item, Table)]
        assert tables == [[cell.text for row in table.rows for cell in row] for table in wanted]
        widths = [shape.width.pt for shape in slide.shapes if shape.name.startswith("Bar ")]
        assert widths == pytest.approx([item.box.width for item in figure.items if isinstance(item, Bar)], abs=0.01)


def test_libreoffice_draws_the_deck_with_nothing_wrapped_or_out_of_place(tmp_path):
    figures = [*usual_lesson("skipgram", "hierarchical")[1][:9], *lesson(LONG_WORDS, 6, window=5)[1][4:8]]
    Path("deck.pptx").write_bytes(deck_bytes(figures, THEME))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run([program("soffice"), profile, "--headless", "--convert-to", "pdf", "deck.pptx"], check=True)
    pages = pdf_pages(Path("deck.pdf").read_bytes())
    assert_in_their_boxes(figures, pages)
    assert [collision for _, _, words in pages for collision in colliding_words(words)] == []


def test_every_format_follows_the_theme():
    Path("theme.toml").write_text('[default]\nfont = "Liberation Serif"\n[target]\nfill = "123456"\ncolor = "FEDCBA"')
    theme, figure = load_theme("theme.toml"), named(lesson(theme="theme.toml")[1], "network")
    drawing = ElementTree.fromstring(SvgWriter(theme).figure(figure))
    assert drawing.get("font-family").startswith("'Liberation Serif'")
    assert drawing.find("{*}rect[@class='fill-target']").get("fill") == "#123456"
    assert drawing.find("{*}text[@class='ink-default on-target']").get("fill") == "#FEDCBA"

    with ZipFile(BytesIO(deck_bytes([figure], theme))) as deck:
        assert b'val="123456"' in deck.read("ppt/slides/slide1.xml")
        assert b'<a:latin typeface="Liberation Serif"' in deck.read("ppt/theme/theme1.xml")

    require_fonts("Liberation Serif")
    Path("themed.pdf").write_bytes(pdf_bytes([figure], theme))
    assert b"LiberationSerif" in subprocess.check_output([program("pdffonts"), "themed.pdf"])
    pixels = subprocess.check_output([program("pdftoppm"), "-r", "72", "themed.pdf"])[-960 * 540 * 3 :]
    chip = next(text.box for text in figure.texts() if text.fill == "target")
    assert pixels[3 * (960 * int(chip.centre[1]) + int(chip.x + 3)) :][:3].hex() == "123456"


def test_an_old_theme_still_draws_slides():
    theme = ROOT / "tests" / "stored" / "1" / "theme.toml"
    assert "Each word gets a score" in SvgWriter(load_theme(theme)).figure(named(lesson(theme=theme)[1], "u"))


@pytest.mark.parametrize("suffix", ["pdf", "pptx"])
def test_the_same_input_gives_the_same_file_which_is_replaced_only_while_untouched(suffix, corpus, command, refusal):
    path = Path(f"lecture.{suffix}")
    script = ["-m", "sheetw2v", corpus, "--epochs", "2", "-o", path]
    subprocess.run([sys.executable, *script], check=True, capture_output=True, env=_environment())
    first = path.read_bytes()
    command(corpus, "--epochs", 2, "--step", 2, "-o", path)
    assert path.read_bytes() != first
    getattr(sheetw2v.train(SENTENCE, epochs=2), f"to_{suffix}")(path)
    assert path.read_bytes() == first
    path.write_bytes(first + b"\n")
    assert "may hold your work" in refusal(corpus, "-o", path)


def _environment():
    return os.environ | {"PYTHONPATH": str(ROOT)}


def test_too_many_steps_for_slides_are_refused(corpus, refusal):
    assert "the limit for slides is 50" in refusal(corpus, "--step", "1-51", "-o", "many.pptx")


def test_a_decks_size_does_not_grow_with_the_vocabulary():
    small, large = (lesson(large_text(words), epochs=1)[1] for words in (50, 2500))
    for write in (pdf_bytes, deck_bytes):
        assert len(write(large, THEME)) < 1.1 * len(write(small, THEME))


def test_the_workbook_command_loads_nothing_for_slides(corpus):
    script = "import sys; from sheetw2v.__main__ import run; run(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, corpus], text=True, env=_environment()).split()
    assert "openpyxl" in loaded
    assert not {"typst", "pptx", "sheetw2v.figures.lesson"} & set(loaded)
