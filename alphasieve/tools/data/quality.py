"""What looks wrong with a market's data. Nothing here changes it."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, compress

import numpy as np

from alphasieve.schemas.remedies import AVAILABLE_AT, TIMEZONE, Notice
from alphasieve.schemas.timeframe import DAILY, MONTHLY, WEEKLY
from alphasieve.schemas.venue import VENUES, WEEKDAY_MARKETS, Venue
from alphasieve.tools.arrays import Bools, Ints, Times
from alphasieve.tools.data.bars import PRICES, Bars
from alphasieve.tools.data.fundamentals import EXPIRY_DAYS
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.resampling import latest_closing_times, period_starts
from alphasieve.tools.data.sessions import ONE_DAY, local_times, scheduled_sessions, sessions_of
from alphasieve.tools.data.survivorship import FEWEST_SYMBOLS, SURVIVORS_FLATTER, attrition_of
from alphasieve.tools.text import counted, listing

_STALE_DAYS, _STALE_INTRADAY_BARS = 5, 30
_SPLIT_WITHIN = 0.04
_LONG_HOLE_SECONDS = 3_600
_MISMATCH = 0.1  # of a slower bar's usual move; a closing auction differs by less
_LEAST_COMPARED = 5
_FUTURES_HOLIDAY = 3  # sessions; futures trade on many exchanges, each with its own holidays
_HOLIDAY = 4 * ONE_DAY


def quality_warnings(market: Market) -> list[str]:
    """Warn of faults that could distort a result. These are quick to find, unlike `gaps`."""
    found = []
    for bars in market.stored:
        found += [*_inconsistent(bars), *_negative(bars), *_stale(bars), *_splits(bars, market)]
    for finer, slower in combinations(market.stored, 2):
        if shared := sorted(set(finer.symbols) & set(slower.symbols)):
            pair = finer.of(shared), slower.of(shared)
            found += [*_mismatched(*pair, market.venue), *_ended_early(*pair)]
    return [
        *found,
        *_closes_only(market),
        *_survivorship(market),
        *_other_markets(market),
        *_publication_dates(market),
        *_unmatched_symbols(market),
    ]


def gaps(market: Market) -> list[str]:
    """Warn of bars that a symbol's calendar expects between its first bar and its last."""
    found: list[str] = []
    for bars in market.stored:
        kinds = {s: market.markets.get(s, market.venue.market) for s in bars.symbols}
        for kind in sorted(set(kinds.values())):
            found += _gaps(bars.of(s for s in kinds if kinds[s] == kind), VENUES[kind])
    return found


def _inconsistent(bars: Bars) -> Iterator[str]:
    opens, highs, lows, closes = (bars.columns[name] for name in PRICES)
    inverted = highs < lows
    outside = (opens > highs) | (opens < lows) | (closes > highs) | (closes < lows)
    faults = {
        "a high below the low": inverted,
        "an open or close outside the high and low": outside & ~inverted,
    }
    if "volume" in bars.columns:
        faults["a negative volume"] = bars.columns["volume"] < 0
    for fault, marked in faults.items():
        if marked.any():
            yield (
                f"Inconsistent OHLCV: {counted(int(marked.sum()), 'bar')} with {fault}, "
                f"kept as written. The first is {bars.place_of(int(marked.argmax()))}."
            )


def _negative(bars: Bars) -> Iterator[str]:
    if (marked := bars.columns["close"] < 0).any():
        yield (
            f"Negative prices: {counted(int(marked.sum()), 'bar')} with a close below zero, the "
            f"first being {bars.place_of(int(marked.argmax()))}. A position is valued at that "
            "close, but a return that is measured from it has the wrong sign."
        )


def _closes_only(market: Market) -> Iterator[str]:
    if traded := sorted(market.closes_only - market.references):
        yield (
            f"Closes alone: there is no open, high or low for {listing(traded, 5)}, so orders fill "
            "at the next close. In formulas, open, high and low repeat the close, and say nothing "
            "about the range of a bar."
        )


