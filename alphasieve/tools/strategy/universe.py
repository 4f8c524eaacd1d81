"""Which symbols a strategy trades and at what timeframe, checked against the data."""

from collections.abc import Iterator, Mapping

from alphasieve.schemas.fields import closest
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import symbols_in
from alphasieve.tools.formulas.terms import Call, Term, Text
from alphasieve.tools.strategy.faults import Fault, KeyPath, did_you_mean, shown
from alphasieve.tools.text import listing


def universe_of(config: StrategyConfig, market: Market) -> tuple[tuple[str, ...], Timeframe]:
    """By default, the finest timeframe that all the named symbols have, and all that have it."""
    if config.timeframe:
        timeframe = Timeframe.parse(config.timeframe)
    else:
        named = set(config.symbols or ()) & set(market.symbols)
        shared = (t for t in market.timeframes if named.issubset(market.symbols_at(t)))
        timeframe = next(shared, market.timeframes[-1])
    return tuple(sorted(config.symbols or market.symbols_at(timeframe))), timeframe


def universe_faults(
    config: StrategyConfig, market: Market, terms: Mapping[KeyPath, Term]
) -> Iterator[Fault]:
    if not market.symbols:
        message = f"{market.name} has nothing to trade. Add bars to it without --reference."
        yield Fault("untradable_symbol", message)
        return
    traded, timeframe = universe_of(config, market)
    available = set(market.symbols_at(timeframe))
    if not available:
        yield _unavailable(timeframe, market.symbols, market, ("timeframe",))
    for at, symbol in enumerate(config.symbols or ()):
        if symbol in market.references:
            message = (
                f"{symbol} is a reference series, which cannot be traded. Read it with "
                f'symbol("{symbol}", close), and trade {listing(market.symbols)}.'
            )
            yield Fault("untradable_symbol", message, ("symbols", at), name=symbol)
        elif symbol not in market.symbols:
            yield _unknown(symbol, market.symbols, market, ("symbols", at))
        elif available and symbol not in available:
            yield _unavailable(timeframe, (symbol,), market, ("symbols", at))
    readable = market.all_symbols
    for path, term in terms.items():
        for symbol in sorted(symbols_in(term).difference(readable)):
            yield _unknown(symbol, readable, market, path)
        for read in sorted(map(Timeframe.parse, set(_own_timeframes(term)))):
            if lacking := set(traded).intersection(available).difference(market.symbols_at(read)):
                yield _unavailable(read, tuple(sorted(lacking)), market, path)


def _own_timeframes(term: Term) -> Iterator[str]:
    """Those that are read of the traded symbols, and not of one that `symbol()` names."""
    if isinstance(term, Call) and term.function != "symbol":
        if term.function == "timeframe" and isinstance(term.arguments[0], Text):
            yield term.arguments[0].value
        for argument in term.arguments:
            yield from _own_timeframes(argument)


def _unknown(symbol: str, known: tuple[str, ...], market: Market, path: KeyPath) -> Fault:
    suggestions = closest(symbol, known)
    message = f"{market.name} has no symbol {shown(symbol)}. It has {listing(known)}."
    advice = did_you_mean(suggestions) or " Choose among those, or pass other data with --data."
    return Fault("unknown_symbol", message + advice, path, name=symbol, suggestions=suggestions)


def _unavailable(
    timeframe: Timeframe, symbols: tuple[str, ...], market: Market, path: KeyPath
) -> Fault:
    stored = tuple(str(b.timeframe) for b in market.stored if set(symbols) & set(b.symbols))
    message = (
        f"{market.name} cannot give {timeframe} bars for {listing(symbols)}: it has "
        f"{', '.join(stored)} bars. Use a timeframe that those add up to, or add finer data."
    )
    return Fault("unavailable_timeframe", message, path, name=str(timeframe), suggestions=stored)
