"""The account of a strategy with entries and exits: opening, valuing and closing positions."""

from typing import Any, NamedTuple

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.bar_arrays import BarArrays
from alphasieve.tools.backtest.cost_arrays import CostArrays, capacity_at, rates_at, slippage_at
from alphasieve.tools.backtest.intrinsics import reduction, step
from alphasieve.tools.backtest.records import END_OF_DATA, TRADE_FIELDS, Records

POSITION = np.dtype(
    [
        *TRADE_FIELDS,
        ("bar", np.int64),  # of the symbol's pending event
        ("side_ordered", np.int64),  # of the pending entry
        ("unfilled", np.float64),  # what the entry has yet to spend
        ("last_entry_bar", np.int64),  # on which it may still do so
        ("basis", np.float64),  # the mean price of the units
        ("accrued", np.float64),  # the carry's clock at their fills
        ("exit_bar", np.int64),
        ("exit_ordered", np.int64),  # whether the exit waits for an open that the data lacks
        ("blocked_row", np.int64),  # where the exit was first blocked, or -1
        ("exit_waits", np.int64),  # whether it has been counted as blocked or partial
    ]
)
CHANGE = np.dtype([("row", np.int64), ("symbol", np.int64), ("units", np.float64)])
"""A fill, with the signed units that are held after it."""

_UNITS, _FIXED, _CARRY = range(3)


class Account(NamedTuple):
    """The account's working memory."""

    positions: Records
    worth: Floats
    """A position is worth `_UNITS * price + _FIXED - _CARRY * years`; a column for each symbol."""
    orders: Ints
    """Bits by bar: what each close orders."""
    queue: Ints
    """A tournament tree. Its leaves are the symbols' events, and element 1 is the earliest."""
    changes: Records
    """Every `CHANGE` in order, as far as there is room."""


def new_account(symbols: int, words: int, changes: int = 0) -> Account:
    return Account(
        np.zeros(symbols, POSITION),
        np.zeros((3, symbols)),
        np.zeros((5, words), np.int64),
        np.zeros(2 * symbols, np.int64),
        np.empty(changes, CHANGE),
    )


@step
def clear(account: Account, symbol: int) -> None:
    position = account.positions[symbol]
    position.symbol, position.side, position.exit_ordered = symbol, 0, False
    position.units = position.outlay = position.profit = position.accrued = 0.0
    for part in (_UNITS, _FIXED, _CARRY):
        account.worth[part, symbol] = 0.0


@step
def add_to(
    costs: CostArrays,
    account: Account,
    position: Any,
    row: int,
    quote: float,
    money: float,
    tally: Any,
) -> float:
    """Spend some money on a position, or as much of it as the bar allows. Return what was spent."""
    symbol, side = position.symbol, position.side
    rates, most = rates_at(costs, row, symbol), capacity_at(costs, row, symbol)
    fill = quote * (1 + side * slippage_at(costs, row, symbol, money / quote))
    fee = rates.buy_fee if side > 0 else rates.sell_fee
    spend = min(money, most * fill * (1 + fee)) if costs.has_size else money
    value = spend / (1 + fee)
    units, carry = value / fill, value * (rates.long_carry if side > 0 else rates.short_carry)
    if position.units:
        position.basis = (position.basis * position.units + value) / (position.units + units)
    else:
        position.entry_row, position.entry_price, position.basis = row, fill, fill
    position.units += units
    position.outlay += spend
    position.profit -= spend
    position.accrued += _accrued(costs, carry, row)
    account.worth[_UNITS, symbol] = side * position.units
    # A short holds the value that it ties up, and the proceeds of its sale.
    account.worth[_FIXED, symbol] += (1 - side) * value + _accrued(costs, carry, row)
    account.worth[_CARRY, symbol] += carry
    tally.traded += value
    tally.costs += spend - value + units * abs(fill - quote)
    _note_change(account, row, symbol, tally)
    return float(spend)


