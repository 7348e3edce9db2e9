"""Arrays that stay in factored form until somebody looks at them.

Each acts like the dense array that `np.asarray` makes of it, so an operation has one numpy form for both.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sheetw2v.base.arrays import Array


@dataclass(slots=True)
class Sparse:
    """A vector that is zero outside `index`. The values of a repeated index add up."""

    index: Array
    values: Array
    size: int

    __array_ufunc__ = None  # makes numpy hand `matrix @ self` to __rmatmul__

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.bincount(self.index, self.values, self.size)

    def __matmul__(self, matrix: Array) -> Any:
        return self.values.dot(matrix[self.index])

    def __rmatmul__(self, matrix: Array) -> Any:
        return self @ matrix.T

    def take_from_rows(self, matrix: Array, row: Array) -> None:
        if len(self.index) == 1:
            matrix[self.index[0]] -= self.values[0] * row
        else:
            np.subtract.at(matrix, self.index, self.values[:, None] * row)


@dataclass(slots=True)
class OneHots:
    """A matrix with a one-hot column per id."""

    ids: Array
    size: int

    __array_ufunc__ = None

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.equal.outer(np.arange(self.size), self.ids).astype(float)

    @property
    def shape(self) -> tuple[int, int]:
        return self.size, len(self.ids)

    def mean(self, axis: int) -> Sparse:
        return Sparse(self.ids, np.array([1 / len(self.ids)] * len(self.ids)), self.size)

    def __rmatmul__(self, vector: Array) -> Any:
        return vector[self.ids]

    def __rsub__(self, column: Array) -> Array:
        rows = column.T.repeat(len(self.ids), axis=0)
        for row, word in enumerate(self.ids.tolist()):
            rows[row, word] -= 1
        return rows.T


@dataclass(slots=True)
class Outer:
    """An outer product, kept as its two factors."""

    left: Array | Sparse
    right: Array | Sparse

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.outer(np.asarray(self.left), np.asarray(self.right))

    def take_from(self, matrix: Array, rate: float) -> Array:
        """Subtract rate * self in place, touching only the rows or columns that change."""
        if isinstance(self.left, Sparse):
            self.left.take_from_rows(matrix, rate * np.asarray(self.right))
        elif isinstance(self.right, Sparse):
            self.right.take_from_rows(matrix.T, rate * self.left)
        else:
            matrix -= np.dot((rate * self.left)[:, None], self.right[None, :])  # faster than np.outer
        return matrix
