"""Real Chromium, the lesson's page as a user handles it, and fixtures for both. PYTEST_DONT_REWRITE"""

import os

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait
from support import SENTENCE, program

from sheetw2v import train

_OFFLINE = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*_OFFLINE.split(), "window-size=1280,900", *["no-sandbox"] * is_root):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


class Page:
    def __init__(self, driver):
        self.driver, self.script = driver, driver.execute_script

    def open(self, path, address=""):
        self.driver.get("about:blank")
        self.driver.get(path.resolve().as_uri() + (address and f"#{address}"))
        return self

    def go(self, address):
        """As by typing in the address bar."""
        self.driver.execute_async_script(
            "const [hash, done] = arguments; if (location.hash === hash) done();"
            "addEventListener('hashchange', () => done(), {once: true}); location.hash = hash",
            f"#{address}",
        )

    def wait(self, condition, seconds=30):
        return WebDriverWait(self.driver, seconds, 0.05).until(lambda _: self.script(condition))

    def spoken(self):
        """What the browser offers a screen reader, as "role: name"."""
        nodes = self.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
        return [
            f"{node['role']['value']}: {node['name']['value']}"
            for node in nodes
            if not node["ignored"] and "name" in node
        ]

    def screen(self, width, height, phone=False):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone})

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def text(self, selector):
        """What can be seen of it."""
        return self.find(selector).text

    def number(self, name):
        return self.find(f'.current [aria-description="{name}"]')

    def marked(self, mark):
        """The names of the numbers that are "pinned", a "source" or "typed"."""
        return set(
            self.script(f"return [...document.querySelectorAll('.current .{mark}')].map(e => e.ariaDescription)")
        )

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def swipe(self, start, end):
        for kind, point in (("touchStart", start), ("touchMove", end), ("touchEnd", None)):
            points = [{"x": point[0], "y": point[1]}] if point else []
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    @property
    def shown(self):
        """The address of the one figure that can be seen."""
        (address,) = self.script(
            "return [...document.querySelectorAll('section')].filter(s => s.offsetHeight).map(s => s.id)"
        )
        return address

    @property
    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


@pytest.fixture(scope="module")
def driver():
    with chromium() as driver:
        yield driver


@pytest.fixture
def page(driver):
    page = Page(driver)
    page.screen(1280, 760)
    page.prefer("light")
    yield page
    errors = page.errors
    assert not errors, errors


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.html"
    train(SENTENCE).to_html(path, steps=[1, 2])
    return path
