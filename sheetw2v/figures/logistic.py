"""The figures that negative sampling and hierarchical softmax share: yes-or-no questions put to columns of W2."""

import math

from sheetw2v.base.wording import counted
from sheetw2v.engine.model import Axis
from sheetw2v.figures.arrange import draw, draw_list, widest_fit
from sheetw2v.figures.blocks import BLANK, Block, Piece, Sign, bars, headings, largest, stage_block, strong, total
from sheetw2v.figures.forward import ZERO
from sheetw2v.figures.geometry import Figure, Text
from sheetw2v.figures.phrases import Claim, Format, constant
from sheetw2v.figures.plots import SIDE_PLOT, draw_sigmoid
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.softmax import ARROW
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import added, worked_out

QUESTIONS = Axis.QUESTIONS
CERTAIN = constant(1, Format(0))
_FIRST = (0, 0)
_OWNER_EMS = 5.5


def _ink(view: StepView, question: int) -> str:
    return strong(view.role(QUESTIONS, question))


def lookup_figure(view: StepView) -> Figure:
    slide, outputs, column = view.slide("W2_picked"), view.variant.outputs, view.picks[0]
    sources, questions = view.shown(outputs), view.shown(QUESTIONS)
    depth = max(len(sources.places), len(questions.places))
    sources = view.shown(outputs, depth)

    def pieces(dimensions: Shown) -> list[Piece]:
        whole = stage_block(view, "W2", sources, dimensions, focus=(None, column), named_rows=True)
        picked = stage_block(view, "W2_picked", questions, dimensions, focus=(None, 0), result=True, named_rows=True)
        return [whole, ARROW, picked]

    draw(slide, widest_fit(view, Axis.DIMENSIONS, pieces)[0])
    slide.worked(*worked_out(view, "W2_picked"))
    used, columns = len(set(view.picks)), counted(view.length(outputs), "column")
    if 2 * used > view.length(outputs):
        slide.title(("Each question looks up its column of W2",))
    again = " One that is asked about twice is copied twice." if used < len(view.picks) else ""
    slide.finding((f"This step uses {used:,} of the {columns}.{again}",), result=False)
    return slide.finish()


def sigmoid_figure(view: StepView) -> Figure:
    slide = view.slide("y_pred")

    def pieces(rows: Shown, _: Shown) -> list[Piece]:
        chances = stage_block(view, "y_pred", rows, focus=_FIRST, result=True, caption=_caption(view, "y_pred", rows))
        scores = _first_block(view, "u", rows)
        return [scores, ARROW, chances, bars(view, chances, rows, CERTAIN)]

    if draw_list(slide, view, QUESTIONS, pieces, beside=SIDE_PLOT):
        drawn = view.shown(QUESTIONS).drawn
        draw_sigmoid(slide, [(view.number("u", at), view.number("y_pred", at), _ink(view, at)) for at in drawn])
    slide.worked(*worked_out(view, "y_pred"))
    score = view.number("u")
    half = Claim(score, ZERO, ("is below 0, so its probability is below",), ("is 0 or more, so it gets at least",))
    slide.finding((f"The score of {view.quoted(QUESTIONS, 0)} ", half, " a half."))
    return slide.finish()


def differences_figure(view: StepView) -> Figure:
    slide = view.slide("diffs")

    def pieces(rows: Shown, _: Shown) -> list[Piece]:
        differences = stage_block(view, "diffs", rows, focus=_FIRST, result=True, caption=_caption(view, "diffs", rows))
        return [
            _first_block(view, "y_pred", rows),
            Sign(("−",)),
            stage_block(view, "labels", rows, focus=_FIRST, caption="labels"),
            Sign(("=",)),
            differences,
            bars(view, differences, rows, CERTAIN, signed=True),
        ]

    draw_list(slide, view, QUESTIONS, pieces)
    slide.worked(*worked_out(view, "diffs"))
    slide.finding(("A negative error asks for a higher score, and a positive one for a lower score.",), result=False)
    return slide.finish()


def _caption(view: StepView, stage: str, rows: Shown) -> str:
    """Without the shape where panels are short of room."""
    return "" if len(rows.places) == view.length(rows.axis) else stage


def _first_block(view: StepView, stage: str, rows: Shown) -> Block:
    """It names the rows. Where paths to several words pass through one node, a row says whose it is."""
    block = stage_block(view, stage, rows, focus=_FIRST, named_rows=True, caption=_caption(view, stage, rows))
    if view.variant.objective == "hierarchical" and len(view.predicted) > 1:
        for slot, question in enumerate(rows.places):
            if question is not None:
                owner = view.owners[question] - 1
                word = view.ruler.word(view.step.axes[view.predicted_axis][owner], _OWNER_EMS)
                name = f"{word}: {view.name(QUESTIONS, question)}"
                block.row_headings[slot] = Text((name,), fill="" if owner % 2 else "light_band")
    return block


def errors_figure(view: StepView) -> Figure:
    slide, outputs = view.slide("EI"), view.variant.outputs
    questions = {column: [at for at, pick in enumerate(view.picks) if pick == column] for column in set(view.picks)}
    focus = max(view.shown(outputs).drawn, key=lambda column: len(questions.get(column, [])))

    def terms(column: int) -> list[Text]:
        numbers = [view.term("diffs", question, "EI") for question in questions.get(column, [])]
        return [Text(phrase) for phrase in added(view, numbers)] or [BLANK]

    def pieces(rows: Shown, all_rows: Shown) -> list[Piece]:
        errors = stage_block(view, "EI", rows, focus=(focus, 0), result=True)
        sums = stage_block(view, "EI", rows, focus=(focus, 0), caption="its diffs")
        sums.row_headings = headings(view, rows)
        most_ems = 24 if rows.places == all_rows.places else 9
        for column, row in zip(rows.places, sums.cells, strict=True):
            if column is not None:
                wordings = terms(column)
                fitting = next((text for text in wordings if view.ruler.room(text) < most_ems), wordings[-1])
                row[0] = row[0]._replace(phrase=fitting.phrase, fill=row[0].fill if column == focus else "")
        return [sums, Sign(("=",)), errors, bars(view, errors, rows, largest(view, "EI", all_rows), signed=True)]

    draw_list(slide, view, outputs, pieces)
    slide.worked(*worked_out(view, "EI", focus))
    times = len(questions[focus])
    often = f"in {times} questions, so its errors add up" if times > 1 else "once, so it has one error"
    slide.finding((f"This step asks about {view.quoted(outputs, focus)} {often}.",), result=False)
    return slide.finish("columns")


def loss_figure(view: StepView) -> Figure:
    slide, loss, count = view.slide("loss"), view.number("loss"), len(view.picks)

    def pieces(rows: Shown, all_rows: Shown) -> list[Piece]:
        terms = stage_block(view, "loss_terms", rows, focus=_FIRST, result=True, caption="−ln(p)")
        if rows.places[-1] == all_rows.places[-1]:
            terms.total = total("loss ", loss)
        return [
            _first_block(view, "y_pred", rows),
            stage_block(view, "labels", rows, focus=_FIRST, caption="labels"),
            ARROW,
            terms,
            bars(view, terms, rows, largest(view, "loss_terms", all_rows)),
        ]

    draw_list(slide, view, QUESTIONS, pieces)
    slide.worked(*worked_out(view, "loss"))
    blind = constant(count * math.log(2), loss.format)
    verdict = Claim(loss, blind, ("better.",), ("no better.",))
    slide.finding(("Tossing a coin for each answer would cost ", blind, ". These weights do ", verdict))
    return slide.finish("loss_terms")
