"""The trading rules for target weights. They know nothing of where the weights came from."""

import math
from typing import Any, NamedTuple

from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.cost_arrays import CostArrays, capacity_at, rates_at, slippage_at
from alphasieve.tools.backtest.fills import FillRules, is_blocked
from alphasieve.tools.backtest.intrinsics import kernel, step
from alphasieve.tools.backtest.portfolio_account import (
    CARRIED,
    FORCED,
    ORDERED,
    SETTLED,
    Account,
    add_slot,
    block_of,
    drop_idle_slots,
    fill_orders,
    find_turns,
    lane_of,
    mark,
    shrink_purchases,
    survey,
    take_table,
    trade_one,
    worth_of,
    write_orders,
)
from alphasieve.tools.backtest.records import (
    DELISTED,
    DUST,
    END_OF_DATA,
    REBALANCE,
    RUIN,
    TAKE_PROFIT,
    Records,
    record,
    set_levels,
    touched_level,
)


class PanelArrays(NamedTuple):
    """What is traded on. Prices are by row and symbol; `high` and `low` serve only stops."""

    open: Floats
    high: Floats
    low: Floats
    close: Floats
    costs: CostArrays
    fills: FillRules
    delistings: Bools
    """By row, whether any symbol is delisted there."""


class Targets(NamedTuple):
    """The signed shares of equity to hold after each rebalance. Symbols not listed have 0."""

    rows: Ints
    """At whose open each rebalance is traded."""
    symbols: Ints
    """By rebalance and place: the symbol, or -1. Empty if the places are the symbols."""
    weights: Floats
    """By rebalance and place. NaN stands for 0."""
    scales: Floats
    """What each rebalance's weights are multiplied by."""


class Policy(NamedTuple):
    """How an account moves toward its targets."""

    borrows: bool
    """If not, purchases shrink to what cash can pay for."""
    band: float
    trade_rate: float
    exits: Floats
    """The stop, the target and the trailing stop of a new position, each by rebalance and symbol.

    They are fractions, and infinite if there is none. An axis with one element serves all. The
    array is empty if there are no exits at all.
    """


class Output(NamedTuple):
    equity: Floats
    """At the closes of the panel's last rows."""
    tallies: Records
    trades: Records
    """Written as far as there is room."""
    weights: Floats
    """What is held at those closes. It starts zeroed, or is empty if nobody asks."""


@kernel
def trade_weights(
    panel: PanelArrays, targets: Targets, policy: Policy, account: Account, out: Output
) -> int:
    """Run one account from an equity of 1. Return how many slots it used at the end.

    It is long because the cash and the count of slots pass through all of it.
    """
    tally, years, rows = out.tallies[0], panel.costs.years, len(panel.close)
    first_row, guarded = rows - len(out.equity), len(policy.exits) > 0
    cash, count, rebalance, waiting = 1.0, 0, -1, 0
    for slot in range(len(account.slots)):
        block, i = block_of(account, slot), lane_of(slot)
        _set_terms(panel.costs, first_row, block, i, 0.0)
    for row in range(first_row, rows):
        if cash < 0 and policy.borrows:
            interest = -cash * panel.costs.margin_rate * (years[row] - years[row - 1])
            cash -= interest
            tally.costs += interest
        if rebalance + 1 < len(targets.rows) and targets.rows[rebalance + 1] == row:
            while rebalance + 1 < len(targets.rows) and targets.rows[rebalance + 1] == row:
                rebalance += 1
            count = waiting = _take_targets(targets, rebalance, panel.fills.ends, account, count)
        if waiting or guarded:
            mark(account, count, panel.open[row], panel.close[row])
        if guarded:
            waiting += _order_stops_at_open(account, count, policy.trade_rate)
        if waiting:
            cash = _trade_at_open(panel, policy, account, out, row, rebalance, count, cash)
        tally.exposed_rows += tally.positions > 0
        if guarded:
            cash += _stop_within_bar(panel, account, out, row, count)

        soon = min(row + 2, rows - 1)
        mark(
            account, count, panel.close[row], panel.open[soon - 1] if waiting else panel.close[soon]
        )
        if panel.delistings[row]:
            cash += _close_all(panel, account, out, row, count, DELISTED)
        worth, waiting, idle = survey(account, count, years[row])
        if idle and not account.is_table:
            count = drop_idle_slots(account, count)
        out.equity[row - first_row] = cash + worth
        tally.rows += 1
        if cash + worth <= 0:
            break
        for slot in range(count if len(out.weights) else 0):
            block, i = block_of(account, slot), lane_of(slot)
            value = block.units[i] * block.mark[i]
            out.weights[row - first_row, block.symbol[i]] = value / (cash + worth)

    reason = RUIN if out.equity[tally.rows - 1] <= 0 else END_OF_DATA
    cash += _close_all(panel, account, out, first_row + tally.rows - 1, count, reason)
    out.equity[tally.rows - 1] = cash
    return count


