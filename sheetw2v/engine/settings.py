"""The options of a run, checked once."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from sheetw2v.base import limits
from sheetw2v.engine.model import Variant
from sheetw2v.errors import InputError

CHOICES = {
    "model": ("skipgram", "cbow"),
    "objective": ("softmax", "negative", "hierarchical"),
    "tokens": ("words", "whitespace"),
}
_WHOLE_RANGES: dict[str, tuple[int, int | None]] = {
    "window": (1, limits.WINDOW),
    "vector_size": (1, limits.VECTOR_SIZE),
    "epochs": (1, limits.EPOCHS),
    "seed": (0, None),
    "negative": (1, limits.NEGATIVES),
    "min_count": (1, None),
    "max_vocab": (2, None),
}
_OPTIONAL = {"epochs", "seed", "negative", "max_vocab"}
USUAL_DRAWS = 5


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Settings:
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
        if self.negative is not None and self.objective != "negative":
            raise InputError(
                "--negative counts the draws of negative sampling; add --objective negative, or leave it out"
            )
        rate: object = self.learning_rate
        if not isinstance(rate, Real) or not 0 < float(rate) < math.inf:
            raise InputError(f"--learning-rate must be a number above 0, such as 0.01, not {rate!r}")
