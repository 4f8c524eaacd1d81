"""Tables of any kind, added to a market."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Notice
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.schemas.venue import EXCHANGE_MARKETS, VENUES, MarketKind
from alphasieve.tools.data.arrow import header_of, symbols_of
from alphasieve.tools.data.bars import PRICES, RAW_PRICES, Bars
from alphasieve.tools.data.cleaning import bars_from, joined, without_conflicts
from alphasieve.tools.data.filings import add_dated_field, dated_fields_from
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.news import News
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.data.reading.companies import DESCRIPTIONS, SIZES
from alphasieve.tools.data.venues import market_of, prevailing
from alphasieve.tools.datasets.storage import news_of
from alphasieve.tools.text import counted, listing

_KEPT_WARNINGS = 40
_BAR_COLUMNS = {*PRICES, *RAW_PRICES, "volume", "adj_close"}
_Facts = tuple[str, dict[str, Any]]
"""A symbol, and the parts of its profile that are given."""


@dataclass(frozen=True)
class Listing:
    """What a user states about the symbols that are being added."""

    reference: bool | None = None
    """None leaves known symbols as they are, and makes new ones tradable."""
    exchange: str | None = None
    market: MarketKind | None = None


@dataclass(frozen=True)
class Change:
    market: Market
    notes: tuple[str, ...] = ()
    """About this change alone. What stays true of the data is in the market's warnings."""
    rows_replaced: int = 0


def empty_market(name: str) -> Market:
    return Market(name, VENUES["generic"], (), inferred=True)


def add_tables(
    market: Market, tables: Sequence[DataTable], stated: Listing | None = None
) -> Change:
    """Add tables to a market. Where they overlap what it has, the new values win."""
    tables = _without_needless_closes(market, tables)
    warnings = [(table.source, warning) for table in tables for warning in table.warnings]
    parts: dict[Timeframe, list[tuple[str, Bars]]] = {}
    guessed: dict[str, MarketKind] = {}
    headers = dict(market.headers)
    for table in tables:
        if table.kind == "bars" and table.timeframe:
            bars, faults = bars_from(table, table.timeframe)
            warnings += [(table.source, fault) for fault in faults]
            parts.setdefault(table.timeframe, []).append((table.source, bars))
            headers |= {c.name: header_of(c) for c in table.rows.schema if header_of(c) != c.name}
            for symbol in bars.symbols:
                placed = market.markets.get(symbol) or guessed.get(symbol)
                guessed[symbol] = placed or market_of(bars, symbol, table.market_hint)
    change = Change(_warned(replace(market, headers=headers), _once_each(warnings)))
    for named in parts.values():
        change = _with_bars(change, named)
    change = _with_reports(change, [table for table in tables if table.kind == "dated"])
    news = [news_of(table.rows) for table in tables if table.kind == "news"]
    grown = replace(change.market, news=News.joined([market.news, *news]) if news else market.news)
    grown = replace(grown, closes_only=_closes_only(grown, tables))
    profiles = [row for table in tables if table.kind == "profiles" for row in _profiles_in(table)]
    listed = _listed(grown, guessed, profiles, stated or Listing())
    demoted = sorted(listed.references & set(market.symbols))
    notes = [f"No longer traded, but read as references: {listing(demoted)}."] if demoted else []
    return Change(listed, (*change.notes, *notes), change.rows_replaced)


def _without_needless_closes(market: Market, tables: Sequence[DataTable]) -> list[DataTable]:
    """Closes alone never replace full bars. Beside other figures, they become a dated field."""
    if not any(table.has_closes_only for table in tables):
        return list(tables)
    full = set(market.all_symbols) - market.closes_only
    full.update(*(_symbols(t) for t in tables if t.kind == "bars" and not t.has_closes_only))
    kept = []
    for table in tables:
        if table.has_closes_only and (known := sorted(full.intersection(_symbols(table)))):
            if table.as_dated is None:
                raise DataError(
                    f"{table.source} has closes alone, and the data has full bars of "
                    f"{listing(known, 5)}. Give it an open, a high and a low, or keep it in a "
                    "dataset of its own."
                )
            table = table.as_dated()
        kept.append(table)
    return kept


def _closes_only(market: Market, tables: Sequence[DataTable]) -> frozenset[str]:
    """The symbols that came with closes alone, and have not been given a full bar since."""
    symbols = market.closes_only.union(*(_symbols(t) for t in tables if t.has_closes_only))
    for bars in market.stored if symbols else ():
        symbols -= set(bars.where(bars.columns["high"] != bars.columns["low"]).symbols)
    return symbols.intersection(market.all_symbols)


def _symbols(table: DataTable) -> tuple[str, ...]:
    return symbols_of(table.rows["symbol"])[0]


