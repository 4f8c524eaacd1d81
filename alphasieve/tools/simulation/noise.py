"""Prices without an edge.

Every symbol is alike, and all run on one clock of activity that scales the expected return and
the covariances together. The price of risk is then constant, so no rule has an alpha against the
equal-weighted benchmark of any set of the symbols. A constant drift would not do: holding only in
calm times would earn a true alpha (Moreira and Muir, 2017).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.sessions import hours
from alphasieve.tools.simulation.mirages import distort
from alphasieve.tools.simulation.spec import DAILY_LIMIT, MarketSpec

_LAST_DAY = date(2024, 12, 31)
_HOLIDAYS = ("01-01", "07-04", "12-25")
# Spreads are standard deviations of a logarithm: of variance, but for the one of volume.
_SLOW_SPREAD, _SLOW_HALF_LIFE_DAYS = 0.55, 60
_FAST_SPREAD, _FAST_HALF_LIFE_BARS = 0.4, 6
_BODY_SPREAD, _GAP_SPREAD = 0.6, 1.3
_VOLUME_SPREAD = 0.25
_DAILY_GAP_SHARE, _INTRADAY_GAP_SHARE = 0.2, 0.01  # of a bar's variance
_NEWS_A_YEAR = 1.5
_BUSIEST_HOUR = 15  # into the FX day: 08:00 in New York, with London open too


@dataclass(frozen=True, eq=False)
class Noise:
    """All that is random in a market. Arrays are by bar and symbol, and moves are logarithmic."""

    spec: MarketSpec
    times: Times
    activity: Floats
    """By bar alone: its variance as a multiple of the usual."""
    first_prices: Floats
    gaps: Floats
    """From the previous close to the open."""
    bodies: Floats
    """From the open to the close."""
    reaches: Floats
    """For the high and then the low: how far the path strays, in units of variance."""
    volume: Floats

    def columns(self, planted: Floats | float = 0.0) -> dict[str, Floats]:
        """The prices and volumes, with `planted` added to each move from open to close.

        The high and the low are each drawn as the extreme of a Brownian bridge from the open to
        the close, so that a stop or a target is a fair bet.
        """
        bodies = self.bodies + planted
        close = self.first_prices * np.exp(np.cumsum(self.gaps + bodies, axis=0))
        opening = close * np.exp(-bodies)
        up, down = np.exp((np.sqrt(bodies**2 + self.reaches) - np.abs(bodies)) / 2)
        return {
            "open": opening,
            "high": np.maximum(opening, close) * up,
            "low": np.minimum(opening, close) / down,
            "close": close,
            "volume": self.volume,
        }

    def bars(self, names: Sequence[str], columns: Mapping[str, Floats]) -> Bars:
        order = np.argsort(names)
        return Bars(
            Timeframe.parse(self.spec.timeframe),
            tuple(sorted(names)),
            np.arange(len(names) + 1) * len(self.times),
            np.tile(self.times, len(names)),
            {name: values.T[order].ravel() for name, values in columns.items()},
        )

    def market(self, planted: Floats | float = 0.0, *, as_recorded: bool = False) -> Market:
        """The true prices or, `as_recorded`, those with the spec's mirage."""
        columns = self.columns(planted)
        bars = self.bars(self.spec.names, distort(self.spec, columns) if as_recorded else columns)
        return Market(f"simulated-{self.spec.seed}", self.spec.venue, (bars,), simulated=True)


def draw_noise(spec: MarketSpec, rng: Generator, *, typical: bool = False) -> Noise:
    """A `typical` market has calm and wild days in exactly their long-run shares."""
    times = _times(spec)
    activity = _activity(spec, rng, typical)
    gap_share = _INTRADAY_GAP_SHARE if spec.intraday else _DAILY_GAP_SHARE
    gaps, _ = _moves(spec, rng, activity * gap_share, _GAP_SPREAD)
    # A wild bar is wild for all, and earns more. Otherwise a target, which is reached sooner in
    # such a bar, would shed more risk than return. No order fills within a gap.
    wildness = _multiples(rng.standard_normal(len(times)), _BODY_SPREAD)
    bodies, variances = _moves(spec, rng, activity * (1 - gap_share) * wildness)
    turmoil = np.sqrt(variances + (gaps**2 + bodies**2) / 2) / spec.bar_volatility
    usual_volume = rng.uniform(2e6, 8e6, spec.symbols) / spec.bars_a_day
    volume = usual_volume * turmoil * _multiples(rng.standard_normal(gaps.shape), _VOLUME_SPREAD)
    cheapest, dearest = (0.7, 1.5) if spec.intraday else (60.0, 180.0)
    if spec.mirage == "limits":
        gaps += _news(spec, rng, gaps.shape)
    return Noise(
        spec=spec,
        times=times,
        activity=activity,
        first_prices=rng.uniform(cheapest, dearest, spec.symbols),
        gaps=gaps,
        bodies=bodies,
        reaches=2 * variances * rng.standard_exponential((2, *gaps.shape)),
        volume=np.ceil(volume),
    )


