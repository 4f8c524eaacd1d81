"""Joining bars into slower ones, and the moment at which each bar closes."""

import numpy as np

from alphasieve.schemas.timeframe import DAILY, WEEKLY, Timeframe
from alphasieve.schemas.venue import WEEKDAY_MARKETS, Venue
from alphasieve.tools.arrays import Floats, Ints, Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.sessions import (
    ONE_DAY,
    afternoon_opens,
    first_weekday,
    hours,
    last_session_before,
    sessions_of,
    weekdays_of,
)

_SUMMED = ("volume", "turnover", "trades", "tick_volume", "taker_buy_volume", "taker_buy_turnover")


def resample(bars: Bars, timeframe: Timeframe, venue: Venue) -> Bars:
    """Join bars into slower ones. A stock's days, weeks and months use regular hours only."""
    if timeframe == bars.timeframe:
        return bars
    if bars.timeframe.is_intraday and not timeframe.is_intraday and venue.calendar:
        opens, closes = _hours_at(bars.times, venue)
        bars = bars.where((_ends(bars) > opens) & (bars.times < closes))
    if timeframe.is_intraday:
        labels = _intraday_starts(bars.times, timeframe, venue)
    else:
        days = sessions_of(bars.times, venue) if bars.timeframe.is_intraday else bars.times
        if timeframe == WEEKLY and venue.market in WEEKDAY_MARKETS:
            days = days + ONE_DAY  # the hours of a Sunday evening open the next week
        labels = period_starts(days, timeframe, venue)
    return joined_under(labels, bars, timeframe)


def joined_under(labels: Times, bars: Bars, timeframe: Timeframe) -> Bars:
    """Join each run of a symbol's rows that have the same label into one bar at that time."""
    is_first = np.ones(len(labels), np.bool_)
    is_first[1:] = labels[1:] != labels[:-1]
    is_first[bars.starts[:-1]] = True
    firsts = np.flatnonzero(is_first)
    return Bars(
        timeframe,
        bars.symbols,
        np.searchsorted(firsts, bars.starts),
        labels[firsts],
        {name: _join(name, values, firsts) for name, values in bars.columns.items()},
    )


def closing_times(times: Times, timeframe: Timeframe, venue: Venue) -> Times:
    """The instant at which each bar is complete, by the schedule and not by later data."""
    if timeframe == DAILY:
        return hours(times, venue)[1]
    if not timeframe.is_intraday:
        return hours(last_session_before(period_ends(times, timeframe, venue), venue), venue)[1]
    ends = times + np.timedelta64(timeframe.seconds, "s")
    if _follows_clock(timeframe, venue):
        return ends
    closes = _hours_at(times, venue)[1]
    return np.where(times < closes, np.minimum(ends, closes), ends)


def period_starts(days: Times, timeframe: Timeframe, venue: Venue | None = None) -> Times:
    """The day itself, or the first of its week or month. Without a venue, weeks start on Monday."""
    if timeframe == DAILY:
        return days
    dates = days.astype("datetime64[D]")
    if timeframe == WEEKLY:
        since = (weekdays_of(days) - first_weekday(venue)) % 7
        return np.asarray(dates - since * ONE_DAY, "datetime64[s]")
    return dates.astype("datetime64[M]").astype("datetime64[s]")


def period_ends(days: Times, timeframe: Timeframe, venue: Venue | None = None) -> Times:
    """The first day of the next day, week or month."""
    if timeframe == DAILY:
        return days + ONE_DAY
    if timeframe == WEEKLY:
        return period_starts(days, timeframe, venue) + 7 * ONE_DAY
    return np.asarray(days.astype("datetime64[M]") + 1, "datetime64[s]")


def _ends(bars: Bars) -> Times:
    """A bar ends where its symbol's next begins, as Yahoo's hour from 09:00 does at 09:30."""
    ends = bars.times + np.timedelta64(bars.timeframe.seconds, "s")
    followed = np.flatnonzero(np.diff(bars.owners) == 0)
    ends[followed] = np.minimum(ends[followed], bars.times[followed + 1])
    return ends


def _follows_clock(timeframe: Timeframe, venue: Venue) -> bool:
    return venue.calendar is None and 3_600 % timeframe.seconds == 0


def _intraday_starts(times: Times, timeframe: Timeframe, venue: Venue) -> Times:
    if _follows_clock(timeframe, venue):
        return times - times.view(np.int64) % timeframe.seconds
    # Counting starts again after lunch and at the close, so that no bar mixes two sessions.
    days, day_of = _days_of(times, venue)
    opens, closes = (moments[day_of] for moments in hours(days, venue))
    afternoons = afternoon_opens(days, venue)[day_of]
    anchors = np.where(times < closes, np.where(times >= afternoons, afternoons, opens), closes)
    return times - (times - anchors).view(np.int64) % timeframe.seconds


def _hours_at(instants: Times, venue: Venue) -> tuple[Times, Times]:
    days, day_of = _days_of(instants, venue)
    opens, closes = hours(days, venue)
    return opens[day_of], closes[day_of]


def _days_of(instants: Times, venue: Venue) -> tuple[Times, Ints]:
    """The trading days, and the position among them of each instant's."""
    sessions = sessions_of(instants, venue)
    starts = np.flatnonzero(np.diff(sessions.view(np.int64), prepend=np.iinfo(np.int32).min))
    days, day_of = np.unique(sessions[starts], return_inverse=True)
    return days, np.repeat(day_of, np.diff(starts, append=len(sessions)))


def _join(name: str, values: Floats, firsts: Ints) -> Floats:
    if not len(values):
        return values
    match name.removeprefix("raw_"):
        case "open" | "spread":  # orders fill at the open, and pay the spread there
            return values[firsts]
        case "high":
            return np.maximum.reduceat(values, firsts)
        case "low":
            return np.minimum.reduceat(values, firsts)
        case summed if summed in _SUMMED:
            return np.add.reduceat(values, firsts)
        case _:
            lasts: Ints = np.append(firsts[1:], len(values)) - 1
            return values[lasts]
