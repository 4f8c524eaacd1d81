"""What each market charges, and those charges in the form that the kernels read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.venue import VENUES, MarketKind, Venue
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.backtest.bar_arrays import per_panel
from alphasieve.tools.backtest.intrinsics import step
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.sessions import local_times

_BASIS_POINT = 1e-4
_MOST_BPS = 1_000
_WIDE_SPREAD = 0.05  # of the price
_YEAR = np.timedelta64(365, "D")
# Minutes of the New York day in which FX bids sag as dealers widen their quotes.
_ROLLOVER_FROM, _ROLLOVER_UNTIL = 16 * 60 + 55, 18 * 60 + 15

_DEFAULTS: dict[MarketKind, tuple[str, dict[str, float]]] = {
    "fx": ("FX", {"fee_bps": 0.2, "slippage_bps": 0.5, "rollover_bps": 4, "financing_rate": 0.01}),
    "futures": ("futures", {"fee_bps": 0.5, "slippage_bps": 1}),
    "us": ("US", {"fee_bps": 1, "slippage_bps": 2, "borrow_rate": 0.01}),
    "canada": ("Canada", {"fee_bps": 2, "slippage_bps": 4, "borrow_rate": 0.015}),
    "taiwan": (
        "Taiwan",
        {"fee_bps": 14.25, "slippage_bps": 5, "sales_tax_bps": 30, "borrow_rate": 0.03},
    ),
    "china": ("China", {"fee_bps": 3, "slippage_bps": 5, "sales_tax_bps": 5, "borrow_rate": 0.08}),
    "crypto": ("crypto", {"fee_bps": 10, "slippage_bps": 5, "borrow_rate": 0.1}),
    "generic": ("generic", {"fee_bps": 2, "slippage_bps": 3, "borrow_rate": 0.02}),
}


def costs_for(
    venue: Venue, fee_bps: float | None = None, slippage_bps: float | None = None
) -> Costs:
    """A market's costs. Both figures replace all of them; one replaces only itself."""
    given = {}
    for name, figure in (("fee", fee_bps), ("slippage", slippage_bps)):
        if figure is None:
            continue
        if not 0 <= figure <= _MOST_BPS:
            raise UsageError(
                f"The {name} is {figure:g} basis points a side. Give a figure from 0 to "
                f"{_MOST_BPS:,}: 10 basis points are 0.1%."
            )
        given[name] = figure
    figures = {f"{name}_bps": figure for name, figure in given.items()}
    if len(given) == 2:
        return Costs(source="as given", **figures)
    market, defaults = _DEFAULTS[venue.market]
    source = ", ".join([f"{market} defaults", *(f"{name} as given" for name in given)])
    return Costs(source=source, spread_share=0.5, **defaults | figures)


class CostArrays(NamedTuple):
    """Costs on one panel, as fractions."""

    buy_fee: float
    sell_fee: float
    long_carry: float
    short_carry: float
    slippage: Floats
    """By row and symbol, with one column or row where they all pay alike."""
    years: Floats
    """The clock on which carry accrues. It moves only from one session to the next."""


@step
def slippage_at(costs: CostArrays, row: int, symbol: int) -> float:
    rows, symbols = costs.slippage.shape
    return float(costs.slippage[min(row, rows - 1), min(symbol, symbols - 1)])


def cost_arrays(costs: Costs, panel: Panel) -> CostArrays:
    widening: NDArray[np.floating] = np.zeros((1, 1))
    if costs.rollover_bps:
        widening = _near_rollover(panel)[:, None] * (costs.rollover_bps * _BASIS_POINT)
    if costs.spread_share and panel.has("spread"):
        spread = _relative_spread(panel)
        # Platforms write 0 for a spread that they did not record.
        widening = np.where(spread > 0, costs.spread_share * spread, widening)
    carries = costs.borrow_rate or costs.financing_rate
    return CostArrays(
        buy_fee=costs.fee_bps * _BASIS_POINT,
        sell_fee=(costs.fee_bps + costs.sales_tax_bps) * _BASIS_POINT,
        long_carry=costs.financing_rate,
        short_carry=costs.financing_rate + costs.borrow_rate,
        slippage=widening + costs.slippage_bps * _BASIS_POINT,
        years=_session_years(panel) if carries else np.zeros(len(panel.times)),
    )


@per_panel
def _relative_spread(panel: Panel) -> Floats:
    """Some files count their `spread` in points, and some mean the change in price by it."""
    spread = panel.field("spread") / panel.field("raw_open")
    odd = (spread < 0) | (spread > _WIDE_SPREAD)
    often = odd.sum(axis=0) > (abs(spread) > 0).sum(axis=0) / 4
    suspect = (odd & often) | (spread >= 1)
    if suspect.any():
        row, symbol = np.argwhere(suspect)[0]
        raise DataError(
            f"The `spread` of {panel.symbols[symbol]} is {panel.field('spread')[row, symbol]:g} at "
            f"{panel.labels(np.array([row]))[0]}, on a price of "
            f"{panel.field('raw_open')[row, symbol]:g}. Costs take it as the ask less the bid, in "
            "price units.",
            Remedy(
                "Correct or rename the column, or give ",
                Option("fee_bps"),
                " and ",
                Option("slippage_bps"),
                ".",
            ),
        )
    return spread


@per_panel
def _session_years(panel: Panel) -> Floats:
    return np.asarray((panel.sessions - panel.sessions[0]) / _YEAR, np.float64)


@per_panel
def _near_rollover(panel: Panel) -> Bools:
    """The rows that open around the rollover, as every daily or slower FX bar does."""
    if not panel.timeframe.is_intraday:
        return np.ones(len(panel.times), np.bool_)
    minutes = local_times(panel.times, VENUES["fx"]).view(np.int64) // 60 % (24 * 60)
    return (minutes >= _ROLLOVER_FROM) & (minutes < _ROLLOVER_UNTIL)
