"""The trading day of a daily or slower bar, whatever hour its source stamped it at."""

import numpy as np

from alphasieve.schemas.remedies import TIMEZONE, ReadingOption
from alphasieve.schemas.timeframe import DAILY, MONTHLY, WEEKLY, Timeframe
from alphasieve.schemas.venue import WEEKDAY_MARKETS, Venue
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.reading.raw_table import RawTable
from alphasieve.tools.data.reading.times import is_midnight, on_clock, read_days
from alphasieve.tools.data.reading.timestamps import Timestamps
from alphasieve.tools.data.sessions import (
    ONE_DAY,
    SATURDAY,
    SUNDAY,
    first_weekday,
    last_weekday,
    local_times,
    sessions_of,
    weekdays_of,
)

_HOUR = np.timedelta64(1, "h")
_EARLIEST_EVENING = 11 * _HOUR  # midnight in New Zealand's summer, in UTC


def read_sessions(
    raw: RawTable, stamps: Timestamps, venue: Venue | None = None, timeframe: Timeframe = DAILY
) -> Times:
    days = _days(raw, stamps, venue, timeframe)
    return _week_starts(raw, days, venue) if timeframe == WEEKLY and raw.options.stamped else days


def _days(raw: RawTable, stamps: Timestamps, venue: Venue | None, timeframe: Timeframe) -> Times:
    if is_midnight(stamps.shown).all():
        return stamps.shown
    if stamps.instants is not None and is_midnight(stamps.instants).all():
        return stamps.instants
    days = read_days(raw, stamps)
    clocks = on_clock(raw, stamps) - days
    is_late = clocks >= _EARLIEST_EVENING
    shifted = np.where(is_late, days + ONE_DAY, days)
    local = _at_venue(raw, stamps, venue, timeframe)
    if local is not None and timeframe == DAILY:
        rivals = min(_on_weekends(days, venue), _on_weekends(shifted, venue))
        local = local if _on_weekends(local, venue) <= rivals else None
    if local is not None:
        if venue and venue.market in WEEKDAY_MARKETS and (local != days).any():
            raw.warn(
                "the bars are stamped when their day opens, on the evening before, so each is the "
                "next day's. If the stamps are closes, give ",
                ReadingOption("stamped", "close"),
                ".",
            )
        return local
    if is_late.any() and _are_eves(raw, days, clocks, venue, timeframe):
        raw.warn("the bars are stamped on the evening before, so each is the next day's.")
        return shifted
    is_utc = stamps.instants is stamps.shown and not raw.options.timezone
    if is_utc and (clocks >= 12 * _HOUR).any():
        raw.warn(
            "each bar was given its date in UTC. If the market's differs, give ", TIMEZONE, "."
        )
    return days


def _at_venue(
    raw: RawTable, stamps: Timestamps, venue: Venue | None, timeframe: Timeframe
) -> Times | None:
    """The venue's trading day at each stamp, if that can be told."""
    if venue is None or venue.timezone == "UTC" or raw.options.timezone:
        return None
    begins_in_evening = venue.market in WEEKDAY_MARKETS
    instants = stamps.instants
    if instants is None and (begins_in_evening or _are_midnights(stamps.shown, venue, timeframe)):
        instants = stamps.shown
    # 23:59:59 is the end of a day in any zone, and a month's stamps may be its opens or closes.
    if instants is None or np.isnat(instants).any() or (instants.view(np.int64) % 60 == 59).all():
        return None
    if begins_in_evening and timeframe == MONTHLY:
        return None
    return sessions_of(instants - np.timedelta64(int(raw.options.stamped == "close"), "s"), venue)


def _are_midnights(times: Times, venue: Venue, timeframe: Timeframe) -> bool:
    """Whether daily stamps with no zone are the venue's midnights, written in UTC."""
    return timeframe == DAILY and bool(is_midnight(local_times(times, venue)).all())


def _on_weekends(days: Times, venue: Venue | None) -> int:
    # Where weeks start on Sunday, Friday may be a trading day too, as it now is in Tel Aviv.
    weekend = [SATURDAY] if first_weekday(venue) == SUNDAY else [SATURDAY, SUNDAY]
    return int(np.isin(weekdays_of(days), weekend).sum())


def _are_eves(
    raw: RawTable, days: Times, clocks: np.ndarray, venue: Venue | None, timeframe: Timeframe
) -> bool:
    """Whether the late stamps are on the evening before their bars."""
    late = clocks >= _EARLIEST_EVENING
    days = days[late]
    if raw.options.stamped == "open" and (clocks[late] >= 17 * _HOUR).all():
        return True
    # Midnight in London is 23:00 UTC in summer and 00:00 in winter.
    if not late.all() and (clocks[late] == 23 * _HOUR).all() and not clocks[~late].any():
        return True
    if timeframe == MONTHLY:
        # A close is never stamped on a weekend, and the last day of a month often is one.
        into_month = days + ONE_DAY - (days + ONE_DAY).astype("datetime64[M]")
        at_month_end = (into_month <= 3 * ONE_DAY).all() and not into_month.all()
        return bool(at_month_end and _on_weekends(days, venue) and clocks.max() <= 23 * _HOUR)
    # Evenings from Sunday to Thursday are how Monday to Friday look from further west.
    counts = np.bincount(weekdays_of(days), minlength=7)
    return bool(counts[first_weekday(venue) - 1] > 3 * counts[last_weekday(venue)])


def _week_starts(raw: RawTable, days: Times, venue: Venue | None) -> Times:
    """Date weeks so that they are understood as the user says.

    A week that is dated on the last trading weekday ends there, and any other starts on its date.
    """
    on_last = np.bincount(weekdays_of(days), minlength=7).argmax() == last_weekday(venue)
    if (raw.options.stamped == "close") == on_last:
        return days
    starts = days - 6 * ONE_DAY if raw.options.stamped == "close" else days
    raw.warn("each week is now dated by its first day, or by the day after if that ends a week.")
    return np.where(weekdays_of(starts) == last_weekday(venue), starts + ONE_DAY, starts)
