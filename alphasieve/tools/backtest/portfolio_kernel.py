"""The trading rules for ranked portfolios. Only the symbols that are held are touched."""

import math
from typing import Any, NamedTuple

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.costs import CostArrays, slippage_at
from alphasieve.tools.backtest.intrinsics import kernel, prefetch, step
from alphasieve.tools.backtest.records import (
    DELISTED,
    DUST,
    END_OF_DATA,
    REBALANCE,
    RUIN,
    TRADE_FIELDS,
    Records,
    record,
)

HOLDING = np.dtype(
    [
        *TRADE_FIELDS,
        ("listed", np.int64),  # whether it is among the active symbols
        ("waiting", np.int64),  # whether it has yet to be traded to its weight
        ("weight", np.float64),  # negative for a short
        ("mark", np.float64),  # the latest price
        ("carry", np.float64),  # a year, on the value at the latest fill
        ("carry_from", np.float64),  # in years
        ("tied", np.float64),  # the money that is in the trade now
    ]
)


class Prices(NamedTuple):
    open: Floats
    close: Floats
    last_rows: Ints


class Plan(NamedTuple):
    """For each rebalance: its row, the symbols picked (then -1), and their signed weights."""

    rows: Ints
    picks: Ints
    weights: Floats


@kernel
def trade_portfolio(
    prices: Prices,
    costs: CostArrays,
    plan: Plan,
    holdings: Records,
    active: Ints,
    equity: Floats,
    tallies: Records,
    trades: Records,
) -> None:
    """Fill `equity` for the panel's last rows. `holdings` starts zeroed; `active` is scratch.

    It is long because the cash and the list of active symbols pass through all of it. Cash
    includes what short sales brought in.
    """
    tally, rows = tallies[0], len(costs.years)
    first_row = rows - len(equity)
    cash, count, rebalance, waiting = 1.0, 0, 0, False
    for row in range(first_row, rows):
        if rebalance < len(plan.rows) and plan.rows[rebalance] == row:
            count = _order(plan, rebalance, prices.last_rows, holdings, active, count)
            rebalance, waiting = rebalance + 1, True
        if waiting:
            cash = _fill(
                prices.open[row], costs, row, holdings, active[:count], cash, tally, trades
            )

        worth, kept, waiting, exposed = 0.0, 0, False, False
        soon = prices.close[min(row + 2, rows - 1)]
        for symbol in active[:count]:
            prefetch(soon[symbol:].ctypes.data)
            holding, close = holdings[symbol], prices.close[row, symbol]
            holding.mark = holding.mark if math.isnan(close) else close
            exposed |= holding.side != 0
            if holding.side and row == prices.last_rows[symbol] < rows - 1:
                cash += _sell_out(costs, row, holding, DELISTED, tally, trades)
            holding.listed = holding.side != 0 or holding.waiting
            active[kept] = symbol
            kept += holding.listed
            waiting |= holding.waiting != 0
            worth += _worth(holding, costs.years[row])
        count = kept
        equity[row - first_row] = cash + worth
        tally.exposed_rows += exposed
        tally.rows += 1
        if cash + worth <= 0:
            break

    reason = RUIN if equity[tally.rows - 1] <= 0 else END_OF_DATA
    for symbol in active[:count]:
        if holdings[symbol].side:
            row = first_row + tally.rows - 1
            cash += _sell_out(costs, row, holdings[symbol], reason, tally, trades)
    equity[tally.rows - 1] = cash


@step
def _order(
    plan: Plan, rebalance: int, last_rows: Ints, holdings: Records, active: Ints, count: int
) -> int:
    """Give every holding and pick its new weight, and return how many symbols are active."""
    for symbol in active[:count]:
        holdings[symbol].weight, holdings[symbol].waiting = 0.0, True
    for place in range(plan.picks.shape[1]):
        symbol = plan.picks[rebalance, place]
        if symbol < 0 or last_rows[symbol] < plan.rows[rebalance]:
            continue
        holding = holdings[symbol]
        if not holding.listed:
            holding.symbol, holding.weight, holding.listed, holding.waiting = (
                symbol,
                0.0,
                True,
                True,
            )
            active[count] = symbol
            count += 1
        holding.weight += plan.weights[rebalance, place]
    return count


