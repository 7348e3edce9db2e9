"""What we know of Derek Chia's sheet: its file, sentence, starting weights and mistakes."""

from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.base.resources import template

SHEET = template("original.tsv")
SENTENCE = "natural language processing and machine learning is fun and exciting"
WORDS = list(dict.fromkeys(SENTENCE.split()))
VECTOR_SIZE = 10


class Erratum(NamedTuple):
    block: tuple[str, str, int]  # as in the reader's BlockId
    cell: tuple[int, int]
    wrong: float
    right: float
    within: float  # half of the last digit that the original shows


ERRATA = (
    Erratum(("context", "one_hot", 7), (3, 3), 0, 1, 0),  # M44
    Erratum(("context", "one_hot", 7), (8, 3), 1, 0, 0),  # M49
    Erratum(("dW2", "", 0), (3, 8), -0.005, 0.009, 5e-4),  # O105
    Erratum(("dW2", "update", 1), (3, 8), -0.00545, 0.00943, 5e-6),  # W160
    Erratum(("W2_new", "", 0), (3, 8), -0.01995, -0.02009, 5e-6),  # AG160
)


def starting_weights() -> tuple[Array, Array]:
    """The five-decimal weights of the sheet's last section, which its numbers were computed from."""
    rows = [line.split("\t")[2:] for line in SHEET.read_text("utf-8").splitlines()]

    def under(caption: str, height: int, width: int) -> Array:
        top = 1 + max(number for number, row in enumerate(rows) if row[:1] == [caption])
        return np.array([row[:width] for row in rows[top : top + height]], dtype=float)

    return under("Weight (W1)", len(WORDS), VECTOR_SIZE), under("Weight (W2)", VECTOR_SIZE, len(WORDS))
