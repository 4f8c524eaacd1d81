"""Tables of any kind, added to a market."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import TIMEZONE, Notice, Remedy
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.schemas.venue import VENUES, Venue
from alphasieve.tools.data.arrow import header_of, symbols_of
from alphasieve.tools.data.bars import PRICES, RAW_PRICES, Bars
from alphasieve.tools.data.cleaning import bars_from, joined, without_conflicts, without_repeats
from alphasieve.tools.data.filings import add_dated_field, dated_fields_from, visibility
from alphasieve.tools.data.forming import without_forming
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.news import News
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.data.resampling import resample
from alphasieve.tools.data.venues import inferred_venue
from alphasieve.tools.datasets.listing import Listing, listed, profiles_in, with_venue
from alphasieve.tools.datasets.storage import news_of
from alphasieve.tools.text import counted, listing

_KEPT_WARNINGS = 40
_BAR_COLUMNS = {*PRICES, *RAW_PRICES, "volume", "adj_close"}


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
    stated, tables = stated or Listing(), _without_needless_closes(market, tables)
    warnings = [(table.source, warning) for table in tables for warning in table.warnings]
    read: list[tuple[DataTable, Bars]] = []
    venues: dict[str, Venue] = {}
    headers = dict(market.headers)
    for table in tables:
        if table.kind == "bars" and table.timeframe:
            bars, faults = bars_from(table, table.timeframe, _is_level(table, market, stated))
            warnings += [(table.source, fault) for fault in faults]
            read.append((table, bars))
            headers |= {c.name: header_of(c) for c in table.rows.schema if header_of(c) != c.name}
            for symbol in (symbol for symbol in bars.symbols if symbol not in venues):
                is_known = symbol in market.markets
                venue = market.own_venue(symbol) if is_known else None
                venues[symbol] = venue or inferred_venue(bars, symbol, table.venue_hint)
    profiles = [row for table in tables if table.kind == "profiles" for row in profiles_in(table)]
    placed = listed(replace(market, headers=headers), venues, profiles, stated)
    venues = {symbol: placed.own_venue(symbol) for symbol in venues}
    parts: dict[Timeframe, list[tuple[str, Bars]]] = {}
    for table, whole in _with_ticks_joined(read, venues):
        bars, faults = without_forming(whole, venues, table.saved_at or now())
        warnings += [(table.source, f"{table.source}: {fault}") for fault in faults]
        if bars.symbols:
            parts.setdefault(bars.timeframe, []).append((table.source, bars))
    change = Change(_warned(placed, _once_each(warnings)), tuple(stated.doubts))
    for named in parts.values():
        change = _with_bars(change, named)
    change = _with_reports(change, [table for table in tables if table.kind == "dated"])
    grown = _with_news(_with_closes_only(change.market, tables), tables)
    stated_for = [*venues, *dict(profiles)] if stated.market or stated.exchange else []
    demoted = sorted(grown.references & set(market.symbols))
    notes = [f"No longer traded, but read as references: {listing(demoted)}."] if demoted else []
    return Change(with_venue(grown, stated_for), (*change.notes, *notes), change.rows_replaced)


def _is_level(table: DataTable, market: Market, stated: Listing) -> bool:
    """Whether a table's closes are only read, and never traded, so that they may be negative."""
    if not table.has_closes_only or stated.reference is False:
        return False
    return stated.reference or table.is_level or market.references.issuperset(_symbols(table))


def _with_ticks_joined(
    read: Sequence[tuple[DataTable, Bars]], venues: dict[str, Venue]
) -> Iterator[tuple[DataTable, Bars]]:
    """Ticks become bars only here, since one bar's ticks may be in several files."""
    yield from (pair for pair in read if not pair[0].ticks_for)
    ticks = [(table, bars) for table, bars in read if table.ticks_for]
    if not ticks:
        return
    seconds, _ = joined([bars for _, bars in ticks])
    table = max((table for table, _ in ticks), key=lambda table: table.saved_at or now())
    for venue in dict.fromkeys(venues[symbol] for symbol in seconds.symbols):
        own = seconds.of(symbol for symbol in seconds.symbols if venues[symbol] == venue)
        bars = resample(own, table.ticks_for or own.timeframe, venue)
        if not bars.symbols:
            raise DataError(
                f"{table.source} has no tick in the regular hours of {venue.calendar}.",
                Remedy("Check ", TIMEZONE, ", or build bars that are shorter than a day."),
            )
        yield table, bars


def _with_news(market: Market, tables: Sequence[DataTable]) -> Market:
    news = [news_of(table.rows) for table in tables if table.kind == "news"]
    return replace(market, news=News.joined([market.news, *news])) if news else market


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


def _with_closes_only(market: Market, tables: Sequence[DataTable]) -> Market:
    """Mark the symbols that came with closes alone, and have not been given a full bar since.

    One that reaches zero is a reference, since no position can be sized at such a price.
    """
    symbols = market.closes_only.union(*(_symbols(t) for t in tables if t.has_closes_only))
    levels: set[str] = set()
    for bars in market.stored if symbols else ():
        symbols -= set(bars.where(bars.columns["high"] != bars.columns["low"]).symbols)
        levels.update(bars.where(bars.columns["open"] <= 0).symbols)
    warnings = []
    if untraded := sorted(levels - market.references):
        warnings.append(
            f"Not prices: the values of {listing(untraded, 5)} reach zero or less, so formulas can "
            "read them as references, but nothing trades them."
        )
    closes_only = symbols.intersection(market.all_symbols)
    market = replace(market, closes_only=closes_only, references=market.references | levels)
    return _warned(market, warnings)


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
    fresh = without_repeats(new, old[0]) if old else new
    bars, overlap = joined([*old, fresh] if fresh.symbols else old, figures)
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
    new = [pair for table in tables for pair in dated_fields_from(table)]
    for name, reports in [*displaced, *new]:
        fields, said = add_dated_field(fields, name, reports, taken)
        notes += said
    notes += visibility(new)
    return Change(replace(market, reports=fields), tuple(notes), change.rows_replaced)
