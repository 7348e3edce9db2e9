"""What a figure says: words, numbers that know where they come from, and claims that know when they hold.

A page that has new values for the cells can so redraw every figure, with no knowledge of what the figure is about.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

MINUS = "−"
SMALLEST_CHANCE = 1e-6  # that is written out in full, for its logarithm to be taken
_MOST_DECIMALS = 14


class Cell(NamedTuple):
    """`RecordedStep.frames[stage].iat[row, column]` of a step. A vector has only column 0, however it is drawn."""

    step: int
    stage: str
    row: int = 0
    column: int = 0


class Derived(NamedTuple):
    """One of DERIVATIONS, applied to other sources."""

    how: str
    operands: "tuple[Source, ...]"


Source = Cell | Derived | float  # a float is a constant: it comes from the text or from the stored run

DERIVATIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "difference": lambda values: values[0] - values[1],
    "ln": lambda values: math.log(values[0]),
    "surprise": lambda values: values[1],  # reads as -ln of the first; the second is that, safe from underflow
    "largest": lambda values: max(map(abs, values)),  # in size, whatever its sign
}


def evaluate(source: Source, value_of: Callable[[Cell], float]) -> float:
    if isinstance(source, Cell):
        return value_of(source)
    if isinstance(source, Derived):
        return DERIVATIONS[source.how]([evaluate(operand, value_of) for operand in source.operands])
    return source


class Format(NamedTuple):
    """How a number is written. A half rounds away from zero, and what rounds to zero has no sign."""

    decimals: int
    percent: bool = False  # times 100, followed by %
    bare_zero: bool = False  # exactly 0 is "0"
    trimmed: bool = False  # no zeros at the end of the decimals: 0.5, 1
    never_zero: bool = False  # what is not 0 but would show no digit is written as in 1.2e-9, with MINUS for its signs
    bracketed: bool = False  # a negative number stands in brackets, as it must after an operator
    digits: int = 0  # more decimals where needed, for so many significant digits of its distance from `origin`
    origin: int = 0

    def show(self, value: float) -> str:
        if value == 0 and self.bare_zero:
            return "0"
        decimals, distance = self.decimals, abs(value - self.origin)
        if self.digits and (self.origin or distance >= SMALLEST_CHANCE):
            decimals = decimals_to_show(distance, decimals, _MOST_DECIMALS, self.digits)
        digits = f"{abs(value) * (100 if self.percent else 1) * (1 + 1e-14):.{decimals}f}"
        is_tiny = abs(value) < SMALLEST_CHANCE and self.digits and not self.origin
        if self.never_zero and value and (is_tiny or not digits.strip("0.")):
            mantissa, _, exponent = f"{abs(value):.{max(1, self.digits - 1)}e}".partition("e-")
            digits = f"{mantissa}e{MINUS}{int(exponent)}"
        elif self.trimmed and self.decimals:
            digits = digits.rstrip("0").rstrip(".")
        text = digits + "%" if self.percent else digits
        if value >= 0 or not digits.strip("0."):
            return text
        return f"({MINUS}{text})" if self.bracketed else MINUS + text


class Number(NamedTuple):
    value: float
    source: Source
    format: Format

    @property
    def text(self) -> str:
        return self.format.show(self.value)

    @property
    def bracketed(self) -> "Number":
        return self._replace(format=self.format._replace(bracketed=True))


class Claim(NamedTuple):
    """Reads `if_less` while `left` is less than `right`, and `otherwise` when it is not. Either fits its place."""

    left: Number
    right: Number
    if_less: "Phrase"
    otherwise: "Phrase"

    @property
    def wording(self) -> "Phrase":
        return self.if_less if self.left.value < self.right.value else self.otherwise


Phrase = tuple[str | Number | Claim, ...]


def plain(phrase: Phrase) -> str:
    """The phrase as it reads with the numbers that it was made with."""
    return "".join(
        part if isinstance(part, str) else part.text if isinstance(part, Number) else plain(part.wording)
        for part in phrase
    )


def wordings(phrase: Phrase) -> Iterator[str]:
    """Every way that the phrase's claims can make it read."""
    for place, part in enumerate(phrase):
        if isinstance(part, Claim):
            for branch in (part.if_less, part.otherwise):
                yield from wordings((*phrase[:place], *branch, *phrase[place + 1 :]))
            return
    yield plain(phrase)


def constant(value: float, number_format: Format) -> Number:
    return Number(float(value), float(value), number_format)


def decimals_to_show(value: float, least: int, most: int = 7, digits: int = 2) -> int:
    """Enough for that many significant digits of the value."""
    if not value:
        return least
    return max(least, min(most, digits - 1 - math.floor(math.log10(abs(value)))))