@step
def _take_targets(
    targets: Targets, rebalance: int, ends: Ints, account: Account, count: int
) -> int:
    """Give every slot its new weight, and every wanted symbol a slot. Return their count."""
    weights, scale, row = (
        targets.weights[rebalance],
        targets.scales[rebalance],
        targets.rows[rebalance],
    )
    if account.is_table:
        take_table(account, weights, scale, ends, row)
        return len(weights)
    for slot in range(count):
        block, i = block_of(account, slot), lane_of(slot)
        block.weight[i], block.state[i] = 0.0, ORDERED
    for place, symbol in enumerate(targets.symbols[rebalance]):
        if symbol < 0 or not abs(weights[place]) > 0 or ends[symbol] < row:
            continue
        if account.slots[symbol] < 0:
            add_slot(account, count, symbol)
            count += 1
        slot = account.slots[symbol]
        block_of(account, slot).weight[lane_of(slot)] += weights[place] * scale
    return count


@step
def _trade_at_open(
    panel: PanelArrays,
    policy: Policy,
    account: Account,
    out: Output,
    row: int,
    rebalance: int,
    count: int,
    cash: float,
) -> float:
    """Trade the slots that have an order and a bar. Return the cash."""
    tally, years = out.tallies[0], panel.costs.years[row]
    equity = max(cash + survey(account, count, years)[0], 0.0)
    tally.orders += write_orders(account, count, equity, policy.band, policy.trade_rate)
    if len(panel.fills.blocks) or _terms_vary(panel.costs):
        for slot in range(count):
            block, i = block_of(account, slot), lane_of(slot)
            if block.order[i]:
                _limit_order(panel, block, i, row, equity, tally)

    turning = account.turning[: find_turns(account, count)]
    for slot in turning:
        block, i = block_of(account, slot), lane_of(slot)
        units, holding = block.units[i], account.holdings[block.symbol[i]]
        if units:
            reason = holding.reason if holding.stopped else REBALANCE
            cash += _close(account, out, block, i, row, years, reason, True)
            block.order[i] += units
    if not policy.borrows:
        shrink_purchases(account, count, cash, years)
    cash += fill_orders(account, count, years, DUST * equity, tally)
    for slot in turning:
        block, i = block_of(account, slot), lane_of(slot)
        if block.units[i]:
            _open(account.holdings[block.symbol[i]], block, i, row, policy.exits, rebalance)
            tally.positions += 1
    return cash


@step
def _limit_order(
    panel: PanelArrays, block: Any, i: int, row: int, equity: float, tally: Any
) -> None:
    """Cut an order to what the bar can fill, carry the rest over, and set its costs."""
    symbol, order = block.symbol[i], block.order[i]
    most = capacity_at(panel.costs, row, symbol)
    if is_blocked(panel.fills, row, symbol, 1 if order > 0 else -1):
        most = 0.0
    if abs(order) > most:
        goal = (block.units[i] + order) * block.mark[i]
        _carry_over(block, i, goal / equity if goal else 0.0, most, tally)
        block.order[i], block.ready[i] = math.copysign(most, order), 0.0
    if _terms_vary(panel.costs):
        _set_terms(panel.costs, row, block, i, abs(block.order[i]))


@step
def _carry_over(block: Any, i: int, weight: float, filled: float, tally: Any) -> None:
    """An order is counted once, however long it waits."""
    if block.state[i] != CARRIED:
        tally.blocked += filled == 0
        tally.partial += filled > 0
    block.weight[i], block.state[i] = weight, CARRIED


@step
def _terms_vary(costs: CostArrays) -> bool:
    return costs.rates.size > 1 or costs.slippage.size > 1 or costs.has_size


@step
def _set_terms(costs: CostArrays, row: int, block: Any, i: int, units: float) -> None:
    rates = rates_at(costs, row, block.symbol[i])
    block.slippage[i] = slippage_at(costs, row, block.symbol[i], units)
    block.buy_fee[i], block.sell_fee[i] = rates.buy_fee, rates.sell_fee
    block.long_carry[i], block.short_carry[i] = rates.long_carry, rates.short_carry


@step
def _open(holding: Any, block: Any, i: int, row: int, exits: Floats, rebalance: int) -> None:
    """Write down a new trade."""
    side = 1 if block.units[i] > 0 else -1
    holding.symbol, holding.side, holding.entry_row = block.symbol[i], side, row
    holding.entry_price, holding.entry_quote = block.fill[i], block.mark[i]
    holding.stop, holding.target = -math.inf, math.inf
    if len(exits):
        at, symbol = min(rebalance, exits.shape[1] - 1), min(holding.symbol, exits.shape[2] - 1)
        set_levels(holding, exits[0, at, symbol], exits[1, at, symbol], exits[2, at, symbol])


