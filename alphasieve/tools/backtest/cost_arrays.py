"""What a fill costs, in the form that both kernels read."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.market_costs import MARKET_COSTS, Tax
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.venue import VENUES, MarketKind
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.bar_arrays import per_panel
from alphasieve.tools.backtest.intrinsics import step
from alphasieve.tools.backtest.liquidity import traded_units, volatility
from alphasieve.tools.backtest.price_limits import code_of
from alphasieve.tools.backtest.records import Records
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.sessions import local_times

_BASIS_POINT = 1e-4
_WIDE_SPREAD = 0.05  # of the price
_MOST_IMPACT = 0.5  # of the price: a sale must bring something in
_ALWAYS = "1000-01-01"
_YEAR = np.timedelta64(365, "D")
# Minutes of the New York day in which FX bids sag as dealers widen their quotes.
_ROLLOVER_FROM, _ROLLOVER_UNTIL = 16 * 60 + 55, 18 * 60 + 15

RATES = np.dtype(
    [(name, np.float64) for name in ("buy_fee", "sell_fee", "long_carry", "short_carry")]
)


class CostArrays(NamedTuple):
    """Costs on one panel, as fractions. An axis has one element where all along it pay alike."""

    rates: Records
    """`RATES` by period and symbol. Fees include taxes."""
    periods: Ints
    """By row. A new period begins where a tax changes."""
    slippage: Floats
    """By row and symbol, for a small order."""
    capacity: Floats
    """By row and symbol, the most units that one order may trade. Empty without a capital."""
    impact: Floats
    """The further slippage of an order of that many units."""
    margin_rate: float
    years: Floats
    """The clock on which carry and interest accrue. It moves only from one session to the next."""
    has_size: bool


@step
def rates_at(costs: CostArrays, row: int, symbol: int) -> Any:
    period = costs.periods[min(row, len(costs.periods) - 1)]
    return costs.rates[period, min(symbol, costs.rates.shape[1] - 1)]


@step
def slippage_at(costs: CostArrays, row: int, symbol: int, units: float) -> float:
    """A position that must be closed at once pays no more than the largest order would."""
    rows, symbols = costs.slippage.shape
    slippage = costs.slippage[min(row, rows - 1), min(symbol, symbols - 1)]
    if costs.has_size:
        capacity = costs.capacity[row, symbol]
        slippage += costs.impact[row, symbol] * math.sqrt(
            units / capacity if units < capacity else 1.0
        )
    return float(slippage)


@step
def capacity_at(costs: CostArrays, row: int, symbol: int) -> float:
    return float(costs.capacity[row, symbol]) if costs.has_size else math.inf


def cost_arrays(costs: Costs, panel: Panel) -> CostArrays:
    distinct, columns = _payers(panel)

    def by_symbol(name: str) -> Floats:
        figures = np.array([_figure(costs, name, market) for market, _ in distinct])
        return figures[columns] if np.ptp(figures) else figures[:1]

    widening: NDArray[np.floating] = np.zeros((1, 1))
    if (rollover := by_symbol("rollover_bps")).any():
        widening = _near_rollover(panel)[:, None] * (rollover * _BASIS_POINT)
    if costs.spread_share and panel.has("spread"):
        spread = _relative_spread(panel)
        # Platforms write 0 for a spread that they did not record.
        widening = np.where(spread > 0, costs.spread_share * spread, widening)
    capacity = impact = np.empty((0, 0))
    if costs.capital:
        capacity = traded_units(panel) * (costs.max_participation / costs.capital)
        impact = volatility(panel) * (costs.impact * math.sqrt(costs.max_participation))
    rates, periods = _rates(costs, panel)
    return CostArrays(
        rates,
        periods,
        widening + by_symbol("slippage_bps") * _BASIS_POINT,
        capacity,
        np.minimum(impact, _MOST_IMPACT),
        costs.interest_rate(),
        _session_years(panel),
        bool(costs.capital),
    )


_Payer = tuple[MarketKind, bool]
"""What decides a symbol's costs: its market, and whether it is a fund with a tax of its own."""


@per_panel
def _payers(panel: Panel) -> tuple[list[_Payer], Ints]:
    """The distinct payers, and each symbol's position among them."""
    payers = [
        (market, bool((funds := MARKET_COSTS[market].funds) and re.fullmatch(funds, code_of(name))))
        for name, market in zip(panel.symbols, panel.markets, strict=True)
    ]
    distinct = sorted(set(payers))
    return distinct, np.array([distinct.index(payer) for payer in payers])


def _figure(costs: Costs, name: str, market: MarketKind) -> float:
    """One field of the costs, for a symbol of some market."""
    multiple = None if market == costs.market else costs.market_multiple(name)
    if multiple is None:
        return float(getattr(costs, name))
    return multiple * MARKET_COSTS[market].figures.get(name, 0.0)


def _taxes(costs: Costs, payer: _Payer) -> list[Tax]:
    market, is_fund = payer
    own, multiple = MARKET_COSTS[market], costs.market_multiple("sales_tax_bps")
    if multiple is not None and is_fund:
        return [Tax(_ALWAYS, 0.0, multiple * own.fund_tax_bps)]
    if multiple is not None and own.past_taxes:
        return [Tax(day, multiple * buy, multiple * sell) for day, buy, sell in own.past_taxes]
    return [Tax(_ALWAYS, 0.0, _figure(costs, "sales_tax_bps", market))]


def _rates(costs: Costs, panel: Panel) -> tuple[Records, Ints]:
    distinct, columns = _payers(panel)
    taxes = [_taxes(costs, payer) for payer in distinct]
    days = sorted({tax.since for own in taxes for tax in own})
    rates = np.empty((len(days), len(distinct)), RATES)
    for column, ((market, _), own) in enumerate(zip(distinct, taxes, strict=True)):
        fee, financing, borrow = (
            _figure(costs, name, market) for name in ("fee_bps", "financing_rate", "borrow_rate")
        )
        for period, day in enumerate(days):
            tax = max((tax for tax in own if tax.since <= day), default=own[0])
            fees = (fee + tax.on_purchases) * _BASIS_POINT, (fee + tax.on_sales) * _BASIS_POINT
            rates[period, column] = *fees, financing, financing + borrow
    sessions = panel.sessions if len(days) > 1 else panel.sessions[:1]
    periods = np.searchsorted(np.array(days[1:], "datetime64[s]"), sessions, "right")
    return np.ascontiguousarray(rates[:, columns]) if len(distinct) > 1 else rates, periods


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
                Option("costs", {"spread_share": 0}),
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