def _news(spec: MarketSpec, rng: Generator, shape: tuple[int, ...]) -> Floats:
    """Rare overnight jumps of several daily limits, which are fair bets."""
    sizes = rng.uniform(2.5, 4.5, shape) * DAILY_LIMIT * rng.choice([-1, 1], shape)
    is_news = rng.random(shape) < _NEWS_A_YEAR / spec.bars_a_year
    return np.asarray(np.log1p(sizes * is_news))


def _times(spec: MarketSpec) -> Times:
    """Weekdays less the fixed holidays: an exchange's calendar would take a second to load."""
    years = range(_LAST_DAY.year - int(spec.years) - 2, _LAST_DAY.year + 1)
    holidays = [f"{year}-{day}" for year in years for day in _HOLIDAYS]
    last = np.datetime64(_LAST_DAY)
    days = np.busday_offset(last, np.arange(1 - spec.days, 1), holidays=holidays)
    sessions: Times = days.astype("datetime64[s]")
    if not spec.intraday:
        return sessions
    opens, _ = hours(sessions, spec.venue)
    length = np.timedelta64(Timeframe.parse(spec.timeframe).seconds, "s")
    return (opens[:, None] + np.arange(spec.bars_a_day) * length).ravel()


def _activity(spec: MarketSpec, rng: Generator, typical: bool) -> Floats:
    """Each bar's variance as a multiple of the usual: slow and fast clusters, and a daily cycle."""
    regime = _persistent(rng, spec.days, _SLOW_HALF_LIFE_DAYS)
    if typical:
        shares = (np.arange(spec.days) + 0.5) / spec.days
        regime[np.argsort(regime)] = list(map(NormalDist().inv_cdf, shares.tolist()))
    slow = _multiples(regime, _SLOW_SPREAD)
    bars = spec.days * spec.bars_a_day
    fast = _multiples(_persistent(rng, bars, _FAST_HALF_LIFE_BARS), _FAST_SPREAD)
    phase = np.arange(spec.bars_a_day) / spec.bars_a_day - _BUSIEST_HOUR / 24
    rhythm = 1 + 0.7 * np.cos(2 * np.pi * phase)
    return np.asarray(np.outer(slow, rhythm / rhythm.mean()).ravel() * fast)


def _persistent(rng: Generator, count: int, half_life: int) -> Floats:
    """A stationary first-order autoregression of unit variance, summed by doubling its reach."""
    memory = 0.5 ** (1 / half_life)
    series = rng.standard_normal(count)
    series[1:] *= np.sqrt(1 - memory**2)
    reach = 1
    while reach < min(count, 50 * half_life):
        series[reach:] += memory**reach * series[:-reach]
        reach *= 2
    return series


def _moves(
    spec: MarketSpec, rng: Generator, elapsed: Floats, spread: float = 0.0
) -> tuple[Floats, Floats]:
    """Log returns over `elapsed` usual bars, and their variances.

    With a `spread`, each shock draws its own variance. Half of the variance comes off the log
    return, so that the simple return, which is what a trader gets, has exactly the drift.
    """
    shape = (len(elapsed), 1 + spec.symbols)  # the first shock is common to all symbols
    shares = np.array([spec.correlation, *[1 - spec.correlation] * spec.symbols])
    parts = np.outer(elapsed * spec.bar_volatility**2, shares)
    if spread:
        parts *= _multiples(rng.standard_normal(shape), spread)
    shocks = np.sqrt(parts) * rng.standard_normal(shape) - parts / 2
    drift = elapsed[:, None] * np.log1p(spec.annual_drift) / spec.bars_a_year
    return drift + shocks[:, :1] + shocks[:, 1:], parts[:, :1] + parts[:, 1:]


def _multiples(normal: Floats, spread: float) -> Floats:
    """Lognormal, with a mean of 1."""
    return np.exp(spread * normal - spread**2 / 2)
