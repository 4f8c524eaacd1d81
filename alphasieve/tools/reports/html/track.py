"""A strategy's record through the three windows."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.seal import Split
from alphasieve.tools.arrays import Floats, Ints, Times
from alphasieve.tools.evidence.returns import DailyReturns

_DAY = np.timedelta64(1, "D")
_BUCKETS = 700  # about one for each pixel of a wide chart


class CalendarYear(NamedTuple):
    year: int
    months: list[float | None]
    total: float
    benchmark: float


class Period(NamedTuple):
    name: str
    start: np.datetime64
    end: np.datetime64


class Stretch(NamedTuple):
    total_return: float
    benchmark_return: float
    max_drawdown: float


@dataclass(frozen=True)
class Track:
    research: DailyReturns
    holdout: DailyReturns | None
    """Only if this very strategy was tested on it."""
    split: Split
    sealed: tuple[datetime, datetime]
    """Where the holdout starts and ends."""

    @cached_property
    def returns(self) -> DailyReturns:
        parts = [self.research, *([self.holdout] if self.holdout else [])]
        series = zip(*((p.sessions, p.strategy, p.benchmark) for p in parts), strict=True)
        return DailyReturns(*map(np.concatenate, series))

    @cached_property
    def equity(self) -> Floats:
        """On each of `days`. The holdout goes on from the last value, or after ruin from 1."""
        curve = growth(self.research.strategy)
        if self.holdout is None:
            return curve
        start = 1 if self.ruined else curve[-1]
        return np.append(curve, start * growth(self.holdout.strategy)[1:])

    @property
    def benchmark(self) -> Floats:
        return growth(self.returns.benchmark)

    @property
    def ruined(self) -> bool:
        return bool(self.research.strategy[-1] <= -1)

    @property
    def days(self) -> Times:
        """The start of the first day, and then the end of each."""
        return np.insert(self.returns.sessions + _DAY, 0, self.returns.sessions[0])

    @property
    def covers_training(self) -> bool:
        return bool(self.research.sessions[0] < day_of(self.split.validation_start))

    @property
    def windows(self) -> tuple[Period, Period, Period]:
        validation, sealed = day_of(self.split.validation_start), day_of(self.split.holdout_start)
        # Training that has no curve gets just enough room for its name.
        start = self.days[0] if self.covers_training else validation - (sealed - validation) * 0.55
        return (
            Period("Training", start, validation),
            Period("Validation", validation, sealed),
            Period("Holdout", *map(day_of, self.sealed)),
        )

    @cached_property
    def validation(self) -> Stretch | None:
        """The curve's own figures over that window. A run that starts flat there has others."""
        returns = self.research
        kept = returns.sessions >= day_of(self.split.validation_start)
        if not kept.any():
            return None
        part = DailyReturns(returns.sessions[kept], returns.strategy[kept], returns.benchmark[kept])
        deepest = -float(drawdown(growth(part.strategy)).min())
        return Stretch(_compounded(part.strategy), _compounded(part.benchmark), deepest)

    def years(self) -> list[CalendarYear]:
        returns = self.returns
        months = returns.sessions.astype("datetime64[M]").astype(np.int64)
        years = []
        for year in np.unique(months // 12).tolist():
            in_year = months // 12 == year
            each = [returns.strategy[months == 12 * year + month] for month in range(12)]
            monthly = [_compounded(month) if len(month) else None for month in each]
            totals = map(_compounded, (returns.strategy[in_year], returns.benchmark[in_year]))
            years.append(CalendarYear(1970 + year, monthly, *totals))
        return years


def day_of(instant: datetime) -> np.datetime64:
    """The trading day that an instant begins: every venue's starts within 12 hours of UTC's."""
    return np.datetime64((instant + timedelta(hours=12)).date(), "s")


def growth(returns: Floats) -> Floats:
    return np.cumprod(np.insert(1 + returns, 0, 1), dtype=np.float64)


def drawdown(curve: Floats) -> Floats:
    return curve / np.maximum.accumulate(curve) - 1


def thinned(values: Floats) -> Ints:
    """The positions worth drawing: both ends, and the lowest and highest of each short run."""
    if len(values) <= 2 * _BUCKETS:
        return np.arange(len(values))
    edges = np.linspace(0, len(values), _BUCKETS + 1).astype(np.int64)
    runs = zip(edges, np.split(values, edges[1:-1]), strict=False)
    extremes = [first + pick(run) for first, run in runs for pick in (np.argmin, np.argmax)]
    return np.unique([0, *extremes, len(values) - 1])


def _compounded(returns: Floats) -> float:
    return float(np.prod(1 + returns) - 1)
