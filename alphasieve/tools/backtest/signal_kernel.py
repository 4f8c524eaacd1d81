"""The trading rules for entries and exits, as a queue of events in one account.

Once a position is open, its exit depends on its own symbol alone. So each symbol has one event
pending at a time, and the bars between events cost only their marking. The account takes the
events in order of time, which is all that an entry's size and ruin depend on.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.bar_arrays import BarArrays
from alphasieve.tools.backtest.cost_arrays import CostArrays, capacity_at
from alphasieve.tools.backtest.fills import FillRules, is_blocked, is_halted
from alphasieve.tools.backtest.intrinsics import kernel, prefetch, step
from alphasieve.tools.backtest.records import (
    DELISTED,
    DUST,
    END_OF_DATA,
    MAX_HOLDING,
    RUIN,
    SIGNAL,
    Records,
    record,
)
from alphasieve.tools.backtest.signal_account import (
    Account,
    add_to,
    clear,
    held_worth,
    mark,
    row_of,
    settle,
    take_from,
)
from alphasieve.tools.backtest.signal_orders import (
    AT_LIMIT,
    AT_MARKET,
    OPENS,
    Rules,
    Signals,
    entry_quote,
    find_exit,
    first_entry,
    kind_of,
    next_set,
    read_orders,
    size,
)

# An event is one integer that sorts by row, then by these phases, then by symbol.
_EXIT_AT_OPEN, _ENTRY, _EXIT_LATER, _REVERSAL_LATER = range(4)
_SYMBOL_BITS, _PHASE_BITS = 24, 2
_NEVER = 2**62

# As NumPy values, for which numba does not compile every step a second time.
_AT_MARKET: Any = np.int64(AT_MARKET)
_SMALL: Any = np.False_

_NOTABLE_CUT = 0.1
"""Entries of equal size drift apart, so the last one often lacks a little cash. That is no cap."""


class Trading(NamedTuple):
    """What every grid point trades on."""

    bars: BarArrays
    costs: CostArrays
    fills: FillRules
    first_bars: Ints
    """Each symbol's first that is scored."""


@kernel
def trade_signals(
    on: Trading,
    signals: Signals,
    kinds: tuple[int, int],
    settings: Records,
    first_point: int,
    account: Account,
    equity: Floats,
    tallies: Records,
    trades: Records,
) -> None:
    """Run a grid point for each row of `equity`, whose columns are the panel's last rows.

    Trades are written down only as far as `trades` has room.
    """
    for run in range(len(equity)):
        rules = Rules(account.orders, settings[first_point + run], kinds[0], kinds[1])
        read_orders(signals, first_point + run, rules)
        if kinds[0] or kinds[1] or on.costs.has_size:
            _trade(on, rules, account, equity[run], tallies[run], trades)
            continue
        # The same call with constants, so that small orders at the open get a shorter copy of it.
        rules = Rules(rules.orders, rules.settings, _AT_MARKET, _AT_MARKET)
        small = CostArrays(*on.costs[:-1], _SMALL)
        plain = Trading(on.bars, small, on.fills, on.first_bars)
        _trade(plain, rules, account, equity[run], tallies[run], trades)


