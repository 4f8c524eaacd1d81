"""What really changed hands: at what price, how much of it, and how far the price tends to move."""

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.bar_arrays import per_panel
from alphasieve.tools.backtest.intrinsics import kernel
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.text import listing

Cells = tuple[Ints, Ints] | tuple[slice, slice]
EVERY_CELL = slice(None), slice(None)

_FARTHEST_ADJUSTMENT = 50
"""A mean price that is further than this from the written one comes from another unit, such as
volume in lots or turnover in thousands."""
_VOLATILITY_BARS = 20
_COUNTED_IN_CONTRACTS = ("fx", "futures")


def mean_traded_price(panel: Panel, cells: Cells) -> Floats:
    """Turnover over volume, which vendors leave unadjusted. NaN where the data does not give it."""
    written = panel.field("raw_close")[cells]
    if not (panel.has("turnover") and panel.has("volume")):
        return np.full(written.shape, np.nan)
    with np.errstate(all="ignore"):
        mean = panel.field("turnover")[cells] / panel.field("volume")[cells]
        return np.where(abs(np.log(mean / written)) < np.log(_FARTHEST_ADJUSTMENT), mean, np.nan)


@per_panel
def traded_units(panel: Panel) -> Floats:
    """Each bar's volume, in the units that the panel's adjusted prices are for. 0 if unknown."""
    units = np.zeros(panel.shape)
    if panel.has("volume"):
        low, high = panel.field("raw_low"), panel.field("raw_high")
        units = panel.field("volume") * panel.field("raw_close") / panel.field("close")
        # A mean price outside the bar shows that prices were adjusted and the volume was not.
        mean = mean_traded_price(panel, EVERY_CELL)
        units *= np.where((mean < low) | (mean > high), 2 * mean / (low + high), 1.0)
        units[:, np.isin(panel.markets, _COUNTED_IN_CONTRACTS)] = 0.0
    if panel.has("turnover"):
        unknown = ~(units > 0).any(axis=0)
        units[:, unknown] = (panel.field("turnover") / panel.field("close"))[:, unknown]
    units = np.where(units > 0, units, 0.0)
    if unknown_symbols := [panel.symbols[at] for at in np.flatnonzero(~units.any(axis=0))]:
        raise DataError(
            f"The data does not say how much of {listing(unknown_symbols)} was traded, so the "
            "size of an order cannot be judged. That takes a `volume` in shares or, for currencies "
            "and futures, a `turnover` in money.",
            Remedy("Add that column, or leave out ", Option("capital"), "."),
        )
    return units


@per_panel
def volatility(panel: Panel) -> Floats:
    """The usual size of each symbol's return over one bar, from the bars before this one."""
    sizes, state = np.empty(panel.shape), np.zeros((3, len(panel.symbols)))
    _follow_volatility(panel.field("high"), panel.field("low"), panel.field("close"), state, sizes)
    return sizes


@kernel
def _follow_volatility(
    high: Floats, low: Floats, close: Floats, state: Floats, sizes: Floats
) -> None:
    """A moving mean of squared returns. A symbol's first bar has none, and gives its range."""
    marks, squares, counts = state[0], state[1], state[2]
    for row in range(len(close)):
        for symbol in range(len(marks)):
            sizes[row, symbol] = squares[symbol] ** 0.5
            price = close[row, symbol]
            if price > 0:
                move = (high[row, symbol] - low[row, symbol]) / price
                if counts[symbol]:
                    move = price / marks[symbol] - 1
                marks[symbol], counts[symbol] = price, min(counts[symbol] + 1, _VOLATILITY_BARS)
                squares[symbol] += (move * move - squares[symbol]) / counts[symbol]
