"""Ranks and correlations across symbols, and the error of their mean over overlapping returns."""

import math

import numpy as np
from numpy.typing import NDArray

from alphasieve.tools.arrays import Floats
from alphasieve.tools.factors.batch import Singles
from alphasieve.tools.formulas.kernels import kernel
from alphasieve.tools.formulas.kernels.cells import read_only

_Keys = NDArray[np.uint64]

LEAST_SYMBOLS = 3
_CHUNK = 32_768  # cells at a time, which keeps their keys in the processor's cache


def standard_ranks(values: Singles) -> Singles:
    """Rank each row, and scale its ranks to a mean of 0 and a variance of 1.

    Ties share their mean rank. An undefined value gets 0, and so does a row of equal values.
    """
    out = np.empty(values.shape, np.float32)
    bits, step = read_only(values).view(np.uint32), max(1, _CHUNK // values.shape[1])
    buffer = np.empty((step, values.shape[1]), np.uint64)
    for first in range(0, len(values), step):
        chunk = bits[first : first + step]
        keys = buffer[: len(chunk)]
        # NumPy sorts integers with SIMD several times as fast as it sorts the places of floats.
        _keys(chunk, keys)
        keys.sort(axis=1)
        _ranks(keys, out[first : first + step])
    return out


@kernel
def _keys(bits: NDArray[np.uint32], keys: _Keys) -> None:
    """Integers in the order of the floats, undefined ones last, with the column in the low half."""
    for row in range(len(bits)):
        for column in range(bits.shape[1]):
            size = np.int64(bits[row, column]) & 0x7FFFFFFF
            signed = 0x80000000 + (-size if bits[row, column] >> 31 else size)
            order = signed if size < 0x7F800000 else 0xFFFFFFFF
            keys[row, column] = (np.uint64(order) << np.uint64(32)) | np.uint64(column)


@kernel
def _ranks(keys: _Keys, out: Singles) -> None:
    half, low = np.uint64(32), np.uint64(0xFFFFFFFF)
    for row in range(len(keys)):
        ordered, ranks = keys[row], out[row]
        count = len(ordered)
        while count and ordered[count - 1] >> half == low:
            count -= 1
            ranks[ordered[count] & low] = 0
        ties = 0
        for at in range(count - 1):
            ties += ordered[at] >> half == ordered[at + 1] >> half
        middle, squares = (count - 1) / 2, count * (count * count - 1.0) / 12
        if not ties:
            scale = math.sqrt(count / squares) if count > 1 else 0.0
            for at in range(count):
                ranks[ordered[at] & low] = (at - middle) * scale
            continue
        first = 0
        for end in range(1, count + 1):
            if end == count or ordered[end] >> half != ordered[first] >> half:
                squares -= (end - first) * ((end - first) ** 2 - 1.0) / 12
                for at in range(first, end):
                    ranks[ordered[at] & low] = (first + end - 1) / 2 - middle
                first = end
        scale = math.sqrt(count / squares) if squares > 0 else 0.0
        for column in range(len(ranks)):
            ranks[column] *= scale


def row_correlations(x: Floats, y: Floats) -> Floats:
    """Pearson's, along each row, over the cells that have both.

    It is NaN for a row with too few of those, or on which either is flat.
    """
    out = np.empty(len(x))
    _correlations(read_only(x), read_only(y), out)
    return out


def rank_correlations(x: Floats | Singles, y: Floats | Singles) -> Floats:
    """Spearman's, in the same way. Values that are equal in single precision count as tied."""
    unpaired = np.isnan(x) | np.isnan(y)
    a, b = (standard_ranks(np.where(unpaired, np.nan, v).astype(np.float32)) for v in (x, y))
    counts = x.shape[1] - np.count_nonzero(unpaired, axis=1)
    measured = (counts >= LEAST_SYMBOLS) & a.any(axis=1) & b.any(axis=1)
    products = np.einsum("rs,rs->r", a, b, dtype=np.float64)
    return np.where(measured, products / np.maximum(counts, 1), np.nan)


@kernel
def _correlations(x: Floats, y: Floats, out: Floats) -> None:
    for row in range(len(x)):
        # Measured from one of the values, so that a flat row has no spread at all.
        count, x0, y0, sx, sy, sxx, syy, sxy = 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for column in range(x.shape[1]):
            a, b = x[row, column], y[row, column]
            if a == a and b == b:
                if not count:
                    x0, y0 = a, b
                a, b, count = a - x0, b - y0, count + 1
                sx, sy, sxx, syy, sxy = sx + a, sy + b, sxx + a * a, syy + b * b, sxy + a * b
        spread = math.sqrt(count * sxx - sx * sx) * math.sqrt(count * syy - sy * sy)
        measured = count >= LEAST_SYMBOLS and 0 < spread < np.inf
        out[row] = (count * sxy - sx * sy) / spread if measured else np.nan


def standard_error(series: Floats, horizon: int) -> float | None:
    """Of the mean of figures whose returns overlap by all but one of `horizon` bars.

    It is the larger of Newey and West's (1987), which allows for a factor that works in spells,
    and Hansen and Hodrick's (1980), which allows for the overlap in full. `None` if the series is
    flat, or no longer than a few horizons.
    """
    count = len(series)
    if count < 3 * horizon + 2 or not np.ptp(series) > 0:
        return None
    deviations = series - series.mean()
    lags = horizon - 1 + int(4 * (count / 100) ** (2 / 9))
    products = np.array([deviations[lag:] @ deviations[: count - lag] for lag in range(lags + 1)])
    tapered = products[1:] @ (1 - np.arange(1, lags + 1) / (lags + 1))
    variance = products[0] + 2 * max(tapered, products[1:horizon].sum())
    return math.sqrt(variance / (count * (count - 1)))
