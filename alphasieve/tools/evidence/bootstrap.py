"""BootstrapIntervals from the stationary bootstrap of Politis and Romano (1994)."""

import math
from typing import NamedTuple

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.evidence.alpha import MIN_DAYS, regress, require_finite, varies

_DRAWS = 1_000


class Interval(NamedTuple):
    low: float
    high: float


class BootstrapIntervals(NamedTuple):
    """All are annual."""

    sharpe: Interval
    alpha: Interval
    annual_return: Interval


def bootstrap_intervals(
    returns: Floats,
    benchmark: Floats,
    periods_per_year: float,
    *,
    seed: int = 0,
    confidence: float = 0.95,
) -> BootstrapIntervals | None:
    """Percentile intervals, or `None` if the returns are too few or constant.

    Returns and benchmark are drawn together, in runs that average the cube root of their length.
    The intervals know nothing of how the strategy was chosen: they are honest on fresh data only.
    """
    require_finite(returns, benchmark)
    if len(returns) < MIN_DAYS or not varies(returns):
        return None
    rng = np.random.default_rng(seed)
    figures = [
        _figures(returns[rows], benchmark[rows], periods_per_year)
        for rows in (resampled_rows(len(returns), rng) for _ in range(_DRAWS))
    ]
    tail = (1 - confidence) / 2
    ends = np.nanquantile(figures, [tail, 1 - tail], axis=0)
    return BootstrapIntervals(*(Interval(*pair) for pair in ends.T.tolist()))


def resampled_rows(count: int, rng: np.random.Generator) -> Ints:
    """One draw: runs of consecutive rows, each from a random start, that wrap around the end.

    It equals a draw of arch's `StationaryBootstrap`, which takes over a second to import.
    """
    starts, rows = rng.integers(count, size=count), np.arange(count)
    begins_run = rng.random(count) <= 1 / round(count ** (1 / 3))
    first = np.maximum.accumulate(np.where(begins_run, rows, 0))
    return np.asarray((starts[first] + rows - first) % count)


def _figures(returns: Floats, benchmark: Floats, periods_per_year: float) -> list[float]:
    """A draw that misses every trade of a sparse strategy has no Sharpe ratio."""
    sharpe = returns.mean() / returns.std(ddof=1) if varies(returns) else math.nan
    growth = np.log1p(returns).mean() if returns.min() > -1 else -math.inf
    return [
        sharpe * math.sqrt(periods_per_year),
        regress(returns, benchmark).intercept * periods_per_year,
        math.expm1(growth * periods_per_year),
    ]
