"""Counting trials, and what luck gives the best of many trials that have no edge."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.seal import Trials
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest import Sweep
from alphasieve.tools.evidence.alpha import require_finite, upper_tail

_DRAWS = 1_024  # each counts twice, once with its sign reversed
_LEVEL = 0.05
_MIN_BLOCKS = 12
_CHUNK = 512  # points at a time, which keeps the products in the processor's cache


def independent_trials(active_returns: Floats, draws: int = _DRAWS) -> float:
    """How many uncorrelated trials would give luck the chances that these correlated ones do.

    `active_returns` has a row per trial and a column per block of time. As in the reality check of
    White (2000), luck is redrawn many times, here as random weights on the blocks, and the best
    trial is noted each time. The answer is the number of uncorrelated trials whose best has the
    same 95th percentile. Counts of eigenvalues are far lower: they describe the bulk of the
    trials, and the best of them lies in the tail.
    """
    require_finite(active_returns)
    moving = active_returns[np.ptp(active_returns, axis=1) > 0]
    points, blocks = moving.shape
    if points <= 1 or blocks < _MIN_BLOCKS:
        return float(max(points, 1))
    correlation = float(np.quantile(_best_correlations(moving, draws), 1 - _LEVEL))
    # A chance correlation is a t statistic, so uncorrelated trials count in full however few
    # the blocks are.
    z = math.sqrt(-(blocks - 2.5) * math.log1p(-(correlation**2)))
    independent = math.log1p(-_LEVEL) / math.log1p(-upper_tail(z))
    return min(max(independent, 1.0), float(points))


def expected_best(independent: float) -> float:
    """The mean of the best t statistic, as Bailey and López de Prado (2014) approximate it."""
    if independent <= 1:
        return 0.0
    quantile = NormalDist().inv_cdf
    near, far = -quantile(1 / independent), -quantile(1 / (independent * math.e))
    return max(near + np.euler_gamma * (far - near), 0.0)


def luck_probability(t: float, independent: float) -> float:
    """The chance that the best trial reaches `t` (Šidák, 1967)."""
    single = upper_tail(t)
    return -math.expm1(max(independent, 1) * math.log1p(-single)) if single < 1 else 1.0


def t_needed(independent: float, level: float) -> float:
    """The t statistic that the best trial reaches with a probability of `level`."""
    return -NormalDist().inv_cdf(-math.expm1(math.log1p(-level) / max(independent, 1)))


def _best_correlations(trials: Floats, draws: int) -> NDArray[np.float32]:
    """For each draw of luck, its correlation with the trial that it suits best."""
    luck = _luck(trials.shape[1], draws)
    best = np.full((2, draws), -1, np.float32)
    for first in range(0, len(trials), _CHUNK):
        correlations = _standardised(trials[first : first + _CHUNK]) @ luck
        np.maximum(best, [correlations.max(axis=0), -correlations.min(axis=0)], out=best)
    return best


@lru_cache(maxsize=8)
def _luck(blocks: int, draws: int) -> NDArray[np.float32]:
    """Always the same draws, so that the same trials always count the same."""
    return _standardised(np.random.default_rng(0).standard_normal((draws, blocks))).T.copy()


def _standardised(rows: Floats) -> NDArray[np.float32]:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True), np.float32)


BLOCKS = 64
"""The runs of bars over which a sweep's grid points are compared."""


def trials_of(sweep: Sweep) -> Trials:
    """Every grid point is a trial. Their correlation is taken net of the benchmark's."""
    active = sweep.block_returns - sweep.block_returns.mean(axis=1, keepdims=True)
    benchmark = sweep.benchmark_block_returns - sweep.benchmark_block_returns.mean()
    if spread := benchmark @ benchmark:
        active -= (active @ benchmark / spread)[:, None] * benchmark
    return Trials(count=len(sweep), independent=round(independent_trials(active), 2))
