"""An exchange's stocks, and how far each moved in the pre-market or else the previous session."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Command, Notice, Option, Remedy
from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.watchlist import Basis
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.sessions import day_start, utc_time
from alphasieve.tools.text import counted, listing
from alphasieve.tools.watchlist.context import ExchangeView, day_of
from alphasieve.tools.watchlist.daily_bars import (
    QUIET_MINUTES,
    DailyBars,
    daily_bars_of,
    mean_of_known,
    minutes_missing,
)

_STATE_EXCHANGE = Remedy(
    "State it with ", Command("data add --exchange"), ", or in a table of profiles."
)


def stocks_of(view: ExchangeView) -> tuple[list[str], list[str]]:
    """The symbols that are listed on an exchange, and a warning for whatever was assumed."""
    market, name, exchange = view.market, view.name, view.exchange
    gauges = {s for e in view.settings.exchanges.values() for s in (*e.proxy, *e.volatility)}
    begun = _begun(view)
    listings = {
        symbol: profile.exchange if (profile := market.profiles.get(symbol)) else None
        for symbol in market.symbols
        if symbol in begun and symbol not in gauges and not symbol.startswith("^")
    }
    names = {name, *(alias.upper() for alias in exchange.aliases)}
    listed = [symbol for symbol, listed_on in listings.items() if listed_on in names]
    unstated = [symbol for symbol, listed_on in listings.items() if listed_on is None]
    by_suffix = [s for s in unstated if exchange.suffix and s.upper().endswith(exchange.suffix)]
    by_market = [s for s in unstated if market.markets.get(s) == (exchange.market or name)]
    if by_suffix:
        taken = f"{counted(len(by_suffix), 'symbol')} ending in {exchange.suffix}"
        return sorted(listed + by_suffix), [f"Assumed to be on {name}: {taken}."]
    if listed:
        left_out = f"Not scanned, as their exchange is not stated: {listing(by_market, 5)}."
        return listed, [Notice(left_out, " ", _STATE_EXCHANGE)] if by_market else []
    if by_market:
        taken = f"{counted(len(by_market), 'symbol')} of the {exchange.market} market"
        assumed = f"Assumed to be on {name}: {taken} with no exchange. "
        return by_market, [Notice(assumed, _STATE_EXCHANGE)]
    if not listings:
        raise DataError(
            f"{market.name} has no stock with daily or intraday bars before {view.clock.day}.",
            Remedy("Choose a later ", Option("as_of"), ", or add earlier bars."),
        )
    stated = sorted({listed_on for listed_on in listings.values() if listed_on})
    has = f"Its exchanges are {listing(stated, 10)}." if stated else "It states no exchange."
    raise DataError(
        f"{market.name} has no stock that is known to be on {name}. {has}", _STATE_EXCHANGE
    )


def _begun(view: ExchangeView) -> set[str]:
    """The symbols that had a finished day by then. Later ones must not show, even in a count."""
    clock, begun = view.clock, set[str]()
    for bars in view.market.stored:
        if bars.timeframe <= DAILY:
            end = clock.closes[-2] if bars.timeframe.is_intraday else clock.first_open_day
            begun.update(compress(bars.symbols, bars.times[bars.starts[:-1]] < end))
    return begun


@dataclass(frozen=True)
class Move:
    """One stock's move.

    All figures come from one series of bars, because another series may be adjusted differently.
    """

    symbol: str
    close: float
    """The close of the latest finished session."""
    last_price: float
    gap: float
    volume: float | None
    usual_volume: float | None
    """The mean volume over the same part of earlier days."""
    adjusted_gap: float | None = None
    high: float | None = None
    low: float | None = None
    ended: np.datetime64 | None = None
    """When its last pre-market bar ended."""

    @property
    def relative_volume(self) -> float | None:
        if self.volume is None or not self.usual_volume:
            return None
        return self.volume / self.usual_volume


@dataclass(frozen=True)
class Moves:
    basis: Basis
    moves: list[Move]
    warnings: list[str]


def find_moves(view: ExchangeView, symbols: Sequence[str]) -> Moves:
    return _pre_market(view, symbols) or _previous_session(view, symbols)


def _pre_market(view: ExchangeView, symbols: Sequence[str]) -> Moves | None:
    clock, moves = view.clock, dict[str, Move]()
    for bars in (bars for bars in view.market.stored if bars.timeframe.is_intraday):
        left = [symbol for symbol in symbols if symbol not in moves]
        moves |= {move.symbol: move for move in _gaps(view, bars, left)}
    if not moves:
        return None
    warnings = []
    if silent := [symbol for symbol in symbols if symbol not in moves]:
        warnings.append(
            "Not scanned, having no intraday bars in this pre-market or the previous session: "
            f"{len(silent):,} of {len(symbols):,} symbols ({listing(silent, 5)})."
        )
    latest = max(move.ended for move in moves.values() if move.ended)
    quiet = (min(clock.now, clock.opens[-1]) - latest) // np.timedelta64(1, "m")
    if quiet > QUIET_MINUTES:
        warnings.append(f"The last {quiet} minutes of the pre-market have no bars. Fetch them.")
    return Moves("pre_market", list(moves.values()), warnings)


def _gaps(view: ExchangeView, bars: Bars, symbols: Sequence[str]) -> Iterator[Move]:
    """From the last regular bar of the previous session to the last whole pre-market bar."""
    clock, length = view.clock, np.timedelta64(bars.timeframe.seconds, "s")
    days = slice(-view.settings.volume_days - 1, None)
    midnights = [day_start(day_of(day), clock.venue) for day in clock.sessions[days]]
    opens = clock.opens[days]
    to_open = max(opens[-1] - clock.now, np.timedelta64(0, "s"))
    # For each day: its start, the same time before the open as now, its open and its close.
    day_starts = np.array([utc_time(midnight) for midnight in midnights], "datetime64[s]")
    first_regular = opens - length + np.timedelta64(1, "s")
    edges = np.stack([day_starts, first_regular - to_open, first_regular, clock.closes[days]])
    high, low, close = (bars.columns[name] for name in ("high", "low", "close"))
    for symbol in symbols:
        rows = bars.rows_of(symbol)
        starts, cuts, opened, closed = rows.start + bars.times[rows].searchsorted(edges)
        if cuts[-1] <= starts[-1] or closed[-2] <= opened[-2]:
            continue
        volume = usual = None
        if "volume" in bars.columns:
            shares = bars.columns["volume"][starts[0] : cuts[-1]]
            running = np.concatenate([[0], np.nancumsum(shares)])
            daily = running[np.maximum(cuts, starts) - starts[0]] - running[starts - starts[0]]
            volume, usual = float(daily[-1]), float(daily[:-1][(closed > starts)[:-1]].mean())
        previous, last = float(close[closed[-2] - 1]), float(close[cuts[-1] - 1])
        yield Move(
            symbol,
            previous,
            last,
            last / previous - 1,
            volume,
            usual,
            high=float(high[starts[-1] : cuts[-1]].max()),
            low=float(low[starts[-1] : cuts[-1]].min()),
            ended=bars.times[cuts[-1] - 1] + length,
        )


def _previous_session(view: ExchangeView, symbols: Sequence[str]) -> Moves:
    clock, settings = view.clock, view.settings
    histories = daily_bars_of(view.market, symbols, clock)
    histories = {symbol: history for symbol, history in histories.items() if len(history) > 1}
    if not histories:
        raise DataError(
            f"{view.market.name} has no stock on {view.name} with two days of daily or "
            f"intraday bars before {clock.session}.",
            Remedy("Choose a later ", Option("as_of"), ", or add history."),
        )
    latest = max(history.last_day for history in histories.values())
    if clock.sessions_since(latest) > settings.max_stale_sessions:
        raise DataError(
            f"The data is too old: the last {view.name} bar is from {clock.age_of(latest)}.",
            Remedy(
                "Bring it up to date with ",
                Command("data fetch"),
                " or ",
                Command("data add"),
                ", replay an earlier morning with ",
                Option("as_of"),
                ", or raise the setting max_stale_sessions.",
            ),
        )
    current = min(latest, clock.sessions[-2])
    scanned = {symbol: days for symbol, days in histories.items() if days.last_day >= current}
    moves = [_change(symbol, history, settings.volume_days) for symbol, history in scanned.items()]
    warnings = [
        f"There are no pre-market bars to take a gap from, so these are the movers of the "
        f"previous session, {day_of(latest)}, from close to close."
    ]
    if clock.sessions_since(latest):
        warnings.append(f"The data is old: its last bar is from {clock.age_of(latest)}.")
    elif cut_short := minutes_missing(scanned, clock.closes[-2]):
        warnings.append(f"The bars stop {cut_short} minutes before that close. Fetch the rest.")
    if behind := sorted(histories.keys() - scanned.keys()):
        count = counted(len(behind), "symbol")
        warnings.append(f"Not scanned, with no bar that day: {count} ({listing(behind, 5)}).")
    return Moves("previous_session", moves, warnings)


def _change(symbol: str, history: DailyBars, days: int) -> Move:
    (before, close), volumes = history["close"][-2:].tolist(), history["volume"]
    adjusted_before, adjusted = history["adj_close"][-2:].tolist()
    adjusted_gap = adjusted / adjusted_before - 1
    return Move(
        symbol,
        close,
        close,
        close / before - 1,
        mean_of_known(volumes[-1:]),
        mean_of_known(volumes[-days - 1 : -1]),
        None if math.isnan(adjusted_gap) else adjusted_gap,
    )
