"""What kind of day it is: volatility, trend and time of day."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import timedelta
from typing import get_args

import numpy as np

from alphasieve.schemas.record import Record
from alphasieve.schemas.remedies import Command, Notice
from alphasieve.schemas.watchlist import AdxState, MarketRegimeState, TimeOfDayState, VixState
from alphasieve.tools.text import counted
from alphasieve.tools.watchlist.context import ExchangeClock, ExchangeView, clock_at, day_of
from alphasieve.tools.watchlist.daily_bars import DailyBars, daily_bars_of

_VIX_LAG = timedelta(minutes=15)  # it is calculated until this long after the stocks close
_CODES = {
    "Pre_Market": "PREMARKET", "Opening_Hour": "OPENING", "Midday_Lull": "MIDDAY",
    "Closing_Hour": "CLOSING", "Closed": "CLOSED",
    "Ranging_Market": "RANGING", "Trending_Market": "TRENDING", "Trend_Exhaustion": "EXHAUSTION",
    "Low_Volatility": "LOW", "Medium_Volatility": "MEDIUM", "High_Volatility": "HIGH",
    "Extreme_Volatility": "EXTREME", None: "UNKNOWN",
}  # fmt: skip


class Volatility(Record):
    value: float | None = None
    state: VixState | None = None
    warning: str | None = None


class Trend(Record):
    proxy: str | None = None
    value: float | None = None
    state: AdxState | None = None
    warning: str | None = None


class TimeOfDay(Record):
    state: TimeOfDayState
    warning: str | None = None


class Regime(Record):
    state: MarketRegimeState
    warnings: tuple[str, ...]


def read_volatility(view: ExchangeView) -> Volatility:
    """The latest level of the volatility index, which keeps its own exchange's hours."""
    settings, symbols = view.settings, view.exchange.volatility
    clock = clock_at(view.exchange.volatility_calendar, view.clock.instant - _VIX_LAG)
    value = _level_since_close(view, symbols, clock)
    if value is None:
        found = _current(view, symbols, clock)
        if isinstance(found, str):
            return Volatility(warning=f"No VIX: {found}")
        value = float(found[1]["close"][-1])
    step = bisect_right([settings.vix_medium, settings.vix_high, settings.vix_extreme], value)
    return Volatility(value=value, state=get_args(VixState)[step])


def read_trend(view: ExchangeView) -> Trend:
    import talib

    settings = view.settings
    found = _current(view, view.exchange.proxy, view.clock)
    if isinstance(found, str):
        return Trend(warning=f"No ADX: {found}")
    proxy, history = found
    if len(history) < (needed := 2 * settings.adx_days):
        has = counted(len(history), "day")
        return Trend(proxy=proxy, warning=f"No ADX: it needs {needed} days, and {proxy} has {has}.")
    high, low, close = history["high"], history["low"], history["close"]
    before, adx = talib.ADX(high, low, close, settings.adx_days)[-2:]
    state: AdxState = "Ranging_Market" if adx < settings.adx_trending else "Trending_Market"
    if settings.adx_exhaustion < adx < before:
        state = "Trend_Exhaustion"
    return Trend(proxy=proxy, value=float(adx), state=state)


def read_time_of_day(view: ExchangeView) -> TimeOfDay:
    clock, settings = view.clock, view.settings
    minute = np.timedelta64(1, "m")
    since_open = (clock.now - clock.opens[-1]) / minute
    if since_open < -settings.pre_market_minutes:
        closed = "is closed at this time" if clock.today in clock.sessions else "does not trade"
        return TimeOfDay(
            state="Closed",
            warning=f"{view.name} {closed} on {day_of(clock.today)}. "
            f"The list is for its next session, {clock.session}.",
        )
    if since_open < 0:
        return TimeOfDay(state="Pre_Market")
    if since_open < settings.opening_minutes:
        return TimeOfDay(state="Opening_Hour")
    is_late = (clock.closes[-1] - clock.now) / minute <= settings.closing_minutes
    return TimeOfDay(state="Closing_Hour" if is_late else "Midday_Lull")


def regime_of(view: ExchangeView, volatility: Volatility, trend: Trend, time: TimeOfDay) -> Regime:
    state = MarketRegimeState(
        exchange=view.name,
        vix_value=volatility.value,
        vix_state=volatility.state,
        adx_value=trend.value,
        adx_state=trend.state,
        time_of_day_state=time.state,
        regime_code=f"{_CODES[time.state]}_{_CODES[trend.state]}_{_CODES[volatility.state]}_VOL",
        timestamp=view.clock.instant,
        proxy=trend.proxy,
    )
    warnings = (time.warning, volatility.warning, trend.warning)
    return Regime(state=state, warnings=tuple(filter(None, warnings)))


def _current(
    view: ExchangeView, symbols: Sequence[str], clock: ExchangeClock
) -> tuple[str, DailyBars] | str:
    """The first of some symbols whose days are up to date, or why there is none."""
    histories = daily_bars_of(view.market, symbols, clock)
    found = [(symbol, histories[symbol]) for symbol in symbols if symbol in histories]
    for symbol, history in found:
        if clock.sessions_since(history.last_day) <= view.settings.max_stale_sessions:
            return symbol, history
    if found:
        return f"the last bar of {found[0][0]} is from {clock.age_of(found[0][1].last_day)}."
    if not symbols:
        return f"the settings of {view.name} name no symbol for it."
    return Notice(
        f"the data has no earlier bars of {' or '.join(symbols)}. Add them with ",
        Command("data add --reference"),
        ".",
    )


def _level_since_close(
    view: ExchangeView, symbols: Sequence[str], clock: ExchangeClock
) -> float | None:
    """The close of the latest intraday bar, if one has ended since the last day did."""
    day_ended = clock.closes[-2] + np.timedelta64(_VIX_LAG)
    for bars in (bars for bars in view.market.stored if bars.timeframe.is_intraday):
        latest_start = view.clock.now - np.timedelta64(bars.timeframe.seconds, "s")
        for rows in map(bars.rows_of, symbols):
            times = bars.times[rows]
            is_new = (times >= day_ended) & (times <= latest_start)
            if is_new.any():
                return float(bars.columns["close"][rows][is_new][-1])
    return None
