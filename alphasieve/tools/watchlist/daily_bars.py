"""Each symbol's finished days, with prices as written, and the liquidity that they show."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.watchlist_settings import WatchlistSettings
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.market import Market
from alphasieve.tools.watchlist.context import ExchangeClock

QUIET_MINUTES = 30  # with no new bar in any stock for this long, the feed is probably behind


@dataclass(frozen=True, eq=False)
class DailyBars:
    """One symbol's daily bars, as a view of the stored ones. There is at least one."""

    bars: Bars
    rows: slice
    source: Bars
    """The stored bars: these, or the intraday ones that they were built from."""

    def __len__(self) -> int:
        return int(self.rows.stop - self.rows.start)

    def __getitem__(self, column: str) -> Floats:
        """All NaN where the data has no such column."""
        values = self.bars.columns.get(column)
        return np.full(len(self), np.nan) if values is None else values[self.rows]

    @property
    def days(self) -> Times:
        return self.bars.times[self.rows]

    @property
    def last_day(self) -> np.datetime64:
        day: np.datetime64 = self.bars.times[self.rows.stop - 1]
        return day


def daily_bars_of(
    market: Market, symbols: Iterable[str], clock: ExchangeClock
) -> dict[str, DailyBars]:
    """Each symbol's finished days.

    They come from the daily bars, or from the intraday bars if those reach later, but never from
    both.
    """
    behind, histories = set(symbols), dict[str, DailyBars]()
    for bars in reversed(market.stored):
        if bars.timeframe > DAILY or behind.isdisjoint(bars.symbols):
            continue
        days = _regular_days(bars, behind, clock) if bars.timeframe.is_intraday else bars
        for symbol, history in _finished(days, bars, sorted(behind), clock):
            if symbol not in histories or history.last_day > histories[symbol].last_day:
                histories[symbol] = history
            if history.last_day >= clock.sessions[-2]:
                behind.remove(symbol)
    return histories


def minutes_missing(histories: Mapping[str, DailyBars], close: np.datetime64) -> int:
    """How many minutes before a session's close the intraday bars stop. A short lag is 0."""
    ends = []
    for symbol, history in histories.items():
        if (bars := history.source).timeframe.is_intraday:
            times = bars.times[bars.rows_of(symbol)]
            ends.append(times[times.searchsorted(close) - 1] + bars.timeframe.seconds)
    missing = int((close - max(ends, default=close)) // np.timedelta64(1, "m"))
    return missing if missing > QUIET_MINUTES else 0


def mean_of_known(values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.sum()) / len(known) if len(known) else None


def _finished(
    days: Bars, source: Bars, symbols: Iterable[str], clock: ExchangeClock
) -> Iterator[tuple[str, DailyBars]]:
    for symbol in symbols:
        rows = days.rows_of(symbol)
        if count := int(days.times[rows].searchsorted(clock.first_open_day)):
            yield symbol, DailyBars(days, slice(rows.start, rows.start + count), source)


def _regular_days(bars: Bars, wanted: Collection[str], clock: ExchangeClock) -> Bars:
    """The regular hours of each finished session, as `resample` gives them.

    That labels every row, which takes seconds for a whole market. This finds each session's ends.
    """
    symbols = [symbol for symbol in bars.symbols if symbol in wanted]
    spans = [bars.rows_of(symbol) for symbol in symbols]
    earliest = bars.times[[rows.start for rows in spans]].min()
    days = slice(int(clock.closes.searchsorted(earliest, "right")), -1)
    first_starts = clock.opens[days] - np.timedelta64(bars.timeframe.seconds - 1, "s")
    hours = np.stack([first_starts, clock.closes[days]], axis=1)
    edges = np.stack([rows.start + bars.times[rows].searchsorted(hours) for rows in spans])
    traded = edges[..., 1] > edges[..., 0]
    firsts, ends = edges[traded].T

    def over_each_day(join: np.ufunc, name: str) -> Floats:
        # `reduceat` also reduces from each day's end to the next start, and its last run is open.
        values = bars.columns[name][: ends.max(initial=0)]
        joined: Floats = join.reduceat(values, edges[traded].ravel()[:-1])[::2].copy()
        return joined

    joins = {"high": np.maximum, "low": np.minimum, "volume": np.add}
    columns = {name: values[ends - 1] for name, values in bars.columns.items()}
    columns["open"] = bars.columns["open"][firsts]
    columns |= {name: over_each_day(join, name) for name, join in joins.items() if name in columns}
    counts = traded.sum(axis=1)
    return Bars(
        DAILY,
        tuple(compress(symbols, counts)),
        np.concatenate([[0], counts[counts > 0].cumsum()]),
        np.broadcast_to(clock.sessions[days], traded.shape)[traded],
        columns,
    )


@dataclass(frozen=True)
class Liquidity:
    is_liquid: bool
    atr: float | None
    traded_value: float | None
    """`None` without volumes, and then it is not held against the stock."""


def liquidity_of(history: DailyBars, settings: WatchlistSettings) -> Liquidity:
    """Judge whether a stock trades in size and moves enough.

    If its history is too short for the ATR, the mean true range of the days that it has is used.
    """
    import talib

    high, low, close = history["high"], history["low"], history["close"]
    recent = slice(-settings.volume_days, None)
    traded = mean_of_known(close[recent] * history["volume"][recent])
    atr = None
    if len(history) > settings.atr_days:
        atr = true_range = float(talib.ATR(high, low, close, settings.atr_days)[-1])
    else:
        true_range = float(np.fmax(talib.TRANGE(high, low, close), high - low).mean())
    is_liquid = (
        close[-1] >= settings.min_price
        and true_range >= settings.min_atr
        and (traded is None or traded >= settings.min_traded_value)
    )
    return Liquidity(bool(is_liquid), atr, traded)
