"""One cell of a stage worked out with its numbers. Each function gives wordings from the longest to the shortest."""

import math
from collections.abc import Callable, Iterable

from sheetw2v.figures.phrases import Format, Number, Phrase
from sheetw2v.figures.selection import most_wanted
from sheetw2v.figures.step_view import StepView

_SMALLEST_CHANCE = 1e-6
_MOST_TERMS = 10
_MOST_PRODUCTS = 5  # more are a wall of digits


def cell_name(view: StepView, stage: str, *places: int) -> str:
    """As in `W1[cat, 0]`."""
    names = [view.name(axis, place) for axis, place in zip(view.step.stages[stage].axes, places, strict=True)]
    return f"{stage}[{', '.join(names)}]"


def addend(number: Number, place: int) -> Number:
    """All but the first of a sum's terms need brackets if negative."""
    return number.bracketed if place else number


def series(
    start: str, count: int, term: Callable[[int], Phrase], end: Phrase, wanted: Iterable[int] = (), sign: str = " + "
) -> list[Phrase]:
    """`start`, then terms with the sign between them and dots for those left out, then `end`."""
    wanted = [*wanted, 0, count - 1]
    wordings = []
    for shown in range(min(count, _MOST_TERMS), 0, -1):
        terms: list[Phrase] = []
        following = 0
        for place in most_wanted(count, shown, wanted):
            if place > following:
                terms.append(("…",))
            terms.append(term(place))
            following = place + 1
        if following < count:
            terms.append(("…",))
        joined = [part for one in terms for part in (sign, *one)][1:]
        wordings.append((start, *joined, *end))
    return wordings


def dot_product(
    view: StepView, result: str, place: int, vector: str, matrix: str, wanted: Iterable[int] = ()
) -> list[Phrase]:
    """The vector runs down the matrix's columns where it is the first operand, and along its rows otherwise."""
    vector_first = view.step.stages[result].operands[0] == vector

    def term(index: int) -> Phrase:
        weight = view.number(matrix, *((index, place) if vector_first else (place, index))).bracketed
        factor = view.number(vector, index).bracketed
        return (factor, " × ", weight) if vector_first else (weight, " × ", factor)

    start, end = f"{cell_name(view, result, place)} = ", (" = ", view.number(result, place))
    return series(start, len(view.values[vector]), term, end, wanted)[-_MOST_PRODUCTS:]


def outer_product(view: StepView, result: str, row: int, column: int) -> list[Phrase]:
    left, right = view.step.stages[result].operands
    start = f"{cell_name(view, result, row, column)} = "
    names = f"{cell_name(view, left, row)} × {cell_name(view, right, column)} = "
    numbers = (view.number(left, row), " × ", view.number(right, column).bracketed)
    end = (" = ", view.number(result, row, column))
    return [(start, names, *numbers, *end), (start, *numbers, *end)]


def logarithm_format(chances: Iterable[float], result: Format) -> Format | None:
    """With so many digits that a calculator gets the same logarithms, or None where that takes too many."""
    smallest = min(chances)
    if smallest < _SMALLEST_CHANCE:
        return None
    return Format(result.decimals - math.floor(math.log10(smallest)))
