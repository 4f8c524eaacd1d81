"""The clock and the calendar.

A clock is read at the bar's close, which is when a rule is read and when the next bar opens to fill
it. A date is that of the bar's trading day.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any
from zoneinfo import available_timezones

import numpy as np

from alphasieve.schemas.errors import UsageError
from alphasieve.tools.arrays import Floats, Ints, Times
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.sessions import ONE_DAY, local_times, scheduled_days
from alphasieve.tools.formulas.function import (
    Function,
    Quoted,
)
from alphasieve.tools.text import closest, did_you_mean

_MARKET = "market"
_REGIONS = ("Africa/", "America/", "Asia/", "Australia/", "Europe/", "Pacific/")
_timed = partial(Function, over="calendar")


@cache
def _zones() -> dict[str, str]:
    """Each time zone by its name and by its city, in lower case."""
    # "EST" keeps no summer time, though most who write it mean New York's clock, which does.
    names = sorted(name for name in available_timezones() if "/" in name or name == "UTC")
    by_city = {name.rpartition("/")[2].lower(): name for name in names if name.startswith(_REGIONS)}
    return by_city | {name.lower(): name for name in [*names, _MARKET]}


def _zone(text: str) -> str:
    zones, spelling = _zones(), text.strip().lower().replace(" ", "_")
    if spelling not in zones:
        likely = [zones[name] for name in closest(spelling, sorted(zones))[:1]]
        advice = did_you_mean(likely) or ' Write one like "Europe/London".'
        raise UsageError(f"{text!r} is not a time zone.{advice}")
    return zones[spelling]


def _clock_time(text: str) -> str:
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00", text):
        raise UsageError(f'{text!r} is not a time. Write it on the 24-hour clock, like "17:05".')
    return text.zfill(5)


def _seconds(time: str) -> int:
    return int(time[:2]) * 3_600 + int(time[3:]) * 60


def _seconds_of_day(panel: Panel, zone: str) -> Ints:
    venue = panel.venue if zone == _MARKET else panel.venue.model_copy(update={"timezone": zone})
    return local_times(panel.closes_at, venue).view(np.int64) % 86_400


def _time_between(panel: Panel, start: str, end: str, zone: str) -> Floats:
    first, last = _seconds(start), _seconds(end)
    length = last - first if last >= first else last - first + 86_400
    return np.asarray((_seconds_of_day(panel, zone) - first) % 86_400 < length, np.float64)


def _time_is(panel: Panel, time: str, zone: str) -> Floats:
    return np.asarray(_seconds_of_day(panel, zone) == _seconds(time) % 86_400, np.float64)


def _date_part(name: str, summary: str, part: Callable[[Times], Ints], **facts: Any) -> Function:
    return _timed(
        name, (), summary, lambda panel: part(panel.sessions.astype("datetime64[D]")), **facts
    )


def _months(days: Times) -> Ints:
    """Months since January 1970."""
    return days.astype("datetime64[M]").view(np.int64)


def _days_from_month(days: Times, ahead: int) -> Ints:
    """Days since the first of this month, or of one that is some months ahead."""
    return np.asarray(days - (days.astype("datetime64[M]") + ahead)).view(np.int64)


def _session_part(
    name: str, summary: str, part: Callable[[Times, Times], Ints], **facts: Any
) -> Function:
    """`part` gets each bar's day, and the scheduled days. These come from no price."""

    def compute(panel: Panel) -> Ints:
        days = panel.sessions.astype("datetime64[D]")
        if not len(days):
            return np.zeros(0, np.int64)
        first, last = days[0] - 32 * ONE_DAY, days[-1] + 64 * ONE_DAY
        return part(days, scheduled_days(first, last, panel.venue))

    return _timed(name, (), summary, compute, **facts)


def _through(days: Times, scheduled: Times) -> Ints:
    """How many of the scheduled days fall on or before each day."""
    return np.searchsorted(scheduled, days, side="right")


def _before_month(days: Times, scheduled: Times, ahead: int) -> Ints:
    firsts: Times = (days.astype("datetime64[M]") + ahead).astype(days.dtype)
    return np.searchsorted(scheduled, firsts)


def _weekday(days: Times) -> Ints:
    return (days.view(np.int64) + 3) % 7 + 1  # day 0 was a Thursday


_ZONE = Quoted("zone", "America/New_York", _zone, default=_MARKET)

CALENDAR = [
    _timed(
        "time_is",
        (Quoted("time", "17:05", _clock_time), _ZONE),
        'The bar closes at this time, as in `time_is("17:05", "New York")`. '
        "Without a zone, the clock is the market's.",
        _time_is,
        result="condition",
    ),
    _timed(
        "time_between",
        (Quoted("start", "09:30", _clock_time), Quoted("end", "16:00", _clock_time), _ZONE),
        "The bar closes at or after `start` and before `end`, which may be past midnight. "
        "The zone is optional.",
        _time_between,
        result="condition",
    ),
    _timed(
        "hour",
        (_ZONE,),
        "Hour of the bar's close, 0 to 23. The zone is optional.",
        lambda panel, zone: _seconds_of_day(panel, zone) // 3_600,
        bounds=(0, 23),
    ),
    _timed(
        "minute",
        (_ZONE,),
        "Minute of the bar's close, 0 to 59. The zone is optional.",
        lambda panel, zone: _seconds_of_day(panel, zone) // 60 % 60,
        bounds=(0, 59),
    ),
    _date_part(
        "day_of_week",
        "Of the bar's trading day: 1 is Monday, 7 is Sunday.",
        _weekday,
        bounds=(1, 7),
    ),
    _date_part(
        "day_of_month", "1 to 31.", lambda days: _days_from_month(days, 0) + 1, bounds=(1, 31)
    ),
    _date_part(
        "days_to_month_end",
        "Calendar days left in the month: 0 on its last day.",
        lambda days: -_days_from_month(days, 1) - 1,
    ),
    _session_part(
        "trading_day_of_month",
        "1 on the month's first trading day, by the exchange's calendar.",
        lambda days, listed: _through(days, listed) - _before_month(days, listed, 0),
        bounds=(0, 31),
    ),
    _session_part(
        "trading_days_to_month_end",
        "Trading days left in the month, by the exchange's calendar: 0 on its last one.",
        lambda days, listed: _before_month(days, listed, 1) - _through(days, listed),
        bounds=(0, 31),
    ),
    _session_part(
        "next_session_weekday",
        "`day_of_week()` of the next trading day, which is when a daily bar's order fills.",
        lambda days, listed: _weekday(listed[_through(days, listed)]),
        bounds=(1, 7),
    ),
    _session_part(
        "next_session_month",
        "`month()` of the next trading day.",
        lambda days, listed: _months(listed[_through(days, listed)]) % 12 + 1,
        bounds=(1, 12),
    ),
    _date_part("month", "1 to 12.", lambda days: _months(days) % 12 + 1, bounds=(1, 12)),
    _date_part("quarter", "1 to 4.", lambda days: _months(days) % 12 // 3 + 1, bounds=(1, 4)),
    _date_part("year", "Such as 2020.", lambda days: _months(days) // 12 + 1970),
]
