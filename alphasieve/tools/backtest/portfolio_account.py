"""The account of a portfolio, and the arithmetic that is done on all its holdings at once.

Each symbol that is held or wanted has a *slot*, and the slots in use are the first ones. So a book
of 50 among 5,000 symbols costs what 50 do. Slots lie in blocks that keep each field together, which
lets the compiler work on several holdings with one instruction. For a whole table of weights every
symbol keeps the slot of its own number, so that prices too are read several at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.intrinsics import greater, lowest_bit, prefetch, reduction, step
from alphasieve.tools.backtest.records import DUST, TRADE_FIELDS, Records

LANES = 128
"""Slots to a block."""
_PADDED = LANES + 8  # fields that lie a power of two apart would fight over the same cache lines

SETTLED, ORDERED, FORCED, CARRIED = 0.0, 1.0, 2.0, 3.0
"""A slot's state: done, given a new target, stopped out, or left with the rest of an order."""

_CLOSED_BELOW = 1e-9
"""The share of equity at which a position that is run down by parts is closed."""

_KEPT = (
    "units",  # negative for a short
    "mark",  # the latest price
    "state",
    "weight",  # the target
    "carry",  # a year, on the value at the latest fill
    "carry_from",  # in years
    "profit",  # the trade's cash flow so far
    "tied",  # the money that is in the trade now
    "outlay",  # the most that ever was
)
_FOR_ONE_OPEN = (
    "ready",  # 1 if the order can be finished at this open
    "order",  # in units, negative for a sale
    "fill",
    "slippage", "buy_fee", "sell_fee", "long_carry", "short_carry",
)  # fmt: skip
BLOCK = np.dtype(
    [("symbol", np.int64, _PADDED), *((f, np.float64, _PADDED) for f in _KEPT + _FOR_ONE_OPEN)]
)
_KEPT_FIELDS = 1 + len(_KEPT)

HOLDING = np.dtype([*TRADE_FIELDS, ("stopped", np.int64)])
"""`stopped` tells that a stop or a target has ordered the exit, which is not yet complete."""


class Account(NamedTuple):
    """Its cash includes what short sales brought in."""

    blocks: Records
    words: Ints
    """The memory of `blocks`, by block, field and lane."""
    slots: Ints
    """Each symbol's slot, or -1."""
    holdings: Records
    """By symbol: what is written only when a trade starts or ends."""
    turning: Ints
    """Scratch, for `find_turns`."""
    flags: NDArray[np.uint8]
    """Likewise, with one for each lane."""
    is_table: bool
    """Whether every symbol keeps the slot of its own number."""


