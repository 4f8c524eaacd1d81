"""What looks wrong with a market's data. Nothing here changes it.

Each warning starts with a heading and a colon, by which it is named when it is not given in full.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import compress

import numpy as np

from alphasieve.schemas.remedies import AVAILABLE_AT, Notice, ReadingOption
from alphasieve.schemas.venue import WEEKDAY_MARKETS
from alphasieve.tools.data.clock_faults import clock_faults
from alphasieve.tools.data.fundamentals import EXPIRY_DAYS
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.price_faults import price_faults
from alphasieve.tools.data.sessions import ONE_DAY
from alphasieve.tools.data.survivorship import FEWEST_SYMBOLS, SURVIVORS_FLATTER, attrition_of
from alphasieve.tools.text import counted, listing


def quality_warnings(market: Market) -> list[str]:
    """Warn of faults that could distort a result. These are quick to find, unlike `gaps`."""
    futures = {symbol for symbol, kind in market.markets.items() if kind == "futures"}
    never_split = futures | market.references
    return [
        *(fault for bars in market.stored for fault in price_faults(bars, never_split)),
        *clock_faults(market),
        *_closes_only(market),
        *_survivorship(market),
        *_without_membership(market),
        *_other_markets(market),
        *_publication_dates(market),
        *_unmatched_symbols(market),
    ]


def _closes_only(market: Market) -> Iterator[str]:
    if traded := sorted(market.closes_only - market.references):
        yield (
            f"Closes alone: there is no open, high or low for {listing(traded, 5)}, so orders fill "
            "at the next close. In formulas, open, high and low repeat the close, and say nothing "
            "about the range of a bar."
        )


def _survivorship(market: Market) -> Iterator[str]:
    if len(market.symbols) >= FEWEST_SYMBOLS and market.venue.market not in WEEKDAY_MARKETS:
        attrition = attrition_of(market)
        if attrition.is_too_low and attrition.years > len(market.symbols) / 12:
            yield f"Survivorship: {attrition}. {SURVIVORS_FLATTER}"


def _without_membership(market: Market) -> Iterator[str]:
    """An index that lies in a folder beside its members would be traded as one of them."""
    for bars in (bars for bars in market.stored if "in_universe" in bars.columns):
        marked = np.logical_or.reduceat(~np.isnan(bars.columns["in_universe"]), bars.starts[:-1])
        if unmarked := sorted(set(compress(bars.symbols, ~marked)) - market.references):
            yield Notice(
                f"Always a member: in_universe has no value for {listing(unmarked, 5)}, so "
                "strategies may trade that on every bar. If it is an index, add its file with ",
                ReadingOption("reference"),
                ".",
            )


def _other_markets(market: Market) -> Iterator[str]:
    counts = Counter(market.venue_of(symbol) for symbol in market.symbols)
    if len(counts) > 1:
        names = [
            f"{(venue.market == 'generic' and venue.calendar) or venue.market} "
            f"({counted(count, 'symbol')})"
            for venue, count in counts.most_common()
        ]
        main = market.main_venue
        yield (
            f"Several markets: the symbols trade in {listing(names)}. Each has its own market's "
            f"bars and costs, but the times of day in formulas and the dates of rebalancing are "
            f"those of {main.timezone}. Currencies are not converted."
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
            f"Assumed dates: the {frequency} figures of {listing(names, 8)} have no date of "
            f"publication. They count as known {rule}. If a column has the true dates, name it "
            "with ",
            AVAILABLE_AT,
            ".",
        )
    if early:
        yield Notice(
            f"Early dates: some figures of {listing(early, 8)} are dated before their period ends. "
            "Unless they are forecasts, that shows the future: check the column given to ",
            AVAILABLE_AT,
            ".",
        )


def _unmatched_symbols(market: Market) -> Iterator[str]:
    """Warn of a table that shares no symbol with the bars, since nothing would ever read it."""
    tables = {name: r.symbols for name, r in market.reports.items() if not r.is_market_wide}
    tables["the news"] = tuple(dict.fromkeys(market.news.symbols))
    priced = set(market.all_symbols)
    unmatched = [name for name, symbols in tables.items() if symbols and priced.isdisjoint(symbols)]
    if priced and unmatched:
        yield (
            f"Unused figures: no symbol in {listing(unmatched, 8)} "
            f"({listing(tables[unmatched[0]], 3)}) has bars "
            f"({listing(market.all_symbols, 3)}). Spell the symbols alike in all tables."
        )
