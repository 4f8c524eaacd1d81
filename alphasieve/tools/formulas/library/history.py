"""Earlier bars and reports, and the bars of other timeframes and symbols."""

import numpy as np

from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Floats
from alphasieve.tools.formulas.function import (
    CONDITION,
    NOT_NEGATIVE,
    Fixed,
    Function,
    N,
    Quoted,
    Series,
    X,
    Y,
    full_changes,
)
from alphasieve.tools.formulas.kernels.cells import compare
from alphasieve.tools.formulas.kernels.recursive import hold

_ANY = Series("x", "any")
_AGO = Fixed("n", least=0)


def lag(x: Floats, n: int) -> Floats:
    out = np.empty(x.shape)
    out[:n] = np.nan
    out[n:] = x[: max(len(x) - n, 0)]
    return out


def _crosses_above(x: Floats, y: Floats) -> Floats:
    above = compare(x, y, below=False, equal=False, above=True)
    above[1:] *= 1 - above[:-1]
    above[0] = np.nan
    return above


def _value_when(condition: Floats, x: Floats) -> Floats:
    # An undefined `x` is held like any other value, so it travels as infinity.
    held = hold(np.where(condition == 1, np.where(np.isnan(x), np.inf, x), np.nan))
    return np.where(np.isinf(held), np.nan, held)


def _bars_since(condition: Floats) -> Floats:
    rows = np.arange(len(condition), dtype=np.float64)[:, None]
    return rows - hold(np.where(condition == 1, rows, np.nan))


LAGS = [
    Function(
        "lag", (_ANY, _AGO), "`x` as it was `n` bars ago.", lag, warm_up=full_changes, within=0
    ),
    Function(
        "lag_reports",
        (Series("field", "field"), _AGO),
        "A dated field `n` reports before its latest known one: 4 is a year ago, if quarterly.",
        over="source",
        unit="same",
    ),
    Function("change", (X, N), "`x - lag(x, n)`.", definition="x - lag(x, n)"),
    Function("returns", (X, N), "`x / lag(x, n) - 1`.", definition="x / lag(x, n) - 1"),
    Function("log_returns", (X, N), "`log(x / lag(x, n))`.", definition="log(x / lag(x, n))"),
    Function(
        "crosses_above",
        (X, Y),
        "`x` is above `y`, and was not on the bar before.",
        _crosses_above,
        warm_up=lambda: 1,
        result="condition",
        unit="compared",
    ),
    Function(
        "crosses_below",
        (X, Y),
        "`x` is below `y`, and was not on the bar before.",
        definition="crosses_above(y, x)",
        result="condition",
    ),
    Function(
        "bars_since",
        (CONDITION,),
        "Bars since the condition last held: 0 if it holds now, undefined until it first does.",
        _bars_since,
        bounds=NOT_NEGATIVE,
        waits_for_event=True,
    ),
    Function(
        "value_when",
        (CONDITION, _ANY),
        "`x` as it was when the condition last held.",
        _value_when,
        unit="same",
        waits_for_event=True,
    ),
    Function(
        "count",
        (CONDITION, N),
        "On how many of the last `n` bars the condition held.",
        definition="sum(condition, n)",
        bounds=NOT_NEGATIVE,
    ),
]

SOURCES = [
    Function(
        "timeframe",
        (Quoted("timeframe", "1h", lambda text: str(Timeframe.parse(text))), _ANY),
        '`x` on bars of another length, such as "1h" or "1d", as of the last one that has closed.',
        over="source",
        within=1,
    ),
    Function(
        "symbol",
        (Quoted("symbol", "SPY"), _ANY),
        "`x` on the bars of one named symbol, as of the last one that has closed.",
        over="source",
        within=1,
    ),
    Function(
        "is_symbol",
        (Quoted("symbol", "SPY"),),
        'This is the named symbol. `where(is_symbol("KO"), 1, -1)` tells the legs of a pair apart.',
        over="source",
        result="condition",
    ),
]
