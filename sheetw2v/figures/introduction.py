"""The figures that come once, before the first step: the text and the network."""

from sheetw2v.base.wording import counted
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.model import Axis
from sheetw2v.figures.blocks import headings, largest, strong
from sheetw2v.figures.geometry import INK, MUTED, PAPER, RULE, Bar, Box, Figure, Item, Lines, Point, Text, box_around
from sheetw2v.figures.phrases import Format, decimals_to_show
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.slide import BODY, TALL_BODY, Slide
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.strip import Strip
from sheetw2v.narration.stages import WHY_TWO_MATRICES
from sheetw2v.narration.text import dropped_words, text_size

_WINDOWS_SHOWN = 6
_STRIP_HEIGHT, _STRIP_GAP = 30, 8
_INPUT_X, _HIDDEN_X, _OUTPUT_X = 226, 425, 620


def windows_figure(view: StepView, corpus: Corpus) -> Figure:
    slide, current = view.slide("windows"), view.step.window - 1
    heading = Text((f"window {len(corpus.windows):,}",), size=16, align="left", bold=True)
    margin = view.ruler.room(heading) * heading.size + 6
    strip = Strip(corpus, current, view.ruler, BODY.width - margin, largest=22)
    nearby = range(max(0, current - _WINDOWS_SHOWN), min(len(corpus.windows), current + _WINDOWS_SHOWN))
    in_strip = [window for window in nearby if corpus.windows[window, 1] in strip.places]
    first = max(0, min(in_strip.index(current) - 2, len(in_strip) - _WINDOWS_SHOWN))
    windows = in_strip[first : first + _WINDOWS_SHOWN]

    pitch, height = 48, 38
    x, y = BODY.x + (BODY.width - margin - strip.width) / 2, BODY.y + (BODY.height - pitch * (len(windows) + 1)) / 2
    for window in windows:
        is_current = window == current
        name = heading._replace(phrase=(f"window {window + 1:,}",), box=Box(x, y, margin, height))
        slide.items += [name._replace(bold=is_current, ink=INK if is_current else MUTED)]
        slide.items += strip.texts(window, x + margin, y, height)
        y += pitch
    for slot, (side, letter) in enumerate((("target", "X"), ("context", "Y"))):
        box = Box(BODY.centre[0] - 115 + 120 * slot, y + 12, 110, 26)
        slide.items.append(Text((f"{side} {letter}",), box, 16, fill=side, radius=5))

    slide.equation((f"{view.variant.inputs} → {view.variant.predicted}",))
    slide.worked(*((f"window {current + 1:,}: {task}",) for task in view.tasks))
    windows_in_all = counted(len(corpus.windows), "window")
    openings = ["The text has"]
    if corpus.dropped_words:
        openings = [f"After dropping {dropped_words(corpus)} as too rare, the text has", "Dropping rare words leaves"]
    sizes = [(f"{opening} {text_size(corpus)}, which make {windows_in_all}.",) for opening in openings]
    slide.finding(*sizes, result=False)
    return slide.finish("corpus")


def draw_strip(slide: Slide, view: StepView, corpus: Corpus, body: Box) -> Box:
    """The window, across the top of the body. Returns what is left beneath."""
    window = view.step.window - 1
    strip = Strip(corpus, window, view.ruler, body.width, largest=18)
    slide.items += strip.texts(window, body.centre[0] - strip.width / 2, body.y + 2, _STRIP_HEIGHT)
    taken = _STRIP_HEIGHT + _STRIP_GAP
    return Box(body.x, body.y + taken, body.width, body.height - taken)


def network_figure(view: StepView, corpus: Corpus) -> Figure:
    slide = view.slide("network")
    slide.equation(*((task,) for task in view.tasks))
    body = draw_strip(slide, view, corpus, TALL_BODY)
    inputs, hidden = view.shown(Axis.WORDS, going_in=True), view.shown(Axis.DIMENSIONS)
    outputs = view.shown(Axis.WORDS if view.is_softmax else Axis.QUESTIONS)
    layers = _Layers(view, Box(body.x, body.y + 26, body.width, body.height - 26), [inputs, hidden, outputs])

    starts, middles, ends = (
        layers.centres(x, shown) for x, shown in ((_INPUT_X, inputs), (_HIDDEN_X, hidden), (_OUTPUT_X, outputs))
    )
    idle = [start for word, start in starts.items() if word not in view.inputs]
    active = [start for word, start in starts.items() if word in view.inputs]
    slide.items += [
        Lines(tuple((start, end) for start in idle for end in middles.values()), RULE, 0.4, name="W1"),
        Lines(tuple((start, end) for start in middles.values() for end in ends.values()), RULE, 0.5, name="W2"),
        Lines(tuple((start, end) for start in active for end in middles.values()), strong(view.variant.inputs)),
        *layers.inputs(inputs),
        *layers.hidden(hidden),
        *layers.outputs(outputs),
    ]
    captions = (
        ("w_t", _INPUT_X, 40),
        (f"W1 ({view.shape('W1')})", (_INPUT_X + _HIDDEN_X) / 2 + 4, 166),
        ("h", _HIDDEN_X, 22),
        (f"W2 ({view.shape('W2')})", (_HIDDEN_X + _OUTPUT_X) / 2 - 3, 166),
        ("y_pred", _OUTPUT_X + 18, 68),
    )
    for caption, x, width in captions:
        text = Text((caption,), box_around((x, body.y + 14), width, 22), bold=True, part="caption")
        size = min(16, int(width / view.ruler.room(text)))
        slide.items.append(text._replace(size=size) if size >= 14 else text._replace(phrase=(caption[:2],), size=16))
    slide.remarks.append(WHY_TWO_MATRICES)
    if view.is_softmax:
        slide.finding(
            ("The bars are its guesses in this step, and each coloured bar belongs to a true word.",), result=False
        )
    else:
        asked, total = len(set(view.picks)), view.length(view.variant.outputs)
        questions, columns = counted(len(view.picks), "yes-or-no question"), counted(total, "column")
        slide.finding((f"This step asks {questions}, and uses {asked:,} of the {columns} of W2.",), result=False)
    return slide.finish("W1", "W2")


