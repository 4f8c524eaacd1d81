"""What is recorded of each added symbol: its profile, where it trades, and whether it is traded."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.venue import VENUES, MarketKind, Venue
from alphasieve.tools.data.exchanges import (
    EXCHANGE_NAMES,
    exchange_in,
    listed_exchange,
    named_exchange,
)
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.data.reading.companies import DESCRIPTIONS, SIZES
from alphasieve.tools.data.venues import prevailing
from alphasieve.tools.text import closest, did_you_mean

_Facts = tuple[str, dict[str, Any]]
"""A symbol, and the parts of its profile that are given."""


@dataclass(frozen=True)
class Listing:
    """What a user states about the symbols that are being added."""

    reference: bool | None = None
    """None leaves known symbols as they are, and makes new ones tradable."""
    exchange: str | None = None
    market: MarketKind | None = None

    @property
    def doubts(self) -> list[str]:
        name = (self.exchange or "").strip().upper()
        if not name or named_exchange(name):
            return []
        return [
            f"No calendar is known for the exchange {name}, so its sessions are a guess."
            f"{did_you_mean(closest(name, EXCHANGE_NAMES))} Any code of exchange-calendars works, "
            "such as XLON."
        ]


def profiles_in(table: DataTable) -> Iterator[_Facts]:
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


def listed(
    market: Market, inferred: Mapping[str, Venue], described: Sequence[_Facts], stated: Listing
) -> Market:
    """Record the profile and the venue of each added symbol. `inferred` has those with bars."""
    added = {*inferred, *(symbol for symbol, _ in described)}
    exchange = (stated.exchange or "").strip().upper()
    profiles = dict(market.profiles)
    # A table's own exchange column is more particular than the option, so it comes last.
    facts: list[_Facts] = [(symbol, {"exchange": exchange}) for symbol in added if exchange]
    facts += described
    venues = {**{symbol: market.own_venue(symbol) for symbol in market.markets}, **inferred}
    for symbol, known in facts:
        before = profiles.get(symbol, Profile())
        groups = before.groups | known.get("groups", {})
        profiles[symbol] = before.model_copy(update=known | {"groups": groups})
        if exchange and known.get("exchange") == exchange:
            venues[symbol] = _on_exchange(symbol, named_exchange(exchange) or VENUES["generic"])
        elif venue := listed_exchange(known.get("exchange")):
            venues[symbol] = _on_exchange(symbol, venue)
    for symbol in added:
        if stated.market and (symbol not in venues or venues[symbol].market != stated.market):
            venues[symbol] = VENUES[stated.market]
    references = market.references
    if stated.reference is not None:
        references = references.union(inferred) if stated.reference else references - set(inferred)
    venues = dict(sorted(venues.items()))
    return replace(
        market,
        references=references,
        profiles=dict(sorted(profiles.items())),
        markets={symbol: venue.market for symbol, venue in venues.items()},
        venues={s: venue for s, venue in venues.items() if venue != VENUES[venue.market]},
    )


def _on_exchange(symbol: str, venue: Venue) -> Venue:
    """One name can cover several calendars, as Euronext does, and a symbol's ending tells which."""
    own = exchange_in(symbol)
    return own if own and own.market == venue.market else venue


def with_venue(market: Market, stated_for: Collection[str]) -> Market:
    """Give a market the venue of most of its symbols. The user has placed those in `stated_for`."""
    kind = prevailing(market.markets[symbol] for symbol in market.symbols or market.references)
    was_stated = any(market.markets.get(symbol) == kind for symbol in stated_for)
    inferred = not was_stated and (market.inferred or kind != market.venue.market)
    market = replace(market, venue=VENUES[kind], inferred=inferred)
    # Seals are stored as instants. Daily bars need no exchange's clock to be split into days, and
    # with another clock a stored seal would fall on another day.
    if market.timeframes and market.timeframes[0].is_intraday:
        return replace(market, venue=market.main_venue)
    return market
