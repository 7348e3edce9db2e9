"""Puts the figures, their data, the styles and the scripts into one file."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from string import Template

from sheetw2v.base.resources import template
from sheetw2v.base.saving import sealed
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.figures.geometry import Figure
from sheetw2v.figures.lesson import step_figures
from sheetw2v.figures.lettering import Ruler
from sheetw2v.figures.results import result_figures, training_figure
from sheetw2v.figures.slide import numbered
from sheetw2v.grid.theme import Theme
from sheetw2v.layout.flow import Flow
from sheetw2v.writers.page.cells import Record, cell_data, step_sheets
from sheetw2v.writers.page.colours import colour_rules
from sheetw2v.writers.page.drawing import LiveDrawing
from sheetw2v.writers.page.playback import playback_data

_STYLES = ("frame.css", "figure.css", "working.css", "phone.css", "print.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


@dataclass(frozen=True)
class Lesson:
    """What one page shows."""

    figures: list[Figure]
    sheets: Sequence[Flow]
    playback: list[Record]
    theme: Theme


def build_lesson(run: TrainingRun, numbers: list[int], theme: Theme, with_results: bool = True) -> Lesson:
    """The figures of the slides, and after the map one more that plays the training."""
    sheets = step_sheets(run, numbers) if numbers else []
    figures: list[Figure] = []
    for step in [sheet.step for sheet in sheets] or map(run.record, numbers):
        figures += step_figures(step, run.corpus, theme, introduced=not figures)
    playback = []
    if with_results:
        training = training_figure(run, theme)
        playback = playback_data(run, training)
        for figure in result_figures(run, theme):
            figures += [figure, training] if figure.name == "map" else [figure]
    return Lesson(numbered(figures), sheets, playback, theme)


def page_bytes(lesson: Lesson) -> bytes:
    return sealed(page_text(lesson).encode())


def page_text(lesson: Lesson) -> str:
    drawing = LiveDrawing(lesson.theme)
    sections = "".join(map(drawing.section, lesson.figures))
    data = {
        "figures": drawing.records,
        "formats": [written._asdict() for written in drawing.formats],
        "playback": lesson.playback,
        **cell_data(lesson.sheets, drawing.cells, Ruler(lesson.theme.style("").font)),
    }
    return Template(_source("page.html")).substitute(
        styles=colour_rules(lesson.figures, lesson.theme) + "".join(map(_source, _STYLES)),
        sections=sections,
        contents=_contents(lesson.figures),
        # With no "<" in it, no word can end the script element.
        data=json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", r"\u003c"),
        script=_with_imports("main.js", set()),
    )


def _source(name: str) -> str:
    return template(f"page/{name}").read_text("utf-8")


def _with_imports(name: str, seen: set[str]) -> str:
    """A module with each import replaced by what it imports, once. So all modules share their top-level names."""
    if name in seen:
        return ""
    seen.add(name)
    return _IMPORT.sub(lambda match: _with_imports(match[1], seen), _source(name))


def _contents(figures: list[Figure]) -> str:
    lists = []
    for step, group in groupby(enumerate(figures, 1), key=lambda entry: entry[1].step):
        heading = "What the whole run learnt" if step is None else f"Step {step:,}"
        entries = (f'<li value="{number}"><a href="#{it.address}">{escape(it.title)}</a></li>' for number, it in group)
        lists.append(f"<details><summary>{heading}</summary><ol>{''.join(entries)}</ol></details>\n")
    return "".join(lists)
