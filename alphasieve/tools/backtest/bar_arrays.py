"""A panel laid out symbol after symbol, so that a symbol's next bar is the next element."""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.intrinsics import kernel
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas.kernels.cells import read_only

_BAND = 128
"""Rows that are transposed together, while they are in the processor's cache."""

_Derived = TypeVar("_Derived")


def per_panel(derive: Callable[[Panel], _Derived]) -> Callable[[Panel], _Derived]:
    """Remember a result for as long as its panel lives: research runs on one many times."""
    known: WeakKeyDictionary[Panel, _Derived] = WeakKeyDictionary()

    @wraps(derive)
    def remembered(panel: Panel) -> _Derived:
        if panel not in known:
            known[panel] = derive(panel)
        return known[panel]

    return remembered


class BarArrays(NamedTuple):
    """A *bar* is a position in these arrays; a *row* is a time of the panel."""

    starts: Ints
    """Symbol `i` has the bars from `starts[i]` up to `starts[i + 1]`."""
    rows: Ints
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    close_marks: Floats
    """By symbol and row: the latest close, or 0 before the first."""
    open_marks: Floats
    """By row and symbol: the open, or the latest close where there is no bar."""
    seconds: Ints
    """When each row opens, and then when the next one would."""


@per_panel
def bar_arrays(panel: Panel) -> BarArrays:
    count, width = panel.shape
    present = np.ascontiguousarray(panel.present.T)
    starts = _starts(panel)
    opens, highs, lows, closes = (_prices(name, panel) for name in PRICES)
    close_marks, open_marks = closes.reshape(-1), panel.field("open")
    if len(closes) < count * width:
        latest = np.cumsum(present).reshape(width, count) - 1
        close_marks = np.where(latest >= starts[:-1, None], closes[latest], 0.0)
        open_marks = np.where(panel.present, open_marks, close_marks.T)
    seconds = panel.times.view(np.int64)
    return BarArrays(
        starts,
        np.ascontiguousarray(np.nonzero(present)[1]),
        opens,
        highs,
        lows,
        closes,
        read_only(close_marks.reshape(width, count)),
        read_only(open_marks),
        np.append(seconds, seconds[-1] + panel.timeframe.seconds),
    )


def _prices(name: str, panel: Panel) -> Floats:
    stored = panel.own_bars(name)
    if stored is None:
        return by_symbol(panel.field(name), panel)
    return read_only(np.ascontiguousarray(stored, np.float64))


def by_symbol(values: Floats, panel: Panel) -> Floats:
    """A panel's array with one element for each bar, symbol after symbol."""
    if panel.shape[1] == 1:
        return read_only(values.reshape(-1))
    starts = _starts(panel)
    series = np.empty(starts[-1])
    _transpose(values, panel.present, starts[:-1].copy(), series)
    return read_only(series)


@per_panel
def last_rows(panel: Panel) -> Ints:
    """The row of each symbol's last bar."""
    rows = np.full(panel.shape[1], panel.shape[0] - 1)
    ended = ~panel.present[-1]
    rows[ended] -= panel.present[::-1, ended].argmax(axis=0)
    return rows


@per_panel
def _starts(panel: Panel) -> Ints:
    return np.concatenate([[0], np.cumsum(panel.present.sum(axis=0))])


@kernel
def _transpose(values: Floats, present: Bools, cursors: Ints, series: Floats) -> None:
    for first in range(0, len(values), _BAND):
        band, has_bar = values[first : first + _BAND], present[first : first + _BAND]
        for symbol in range(len(cursors)):
            cursor = cursors[symbol]
            for row in range(len(band)):
                if has_bar[row, symbol]:
                    series[cursor] = band[row, symbol]
                    cursor += 1
            cursors[symbol] = cursor
