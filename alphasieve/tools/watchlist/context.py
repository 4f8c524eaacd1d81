"""What a watchlist is made from: the data and the settings, seen at one time on each exchange."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache, cached_property
from threading import Lock
from zoneinfo import ZoneInfo

import numpy as np

from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import Notice, Option
from alphasieve.schemas.requests import read_as_of
from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.venue import Venue
from alphasieve.schemas.watchlist_settings import Exchange, WatchlistSettings
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.sessions import ONE_DAY, exchange_calendar, hours, session_of, utc_time
from alphasieve.tools.text import counted

_LEAD = timedelta(minutes=30)  # a bare date means this long before the open
_building = Lock()


@dataclass(frozen=True, eq=False)
class ExchangeClock:
    """An instant on one exchange's calendar, which decides what was known.

    The arrays end with the session that is under way or, if none is, with the next one.
    """

    instant: datetime
    venue: Venue
    sessions: Times
    opens: Times
    closes: Times

    @cached_property
    def now(self) -> np.datetime64:
        return utc_time(self.instant)

    @cached_property
    def today(self) -> np.datetime64:
        """The date on the exchange's own clock."""
        return np.datetime64(session_of(self.instant, self.venue), "s")

    @property
    def session(self) -> date:
        return day_of(self.sessions[-1])

    @cached_property
    def first_open_day(self) -> np.datetime64:
        """The first day that is not over. Daily bars are known up to it."""
        day: np.datetime64 = max(self.today, self.sessions[-2] + ONE_DAY)
        return day

    @property
    def day(self) -> date:
        return day_of(self.first_open_day)

    def sessions_since(self, day: np.datetime64) -> int:
        """How many sessions have closed after a day."""
        return len(self.sessions) - 1 - int(np.searchsorted(self.sessions[:-1], day, "right"))

    def age_of(self, day: np.datetime64) -> str:
        """How long ago a day was, in words for a message."""
        days = counted(int((self.today - day) // ONE_DAY), "day")
        missing = counted(self.sessions_since(day), "session")
        return f"{day_of(day)}, {days} before {day_of(self.today)} ({missing} missing)"


def clock_at(calendar: str, as_of: date | datetime) -> ExchangeClock:
    """The clock of an exchange at a time. A time without an offset is the exchange's own."""
    # Branches start together, and two that share a calendar should not both build it.
    with _building:
        venue, sessions, opens, closes = _schedule(calendar)
    day = as_of.date() if isinstance(as_of, datetime) else as_of
    outside = DataError(
        f"{as_of} is outside the {calendar} calendar, which allows times from "
        f"{day_of(sessions[3])} to the close of {day_of(sessions[-1])}. Choose one of those, or "
        "upgrade the package exchange-calendars."
    )
    if not day_of(sessions[2]) < day <= day_of(sessions[-1]):
        raise outside
    if isinstance(as_of, datetime):
        instant = as_of.replace(tzinfo=as_of.tzinfo or ZoneInfo(venue.timezone)).astimezone(UTC)
    else:
        [opening], _ = hours(np.array([as_of], "datetime64[s]"), venue)
        instant = opening.item().replace(tzinfo=UTC) - _LEAD
    end = int(np.searchsorted(closes, utc_time(instant), "right")) + 1
    if end > len(sessions):
        raise outside
    return ExchangeClock(instant, venue, sessions[:end], opens[:end], closes[:end])


def day_of(time: np.datetime64) -> date:
    return date.fromisoformat(str(time.astype("datetime64[D]")))


@cache
def _schedule(calendar: str) -> tuple[Venue, Times, Times, Times]:
    import exchange_calendars

    if calendar not in exchange_calendars.get_calendar_names():
        codes = ", ".join(exchange_calendars.get_calendar_names(include_aliases=False))
        raise UsageError(f"There is no calendar called {calendar!r}. The codes are {codes}.")
    listed = exchange_calendar(calendar)
    venue = Venue(market="generic", timezone=str(listed.tz), calendar=calendar)
    sessions = listed.sessions.to_numpy("datetime64[s]")
    return venue, sessions, *hours(sessions, venue)


@dataclass(frozen=True)
class ExchangeView:
    """The data and the settings for one exchange, as they could be seen at one time."""

    name: str
    exchange: Exchange
    clock: ExchangeClock
    market: Market
    settings: WatchlistSettings
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class WatchlistRun:
    """What one run scans: the data, the time and the settings that all its exchanges share."""

    market: Market
    as_of: date | datetime
    replay: bool
    settings: WatchlistSettings
    warnings: tuple[str, ...] = ()

    def view_of(self, name: str) -> ExchangeView:
        exchange = self.settings.exchange(name)
        clock = clock_at(exchange.calendar, self.as_of)
        return ExchangeView(name, exchange, clock, self.market, self.settings, self.warnings)


def watchlist_run(market: Market, as_of: str | None, settings: WatchlistSettings) -> WatchlistRun:
    """Plan a run for a time, or for now. Simulated data replays its last busy morning."""
    if as_of is not None:
        return WatchlistRun(market, read_as_of(as_of), True, settings)
    if not market.simulated:
        return WatchlistRun(market, now(), False, settings)
    panel = market.panel(DAILY, market.symbols)
    closes = panel.field("raw_close")
    movers = np.mean(np.abs(closes[1:-1] / closes[:-2] - 1) >= settings.min_gap, axis=1)
    morning = day_of(panel.times[2:][movers >= min(movers.max(), 0.5)][-1])
    warning = Notice(
        f"The simulated bars end on {day_of(panel.times[-1])}, so this replays {morning}, "
        "their last busy morning. Choose another with ",
        Option("as_of"),
        ", or real prices with ",
        Option("data"),
        ".",
    )
    return WatchlistRun(market, morning, True, settings, (warning,))
