"""The mean and the deviation of each bar, across the symbols that have a value on it."""

import math

import numpy as np

from alphasieve.tools.arrays import Floats
from alphasieve.tools.formulas.kernels import kernel
from alphasieve.tools.formulas.kernels.cells import read_only


def row_moments(x: Floats) -> Floats:
    """The mean of each row, and then its sample standard deviation."""
    out = np.empty((2, len(x)))
    _moments(read_only(x), out)
    return out


@kernel
def _moments(x: Floats, out: Floats) -> None:
    """Sums are in order, so a symbol that is listed later does not change the rounding now."""
    for t in range(len(x)):
        # Measured from one of the values, so that equal values have exactly their own mean.
        anchor, count, total, squares = -np.inf, 0.0, 0.0, 0.0
        for value in x[t]:
            anchor = value if value > anchor else anchor
            count += value == value
        for value in x[t]:
            total += value - anchor if value == value else 0.0
        mean = anchor + total / count
        for value in x[t]:
            squares += (value - mean) * (value - mean) if value == value else 0.0
        out[0, t], out[1, t] = mean, math.sqrt(squares / max(count - 1, 0.0))
