"""How far the best Sharpe ratio of a search can be believed.

The probabilistic and deflated Sharpe ratios follow Bailey and López de Prado, "The Sharpe ratio
efficient frontier" (2012) and "The deflated Sharpe ratio" (2014). The probability of overfitting
follows Bailey, Borwein, López de Prado and Zhu (2017), by combinatorially symmetric
cross-validation. Every Sharpe ratio here is per period, and not per year.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from alphasieve.tools.arrays import Floats
from alphasieve.tools.evidence.alpha import MIN_DAYS, require_finite, upper_tail, varies
from alphasieve.tools.evidence.trials import expected_best


@dataclass(frozen=True)
class TrackRecord:
    sharpe: float
    periods: int
    skew: float = 0.0
    kurtosis: float = 3.0
    """Raw, not excess: 3 for a normal distribution."""

    @property
    def spread(self) -> float:
        """The Sharpe ratio's standard error, times the root of `periods - 1`."""
        return math.sqrt(1 - self.skew * self.sharpe + (self.kurtosis - 1) / 4 * self.sharpe**2)


def track_record(returns: Floats) -> TrackRecord | None:
    """`None` if the returns are too few or constant."""
    require_finite(returns)
    if len(returns) < MIN_DAYS or not varies(returns):
        return None
    scores = (returns - returns.mean()) / returns.std()
    return TrackRecord(
        sharpe=float(returns.mean() / returns.std(ddof=1)),
        periods=len(returns),
        skew=float((scores**3).mean()),
        kurtosis=float((scores**4).mean()),
    )


def probabilistic_sharpe(record: TrackRecord, threshold: float = 0.0) -> float:
    """The confidence that the true Sharpe ratio is above a threshold."""
    return upper_tail((threshold - record.sharpe) * math.sqrt(record.periods - 1) / record.spread)


def deflated_sharpe(
    record: TrackRecord, independent: float, variance: float | None = None
) -> float:
    """The confidence that the true Sharpe ratio is above what the best of these trials gets free.

    The paper takes the `variance` of the Sharpe ratios across the trials. Unset, it is the sampling
    variance without an edge: across trials that pay different costs, most variance is not luck.
    """
    if variance is None:
        variance = 1 / (record.periods - 1)
    return probabilistic_sharpe(record, math.sqrt(variance) * expected_best(independent))


_CELLS = 65_536  # splits times trials at a time, which keeps them in the processor's cache


def overfitting_probability(returns: Floats, slices: int = 16) -> float | None:
    """How often the best trial in one half of the time is below the median in the other half.

    `returns` has a row per trial and a column per period. Time is cut into `slices` runs, every
    choice of half of them is tried, and trials are ranked by Sharpe ratio. Choosing among noise
    gives 0.5. `None` if no two trials differ, or a slice would have under two periods.
    """
    if slices % 2 or not 2 <= slices <= 20:
        raise ValueError(f"Time is cut into an even number of slices up to 20, not {slices}.")
    require_finite(returns)
    trials, periods = returns.shape
    if periods < 2 * slices or (returns == returns[:1]).all():
        return None
    starts = np.arange(slices) * periods // slices
    sums, squares = (np.add.reduceat(x, starts, axis=1).T for x in (returns, returns**2))
    halves, step = _halves(slices), max(_CELLS // trials, 1)
    failures = 0.0
    for first in range(0, len(halves), step):
        half = halves[first : first + step]
        one, other = _scores(half, sums, squares), _scores(1 - half, sums, squares)
        failures += _failures(one, other) + _failures(other, one)
    return failures / (2 * len(halves))


@cache
def _halves(slices: int) -> Floats:
    """A row of ones and zeros for each half with the first slice. The rest are complements."""
    chosen = [(0, *rest) for rest in combinations(range(1, slices), slices // 2 - 1)]
    return np.asarray(np.eye(slices)[chosen].sum(axis=1))


def _scores(halves: Floats, sums: Floats, squares: Floats) -> Floats:
    """By half and trial, a figure that ranks as the Sharpe ratio does; 0 for an idle trial."""
    return (halves @ sums) / np.sqrt(halves @ squares + np.finfo(np.float64).tiny)


def _failures(chosen_on: Floats, judged_on: Floats) -> float:
    """A winner that lands exactly on the median counts half."""
    winner = np.take_along_axis(judged_on, chosen_on.argmax(axis=1, keepdims=True), axis=1)
    margin = (judged_on > winner).sum(axis=1) - (judged_on < winner).sum(axis=1)
    return float((np.sign(margin) + 1).sum() / 2)