@step
def _trade(
    on: Trading, rules: Rules, account: Account, equity: Floats, tally: Any, trades: Records
) -> None:
    """One grid point. It is long because the account's cash and clocks pass through all of it.

    A row is *settled* once no event can change it. One position, the `leader`, is valued then,
    along with the cash. Any others are added to `equity` from one of their events to the next,
    up to the row `marked`.
    """
    bars, costs = on.bars, on.costs
    rows = len(costs.years)
    first_row = rows - len(equity)
    account.queue[:] = _NEVER
    for symbol in range(len(on.first_bars)):
        clear(account, symbol)
        event = _next_entry(bars, rules, account.positions[symbol], on.first_bars[symbol])
        _enqueue(account.queue, symbol, event)

    cash = equity_at_open = 1.0
    settled = marked = exposed = sized = first_row
    leader, ruined, has_prices = -1, False, rules.long_kind != 0 or rules.short_kind != 0
    while True:
        event = account.queue[1]
        row = _row_of(event, rows)
        if row > settled:
            closes = equity[settled - first_row :]
            solvent = settle(bars, costs, account, leader, cash, settled, row, marked, closes)
            ruined = solvent < row
            settled = solvent + ruined
        if ruined or row == rows:
            break
        symbol, phase = event & ((1 << _SYMBOL_BITS) - 1), event >> _SYMBOL_BITS & 3
        position = account.positions[symbol]
        if sized < row and (phase == _ENTRY or (phase == _EXIT_LATER and has_prices)):
            sized, equity_at_open = row, cash
            if leader >= 0 or marked >= row:
                equity_at_open += held_worth(account.worth, bars.open_marks[row], costs.years[row])
        if phase in (_EXIT_AT_OPEN, _EXIT_LATER):
            proceeds, event = _exit(on, rules, account, position, tally, trades)
            cash += proceeds
        else:
            spent, event = _enter(on, rules, account, position, row, cash, equity_at_open, tally)
            cash -= spent
        _enqueue(account.queue, symbol, event)

        if not position.side:
            leader = -1 if leader == symbol else leader
            continue
        if leader < 0:
            leader = symbol
        elif leader != symbol:
            until = _row_of(event, rows)
            equity[max(marked, row) - first_row : until - first_row] = 0.0
            marked = max(marked, until)
            closes = equity[row - first_row : until - first_row]
            mark(bars, costs, account, symbol, 0.0, row, closes, True)
        held_until = position.exit_row + 1 - position.at_open
        tally.exposed_rows += max(held_until - max(exposed, row), 0)
        exposed = max(exposed, held_until)

    for position in account.positions:
        if position.side:
            position.reason = RUIN if ruined else END_OF_DATA
            position.exit_row, position.at_open = settled - 1, False
            position.exit_quote = bars.close_marks[position.symbol, settled - 1]
            tally.blocked += 0 <= position.blocked_row < settled
            cash += take_from(costs, account, position, position.units, tally)
            record(position, tally, trades)
    tally.rows = settled - first_row
    tally.exposed_rows -= max(exposed - settled, 0)
    equity[tally.rows - 1] = cash


@step
def _enter(
    on: Trading,
    rules: Rules,
    account: Account,
    position: Any,
    row: int,
    cash: float,
    equity: float,
    tally: Any,
) -> tuple[float, int]:
    """Fill an entry, or more of one. Return the cash spent, and the symbol's next event."""
    symbol, bar, side, is_new = (
        position.symbol,
        position.bar,
        position.side_ordered,
        not position.side,
    )
    quote = on.bars.open[bar]
    if is_new and kind_of(rules, side):
        quote = position.entry_quote
    elif is_new:
        position.entry_quote = quote
    blocked = is_halted(on.fills, row, symbol) or (
        is_blocked(on.fills, row, symbol, side) and quote == on.bars.open[bar]
    )
    if is_new:
        share = size(rules, bar - 1)
        position.unfilled = min(share * equity, cash)
        tally.blocked += blocked
        tally.orders += not blocked
        if not blocked and share * equity > cash:
            tally.capped_entries += share > 1 or cash < (1 - _NOTABLE_CUT) * share * equity
        if blocked or not position.unfilled > DUST * abs(equity):
            return 0.0, _next_entry(on.bars, rules, position, bar)
        position.side = side

    spent, money = 0.0, min(position.unfilled, cash)
    if not blocked and money > 0:
        spent = add_to(on.costs, account, position, row, quote, money, tally)
    if not blocked:
        position.unfilled = money - spent
    if is_new:
        tally.partial += position.unfilled > 0
        _plan_exit(on, rules, position)
    if on.costs.has_size and position.unfilled > 0 and bar < position.last_entry_bar:
        position.bar = bar + 1
        return spent, _event(row_of(on.bars, symbol, bar + 1), _ENTRY, symbol)
    return spent, _exit_event(position)


@step
def _exit(
    on: Trading, rules: Rules, account: Account, position: Any, tally: Any, trades: Records
) -> tuple[float, int]:
    """Fill an exit, as far as the bar allows. Return the cash, and the symbol's next event."""
    symbol, bar, side, units = position.symbol, position.exit_bar, position.side, position.units
    if position.at_open:
        position.exit_quote = on.bars.open[bar]
    most = capacity_at(on.costs, position.exit_row, symbol)
    if on.costs.has_size and position.reason != DELISTED and units > most * (1 + DUST):
        units = most
    proceeds = take_from(on.costs, account, position, units, tally)
    if on.costs.has_size and units < position.units:
        position.units -= units
        tally.partial += not position.exit_waits
        position.exit_waits = True
        _exit_at_open(on, position, bar + 1)
        return proceeds, _exit_event(position)

    tally.blocked += position.blocked_row >= 0
    record(position, tally, trades)
    at_open, row = position.at_open, position.exit_row
    reverses = position.reason in (SIGNAL, MAX_HOLDING)
    if kind_of(rules, -side):
        reverses = position.reason != DELISTED and row > position.entry_row
    clear(account, symbol)
    quote = entry_quote(on.bars, rules, -side, bar) if reverses else math.nan
    if math.isnan(quote) or (not at_open and quote == on.bars.open[bar]):
        return proceeds, _next_entry(on.bars, rules, position, bar)
    position.bar, position.side_ordered, position.entry_quote = bar, -side, quote
    return proceeds, _event(row, _ENTRY if at_open else _REVERSAL_LATER, symbol)


