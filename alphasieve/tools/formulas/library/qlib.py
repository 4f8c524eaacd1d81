"""Qlib's names: its operators, and Alpha158, its standard set of factors.

The parser replaces each name by its definition, so no term ever holds one.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from alphasieve.tools.formulas.function import (
    MAX_SORTED_WINDOW,
    Argument,
    Fixed,
    Function,
    Quoted,
    Series,
    X,
    Y,
)


@dataclass(frozen=True)
class _Window(Fixed):
    def objection(self, function: str, value: float) -> str | None:
        if value < 0 and function == "Ref":
            return (
                f"Ref by {value:.12g} would read the future. Only a label may: give the model a "
                "`label` with a `horizon`, and use 1 or more here."
            )
        if value == 0:
            return (
                f"`n` of {function} is 0, which in Qlib reaches back to wherever a query happens "
                "to start. Give a number of bars."
            )
        if 0 < value < 1 and self.whole:
            return (
                f"`n` of {function} is {value:.12g}. Give a number of bars, or write "
                f"EMA(x, {value:.12g}) for Qlib's exponential mean."
            )
        return super().objection(function, value)


_N, _N2, _SORTED = _Window("n"), _Window("n", least=2), _Window("n", most=MAX_SORTED_WINDOW)
_A, _B = Series("a", "condition"), Series("b", "condition")
_SYMBOL = Quoted("symbol", "SH000300")

_DEFINITIONS: dict[str, tuple[tuple[Argument, ...], str]] = {
    "Ref": ((X, _N), "lag(x, n)"),
    "Delta": ((X, _N), "change(x, n)"),
    "Sum": ((X, _N), "sum(x, n)"),
    "Mean": ((X, _N), "sma(x, n)"),
    # Qlib averages the weighted values, where a weighted mean would add them up.
    "WMA": ((X, _N2), "wma(x, n) / n"),
    "EMA": ((X, _Window("n", least=0, whole=False)), "ewm(x, where(n < 1, n, 2 / (n + 1)))"),
    "Std": ((X, _N2), "std(x, n)"),
    "Var": ((X, _N2), "var(x, n)"),
    "Skew": ((X, _Window("n", least=3)), "skew(x, n)"),
    "Kurt": ((X, _Window("n", least=4)), "kurt(x, n)"),
    "Mad": ((X, _SORTED), "mad(x, n)"),
    "Max": ((X, _N), "highest(x, n)"),
    "Min": ((X, _N), "lowest(x, n)"),
    "IdxMax": ((X, _SORTED), "argmax(x, n)"),
    "IdxMin": ((X, _SORTED), "argmin(x, n)"),
    "Med": ((X, _SORTED), "median(x, n)"),
    "Quantile": ((X, _SORTED, Fixed("q", least=0, most=1, whole=False)), "quantile(x, n, q)"),
    "Rank": ((X, _SORTED), "ts_rank(x, n)"),
    "Count": ((X, _N), "count(is_defined(x), n)"),
    "Slope": ((X, _N2), "slope(x, n)"),
    "Rsquare": ((X, _N2), "rsquare(x, n)"),
    "Resi": ((X, _N2), "residual(x, n)"),
    "Corr": ((X, Y, _N2), "corr(x, y, n)"),
    "Cov": ((X, Y, _N2), "cov(x, y, n)"),
    "Abs": ((X,), "abs(x)"),
    "Sign": ((X,), "sign(x)"),
    "Log": ((X,), "log(x)"),
    "Greater": ((X, Y), "max(x, y)"),
    "Less": ((X, Y), "min(x, y)"),
    "If": ((Series("condition"), X, Y), "where(condition != 0, x, y)"),
    "And": ((_A, _B), "a and b"),
    "Or": ((_A, _B), "a or b"),
    "Not": ((_A,), "not a"),
    "Power": ((X, Y), "x ** y"),
    "Add": ((X, Y), "x + y"),
    "Sub": ((X, Y), "x - y"),
    "Mul": ((X, Y), "x * y"),
    "Div": ((X, Y), "x / y"),
    "Gt": ((X, Y), "x > y"),
    "Ge": ((X, Y), "x >= y"),
    "Lt": ((X, Y), "x < y"),
    "Le": ((X, Y), "x <= y"),
    "Eq": ((X, Y), "x == y"),
    "Ne": ((X, Y), "x != y"),
    "Mask": ((X, _SYMBOL), "symbol(symbol, x)"),
    "ChangeInstrument": ((_SYMBOL, X), "symbol(symbol, x)"),
}

OPERATORS = [
    Function(
        name, arguments, "", definition=text, over="source" if _SYMBOL in arguments else "cells"
    )
    for name, (arguments, text) in _DEFINITIONS.items()
]

UNSUPPORTED = {
    "TResample": 'For slower bars, write timeframe("1w", x).',
    "P": "A dated field gives its latest known report by its plain name.",
    "PRef": "For an earlier report of a dated field, write lag_reports(field, n).",
    "Feature": "Write the field as `$close`.",
}


SET = "Alpha158"
"""The name that stands for all of `FACTORS`, which are in Qlib's order."""

