"""The bars that a symbol's calendar expects, and that the data lacks."""

from collections.abc import Iterator

import numpy as np

from alphasieve.schemas.timeframe import DAILY, MONTHLY, WEEKLY
from alphasieve.schemas.venue import VENUES, Venue
from alphasieve.tools.arrays import Bools, Ints, Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.resampling import period_starts
from alphasieve.tools.data.sessions import local_times, scheduled_sessions, sessions_of
from alphasieve.tools.text import counted

_LONG_HOLE_SECONDS = 3_600
_FUTURES_HOLIDAY = 3  # sessions; futures trade on many exchanges, each with its own holidays


def gaps(market: Market) -> list[str]:
    """Warn of bars that are missing between a symbol's first bar and its last."""
    found: list[str] = []
    for bars in market.stored:
        symbols: dict[Venue, list[str]] = {}
        for symbol in bars.symbols:
            symbols.setdefault(market.own_venue(symbol), []).append(symbol)
        for venue, own in symbols.items():
            found += _gaps(bars.of(own), venue)
    return found


def _gaps(bars: Bars, venue: Venue) -> Iterator[str]:
    intraday = bars.timeframe.is_intraday
    days = sessions_of(bars.times, venue) if intraday else bars.times
    steps = np.diff(days.view(np.int64))
    moved = np.flatnonzero(bars.within_symbols(steps > 86_400))
    expected = _expected(days, bars, venue)
    period = max(bars.timeframe, DAILY)
    before, after = (period_starts(days[moved + n], period, venue) for n in (0, 1))
    missing = np.searchsorted(expected, after) - np.searchsorted(expected, before, "right")
    if venue == VENUES["futures"] and bars.timeframe <= DAILY:
        missing[missing <= _FUTURES_HOLIDAY] = 0
    if (missing > 0).any():
        unit = {WEEKLY: "week", MONTHLY: "month"}.get(bars.timeframe, "session")
        by = f"by the {venue.calendar} calendar" if venue.calendar else "(holidays count too)"
        yield (
            f"Gaps: {counted(int(missing[missing > 0].sum()), unit)} missing from the "
            f"{bars.timeframe} bars {by}, and not filled. "
            f"The longest, of {missing.max()}, follows "
            f"{bars.place_of(int(moved[missing.argmax()]))}."
        )
    if intraday and len(holes := _holes(bars, steps == 0, venue)):
        longest = holes[(bars.times[holes + 1] - bars.times[holes]).argmax()]
        yield (
            f"Gaps: {counted(len(holes), 'hole')} of an hour or more inside a session of the "
            f"{bars.timeframe} bars, not filled. The longest follows {bars.place_of(int(longest))}."
        )


def _expected(days: Times, bars: Bars, venue: Venue) -> Times:
    first, last = days[bars.starts[:-1]].min(), days[bars.starts[1:] - 1].max()
    sessions = scheduled_sessions(first, last, venue)
    if venue == VENUES["generic"]:
        # With no calendar, the days of the week that the data has are the best guide.
        weekdays = np.bincount(days.view(np.int64) // 86_400 % 7, minlength=7)
        usual = weekdays > weekdays.max() / 2
        sessions = sessions[usual[sessions.view(np.int64) // 86_400 % 7]]
    return np.unique(period_starts(sessions, max(bars.timeframe, DAILY), venue))


def _holes(bars: Bars, same_session: Bools, venue: Venue) -> Ints:
    """The bars that a long silence follows. A break at the same time on most days is no hole."""
    long = np.diff(bars.times.view(np.int64)) >= bars.timeframe.seconds + _LONG_HOLE_SECONDS
    rows = np.flatnonzero(bars.within_symbols(long & same_session))
    clock = local_times(bars.times[rows], venue).view(np.int64) % 86_400
    _, which, counts = np.unique(clock, return_inverse=True, return_counts=True)
    session_count = np.count_nonzero(~same_session) + 1
    return rows[counts[which] <= max(session_count / 3, 1)]
