"""Which symbols a strategy trades and at what timeframe, checked against the data."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import symbols_in
from alphasieve.tools.formulas.inspection import quoted_in
from alphasieve.tools.formulas.membership import IS_MEMBER, for_members
from alphasieve.tools.formulas.terms import Call, Term, Text
from alphasieve.tools.strategy.compiled import ENDINGS, CompiledStrategy
from alphasieve.tools.strategy.faults import Fault, KeyPath, shown
from alphasieve.tools.text import closest, did_you_mean, listing

DATA_FAULTS = {"untradable_symbol", "unknown_symbol", "unavailable_timeframe"}
"""The kinds of fault that other data could remove."""


def universe_of(config: StrategyConfig, market: Market) -> tuple[tuple[str, ...], Timeframe]:
    """Return the traded symbols and their timeframe.

    The default timeframe is the finest that all the named symbols have. The default symbols are
    all that have bars of that timeframe.
    """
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
        message = f"{market.name} has nothing to trade. Add bars that are not a reference series."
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
        for symbol in sorted(quoted_in(term, "is_symbol").difference(traded)):
            if symbol not in readable:
                yield _unknown(symbol, market.symbols, market, path)
            else:
                message = (
                    f'is_symbol("{symbol}") is never true, because the strategy does not trade '
                    f"{symbol}. It trades {listing(traded)}."
                )
                yield Fault("untradable_symbol", message, path, name=symbol)
        for read in sorted(map(Timeframe.parse, set(_own_timeframes(term)))):
            if lacking := set(traded).intersection(available).difference(market.symbols_at(read)):
                yield _unavailable(read, tuple(sorted(lacking)), market, path)


def _own_timeframes(term: Term) -> Iterator[str]:
    """Yield the timeframes that are read of the traded symbols, outside any `symbol()`."""
    if isinstance(term, Call) and term.function != "symbol":
        if term.function == "timeframe" and isinstance(term.arguments[0], Text):
            yield term.arguments[0].value
        for argument in term.arguments:
            yield from _own_timeframes(argument)


def _unknown(symbol: str, known: tuple[str, ...], market: Market, path: KeyPath) -> Fault:
    suggestions = closest(symbol, known)
    message = f"{market.name} has no symbol {shown(symbol)}. It has {listing(known)}."
    advice = did_you_mean(suggestions) or " Choose among those, or use other data."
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


def within_universe(strategy: CompiledStrategy) -> CompiledStrategy:
    """Enter, rank and learn from members only, and close a position when its symbol leaves."""
    rules, has_left = dict(strategy.rules), Call("not", (IS_MEMBER,))
    if chooser := next((key for key in ("rank_by", "weight") if key in rules), None):
        rules[chooser] = for_members(rules[chooser])
    for entry, leave in (("entry", "exit"), ("short_entry", "short_exit")):
        if entry not in rules:
            continue
        rules[entry] = Call("and", (rules[entry], IS_MEMBER))
        if leave in rules:
            rules[leave] = Call("or", (rules[leave], has_left))
        elif rules.keys() & ENDINGS:  # or else it ends with its entry condition
            rules[leave] = has_left
    # A model reads only members' bars anyway. This marks its fingerprint and its stored inputs.
    inputs = (*map(for_members, strategy.model_inputs[:1]), *strategy.model_inputs[1:])
    return replace(strategy, rules=rules, model_inputs=inputs)
