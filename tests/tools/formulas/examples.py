"""A formula for every function of the registry, and short ways to evaluate one."""

import numpy as np
import pandas as pd

from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.formulas import FUNCTIONS, Scope, evaluate_formulas
from alphasieve.tools.formulas.function import Fixed, Quoted
from tests.markets import market_of

FIELDS = {name: name for name in ("open", "high", "low", "close", "volume")}
SCOPE = Scope(FIELDS, groups=["sector"])

_SERIES = {"x": "close", "y": "open", "field": "eps", "centre": "100", "width": "5"}
_SERIES |= {"a": "90", "b": "99", "c": "101", "d": "110", "low": "95", "high": "105"}
_SERIES |= {"group": "sector", "exposure": "open"}
_CONDITIONS = {"condition": "close > open", "a": "close > open", "b": "volume > 50000"}
_FIXED = {"q": 0.3, "k": 3, "d": 2, "fast": 4, "slow": 9, "signal": 3, "step": 0.02, "limit": 0.2}
_FIXED |= {"short": 3, "medium": 5, "long": 9, "n": 7, "alpha": 0.2, "share": 0.1}
_QUOTED = {"timeframe": "1w", "symbol": "AAA", "time": "00:00"}


def example(name):
    function = FUNCTIONS[name]
    parts = [_example_of(argument) for argument in function.arguments]
    if function.operator:
        return " ".join([*parts[:-1], function.operator, parts[-1]])
    return f"{name}({', '.join(parts)})"


def _example_of(argument):
    if isinstance(argument, Quoted):
        return f'"{_QUOTED.get(argument.name, argument.example)}"'
    if isinstance(argument, Fixed):
        return str(_FIXED[argument.name])
    return (_CONDITIONS if argument.type == "condition" else _SERIES)[argument.name]


def frame(formula, market, timeframe=None):
    """Time by symbol."""
    names = {name: name for name in market.fields}
    timeframe = timeframe and Timeframe.parse(timeframe)
    panel, values = evaluate_formulas({"it": formula}, market, names, timeframe)
    return pd.DataFrame(values["it"], pd.DatetimeIndex(panel.times), list(panel.symbols))


def on(formula, **columns):
    """The values of a formula on one symbol's daily columns; prices left out are the close."""
    count = len(next(iter(columns.values())))
    close = columns.get("close", np.ones(count))
    table = pd.DataFrame(dict.fromkeys(("open", "high", "low", "close"), close) | columns)
    table = table.assign(symbol="AAA", time=pd.date_range("1700-01-01", periods=count, unit="s"))
    return frame(formula, market_of(table))["AAA"].to_numpy()
