"""The request for an audit of a backtest that was made elsewhere, and its result."""

from typing import Literal

from pydantic import Field

from alphasieve.schemas.backtest import Costs, Metrics
from alphasieve.schemas.checks import Check
from alphasieve.schemas.record import Record

Unit = Literal["fraction", "percent", "value", "cumulative"]


class AuditOptions(Record):
    """What the user says about a backtest. `alphasieve.audit` describes each field."""

    trials: int | None = Field(default=None, ge=1, le=10**15)
    since: str | None = None
    until: str | None = None
    split: str | None = None
    column: tuple[str, ...] = ()
    unit: Unit | None = None
    benchmark_unit: Unit | None = None
    factors_unit: Unit | None = None
    excess: bool = False
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal[".", ","] | None = None
    fee_bps: float | None = None
    slippage_bps: float | None = None
    costs: dict[str, float] | None = None
    capital: float | None = None
    include_holdout: bool = False


class Stretch(Record):
    """The annual figures of a part of a record."""

    periods: int
    sharpe: float
    alpha: float
    t_statistic: float


class Decay(Record):
    """A record before a date, and from that date on."""

    date: str
    before: Stretch
    after: Stretch
    p_value: float
    """The chance of so large a fall in alpha, if the edge had not changed."""


class AuditedSeries(Record):
    """One series of an audit. Its figures are `None` if it is too short or too flat to judge.

    Attributes:
        sharpe: Annual, and net of the risk-free rate if the factors have one.
        alpha: The annual return that the benchmark and the factors do not explain.
        t_statistic: That of the alpha, allowing for autocorrelation and negative skew.
        loadings: The slope on the benchmark and on each factor, by name.
        luck_probability: The chance that the best of all the trials does as well with no edge.
        credible: Whether that chance is at most 5%, and no check has failed.
        bearable_trials: The most independent trials among which it would still be credible.
        unsmoothed_sharpe: Where returns are smoothed, the Sharpe ratio without that effect.
        decay: The record before and after the date `split`, or else in its two halves.

    Example:
        >>> [series] = alphasieve.audit("examples/variants.csv", column="sma_200").series
        >>> series.name, series.loadings
        ('sma_200', {})
    """

    name: str
    periods: int
    start: str | None = None
    end: str | None = None
    periods_per_year: float | None = None
    annual_return: float | None = None
    volatility: float | None = None
    max_drawdown: float | None = None
    sharpe: float | None = None
    alpha: float | None = None
    alpha_sharpe: float | None = None
    t_statistic: float | None = None
    degrees_of_freedom: float = 0.0
    loadings: dict[str, float] = Field(default_factory=dict)
    r_squared: float | None = None
    p_value: float | None = None
    luck_probability: float | None = None
    credible: bool = False
    bearable_trials: int | None = None
    autocorrelation: float | None = None
    unsmoothed_sharpe: float | None = None
    decay: Decay | None = None

    @property
    def rank(self) -> tuple[float, float]:
        """A key for sorting, which is lowest for the series that luck explains least."""
        return (2.0 if self.p_value is None else self.p_value, -(self.t_statistic or 0))


class Audit(Record):
    """What `audit` returns.

    Attributes:
        verdict: `credible` if the best series stands out from luck and no check has failed, or
            else `not_credible`.
        explanation: The verdict and its reasons, in sentences.
        best: The name of the series that luck explains least.
        trials: Those that were declared, or the number of series if that is more.
        independent_trials: How many uncorrelated trials would give luck the same chances.
        t_needed: The t statistic that the best series needs to be credible.
        overfitting_probability: How often the best series in one half of the time is below the
            median in the other half. Choosing among noise gives 0.5.
        series: Each series, in the order of the file.
        notes: What was assumed, left out or doubted.
        checks: For positions, whether they could have been traded.
        costs: For positions, what trading them was charged.
        metrics: For positions, the figures of the simulation.

    Example:
        >>> result = alphasieve.audit("examples/variants.csv")
        >>> result.verdict, result.independent_trials < result.trials
        ('not_credible', True)
    """

    source: str
    unit: Unit | None = None
    """`None` for a table of positions."""
    frequency: str
    verdict: Literal["credible", "not_credible"]
    explanation: str = ""
    best: str
    trials: int
    trials_declared: bool
    independent_trials: float
    t_needed: float
    overfitting_probability: float | None
    risk_free_subtracted: bool
    series: tuple[AuditedSeries, ...]
    notes: tuple[str, ...]
    simulated: bool = False
    checks: tuple[Check, ...] = ()
    costs: Costs | None = None
    metrics: Metrics | None = None

    def best_first(self) -> list[AuditedSeries]:
        """The series that could be judged, from the one that luck explains least."""
        judged = [each for each in self.series if each.t_statistic is not None]
        return sorted(judged, key=lambda each: each.rank)
