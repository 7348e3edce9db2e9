"""What the tests of figures, slides and papers share: texts, and a view of a PDF as poppler reads it."""

import os
import re
import subprocess
from functools import cache
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import SENTENCE, program

import sheetw2v
from sheetw2v.figures.geometry import Box
from sheetw2v.figures.lesson import lesson_figures
from sheetw2v.grid.theme import load_theme
from sheetw2v.writers.typesetting import installed, word_without_font

ROYALS = "The king rules the land. The queen rules the land. A man works hard. A woman works hard."
LONG_WORDS = (
    "Donaudampfschifffahrtsgesellschaftskapitän pneumonoultramicroscopicsilicovolcanoconiosis of "
    "antidisestablishmentarianism WWWWWWWWWWWWWWWWWWWWWWWW internationalisation counterrevolutionaries "
    "electroencephalography mmmmmmmmmmmmmmmm uncharacteristically Donaudampfschifffahrtsgesellschaftsmatrose "
    "incomprehensibilities"
)
CHINESE = "我 喜欢 吃 苹果 和 自然语言处理\n他 喜欢 吃 香蕉 中华人民共和国国务院新闻办公室"
ARABIC = "أنا أحب معالجة اللغة الطبيعية\nالتعلم الآلي ممتع ومثير فاستسقيناكموها"


def require_fonts(*families, letters=""):
    """Outside CI, a test that needs a missing font is skipped."""
    missing = [family for family in families if family not in installed(families)]
    if word := word_without_font([letters]):
        missing.append(f"a font for {word}")
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{missing[0]} is not installed")


def large_text(distinct=2500):
    """Every word once, among repeats of a few."""
    rng = np.random.default_rng(0)
    ids = rng.permutation([*range(distinct), *rng.zipf(1.5, distinct // 5) % distinct])
    return "\n".join(" ".join(f"w{word}" for word in ids[start : start + 15]) for start in range(0, len(ids), 15))


def lesson(text=SENTENCE, steps=1, theme=None, epochs=2, **options):
    run = sheetw2v.train(text, epochs=epochs, **options)
    return run, lesson_figures(run, steps, load_theme(theme))


@cache
def usual_lesson(model, objective):
    return lesson(steps=3, model=model, objective=objective)


def named(figures, name):
    return next(figure for figure in figures if figure.name == name)


def pdf_pages(data):
    """For each page, its width and height, and its words with their boxes."""
    Path("read.pdf").write_bytes(data)
    done = subprocess.run([program("pdftotext"), "-bbox", "read.pdf", "-"], capture_output=True, check=True)
    assert not done.stderr
    pages = []
    for page in ElementTree.fromstring(done.stdout).iterfind(".//{*}page"):
        words = []
        for word in page:
            left, top, right, bottom = (float(word.get(edge)) for edge in ("xMin", "yMin", "xMax", "yMax"))
            words.append((word.text, Box(left, top, right - left, bottom - top)))
        pages.append((float(page.get("width")), float(page.get("height")), words))
    return pages


def font_sizes(data):
    Path("read.pdf").write_bytes(data)
    xml = subprocess.check_output([program("pdftohtml"), "-xml", "-zoom", "1", "-stdout", "read.pdf"])
    return {int(size) for size in re.findall(rb'<fontspec [^>]*size="(\d+)"', xml)}


def colliding_words(words):
    """A word's box is as tall as its font's line, so only the middle of it counts."""
    inked = [(word, Box(box.x, box.centre[1] - 4, box.width, 8)) for word, box in words]
    return [(one, other) for (one, a), (other, b) in combinations(inked, 2) if a.overlaps(b, slack=2.5)]
