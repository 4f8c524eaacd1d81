"""Aligning the bars of another timeframe or symbol. A value is known once its bar has closed."""

from collections import defaultdict

import numpy as np

from alphasieve.schemas.timeframe import DAILY, WEEKLY
from alphasieve.schemas.venue import VENUES, Venue
from alphasieve.tools.arrays import Floats, Ints, Times
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.resampling import closing_times, latest_closing_times, period_starts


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
    clocks: defaultdict[tuple[Venue, Venue], list[int]] = defaultdict(list)
    for column, own in enumerate(target.symbols):
        clocks[_venue(market, target, own), _venue(market, source, symbol or own)].append(column)
    out = np.empty(target.shape)
    for (ours, theirs), columns in clocks.items():
        read = known[:, [source.symbols.index(symbol)] if symbol else columns]
        out[:, columns] = read[_bars_closed(target, ours, source, theirs)]
    return out


def _venue(market: Market, panel: Panel, symbol: str) -> Venue:
    """Whose clock closes a symbol's bars. New York's Monday is not known on Taipei's Monday."""
    kind = market.markets.get(symbol, "generic")
    if kind in ("generic", market.venue.market):
        return market.venue
    # Bars that are built from intraday ones follow the sessions of the dataset as a whole.
    dated = any(
        bars.timeframe >= DAILY and bars.timeframe.builds(panel.timeframe)
        for bars in market.stored
        if symbol in bars.symbols
    )
    return VENUES[kind] if dated else market.venue


def _bars_closed(target: Panel, ours: Venue, source: Panel, theirs: Venue) -> Ints:
    """For each row of the target, how many of the source's rows are complete."""
    if (target.timeframe, ours) == (source.timeframe, theirs):
        return np.searchsorted(source.times, target.times, side="right")  # needs no calendar
    moments, closes = _closes(target, ours), _closes(source, theirs)
    if source.timeframe == WEEKLY:
        closes = latest_closing_times(source.times, WEEKLY, theirs)
    if source.timeframe > max(target.timeframe, DAILY):
        # A session that the calendar lacks, such as a working Saturday, keeps its week open.
        periods = period_starts(target.sessions, source.timeframe)
        last = np.searchsorted(periods, source.times, side="right") - 1
        closes = np.where(periods[last] == source.times, np.maximum(closes, moments[last]), closes)
    return np.searchsorted(closes, moments, side="right")


def _closes(panel: Panel, venue: Venue) -> Times:
    if venue == panel.venue:
        return panel.closes_at
    return closing_times(panel.times, panel.timeframe, venue)
