"""What a notebook shows.

Its theme restyles whatever HTML it is given, MathJax takes any $...$ in it, and an untrusted notebook loses styles,
scripts and frames. So the live page has a frame of its own, and images of its figures stand in where that is lost.
"""

from base64 import b64encode
from html import escape

from sheetw2v.figures.geometry import WIDTH, Figure
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.page.document import Lesson, page_text
from sheetw2v.writers.svg import SvgWriter

_FRAME = f"display:block;width:100%;max-width:{WIDTH}px;aspect-ratio:16/10;border:0"


def lesson_html(lesson: Lesson) -> str:
    page = page_text(lesson).replace("&", "&amp;").replace("'", "&#39;")
    images = "".join(figure_html(figure, lesson.theme) for figure in lesson.figures if figure.name != "training")
    return (
        "<style>iframe.sheetw2v + .sheetw2v-images { display: none; }</style>"
        f'<iframe class="sheetw2v" title="word2vec, step by step" style="{_FRAME}" sandbox="allow-scripts" '
        f"allow=\"fullscreen *\" srcdoc='{page}'></iframe>"
        f'<div class="sheetw2v-images">{images}</div>'
    )


def figure_html(figure: Figure, theme: Theme) -> str:
    image = b64encode(SvgWriter(theme).figure(figure).encode()).decode()
    description = escape(" ".join([f"{figure.title}.", *figure.notes]))
    return f'<p><img width="{WIDTH}" alt="{description}" src="data:image/svg+xml;base64,{image}"></p>'
