"""Trading days: which day an instant belongs to, and when each day opens and closes."""

from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from alphasieve.schemas.venue import WEEKDAY_MARKETS, Venue
from alphasieve.tools.arrays import Bools, Ints, Times

ONE_DAY = np.timedelta64(1, "D")
MONDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = 0, 3, 4, 5, 6

# These trade from Sunday to Thursday. Tel Aviv did until 2026, and its weeks still start on Sunday.
_SUNDAY_WEEKS = ("XSAU", "XTAE")


def weekdays_of(days: Times) -> Ints:
    """Monday is 0."""
    weekdays: Ints = (days.astype("datetime64[D]").view(np.int64) + THURSDAY) % 7
    return weekdays


def first_weekday(venue: Venue | None) -> int:
    return SUNDAY if venue and venue.calendar in _SUNDAY_WEEKS else MONDAY


def last_weekday(venue: Venue | None) -> int:
    return (first_weekday(venue) + 4) % 7


def utc_time(instant: datetime) -> np.datetime64:
    """An instant in the form that arrays hold it: whole seconds in UTC, without a zone."""
    return np.datetime64(instant.astimezone(UTC).replace(tzinfo=None), "s")


def session_of(instant: datetime, venue: Venue) -> date:
    """The trading day of one instant."""
    local = instant.astimezone(ZoneInfo(venue.timezone)).replace(tzinfo=None)
    return (local + _head_start(venue)).date()


def day_start(session: date, venue: Venue) -> datetime:
    """The first instant that belongs to a trading day."""
    local = datetime.combine(session, time(0)) - _head_start(venue)
    return local.replace(tzinfo=ZoneInfo(venue.timezone)).astimezone(UTC)


def local_times(instants: Times, venue: Venue) -> Times:
    """What the venue's clock shows at each instant."""
    import pandas as pd

    local = pd.DatetimeIndex(instants).tz_localize(UTC).tz_convert(venue.timezone)
    return local.tz_localize(None).to_numpy("datetime64[s]")


def sessions_of(instants: Times, venue: Venue) -> Times:
    """The trading day of each instant."""
    shifted = local_times(instants, venue) + np.timedelta64(_head_start(venue), "s")
    return shifted.astype("datetime64[D]").astype("datetime64[s]")


def hours(sessions: Times, venue: Venue) -> tuple[Times, Times]:
    """When each trading day opens and closes, half days and clock changes included.

    A day that the calendar does not list, though the data has it, gets the regular hours.
    """
    if venue.calendar is None:
        starts = sessions - np.timedelta64(_head_start(venue), "s")
        return _instants(starts, venue), _instants(starts + ONE_DAY, venue)
    calendar = exchange_calendar(venue.calendar)
    listed = calendar.sessions.to_numpy("datetime64[s]")
    at = np.minimum(np.searchsorted(listed, sessions), len(listed) - 1)

    def moments(schedule: Any, regular: time, days_ahead: int) -> Times:
        since_midnight = np.timedelta64(_since_midnight(regular), "s") + days_ahead * ONE_DAY
        usual = _instants(sessions + since_midnight, venue)
        scheduled = schedule.dt.tz_localize(None).to_numpy("datetime64[s]")
        return np.where(listed[at] == sessions, scheduled[at], usual)

    return (
        moments(calendar.opens, calendar.open_times[-1][1], calendar.open_offset),
        moments(calendar.closes, calendar.close_times[-1][1], calendar.close_offset),
    )


def afternoon_opens(sessions: Times, venue: Venue) -> Times:
    """When trading starts again after lunch. NaT on a day with no break."""
    if venue.calendar is None:
        return np.full(len(sessions), np.datetime64("NaT", "s"))
    calendar = exchange_calendar(venue.calendar)
    ends = calendar.break_ends.dt.tz_localize(None).reindex(sessions)
    return np.asarray(ends.to_numpy("datetime64[s]"))


def in_regular_hours(instants: Times, venue: Venue) -> Bools:
    """Mark the instants from a day's open to its close, both included."""
    days, day_of = np.unique(sessions_of(instants, venue), return_inverse=True)
    opens, closes = hours(days, venue)
    return (instants >= opens[day_of]) & (instants <= closes[day_of])


def last_session_before(days: Times, venue: Venue) -> Times:
    """For each day, the latest earlier one on which the venue is scheduled to trade."""
    previous = (days - ONE_DAY).astype("datetime64[D]")
    if venue.calendar is None and venue.market not in WEEKDAY_MARKETS:
        return previous.astype("datetime64[s]")
    week = "Sun Mon Tue Wed Thu" if first_weekday(venue) == SUNDAY else "Mon Tue Wed Thu Fri"
    weekday = np.busday_offset(previous, 0, "backward", week).astype("datetime64[s]")
    if venue.calendar is None:
        return weekday
    listed = exchange_calendar(venue.calendar).sessions.to_numpy("datetime64[s]")
    covered = (days > listed[0]) & (days <= listed[-1])
    return np.where(covered, listed[np.searchsorted(listed, days) - 1], weekday)


def scheduled_sessions(first: np.datetime64, last: np.datetime64, venue: Venue) -> Times:
    """The days from one to another on which the venue trades, as far as its calendar reaches."""
    if venue.calendar:
        listed: Times = exchange_calendar(venue.calendar).sessions.to_numpy("datetime64[s]")
        return listed[(listed >= first) & (listed <= last)]
    days: Times = first.astype("datetime64[D]") + np.arange((last - first) // ONE_DAY + 1)
    if venue.market in WEEKDAY_MARKETS:
        month_days = np.array([day[-5:] for day in np.datetime_as_string(days)])
        days = days[np.is_busday(days) & ~np.isin(month_days, ["12-25", "01-01"])]
    return days.astype("datetime64[s]")


def scheduled_days(first: np.datetime64, last: np.datetime64, venue: Venue) -> Times:
    """The same as dates, with weekdays standing in where the calendar does not reach.

    A closure that nobody had announced, as after a storm, is in the calendar too.
    """
    listed = scheduled_sessions(first, last, venue).astype("datetime64[D]")
    days: Times = first.astype("datetime64[D]") + np.arange((last - first) // ONE_DAY + 1)
    if venue.calendar is None:
        return listed if venue.market != "generic" else days[np.is_busday(days)]
    calendar = exchange_calendar(venue.calendar)
    start, end = np.datetime64(calendar.first_session), np.datetime64(calendar.last_session)
    return np.union1d(listed, days[((days < start) | (days > end)) & np.is_busday(days)])


@cache
def exchange_calendar(code: str) -> Any:
    """The calendar from 1990, or from as early as it is known."""
    import exchange_calendars

    try:
        return exchange_calendars.get_calendar(code, start="1990-01-01")
    except ValueError:
        # Only a built calendar tells where it begins, and building one takes a quarter second.
        earliest = exchange_calendars.get_calendar(code).bound_min()
        return exchange_calendars.get_calendar(code, start=earliest)


def _instants(local: Times, venue: Venue) -> Times:
    import pandas as pd

    aware = pd.DatetimeIndex(local).tz_localize(
        venue.timezone, ambiguous=np.ones(len(local), np.bool_), nonexistent="shift_forward"
    )
    return aware.tz_convert(None).to_numpy("datetime64[s]")


def _head_start(venue: Venue) -> timedelta:
    """How long before local midnight the trading day begins."""
    return -_since_midnight(venue.day_ends) % timedelta(days=1)


def _since_midnight(clock: time) -> timedelta:
    return timedelta(hours=clock.hour, minutes=clock.minute)
