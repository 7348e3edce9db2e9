"""The lesson's page in a real browser: moving about, asking the class, playing, printing and reading it."""

import base64
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from support import AWKWARD, ROOT, SENTENCE, STORY, program

from sheetw2v import train
from sheetw2v.base.saving import is_sealed
from sheetw2v.figures.geometry import Box
from sheetw2v.figures.lesson import lesson_figures
from sheetw2v.grid.theme import load_theme

pytest_plugins = ["browser"]


def test_keys_move_through_figures_and_steps_from_the_start(page, lesson):
    page.open(lesson)
    assert page.shown == "step-1-windows"
    moves = [
        (Keys.RIGHT, "step-1-network"),
        (Keys.SPACE, "step-1-one_hot"),
        (Keys.PAGE_DOWN, "step-1-h"),
        (Keys.DOWN, "step-1-u"),
        (Keys.LEFT, "step-1-h"),
        (Keys.PAGE_UP, "step-1-one_hot"),
        (Keys.END, "neighbours"),
        (Keys.RIGHT, "neighbours"),
        (Keys.HOME, "step-1-windows"),
    ]
    for key, address in moves:
        page.press(key)
        assert page.shown == address
    page.go("step-1-loss_after")
    page.press(Keys.RIGHT)
    assert page.shown == "step-2-one_hot"
    webdriver.ActionChains(page.driver).key_down(Keys.SHIFT).send_keys(Keys.LEFT).key_up(Keys.SHIFT).perform()
    assert page.shown == "step-1-one_hot"


def test_keys_still_turn_the_page_after_a_click_on_a_button_or_a_number(page, lesson):
    page.open(lesson, "step-1-h")
    page.find("#previous").click()
    page.press(Keys.SPACE)
    assert page.shown == "step-1-h"
    page.number("h[3]").click()
    page.press(Keys.RIGHT)
    assert page.shown == "step-1-u"
    page.find("#rate").click()
    page.press(Keys.PAGE_DOWN)
    assert page.shown == "step-1-y_pred"


def test_contents_addresses_and_reloading(page, lesson):
    page.open(lesson, "no-such-figure")
    page.find("#open-contents").click()
    page.all("#contents summary")[1].click()
    page.find('#contents a[href="#step-2-EH"]').click()
    assert page.shown == "step-2-EH" and not page.find("#contents").is_displayed()
    page.press(Keys.RIGHT)
    assert page.driver.current_url.endswith("#step-2-dW1")
    page.driver.refresh()
    assert page.shown == "step-2-dW1"
    page.driver.back()
    assert page.shown == "step-1-windows"


def test_it_has_every_slide_and_needs_no_network(page, lesson):
    page.open(lesson)
    addresses = page.script("return [...document.querySelectorAll('section')].map(section => section.id)")
    addresses.remove("training")
    assert addresses == [figure.address for figure in lesson_figures(train(SENTENCE), [1, 2], load_theme())]
    assert page.script("return performance.getEntriesByType('resource').length") == 0
    assert set(re.findall(r"https?://[^\"]*", lesson.read_text("utf-8"))) == {"http://www.w3.org/2000/svg"}


def test_the_same_input_gives_the_same_sealed_bytes(lesson, corpus):
    subprocess.run(
        [sys.executable, "-m", "sheetw2v", corpus, "--step", "1-2", "-o", Path.cwd() / "again.html"],
        cwd=ROOT,
        check=True,
    )
    assert Path("again.html").read_bytes() == lesson.read_bytes() and is_sealed(lesson.read_bytes())


def test_the_example_page_is_current():
    """To renew it: python -m sheetw2v templates/corpus.txt -o outputs/example.html"""
    example = (ROOT / "outputs" / "example.html").read_text("utf-8")
    made = train(SENTENCE).file_bytes("made.html").decode()
    # Without the data and the seal: a sum's last digits may differ from one processor to another.
    kept, new = (re.sub(r'<script id="lesson".*|<!-- sheetw2v.*', "", text).splitlines() for text in (example, made))
    assert kept == new


def test_the_workbook_command_loads_none_of_the_lesson(corpus):
    probe = "import sys; from sheetw2v.__main__ import run; run(sys.argv[1:]); print(*sys.modules)"
    arguments = [sys.executable, "-c", probe, corpus, "-o", Path.cwd() / "book.xlsx"]
    loaded = subprocess.check_output(arguments, cwd=ROOT, encoding="utf-8").splitlines()[-1].split()
    assert "sheetw2v.run" in loaded
    assert not [
        name for name in loaded if re.match(r"sheetw2v\.(figures|writers\.(page|notebook|svg))|typst|pptx", name)
    ]


