"""The options of a run, checked once."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Self

from sheetw2v.base import limits
from sheetw2v.engine.model import Variant
from sheetw2v.errors import InputError

CHOICES = {
    "model": ("skipgram", "cbow"),
    "objective": ("softmax", "negative", "hierarchical"),
    "tokens": ("words", "whitespace"),
}
_MOST_DECIMALS = 15  # a spreadsheet keeps no more
_WEIGHT_RANGES = (1e-9, 1_000)
_WHOLE_RANGES: dict[str, tuple[int, int | None]] = {
    "window": (1, limits.WINDOW),
    "vector_size": (1, limits.VECTOR_SIZE),
    "epochs": (1, limits.EPOCHS),
    "seed": (0, None),
    "negative": (1, limits.NEGATIVES),
    "min_count": (1, None),
    "max_vocab": (2, None),
    "decimals": (0, _MOST_DECIMALS),
    "start": (1, None),
}
_OPTIONAL = {"epochs", "seed", "negative", "max_vocab", "decimals"}
USUAL_DRAWS = 5


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Settings:
    """An option is open while it is None or is named in `left_open`. Given weights, or the defaults, then fill it."""

    window: int = 2
    vector_size: int = 10
    learning_rate: float = 0.01
    epochs: int | None = None
    seed: int | None = None
    model: str = "skipgram"
    objective: str = "softmax"
    negative: int | None = None
    min_count: int = 1
    max_vocab: int | None = None
    tokens: str = "words"
    weight_range: float | None = None
    decimals: int | None = None
    vocabulary: Iterable[str] | None = None
    start: int = 1  # the step that the starting weights belong to
    negatives: Iterable[str] | None = None  # the draws of that step
    left_open: frozenset[str] = field(default=frozenset(), repr=False, compare=False)

    @classmethod
    def given(cls, **options: Any) -> Self:
        """From a user's options. One that is absent or None is left open."""
        named = {name: value for name, value in options.items() if value is not None}
        named |= {name: list(value) for name, value in named.items() if isinstance(value, Iterator)}  # read twice
        return cls(**named, left_open=frozenset(option.name for option in fields(cls)).difference(named))

    def is_open(self, name: str) -> bool:
        return name in self.left_open or getattr(self, name) is None

    def filled(self, **values: Any) -> Self:
        """With these values for those of the options that are open. A value of None fills nothing."""
        taken = {name: value for name, value in values.items() if value is not None and self.is_open(name)}
        return replace(self, **taken, left_open=self.left_open.difference(taken))

    def closed(self) -> Self:
        """With the usual value for whatever is still left open."""
        return replace(self, left_open=frozenset())

    @property
    def variant(self) -> Variant:
        return Variant(self.model, self.objective)

    @property
    def draws(self) -> int:
        """Negatives for each predicted word."""
        return self.negative or USUAL_DRAWS

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"{flag(name)} must be {' or '.join(choices)}, not {getattr(self, name)!r}")
        for name, (least, most) in _WHOLE_RANGES.items():
            value = getattr(self, name)
            if value is None and name in _OPTIONAL:
                continue
            if (
                isinstance(value, bool)
                or not isinstance(value, Integral)
                or not least <= int(value) <= (most or math.inf)
            ):
                bounds = f"from {least} to {most:,}" if most else f"of {least} or more"
                raise InputError(f"{flag(name)} must be a whole number {bounds}, not {value!r}")
        self._check_amounts()
        if self.objective != "negative" and not self.is_open("objective"):
            for name, verb in (("negatives", "names"), ("negative", "counts")):
                if getattr(self, name) is not None:
                    raise InputError(
                        f"{flag(name)} {verb} the draws of negative sampling; add --objective negative, or leave it out"
                    )

    def _check_amounts(self) -> None:
        rate: object = self.learning_rate
        if not isinstance(rate, Real) or not 0 < float(rate) < math.inf:
            raise InputError(f"--learning-rate must be a number above 0, such as 0.01, not {rate!r}")
        reach: object = self.weight_range
        least, most = _WEIGHT_RANGES
        if reach is not None and not (isinstance(reach, Real) and least <= float(reach) <= most):
            raise InputError(
                f"--weight-range must be one number from {least:g} to {most:,}, such as 0.1 for weights "
                f"from -0.1 to 0.1, not {reach!r}"
            )