def _warned(market: Market, warnings: Iterable[str]) -> Market:
    new = tuple(warnings)
    if set(new) <= set(market.warnings):
        return market
    # Years of daily refreshes must not bury what is new.
    old = market.warnings[-_KEPT_WARNINGS:]
    return replace(market, warnings=tuple(dict.fromkeys([*old, *new])))


def _once_each(warnings: Sequence[tuple[str, str]]) -> list[str]:
    """A warning that many files share is given for the first of them."""
    alike: dict[str, list[str]] = {}
    for source, warning in warnings:
        alike.setdefault(warning.replace(source, ""), []).append(warning)
    return [
        Notice(first, f" The same goes for {counted(len(rest), 'more file')}.") if rest else first
        for first, *rest in map(dict.fromkeys, alike.values())
    ]


def _with_bars(change: Change, named: Sequence[tuple[str, Bars]]) -> Change:
    parts, warnings = without_conflicts(named)
    new, between_files = joined(parts)
    warnings += between_files.notes(f"Between the {new.timeframe} files")
    stored = {bars.timeframe: bars for bars in change.market.stored}
    notes = list(change.notes)
    old = [stored[new.timeframe]] if new.timeframe in stored else []
    # Full bars replace closes alone, but not the figures that came with those closes.
    has_closes = not change.market.closes_only.isdisjoint(new.symbols)
    figures = {name for part in old if has_closes for name in part.columns} - _BAR_COLUMNS
    bars, overlap = joined([*old, new], figures)
    if overlap.disagreeing:
        notes.append(
            f"{counted(overlap.disagreeing, 'overlapping bar')} with values that disagree with the "
            f"stored ones, such as {overlap.example}. The new values replace the old."
        )
    stored[new.timeframe] = bars
    market = replace(change.market, stored=tuple(stored[key] for key in sorted(stored)))
    replaced = change.rows_replaced + overlap.disagreeing
    return Change(_warned(market, warnings), tuple(notes), replaced)


def _with_reports(change: Change, tables: Sequence[DataTable]) -> Change:
    market = change.market
    taken = _BAR_COLUMNS | {name for bars in market.stored for name in bars.columns}
    fields = {name: reports for name, reports in market.reports.items() if name not in taken}
    displaced = [(name, reports) for name, reports in market.reports.items() if name in taken]
    notes = list(change.notes)
    for name, reports in [*displaced, *(pair for t in tables for pair in dated_fields_from(t))]:
        fields, said = add_dated_field(fields, name, reports, taken)
        notes += said
    return Change(replace(market, reports=fields), tuple(notes), change.rows_replaced)


def _profiles_in(table: DataTable) -> Iterator[_Facts]:
    for row in table.rows.to_pylist():
        given = {
            name: value
            for name, value in row.items()
            if name != "symbol" and value and (isinstance(value, str) or math.isfinite(value))
        }
        facts = {name: given.pop(name) for name in (*DESCRIPTIONS, *SIZES) if name in given}
        facts["groups"] = given
        if "exchange" in facts:
            facts["exchange"] = str(facts["exchange"]).upper()
        yield row["symbol"], facts


def _listed(
    market: Market, guessed: dict[str, MarketKind], described: Sequence[_Facts], stated: Listing
) -> Market:
    """Record the profile and the market of each added symbol, and from those the venue."""
    added = {*guessed, *(symbol for symbol, _ in described)}
    exchange = (stated.exchange or "").strip().upper()
    profiles = dict(market.profiles)
    # A table's own exchange column is more particular than the option, so it comes last.
    facts: list[_Facts] = [(symbol, {"exchange": exchange}) for symbol in added if exchange]
    facts += described
    for symbol, known in facts:
        before = profiles.get(symbol, Profile())
        groups = before.groups | known.get("groups", {})
        profiles[symbol] = before.model_copy(update=known | {"groups": groups})
    markets = {**market.markets, **guessed}
    for symbol, known in facts:
        listed_on = str(known.get("exchange"))
        if listed_on in EXCHANGE_MARKETS or listed_on == exchange:
            markets[symbol] = EXCHANGE_MARKETS.get(listed_on, "generic")
    if stated.market:
        markets |= dict.fromkeys(added, stated.market)
    references = market.references
    if stated.reference is not None:
        references = references.union(guessed) if stated.reference else references - set(guessed)
    market = replace(market, references=references, profiles=dict(sorted(profiles.items())))
    kind = prevailing(markets[symbol] for symbol in market.symbols or references)
    was_stated = (stated.market or exchange) and any(markets.get(s) == kind for s in added)
    return replace(
        market,
        venue=VENUES[kind],
        markets=dict(sorted(markets.items())),
        inferred=not was_stated and (market.inferred or kind != market.venue.market),
    )
