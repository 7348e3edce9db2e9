"""Each predicted word's way down the tree, as a chain of nodes."""

from collections.abc import Callable

from sheetw2v.base.wording import counted
from sheetw2v.engine.model import Axis
from sheetw2v.figures.blocks import left_out
from sheetw2v.figures.geometry import INK, MUTED, SMALLEST_TEXT, Box, Figure, Item, Lines, Text, box_around
from sheetw2v.figures.phrases import Format, Number, Phrase, constant, decimals_to_show
from sheetw2v.figures.selection import select
from sheetw2v.figures.slide import ANSWER, BODY, FOCUS, Slide
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import series, worked_out

_LARGEST_TEXT = 22
_MOST_LINKS = 14
_STROKE = 0.3  # ems of line on either side of what a branch says
_LOOSEST_STROKE = 1.4


def _links(view: StepView, place: int, room: int, prefix: str, on_branch: Callable[[int], Number]) -> list[Text]:
    """A node and a branch for each decision, and then the word."""
    own = view.questions_of(place)
    shown = select(Axis.QUESTIONS, len(own), room, [0, len(own) - 1])
    links = []
    for slot in shown.places:
        if slot is None:
            links.append(left_out(shown))
        else:
            links.append(Text((f"{prefix}{view.picks[own[slot]]}",), fill="on_path", outline=INK, radius=10))
            links.append(Text((on_branch(own[slot]),), bold=True, result=True))
    return [*links, view.heading(view.predicted_axis, place)]


def _draw_chains(slide: Slide, view: StepView, caption: str, on_branch: Callable[[int], Number], ends: bool) -> None:
    """With `ends`, each word's probability stands after it."""
    rows, room = view.shown(view.predicted_axis), view.ruler.room
    totals = {place: Text((view.number("path", place),), result=True) for place in rows.drawn if ends}
    end_ems = max(map(room, totals.values()), default=0) + 0.6 * ends
    for most, prefix in ((_MOST_LINKS, "node "), *((most, "") for most in range(_MOST_LINKS, 1, -1))):
        chains = {place: _links(view, place, most, prefix, on_branch) for place in rows.drawn}
        ems = end_ems + max(sum(max(1.5, room(link)) + _STROKE for link in chain) for chain in chains.values())
        if ems * SMALLEST_TEXT <= BODY.width:
            break
    pitch = min(62, BODY.height / (len(rows.places) + 1))
    size = max(SMALLEST_TEXT, int(min(_LARGEST_TEXT, BODY.width / ems, pitch / 1.7)))
    longest = max(map(len, chains.values()))
    slack = min(_LOOSEST_STROKE, (BODY.width / size - ems) / longest)
    width, height = (ems + slack * longest) * size, min(1.6 * size, pitch - 3)
    left, top = BODY.centre[0] - width / 2, BODY.centre[1] - pitch * len(rows.places) / 2
    heading = Text((caption,), box_around((BODY.centre[0], top), BODY.width, height), size, bold=True, part="caption")

    items: list[Item] = [heading]
    strokes = []
    for line, place in enumerate(rows.places, 1):
        x, y = left, top + line * pitch
        if place is None:
            items.append(left_out(rows)._replace(box=Box(x, y - height / 2, width, height), size=size))
            continue
        for slot, link in enumerate(chains[place]):
            if slot:
                strokes.append(((x, y), (x + (_STROKE + slack) * size, y)))
                x = strokes[-1][1][0]
            box = Box(x, y - height / 2, max(1.5, room(link)) * size, height)
            items.append(
                link._replace(box=box, size=size, fill=link.fill or (FOCUS if link.result and not place else ""))
            )
            x = box.right
        if ends:
            box = Box(x + 0.6 * size, y - height / 2, (end_ems - 0.6) * size, height)
            items.append(totals[place]._replace(box=box, size=size, fill="" if place else ANSWER))
    slide.items += [Lines(tuple(strokes), MUTED, 1.5), *items]


def decisions_figure(view: StepView) -> Figure:
    slide, own, word = view.slide("picks"), view.questions_of(0), view.name(view.predicted_axis, 0)
    _draw_chains(slide, view, "from the root to each true word", lambda at: view.number("labels", at), ends=False)
    slide.equation(("picks = the nodes on a path; labels = the branches taken",))

    def turn(slot: int) -> Phrase:
        return (f"branch {view.labels[own[slot]]} at node {view.picks[own[slot]]}",)

    turns = series(len(own), turn, view.most_terms, sign=", ")
    slide.worked(*((f"To reach “{word}”, take ", *wording) for wording in turns))
    words = counted(view.length(Axis.WORDS), "word")
    slide.finding((f"This step takes {counted(len(view.picks), 'decision')}, where softmax would score {words}.",))
    return slide.finish("labels", "owners")


def path_figure(view: StepView) -> Figure:
    slide, chance = view.slide("path"), view.number("path")
    caption = "p on each branch, and their product after the word"
    _draw_chains(slide, view, caption, lambda at: view.number("branch", at), ends=True)
    slide.worked(*worked_out(view, "path"))
    blind = 1 / view.length(Axis.WORDS)
    guess = constant(blind, Format(decimals_to_show(blind, chance.format.decimals)))
    slide.finding(
        (f"{view.quoted(view.predicted_axis, 0)} gets ", chance, ". Guessing blindly would give ", guess, ".")
    )
    return slide.finish("branch")
