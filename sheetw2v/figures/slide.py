"""What every figure has: a title and an equation above its body, and a worked line and sentences beneath."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import regex

from sheetw2v.figures.geometry import INK, MUTED, SMALLEST_TEXT, Box, Figure, Item, Plot, Text
from sheetw2v.figures.lettering import Ruler
from sheetw2v.figures.phrases import Phrase, plain
from sheetw2v.narration.stages import Narration

BODY = Box(36, 84, 888, 340)
TALL_BODY = BODY._replace(height=374)  # for a figure with no worked line
FOCUS, ANSWER = "slide_focus", "slide_answer"  # the fills of what a worked line takes, and of what it gives
_TITLE = Text((), Box(30, 16, 900, 38), 27, "left", bold=True, part="title")
_EQUATION = Text((), Box(32, 54, 896, 27), 18, "left", "slide_equation", mono=True, part="equation")
_WORKED = Text((), Box(36, 429, 888, 31), 17, "left", INK, FOCUS, radius=5, part="worked", result=True)
_SENTENCE = Text((), Box(33, 463, 894, 24), 16, "left", part="sentence")
_FOOTER = Text((), Box(34, 514, 800, 18), 11, "left", MUTED, part="footer")
_PAGE_NUMBER = Text((), Box(836, 514, 90, 18), 11, "right", MUTED, part="footer")


class Slide:
    """A figure in the making. Methods that take several wordings draw the first that fits."""

    def __init__(self, name: str, said: Narration, ruler: Ruler, step: int | None, footers: Sequence[str]) -> None:
        self.ruler = ruler
        self.items: list[Item] = []
        self.plots: list[Plot] = []
        self.remarks = [said.elaboration] if said.elaboration else []
        self._name, self._said, self._step = name, said, step
        self._title = self._fitted(_TITLE, [(said.title,)])
        self._equation = self._fitted(_EQUATION, [(said.symbols,)]) if said.equation else []
        self._worked: list[Text] = []
        self._finding: list[Text] = []
        self._footer = self._fitted(_FOOTER, [(footer,) for footer in footers])

    def title(self, *wordings: Phrase) -> None:
        self._title = self._fitted(_TITLE, wordings, smallest=22) or self._title

    def equation(self, *wordings: Phrase) -> None:
        # A typewriter face mangles the scripts that join or stack their letters.
        is_latin = not regex.search(r"[^\P{L}\p{Latin}]", plain(wordings[0]))
        self._equation = self._fitted(_EQUATION._replace(mono=is_latin), wordings, smallest=16) or self._equation

    def worked(self, *wordings: Phrase) -> None:
        self._worked = self._fitted(_WORKED, wordings, smallest=16) or self._fitted(_WORKED, wordings)
        if not self._worked:
            self.remarks.append(plain(wordings[0]))

    def finding(self, *wordings: Phrase, result: bool = True) -> None:
        """A sentence about these very numbers, beneath the one that holds for any."""
        below = _SENTENCE._replace(box=_SENTENCE.box._replace(y=_SENTENCE.box.bottom), result=result)
        self._finding = self._fitted(below, wordings)
        if not self._finding:
            self.remarks.append(plain(wordings[0]))

    def finish(self, *other_stages: str) -> Figure:
        sentence = self._fitted(_SENTENCE, [(self._said.point,)])
        items = (*self._title, *self._equation, *self.items, *self._worked, *sentence, *self._finding, *self._footer)
        stages = (self._name, *other_stages)
        return Figure(self._name, self._step, stages, items, tuple(self.remarks), tuple(self.plots))

    def _fitted(self, line: Text, wordings: Iterable[Phrase], smallest: float = SMALLEST_TEXT) -> list[Text]:
        for phrase in wordings:
            text = line._replace(phrase=phrase)
            size = min(line.size, int(line.box.width / self.ruler.room(text)))
            if size >= min(smallest, line.size):
                return [text._replace(size=size)]
        return []


def numbered(figures: Sequence[Figure]) -> list[Figure]:
    return [
        replace(figure, items=(*figure.items, _PAGE_NUMBER._replace(phrase=(f"{number} of {len(figures)}",))))
        for number, figure in enumerate(figures, 1)
    ]
