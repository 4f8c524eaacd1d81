"""Time the scan of 5,000 symbols, or replay a year of mornings on a dataset.

python benchmarks/watchlist.py
python benchmarks/watchlist.py --replay DATASET --year 2019 --exchanges NASDAQ,NYSE,TSX
"""

import argparse
import asyncio
import os
import sys
import tempfile
from datetime import date
from functools import partial

import numpy as np
from timing import median_seconds

import alphasieve
from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.settings import read_settings
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.schemas.venue import VENUES
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.news import News
from alphasieve.tools.data.sessions import hours, scheduled_sessions
from alphasieve.tools.datasets.sources import open_market

SYMBOLS = tuple(f"S{number:04}" for number in range(5_000))
MORNING = np.datetime64("2023-06-15", "s")
LIMIT_SECONDS = 2
US = VENUES["us"]


def random_bars(timeframe: Timeframe, times: Times, symbols: tuple[str, ...]) -> Bars:
    """Every stock is liquid, and moves by 2% in a day."""
    rng = np.random.default_rng(0)
    shape, step = (len(symbols), len(times)), 0.02 * (timeframe.seconds / 57_600) ** 0.5
    close = 100 * np.exp(rng.normal(0, min(step, 0.02), shape).cumsum(axis=1)).ravel()
    volume = rng.uniform(1e6, 1e7, close.size) * min(timeframe.seconds / 23_400, 1)
    columns = {"open": close, "high": close * 1.01, "low": close * 0.99, "close": close}
    starts = np.arange(len(symbols) + 1) * len(times)
    return Bars(
        timeframe, symbols, starts, np.tile(times, len(symbols)), columns | {"volume": volume}
    )


def markets() -> dict[str, Market]:
    days = scheduled_sessions(MORNING - np.timedelta64(730, "D"), MORNING, US)
    daily = random_bars(DAILY, days, ("QQQ", *SYMBOLS, "VIX"))
    from_four = np.arange(-330, 630, 5).astype("timedelta64[m]")
    minutes = (hours(days[-21:], US)[0][:, None] + from_four).ravel()
    intraday = random_bars(Timeframe.parse("5m"), minutes, SYMBOLS)
    count = len(SYMBOLS)
    news = News(
        np.array(SYMBOLS, object),
        np.full(count, MORNING),
        np.zeros(count, bool),
        np.array([f"{symbol} names a street after its founder" for symbol in SYMBOLS], object),
        np.full(count, None),
    )
    profiles = {symbol: Profile(exchange="NASDAQ") for symbol in SYMBOLS}
    market = partial(Market, "DataFrame", US, profiles=profiles, news=news)
    stored = {"daily": (daily,), "daily and 5m": (intraday, daily), "5m": (intraday,)}
    return {name: market(bars) for name, bars in stored.items()}


def time_scans() -> bool:
    print(f"{len(SYMBOLS):,} symbols through build_watchlist, warm, median of 5")
    print(f"{'Bars':14}{'Rows':>12}{'min_gap':>9}{'Movers':>8}{'Wall s':>8}{'CPU s':>8}")
    slowest = 0.0
    for name, market in markets().items():
        for gap in (0.02, 0):
            build = partial(
                alphasieve.build_watchlist, "NASDAQ", data=market, as_of="2023-06-15", min_gap=gap
            )
            [result] = asyncio.run(build()).analysis_results
            wall, cpu = median_seconds(lambda build=build: asyncio.run(build()), 5)
            print(f"{name:14}{market.rows:12,}{gap:9}{result.movers:8,}{wall:8.2f}{cpu:8.2f}")
            slowest = max(slowest, wall)
    return slowest < LIMIT_SECONDS


async def replay(dataset: str, year: int, exchanges: str) -> None:
    first, last = (np.datetime64(day, "s") for day in (date(year, 1, 1), date(year, 12, 31)))
    for day in scheduled_sessions(first, last, open_market(dataset, read_settings().home).venue):
        document = await alphasieve.build_watchlist(
            exchanges, data=dataset, as_of=str(day)[:10], model="search"
        )
        for error in document.errors:
            print(f"{document.id}: {error.exchange} failed: {error.cause}")
    print(f"Stored. Now run: alphasieve watchlists score --data {dataset}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replay", metavar="DATASET")
    parser.add_argument("--year", type=int, default=2019)
    parser.add_argument("--exchanges", default="NASDAQ,NYSE,TSX")
    options = parser.parse_args()
    if options.replay:
        asyncio.run(replay(options.replay, options.year, options.exchanges))
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {
            "ALPHASIEVE_HOME": home,
            "ALPHASIEVE_STORE": "sqlite",
            "ALPHASIEVE_MODEL": "search",
        }
        if not time_scans():
            sys.exit(f"A scan took over {LIMIT_SECONDS} seconds.")


if __name__ == "__main__":
    main()
