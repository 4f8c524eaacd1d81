"""How far each stock has moved: in the pre-market, or else in the previous session."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.watchlist import Basis
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.sessions import day_start
from alphasieve.tools.text import counted, listing
from alphasieve.tools.watchlist.history import (
    QUIET_MINUTES,
    History,
    daily_histories,
    mean_of_known,
    minutes_missing,
)
from alphasieve.tools.watchlist.moment import day_of
from alphasieve.tools.watchlist.outlook import Outlook


@dataclass(frozen=True)
class Move:
    """All of it comes from one series of bars: another may be adjusted differently."""

    symbol: str
    close: float
    """The latest session's."""
    last_price: float
    gap: float
    volume: float | None
    usual_volume: float | None
    """Over the same part of earlier days."""
    adjusted_gap: float | None = None
    high: float | None = None
    low: float | None = None
    ended: np.datetime64 | None = None
    """When its last pre-market bar did."""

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


def find_moves(outlook: Outlook, symbols: Sequence[str]) -> Moves:
    return _pre_market(outlook, symbols) or _previous_session(outlook, symbols)


def _pre_market(outlook: Outlook, symbols: Sequence[str]) -> Moves | None:
    moment, moves = outlook.moment, dict[str, Move]()
    for bars in (bars for bars in outlook.market.stored if bars.timeframe.is_intraday):
        left = [symbol for symbol in symbols if symbol not in moves]
        moves |= {move.symbol: move for move in _gaps(outlook, bars, left)}
    if not moves:
        return None
    warnings = []
    if silent := [symbol for symbol in symbols if symbol not in moves]:
        warnings.append(
            f"Not scanned, for want of intraday bars in this pre-market or the previous session: "
            f"{len(silent):,} of {len(symbols):,} symbols ({listing(silent, 5)})."
        )
    latest = max(move.ended for move in moves.values() if move.ended)
    quiet = (min(moment.now, moment.opens[-1]) - latest) // np.timedelta64(1, "m")
    if quiet > QUIET_MINUTES:
        warnings.append(f"The last {quiet} minutes of the pre-market have no bars. Fetch them.")
    return Moves("pre_market", list(moves.values()), warnings)


def _gaps(outlook: Outlook, bars: Bars, symbols: Sequence[str]) -> Iterator[Move]:
    """From the last regular bar of the previous session to the last whole pre-market bar."""
    moment, length = outlook.moment, np.timedelta64(bars.timeframe.seconds, "s")
    days = slice(-outlook.settings.volume_days - 1, None)
    midnights = [day_start(day_of(day), moment.venue) for day in moment.sessions[days]]
    opens = moment.opens[days]
    to_open = max(opens[-1] - moment.now, np.timedelta64(0, "s"))
    # For each day: its start, the same time before the open as now, its open and its close.
    edges = np.stack(
        [
            np.array([midnight.replace(tzinfo=None) for midnight in midnights], "datetime64[s]"),
            opens - to_open - length + np.timedelta64(1, "s"),
            opens - length + np.timedelta64(1, "s"),
            moment.closes[days],
        ]
    )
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


def _previous_session(outlook: Outlook, symbols: Sequence[str]) -> Moves:
    moment, settings = outlook.moment, outlook.settings
    histories = daily_histories(outlook.market, symbols, moment)
    histories = {symbol: history for symbol, history in histories.items() if len(history) > 1}
    if not histories:
        raise DataError(
            f"{outlook.market.name} has no stock on {outlook.name} with two days of daily or "
            f"intraday bars before {moment.session}. Choose a later --as-of, or add history."
        )
    latest = max(history.last_day for history in histories.values())
    if moment.sessions_since(latest) > settings.max_stale_sessions:
        raise DataError(
            f"The data is too old: the last {outlook.name} bar is from {moment.age_of(latest)}. "
            "Bring it up to date with `alphasieve data fetch` or `data add`, replay an earlier "
            "morning with --as-of, or raise the setting max_stale_sessions."
        )
    current = min(latest, moment.sessions[-2])
    scanned = {symbol: days for symbol, days in histories.items() if days.last_day >= current}
    moves = [_change(symbol, history, settings.volume_days) for symbol, history in scanned.items()]
    warnings = [
        f"There are no pre-market bars to take a gap from, so these are the movers of the "
        f"previous session, {day_of(latest)}, from close to close."
    ]
    if moment.sessions_since(latest):
        warnings.append(f"The data is old: its last bar is from {moment.age_of(latest)}.")
    elif cut_short := minutes_missing(scanned, moment.closes[-2]):
        warnings.append(f"The bars stop {cut_short} minutes before that close. Fetch the rest.")
    if behind := sorted(histories.keys() - scanned.keys()):
        count = counted(len(behind), "symbol")
        warnings.append(f"Not scanned, with no bar that day: {count} ({listing(behind, 5)}).")
    return Moves("previous_session", moves, warnings)


def _change(symbol: str, history: History, days: int) -> Move:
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