def _stale(bars: Bars) -> Iterator[str]:
    closes = bars.columns["close"]
    repeats = np.flatnonzero(_within_symbols(closes[1:] == closes[:-1], bars))
    firsts = np.flatnonzero(np.diff(repeats, prepend=-2) > 1)
    lengths = np.diff(firsts, append=len(repeats)) + 1
    least = _STALE_INTRADAY_BARS if bars.timeframe.is_intraday else _STALE_DAYS
    if count := int((lengths >= least).sum()):
        yield (
            f"Stale prices: {counted(count, 'run')} of {least} or more {bars.timeframe} bars with "
            f"the same close. The longest, of {lengths.max()}, starts with "
            f"{bars.place_of(int(repeats[firsts[lengths.argmax()]]))}."
        )


def _splits(bars: Bars, market: Market) -> Iterator[str]:
    adjusted = bars.adjusted().columns if "adj_close" in bars.columns else bars.columns
    jumps = adjusted["close"][:-1] / adjusted["open"][1:]
    is_large = (jumps > 1.45) | ((jumps > 0) & (jumps < 1 / 1.45))
    rows = np.flatnonzero(_within_symbols(is_large, bars))
    sizes = np.maximum(jumps[rows], 1 / jumps[rows])
    near = np.minimum(np.abs(sizes / np.round(sizes) - 1), 2 * np.abs(sizes / 1.5 - 1))
    likely = [
        f"{bars.place_of(row + 1)} ({jumps[row]:.3g} for 1)"
        for row in rows[(near < _SPLIT_WITHIN) | (sizes > 4)].tolist()
        if (symbol := bars.owner_of(row)) not in market.references
        and market.markets.get(symbol) != "futures"
    ]
    if likely:
        yield (
            f"{counted(len(likely), 'likely unadjusted split')} in the {bars.timeframe} bars: "
            f"{listing(likely, 3)}. A backtest takes such a jump for a real move: use adjusted "
            "prices, or add an adj_close column."
        )


def _mismatched(finer: Bars, slower: Bars, venue: Venue) -> Iterator[str]:
    """Symbols whose bars of two timeframes have different prices when they close together."""
    both = finer.adjusted(), slower.adjusted()
    ends = [latest_closing_times(bars.times, bars.timeframe, venue) for bars in both]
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
            f"The {finer.timeframe} and the {slower.timeframe} bars of {listing(found, 5)} "
            "close at different prices. They are adjusted differently, or end at different "
            f'times, so timeframe("{slower.timeframe}", x) can mislead or show the future. '
            "Check ",
            TIMEZONE,
            f" and adj_close, or leave out the {slower.timeframe} bars to have them resampled.",
        )


def _ended_early(finer: Bars, slower: Bars) -> Iterator[str]:
    """Warn of symbols whose slower bars stop while their finer bars go on."""
    last_fine, last_slow = (bars.times[bars.starts[1:] - 1] for bars in (finer, slower))
    behind = last_fine - last_slow > np.timedelta64(2 * slower.timeframe.seconds, "s") + _HOLIDAY
    if behind.any():
        yield (
            f"The {slower.timeframe} bars of {listing(list(compress(slower.symbols, behind)), 5)} "
            f'end before the {finer.timeframe} bars do, so timeframe("{slower.timeframe}", x) '
            f"repeats its last value from there. Add the later {slower.timeframe} bars."
        )


def _survivorship(market: Market) -> Iterator[str]:
    if len(market.symbols) >= FEWEST_SYMBOLS and market.venue.market not in WEEKDAY_MARKETS:
        attrition = attrition_of(market)
        if attrition.is_too_low and attrition.years > len(market.symbols) / 12:
            yield f"Survivorship: {attrition}. {SURVIVORS_FLATTER}"


def _other_markets(market: Market) -> Iterator[str]:
    own = market.venue.market
    counts = Counter(market.markets.get(symbol, own) for symbol in market.symbols)
    others = [f"{kind} ({counted(n, 'symbol')})" for kind, n in counts.items() if kind != own]
    if others:
        yield (
            f"Several markets: backtests use the sessions of {own}, also for {listing(others)}. "
            "Each symbol pays its own market's costs."
        )