def new_account(symbols: int, is_table: bool) -> Account:
    blocks = np.zeros(-(-symbols // LANES), BLOCK)
    words = blocks.view(np.int64).reshape(len(blocks), -1, _PADDED)
    slots, holdings = np.full(symbols, -1), np.zeros(symbols, HOLDING)
    if is_table:
        slots, blocks["mark"] = np.arange(symbols), 1.0
        blocks["symbol"][slots // LANES, slots % LANES] = slots
    scratch = np.empty(symbols, np.int64), np.zeros(LANES, np.uint8)
    return Account(blocks, words, slots, holdings, *scratch, is_table)


@step
def block_of(account: Account, slot: int) -> Any:
    return account.blocks[np.uint64(slot) // np.uint64(LANES)]


@step
def lane_of(slot: int) -> Any:
    return np.uint64(slot) % np.uint64(LANES)


@step
def lanes_in(block: int, count: int) -> Any:
    """Lanes are unsigned, since allowing for a negative index would stop the vector loads."""
    return np.uint64(min(count - block * LANES, LANES))


@step
def blocks_for(count: int) -> int:
    return (count + LANES - 1) // LANES


@step
def add_slot(account: Account, slot: int, symbol: int) -> None:
    account.words[slot // LANES, :_KEPT_FIELDS, slot % LANES] = 0
    block, i = block_of(account, slot), lane_of(slot)
    block.symbol[i], block.mark[i], block.state[i] = symbol, 1.0, ORDERED
    account.slots[symbol] = slot


@step
def drop_idle_slots(account: Account, count: int) -> int:
    """Move the last slots into those that hold and want nothing. Return how many are left."""
    for slot in range(count - 1, -1, -1):
        block, i = block_of(account, slot), lane_of(slot)
        if block.units[i] == 0 and block.state[i] == SETTLED:
            count, symbol = count - 1, block.symbol[i]
            for field in range(_KEPT_FIELDS):
                last = account.words[count // LANES, field, count % LANES]
                account.words[slot // LANES, field, i] = last
            account.slots[block.symbol[i]], account.slots[symbol] = slot, -1
    return count


@step
def mark(account: Account, count: int, prices: Floats, later: Floats) -> None:
    """Take the prices of the symbols that have one, and start to fetch some `later` ones."""
    for number in range(blocks_for(count)):
        block, found = account.blocks[number], prices[number * LANES :]
        if not account.is_table:
            for i in range(lanes_in(number, count)):
                prefetch(np.int64(later.ctypes.data) + 8 * block.symbol[i])
                block.fill[i] = prices[np.uint64(block.symbol[i])]
            for i in range(lanes_in(number, count)):
                _take_price(block, i, block.fill[i])
            continue
        for line in range(number * LANES, (number + 1) * LANES, 8):
            prefetch(np.int64(later.ctypes.data) + 8 * line)
        for i in range(lanes_in(number, count)):
            _take_price(block, i, found[i])


@step
def _take_price(block: Any, i: int, price: float) -> None:
    last = block.mark[i]
    block.mark[i], block.ready[i] = (
        price if price == price else last,
        1.0 if price == price else 0.0,
    )


@step
def take_table(account: Account, weights: Floats, scale: float, ends: Ints, row: int) -> None:
    """Give every symbol its weight from a row of a table."""
    for number in range(len(account.blocks)):
        block, own, own_ends = (
            account.blocks[number],
            weights[number * LANES :],
            ends[number * LANES :],
        )
        for i in range(lanes_in(number, len(weights))):
            weight = own[i] * scale
            is_wanted = (abs(weight) > 0) & (own_ends[i] >= row)
            block.weight[i] = weight if is_wanted else 0.0
            block.state[i] = ORDERED if is_wanted | (block.units[i] != 0) else SETTLED


@step
def worth_of(block: Any, i: int, years: float) -> float:
    return float(block.units[i] * block.mark[i] - block.carry[i] * (years - block.carry_from[i]))


@reduction
def survey(account: Account, count: int, years: float) -> tuple[float, int, int]:
    """What all holdings are worth, how many slots have an order, and how many are idle."""
    worth = waiting = idle = 0.0
    for number in range(blocks_for(count)):
        block = account.blocks[number]
        for i in range(lanes_in(number, count)):
            worth += worth_of(block, i, years)
            is_settled = block.state[i] == SETTLED
            waiting += 0.0 if is_settled else 1.0
            idle += 1.0 if is_settled & (block.units[i] == 0) else 0.0
    return worth, int(waiting), int(idle)


@reduction
def write_orders(account: Account, count: int, equity: float, band: float, rate: float) -> int:
    """Work out each order in units. Return how many would start a trade."""
    entries = 0.0
    for number in range(blocks_for(count)):
        block = account.blocks[number]
        for i in range(lanes_in(number, count)):
            units, target, is_new = (
                block.units[i],
                block.weight[i] * equity,
                block.state[i] == ORDERED,
            )
            gap = target - units * block.mark[i]
            goal = target - (1 - rate) * gap if is_new else target
            goal = 0.0 if (target == 0) & (abs(goal) < _CLOSED_BELOW * equity) else goal
            order = goal / block.mark[i] - units
            wanted = (block.ready[i] != 0) & (block.state[i] != SETTLED)
            wanted &= ~(is_new & (target != 0) & (abs(gap) <= band * equity))
            entries += 1.0 if wanted & is_new & (units == 0) & (goal != 0) else 0.0
            wanted &= (goal == 0) | (abs(order * block.mark[i]) > DUST * equity)
            block.order[i] = order if wanted else 0.0
    return int(entries)


@step
def find_turns(account: Account, count: int) -> int:
    """List the slots whose orders start a trade, end one or do both. Return how many there are."""
    found, flags = 0, account.flags
    for number in range(blocks_for(count)):
        block = account.blocks[number]
        flags[:] = 0
        for i in range(lanes_in(number, count)):
            units, order = block.units[i], block.order[i]
            flags[i] = (units * (units + order) <= 0) & (order != 0)
        # Few slots turn, so their flags are read eight at a time.
        for word, bits in enumerate(flags.view(np.int64)):
            while bits:
                account.turning[found] = number * LANES + 8 * word + (lowest_bit(bits) >> 3)
                found, bits = found + 1, bits & (bits - 1)
    return found


@reduction
def shrink_purchases(account: Account, count: int, cash: float, years: float) -> None:
    """Cut the orders that add to positions, in proportion, to what can be paid without a loan.

    A short ties up its value, on top of the proceeds that will buy it back.
    """
    free, needed = cash, 0.0
    for number in range(blocks_for(count)):
        block = account.blocks[number]
        for i in range(lanes_in(number, count)):
            order, slippage = block.order[i], block.slippage[i]
            fee = (1 + slippage) * block.buy_fee[i]
            fee = fee if order > 0 else (1 - slippage) * block.sell_fee[i]
            value, adds = abs(order) * block.mark[i], order * block.units[i] >= 0
            needed += value * (1 + slippage + fee) if adds else 0.0
            free += 0.0 if adds else value * (1 - slippage - fee)
            free += worth_of(block, i, years) - abs(block.units[i]) * block.mark[i]
    if greater(free, 0.0) >= needed:
        return
    share = greater(free, 0.0) / needed
    for number in range(blocks_for(count)):
        block = account.blocks[number]
        for i in range(lanes_in(number, count)):
            block.order[i] *= share if block.order[i] * block.units[i] >= 0 else 1.0


@reduction
def fill_orders(account: Account, count: int, years: float, dust: float, tally: Any) -> float:
    """Trade every order, none of which passes through zero. Return the cash that this brings."""
    cash = traded = paid = 0.0
    for number in range(blocks_for(count)):
        block = account.blocks[number]
        for i in range(lanes_in(number, count)):
            order = block.order[i] if abs(block.order[i] * block.mark[i]) > dust else 0.0
            proceeds, value, cost = _trade(block, i, order, years)
            cash, traded, paid = cash + proceeds, traded + value, paid + cost
            block.state[i] = SETTLED if block.ready[i] else block.state[i]
    tally.traded += traded
    tally.costs += paid
    return cash


@step
def trade_one(block: Any, i: int, order: float, years: float, tally: Any) -> float:
    """Fill one order at the slot's mark, and return the cash."""
    proceeds, value, cost = _trade(block, i, order, years)
    tally.traded += value
    tally.costs += cost
    return proceeds


@step
def _trade(block: Any, i: int, order: float, years: float) -> tuple[float, float, float]:
    """Return the cash, the value traded and the costs. It is written to be vectorised."""
    slippage, buy_fee, sell_fee = block.slippage[i], block.buy_fee[i], block.sell_fee[i]
    long_carry, short_carry = block.long_carry[i], block.short_carry[i]
    carry, carry_from, outlay = block.carry[i], block.carry_from[i], block.outlay[i]
    fill = block.mark[i] * (1 + (slippage if order > 0 else -slippage))
    value, units = abs(order) * fill, block.units[i] + order
    owed = carry * (years - carry_from)
    charges = value * (buy_fee if order > 0 else sell_fee) + (owed if order != 0 else 0.0)
    proceeds = -order * fill - charges
    adds = order * units > 0
    tied = block.tied[i] + (value if adds else -value) + charges
    rate = long_carry if units > 0 else short_carry
    block.units[i], block.fill[i], block.tied[i] = units, fill, tied
    block.profit[i] += proceeds
    block.outlay[i] = greater(outlay, tied if adds else 0.0)
    block.carry[i] = abs(units) * fill * rate if order != 0 else carry
    block.carry_from[i] = years if order != 0 else carry_from
    return proceeds, value, charges + abs(order) * block.mark[i] * slippage
