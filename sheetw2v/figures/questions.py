"""Where a logistic head's questions come from: the draws of negative sampling, or paths through the tree."""

from sheetw2v.base.wording import counted
from sheetw2v.engine.model import Axis
from sheetw2v.engine.operations import NOISE_POWER
from sheetw2v.figures.arrange import Arrangement, draw, draw_list
from sheetw2v.figures.blocks import BLANK, Block, Piece, bars, dots, headings, largest, stage_block, total
from sheetw2v.figures.geometry import MUTED, Figure, Text
from sheetw2v.figures.phrases import Format, Phrase, constant, decimals_to_show
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.slide import FOCUS, Slide
from sheetw2v.figures.softmax import ARROW
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import cell_name, series

_MOST_COLUMNS = 16


def own_questions(view: StepView, predicted: int) -> list[int]:
    """Of the predicted word at that place in the window."""
    return [place for place, owner in enumerate(view.owners) if owner == predicted + 1]


def noise_figure(view: StepView) -> Figure:
    slide, word = view.slide("noise"), view.picks[1]
    focus, powered_sum = (word, 0), view.number("powered_sum")

    def pieces(rows: Shown, all_rows: Shown) -> list[Piece]:
        powers = stage_block(view, "powered", rows, focus=focus, result=True, caption=f"counts^{NOISE_POWER}")
        chances = stage_block(view, "noise", rows, focus=focus, result=True, caption="noise")
        if rows.places[-1] == all_rows.places[-1]:
            powers.total, chances.total = total("sum ", powered_sum), total("sum 1")
        counts = stage_block(view, "counts", rows, focus=focus, named_rows=True, caption="counts")
        if rows.places != all_rows.places:
            return [counts, powers, chances]
        return [counts, ARROW, powers, ARROW, chances, bars(view, chances, rows, largest(view, "noise", all_rows))]

    draw_list(slide, view, Axis.WORDS, pieces)
    power = (view.number("counts", word), f"^{NOISE_POWER} / ", powered_sum)
    share = (view.number("powered", word), " / ", powered_sum, " = ", view.number("noise", word))
    slide.worked((f"{cell_name(view, 'noise', word)} = ", *power, " = ", *share))
    counts = view.values["counts"][:, 0]
    commonest = int(counts.argmax())
    chance = view.number("noise", commonest)
    percent = Format(decimals_to_show(100 * chance.value, 1, 3), percent=True)
    in_text = constant(counts[commonest] / counts.sum(), percent)
    name = view.quoted(Axis.WORDS, commonest)
    slide.finding(
        (f"{name} makes up ", in_text, " of the text, and ", chance._replace(format=percent), " of the noise.")
    )
    return slide.finish("counts", "powered", "powered_sum")


def _draw_rows(
    slide: Slide, view: StepView, caption: str, cells: list[list[Text]], titles: list[str], *beside: Piece
) -> None:
    """A row of questions for each predicted word. One that is too long ends in a count of the rest."""
    rows = view.shown(view.predicted_axis)
    for room in range(min(_MOST_COLUMNS, len(titles)), 0, -1):
        table = []
        for place in rows.places:
            row = [dots(downwards=True)] * room if place is None else cells[place]
            if len(row) > room:
                row = [*row[: room - 1], Text((f"{len(row) - room + 1} more",), ink=MUTED)]
            table.append(row + [BLANK] * (room - len(row)))
        names = titles if room == len(titles) else [*titles[: room - 1], ""]
        block = Block(caption, table, headings(view, rows), [Text((name,), ink=MUTED) for name in names])
        arrangement = Arrangement([block, *beside], view.ruler)
        if arrangement.fits():
            break
    draw(slide, arrangement)


def _turns(count: int) -> list[str]:
    return [f"turn {turn}" for turn in range(1, count + 1)]


def draws_figure(view: StepView) -> Figure:
    slide = view.slide("picks")
    groups = [own_questions(view, place) for place in range(len(view.predicted))]
    cells = [[view.heading(Axis.QUESTIONS, question)._replace(radius=0) for question in group] for group in groups]
    draws = len(groups[0]) - 1
    _draw_rows(slide, view, f"picks ({view.shape('picks')})", cells, ["label 1", *["label 0"] * draws])

    def answer(question: int) -> tuple[str]:
        return (f"{view.name(Axis.QUESTIONS, question)}? {'yes' if view.labels[question] else 'no'}",)

    slide.worked(*series("Is it the true word:  ", draws + 1, answer, (), [0, 1], sign=",  "))
    words = counted(len(groups), "true word")
    slide.finding((f"With {words} and {counted(draws, 'draw')} for each, that is {len(view.picks)} questions.",))
    return slide.finish("labels", "owners")


def decisions_figure(view: StepView) -> Figure:
    slide = view.slide("picks")
    groups = [own_questions(view, place) for place in range(len(view.predicted))]
    longest = max(map(len, groups))
    prefix = "node " if longest < 8 else ""
    cells = [
        [Text((f"{prefix}{view.picks[at]}: ", view.number("labels", at)), result=True) for at in group]
        for group in groups
    ]
    _draw_rows(slide, view, "picks: labels", cells, _turns(longest))
    own, word = groups[0], view.name(view.predicted_axis, 0)

    def turn(slot: int) -> tuple[str]:
        return (f"branch {view.labels[own[slot]]} at node {view.picks[own[slot]]}",)

    slide.worked(*series(f"To reach {word}, take ", len(own), turn, (), sign=", "))
    words = counted(view.length(Axis.WORDS), "word")
    slide.finding((f"This step takes {counted(len(view.picks), 'decision')}, where softmax would score {words}.",))
    return slide.finish("labels", "owners")


def path_figure(view: StepView) -> Figure:
    slide, own = view.slide("path"), own_questions(view, 0)
    groups = [own_questions(view, place) for place in range(len(view.predicted))]
    cells = [[Text((view.number("branch", at),), align="right", result=True) for at in group] for group in groups]
    cells[0] = [cell._replace(fill=FOCUS) for cell in cells[0]]
    products = stage_block(view, "path", view.shown(view.predicted_axis), focus=(0, 0), result=True)
    _draw_rows(slide, view, "p of the branch taken", cells, _turns(max(map(len, groups))), ARROW, products)

    def factor(slot: int) -> Phrase:
        chance = view.number("y_pred", own[slot])
        return (chance,) if view.labels[own[slot]] else ("(1 − ", chance, ")")

    chance = view.number("path")
    slide.worked(*series(f"{cell_name(view, 'path', 0)} = ", len(own), factor, (" = ", chance), sign=" × "))
    blind = constant(1 / view.length(Axis.WORDS), chance.format)
    slide.finding(
        (f"{view.quoted(view.predicted_axis, 0)} gets ", chance, ". Guessing blindly would give ", blind, ".")
    )
    return slide.finish("branch")
