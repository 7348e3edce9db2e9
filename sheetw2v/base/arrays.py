"""The array type and the shape convention shared by the engine and the grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def as_block(value: Any) -> Array:
    """Two dimensions, as on a sheet: a vector stands in one column and a number in one cell."""
    array = np.asarray(value)
    return array if array.ndim == 2 else array.reshape(-1, 1)