def test_full_screen(page, lesson):
    page.open(lesson).press("f")
    page.wait("return document.fullscreenElement && document.querySelector('#stage').offsetHeight === innerHeight")
    page.press("f")
    page.wait("return !document.fullscreenElement")


def test_a_hidden_result_shows_when_it_is_clicked(page, lesson):
    page.open(lesson, "step-1-u").find("#hide").click()
    assert "−1.369" not in page.text(".current") and "negative" not in page.text(".current")
    assert "0.236" in page.text(".current") and not any("−1.369" in name for name in page.spoken())
    page.number("h[0]").click()
    assert "−1.369" not in page.text("body")
    page.number("u[fun]").click()
    assert "−1.369" in page.text(".current")

    page.press(Keys.SPACE)
    assert page.shown == "step-1-y_pred" and not any(bar.is_displayed() for bar in page.all(".current .bar"))
    page.press(Keys.PAGE_DOWN)
    assert page.shown == "step-1-y_pred" and "0.218" in page.text(".current")
    page.press(Keys.PAGE_DOWN, "h")
    assert "−0.984" in page.text(".current")


def test_the_slider_and_the_play_button_run_through_the_stored_training(page, lesson):
    def on_the_map():
        return page.script(
            "return [...document.querySelectorAll('.current circle[data-word]')].map(dot => dot.cx.baseVal.value)"
        )

    run = train(SENTENCE)
    page.open(lesson, "training")
    assert "stored run" in page.text("#player") and f"loss {run.losses.iloc[-1]:.2f}" in page.text("#player")
    trained = on_the_map()
    page.find("#moment").send_keys(Keys.HOME)
    assert "Before training" in page.text("#player") and page.shown == "training"
    # The dots stand where the engine's vectors do, on one scale.
    xs = [*run.learnt.map.before["x"], *run.learnt.map.after["x"]]
    scale = (trained[1] - trained[0]) / (xs[10] - xs[9])
    assert on_the_map() + trained == pytest.approx([trained[0] + scale * (x - xs[9]) for x in xs], abs=0.5)

    page.find("#moment").send_keys(Keys.END, Keys.LEFT, Keys.LEFT)
    step, epoch, loss, _ = run.learnt.map.snapshots[-3]
    assert f"Epoch {epoch} of 50, step {step}: loss {loss:.2f}" in page.text("#player")
    page.find("#play").click()
    page.wait("return document.querySelector('#play').textContent === 'Play'")
    assert "Epoch 50 of 50" in page.text("#player") and on_the_map() == pytest.approx(trained, abs=0.02)


def test_names_on_the_moving_map_keep_clear_of_each_other(page, tmp_path):
    train(STORY, epochs=200).to_html("story.html")
    page.open(tmp_path / "story.html", "training").find("#moment").send_keys(Keys.HOME)
    for _ in range(6):
        names = "[...document.querySelectorAll('.current text[data-word]')].map(name => name.getBoundingClientRect())"
        boxes = [Box(*box) for box in page.script(f"return {names}.map(box => [box.x, box.y, box.width, box.height])")]
        assert len(boxes) > 8 and not any(one.overlaps(other, 2) for one, other in combinations(boxes, 2))
        page.press(*[Keys.RIGHT] * 9)


@pytest.mark.parametrize("phone", [False, True], ids=["desk", "phone"])
def test_it_prints_a_whole_figure_on_each_page(page, tmp_path, phone):
    train(SENTENCE).to_html("one.html")
    if phone:
        page.screen(390, 760, phone=True)
    page.open(tmp_path / "one.html", "step-1-u").number("W2[0, natural]").click()
    page.press("2", Keys.ENTER, Keys.ESCAPE, "d")
    paper = {"paperWidth": 8.27, "paperHeight": 11.69} if phone else {}
    printed = page.driver.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True, **paper})["data"]
    Path("printed.pdf").write_bytes(base64.b64decode(printed))
    *sheets, _ = subprocess.check_output([program("pdftotext"), "printed.pdf", "-"], encoding="utf-8").split("\f")
    titles = page.script("return [...document.querySelectorAll('section h2')].map(title => title.textContent)")
    assert len(sheets) == len(titles)
    for number, (sheet, title) in enumerate(zip(sheets, titles, strict=True), 1):
        assert title in sheet and f"{number} of {len(titles)}" in sheet and "Contents" not in sheet
    places = subprocess.check_output([program("pdftotext"), "-bbox", "printed.pdf", "-"], encoding="utf-8")
    for sheet in places.split("<page ")[1:]:
        width, *edges = map(float, re.findall(r'(?:width|xMin|xMax)="([\d.]+)"', sheet))
        assert 0 < min(edges) < 0.1 * width and 0.9 * width < max(edges) < width
    edited = f"{page.script('return sheetw2v.values(1, arguments[0])[0][0]', 'EI'):.3f}"
    assert edited != "0.436" and edited in sheets[7] and "typed over" in sheets[7]  # a figure that was never opened


