"""The figures of one series on its own: its alpha, whether it is smoothed, and its decay."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from alphasieve.schemas.audit import AuditedSeries, Decay, Stretch
from alphasieve.schemas.experiment import Edge
from alphasieve.tools.arrays import Bools, Floats, Times
from alphasieve.tools.evidence.alpha import (
    MIN_DAYS,
    Regression,
    autocorrelation,
    degrees_of_freedom,
    edge_in,
    normal_score,
    regress_on_factors,
    upper_tail,
    varies,
)

_SMOOTHED = 0.2  # the autocorrelation from which returns count as smoothed, if it is significant
_Z_99 = 2.33
_LEAST_FREEDOM = 3.0


@dataclass(frozen=True, eq=False)
class History:
    """A series on the periods for which it has a return, beside the factors' returns."""

    name: str
    times: Times
    returns: Floats
    risk_free: Floats
    factors: dict[str, Floats]
    per_year: float

    def where(self, rows: Bools) -> Self:
        factors = {name: factor[rows] for name, factor in self.factors.items()}
        parts = (self.times[rows], self.returns[rows], self.risk_free[rows])
        return type(self)(self.name, *parts, factors, self.per_year)

    @property
    def excess(self) -> Floats:
        return self.returns - self.risk_free

    @cached_property
    def moving_factors(self) -> list[str]:
        """A constant factor is cash, and explains nothing."""
        return [name for name, factor in self.factors.items() if varies(factor)]

    @cached_property
    def fit(self) -> Regression:
        columns = [self.factors[name] for name in self.moving_factors]
        return regress_on_factors(self.excess, np.reshape(columns, (-1, len(self.times))).T)

    @property
    def active(self) -> Floats:
        """The part of each return that the factors do not explain."""
        return self.fit.residuals + self.fit.intercept

    @cached_property
    def edge(self) -> Edge | None:
        """`None` if the returns are too few, or the factors leave nothing of them to judge."""
        if len(self.times) < MIN_DAYS + max(len(self.factors) - 1, 0):
            return None
        if not (varies(self.returns) and varies(self.fit.residuals)):
            return None
        return edge_in(self.fit, self.per_year, self.fit.prewhitened_error())

    @property
    def freedom(self) -> float:
        """Returns that follow each other tell less, so a high t statistic is less rare for them."""
        # One standard error more: the best of many series is one whose estimate came out low.
        carried = max(autocorrelation(self.fit.influence) + 1 / math.sqrt(len(self.times)), 0)
        share = (1 - carried) / (1 + carried)
        return max(share * degrees_of_freedom(len(self.times)), _LEAST_FREEDOM)

    @property
    def sharpe(self) -> float:
        return float(self.excess.mean() / self.excess.std(ddof=1)) * math.sqrt(self.per_year)


def figures_of(history: History, split: np.datetime64 | None) -> AuditedSeries:
    """All that can be said without knowing how many others were tried."""
    edge, periods = history.edge, len(history.times)
    if edge is None:
        return AuditedSeries(name=history.name, periods=periods)
    growth = np.cumprod(np.insert(1 + history.returns, 0, 1))
    carried = autocorrelation(history.returns)
    is_smoothed = carried > max(_SMOOTHED, _Z_99 / math.sqrt(periods))
    return AuditedSeries(
        name=history.name,
        periods=periods,
        start=_label(history.times[0]),
        end=_label(history.times[-1]),
        periods_per_year=history.per_year,
        annual_return=_finite(growth[-1] ** (history.per_year / periods) - 1),
        volatility=history.returns.std(ddof=1) * math.sqrt(history.per_year),
        max_drawdown=_finite((1 - growth / np.maximum.accumulate(growth)).max()),
        sharpe=history.sharpe,
        alpha=edge.alpha,
        alpha_sharpe=edge.alpha_sharpe,
        t_statistic=edge.t_statistic,
        degrees_of_freedom=history.freedom,
        loadings=dict(zip(history.moving_factors, history.fit.slopes, strict=True)),
        r_squared=1 - history.fit.residuals.var() / history.excess.var()
        if history.factors
        else None,
        p_value=upper_tail(normal_score(edge.t_statistic, history.freedom)),
        autocorrelation=carried,
        unsmoothed_sharpe=_unsmoothed_sharpe(history) if is_smoothed else None,
        decay=_decay(history, history.times[periods // 2] if split is None else split),
    )


def _unsmoothed_sharpe(history: History) -> float:
    """With the volatility of long periods, which smoothing cannot hide (Lo, 2002)."""
    mean = regress_on_factors(history.excess, np.empty((len(history.times), 0)))
    return history.sharpe * min(mean.standard_error(0) / mean.prewhitened_error(), 1)


def _decay(history: History, split: np.datetime64) -> Decay | None:
    parts = [history.where(history.times < split), history.where(history.times >= split)]
    stretches = [
        Stretch(
            periods=edge.days, sharpe=part.sharpe, alpha=edge.alpha, t_statistic=edge.t_statistic
        )
        for part in parts
        if (edge := part.edge)
    ]
    if len(stretches) < len(parts):
        return None
    errors = [max(part.fit.standard_error(0), part.fit.prewhitened_error()) for part in parts]
    fall = (parts[0].fit.intercept - parts[1].fit.intercept) / math.hypot(*errors)
    before, after = stretches
    return Decay(date=_label(split), before=before, after=after, p_value=upper_tail(fall))


def _label(time: np.datetime64) -> str:
    return str(time).removesuffix("T00:00:00")


def _finite(figure: float) -> float | None:
    """Compounding a few minutes' gain over a year can pass the largest number there is."""
    return figure if math.isfinite(figure) else None
