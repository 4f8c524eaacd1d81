"""The account of a strategy with entries and exits: its orders, and its open positions."""

from typing import Any, NamedTuple

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.bar_arrays import BarArrays
from alphasieve.tools.backtest.costs import CostArrays, slippage_at
from alphasieve.tools.backtest.intrinsics import floats_at, lowest_bit, reduction, step
from alphasieve.tools.backtest.records import END_OF_DATA, TRADE_FIELDS, Records, record

SETTINGS = (
    "max_position_size", "stop_loss", "take_profit", "trailing_stop",
    "max_holding_bars", "min_holding_days",
)  # fmt: skip
_SIZE, STOP, TARGET, TRAIL, MAX_BARS, MIN_DAYS = range(len(SETTINGS))

OPENS, _OPENS_LONG, CLOSES_LONG, CLOSES_SHORT = range(4)


class Signals(NamedTuple):
    """Bits by grid point and bar. An array with one row serves all points."""

    entry: Ints
    exit: Ints
    short_entry: Ints
    short_exit: Ints


@step
def read_orders(signals: Signals, point: int, orders: Ints) -> None:
    entry = signals.entry[point % len(signals.entry)]
    leave = signals.exit[point % len(signals.exit)]
    short_entry = signals.short_entry[point % len(signals.short_entry)]
    short_leave = signals.short_exit[point % len(signals.short_exit)]
    for word in range(len(entry)):
        long = entry[word] & ~leave[word] & ~short_entry[word]
        short = short_entry[word] & ~short_leave[word] & ~entry[word]
        orders[OPENS, word], orders[_OPENS_LONG, word] = long | short, long
        orders[CLOSES_LONG, word] = leave[word] | short
        orders[CLOSES_SHORT, word] = short_leave[word] | long


@step
def side_ordered(orders: Ints, bar: int) -> int:
    return 2 * is_set(orders[_OPENS_LONG], bar) - is_set(orders[OPENS], bar)


@step
def is_set(bits: Ints, bar: int) -> int:
    return int(bits[bar >> 6] >> (bar & 63) & 1)


@step
def next_set(bits: Ints, bar: int, end: int) -> int:
    """The first bar from this one on whose bit is set, or `end` if there is none before it."""
    while bar < end:
        ahead = bits[bar >> 6] >> (bar & 63)
        if ahead:
            return int(min(bar + lowest_bit(ahead), end))
        bar = (bar | 63) + 1
    return end


@step
def size(settings: Records, bar: int) -> float:
    """The share of equity for an entry decided on a bar: none if a setting is unusable there."""
    usable = setting(settings[MIN_DAYS], bar) >= 0
    for index in range(MIN_DAYS):
        usable &= setting(settings[index], bar) > 0
    return setting(settings[_SIZE], bar) if usable else 0.0


@step
def setting(operand: Any, bar: int) -> float:
    return float(floats_at(operand.address)[bar] if operand.address else operand.value)


POSITION = np.dtype(
    [
        *TRADE_FIELDS,
        ("bar", np.int64),  # of the symbol's pending event
        ("exit_ordered", np.int64),  # at the last close, for an open that the data does not have
        ("side_ordered", np.int64),  # likewise an entry
        ("size_ordered", np.float64),
    ]
)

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


def new_account(symbols: int, words: int) -> Account:
    return Account(
        np.zeros(symbols, POSITION),
        np.zeros((3, symbols)),
        np.zeros((4, words), np.int64),
        np.zeros(2 * symbols, np.int64),
    )


@step
def clear(account: Account, symbol: int) -> None:
    account.positions[symbol].symbol, account.positions[symbol].side = symbol, 0
    account.worth[_UNITS, symbol] = account.worth[_FIXED, symbol] = account.worth[
        _CARRY, symbol
    ] = 0.0


@step
def open_position(
    bars: BarArrays, costs: CostArrays, account: Account, position: Any, spend: float, tally: Any
) -> None:
    symbol, quote = position.symbol, bars.open[position.bar]
    row = row_of(bars, symbol, position.bar)
    side = side_ordered(account.orders, position.bar - 1)
    fill = quote * (1 + side * slippage_at(costs, row, symbol))
    value = spend / (1 + (costs.buy_fee if side > 0 else costs.sell_fee))
    position.side, position.units, position.outlay = side, value / fill, spend
    position.entry_row, position.entry_price = row, fill
    carry = value * (costs.long_carry if side > 0 else costs.short_carry)
    account.worth[_UNITS, symbol] = side * position.units
    # A short holds the value that it ties up, and the proceeds of its sale.
    account.worth[_FIXED, symbol] = (1 - side) * value + _accrued(costs, carry, row)
    account.worth[_CARRY, symbol] = carry
    tally.traded += value
    tally.costs += spend - value + position.units * abs(fill - quote)


@step
def close_position(
    costs: CostArrays, account: Account, position: Any, tally: Any, trades: Records
) -> float:
    """End a trade, and return the cash that this frees."""
    symbol, side, row = position.symbol, position.side, position.exit_row
    fill, fee = position.exit_quote, 0.0
    if position.reason != END_OF_DATA:
        fill *= 1 - side * slippage_at(costs, row, symbol)
        fee = position.units * fill * (costs.sell_fee if side > 0 else costs.buy_fee)
        tally.traded += position.units * fill
    carry = account.worth[_CARRY, symbol]
    carried = _accrued(costs, carry, row) - _accrued(costs, carry, position.entry_row)
    proceeds = position.units * (side * fill + (1 - side) * position.entry_price) - fee - carried
    position.exit_price, position.profit = fill, proceeds - position.outlay
    record(position, tally, trades)
    tally.costs += fee + carried + position.units * abs(fill - position.exit_quote)
    return float(proceeds)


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
