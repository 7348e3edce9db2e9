"""The HTML view, in a real browser."""

import os
import re

import pytest
from selenium import webdriver
from support import AWKWARD, SENTENCE, cells, program

from sheetw2v import train

_OFFLINE = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*_OFFLINE.split(), "window-size=1600,1200", *["no-sandbox"] * is_root):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


def point_at(browser, sheet, address):
    cell = browser.find_element("css selector", f'[data-sheet="{sheet}"] [data-cell="{address}"]')
    browser.execute_script("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", cell)
    webdriver.ActionChains(browser).move_to_element(cell).perform()
    lit = {cell.get_attribute("data-cell") for cell in browser.find_elements("css selector", ".source")}
    return browser.find_element("tag name", "output").get_attribute("textContent"), lit


def test_pointing_shows_the_formula_and_lights_its_sources(browser, command, corpus, tmp_path):
    command(corpus, "-o", "page.html", "--step", "1-2")
    browser.get((tmp_path / "page.html").as_uri())
    shown, lit = point_at(browser, "Step 1", "O75")
    assert shown == "O75  =SUMPRODUCT($C$74:$C$83,F74:F83)"
    assert lit == {f"{column}{row}" for column in "CF" for row in range(74, 84)}
    carried = browser.find_element("css selector", """[data-formula^="='Step 1'!"]""")
    source = carried.get_attribute("data-formula").partition("!")[2]
    assert point_at(browser, "Step 2", carried.get_attribute("data-cell"))[1] == {source}
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_the_page_has_the_workbooks_cells_in_their_columns_and_words_stay_text(browser, tmp_path):
    run = train(
        " ".join([*AWKWARD, "<script>document.title='x'</script>"]), tokens="whitespace", objective="hierarchical"
    )
    run.to_html(page := tmp_path / "page.html")
    run.to_excel("book.xlsx")
    browser.get(page.as_uri())
    drawn = browser.execute_script(
        "return [...document.querySelectorAll('[data-cell]')].map(c => [c.dataset.cell, c.textContent, c.offsetLeft])"
    )
    stored = {address: value for (sheet, address), value in cells("book.xlsx").items() if sheet == "Step 1"}
    stored = {address: value for address, value in stored.items() if not str(value).startswith("Pick another")}
    assert {address for address, _, _ in drawn} == stored.keys() and browser.title != "x"
    lefts = {}
    for address, text, left in drawn:
        assert text == stored[address] or float(text) == pytest.approx(stored[address], abs=5.01e-4)
        assert lefts.setdefault(address.rstrip("0123456789"), left) == left


def test_a_step_shows_itself_in_a_notebook_unless_it_is_huge():
    html = train(SENTENCE).step(1)._repr_html_()
    assert "<div>-1.369</div>" in html and not re.search(r"https?:|src=", html)
    assert "too large" in train(SENTENCE, vector_size=1000, epochs=1).step(1)._repr_html_()