def test_a_phone_has_readable_prose_and_swipes(page, lesson):
    page.screen(390, 760, phone=True)
    page.open(lesson, "step-1-u")
    page.swipe((300, 200), (100, 210))
    assert page.shown == "step-1-y_pred"
    page.swipe((100, 200), (300, 190))
    page.swipe((200, 300), (190, 150))
    assert page.shown == "step-1-u"
    assert page.find(".current p.worked").rect["width"] > 300 and page.text(".current h2") == "Each word gets a score"
    assert page.script("return document.documentElement.scrollWidth") <= 390
    page.find("#enlarge").click()
    assert page.number("h[0]").rect["height"] > 20
    page.number("h[0]").click()
    assert page.text("#names").startswith("h[0] = w_t[natural] × W1[natural, 0]")


def luminance(colour):
    shares = [int(byte) / 255 for byte in re.findall(r"\d+", colour)[:3]]
    linear = [x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("objective", ["softmax", "negative", "hierarchical"])
def test_in_dark_mode_every_text_stands_out_from_its_fill(page, tmp_path, objective):
    train(SENTENCE, objective=objective, epochs=2).to_html("dark.html")
    page.prefer("dark")
    page.open(tmp_path / "dark.html")
    pairs = page.script(
        "const fill = element => getComputedStyle(element).fill;"
        "const role = text => /\\bon-(\\w+)/.exec(text.classList)?.[1] ?? 'slide';"
        "const back = text => document.querySelector(`rect.fill-${role(text)}:not(.bar)`);"
        "const texts = [...document.querySelectorAll('text')];"
        "return [...new Set(texts.map(text => `${fill(text)} on ${fill(back(text))}`))]"
    )
    assert len(pairs) > 8 and luminance(page.find(".paper").value_of_css_property("fill")) < 0.02
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair.split(" on ")))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
    page.press("d")
    assert page.find(".paper").value_of_css_property("fill") == "rgb(255, 255, 255)"


def test_it_follows_the_theme(page, tmp_path):
    Path("theme.toml").write_text('[slide]\nfill = "102030"\n[default]\ncolor = "EEEEEE"\nfont = "Courier New"')
    train(SENTENCE, epochs=1).to_html("themed.html", theme="theme.toml")
    page.open(tmp_path / "themed.html")
    assert page.find("body").value_of_css_property("background-color") == "rgba(16, 32, 48, 1)"
    assert page.find(".part-title").value_of_css_property("font-family").startswith('"Courier New"')


def test_a_screen_reader_gets_the_title_and_the_working_once(page, lesson):
    page.open(lesson, "step-1-u")
    spoken = page.spoken()
    assert "heading: Each word gets a score" in spoken and "button: −1.369" in spoken
    assert sum(name.startswith("StaticText: u[language] = 0.236 × (−0.406)") for name in spoken) == 1
    assert not any("Softmax turns" in name for name in spoken)


def test_without_scripts_the_figures_follow_each_other(page, lesson):
    page.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        spoken = page.open(lesson).spoken()
    finally:
        page.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert {"heading: Each word gets a score", "heading: The same rule holds for W2"} <= set(spoken)


def test_words_stay_text(page, tmp_path):
    words = ["</script>", "$5", "<!--", "<script>", "$data", "&amp;", "</svg>", "a\\b", "'Step", *AWKWARD]
    train(" ".join(words), tokens="whitespace", objective="negative", epochs=1).to_html("awkward.html")
    page.open(tmp_path / "awkward.html", "step-1-h").number("h[0]").click()
    assert "W1[</script>, 0]" in page.text("#names") and "$5" in page.text(".current")
    assert len(page.all("script")) == 3 and not page.all("b")
    page.go("training")
    page.find("#moment").send_keys(Keys.HOME)
    assert "&amp;" in page.text(".current")
