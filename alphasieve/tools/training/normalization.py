"""Putting values on one scale across the symbols of each bar, whatever their unit.

Each function takes (times, symbols) values that are NaN outside the universe. Its result has a mean
of 0 on each bar, and is NaN on a bar with fewer than two values.
"""

from collections.abc import Callable, Mapping

import numpy as np

from alphasieve.tools.arrays import Floats
from alphasieve.tools.formulas.kernels import kernel
from alphasieve.tools.formulas.kernels.order import rank_rows

_MOST_DEVIATIONS = 3.0
_ROUNDS = 3
_BLOCK_CELLS = 65_536


def centred_ranks(values: Floats) -> Floats:
    """Ranks between -1 and 1. Ties share their mean rank."""
    counts = np.count_nonzero(~np.isnan(values), axis=1, keepdims=True)
    ranks = rank_rows(values)
    ranks -= np.where(counts > 1, (counts + 1) / np.maximum(2 * counts, 1), np.nan)
    ranks *= 2
    return ranks


def z_scores(values: Floats) -> Floats:
    """Deviations from the mean, clipped at 3.

    That is done three times over, because one outlier at first flattens all the other values.
    """
    scores = values.copy()
    for _ in range(_ROUNDS):
        _standardize(scores)
    return scores


def less_median(values: Floats) -> Floats:
    counts = np.isfinite(values).sum(1, keepdims=True)
    middle = np.take_along_axis(np.sort(values), np.hstack([(counts - 1) // 2, counts // 2]), 1)
    return np.where(counts > 1, values - middle.mean(1, keepdims=True), np.nan)


NORMALIZERS: Mapping[str, Callable[[Floats], Floats]] = {"rank": centred_ranks, "zscore": z_scores}


def row_blocks(shape: tuple[int, ...]) -> list[slice]:
    """Runs of rows that are small enough for their working copies to stay in the cache."""
    size = max(_BLOCK_CELLS // shape[1], 1)
    return [slice(start, min(start + size, shape[0])) for start in range(0, shape[0], size)]


def by_blocks(normalize: Callable[[Floats], Floats], values: Floats) -> Floats:
    """Normalise in place."""
    for rows in row_blocks(values.shape):
        values[rows] = normalize(values[rows])
    return values


@kernel
def _standardize(values: Floats) -> None:
    for row in values:
        # Measured from one of the values, so that equal values have no deviation at all.
        anchor, count, total, squares = 0.0, 0, 0.0, 0.0
        for value in row:
            if value == value:
                anchor = anchor if count else value
                count += 1
                total += value - anchor
                squares += (value - anchor) ** 2
        mean = total / count
        variance = squares / count - mean**2
        gain = np.nan if count < 2 else 1 / np.sqrt(variance) if variance > 0 else 0.0
        for symbol in range(len(row)):
            score = (row[symbol] - anchor - mean) * gain
            score = _MOST_DEVIATIONS if score > _MOST_DEVIATIONS else score
            row[symbol] = -_MOST_DEVIATIONS if score < -_MOST_DEVIATIONS else score