@step
def _next_entry(bars: BarArrays, rules: Rules, position: Any, bar: int) -> int:
    """The event of the first entry that is decided at this bar's close or later, and is reached."""
    symbol = position.symbol
    final = bars.starts[symbol + 1] - 1
    decided = next_set(rules.orders[OPENS], bar, final)
    while decided < final:
        side, quote = first_entry(bars, rules, decided + 1)
        if side:
            _fetch_open(bars, decided + 1)
            position.bar, position.side_ordered, position.entry_quote = decided + 1, side, quote
            return _event(row_of(bars, symbol, decided + 1), _ENTRY, symbol)
        decided = next_set(rules.orders[OPENS], decided + 1, final)
    return _NEVER


@step
def _plan_exit(on: Trading, rules: Rules, position: Any) -> None:
    entry = position.bar
    position.reason, bar, quote = find_exit(on.bars, rules, position)
    position.blocked_row, position.exit_waits = -1, False
    at_open = not math.isnan(quote) and quote == on.bars.open[bar]
    row = row_of(on.bars, position.symbol, bar)
    # The rest of a limit order lapses with its bar. The rest of any other waits for the exit.
    position.last_entry_bar = entry if kind_of(rules, position.side) == AT_LIMIT else bar - at_open
    if math.isnan(quote) or (at_open and bar > entry):
        _exit_at_open(on, position, bar + math.isnan(quote))
    elif is_halted(on.fills, row, position.symbol) or (
        at_open and is_blocked(on.fills, row, position.symbol, -position.side)
    ):
        _exit_at_open(on, position, bar)
    else:
        position.exit_bar, position.exit_row = bar, row
        position.exit_quote, position.at_open = quote, False


@step
def _exit_at_open(on: Trading, position: Any, bar: int) -> None:
    """Plan the exit for the first open from this bar on that allows it, or else the data's end."""
    bars, symbol = on.bars, position.symbol
    final = bars.starts[symbol + 1] - 1
    while bar <= final:
        row = row_of(bars, symbol, bar)
        if not is_blocked(on.fills, row, symbol, -position.side):
            _fetch_open(bars, bar)
            position.exit_bar, position.exit_row, position.at_open = bar, row, True
            return
        if not position.exit_waits:
            position.blocked_row, position.exit_waits = row, True
        bar += 1
    position.exit_ordered = position.reason != END_OF_DATA
    position.exit_bar, position.exit_row = final, on.fills.ends[symbol]
    position.exit_quote, position.at_open = bars.close[final], False
    position.reason = DELISTED if position.exit_row < len(bars.open_marks) - 1 else END_OF_DATA


@step
def _fetch_open(bars: BarArrays, bar: int) -> None:
    """Trades lie far apart, so a price is fetched while the bars before it are marked."""
    prefetch(bars.open[bar:].ctypes.data)


@step
def _exit_event(position: Any) -> int:
    if position.reason == END_OF_DATA:
        return _NEVER
    phase = _EXIT_AT_OPEN if position.at_open else _EXIT_LATER
    return _event(position.exit_row, phase, position.symbol)


@step
def _event(row: int, phase: int, symbol: int) -> int:
    return (row << _PHASE_BITS | phase) << _SYMBOL_BITS | symbol


@step
def _row_of(event: int, rows: int) -> int:
    return min(event >> (_SYMBOL_BITS + _PHASE_BITS), rows)


@step
def _enqueue(queue: Ints, symbol: int, event: int) -> None:
    node = len(queue) // 2 + symbol
    queue[node] = event
    while node > 1:
        event = min(event, queue[node ^ 1])
        node >>= 1
        queue[node] = event
