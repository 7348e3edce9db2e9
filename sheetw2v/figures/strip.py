"""A stretch of the text as a row of words, with a window coloured in."""

from collections.abc import Sequence

from sheetw2v.engine.corpus import Corpus
from sheetw2v.figures.geometry import MUTED, SMALLEST_TEXT, Box, Text
from sheetw2v.figures.lettering import WORD_EMS, Ruler, runs_right_to_left

_GAP, _MARGIN = 0.3, 0.5  # in ems: between two words, and added to each
_MOST_WORDS = 16
_SHORTER_WORDS = (WORD_EMS, 6.5, 4.3)


class Strip:
    """The words around a window of its sentence, as many as fit in a width. The window counts from 0."""

    def __init__(self, corpus: Corpus, window: int, ruler: Ruler, width: float, largest: int) -> None:
        self._corpus, self._ruler = corpus, ruler
        start, target, end = corpus.windows[window].tolist()
        sentence = corpus.sentence_at(target)
        self._first, self._last = corpus.bounds[sentence : sentence + 2].tolist()
        # The window's words before the others, and the nearest to the target first.
        nearby = range(max(self._first, target - _MOST_WORDS), min(self._last, target + _MOST_WORDS))
        order = sorted(nearby, key=lambda place: (not start <= place < end, abs(place - target), -place))[:_MOST_WORDS]
        for self._word_ems in _SHORTER_WORDS:
            count = len(order)
            while count > 1 and self._ems(order[:count]) * (SMALLEST_TEXT + 2 * (count > end - start)) > width:
                count -= 1
            if count >= end - start:
                break
        self.places = range(min(order[:count]), max(order[:count]) + 1)
        self.size = min(largest, int(width / self._ems(self.places)))
        self.width = self._ems(self.places) * self.size

    def _words(self, places: Sequence[int]) -> list[tuple[int | None, str]]:
        """With dots where the sentence goes on."""
        start, end = min(places), max(places) + 1
        words = [self._ruler.word(word, self._word_ems) for word in self._corpus.words_between(start, end)]
        dots: list[tuple[int | None, str]] = [(None, "…")]
        return [*(dots if start > self._first else []), *enumerate(words, start), *(dots if end < self._last else [])]

    def _room(self, word: str) -> float:
        return self._ruler.room(Text((word,))) + _MARGIN

    def _ems(self, places: Sequence[int]) -> float:
        return sum(self._room(word) + _GAP for _, word in self._words(places)) - _GAP

    def texts(self, window: int, x: float, y: float, height: float) -> list[Text]:
        start, target, end = self._corpus.windows[window].tolist()
        words = self._words(self.places)
        if 2 * sum(runs_right_to_left(word) for _, word in words) >= len(self.places):
            words.reverse()
        texts = []
        for place, word in words:
            text = Text((word,), Box(x, y, self._room(word) * self.size, height), self.size, radius=5)
            if place is None:
                texts.append(text._replace(ink=MUTED))
            else:
                fill = "target" if place == target else "context" if start <= place < end else "light_band"
                texts.append(text._replace(fill=fill))
            x = text.box.right + _GAP * self.size
        return texts
