"""Made-up data for the watchlist, for the morning of Tuesday 12 March 2024."""

from dataclasses import replace

import numpy as np
import pandas as pd

from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.watchlist_settings import read_watchlist_settings
from alphasieve.tools.data.news import News
from alphasieve.tools.data.sessions import exchange_calendar
from alphasieve.tools.watchlist.context import watchlist_run
from alphasieve.tools.watchlist.regime import (
    read_time_of_day,
    read_trend,
    read_volatility,
    regime_of,
)
from alphasieve.tools.watchlist.scanner import scan
from tests.markets import market_of

MORNING = "2024-03-12T09:00"


def days(symbol, change=0.0, *, count=70, end="2024-03-11", price=100.0, volume=1e6, seed=None,
         calendar="XNYS"):  # fmt: skip
    """Daily bars whose last close is `change` above `price`. One seed gives one path."""
    sessions = exchange_calendar(calendar).sessions
    rng = np.random.default_rng(list(symbol.encode()) if seed is None else seed)
    path = np.exp(rng.normal(0, 0.02, count - 1).cumsum())
    close = price * np.append(path / path[-1], 1 + change)
    table = pd.DataFrame({"symbol": symbol, "time": sessions[sessions <= end][-count:]})
    return table.assign(open=close, high=close * 1.01, low=close * 0.99, close=close, volume=volume)


def minutes(symbol, *bars, zone="America/New_York"):
    """Intraday bars from (local time, close, volume), each a dollar either side of its close."""
    table = pd.DataFrame(bars, columns=["time", "close", "volume"]).assign(symbol=symbol)
    table["time"] = pd.to_datetime(table.time).dt.tz_localize(zone).dt.tz_convert(None)
    return table.assign(open=table.close, high=table.close + 1, low=table.close - 1)


def market(daily=(), intraday=(), *, news=(), listed=None, timeframe="5m"):
    """Symbols with no dot are on NASDAQ, unless `listed` gives the exchanges that are known."""
    parts = [(intraday, timeframe), (daily, "1d")]
    made = [market_of(pd.concat(tables), length, "us") for tables, length in parts if len(tables)]
    whole = replace(made[0], stored=tuple(part.stored[0] for part in made))
    if listed is None:
        listed = {symbol: "NASDAQ" for symbol in whole.symbols if "." not in symbol}
    return replace(
        whole,
        profiles={symbol: Profile(exchange=name) for symbol, name in listed.items()},
        markets={symbol: "canada" if "." in symbol else "us" for symbol in whole.symbols},
        news=headlines(*news) if news else News(),
    )


def headlines(*rows):
    """From (symbol, UTC time or date, headline)."""
    symbols, times, texts = zip(*sorted(rows), strict=True)
    return News(
        np.array(symbols, object),
        np.array(times, "datetime64[s]"),
        np.array([len(time) == 10 for time in times]),
        np.array(texts, object),
        np.full(len(rows), "Wire", object),
    )


def outlook(data, as_of=MORNING, exchange="NASDAQ", **settings):
    return watchlist_run(data, as_of, read_watchlist_settings(settings)).view_of(exchange)


def analyse(*arguments, **settings):
    view = outlook(*arguments, **settings)
    readings = (read(view) for read in (read_volatility, read_trend, read_time_of_day))
    return scan(view, regime_of(view, *readings))


def by_code(result):
    return {stock.code: stock for stock in result.candidate_list}


def warned(result, words):
    return any(words in warning for warning in result.warnings)
