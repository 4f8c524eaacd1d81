"""The things that a rule can measure: prices, averages, indicators, highs, returns and fields."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from alphasieve.schemas.brief import Amount
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.brief.meaning.context import Context, Parts, UnclearError
from alphasieve.tools.brief.meaning.numbers import Arguments, default_window, window_of
from alphasieve.tools.brief.meaning.wishes import Measure, Number, Span, Symbols

CLOSE = Measure("close", "close")
VOLUME = Measure("volume", "volume", "volume")
PIP = "where(close > 20, 0.01, 0.0001)"  # yen pairs are quoted to two places
_PERIODS = {"1h": "hour", "1d": "day", "1w": "week", "1mo": "month", "quarterly": "quarter"}
_PERCENT_FIELDS = ("roe", "roe_ttm", "roa", "dividend_yield", "revenue_yoy")


@dataclass(frozen=True)
class _Indicator:
    template: str
    defaults: tuple[float, ...]
    """The first is its window."""
    family: str
    """Indicators of one family share their numbers within a brief."""
    scale: Any = "points"
    centre: float | None = None
    zone: tuple[float, float] | None = None
    signal: str | None = None
    mirror: str | None = None
    side: int = 0


def _bands(family: str, defaults: tuple[float, ...], *lines: str) -> dict[str, _Indicator]:
    upper, lower, middle = lines
    return {
        f"{family}_upper": _Indicator(upper, defaults, family, "price", mirror=lower, side=1),
        f"{family}_lower": _Indicator(lower, defaults, family, "price", mirror=upper, side=-1),
        f"{family}_middle": _Indicator(middle, defaults, family, "price"),
    }


_MACD, _STOCHASTIC = "(close, {0}, {1}, {2})", "({0}, {1}, {2})"
_K, _D = f"stoch_k{_STOCHASTIC}", f"stoch_d{_STOCHASTIC}"
_HIGH, _LOW = "lag(highest(high, {0}), 1)", "lag(lowest(low, {0}), 1)"
INDICATORS = {
    "rsi": _Indicator("rsi(close, {0})", (14,), "rsi", centre=50, zone=(30, 70)),
    "macd": _Indicator(f"macd{_MACD}", (12, 26, 9), "macd", centre=0, signal=f"macd_signal{_MACD}"),
    "macd_hist": _Indicator(f"macd_hist{_MACD}", (12, 26, 9), "macd", centre=0),
    "stochastic": _Indicator(_K, (14, 3, 3), "stochastic", centre=50, zone=(20, 80), signal=_D),
    "kd": _Indicator(_K, (9, 3, 3), "stochastic", centre=50, zone=(20, 80), signal=_D),
    "stoch_rsi": _Indicator(
        "stoch_rsi(close, {0}, {1})", (14, 14), "stoch_rsi", centre=50, zone=(20, 80)
    ),
    "williams": _Indicator("willr({0})", (14,), "williams", centre=-50, zone=(-80, -20)),
    "cci": _Indicator("cci({0})", (20,), "cci", centre=0, zone=(-100, 100)),
    "adx": _Indicator("adx({0})", (14,), "adx"),
    "plus_di": _Indicator("plus_di({0})", (14,), "adx", mirror="minus_di({0})"),
    "minus_di": _Indicator("minus_di({0})", (14,), "adx", mirror="plus_di({0})"),
    "mfi": _Indicator("mfi({0})", (14,), "mfi", centre=50, zone=(20, 80)),
    "roc": _Indicator("roc(close, {0})", (10,), "roc", "percent", centre=0),
    "cmo": _Indicator("cmo(close, {0})", (14,), "cmo", centre=0, zone=(-50, 50)),
    "ibs": _Indicator("(close - low) / (high - low)", (), "ibs", "fraction", 0.5, (0.2, 0.8)),
    "zscore": _Indicator("zscore(close, {0})", (20,), "zscore", centre=0, zone=(-2, 2)),
    "bias": _Indicator("close / sma(close, {0}) - 1", (20,), "bias", "fraction", centre=0),
    "percent_b": _Indicator(
        "0.5 + (close - sma(close, {0})) / (bb_upper(close, {0}, {1}) - bb_lower(close, {0}, {1}))",
        (20, 2),
        "bollinger",
        centre=0.5,
        zone=(0, 1),
    ),
    "bandwidth": _Indicator(
        "2 * (bb_upper(close, {0}, {1}) / sma(close, {0}) - 1)", (20, 2), "bollinger", "fraction"
    ),
    "obv": _Indicator("obv()", (), "obv", centre=0),
    "sar": _Indicator("sar({0}, {1})", (0.02, 0.2), "sar", "price"),
    "vwap": _Indicator("vwap({0})", (20,), "vwap", "price"),
    **_bands(
        "bollinger",
        (20, 2),
        "bb_upper(close, {0}, {1})",
        "bb_lower(close, {0}, {1})",
        "sma(close, {0})",
    ),
    **_bands(
        "keltner",
        (20, 2),
        "ema(close, {0}) + {1} * atr({0})",
        "ema(close, {0}) - {1} * atr({0})",
        "ema(close, {0})",
    ),
    **_bands("donchian", (20,), _HIGH, _LOW, f"({_HIGH} + {_LOW}) / 2"),
}
CHANNELS = ("bollinger", "keltner", "donchian")


@dataclass(frozen=True)
class Subject:
    """The left side of a comparison."""

    measure: Measure
    symbols: tuple[str, ...] = ()


def bracketed(formula: Amount) -> str:
    """A formula that can stand as one operand."""
    depth = 0
    for character in str(formula):
        depth += (character == "(") - (character == ")")
        if character == " " and not depth:
            return f"({formula})"
    return str(formula)


def mapped(measure: Measure, change: Callable[[str], str]) -> Measure:
    """A measure, with each of its formulas changed in the same way."""
    return replace(
        measure,
        formula=change(measure.formula),
        mirror=measure.mirror and change(measure.mirror),
        signal=measure.signal and change(measure.signal),
        reached=None,
        of=None,
    )


def column_of(parts: Parts) -> Measure | None:
    if parts.has("VOLUME"):
        return VOLUME
    if edge := parts.sign("EDGE"):
        own, other = ("high", "low")[::edge]
        return Measure(own, own, mirror=other, side=edge)
    if parts.has("OPEN"):
        return Measure("open", "open")
    return CLOSE if parts.has("PRICE", "CLOSE") else None


def _lagged(measure: Measure, parts: Parts, context: Context) -> Measure:
    if ago := parts.first(Span):
        bars = context.bars(ago, "window")
        return mapped(measure, lambda formula: f"lag({formula}, {bars})")
    if parts.meaning("PREVIOUS") == "day" and context.timeframe.is_intraday:
        measure = mapped(measure, lambda formula: context.on(DAILY, formula))
    return mapped(measure, lambda formula: f"lag({formula}, 1)")


def price(parts: Parts, context: Context) -> Measure:
    column = column_of(parts) or CLOSE
    if parts.meaning("PRICE") == "it":
        column = replace(CLOSE, name="it")
    if column is VOLUME:
        context.field_named("volume")
    if column.side and parts.words("EDGE")[0].text.endswith("s"):  # "15% off its highs"
        context.notes.append("Its highs and lows are those of the last 52 weeks.")
        return extreme_of(None, column.side, default_window(1, "year"), context)
    return _lagged(column, parts, context) if parts.has("PREVIOUS", "AGO") else column


def earlier(parts: Parts, context: Context) -> Measure:
    def of(measure: Measure) -> Measure:
        return _lagged(measure, parts, context)

    return replace(of(CLOSE), of=of)


def moving_average(function: str, window: Span, context: Context) -> Measure:
    def of(measure: Measure) -> Measure:
        formula = context.over(
            window, lambda n: f"{function}({measure.formula}, {n})", own_bars=True
        )
        return Measure(formula, function, measure.scale, centre=measure.centre)

    context.average = replace(of(CLOSE), of=of)
    return context.average


def average(parts: Parts, context: Context) -> Measure:
    function, window = parts.meaning("AVERAGE") or "sma", window_of(parts)
    if named := parts.meaning("NAMED_AVERAGE"):
        window = Span(Number(int(named)), "day")
    elif bare := parts.first(Number):
        window = Span(bare, "bar")
    of_volume = function == "volume" or parts.has("VOLUME")
    if window is None and context.average and not of_volume:
        return context.average
    if window is None:
        context.notes.append("An average with no length is taken over 20 bars.")
    earlier_average = context.average
    function = "sma" if function == "volume" else function
    made = moving_average(function, window or default_window(20), context)
    if of_volume and made.of:
        context.field_named("volume")
        context.average = earlier_average
        return made.of(VOLUME)
    return replace(made, of=None) if parts.has("PRICE", "CLOSE") else made


def band(parts: Parts, context: Context) -> Measure:
    return indicator(parts, context)


def previous_price(parts: Parts, context: Context) -> Measure:
    return price(parts, context)


def usual_average(parts: Parts, context: Context) -> Measure:
    return average(parts, context)


def true_range(parts: Parts, context: Context) -> Measure:
    window = window_of(parts) or default_window(14)
    return Measure(context.over(window, "atr({})".format, own_bars=True), "atr", "points")


def bare_average(parts: Parts, context: Context) -> Measure:
    function = context.average.name if context.average else "sma"
    return moving_average(function, parts.one(Span), context)


def bare_window(parts: Parts, context: Context) -> Measure:
    return bare_average(Parts((Span(Number(float(parts.meaning("NUMBER"))), "bar"),)), context)


def indicator(parts: Parts, context: Context) -> Measure:
    name, window = parts.meaning("INDICATOR", "BAND"), parts.first(Span)
    given = listed.numbers if (listed := parts.first(Arguments)) else parts.all(Number)
    given = [window.count] if window else given
    if name == "signal":
        return Measure("", name, "points", of=_signal_line)
    if name in ("upper", "lower", "middle"):
        name = f"{context.band}_{name}"
    if name in CHANNELS:
        context.band = name
        context.arguments[name] = given or context.arguments.get(name, [])
        raise UnclearError("Say which band is meant: the upper, the middle or the lower one.")
    entry = INDICATORS[name]
    if len(given) > len(entry.defaults):
        raise UnclearError(f"It takes {len(entry.defaults)} numbers at most.")
    given = context.arguments[entry.family] = given or context.arguments.get(entry.family, [])
    numbers = [*given, *(Number(x, is_default=True) for x in entry.defaults[len(given) :])]
    if name == "vwap" and not given:
        context.notes.append("VWAP is taken over the last 20 bars.")
    if entry.family in CHANNELS:
        context.band = entry.family

    def filled(template: str) -> str:
        if not numbers or name == "sar":
            return template.format(*(context.written(x, "setting") for x in numbers))
        rest = [context.written(x, "setting") for x in numbers[1:]]
        first = window or Span(numbers[0], "bar")
        return context.over(first, lambda n: template.format(n, *rest), own_bars=True)

    return Measure(
        filled(entry.template), name, entry.scale, entry.mirror and filled(entry.mirror),
        entry.centre, entry.side, signal=entry.signal and filled(entry.signal), zone=entry.zone,
    )  # fmt: skip


def _signal_line(measure: Measure) -> Measure:
    if not measure.signal:
        raise UnclearError("Only MACD and the stochastic have a signal line.")
    return Measure(measure.signal, "signal", "points")


def extreme_of(column: Measure | None, side: int, window: Span, context: Context) -> Measure:
    """The highest or lowest value of the bars before this one."""

    def bound(side: int) -> str:
        own = column.formula if column else ("high", "low")[side < 0]
        function = ("highest", "lowest")[side < 0]
        return f"lag({context.over(window, lambda n: f'{function}({own}, {n})')}, 1)"

    def reached(side: int) -> str:
        if column is None:
            return f"close {'><'[side < 0]} {bound(side)}"
        # "The lowest close of 7 days" counts today among the 7.
        function = ("highest", "lowest")[side < 0]
        record = context.over(window, lambda n: f"{function}({column.formula}, {n})")
        return f"{column.formula} {'><'[side < 0]}= {record}"

    def of(measure: Measure) -> Measure:
        return extreme_of(measure, side, window, context)

    return Measure(
        bound(side), "extreme", column.scale if column else "price", bound(-side), side=side,
        of=None if column else of, reached=(reached(side), reached(-side)),
    )  # fmt: skip


def extreme(parts: Parts, context: Context) -> Measure:
    side, column = parts.sign("MOST") or parts.sign("EDGE"), column_of(parts)
    if parts.has("CLOSE") or (parts.has("MOST") and column is None):
        column = CLOSE
    elif column and column.side == side:
        column = None
    return extreme_of(column, side, parts.one(Span), context)


def past_return(window: Span, context: Context) -> Measure:
    formula = context.over(window, lambda n: f"returns(close, {n})")
    return Measure(formula, "return", "fraction", centre=0)


def performance(parts: Parts, context: Context) -> Measure:
    spans = parts.all(Span)
    if months := [Number(float(word.meaning)) for word in parts.words("NUMBER")]:
        spans = [Span(count, parts.meaning("UNIT") or "month") for count in months]
    if period := parts.meaning("PERIOD"):
        spans = [Span(Number(1), _PERIODS[period])]
    if len(spans) == 1:
        return past_return(spans[0], context)
    whole, skipped = (context.bars(own, "window") for own in spans)
    if isinstance(whole, str) or isinstance(skipped, str) or skipped >= whole:
        if months and spans[0].count.low < spans[1].count.low:
            swept = Span(Number(spans[0].count.low, spans[1].count.low, 1), spans[0].unit)
            return past_return(swept, context)
        raise UnclearError("The part that is skipped must be shorter than the whole.")
    formula = f"returns(lag(close, {skipped}), {whole - skipped})"
    return Measure(formula, "return", "fraction", centre=0)


def volatility(parts: Parts, context: Context) -> Measure:
    window = parts.first(Span) or default_window(60 if context.is_ranked else 20, "day")
    if not parts.first(Span):
        context.notes.append(f"Volatility is measured over {window.count.low:g} days.")
    is_daily = context.timeframe.is_intraday and window.unit in context.days
    a_year = round(
        context.days["year"] * (1 if is_daily or window.unit == "day" else context.bars_a_day)
    )
    formula = context.over(window, lambda n: f"std(returns(close, 1), {n}) * sqrt({a_year})")
    return Measure(formula, parts.meaning("VOLATILITY"), "fraction")


def field(parts: Parts, context: Context) -> Measure:
    name = context.field_named(parts.meaning("FIELD"))
    is_percent = name in _PERCENT_FIELDS or name.endswith("_pct")
    return Measure(name, name, "percent" if is_percent else "points")


def drawdown(parts: Parts, context: Context) -> Measure:
    if (peak := parts.one(Measure)).side < 0:
        raise UnclearError("A drawdown is measured from a high.")
    return Measure(f"1 - close / {peak.formula}", "drawdown", "fraction")


def stretch(parts: Parts, context: Context) -> Measure:
    """ "The distance above the 200-day"."""
    ratio = f"close / {parts.one(Measure).formula}"
    formula = f"1 - {ratio}" if "<" in parts.meaning("SIGN") else f"{ratio} - 1"
    return Measure(formula, "distance", "fraction")


def sharpe(parts: Parts, context: Context) -> Measure:
    ratio = "sma(returns(close, 1), {0}) / std(returns(close, 1), {0})"
    return Measure(context.over(parts.one(Span), ratio.format), "Sharpe ratio", "points")


def beta(parts: Parts, context: Context) -> Measure:
    if not parts.first(Span):
        context.notes.append("Beta is measured over one year, against the mean of the symbols.")
    slope = "beta(returns(close, 1), cs_mean(returns(close, 1)), {})"
    window = parts.first(Span) or default_window(1, "year")
    return Measure(context.over(window, slope.format), "beta", "points")


def slower(parts: Parts, context: Context) -> Measure:
    if (period := parts.meaning("PERIOD")) == "quarterly":
        raise UnclearError("There are no quarterly bars.")
    return mapped(parts.one(Measure), lambda formula: context.on(Timeframe.parse(period), formula))


def multiple(parts: Parts, context: Context) -> Measure:
    times, measure = context.written(parts.first(Number) or Number(2), "level"), parts.one(Measure)

    def scaled(own: Measure) -> Measure:
        return mapped(own, lambda formula: f"{times} * {bracketed(formula)}")

    derive = measure.of
    return replace(scaled(measure), of=derive and (lambda own: scaled(derive(own))))


def symbols(parts: Parts, context: Context) -> Symbols:
    return Symbols(parts.words("SYMBOL")[0].symbols)


def subject(parts: Parts, context: Context) -> Subject:
    named = parts.first(Symbols)
    return Subject(parts.first(Measure) or CLOSE, named.names if named else ())


RULES = (
    price, earlier, average, band, previous_price, usual_average,
    true_range, bare_average, bare_window, indicator, extreme, performance,
    volatility, field, drawdown, stretch, sharpe, beta, slower, multiple, symbols, subject,
)  # fmt: skip
