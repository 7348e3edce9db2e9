"""From the window's words to the scores, which is much the same in every variant."""

from sheetw2v.base.wording import counted
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.model import Axis
from sheetw2v.figures.arrange import draw, widest_fit
from sheetw2v.figures.blocks import Block, Piece, Sign, headings, stage_block
from sheetw2v.figures.geometry import Figure
from sheetw2v.figures.introduction import draw_strip
from sheetw2v.figures.phrases import Claim, Format, constant
from sheetw2v.figures.products import draw_product
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.slide import BODY
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import series, worked_out

_ROWS_UNDER_A_STRIP = 12
ZERO = constant(0, Format(0))


def one_hot_block(view: StepView, side: str, rows: Shown, columns: Shown, result: bool = False) -> Block:
    """Each 1 has the colour of its word."""
    block = stage_block(view, side, rows, columns, result=result)
    for row in block.cells:
        row[:] = [cell._replace(align="center", fill=side if cell.text == "1" else "") for cell in row]
    return block


def one_hot_figure(view: StepView, corpus: Corpus) -> Figure:
    slide, rows = view.slide("one_hot"), view.shown(Axis.WORDS, going_in=True)
    if len(rows.places) > _ROWS_UNDER_A_STRIP:
        rows = view.shown(Axis.WORDS, _ROWS_UNDER_A_STRIP, going_in=True)

    def pieces(columns: Shown) -> list[Piece]:
        target = one_hot_block(view, "target", rows, view.shown(Axis.TARGET), result=True)
        target.row_headings = [name._replace(fill="", bold=False) for name in headings(view, rows)]
        return [target, one_hot_block(view, "context", rows, columns, result=True)]

    draw(slide, widest_fit(view, Axis.CONTEXT, pieces)[0], draw_strip(slide, view, corpus, BODY))
    (target,) = view.ids["target"]
    word, words = view.name(Axis.WORDS, target), view.length(Axis.WORDS)
    digits = series(words, lambda row: (view.number("target", row),), view.most_terms, [target], sign=", ")
    slide.worked(*((f"one_hot({word}) = [", *wording, "]") for wording in digits))
    if view.variant.model == "skipgram":
        slide.finding((f"The one-hot of “{word}” goes into the network, where it is called w_t.",), result=False)
        return slide.finish("target", "context", "w_t")
    slide.finding((f"The context goes into the network, which should then guess “{word}”.",), result=False)
    return slide.finish("target", "context")


def mean_figure(view: StepView) -> Figure:
    """CBOW's input."""
    slide, rows, word = view.slide("w_t"), view.shown(Axis.WORDS, going_in=True), view.inputs[0]

    def pieces(columns: Shown) -> list[Piece]:
        context = one_hot_block(view, "context", rows, columns)
        context.row_headings = headings(view, rows)
        return [context, Sign(("→",)), stage_block(view, "w_t", rows, focus=(word, 0), result=True)]

    draw(slide, widest_fit(view, Axis.CONTEXT, pieces)[0])
    count = len(view.inputs)
    slide.worked(*worked_out(view, "w_t", word))
    slide.finding((f"This window has C = {counted(count, 'context word')}.",), result=False)
    return slide.finish()


def hidden_figure(view: StepView) -> Figure:
    slide = view.slide("h")
    draw_product(slide, view, "h", "w_t", "W1", focus=0)
    slide.worked(*worked_out(view, "h"))
    rows = len(set(view.inputs))
    if rows == 1:
        word = view.quoted(Axis.WORDS, view.inputs[0])
        slide.finding((f"Every other row is multiplied by 0, so h is a copy of the row of {word}.",))
    else:
        slide.finding((f"Only these {rows} rows count, each by its share in w_t.",))
    return slide.finish()


def scores_figure(view: StepView) -> Figure:
    slide = view.slide("u")
    matrix, axis, focus = ("W2", Axis.WORDS, view.predicted[0]) if view.is_softmax else ("W2_picked", Axis.QUESTIONS, 0)
    draw_product(slide, view, "u", "h", matrix, focus)
    slide.worked(*worked_out(view, "u", focus))
    score = view.number("u", focus)
    sign = Claim(
        score,
        ZERO,
        ("points away from h, so its score is negative.",),
        (Claim(ZERO, score, ("points the way of h, so its score is positive.",), ("scores exactly 0.",)),),
    )
    slide.finding((f"The column of {view.quoted(axis, focus)} ", sign))
    return slide.finish()