@step
def _fill(
    opens: Floats,
    costs: CostArrays,
    row: int,
    holdings: Records,
    active: Ints,
    cash: float,
    tally: Any,
    trades: Records,
) -> float:
    """Trade the waiting symbols that have a bar: sales first, then purchases. Return the cash."""
    equity, years = cash, costs.years[row]
    for symbol in active:
        holding = holdings[symbol]
        holding.mark = holding.mark if math.isnan(opens[symbol]) else opens[symbol]
        equity += _worth(holding, years)
    equity = max(equity, 0.0)

    needed = reserved = 0.0
    for symbol in active:
        holding = holdings[symbol]
        if holding.waiting and not math.isnan(opens[symbol]):
            if holding.side and holding.side * holding.weight * equity <= 0:
                cash += _sell_out(costs, row, holding, REBALANCE, tally, trades)
            side = 1 if holding.weight > 0 else -1
            shortfall = abs(holding.weight) * equity - holding.units * holding.mark
            if shortfall < 0:
                cash += _trade(costs, row, holding, shortfall / holding.mark, tally)
            else:
                fill, fee = _terms(costs, row, symbol, side)
                needed += shortfall * (1 + abs(fill - 1) + fill * fee)
        # A short ties up its value, on top of the proceeds that will buy it back.
        reserved += holding.units * holding.mark - _worth(holding, years)

    share = min(max(cash - reserved, 0.0) / needed, 1.0) if needed else 0.0
    for symbol in active:
        holding = holdings[symbol]
        if holding.waiting and not math.isnan(opens[symbol]):
            holding.waiting = False
            value = share * (abs(holding.weight) * equity - holding.units * holding.mark)
            tally.orders += holding.weight * equity != 0 and not holding.side
            if value > DUST * equity:
                cash += _trade(costs, row, holding, value / holding.mark, tally)
    return cash


@step
def _trade(costs: CostArrays, row: int, holding: Any, units: float, tally: Any) -> float:
    """Add to a holding at its mark, or take from it if `units` is negative. Return the cash."""
    side = holding.side or (1 if holding.weight > 0 else -1)
    share, fee = _terms(costs, row, holding.symbol, 1 if side * units > 0 else -1)
    fill = holding.mark * share
    if not holding.side:
        holding.side, holding.entry_row, holding.entry_price = side, row, fill
        holding.profit = holding.outlay = holding.tied = 0.0
    charges = abs(units) * fill * fee + holding.carry * (costs.years[row] - holding.carry_from)
    proceeds = -side * units * fill - charges
    holding.units += units
    holding.exit_price = fill
    holding.profit += proceeds
    holding.tied += units * fill + charges
    holding.outlay = max(holding.outlay, holding.tied) if units > 0 else holding.outlay
    holding.carry = holding.units * fill * (costs.long_carry if side > 0 else costs.short_carry)
    holding.carry_from = costs.years[row]
    tally.traded += abs(units) * fill
    tally.costs += charges + abs(units * (fill - holding.mark))
    return float(proceeds)


@step
def _sell_out(
    costs: CostArrays, row: int, holding: Any, reason: int, tally: Any, trades: Records
) -> float:
    """End a trade at its mark, and return the cash."""
    units = holding.units
    if reason == END_OF_DATA:
        proceeds = _worth(holding, costs.years[row])
        holding.exit_price, holding.profit = holding.mark, holding.profit + proceeds
        tally.costs += holding.side * units * holding.mark - proceeds
    else:
        proceeds = _trade(costs, row, holding, -units, tally)
    holding.units, holding.exit_row, holding.exit_quote = units, row, holding.mark
    holding.reason, holding.at_open = reason, reason == REBALANCE
    holding.stop = holding.target = math.inf
    record(holding, tally, trades)
    holding.side, holding.units = 0, 0.0
    return proceeds


@step
def _terms(costs: CostArrays, row: int, symbol: int, direction: int) -> tuple[float, float]:
    """For a purchase (1) or a sale (-1): the fill as a share of the quote, and the fee."""
    slippage = slippage_at(costs, row, symbol)
    return 1 + direction * slippage, costs.buy_fee if direction > 0 else costs.sell_fee


@step
def _worth(holding: Any, years: float) -> float:
    owed = holding.carry * (years - holding.carry_from)
    return float(holding.side * holding.units * holding.mark - owed)
