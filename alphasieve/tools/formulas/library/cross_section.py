"""Statistics of one bar across the symbols that have a defined value on it."""

from functools import partial

import numpy as np

from alphasieve.tools.arrays import Floats
from alphasieve.tools.formulas.function import FRACTION, NOT_NEGATIVE, Function, X
from alphasieve.tools.formulas.kernels.order import rank_rows
from alphasieve.tools.formulas.library.arithmetic import finite

_across = partial(Function, over="symbols")


def _mean(x: Floats) -> Floats:
    # Measured from one of the values, so that equal values have exactly their own mean.
    anchor = np.fmax.reduce(x, axis=1, keepdims=True)
    return _on_every_symbol(anchor + _total(x - anchor) / _total(~np.isnan(x) * 1.0), x)


def _std(x: Floats) -> Floats:
    count = _total(~np.isnan(x) * 1.0)
    return _on_every_symbol(np.sqrt(_total((x - _mean(x)) ** 2) / np.maximum(count - 1, 0)), x)


def _total(x: Floats) -> Floats:
    # In order, not pairwise: a symbol that is listed later must not change the rounding now.
    return np.nancumsum(x, axis=1)[:, -1:]


def _on_every_symbol(column: Floats, x: Floats) -> Floats:
    return np.repeat(finite(column), x.shape[1], axis=1)


ACROSS_SYMBOLS = [
    _across(
        "rank",
        (X,),
        "Rank among the symbols, from `1 / count` (lowest) to 1; ties share their mean rank.",
        rank_rows,
        bounds=FRACTION,
    ),
    _across(
        "cs_mean", (X,), "Mean over the symbols. Of a condition, the share that meet it.", _mean
    ),
    _across(
        "cs_std", (X,), "Sample standard deviation over the symbols.", _std, bounds=NOT_NEGATIVE
    ),
    _across(
        "cs_zscore",
        (X,),
        "`(x - cs_mean(x)) / cs_std(x)`.",
        definition="(x - cs_mean(x)) / cs_std(x)",
    ),
]
