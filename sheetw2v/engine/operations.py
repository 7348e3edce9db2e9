"""The maths, once: each operation holds its numpy form beside its spreadsheet formula."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sheetw2v.base.addresses import Place, fill
from sheetw2v.base.arrays import Array, as_block
from sheetw2v.engine.lazy import Deferred, Outer, Sparse

NOISE_POWER = 0.75
_LARGEST_EXPONENT = 700  # EXP(710) overflows
_SHORT_VECTOR = 40  # up to here Python adds faster than numpy is called
_ROW_DOT = "SUMPRODUCT(MMULT({},{}))"  # SUMPRODUCT alone takes no row with a column


@dataclass(frozen=True)
class Operation:
    value: Callable[..., Any]  # takes arrays
    formula: Callable[..., Any]  # takes a Place for each operand
    mixes_signs: bool = False  # a cell sums products, so errors in its operands may pull either way
    id_operands: tuple[int, ...] = ()  # which operands are whole-number ids, not amounts


def _descend(weights: Array, rate: float, gradient: Array | Outer) -> Array:
    return gradient.take_from(weights, rate) if isinstance(gradient, Outer) else weights - rate * gradient


def _total(vector: Array) -> Any:
    return np.float64(sum(vector.tolist())) if vector.ndim == 1 and len(vector) <= _SHORT_VECTOR else vector.sum()


def _vector_dot_matrix(vector: Place, matrix: Place) -> Any:
    if matrix.turned:
        return fill(_ROW_DOT, matrix.each_row, vector.whole)
    return fill("SUMPRODUCT({},{})", vector.whole, matrix.each_column)


def _path_ranges(branches: Place, owners: Place) -> Array:
    paths = [np.flatnonzero(owners.values == owner) for owner in np.unique(owners.values)]
    ranges = [replace(branches, rows=branches.rows[path[0] : path[-1] + 1]).whole for path in paths]
    return as_block(np.array(ranges, dtype=object))


def _firsts(owners: Array) -> Array:
    return np.unique(owners, return_index=True)[1]


COPY = Operation(lambda source: source, lambda source: source.each)
# EXACT, since =, MATCH and COUNTIF ignore letter case or take * for a wildcard.
ONE_HOT = Operation(
    lambda vocabulary, words: np.equal.outer(vocabulary, words).astype(float),
    lambda vocabulary, words: fill("IF(EXACT({},{}),1,0)", vocabulary.down, words.heading),
)
MEAN_OF_COLUMNS = Operation(
    lambda matrix: matrix.mean(axis=1),
    lambda matrix: fill("AVERAGE({})", matrix.each_row) if len(matrix.columns) > 1 else matrix.each,
)
VECTOR_DOT_MATRIX = Operation(
    lambda vector, matrix: vector @ matrix if type(matrix) is Deferred else vector.dot(matrix),
    _vector_dot_matrix,
    mixes_signs=True,
)
MATRIX_DOT_VECTOR = Operation(
    lambda matrix, vector: matrix @ vector,
    lambda matrix, vector: fill(_ROW_DOT, matrix.each_row, vector.whole),
    mixes_signs=True,
)
OUTER = Operation(Outer, lambda left, right: fill("{}*{}", left.down, right.across))
SUBTRACT = Operation(
    lambda minuend, subtrahend: minuend - subtrahend,
    lambda minuend, subtrahend: fill("{}-{}", minuend.each, subtrahend.each),
)
SUBTRACT_EACH_COLUMN = Operation(lambda vector, matrix: as_block(vector) - matrix, SUBTRACT.formula)
SUM_OF_COLUMNS = Operation(
    lambda matrix: matrix.sum(axis=1),
    lambda matrix: as_block(np.array(["+".join(row) for row in matrix.each.tolist()], dtype=object)),
)
TOTAL = Operation(_total, lambda vector: f"SUM({vector.whole})")
MAXIMUM = Operation(lambda vector: vector.flat[vector.argmax()], lambda vector: f"MAX({vector.whole})")
EXP_BELOW = Operation(
    lambda scores, top: np.exp(scores - top),
    lambda scores, top: fill("EXP({}-{})", scores.each, top.only),
)
SHARE = Operation(lambda parts, total: parts / total, lambda parts, total: fill("{}/{}", parts.each, total.only))
# Both losses start from the scores: the log of a probability fails once the probability underflows to zero.
SOFTMAX_LOSS = Operation(
    lambda scores, top, total, truth: truth.shape[1] * (top + np.log(total)) - scores.dot(truth.sum(axis=1)),
    lambda scores, top, total, truth: (
        f"{len(truth.columns)}*({top.only}+LN({total.only}))"
        + "".join(f"-SUMPRODUCT({scores.whole},{column})" for column in truth.each_column.ravel())
    ),
)
LOGISTIC_LOSS = Operation(
    lambda scores, labels: np.logaddexp(0.0, scores) - scores * labels,
    lambda scores, labels: fill(
        "MAX({},0)-{}*{}+LN(1+EXP(-ABS({})))", scores.each, scores.each, labels.each, scores.each
    ),
)
SIGMOID = Operation(
    lambda scores: np.reciprocal(np.exp(np.minimum(-scores, _LARGEST_EXPONENT)) + 1.0),
    lambda scores: fill(f"1/(1+EXP(MIN(-{{}},{_LARGEST_EXPONENT})))", scores.each),
)
PICK_COLUMNS = Operation(
    lambda matrix, ids: matrix.T.take(ids, 0).T,
    lambda matrix, ids: fill("INDEX({},1,{}+1)", matrix.each_row, ids.across),
    id_operands=(1,),
)
PICK_ROWS = Operation(
    lambda matrix, one_hots: one_hots.T @ matrix,
    lambda matrix, one_hots: fill("SUMPRODUCT({},{})", one_hots.each_column, matrix.each_column.T),
)
FIRST_OF_EACH = Operation(
    lambda amounts, owners: amounts[_firsts(owners)],
    lambda amounts, owners: amounts.each[_firsts(owners.values)],
    id_operands=(1,),
)
SUM_BY_ID = Operation(
    lambda ids, amounts, numbers: Sparse(ids, amounts, len(numbers)),
    lambda ids, amounts, numbers: fill("SUMIF({},{},{})", ids.whole, numbers.each, amounts.whole),
    id_operands=(0, 2),
)
DAMPEN = Operation(lambda counts: counts**NOISE_POWER, lambda counts: fill(f"{{}}^{NOISE_POWER}", counts.each))
BRANCH_TAKEN = Operation(
    lambda chances, labels: np.where(labels == 1, chances, 1 - chances),
    lambda chances, labels: fill("IF({}=1,{},1-{})", labels.each, chances.each, chances.each),
    id_operands=(1,),
)
PATH_PRODUCT = Operation(
    lambda branches, owners: np.array([branches[owners == owner].prod() for owner in np.unique(owners)]),
    lambda branches, owners: fill("PRODUCT({})", _path_ranges(branches, owners)),
    id_operands=(1,),
)
DESCEND = Operation(_descend, lambda weights, rate, gradient: fill("{}-{}*{}", weights.each, rate.only, gradient.each))
LENGTH = Operation(
    lambda vectors: np.linalg.norm(vectors, axis=1), lambda vectors: fill("SQRT(SUMSQ({}))", vectors.each_row)
)
COSINE = Operation(
    lambda vectors, lengths, others, other_lengths: (
        (vectors / np.where(lengths, lengths, 1)[:, None]) @ (others.T / np.where(other_lengths, other_lengths, 1))
    ),
    lambda vectors, lengths, others, other_lengths: fill(
        "IFERROR(SUMPRODUCT({},{})/({}*{}),0)", vectors.each_row, others.each_row.T, lengths.down, other_lengths.across
    ),
)