class _Layers:
    """The three columns of the network's units."""

    def __init__(self, view: StepView, box: Box, layers: list[Shown]) -> None:
        self._view, self._box = view, box
        self._pitch = min(46, box.height / max(len(layer.places) for layer in layers))
        self._size = 16 if self._pitch > 26 and view.ruler.ems("0") < 0.6 else 14
        self._unit = min(28, self._pitch - 2)

    def _rows(self, shown: Shown) -> list[float]:
        pitch = min(46, (self._box.height - self._pitch) / max(1, len(shown.places) - 1))
        top = self._box.centre[1] - pitch * (len(shown.places) - 1) / 2
        return [top + slot * pitch for slot in range(len(shown.places))]

    def centres(self, x: float, shown: Shown) -> dict[int, Point]:
        return {place: (x, y) for place, y in zip(shown.places, self._rows(shown), strict=True) if place is not None}

    def _circle(self, centre: Point, fill: str, width: float = 0) -> Text:
        box = box_around(centre, max(width, self._unit), self._unit)
        return Text((), box, fill=fill or PAPER, outline=INK, radius=self._unit / 2)

    def _name(self, heading: Text, y: float, x: float, width: float) -> Text:
        return heading._replace(box=Box(x, y - self._unit / 2, width, self._unit), size=self._size, fill="")

    def inputs(self, shown: Shown) -> list[Item]:
        view = self._view
        width = max(view.ruler.room(Text((view.number("w_t", word),))) for word in shown.drawn) * 14
        items: list[Item] = []
        for word, y, heading in zip(shown.places, self._rows(shown), headings(view, shown), strict=True):
            goes_in = word in view.inputs
            room = _INPUT_X - max(width, self._unit) / 2 - self._box.x
            items.append(self._name(heading, y, self._box.x, room)._replace(align="right", bold=goes_in))
            if word is not None:
                circle = self._circle((_INPUT_X, y), view.variant.inputs if goes_in else "", width)
                items.append(circle._replace(phrase=(view.number("w_t", word),)))
        return items

    def hidden(self, shown: Shown) -> list[Item]:
        items: list[Item] = []
        for place, y, heading in zip(shown.places, self._rows(shown), headings(self._view, shown), strict=True):
            if place is None:
                width = self._view.ruler.room(heading) * 14
                items.append(heading._replace(box=box_around((_HIDDEN_X, y), width, 20), fill=PAPER))
            else:
                items.append(self._circle((_HIDDEN_X, y), "slide_hidden"))
        return items

    def outputs(self, shown: Shown) -> list[Item]:
        view = self._view
        names = headings(view, shown)
        left, width = _OUTPUT_X + self._unit / 2, max(map(view.ruler.room, names)) * self._size
        full = largest(view, "y_pred", shown)
        percent = Format(decimals_to_show(100 * full.value, 0, 3) if full.value < 0.1 else 0, percent=True)
        items: list[Item] = []
        for place, y, heading in zip(shown.places, self._rows(shown), names, strict=True):
            role = "" if place is None else view.role(shown.axis, place)
            items.append(
                self._name(heading, y, left, width)._replace(align="left", bold=role == view.variant.predicted)
            )
            if place is not None:
                number = view.number("y_pred", place, written=percent)
                room = view.ruler.room(Text((percent.show(1 if full.value >= 0.1 else 0.09),))) * 14
                share = Box(left + width, y - 10, room, 20)
                track = Box(share.right + 2, y - 7, min(150, self._box.right - share.right - 2), 14)
                items += [
                    self._circle((_OUTPUT_X, y), role),
                    Text((number,), share, align="right", result=True),
                    Bar(track, number, full, strong(role), result=True),
                ]
        return items
