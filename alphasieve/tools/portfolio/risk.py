"""Forecasting the volatility of a book from past returns alone.

The book's weights are applied to each past session's returns. That gives the returns that it would
have had, in which correlations have their full effect, without a covariance matrix.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas.kernels.recursive import hold

LEAST_SESSIONS = 20
"""A symbol with fewer returns than this has no forecast, and is not held."""

_WINDOW, _HALF_LIFE = 200, 40  # sessions
_WEEK = 5
"""Daily returns are summed over so many sessions. Markets that close at different hours show their
correlation only then."""
_YEAR = np.timedelta64(31_557_600, "s")  # 365.25 days


@dataclass(frozen=True)
class PastReturns:
    returns: Floats
    """By session and symbol, summed over `span` sessions. 0 before the symbol has so many."""
    span: int
    first_sessions: Ints
    """The session of each symbol's first price."""
    per_year: Floats
    """For each session, how many there have been in a year so far."""
    complete: Ints
    """For each row of the panel, the latest session that is complete at its close."""

    @classmethod
    def of(cls, panel: Panel) -> Self:
        is_last = np.append(panel.sessions[1:] != panel.sessions[:-1], True)
        closes, sessions = hold(panel.field("close"))[is_last], panel.sessions[is_last]
        span = _WEEK if panel.timeframe <= DAILY else 1
        steps = closes[1:] / closes[:-1] - 1
        returns = np.zeros(closes.shape)
        returns[span:] = sum(steps[at : len(steps) - span + 1 + at] for at in range(span))
        years = np.maximum((sessions - sessions[0]) / _YEAR, 1e-9)
        complete = np.cumsum(is_last) - 1
        if panel.timeframe.is_intraday:
            # Data may end within a day. A forecast must not change when the rest of it arrives.
            complete = np.cumsum(is_last) - is_last - 1
        first = np.isnan(closes).argmin(axis=0)
        return cls(np.nan_to_num(returns), span, first, np.arange(len(years)) / years, complete)

    def ages(self, rows: Ints) -> Ints:
        """By row and symbol, the number of returns that are known."""
        return self.complete[rows, None] - self.first_sessions

    def volatility(self, weights: Floats, rows: Ints) -> Floats:
        """The annual volatility of each book, as forecast at the close of its row."""
        decay = 0.5 ** (np.arange(_WINDOW) / _HALF_LIFE)
        # A symbol with a short past has zeros in the window. This makes up for them.
        known = np.clip(self.ages(rows) - self.span, 0, _WINDOW - 1)
        scaled = weights / np.sqrt(np.cumsum(decay))[known]
        variances = np.zeros(len(rows))
        for at, last in enumerate(self.complete[rows].tolist()):
            past = self.returns[max(last + 1 - _WINDOW, 0) : last + 1] @ scaled[at]
            variances[at] = decay[: len(past)] @ past[::-1] ** 2
        return np.sqrt(variances * self.per_year[self.complete[rows]] / self.span)
