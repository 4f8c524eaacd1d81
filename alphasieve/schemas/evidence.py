"""The case for a champion, the holdout's answer, and the verdict."""

from typing import Literal

from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.experiment import Comparison, Edge
from alphasieve.schemas.record import Instant, Record
from alphasieve.schemas.seal import Look, Trials

Verdict = Literal["confirmed", "not_confirmed", "nothing_found"]


class Intervals(Record):
    """95% block-bootstrap intervals, all annual."""

    sharpe: tuple[float, float]
    alpha: tuple[float, float]
    annual_return: tuple[float, float]


class Year(Record):
    year: int
    total_return: float
    benchmark_return: float
    alpha: float
    """The sum of the year's daily returns that the benchmark does not explain."""


class Stress(Record):
    """The same run under harsher assumptions."""

    doubled_costs: Metrics
    delayed_one_bar: Metrics


class Evidence(Record):
    """From training and validation alone."""

    credible: bool
    edge: Edge
    total_return: float
    validation_alpha: float | None
    t_needed: float
    luck_probability: float
    """The chance that the best of all the trials on this data does as well with no edge."""
    probabilistic_sharpe: float | None
    deflated_sharpe: float | None
    """Both are of the returns net of the benchmark's part."""
    overfitting_probability: float | None
    """Of choosing among the campaign's experiments; 0.5 is what noise gives."""
    intervals: Intervals | None
    stress: Stress
    years: tuple[Year, ...]
    validation_trials: Trials | None = None
    """If it is judged on validation alone, the trials that were scored on those bars.

    It is then weighed against these, and otherwise against all the trials on this data.
    """


class _SharedTest(Record):
    opening: int
    level: float
    """The p value that this opening had to get under."""
    p_value: float | None
    shortfalls: tuple[str, ...]
    """Why it did not pass. Empty if it did."""


class RowHoldout(_SharedTest):
    """One test on the sealed rows of a table."""

    metrics: Comparison
    seen_rows: int
    """Of the sealed rows, those that research saw when the table was divided another way."""


class Holdout(_SharedTest):
    """One test on the sealed bars of a market."""

    start: Instant
    end: Instant
    detectable_sharpe: float
    """The alpha Sharpe that would pass four times in five."""
    metrics: Metrics
    edge: Edge | None
    intervals: Intervals | None
    looks: tuple[Look, ...]
    """Earlier times that the user was shown these bars."""
    returns: str


class EarlierTest(Record):
    """A test on this holdout of the champion, or of a strategy with nearly the same returns."""

    campaign: str
    experiment: str
    strategy_name: str
    correlation: float
    """Of the two strategies' daily returns before the holdout, net of the benchmark."""
    verdict: Verdict
    same_costs: bool
    """Only then does its verdict hold for the champion."""


class RunsBeforeSeal(Record):
    """What was run by hand on this data before it was sealed."""

    trials: int
    looks: tuple[Look, ...]
    saw_holdout: bool