_WINDOWS = (5, 10, 20, 30, 60)
_TINY = "1e-12"  # part of the definitions: it makes 0 / 0 zero, where we would say undefined

_CANDLE_PARTS = {
    "KMID": "close - open",
    "KUP": "high - max(open, close)",
    "KLOW": "min(open, close) - low",
    "KSFT": "2 * close - high - low",
}
_RISES, _FALLS = (f"sma(close {sign} lag(close, 1), {{n}})" for sign in "><")
_TRADED_MOVE = "abs(returns(close, 1)) * volume"


def _candles() -> dict[str, str]:
    factors = {"KMID": "", "KLEN": "(high - low) / open"}
    for name, part in _CANDLE_PARTS.items():
        factors |= {name: f"({part}) / open", f"{name}2": f"({part}) / (high - low + {_TINY})"}
    return factors


def _shares_of_movement(prefix: str, field: str) -> dict[str, str]:
    step = f"change({field}, 1)"
    up, down = f"sum(max({step}, 0), {{n}})", f"sum(max(-{step}, 0), {{n}})"
    parts = {"SUMP": up, "SUMN": down, "SUMD": f"({up} - {down})"}
    whole = f"(sum(abs({step}), {{n}}) + {_TINY})"
    return {prefix + name: f"{part} / {whole}" for name, part in parts.items()}


_ROLLING = {
    "ROC": "lag(close, {n}) / close",
    "MA": "sma(close, {n}) / close",
    "STD": "std(close, {n}) / close",
    "BETA": "slope(close, {n}) / close",
    "RSQR": "rsquare(close, {n})",
    "RESI": "residual(close, {n}) / close",
    "MAX": "highest(high, {n}) / close",
    "MIN": "lowest(low, {n}) / close",
    "QTLU": "quantile(close, {n}, 0.8) / close",
    "QTLD": "quantile(close, {n}, 0.2) / close",
    "RANK": "ts_rank(close, {n})",
    "RSV": f"(close - lowest(low, {{n}})) / (highest(high, {{n}}) - lowest(low, {{n}}) + {_TINY})",
    "IMAX": "argmax(high, {n}) / {n}",
    "IMIN": "argmin(low, {n}) / {n}",
    "IMXD": "(argmax(high, {n}) - argmin(low, {n})) / {n}",
    "CORR": "corr(close, log(volume + 1), {n})",
    "CORD": "corr(close / lag(close, 1), log(volume / lag(volume, 1) + 1), {n})",
    "CNTP": _RISES,
    "CNTN": _FALLS,
    "CNTD": f"{_RISES} - {_FALLS}",
    **_shares_of_movement("", "close"),
    "VMA": f"sma(volume, {{n}}) / (volume + {_TINY})",
    "VSTD": f"std(volume, {{n}}) / (volume + {_TINY})",
    "WVMA": f"std({_TRADED_MOVE}, {{n}}) / (sma({_TRADED_MOVE}, {{n}}) + {_TINY})",
    **_shares_of_movement("V", "volume"),
}

FACTORS: Mapping[str, str] = {
    **_candles(),
    **{f"{field.upper()}0": f"{field} / close" for field in ("open", "high", "low", "vwap")},
    **{f"{name}{n}": text.format(n=n) for name, text in _ROLLING.items() for n in _WINDOWS},
}

MISLEADING = frozenset(
    f"{name}{n}" for name in ("MA", "STD", "MAX", "MIN", "ROC", "VMA", "VSTD") for n in _WINDOWS
)
"""Names that traders use for something else: `close > MA20` does not mean a price over a ratio."""


def factors_named(text: str, fields: Collection[str]) -> dict[str, str]:
    """If the text is the set's name, a formula for each factor by its name; otherwise nothing.

    Most data, Qlib's own too, has no `vwap`, and so goes without the one factor that needs it.
    """
    if text.strip().casefold() != SET.casefold():
        return {}
    return {name: f"{SET}:{name}" for name in FACTORS if name != "VWAP0" or "vwap" in fields}
