"""Where the times of a market's bars are a guess, or do not fit its calendar."""

from collections.abc import Iterator
from itertools import combinations, compress

import numpy as np

from alphasieve.schemas.remedies import TIMEZONE, Command, Notice, ReadingOption
from alphasieve.schemas.timeframe import DAILY, WEEKLY
from alphasieve.schemas.venue import VENUES, WEEKDAY_MARKETS, Venue
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.periods import latest_closing_times, odd_day
from alphasieve.tools.data.sessions import (
    FRIDAY,
    ONE_DAY,
    SUNDAY,
    first_weekday,
    in_regular_hours,
    last_weekday,
    weekdays_of,
)
from alphasieve.tools.text import counted, listing

_MISMATCH = 0.1  # of a slower bar's usual move; a closing auction differs by less
_LEAST_COMPARED = 5
_HOLIDAY = 4 * ONE_DAY
_SAMPLED_BARS = 2_000
_LEAST_REGULAR = 0.75  # of the bars; auctions before and after the session are the rest
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_EXCHANGE = ReadingOption("exchange")


def clock_faults(market: Market) -> list[str]:
    found: list[str] = []
    for stored in market.stored:
        for venue, bars in market.by_venue(stored).items():
            if bars.timeframe.is_intraday:
                found += [*_unknown_hours(bars, venue), *_outside_hours(bars, venue)]
            elif bars.timeframe == DAILY:
                found += _sundays(bars, venue)
            else:
                found += _odd_periods(bars, venue)
    for finer, slower in combinations(market.stored, 2):
        if shared := sorted(set(finer.symbols) & set(slower.symbols)):
            pair = finer.of(shared), slower.of(shared)
            found += [*_mismatched(*pair, market), *_ended_early(*pair)]
    return found


def _unknown_hours(bars: Bars, venue: Venue) -> Iterator[str]:
    if venue == VENUES["generic"]:
        yield Notice(
            f"Guessed clock: the exchange of {listing(bars.symbols, 5)} is not known, so days end "
            "at midnight UTC, and longer bars are counted from then. Name the exchange with ",
            _EXCHANGE,
            ", or the market with ",
            Command("data add PATH --name NAME --market MARKET"),
            ".",
        )