def _publication_dates(market: Market) -> Iterator[str]:
    assumed: dict[tuple[str, str], list[str]] = {}
    early = []
    for name, reports in market.reports.items():
        undated = np.isnat(reports.available)
        if undated.any() and reports.frequency != "daily":
            waits = np.unique((reports.known(market.venue) - reports.periods)[undated] // ONE_DAY)
            rule = (
                f"{' or '.join(map(str, waits))} days after their period ends, a conservative "
                f"filing deadline, and expire {EXPIRY_DAYS[reports.frequency]} days later"
            )
            assumed.setdefault((reports.frequency, rule), []).append(name)
        if (reports.available < reports.periods).any():
            early.append(name)
    for (frequency, rule), names in assumed.items():
        yield Notice(
            f"The {frequency} figures of {listing(names, 8)} have no date of publication. "
            f"They count as known {rule}. If a column has the true dates, name it with ",
            AVAILABLE_AT,
            ".",
        )
    if early:
        yield Notice(
            f"Some figures of {listing(early, 8)} are dated before their period ends. Unless "
            "they are forecasts, that shows the future: check the column given to ",
            AVAILABLE_AT,
            ".",
        )


def _unmatched_symbols(market: Market) -> Iterator[str]:
    """Warn of a table that shares no symbol with the bars, since nothing would ever read it."""
    tables = {name: reports.symbols for name, reports in market.reports.items()}
    tables["the news"] = tuple(dict.fromkeys(market.news.symbols))
    priced = set(market.all_symbols)
    unmatched = [name for name, symbols in tables.items() if symbols and priced.isdisjoint(symbols)]
    if priced and unmatched:
        yield (
            f"No symbol in {listing(unmatched, 8)} ({listing(tables[unmatched[0]], 3)}) has bars "
            f"({listing(market.all_symbols, 3)}). Spell the symbols alike in all tables."
        )


def _gaps(bars: Bars, venue: Venue) -> Iterator[str]:
    intraday = bars.timeframe.is_intraday
    days = sessions_of(bars.times, venue) if intraday else bars.times
    steps = np.diff(days.view(np.int64))
    moved = np.flatnonzero(_within_symbols(steps > 86_400, bars))
    expected = _expected(days, bars, venue)
    before, after = (period_starts(days[moved + n], max(bars.timeframe, DAILY)) for n in (0, 1))
    missing = np.searchsorted(expected, after) - np.searchsorted(expected, before, "right")
    if venue.market == "futures" and bars.timeframe <= DAILY:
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
    if venue.market == "generic":
        # With no calendar, the days of the week that the data has are the best guide.
        weekdays = np.bincount(days.view(np.int64) // 86_400 % 7, minlength=7)
        usual = weekdays > weekdays.max() / 2
        sessions = sessions[usual[sessions.view(np.int64) // 86_400 % 7]]
    return np.unique(period_starts(sessions, max(bars.timeframe, DAILY)))


def _holes(bars: Bars, same_session: Bools, venue: Venue) -> Ints:
    """The bars that a long silence follows. A break at the same time on most days is no hole."""
    long = np.diff(bars.times.view(np.int64)) >= bars.timeframe.seconds + _LONG_HOLE_SECONDS
    rows = np.flatnonzero(_within_symbols(long & same_session, bars))
    clock = local_times(bars.times[rows], venue).view(np.int64) % 86_400
    _, which, counts = np.unique(clock, return_inverse=True, return_counts=True)
    session_count = np.count_nonzero(~same_session) + 1
    return rows[counts[which] <= max(session_count / 3, 1)]


def _within_symbols(steps: Bools, bars: Bars) -> Bools:
    """Clear the marks on those steps between rows that go from one symbol to the next."""
    steps[bars.starts[1:-1] - 1] = False
    return steps
