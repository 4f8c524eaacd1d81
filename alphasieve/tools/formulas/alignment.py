"""Aligning the bars of another timeframe or symbol. A value is known once its bar has closed."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.venue import Venue
from alphasieve.tools.arrays import Floats, Ints, Times
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.periods import earliest_closing_times, latest_closing_times, odd_day
from alphasieve.tools.data.resampling import period_starts


class _Clock(NamedTuple):
    venue: Venue
    odd_day: int | None


def as_of(
    market: Market, target: Panel, source: Panel, values: Floats, symbol: str | None = None
) -> Floats:
    """On each bar of the target, the value on the source's last bar that had closed by then.

    Every column reads the given symbol, or else its own.
    """
    # Row 0 stands for the time before any bar has closed.
    known = np.vstack([np.full(len(source.symbols), np.nan), values])
    if not source.present.all():
        latest = np.maximum.accumulate(np.arange(1, len(known))[:, None] * source.present, axis=0)
        known[1:] = np.take_along_axis(known, latest, axis=0)
    clocks: defaultdict[tuple[_Clock, _Clock], list[int]] = defaultdict(list)
    for column, own in enumerate(target.symbols):
        clocks[_clock(market, target, own), _clock(market, source, symbol or own)].append(column)
    out = np.empty(target.shape)
    for (ours, theirs), columns in clocks.items():
        read = known[:, [source.symbols.index(symbol)] if symbol else columns]
        out[:, columns] = read[_bars_closed(target, ours, source, theirs)]
    return out


def _clock(market: Market, panel: Panel, symbol: str) -> _Clock:
    """What closes a symbol's bars. New York's Monday is not known on Taipei's Monday."""
    venue = market.venue_of(symbol)
    stored = market.stored_at(panel.timeframe)
    if panel.timeframe <= DAILY or stored is None or symbol not in stored.symbols:
        return _Clock(venue, None)
    return _Clock(venue, odd_day(stored.times[stored.rows_of(symbol)], panel.timeframe, venue))


def _bars_closed(target: Panel, ours: _Clock, source: Panel, theirs: _Clock) -> Ints:
    """For each row of the target, how many of the source's rows are complete."""
    if (target.timeframe, ours) == (source.timeframe, theirs):
        return np.searchsorted(source.times, target.times, side="right")  # needs no calendar
    moments = _closes(target, ours, earliest_closing_times)
    closes = _closes(source, theirs, latest_closing_times)
    if source.timeframe > max(target.timeframe, DAILY):
        # A session that the calendar lacks, such as a working Saturday, keeps its week open.
        periods = period_starts(target.sessions, source.timeframe, theirs.venue)
        last = np.searchsorted(periods, source.times, side="right") - 1
        closes = np.where(periods[last] == source.times, np.maximum(closes, moments[last]), closes)
    # The rows are those of all the symbols, so by one symbol's clock they may be out of order.
    return np.searchsorted(np.maximum.accumulate(closes), moments, side="right")


def _closes(panel: Panel, clock: _Clock, closing_times: Callable[..., Times]) -> Times:
    if clock.venue == panel.venue and panel.timeframe <= DAILY:
        return panel.closes_at
    return closing_times(panel.times, panel.timeframe, *clock)
