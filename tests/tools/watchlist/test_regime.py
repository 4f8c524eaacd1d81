from datetime import datetime, time

import numpy as np
import pytest
import talib

from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.tools.data.sessions import exchange_calendar
from alphasieve.tools.watchlist.context import clock_at
from alphasieve.tools.watchlist.regime import read_time_of_day, read_trend, read_volatility
from tests.mornings import analyse, days, market, minutes, outlook, warned


@pytest.mark.parametrize(
    ("exchange", "as_of", "state", "session"),
    [
        ("NASDAQ", "2024-03-12T03:59", "Closed", "2024-03-12"),
        ("NASDAQ", "2024-03-12T04:00", "Pre_Market", "2024-03-12"),
        ("NASDAQ", "2024-03-12", "Pre_Market", "2024-03-12"),
        ("NASDAQ", "2024-03-12T09:30", "Opening_Hour", "2024-03-12"),
        ("NASDAQ", "2024-03-12T10:30", "Midday_Lull", "2024-03-12"),
        ("NASDAQ", "2024-03-12T15:00", "Closing_Hour", "2024-03-12"),
        ("NASDAQ", "2024-03-12T16:00", "Closed", "2024-03-13"),
        ("NASDAQ", "2024-03-08T14:00Z", "Pre_Market", "2024-03-08"),
        ("NASDAQ", "2024-03-11T14:00Z", "Opening_Hour", "2024-03-11"),  # the clocks have changed
        ("NASDAQ", "2024-03-09T10:00", "Closed", "2024-03-11"),
        ("NYSE", "2023-11-24T12:30", "Closing_Hour", "2023-11-24"),  # a half day
        ("NYSE", "2023-11-24T13:30", "Closed", "2023-11-27"),
        ("TWSE", "2024-03-12T08:30", "Pre_Market", "2024-03-12"),
        ("TWSE", "2024-03-11T21:30-04:00", "Opening_Hour", "2024-03-12"),
    ],
)
def test_time_of_day_follows_the_calendar(exchange, as_of, state, session):
    view = outlook(market([days("AAA")]), as_of, exchange)
    assert (read_time_of_day(view).state, str(view.clock.session)) == (state, session)


@pytest.mark.parametrize(
    ("level", "state"),
    [(17.99, "Low"), (18, "Medium"), (24.99, "Medium"), (25, "High"), (35, "Extreme")],
)
def test_vix_states(level, state):
    reading = read_volatility(outlook(market([days("^VIX", price=level)])))
    assert (reading.value, reading.state) == (level, f"{state}_Volatility")


@pytest.mark.parametrize(
    ("exchange", "as_of", "level"),
    [
        ("NASDAQ", "2024-03-12T16:05", 20),
        ("NASDAQ", "2024-03-12T16:15", 40),
        ("TWSE", "2024-03-13T02:00", 20),  # the 13th in Taipei, while New York still trades
        ("TWSE", "2024-03-13T08:30", 40),
    ],
)
def test_a_vix_close_is_known_by_its_own_clock(exchange, as_of, level):
    data = market([days("VIX", 1, price=20, end="2024-03-12")])
    assert read_volatility(outlook(data, as_of, exchange)).value == level


def test_an_intraday_vix_is_read_up_to_the_moment():
    bars = minutes("VIX", ("2024-03-12 08:55", 30, 0), ("2024-03-12 09:00", 50, 0))
    assert read_volatility(outlook(market([days("VIX", price=20)], [bars]))).value == 30


def test_adx_states():
    proxy = days("QQQ")
    rising = 100 * 1.01 ** np.arange(70) * np.where(np.arange(70) == 20, 0.9, 1)
    turned = np.append(rising[:-2], rising[-3] * np.array([0.95, 0.9]))
    flat = 100 + np.arange(70) % 2.0
    states = []
    for close in (flat, rising, turned):
        table = proxy.assign(high=close + 1, low=close - 1, close=close, adj_close=close / 2)
        trend = read_trend(outlook(market([table])))
        assert trend.value == talib.ADX(close + 1, close - 1, close, 14)[-1]
        states.append(trend.state)
    assert states == ["Ranging_Market", "Trending_Market", "Trend_Exhaustion"]


@pytest.mark.parametrize(
    ("gauges", "words"),
    [
        ({}, ["no earlier bars of VIX or ^VIX", "no earlier bars of QQQ"]),
        ({"VIX": {"end": "2024-03-01"}, "QQQ": {"count": 27}}, ["11 days before", "needs 28 days"]),
    ],
)
def test_a_missing_stale_or_short_gauge_is_null_with_a_warning(gauges, words):
    result = analyse(market([days("AAA"), *(days(s, **how) for s, how in gauges.items())]))
    regime = result.market_regime
    assert (regime.vix_value, regime.vix_state, regime.adx_value, regime.adx_state) == (None,) * 4
    assert regime.regime_code == "PREMARKET_UNKNOWN_UNKNOWN_VOL"
    assert all(warned(result, part) for part in words)


def test_the_last_session_of_a_calendar_is_allowed_until_it_closes():
    last = exchange_calendar("XNYS").last_session.date()
    assert clock_at("XNYS", last).session == last
    with pytest.raises(DataError, match=f"to the close of {last}"):
        clock_at("XNYS", datetime.combine(last, time(23)))


def test_a_time_or_a_calendar_that_does_not_exist():
    data = market([days("AAA")])
    for as_of in ("0001-01-01T00:00", "9999-12-31"):
        with pytest.raises(DataError, match="outside the XNYS calendar"):
            outlook(data, as_of)
    with pytest.raises(UsageError, match=r"no calendar called 'MOON'.*XLON"):
        outlook(data, exchanges={"NASDAQ": {"calendar": "MOON"}})