@step
def _close(
    account: Account,
    out: Output,
    block: Any,
    i: int,
    row: int,
    years: float,
    reason: int,
    at_open: bool,
) -> float:
    """End a trade at its mark, and return the cash."""
    holding, tally, units = account.holdings[block.symbol[i]], out.tallies[0], block.units[i]
    if reason == END_OF_DATA:
        proceeds = worth_of(block, i, years)
        block.fill[i], block.profit[i] = block.mark[i], block.profit[i] + proceeds
        tally.costs += units * block.mark[i] - proceeds
    else:
        proceeds = trade_one(block, i, -units, years, tally)
    holding.units, holding.profit, holding.outlay = abs(units), block.profit[i], block.outlay[i]
    holding.exit_row, holding.exit_price, holding.exit_quote = row, block.fill[i], block.mark[i]
    holding.reason, holding.at_open = reason, at_open
    holding.stopped &= reason == END_OF_DATA
    record(holding, tally, out.trades)
    tally.positions -= 1
    block.profit[i] = block.tied[i] = block.outlay[i] = 0.0
    return proceeds


@step
def _close_all(
    panel: PanelArrays, account: Account, out: Output, row: int, count: int, reason: int
) -> float:
    """End every trade or, for `DELISTED`, those of the symbols that end here. Return the cash."""
    cash = 0.0
    for slot in range(count):
        block, i = block_of(account, slot), lane_of(slot)
        if reason == DELISTED and panel.fills.ends[block.symbol[i]] != row:
            continue
        if block.units[i]:
            _set_terms(panel.costs, row, block, i, abs(block.units[i]))
            cash += _close(account, out, block, i, row, panel.costs.years[row], reason, False)
        block.state[i] = block.state[i] if reason == END_OF_DATA else SETTLED
    return cash


@step
def _order_stops_at_open(account: Account, count: int, trade_rate: float) -> int:
    """Order out the positions that open beyond a level, or wait to leave. Return their count."""
    stopped = 0
    for slot in range(count):
        block, i = block_of(account, slot), lane_of(slot)
        holding, state = account.holdings[block.symbol[i]], block.state[i]
        # An exit that is already ordered for this open goes first.
        in_full = state == CARRIED or (state == ORDERED and trade_rate == 1)
        leaves = in_full and holding.side * block.weight[i] <= 0
        if holding.stopped:
            block.weight[i], block.state[i] = 0.0, CARRIED
        elif block.units[i] and block.ready[i] and not leaves:
            opening = holding.side * block.mark[i]
            holding.reason = touched_level(holding, opening, opening)
            if holding.reason != END_OF_DATA:
                holding.stopped, block.weight[i], block.state[i] = True, 0.0, FORCED
        stopped += holding.stopped
    return stopped


@step
def _stop_within_bar(
    panel: PanelArrays, account: Account, out: Output, row: int, count: int
) -> float:
    """Sell the positions that touch a level, as far as the bar allows. Return the cash."""
    cash, tally, years = 0.0, out.tallies[0], panel.costs.years[row]
    for slot in range(count):
        block, i = block_of(account, slot), lane_of(slot)
        symbol = block.symbol[i]
        holding = account.holdings[symbol]
        if not block.units[i] or holding.stopped or math.isnan(panel.open[row, symbol]):
            continue
        side, high, low = holding.side, panel.high[row, symbol], panel.low[row, symbol]
        quote, best = side * block.mark[i], high if side > 0 else -low
        holding.reason, most = (
            touched_level(holding, quote, quote),
            capacity_at(panel.costs, row, symbol),
        )
        if holding.reason == END_OF_DATA:
            holding.reason = touched_level(holding, low if side > 0 else -high, best)
            quote = holding.target if holding.reason == TAKE_PROFIT else holding.stop
        elif is_blocked(panel.fills, row, symbol, -side):
            most = 0.0
        if holding.reason == END_OF_DATA:
            holding.stop = max(holding.stop, best * holding.trail)
            continue
        if block.state[i] == CARRIED and side * block.order[i] < 0:
            most = 0.0  # a sale at the open has used this bar's volume
        block.mark[i] = side * quote
        _set_terms(panel.costs, row, block, i, abs(block.units[i]))
        if abs(block.units[i]) <= most * (1 + DUST):
            cash += _close(account, out, block, i, row, years, holding.reason, False)
            block.weight[i], block.state[i] = 0.0, SETTLED
        else:
            cash += trade_one(block, i, -side * most, years, tally)
            holding.stopped = True
            _carry_over(block, i, 0.0, most, tally)
    return cash