def _outside_hours(bars: Bars, venue: Venue) -> Iterator[str]:
    # In North America, early and late trading can fill most of a file.
    if venue.calendar is None or venue.market in ("us", "canada"):
        return
    times = bars.times[:: len(bars.times) // _SAMPLED_BARS + 1]
    ends = times + np.timedelta64(bars.timeframe.seconds - 1, "s")
    share = (in_regular_hours(times, venue) | in_regular_hours(ends, venue)).mean()
    if share < _LEAST_REGULAR:
        yield Notice(
            f"Guessed clock: {1 - share:.0%} of the {bars.timeframe} bars of "
            f"{listing(bars.symbols, 5)} are outside the hours of {venue.calendar}, and daily bars "
            "are built without those. Check ",
            TIMEZONE,
            " and ",
            _EXCHANGE,
            ".",
        )


def _sundays(bars: Bars, venue: Venue) -> Iterator[str]:
    weekdays = weekdays_of(bars.times)
    counts = np.bincount(weekdays, minlength=7)
    if not counts[SUNDAY] or first_weekday(venue) == SUNDAY:
        return
    if venue.market in WEEKDAY_MARKETS:
        yield (
            f"Weekend stubs: {counted(int(counts[SUNDAY]), 'daily bar')} on a Sunday, the first "
            f"being {bars.place_of(int(np.argmax(weekdays == SUNDAY)))}. Such a bar holds only "
            "the first hours of the week. It counts as a day, and opens the next weekly bar."
        )
    elif counts[SUNDAY] > max(1, 3 * counts[FRIDAY]):
        yield Notice(
            f"Guessed clock: {listing(bars.symbols, 5)} has bars on Sundays and hardly any on "
            "Fridays, but its weeks are taken to start on Monday. If the dates are a day early, "
            "correct them. If it trades on Sundays, name its exchange with ",
            _EXCHANGE,
            ".",
        )


def _odd_periods(bars: Bars, venue: Venue) -> Iterator[str]:
    odd: dict[int, list[str]] = {}
    on_last_day = []
    for symbol in bars.symbols:
        dates = bars.times[bars.rows_of(symbol)]
        if (day := odd_day(dates, bars.timeframe, venue)) is not None:
            odd.setdefault(day, []).append(symbol)
        elif bars.timeframe == WEEKLY and (weekdays_of(dates) == last_weekday(venue)).all():
            on_last_day.append(symbol)
    for day, symbols in odd.items():
        when = f"a {_DAYS[day]}" if bars.timeframe == WEEKLY else f"day {day + 1} of the month"
        yield (
            f"Odd periods: the {bars.timeframe} bars of {listing(symbols, 5)} are dated on {when}. "
            "Each is taken to start on its date, so other bars see it only when the next is due."
        )
    if on_last_day:
        yield Notice(
            f"Guessed clock: the weekly bars of {listing(on_last_day, 5)} are taken to end on "
            f"their {_DAYS[last_weekday(venue)]}. If they start on it, they are seen a week early: "
            "give ",
            ReadingOption("stamped", "open"),
            ".",
        )


def _mismatched(finer: Bars, slower: Bars, market: Market) -> Iterator[str]:
    """Symbols whose bars of two timeframes have different prices when they close together."""
    both = finer.adjusted(), slower.adjusted()
    ends = [_closing_times(bars, market) for bars in both]
    found = []
    for symbol in finer.symbols:
        rows = [bars.rows_of(symbol) for bars in both]
        fine, slow = (bars.columns["close"][own] for bars, own in zip(both, rows, strict=True))
        _, in_fine, in_slow = np.intersect1d(
            ends[0][rows[0]], ends[1][rows[1]], return_indices=True
        )
        if len(in_slow) >= _LEAST_COMPARED:
            apart = np.median(np.abs(fine[in_fine] / slow[in_slow] - 1))
            if apart > _MISMATCH * np.median(np.abs(slow[1:] / slow[:-1] - 1)):
                found.append(symbol)
    if found:
        yield Notice(
            f"Timeframes disagree: the {finer.timeframe} and the {slower.timeframe} bars of "
            f"{listing(found, 5)} close at different prices. They are adjusted differently, or "
            f'end at different times, so timeframe("{slower.timeframe}", x) can mislead or show '
            "the future. Check ",
            TIMEZONE,
            f" and adj_close, or leave out the {slower.timeframe} bars to have them resampled.",
        )


def _closing_times(bars: Bars, market: Market) -> Times:
    clocks: dict[tuple[Venue, int | None], list[slice]] = {}
    for symbol in bars.symbols:
        rows, venue = bars.rows_of(symbol), market.venue_of(symbol)
        day = odd_day(bars.times[rows], bars.timeframe, venue)
        clocks.setdefault((venue, day), []).append(rows)
    ends = np.empty_like(bars.times)
    for clock, slices in clocks.items():
        own = np.concatenate([np.arange(rows.start, rows.stop) for rows in slices])
        ends[own] = latest_closing_times(bars.times[own], bars.timeframe, *clock)
    return ends


def _ended_early(finer: Bars, slower: Bars) -> Iterator[str]:
    """Warn of symbols whose slower bars stop while their finer bars go on."""
    last_fine, last_slow = (bars.times[bars.starts[1:] - 1] for bars in (finer, slower))
    behind = last_fine - last_slow > np.timedelta64(2 * slower.timeframe.seconds, "s") + _HOLIDAY
    if behind.any():
        yield (
            f"Timeframes disagree: the {slower.timeframe} bars of "
            f"{listing(list(compress(slower.symbols, behind)), 5)} "
            f'end before the {finer.timeframe} bars do, so timeframe("{slower.timeframe}", x) '
            f"repeats its last value from there. Add the later {slower.timeframe} bars."
        )
