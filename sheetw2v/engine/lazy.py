"""Arrays that stay in factored form until somebody looks at them.

Each acts like the dense array that `np.asarray` makes of it, so an operation has one numpy form for both.
A small step's time is all in the calls, so these make few: `a.dot(b)` takes half the time of `a @ b`.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sheetw2v.base.arrays import Array

_SMALL_MATRIX = 1_500  # entries; up to here it is quicker to multiply by the zeros than to pick rows out
_ONE_THREADS_PRODUCT = 250_000  # multiplications


@dataclass(slots=True)
class Sparse:
    """A vector that is zero outside `index`. The values of a repeated index add up."""

    index: Array
    values: Array
    size: int
    _dense: Array | None = None

    __array_ufunc__ = None  # makes numpy hand `matrix @ self` to __rmatmul__

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return self.dense().copy()

    def dense(self) -> Array:
        if self._dense is None:
            self._dense = np.bincount(self.index, self.values, self.size)
        return self._dense

    def dot(self, matrix: Array) -> Any:
        if matrix.size <= _SMALL_MATRIX:
            return self.dense().dot(matrix)
        if len(self.index) == 1:
            return matrix[self.index.item()] * self.values.item()
        return self.values.dot(matrix[self.index])

    def __rmatmul__(self, matrix: Array) -> Any:
        return self.dot(matrix.T)

    def take_from_rows(self, matrix: Array, rate: float, row: Array) -> None:
        if len(self.index) == 1:
            changed = matrix[self.index.item()]
            changed -= row * (rate * self.values.item())
        elif matrix.size <= _SMALL_MATRIX:
            matrix -= _outer(self.dense(), row * rate)
        else:  # a repeated index writes the same total each time
            matrix[self.index] -= _outer(self.dense()[self.index], row * rate)


@dataclass(slots=True)
class OneHots:
    """A matrix with a one-hot column per id. It is summed and averaged only along its rows."""

    ids: Array
    size: int
    _sum: Array | None = None
    _mean: Sparse | None = None

    __array_ufunc__ = None

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.equal.outer(np.arange(self.size), self.ids).astype(float)

    @property
    def shape(self) -> tuple[int, int]:
        return self.size, len(self.ids)

    def sum(self, axis: int) -> Array:
        if self._sum is None:
            self._sum = np.bincount(self.ids, _repeated(1.0, len(self.ids)), self.size)
        return self._sum

    def mean(self, axis: int) -> Sparse:
        if self._mean is None:
            self._mean = Sparse(self.ids, _repeated(1 / len(self.ids), len(self.ids)), self.size)
        return self._mean

    def __rsub__(self, column: Array) -> "Differences":
        return Differences(column, self)


@dataclass(slots=True)
class Differences:
    """One column less each of some one-hots."""

    column: Array
    one_hots: OneHots

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        differences: Array = self.column - np.asarray(self.one_hots)
        return differences

    def sum(self, axis: int) -> Any:
        column, count = self.column.ravel(), len(self.one_hots.ids)
        return (column * float(count) if count > 1 else column) - self.one_hots.sum(axis)


class Deferred:
    """A wide matrix that saves up the outer products to be taken from it, and takes several at once.

    That is one matrix product, and many times as fast as going through the whole matrix for each.
    """

    __array_ufunc__ = None

    def __init__(self, matrix: Array) -> None:
        self._height, self._waiting = len(matrix), 0
        most_waiting = 6 + len(matrix) // 6
        self._lefts = np.zeros((most_waiting, len(matrix)))
        self._rows = np.vstack((matrix, np.zeros((most_waiting, matrix.shape[1]))))  # its own, then the right factors

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        matrix = self._rows[: self._height].copy()
        self._settle(matrix)
        return matrix

    def __matmul__(self, vector: Array) -> Any:
        products = self._rows[: self._height + self._waiting].dot(vector)
        return products[: self._height] - products[self._height :].dot(self._lefts[: self._waiting])

    def __rmatmul__(self, vector: Array) -> Any:
        shares = np.concatenate((vector, -self._lefts[: self._waiting].dot(vector)))
        return shares.dot(self._rows[: len(shares)])

    def take_outer(self, left: Array, right: Array) -> None:
        self._lefts[self._waiting], self._rows[self._height + self._waiting] = left, right
        self._waiting += 1
        if self._waiting == len(self._lefts):
            self._settle(self._rows[: self._height])
            self._waiting = 0

    def _settle(self, matrix: Array) -> None:
        """Take what is waiting from the matrix, in strips that BLAS seldom hands to other threads.

        On a busy machine, waiting for those made a step four times as slow.
        """
        lefts, rights = self._lefts[: self._waiting].T, self._rows[self._height : self._height + self._waiting]
        most_waiting = len(self._lefts)
        height = max(most_waiting // 3, _ONE_THREADS_PRODUCT // (most_waiting * matrix.shape[1]))
        for top in range(0, len(matrix), height):
            matrix[top : top + height] -= lefts[top : top + height].dot(rights)


@dataclass(slots=True)
class Outer:
    """An outer product, kept as its two factors."""

    left: Any  # an array or a Sparse, as is the other
    right: Any

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.outer(np.asarray(self.left), np.asarray(self.right))

    def take_from(self, matrix: Any, rate: float) -> Any:
        """Subtract rate * self in place, touching only the rows or columns that change."""
        if type(self.left) is Sparse:
            self.left.take_from_rows(matrix, rate, self.right)
        elif type(self.right) is Sparse:
            self.right.take_from_rows(matrix.T, rate, self.left)
        elif type(matrix) is Deferred:
            matrix.take_outer(self.left * rate, self.right)
        else:
            matrix -= _outer(self.left * rate, self.right)
        return matrix


def _outer(left: Array, right: Array) -> Any:
    return left[:, None].dot(right[None])  # faster than np.outer


@lru_cache(maxsize=256)
def _repeated(value: float, count: int) -> Array:
    return np.full(count, value)
