"""The last bar of a source, which may have been saved before it was complete."""

from datetime import datetime

import numpy as np

from alphasieve.schemas.timeframe import DAILY, MONTHLY, Timeframe
from alphasieve.schemas.venue import VENUES, Venue
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.periods import latest_closing_times, latest_ends, odd_day
from alphasieve.tools.data.resampling import period_ends
from alphasieve.tools.data.sessions import (
    ONE_DAY,
    last_session_before,
    last_weekday,
    session_of,
    utc_time,
    weekdays_of,
)
from alphasieve.tools.text import listing

_PAUSE = np.timedelta64(1, "h")  # before a day ends, as for an auction or the futures' daily break
_ENOUGH_BARS = 4  # to show how a source dates them


def without_forming(
    bars: Bars, venues: dict[str, Venue], saved_at: datetime
) -> tuple[Bars, list[str]]:
    """Leave out the bars at the end that were still forming, and say which they were."""
    keep = np.ones(len(bars.times), np.bool_)
    newest, doubtful = bars.times[bars.starts[1:] - 1].max(), []
    open_then: dict[tuple[np.datetime64, Venue, int | None], bool] = {}
    for symbol in bars.symbols:
        rows, venue = bars.rows_of(symbol), venues[symbol]
        times = bars.times[rows]
        if times[-1] < newest - _reach(bars.timeframe):
            continue
        day = odd_day(times, bars.timeframe, venue)
        if len(times) >= _ENOUGH_BARS and _is_live_row(times, bars.timeframe, venue, day):
            keep[rows.stop - 1], times = False, times[:-1]
        last = rows.start + len(times) - 1
        if (key := (times[-1], venue, day)) not in open_then:
            open_then[key] = _was_open(times[-1:], bars.timeframe, venue, day, saved_at)
        if open_then[key] and venue == VENUES["generic"] and not bars.timeframe.is_intraday:
            doubtful.append(bars.place_of(last))
        elif open_then[key]:
            keep[last] = False
    notes = []
    if dropped := [bars.place_of(int(row)) for row in np.flatnonzero(~keep)]:
        notes.append(
            f"bars that were still forming when the data was saved are left out: "
            f"{listing(dropped, 3)}. Save the data again after they have closed."
        )
    if doubtful:
        notes.append(
            f"the last bar may still have been forming, for {listing(doubtful, 3)}. It is kept, "
            "since the exchange and its closing time are not known."
        )
    return bars.where(keep), notes


def forming_notes(market: Market, panel: Panel) -> list[str]:
    """Say so if a panel's last bar is built from finer bars that stop before it ends."""
    fine_enough = [bars for bars in market.stored if bars.timeframe.builds(panel.timeframe)]
    own = [bars for bars in fine_enough if not set(bars.symbols).isdisjoint(panel.symbols)]
    if own[-1].timeframe == panel.timeframe or panel.venue == VENUES["generic"]:
        return []
    bars = own[-1].of(panel.symbols)
    known = latest_closing_times(bars.times.max(keepdims=True), bars.timeframe, panel.venue)[0]
    may_pause = panel.timeframe >= DAILY or panel.venue.market == "futures"
    if panel.closes_at[-1] <= known + may_pause * _PAUSE:
        return []
    return [
        f"The last {panel.timeframe} bar is still forming, since the {bars.timeframe} bars stop "
        "before it ends. What is decided on it may change by its close."
    ]


def _reach(timeframe: Timeframe) -> np.timedelta64:
    """How far a symbol's last bar may be behind the newest, if the symbol still trades."""
    return np.timedelta64(timeframe.seconds, "s") + ONE_DAY


def _was_open(
    last: Times, timeframe: Timeframe, venue: Venue, day: int | None, saved_at: datetime
) -> bool:
    moment = utc_time(saved_at)
    if abs(moment - last[0]) > _reach(timeframe) + ONE_DAY:
        return False  # which saves building a calendar
    begun = moment if timeframe.is_intraday else np.datetime64(session_of(saved_at, venue))
    # A week or a month may be dated by its last day, which had not come yet.
    has_begun = timeframe > DAILY or last[0] <= begun
    return bool(has_begun and moment < latest_closing_times(last, timeframe, venue, day)[0])


def _is_live_row(times: Times, timeframe: Timeframe, venue: Venue, day: int | None) -> bool:
    """Whether the last row has the time of the download, as Yahoo's has, and not that of a bar."""
    if timeframe.is_intraday:
        seconds = times[-_ENOUGH_BARS:].view(np.int64) % 60
        return timeframe.seconds >= 60 and bool(seconds[-1]) and not seconds[:-1].any()
    if timeframe == DAILY:
        return False
    ends = latest_ends(times[-2:], timeframe, venue, day)
    if ends[0] == ends[1]:
        return True
    if day is not None or venue.calendar is None:
        return False
    earlier = times[-_ENOUGH_BARS:-1]
    if timeframe == MONTHLY:
        dated_last = (period_ends(earlier, timeframe) - earlier <= 4 * ONE_DAY).all()
    else:
        dated_last = np.median(weekdays_of(earlier)) == last_weekday(venue)
    return bool(dated_last and times[-1] < last_session_before(ends[1:], venue)[0])
