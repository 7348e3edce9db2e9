"""The maths, once: each operation holds its numpy form beside its spreadsheet formula."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sheetw2v.addresses import Place, spell
from sheetw2v.arrays import Array, as_block
from sheetw2v.engine.lazy import OneHots, Outer, Sparse

NOISE_POWER = 0.75
_LARGEST_EXPONENT = 700  # EXP(710) overflows


@dataclass(frozen=True)
class Operation:
    value: Callable[..., Any]  # takes arrays
    formula: Callable[..., Any]  # takes a Place for each operand
    mixes_signs: bool = False  # a cell sums products, so errors in its operands may pull either way
    id_operands: tuple[int, ...] = ()  # which operands are whole-number ids, not amounts


def _descend(weights: Array, rate: float, gradient: Array | Outer) -> Array:
    return gradient.take_from(weights, rate) if isinstance(gradient, Outer) else weights - rate * gradient


def _path_ranges(branches: Place, owners: Place) -> Array:
    paths = [np.flatnonzero(owners.values == owner) for owner in np.unique(owners.values)]
    ranges = [replace(branches, rows=branches.rows[path[0] : path[-1] + 1]).whole for path in paths]
    return as_block(np.array(ranges, dtype=object))


COPY = Operation(lambda source: source, lambda source: source.each)
ONE_HOT = Operation(
    lambda numbers, ids: OneHots(ids.ravel(), len(numbers)),
    lambda numbers, ids: spell("IF({}={},1,0)", numbers.down, ids.heading),
    id_operands=(0, 1),
)
MEAN_OF_COLUMNS = Operation(
    lambda matrix: matrix.mean(axis=1),
    lambda matrix: spell("AVERAGE({})", matrix.each_row) if len(matrix.columns) > 1 else matrix.each,
)
VECTOR_DOT_MATRIX = Operation(
    lambda vector, matrix: vector @ matrix,
    lambda vector, matrix: spell("SUMPRODUCT({},{})", vector.whole, matrix.each_column),
    mixes_signs=True,
)
MATRIX_DOT_VECTOR = Operation(
    lambda matrix, vector: matrix @ vector,
    lambda matrix, vector: spell("SUMPRODUCT(MMULT({},{}))", matrix.each_row, vector.whole),
    mixes_signs=True,
)
OUTER = Operation(Outer, lambda left, right: spell("{}*{}", left.down, right.across))
SUBTRACT = Operation(
    lambda minuend, subtrahend: as_block(minuend) - subtrahend,
    lambda minuend, subtrahend: spell("{}-{}", minuend.each, subtrahend.each),
)
SUM_OF_COLUMNS = Operation(
    lambda matrix: matrix.sum(axis=1),
    lambda matrix: as_block(np.array(["+".join(row) for row in matrix.each.tolist()], dtype=object)),
)
TOTAL = Operation(lambda vector: vector.sum(), lambda vector: f"SUM({vector.whole})")
MAXIMUM = Operation(lambda vector: vector.max(), lambda vector: f"MAX({vector.whole})")
EXP_BELOW = Operation(
    lambda scores, top: np.exp(scores - top),
    lambda scores, top: spell("EXP({}-{})", scores.each, top.only),
)
SHARE = Operation(lambda parts, total: parts / total, lambda parts, total: spell("{}/{}", parts.each, total.only))
# Both losses start from the scores: the log of a probability fails once the probability underflows to zero.
SOFTMAX_LOSS = Operation(
    lambda scores, top, total, truth: truth.shape[1] * (top + np.log(total)) - (scores @ truth).sum(),
    lambda scores, top, total, truth: (
        f"{len(truth.columns)}*({top.only}+LN({total.only}))"
        + "".join(f"-SUMPRODUCT({scores.whole},{column})" for column in truth.each_column.ravel())
    ),
)
LOGISTIC_LOSS = Operation(
    lambda scores, labels: np.logaddexp(0, scores) - scores * labels.ravel(),
    lambda scores, labels: spell(
        "MAX({},0)-{}*{}+LN(1+EXP(-ABS({})))", scores.each, scores.each, labels.each, scores.each
    ),
)
SIGMOID = Operation(
    lambda scores: 1 / (1 + np.exp(np.minimum(-scores, _LARGEST_EXPONENT))),
    lambda scores: spell(f"1/(1+EXP(MIN(-{{}},{_LARGEST_EXPONENT})))", scores.each),
)
PICK_COLUMNS = Operation(
    lambda matrix, ids: matrix[:, ids],
    lambda matrix, ids: spell("INDEX({},1,{}+1)", matrix.each_row, ids.across),
    id_operands=(1,),
)
SUM_BY_ID = Operation(
    lambda ids, amounts, numbers: Sparse(ids, amounts.ravel(), len(numbers)),
    lambda ids, amounts, numbers: spell("SUMIF({},{},{})", ids.whole, numbers.each, amounts.whole),
    id_operands=(0, 2),
)
DAMPEN = Operation(lambda counts: counts**NOISE_POWER, lambda counts: spell(f"{{}}^{NOISE_POWER}", counts.each))
BRANCH_TAKEN = Operation(
    lambda chances, labels: np.where(labels.ravel() == 1, chances, 1 - chances),
    lambda chances, labels: spell("IF({}=1,{},1-{})", labels.each, chances.each, chances.each),
    id_operands=(1,),
)
PATH_PRODUCT = Operation(
    lambda branches, owners: np.array([branches[owners == owner].prod() for owner in np.unique(owners)]),
    lambda branches, owners: spell("PRODUCT({})", _path_ranges(branches, owners)),
    id_operands=(1,),
)
DESCEND = Operation(_descend, lambda weights, rate, gradient: spell("{}-{}*{}", weights.each, rate.only, gradient.each))
LENGTH = Operation(
    lambda vectors: np.linalg.norm(vectors, axis=1), lambda vectors: spell("SQRT(SUMSQ({}))", vectors.each_row)
)
COSINE = Operation(
    lambda vectors, lengths, others, other_lengths: (
        (vectors / np.where(lengths, lengths, 1)[:, None]) @ (others.T / np.where(other_lengths, other_lengths, 1))
    ),
    lambda vectors, lengths, others, other_lengths: spell(
        "IFERROR(SUMPRODUCT({},{})/({}*{}),0)", vectors.each_row, others.each_row.T, lengths.down, other_lengths.across
    ),
)