@step
def take_from(
    costs: CostArrays, account: Account, position: Any, units: float, tally: Any
) -> float:
    """Close some units at the position's exit, and return the cash that this frees."""
    symbol, side, row = position.symbol, position.side, position.exit_row
    fill, fee, share = position.exit_quote, 0.0, 1.0
    if costs.has_size:
        share = units / position.units
    if position.reason != END_OF_DATA:
        rates = rates_at(costs, row, symbol)
        fill *= 1 - side * slippage_at(costs, row, symbol, units)
        fee = units * fill * (rates.sell_fee if side > 0 else rates.buy_fee)
        tally.traded += units * fill
        for part in (_UNITS, _FIXED):
            account.worth[part, symbol] *= 1 - share
        _note_change(account, row, symbol, tally)
    carried = share * (_accrued(costs, account.worth[_CARRY, symbol], row) - position.accrued)
    proceeds = units * (side * fill + (1 - side) * position.basis) - fee - carried
    account.worth[_CARRY, symbol] *= 1 - share
    position.accrued *= 1 - share
    position.exit_price = fill
    position.profit += proceeds
    tally.costs += fee + carried + units * abs(fill - position.exit_quote)
    return float(proceeds)


@step
def _note_change(account: Account, row: int, symbol: int, tally: Any) -> None:
    if tally.fills < len(account.changes):
        change = account.changes[tally.fills]
        change.row, change.symbol, change.units = row, symbol, account.worth[_UNITS, symbol]
    tally.fills += 1


@step
def settle(
    bars: BarArrays,
    costs: CostArrays,
    account: Account,
    leader: int,
    cash: float,
    row: int,
    until: int,
    marked: int,
    equity: Floats,
) -> int:
    """Finish the closes from `row`, where `equity` starts. Return the one of ruin, or `until`."""
    adds = marked > row
    # Loops of whole vectors mispredict less, and what they write past `until` is written again.
    closes = equity[: until - row if adds else (until - row + 15) & ~15]
    if leader < 0 and not adds:
        closes[:] = cash
        return until if cash > 0 else row
    if mark(bars, costs, account, leader, cash, row, closes, adds):
        for i in range(until - row):
            if closes[i] <= 0:
                return row + i
    return until


@step
def mark(
    bars: BarArrays,
    costs: CostArrays,
    account: Account,
    symbol: int,
    cash: float,
    row: int,
    equity: Floats,
    adds: bool,
) -> int:
    """Write or add some cash and a position, if any, at the closes from `row`.

    Returns how many of them are not above zero.
    """
    units = carry = 0.0
    if symbol >= 0:
        units, carry = account.worth[_UNITS, symbol], account.worth[_CARRY, symbol]
        cash += account.worth[_FIXED, symbol]
    marks, years, insolvent = bars.close_marks[symbol, row:], costs.years[row:], 0
    for i in range(len(equity)):
        worth = cash + units * marks[i]
        if carry:
            worth -= carry * years[i]
        if adds:
            worth += equity[i]
        equity[i] = worth
        insolvent += worth <= 0
    return insolvent


@reduction
def held_worth(worth: Floats, prices: Floats, years: float) -> float:
    total = 0.0
    for i in range(len(prices)):
        total += worth[_UNITS, i] * prices[i] + worth[_FIXED, i] - worth[_CARRY, i] * years
    return total


# Trades lie far apart, so each array that one reads costs a cache miss. These avoid what they can.
@step
def row_of(bars: BarArrays, symbol: int, bar: int) -> int:
    has_every_row = bars.starts[symbol + 1] - bars.starts[symbol] == len(bars.open_marks)
    return int(bar - bars.starts[symbol] if has_every_row else bars.rows[bar])


@step
def _accrued(costs: CostArrays, carry: float, row: int) -> float:
    return float(carry * costs.years[row]) if carry else 0.0
