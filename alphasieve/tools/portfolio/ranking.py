"""Picking the symbols with the highest scores."""

import math
from typing import NamedTuple

import numpy as np

from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.formulas.kernels import kernel
from alphasieve.tools.formulas.kernels.cells import read_only


class Picks(NamedTuple):
    """One side of a ranked portfolio."""

    side: float
    """1 to buy the highest scores, or -1 to sell the lowest."""
    size: float
    """A number of symbols or, below 1, a share of those that have a score."""
    keep_within: float = 0.0
    """A pick stays while its rank is no worse than this. It may be a share too."""


def pick(scores: Floats, picks: Picks) -> Ints:
    """For each row of scores, the columns that are picked, and then -1.

    NaN is never picked, and of equal scores the earlier column is.
    """
    wanted = _counts(scores, picks.size)
    chosen = np.full((len(scores), wanted.max(initial=1)), -1)
    if picks.keep_within:
        order = np.argsort(-picks.side * scores, axis=1, kind="stable")
        ranked = np.count_nonzero(~np.isnan(scores), axis=1)
        reach = np.minimum(np.maximum(_counts(scores, picks.keep_within), wanted), ranked)
        _pick_with_buffer(order, wanted, reach, np.zeros(scores.shape[1], np.bool_), chosen)
    else:
        _pick_highest(read_only(scores), picks.side, wanted, np.empty((2, scores.shape[1])), chosen)
    return chosen


def _counts(scores: Floats, count: float) -> Ints:
    """A share is rounded down, so that the two halves never overlap, but not to none."""
    if count >= 1:
        return np.full(len(scores), int(min(count, scores.shape[1])))
    ranked = np.count_nonzero(~np.isnan(scores), axis=1)
    return np.asarray(np.maximum(count * ranked + 1e-9, 1), np.int64)


@kernel
def _pick_with_buffer(order: Ints, wanted: Ints, reach: Ints, held: Bools, picks: Ints) -> None:
    """The last row's picks that are within reach come first, and then the best of the others."""
    for row in range(len(order)):
        found = 0
        for is_held in (True, False):
            for column in order[row, : reach[row]]:
                if held[column] == is_held and found < wanted[row]:
                    picks[row, found] = column
                    found += 1
        held[:] = False
        for column in picks[row, :found]:
            held[column] = True


@kernel
def _pick_highest(scores: Floats, sign: float, counts: Ints, scratch: Floats, picks: Ints) -> None:
    """Finds the highest `sign * score` without sorting. `scratch` has two rows."""
    cut = 0.0
    for row in range(len(scores)):
        line, chosen = scores[row], picks[row]
        defined = 0
        for score in line:
            scratch[0, defined] = sign * score
            defined += not math.isnan(score)
        wanted = min(counts[row], defined)
        if not wanted:
            continue
        # The last row's cut is a good first guess at this one's.
        cut, ties = _cut(scratch[0], scratch[1], defined, wanted, cut)
        found = column = 0
        while found < wanted:
            score = sign * line[column]
            chosen[found] = column
            found += score > cut
            if score == cut and ties:
                found, ties = found + 1, ties - 1
            column += 1


@kernel
def _cut(values: Floats, above: Floats, count: int, wanted: int, pivot: float) -> tuple[float, int]:
    """The `wanted`-th highest of the first `count` values, and how many equal to it are wanted.

    This is quickselect, with partitions that do not branch.
    """
    while True:
        higher = lower = 0
        for value in values[:count]:
            above[higher] = values[lower] = value
            higher += value > pivot
            lower += value < pivot
        if wanted <= higher:
            values, above, count = above, values, higher
        elif wanted <= count - lower:
            return pivot, wanted - higher
        else:
            wanted, count = wanted - (count - lower), lower
        pivot = values[count // 2]
