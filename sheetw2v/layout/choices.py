"""The step's own words as drop-downs, and the formulas by which every other mention follows them."""

from dataclasses import dataclass

import numpy as np

from sheetw2v.base.addresses import fill
from sheetw2v.base.arrays import Array
from sheetw2v.engine.model import WINDOW_AXES, Axis
from sheetw2v.engine.operations import COPY, ONE_HOT
from sheetw2v.grid.grid import Area, Block, DropDown, Grid, Highlight
from sheetw2v.layout import captions
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.logistic_sections import QuestionTable
from sheetw2v.layout.page import LEFT, Page
from sheetw2v.layout.scene import Window
from sheetw2v.layout.text_sections import OneHotBand

_DRAWS_SHEET = "Draws"


@dataclass(frozen=True)
class WordCells:
    """Where the step's words stand."""

    chosen: dict[str, Block]  # a row for "target" and one for "context": the source of all the others
    window_rows: Block
    band: OneHotBand
    questions: QuestionTable | None


def changeable_sides(flow: Flow) -> list[str]:
    """Another predicted word would have a path of another length, for which the sheet has no rows."""
    variant = flow.step.variant
    return [variant.inputs] if variant.objective == "hierarchical" else ["target", "context"]


def invitation(flow: Flow) -> str:
    variant = flow.step.variant
    if variant.objective == "hierarchical":
        return (
            f"Pick another {variant.inputs} word from its drop-down, and all the numbers follow. "
            f"A {variant.predicted} word is predicted, so it stays fixed, and so does its path through the tree."
        )
    note = "Pick other words from these drop-downs, and all the numbers follow."
    return note + " The draws and labels below are drop-downs too." if variant.objective == "negative" else note


def offer_choices(flow: Flow, cells: WordCells, window: Window) -> list[Grid]:
    """Returns the sheets that the formulas need besides the step's own."""
    choices = []
    for side in changeable_sides(flow):
        cells.chosen[side].role += " choice"
        choices.append(cells.chosen[side].area)
    for side, words in cells.band.words.items():
        words.operation, words.operands = COPY, (cells.chosen[side],)
    _follow_in_window(cells, window)

    sources = {WINDOW_AXES[side]: block.place.each.ravel() for side, block in cells.chosen.items()}
    sheets = []
    if cells.questions and flow.step.variant.objective == "negative":
        sources[Axis.QUESTIONS] = cells.questions.asked_about.place.each.ravel()
        sheets.append(_choose_draws(flow, cells, cells.questions, choices))
    for word_list in flow.word_lists:
        block = word_list.block
        if word_list.axis in sources and block.written_formulas is None:
            block.written_formulas = sources[word_list.axis][word_list.part].reshape(block.values.shape)
    flow.grid.drop_downs.append(DropDown(choices, cells.band.vocabulary.place.whole, "Pick a word from the list."))
    return sheets


def _follow_in_window(cells: WordCells, window: Window) -> None:
    words = cells.chosen["context"].place.each.ravel().tolist()
    words.insert(window.target - window.start, cells.chosen["target"].first_cell)
    formulas = np.full(cells.window_rows.values.shape, "", dtype=object)
    formulas[0, 1 + window.start : 1 + window.start + len(words)] = words
    cells.window_rows.written_formulas = formulas


def _choose_draws(flow: Flow, cells: WordCells, table: QuestionTable, choices: list[Area]) -> Grid:
    """A positive follows its predicted word, and a draw is a drop-down. Each one's column of W2 follows from it."""
    side, owners = flow.step.variant.predicted, flow.step.value("owners") - 1
    is_draw = flow.step.value("labels") == 0
    predicted = cells.chosen[side].place.each.T[owners]
    table.predicted.written_formulas = predicted
    table.asked_about.written_formulas = np.where(is_draw[:, None], "", predicted)
    table.asked_about.highlights.append(Highlight(is_draw, "choice"))
    rows = np.array(table.asked_about.rows)
    for owner in np.unique(owners):
        own = rows[is_draw & (owners == owner)].tolist()
        choices.append(table.asked_about.area._replace(top=own[0], bottom=own[-1]))

    labels = flow.homes["labels"]
    labels.role += " editable"
    flow.grid.drop_downs.append(DropDown([labels.area], '"0,1"', "A label is 0 or 1."))

    sheet, draws = _draws_sheet(flow, table.asked_about, is_draw)
    one_hots = flow.homes[side].place.each_column[owners]
    one_hots[is_draw] = draws.seen_from(flow.grid.name).each_column
    flow.homes["picks"].written_formulas = fill("SUMPRODUCT({},{})", one_hots, cells.band.numbers.place.whole)
    return sheet


def _draws_sheet(flow: Flow, asked_about: Block, is_draw: Array) -> tuple[Grid, Block]:
    """The one-hots of the draws. No portable formula finds a word's number in one go, letter case and all."""
    page, words = Page(_DRAWS_SHEET), flow.step.axes[Axis.WORDS].tolist()
    with page.section("One-hots of the draws"):
        page.line(f"Working for sheet '{flow.grid.name}': the place of the 1 gives each drawn word's column of W2.")
        page.grid.label(page.row, LEFT, captions.TOKEN, "caption")
        drawn = page.grid.put(page.row, LEFT + 1, asked_about.values[is_draw].T, "word negative")
        drawn.written_formulas = asked_about.seen_from(_DRAWS_SHEET).each[is_draw].T
        vocabulary = page.grid.put(page.row + 1, LEFT, words, "word")
        values = ONE_HOT.value(vocabulary.values.ravel(), drawn.values.ravel())
        one_hots = page.grid.put(page.row + 1, LEFT + 1, values, "whole")
        one_hots.operation, one_hots.operands = ONE_HOT, (vocabulary, drawn)
        page.reach(one_hots.area.right)
        page.row = one_hots.rows.stop
    return page.grid, one_hots
