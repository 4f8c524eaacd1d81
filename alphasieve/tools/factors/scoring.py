"""Ranks and correlations across symbols, and the error of their mean over overlapping returns."""

import math

import numpy as np
from numpy.typing import NDArray

from alphasieve.tools.arrays import Floats
from alphasieve.tools.factors.batch import Singles
from alphasieve.tools.formulas.kernels import kernel
from alphasieve.tools.formulas.kernels.cells import read_only

_Keys = NDArray[np.uint32]

LEAST_SYMBOLS = 3
_LARGEST_ANCHOR = 1e30  # so that no difference from it overflows
_CHUNK = 32_768  # cells at a time, which keeps their keys in the processor's cache


def standard_ranks(values: Singles) -> Singles:
    """Rank each row, and scale its ranks to a mean of 0 and a variance of 1.

    Ties share their mean rank. An undefined value gets 0, and so does a row of equal values.
    """
    out, values = np.empty(values.shape, np.float32), read_only(values)
    step, mask = max(1, _CHUNK // values.shape[1]), 2 ** values.shape[1].bit_length() - 1
    buffer = np.empty((step, values.shape[1]), np.float32)
    for first in range(0, len(values), step):
        chunk = values[first : first + step]
        keys = buffer[: len(chunk)].view(np.uint32)
        # NumPy sorts small integers with SIMD several times as fast as it sorts places by floats.
        _keys(chunk, mask, buffer, keys)
        keys.sort(axis=1)
        _ranks(chunk, keys, mask, out[first : first + step])
    return out


@kernel
def _keys(values: Singles, mask: int, shifted: Singles, keys: _Keys) -> None:
    """Integers in the order of the floats, undefined ones last, with the column in the low bits.

    That leaves out the last bits of a value, so each is first measured from another in its row.
    `shifted` and `keys` are the same memory.
    """
    for row in range(len(values)):
        given, bits, anchor = values[row], keys[row], np.float32(0)
        for value in given:
            if abs(value) < _LARGEST_ANCHOR:
                anchor = value
                break
        for column in range(len(given)):
            shifted[row, column] = given[column] - anchor
        for column in range(len(bits)):
            size = np.int32(bits[column] & 0x7FFFFFFF)
            signed = np.uint32(0x80000000 + (-size if bits[column] >> 31 else size))
            order = signed if size < 0x7F800000 else np.uint32(0xFFFFFFFF)
            bits[column] = (order & ~mask) | column


@kernel
def _ranks(values: Singles, keys: _Keys, mask: int, out: Singles) -> None:
    for row in range(len(keys)):
        given, ordered, ranks = values[row], keys[row], out[row]
        count = len(ordered)
        while count and ordered[count - 1] | mask == 0xFFFFFFFF:
            count -= 1
            ranks[np.uint32(ordered[count] & mask)] = 0
        middle, squares = (count - 1) / 2, count * (count * count - 1.0) / 12
        scale, untied = math.sqrt(count / squares) if count > 1 else 0.0, squares
        for at, key in enumerate(ordered[:count]):
            ranks[np.uint32(key & mask)] = (at - middle) * scale
        end, earlier = 0, ordered[0]
        for at, key in enumerate(ordered[1:count]):
            if key ^ earlier <= mask and at >= end:
                end = at + 2
                while end < count and ordered[end] ^ key <= mask:
                    end += 1
                squares -= _rank_run(given, ordered, at, end, mask, middle, scale, ranks)
            earlier = key
        if squares != untied:
            wider = np.float32(math.sqrt(untied / squares) if squares > 0 else 0.0)
            for column in range(len(ranks)):
                ranks[column] *= wider


@kernel
def _rank_run(
    given: Singles,
    ordered: _Keys,
    first: int,
    end: int,
    mask: int,
    middle: float,
    scale: float,
    ranks: Singles,
) -> float:
    """Rank values whose keys are equal. Returns what their ties take from the sum of squares."""
    for at in range(first + 1, end):
        key, place = ordered[at], at
        while place > first and given[ordered[place - 1] & mask] > given[key & mask]:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = key
    lost = 0.0
    for at in range(first + 1, end + 1):
        if at == end or given[ordered[at] & mask] != given[ordered[first] & mask]:
            lost += (at - first) * ((at - first) ** 2 - 1.0) / 12
            for tied in range(first, at):
                ranks[ordered[tied] & mask] = ((first + at - 1) / 2 - middle) * scale
            first = at
    return lost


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
