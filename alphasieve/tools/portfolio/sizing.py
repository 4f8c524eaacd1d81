"""From the weights that a strategy wants to those that its limits allow."""

from dataclasses import dataclass
from typing import NamedTuple

import numba
import numpy as np

from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.formulas.kernels.cells import read_only
from alphasieve.tools.portfolio.risk import LEAST_SESSIONS, PastReturns

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Sizing:
    """The steps are taken in this order, and each only if it is given."""

    gross: float | None = None
    volatility_target: float | None = None
    max_weight: Floats | float | None = None
    """One for all, or one for each rebalance and symbol."""
    max_leverage: float | None = None
    """The default is 1, or `gross` if that is more."""


class Book(NamedTuple):
    """A row's target weights are `weights * scales`. Left apart, a large table needs no copy."""

    weights: Floats
    """By rebalance and symbol. NaN stands for 0."""
    scales: Floats
    capped: Bools
    """Whether each rebalance was scaled down to `max_leverage`."""


def size_book(weights: Floats, rows: Ints, sizing: Sizing, past: PastReturns | None = None) -> Book:
    """Size the weights that were read at the closes of some rows. A target needs `past`."""
    scales = np.ones(len(weights))
    if sizing.volatility_target is not None:
        if past is None:
            raise ValueError("A volatility target needs past returns.")
        weights = np.where(past.ages(rows) >= LEAST_SESSIONS, np.nan_to_num(weights), 0.0)
        # This leaves nothing of the scaling to `gross`, which is therefore skipped.
        scales = _ratio(sizing.volatility_target, past.volatility(weights, rows))
    totals = _gross(weights)
    if sizing.gross is not None and sizing.volatility_target is None:
        scales = _ratio(sizing.gross, totals)
    if sizing.max_weight is not None:
        weights = weights * scales[:, None]
        np.clip(weights, -sizing.max_weight, sizing.max_weight, out=weights)
        scales, totals = np.ones(len(weights)), _gross(weights)
    most = sizing.max_leverage or max(sizing.gross or 1.0, 1.0)
    capped = totals * scales > most * (1 + _ROUNDING)
    return Book(weights, np.where(capped, _ratio(most, totals), scales), capped)


def _ratio(wanted: float, found: Floats) -> Floats:
    return np.divide(wanted, found, out=np.zeros(len(found)), where=found > 0)


def _gross(weights: Floats) -> Floats:
    totals = np.empty(len(weights))
    _sum_sizes(read_only(weights), totals)
    return totals


@numba.njit(cache=True, nogil=True, fastmath={"reassoc"})
def _sum_sizes(weights: Floats, totals: Floats) -> None:
    for row in range(len(weights)):
        total = 0.0
        for symbol in range(weights.shape[1]):
            size = abs(weights[row, symbol])
            total += size if size > 0 else 0.0
        totals[row] = total
