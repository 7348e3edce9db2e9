"""The notebook views, in a real JupyterLab that is served on this machine alone."""

import io
import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from browser import Page, chromium
from PIL import Image
from selenium.webdriver import Keys
from support import SENTENCE, every_variant, program

from sheetw2v import InputError, train

PRICES = "tea costs $5 and cake $7"
CELLS = [
    f"import sheetw2v\nrun = sheetw2v.train({PRICES!r}, tokens='whitespace', epochs=5)\nrun.step(1)",
    "run",
    "run.step(1).figure('windows')",
]
_SETTINGS = {
    "apputils-extension/themes": {"theme": "JupyterLab Dark"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
_FLAGS = (
    "--no-browser --allow-root --ip=127.0.0.1 --port=0 --LabApp.expose_app_in_browser=True --LabApp.news_url=None "
    "--LabApp.extension_manager=readonly --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
)


@contextmanager
def jupyterlab(folder):
    """Gives the address of a server whose settings, signatures and notebooks all lie in the folder."""
    for name, settings in _SETTINGS.items():
        path = folder / "config" / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    places = {f"JUPYTER_{name.upper()}_DIR": str(folder / name) for name in ("config", "data", "runtime")}
    own = {"IPYTHONDIR": str(folder / "ipython"), "JUPYTER_TOKEN": secrets.token_hex(16), **places}
    command = [sys.executable, "-m", "jupyterlab", *_FLAGS.split()]
    with subprocess.Popen(command, cwd=folder, env=os.environ | own) as server:
        try:
            deadline = time.monotonic() + 60
            while not any((folder / "runtime").glob("jpserver-*.html")):  # written after the .json
                assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.1)
            (details,) = (json.loads(path.read_text()) for path in (folder / "runtime").glob("jpserver-*.json"))
            yield f"{details['url']}doc/tree/{{}}?token={own['JUPYTER_TOKEN']}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Opens "new.ipynb", which has not been run, or "sent.ipynb", which somebody else ran."""
    folder = tmp_path_factory.mktemp("lab")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS], metadata=kernel)
    nbformat.write(notebook, folder / "new.ipynb")
    run = train(PRICES, tokens="whitespace", epochs=5)
    for cell, shown in zip(notebook.cells, (run.step(1), run, run.step(1).figure("windows")), strict=True):
        data = {"text/html": shown._repr_html_(), "text/plain": repr(shown)}
        cell.outputs = [nbformat.v4.new_output("display_data", data)]
    nbformat.write(notebook, folder / "sent.ipynb")
    with jupyterlab(folder) as address, chromium() as driver:
        page = Page(driver)

        def open_notebook(name):
            driver.get(address.format(name))
            page.wait(
                "return window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'", 50
            )
            page.wait(
                "return document.body.dataset.jpThemeLight === 'false' && !document.querySelector('#jupyterlab-splash')"
            )
            return page

        yield open_notebook


def can_be_read(element):
    """It is mostly one colour, and has a good deal that stands out from it."""
    greys = np.asarray(Image.open(io.BytesIO(element.screenshot_as_png)).convert("L"), dtype=int)
    return (np.abs(greys - np.median(greys)) > 120).mean() > 0.01


def test_an_untrusted_notebook_keeps_every_figure_and_its_dollars(lab):
    page = lab("sent.ipynb")
    page.wait("return document.querySelectorAll('.jp-OutputArea img').length > 19")
    images = page.all(".jp-OutputArea img")
    assert not page.all(".jp-OutputArea iframe, mjx-container")
    assert all(image.is_displayed() and image.get_property("naturalWidth") for image in images)
    assert "$5" in images[0].get_attribute("alt") and can_be_read(images[4])
    assert "neighbour" in " ".join(image.get_attribute("alt") for image in images[16:-1])


def test_run_in_the_dark_theme_the_lesson_is_live_and_dollars_are_no_maths(lab):
    page = lab("new.ipynb")
    page.script("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.wait("return document.querySelectorAll('.jp-OutputArea-output').length === 3", 50)
    assert sum(image.is_displayed() for image in page.all(".jp-OutputArea img")) == 1
    assert not page.all("mjx-container")
    lesson, results = page.all(".jp-OutputArea iframe")

    page.script("arguments[0].scrollIntoView({block: 'center'})", lesson)
    page.driver.switch_to.frame(lesson)
    page.wait("return document.querySelector('.current')")
    assert {"$5", "$7"} <= set(page.text(".current svg").split())
    page.find("#next").click()
    page.press(Keys.RIGHT, Keys.RIGHT)
    page.number("W1[tea, 0]").click()
    page.press("2", Keys.ENTER)
    assert page.number("h[0]").text == "2.000"
    page.driver.switch_to.default_content()
    assert can_be_read(lesson) and len(page.all(".jp-CodeCell")) == 3  # no key reached the notebook

    page.script("arguments[0].scrollIntoView({block: 'center'})", results)
    page.driver.switch_to.frame(results)
    assert [section.get_attribute("id") for section in page.all("section")] == [
        "loss_curve",
        "map",
        "training",
        "neighbours",
    ]
    page.driver.switch_to.default_content()


@every_variant
def test_every_stage_of_a_step_has_a_figure(variant):
    step = train(SENTENCE, epochs=1, vector_size=2, **variant).step(2)
    assert all(step.figure(name).title for name in step)
    with pytest.raises(InputError, match=r"no figure 'v'.* u, "):
        step.figure("v")


def test_a_figure_is_saved_and_keeps_what_somebody_changed():
    figure = train(SENTENCE).step(1).figure("u")
    for _ in range(2):
        figure.save("u.svg")
    assert "−1.369" in [text.text for text in ElementTree.parse("u.svg").iterfind(".//{*}text")]
    figure.save("u.pdf")
    assert "−1.369" in subprocess.check_output([program("pdftotext"), "u.pdf", "-"], encoding="utf-8")
    Path("u.svg").write_text("<svg>mine</svg>")
    with pytest.raises(InputError, match="may hold your work"):
        figure.save("u.svg")
    with pytest.raises(InputError, match=r"ends in \.svg or"):
        figure.save("u.png")
