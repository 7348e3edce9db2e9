"""The figures of the full softmax: probabilities, their errors and the loss."""

import math

from sheetw2v.base.wording import counted
from sheetw2v.engine.model import Axis
from sheetw2v.figures.arrange import Arrangement, draw, draw_list, widest_fit
from sheetw2v.figures.blocks import Piece, Sign, bars, headings, number_column, stage_block, strong, total
from sheetw2v.figures.forward import ZERO, one_hot_block
from sheetw2v.figures.geometry import Figure
from sheetw2v.figures.phrases import Claim, Format, Number, constant, decimals_to_show
from sheetw2v.figures.plots import SIDE_PLOT, draw_surprise
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import logarithm_format, surprise, worked_out

ARROW = Sign(("→",))


def probabilities_figure(view: StepView) -> Figure:
    slide, rows, word = view.slide("y_pred"), view.shown(Axis.WORDS), view.predicted[0]
    top, exp_sum = view.number("u_max", written=view.format("u")), view.number("exp_sum")
    scores = stage_block(view, "u", rows, focus=(word, 0), named_rows=True)
    scores.total = total("max ", top, result=False)
    powers = stage_block(view, "exp", rows, focus=(word, 0), result=True, caption="exp(u − max)")
    powers.total = total("sum ", exp_sum)
    shares = stage_block(view, "y_pred", rows, focus=(word, 0), result=True)
    shares.total = total("sum 1")
    draw(slide, Arrangement([scores, ARROW, powers, ARROW, shares, bars(view, shares, rows)], view.ruler))

    slide.worked(*worked_out(view, "y_pred", word))

    true_words = sorted(set(view.predicted))
    blind = len(true_words) / view.length(Axis.WORDS)
    share = view.derived("sum", [view.cell("y_pred", word) for word in true_words], Format(0))
    percent = Format(decimals_to_show(100 * min(blind, share.value), 0, 3), percent=True)
    who = f"The {len(true_words)} true words get " if len(true_words) > 1 else f"{view.quoted(Axis.WORDS, word)} gets "
    between = " between them" if len(true_words) > 1 else ""
    blindly = f"{between}. Guessing blindly would give {percent.show(blind)}."
    slide.finding((who, share._replace(format=percent), blindly))
    return slide.finish("u_max", "exp", "exp_sum")


def differences_figure(view: StepView) -> Figure:
    slide, rows, word, truth = view.slide("diffs"), view.shown(Axis.WORDS), view.predicted[0], view.variant.predicted

    def pieces(columns: Shown) -> list[Piece]:
        return [
            stage_block(view, "y_pred", rows, focus=(word, 0), named_rows=True),
            Sign(("−",)),
            one_hot_block(view, truth, rows, columns),
            Sign(("=",)),
            stage_block(view, "diffs", rows, columns, focus=(word, 0), result=True),
        ]

    draw(slide, widest_fit(view, view.predicted_axis, pieces)[0])
    slide.worked(*worked_out(view, "diffs", word))
    slide.finding(("In each column the true word should have had 1, and every other word 0.",), result=False)
    return slide.finish()


def errors_figure(view: StepView) -> Figure:
    slide, rows, word = view.slide("EI"), view.shown(Axis.WORDS), view.predicted[0]

    def pieces(columns: Shown) -> list[Piece]:
        errors = stage_block(view, "EI", rows, focus=(word, 0), result=True)
        differences = stage_block(view, "diffs", rows, columns, focus=(word, None), named_rows=True)
        return [differences, ARROW, errors, bars(view, errors, rows, signed=True)]

    draw(slide, widest_fit(view, view.predicted_axis, pieces)[0])
    slide.worked(*worked_out(view, "EI", word))
    error = view.number("EI", word)
    verdict = Claim(error, ZERO, ("is negative: its score was too low.",), ("is not negative: it scored enough.",))
    slide.finding((f"The error of {view.quoted(Axis.WORDS, word)} ", verdict))
    return slide.finish()


def loss_figure(view: StepView) -> Figure:
    slide, loss, count = view.slide("loss"), view.number("loss"), len(view.predicted)

    def chance(place: int) -> Number:
        written = logarithm_format(view) or view.format("y_pred")._replace(never_zero=True)
        return view.number("y_pred", view.predicted[place], written=written)

    def pieces(rows: Shown, all_rows: Shown) -> list[Piece]:
        chances = number_column("p = y_pred", rows, chance, 0, result=False)
        chances.row_headings = headings(view, rows)
        terms = number_column("−ln(p)", rows, lambda place: surprise(view, place), 0, result=True)
        if rows.places[-1] == all_rows.places[-1]:
            terms.total = total("loss ", loss)
        return [chances, ARROW, terms]

    if draw_list(slide, view, view.predicted_axis, pieces, beside=SIDE_PLOT):
        ink = strong(view.variant.predicted)
        draw_surprise(
            slide, [(chance(place), surprise(view, place), ink) for place in view.shown(view.predicted_axis).drawn]
        )
    slide.worked(*worked_out(view, "loss"))
    blind = constant(count * math.log(view.length(Axis.WORDS)), loss.format)
    words = counted(view.length(Axis.WORDS), "word")
    verdict = Claim(loss, blind, ("better.",), ("no better.",))
    slide.finding((f"Guessing blindly among {words} would cost ", blind, ". These weights do ", verdict))
    return slide.finish()
