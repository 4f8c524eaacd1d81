"""Which of a dataset's symbols are an exchange's stocks."""

from itertools import compress

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.text import counted, listing
from alphasieve.tools.watchlist.outlook import Outlook

_REMEDY = "State it with `alphasieve data add --exchange`, or in a table of profiles."


def stocks_of(outlook: Outlook) -> tuple[list[str], list[str]]:
    """The symbols, and a warning for whatever was assumed."""
    market, name, exchange = outlook.market, outlook.name, outlook.exchange
    gauges = {s for e in outlook.settings.exchanges.values() for s in (*e.proxy, *e.volatility)}
    begun = _begun(outlook)
    listings = {
        symbol: profile.exchange if (profile := market.profiles.get(symbol)) else None
        for symbol in market.symbols
        if symbol in begun and symbol not in gauges and not symbol.startswith("^")
    }
    names = {name, *(alias.upper() for alias in exchange.aliases)}
    listed = [symbol for symbol, listed_on in listings.items() if listed_on in names]
    unstated = [symbol for symbol, listed_on in listings.items() if listed_on is None]
    by_suffix = [s for s in unstated if exchange.suffix and s.upper().endswith(exchange.suffix)]
    by_market = [s for s in unstated if market.markets.get(s) == (exchange.market or name)]
    if by_suffix:
        taken = f"{counted(len(by_suffix), 'symbol')} ending in {exchange.suffix}"
        return sorted(listed + by_suffix), [f"Assumed to be on {name}: {taken}."]
    if listed:
        left_out = f"Not scanned, as their exchange is not stated: {listing(by_market, 5)}."
        return listed, [f"{left_out} {_REMEDY}"] if by_market else []
    if by_market:
        taken = f"{counted(len(by_market), 'symbol')} of the {exchange.market} market"
        return by_market, [f"Assumed to be on {name}: {taken} with no exchange. {_REMEDY}"]
    if not listings:
        raise DataError(
            f"{market.name} has no stock with daily or intraday bars before "
            f"{outlook.moment.day}. Choose a later --as-of, or add earlier bars."
        )
    stated = sorted({listed_on for listed_on in listings.values() if listed_on})
    has = f"Its exchanges are {listing(stated, 10)}." if stated else "It states no exchange."
    raise DataError(f"{market.name} has no stock that is known to be on {name}. {has} {_REMEDY}")


def _begun(outlook: Outlook) -> set[str]:
    """The symbols that had a finished day. Later ones must not show, even in a count."""
    moment = outlook.moment
    return {
        symbol
        for bars in outlook.market.stored
        if bars.timeframe <= DAILY
        for symbol in compress(
            bars.symbols,
            bars.times[bars.starts[:-1]]
            < (moment.closes[-2] if bars.timeframe.is_intraday else moment.first_open_day),
        )
    }
