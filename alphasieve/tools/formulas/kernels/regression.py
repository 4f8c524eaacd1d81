"""The residuals of a least-squares fit across symbols, for each bar on its own.

The constant and the grouping with the most groups are fitted by taking each group's mean away.
Every other regressor is then made orthogonal to those before it (modified Gram-Schmidt), and is
dropped if nothing is left of it. So collinear regressors give the residuals of a pseudo-inverse.
"""

import math
from collections.abc import Sequence

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.formulas.kernels import kernel

# Relative to a series' largest value. What is smaller than this after the fit is rounding error.
_ROUNDING = 1e-12


def residuals(x: Floats, regressors: Sequence[Floats], groupings: Sequence[Ints]) -> Floats:
    """Each grouping has one code from 0 for each symbol. A symbol needs every series defined."""
    symbols = x.shape[1]
    codes = np.stack(groupings or [np.zeros(symbols, np.int64)])
    vectors = min(symbols, int((codes.max(axis=1) + 1).sum())) + len(regressors) + 1
    out = np.full(x.shape, np.nan)
    _residuals(
        np.stack([*regressors, x]),
        codes,
        np.zeros((len(codes) + 2, symbols), np.int64),
        np.zeros((vectors, symbols)),
        np.zeros((2, symbols)),
        out,
    )
    return out


@kernel
def _residuals(
    series: Floats, codes: Ints, places: Ints, basis: Floats, sums: Floats, out: Floats
) -> None:
    """`x` is the last of `series`. `places`, `basis` and `sums` are working space."""
    members, seen, labels = places[0], places[1], places[2:]
    count, widest, dummies = 0, 0, 0
    for t in range(len(out)):
        found, same = 0, True
        for s in range(out.shape[1]):
            defined = True
            for k in range(len(series)):
                defined &= abs(series[k, t, s]) < np.inf
            if defined:
                same &= members[found] == s
                members[found] = s
                found += 1
        # The groups' part of the basis stays the same for as long as the symbols do.
        if not same or found != count:
            count = found
            widest = _label(codes, members[:count], seen, labels)
            dummies = _add_dummies(labels, widest, count, basis, sums)
        rank, groups = dummies, labels[widest, :count]
        for k in range(len(series)):
            vector, scale = basis[rank], 0.0
            for i in range(count):
                scale = max(scale, abs(series[k, t, members[i]]))
            for i in range(count):
                vector[i] = series[k, t, members[i]] / scale if scale else 0.0
            _remove_fit(basis, rank, groups, sums)
            if k < len(series) - 1:
                rank += _normalise(vector[:count])
                continue
            for i in range(count):
                # An exact fit must give exactly 0, or a rank would order its rounding errors.
                value = vector[i] * scale if abs(vector[i]) > _ROUNDING else 0.0
                out[t, members[i]] = value if abs(value) < np.inf else np.nan


@kernel
def _label(codes: Ints, members: Ints, seen: Ints, labels: Ints) -> int:
    """Number the members' groups afresh, and return the grouping that has the most of them.

    Symbols that are absent then change nothing, not even the rounding.
    """
    widest, most = 0, 0
    for grouping in range(len(codes)):
        seen.fill(-1)
        groups = 0
        for i in range(len(members)):
            code = codes[grouping, members[i]]
            if seen[code] < 0:
                seen[code] = groups
                groups += 1
            labels[grouping, i] = seen[code]
        if groups > most:
            widest, most = grouping, groups
    return widest


@kernel
def _add_dummies(labels: Ints, widest: int, count: int, basis: Floats, sums: Floats) -> int:
    """Start the basis with the groups of the other groupings, and return its size."""
    rank = 0
    for grouping in range(len(labels)):
        groups = 0
        for first in range(count if grouping != widest else 0):
            if labels[grouping, first] == groups:
                for i in range(count):
                    basis[rank, i] = 1.0 if labels[grouping, i] == groups else 0.0
                _remove_fit(basis, rank, labels[widest, :count], sums)
                rank += _normalise(basis[rank, :count])
                groups += 1
    return rank


@kernel
def _remove_fit(basis: Floats, rank: int, groups: Ints, sums: Floats) -> None:
    """Take from `basis[rank]` its groups' means, and its share of each earlier vector."""
    vector, totals, sizes = basis[rank], sums[0], sums[1]
    sums.fill(0.0)
    for i in range(len(groups)):
        totals[groups[i]] += vector[i]
        sizes[groups[i]] += 1
    for i in range(len(groups)):
        vector[i] -= totals[groups[i]] / sizes[groups[i]]
    for earlier in range(rank):
        unit, share = basis[earlier], 0.0
        for i in range(len(groups)):
            share += unit[i] * vector[i]
        for i in range(len(groups)):
            vector[i] -= share * unit[i]


@kernel
def _normalise(vector: Floats) -> int:
    """Scale a vector to length 1 and return 1, or return 0 if only rounding is left of it."""
    squares = 0.0
    for i in range(len(vector)):
        squares += vector[i] * vector[i]
    if squares <= len(vector) * _ROUNDING**2:
        return 0
    length = math.sqrt(squares)
    for i in range(len(vector)):
        vector[i] /= length
    return 1
