"""Where the questions of negative sampling come from."""

from sheetw2v.base.wording import counted
from sheetw2v.engine.model import Axis
from sheetw2v.engine.operations import NOISE_POWER
from sheetw2v.figures.arrange import Arrangement, draw, draw_list
from sheetw2v.figures.blocks import Block, Piece, bars, dots, largest, left_out, stage_block, strong, total
from sheetw2v.figures.geometry import Figure, Text
from sheetw2v.figures.phrases import Format, Phrase, constant, decimals_to_show
from sheetw2v.figures.selection import Shown, select
from sheetw2v.figures.softmax import ARROW
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import series, worked_out

_MOST_COLUMNS = 16


def noise_figure(view: StepView) -> Figure:
    slide, word = view.slide("noise"), view.picks[1]
    focus, powered_sum = (word, 0), view.number("powered_sum")

    def pieces(rows: Shown, all_rows: Shown) -> list[Piece]:
        powers = stage_block(view, "powered", rows, focus=focus, result=True, caption=f"counts^{NOISE_POWER}")
        chances = stage_block(view, "noise", rows, focus=focus, result=True, caption="noise")
        if rows.places[-1] == all_rows.places[-1]:
            powers.total, chances.total = total("sum ", powered_sum), total("sum 1")
        counts = stage_block(view, "counts", rows, focus=focus, named_rows=True, caption="counts")
        # Without colours, since nothing has been drawn yet.
        counts.row_headings = [name._replace(fill="", bold=False) for name in counts.row_headings]
        if rows.places != all_rows.places:
            return [counts, powers, chances]
        shares = bars(view, chances, rows, largest(view, "noise", all_rows))
        shares.fills = [strong("")] * len(shares.fills)
        return [counts, ARROW, powers, ARROW, chances, shares]

    draw_list(slide, view, Axis.WORDS, pieces)
    slide.worked(*worked_out(view, "noise", word))
    counts = view.values["counts"][:, 0]
    commonest = int(counts.argmax())
    chance = view.number("noise", commonest)
    percent = Format(decimals_to_show(100 * chance.value, 1, 3), percent=True)
    in_text = constant(counts[commonest] / counts.sum(), percent)
    name = view.quoted(Axis.WORDS, commonest)
    whole = "the text without its dropped words" if view.has_dropped_words else "the text"
    slide.finding(
        (f"{name} makes up ", in_text, f" of {whole}, and ", chance._replace(format=percent), " of the noise.")
    )
    return slide.finish("counts", "powered", "powered_sum")


def draws_figure(view: StepView) -> Figure:
    slide, rows, count = view.slide("picks"), view.shown(view.predicted_axis), len(view.questions_of(0))

    def word(place: int | None, slot: int | None) -> Text:
        if place is None or slot is None:
            return dots(downwards=place is None)
        return view.heading(Axis.QUESTIONS, place * count + slot)._replace(radius=0, result=bool(slot))

    for room in range(min(_MOST_COLUMNS, count), 1, -1):
        columns = select(Axis.QUESTIONS, count, room)
        cells = [[word(place, slot) for slot in columns.places] for place in rows.places]
        true_words = Block("label 1", [row[:1] for row in cells])
        others = f", and {columns.left_out} more in each row" if columns.left_out else ""
        blocks = [true_words, Block(f"label 0{others}", [row[1:] for row in cells])]
        if rows.left_out:
            true_words.cells[rows.places.index(None)] = [left_out(rows)]
        if (arrangement := Arrangement(blocks, view.ruler)).fits():
            break
    draw(slide, arrangement)

    def answer(question: int) -> Phrase:
        return (f"{view.name(Axis.QUESTIONS, question)}? {'yes' if view.labels[question] else 'no'}",)

    slide.equation((f"picks = each true word, then its {counted(count - 1, 'negative')}",))
    answers = series(count, answer, view.most_terms, [0, 1], sign=", ")
    slide.worked(*(("Is this the true word: ", *wording) for wording in answers))
    slide.finding((f"That makes {len(view.picks):,} yes-or-no questions in this step.",), result=False)
    return slide.finish("labels", "owners")
