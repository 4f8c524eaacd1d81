"""The test of an edge: returns regressed on a benchmark, and whether the intercept is above zero.

Newey and West (1987, 1994) for the standard error and its bandwidth. Hall (1992), "On the removal
of skewness by transformation", for returns that gain little and often and lose much and seldom.
"""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from alphasieve.schemas.experiment import Edge
from alphasieve.tools.arrays import Floats

MIN_DAYS = 20
FALSE_DISCOVERY = 0.05
"""The chance of a false confirmation, over all openings of one seal."""
_ROUNDING = 1e-12  # a spread of returns below this is the arithmetic's, not the market's
_MOST_CARRIED = 0.97  # Andrews and Monahan's bound on an estimated autocorrelation


@dataclass(frozen=True, eq=False)
class Regression:
    intercept: float
    residuals: Floats
    influence: Floats
    """Each period's share of the intercept's error."""
    slopes: tuple[float, ...] = ()
    """Those of `regress_on_factors`, in the order of its columns."""

    def standard_error(self, lags: int) -> float:
        """Newey and West's, with the small-sample factor for at least two coefficients."""
        shares, count = self.influence, len(self.influence)
        variance = shares @ shares + 2 * sum(
            (1 - lag / (lags + 1)) * (shares[lag:] @ shares[:-lag]) for lag in range(1, lags + 1)
        )
        return math.sqrt(variance * count / (count - 1 - max(len(self.slopes), 1)))

    def prewhitened_error(self) -> float:
        """That of Andrews and Monahan (1992), which also holds where returns are smoothed."""
        carried = autocorrelation(self.influence)
        carried += (1 + 3 * carried) / len(self.influence)  # the estimate's bias (Kendall, 1954)
        carried = min(carried, _MOST_CARRIED)
        fresh = replace(self, influence=self.influence[1:] - carried * self.influence[:-1])
        return fresh.standard_error(_lags(len(self.influence))) / (1 - carried)


def regress(returns: Floats, benchmark: Floats) -> Regression:
    """Least squares. A constant benchmark is cash, and explains nothing."""
    require_finite(returns, benchmark)
    residuals = returns - returns.mean()
    if not varies(benchmark):
        return Regression(float(returns.mean()), residuals, residuals / len(returns))
    moves = benchmark - benchmark.mean()
    slope_weights = moves / (moves @ moves)
    weights = 1 / len(returns) - benchmark.mean() * slope_weights
    residuals -= (slope_weights @ returns) * moves
    return Regression(float(weights @ returns), residuals, weights * residuals)


def regress_on_factors(returns: Floats, factors: Floats) -> Regression:
    """Least squares on a constant and the columns of `factors`, of which there may be none."""
    design = np.column_stack([np.ones(len(returns)), factors])
    weights = np.linalg.pinv(design)
    coefficients = weights @ returns
    residuals = returns - design @ coefficients
    intercept, *slopes = coefficients.tolist()
    return Regression(intercept, residuals, weights[0] * residuals, tuple(slopes))


def autocorrelation(values: Floats) -> float:
    """Of each value with the one before it."""
    centred = values - values.mean()
    return float(centred[1:] @ centred[:-1] / (centred @ centred))


def require_finite(*series: Floats) -> None:
    if len({each.shape for each in series}) > 1 or not all(np.isfinite(s).all() for s in series):
        raise ValueError("Returns must be finite, and cover the same periods as their benchmark.")


def varies(returns: Floats) -> bool:
    return bool(np.ptp(returns) > _ROUNDING)


def edge_of(returns: Floats, benchmark: Floats, periods_per_year: float) -> Edge | None:
    """`None` if the returns are too few, or the benchmark leaves nothing of them to judge."""
    if len(returns) < MIN_DAYS:
        return None
    fit = regress(returns, benchmark)
    return edge_in(fit, periods_per_year) if varies(fit.residuals) else None


def edge_in(fit: Regression, periods_per_year: float, least_error: float = 0.0) -> Edge:
    """The intercept as an edge. Its standard error is at least `least_error`.

    Autocorrelation and skew can only lower a positive t statistic: their estimates are noisy, and
    a search would otherwise select the samples in which that noise flatters.
    """
    days = len(fit.residuals)
    t = fit.intercept / max(fit.standard_error(0), fit.standard_error(_lags(days)), least_error)
    return Edge(
        alpha=fit.intercept * periods_per_year,
        alpha_sharpe=fit.intercept / float(fit.residuals.std(ddof=1)) * math.sqrt(periods_per_year),
        t_statistic=_unskewed(t, fit.influence) if t > 0 else t,
        days=days,
    )


def p_value(edge: Edge) -> float:
    """The chance of so high a t statistic with no edge."""
    return upper_tail(normal_score(edge.t_statistic, degrees_of_freedom(edge.days)))


def degrees_of_freedom(days: int) -> float:
    """Those of a standard error that was estimated through a Bartlett window."""
    return 1.5 * days / (_lags(days) + 1)


def normal_score(t: float, freedom: float) -> float:
    """The standard normal value that is as rare as a value of Student's t, approximately."""
    return math.copysign(math.sqrt((freedom - 0.5) * math.log1p(t**2 / freedom)), t)


def t_at_score(score: float, freedom: float) -> float:
    """The reverse of `normal_score`, for a score above zero."""
    return math.sqrt(freedom * math.expm1(score**2 / (freedom - 0.5)))


def upper_tail(z: float) -> float:
    """Of the standard normal. It stays accurate where one minus the distribution rounds to 0."""
    return math.erfc(z / math.sqrt(2)) / 2


def opening_level(opening: int) -> float:
    """The level at which a seal's first, second, ... opening is tested. They sum to 5%."""
    return FALSE_DISCOVERY / (opening * (opening + 1))


def detectable_sharpe(years: float, level: float, power: float = 0.8) -> float:
    """The smallest annual alpha Sharpe that so long a test passes with a probability of `power`."""
    quantile = NormalDist().inv_cdf
    return (quantile(power) - quantile(level)) / math.sqrt(years)


def _lags(days: int) -> int:
    return int(4 * (days / 100) ** (2 / 9))


def _unskewed(t: float, influence: Floats) -> float:
    """Hall's transformation, for negative skew: a sample short of its losses also looks calm."""
    squares = influence * influence
    skew = min(float(squares @ influence / squares.sum() ** 1.5), 0.0)  # of the intercept
    return t + skew * t**2 / 3 + skew**2 * t**3 / 27 + skew / 6
