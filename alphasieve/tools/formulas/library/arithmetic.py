"""Functions of one bar of one symbol."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from alphasieve.tools.arrays import Floats
from alphasieve.tools.formulas.function import (
    CONDITION,
    FRACTION,
    NOT_NEGATIVE,
    SIGNED_FRACTION,
    Function,
    Series,
    X,
    Y,
)
from alphasieve.tools.formulas.kernels.cells import compare, connect

_cellwise = partial(Function, over="cells")
_ufunc = partial(_cellwise, ufunc=True)
_A, _B = Series("a", "condition"), Series("b", "condition")
_THEN, _OTHERWISE = Series("x", "any"), Series("y", "any")


def finite(values: Floats) -> Floats:
    """Make infinities undefined, in place."""
    np.copyto(values, np.nan, where=np.isinf(values))
    return values


def _bounded(ufunc: np.ufunc) -> Callable[..., Floats]:
    def compute(*inputs: Floats, out: Floats | None = None) -> Floats:
        # The processor flags each infinity that it makes, which saves looking for one.
        flags = []
        with np.errstate(over="call", divide="call", call=lambda flag, _: flags.append(flag)):
            values: Floats = ufunc(*inputs, out=out)
        return finite(values) if flags else values

    return compute


def _power(x: Floats, y: Floats) -> Floats:
    # IEEE 754 gives 1 for NaN ** 0 and 1 ** NaN.
    return finite(np.where(np.isnan(x) | np.isnan(y), np.nan, x**y))


def _where(condition: Floats, x: Floats, y: Floats) -> Floats:
    return np.where(np.isnan(condition), np.nan, np.where(condition == 1, x, y))


def _round(x: Floats) -> Floats:
    whole = np.trunc(x)
    return np.asarray(whole + np.trunc(2 * (x - whole)))


def _trapezoid(x: Floats, a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    rising = np.where(x >= b, 1.0, (x - a) / (b - a))
    falling = np.where(x <= c, 1.0, (d - x) / (d - c))
    ordered = (a <= b) & (b <= c) & (c <= d)
    return np.where(ordered, np.minimum(rising, falling).clip(0, 1), np.nan)


def _arithmetic(name: str, operator: str, summary: str, ufunc: np.ufunc, **facts: Any) -> Function:
    return _ufunc(name, (X, Y), summary, _bounded(ufunc), operator=operator, **facts)


def _comparison(name: str, operator: str, summary: str, holds: str) -> Function:
    compute = partial(compare, below="<" in holds, equal="=" in holds, above=">" in holds)
    return _cellwise(
        name, (X, Y), summary, compute, operator=operator, result="condition", unit="compared"
    )


def _connective(name: str, summary: str, decisive: float) -> Function:
    compute = partial(connect, decisive=decisive)
    return _cellwise(name, (_A, _B), summary, compute, operator=name, result="condition")


OPERATORS = [
    _arithmetic("add", "+", "Sum.", np.add, unit="same"),
    _arithmetic("sub", "-", "Difference.", np.subtract, unit="same"),
    _arithmetic("mul", "*", "Product.", np.multiply, unit=(1, 1)),
    _arithmetic("div", "/", "Quotient; undefined where `y` is 0.", np.divide, unit=(1, -1)),
    _arithmetic("mod", "%", "Remainder, with the sign of `y`.", np.mod),
    _cellwise("pow", (X, Y), "Power.", _power, operator="**"),
    _ufunc("neg", (X,), "Negation.", np.negative, operator="-", unit="same"),
    _comparison("lt", "<", "Below.", "<"),
    _comparison("le", "<=", "At most.", "<="),
    _comparison("gt", ">", "Above.", ">"),
    _comparison("ge", ">=", "At least.", ">="),
    _comparison("eq", "==", "Equal.", "="),
    _comparison("ne", "!=", "Not equal.", "<>"),
    _connective("and", "Both hold. False if either is false, even if the other is undefined.", 0.0),
    _connective("or", "Either holds. True if either is true, even if the other is undefined.", 1.0),
    _cellwise("not", (_A,), "Does not hold.", lambda a: 1 - a, operator="not", result="condition"),
]

MATHS = [
    _ufunc("abs", (X,), "Absolute value.", np.abs, bounds=NOT_NEGATIVE, unit="same"),
    _ufunc("sign", (X,), "-1, 0 or 1.", np.sign, bounds=SIGNED_FRACTION, unit="ratio"),
    _ufunc("sqrt", (X,), "Square root.", np.sqrt, bounds=NOT_NEGATIVE, unit=(0.5,)),
    _ufunc("log", (X,), "Natural logarithm.", _bounded(np.log)),
    _ufunc("exp", (X,), "e to the power `x`.", _bounded(np.exp), bounds=NOT_NEGATIVE),
    _ufunc(
        "tanh",
        (X,),
        "Hyperbolic tangent: squeezes `x` between -1 and 1.",
        np.tanh,
        bounds=SIGNED_FRACTION,
    ),
    _ufunc("floor", (X,), "Rounded down.", np.floor),
    _ufunc("ceil", (X,), "Rounded up.", np.ceil),
    _cellwise("round", (X,), "The nearest whole number; halves go away from zero.", _round),
    _ufunc(
        "min",
        (X, Y),
        "The smaller of two values. Over a window, use `lowest`.",
        np.minimum,
        unit="same",
    ),
    _ufunc(
        "max",
        (X, Y),
        "The larger of two values. Over a window, use `highest`.",
        np.maximum,
        unit="same",
    ),
    _cellwise(
        "clip", (X, Series("low"), Series("high")), "`x`, kept within bounds.", np.clip, unit="same"
    ),
    _cellwise(
        "where",
        (CONDITION, _THEN, _OTHERWISE),
        "`x` where the condition is true, `y` where it is false.",
        _where,
        unit="same",
    ),
    _cellwise(
        "coalesce",
        (_THEN, _OTHERWISE),
        "`x`, or `y` where `x` is undefined.",
        lambda x, y: np.where(np.isnan(x), y, x),
        unit="same",
    ),
    _cellwise(
        "is_defined",
        (X,),
        "Whether `x` has a value.",
        lambda x: 1.0 - np.isnan(x),
        result="condition",
        unit="ratio",
    ),
]

MEMBERSHIPS = [
    _cellwise(
        "triangular",
        (X, *map(Series, "abc")),
        "Rises from 0 at `a` to 1 at `b`, and falls to 0 at `c`. Needs `a <= b <= c`.",
        lambda x, a, b, c: _trapezoid(x, a, b, b, c),
        bounds=FRACTION,
        unit="compared",
    ),
    _cellwise(
        "trapezoid",
        (X, *map(Series, "abcd")),
        "Rises from 0 at `a` to 1 at `b`, stays there until `c`, and falls to 0 at `d`.",
        _trapezoid,
        bounds=FRACTION,
        unit="compared",
    ),
    _cellwise(
        "gaussian",
        (X, Series("centre"), Series("width")),
        "A bell that is 1 at `centre`, with standard deviation `width`.",
        lambda x, centre, width: np.exp(-0.5 * finite((x - centre) / width) ** 2),
        bounds=FRACTION,
        unit="compared",
    ),
]
