"""Stored weeks and months that do not follow the calendar, such as weeks from Tuesday to Monday.

A source may date such a bar by its first day or by its last, and the dates do not show which. So
it is shown to others only when it would have ended if the date is its first day, and it is shown
only what was known if the date is its last.
"""

import numpy as np

from alphasieve.schemas.timeframe import DAILY, MONTHLY, WEEKLY, Timeframe
from alphasieve.schemas.venue import Venue
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.resampling import closing_times, period_ends
from alphasieve.tools.data.sessions import (
    MONDAY,
    ONE_DAY,
    SUNDAY,
    hours,
    last_session_before,
    last_weekday,
    weekdays_of,
)

# Holidays move the first or the last session of a calendar month by up to a week.
_MID_MONTH = range(8, 22)


def odd_day(dates: Times, timeframe: Timeframe, venue: Venue) -> int | None:
    """The day of the week or month, from 0, that dates these bars. None if they are the usual."""
    if timeframe == WEEKLY:
        counts = np.bincount(weekdays_of(dates), minlength=7)
        usual = counts[[SUNDAY, MONDAY, last_weekday(venue)]].sum()
        return int(counts.argmax()) if counts.max() > usual else None
    if timeframe == MONTHLY:
        days = (dates - dates.astype("datetime64[M]")) // ONE_DAY
        day = int(np.median(days))
        is_fixed = np.mean(np.abs(days - day) <= 2) > 0.75
        # The 4th of every month is no calendar month's first session, if it is always the 4th.
        is_odd = day in _MID_MONTH or (len(days) > 3 and 0 < day < 27 and (days == day).all())
        return day if is_fixed and is_odd else None
    return None


def latest_ends(dates: Times, timeframe: Timeframe, venue: Venue, day: int | None) -> Times:
    """The first day that is surely after each bar. `day` is from `odd_day`."""
    if day is None:
        # MetaTrader dates a week by the Sunday before it.
        return period_ends(dates + ONE_DAY if timeframe == WEEKLY else dates, timeframe, venue)
    if timeframe == WEEKLY:
        return dates + (7 - (weekdays_of(dates) - day) % 7) * ONE_DAY
    # A weekend may have moved a month's date back by two days.
    months = (dates + (2 - day) * ONE_DAY).astype("datetime64[M]")
    return np.asarray(months + 1 + day * ONE_DAY, "datetime64[s]")


def latest_closing_times(
    times: Times, timeframe: Timeframe, venue: Venue, day: int | None = None
) -> Times:
    """The instant from which other bars may read each of these."""
    if timeframe <= DAILY:
        return closing_times(times, timeframe, venue)
    return hours(last_session_before(latest_ends(times, timeframe, venue, day), venue), venue)[1]


def earliest_closing_times(
    times: Times, timeframe: Timeframe, venue: Venue, day: int | None = None
) -> Times:
    """The instant up to which each of these bars may read others."""
    if day is None:
        return closing_times(times, timeframe, venue)
    return hours(last_session_before(times + ONE_DAY, venue), venue)[1]
