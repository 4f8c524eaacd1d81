"""The trading rules for entries and exits, as a queue of events in one account.

Once a position is open, its exit depends on its own symbol alone. So each symbol has one event
pending at a time, and the bars between events cost only their marking. The account takes the
events in order of time, which is all that an entry's size and ruin depend on.
"""

import math
from typing import Any

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.bar_arrays import BarArrays
from alphasieve.tools.backtest.costs import CostArrays
from alphasieve.tools.backtest.intrinsics import kernel, step
from alphasieve.tools.backtest.records import (
    DELISTED,
    DUST,
    END_OF_DATA,
    MAX_HOLDING,
    RUIN,
    SIGNAL,
    STOP_LOSS,
    TAKE_PROFIT,
    TRAILING_STOP,
    Records,
)
from alphasieve.tools.backtest.signal_account import (
    CLOSES_LONG,
    CLOSES_SHORT,
    MAX_BARS,
    MIN_DAYS,
    OPENS,
    STOP,
    TARGET,
    TRAIL,
    Account,
    Signals,
    clear,
    close_position,
    held_worth,
    is_set,
    mark,
    next_set,
    open_position,
    read_orders,
    row_of,
    setting,
    settle,
    side_ordered,
    size,
)

# An event is one integer that sorts by row, then by these phases, then by symbol.
_EXIT_AT_OPEN, _ENTRY, _EXIT_LATER = range(3)
_SYMBOL_BITS, _PHASE_BITS = 24, 2
_NEVER = 2**62

_DAY = 86_400


@kernel
def trade_signals(
    bars: BarArrays,
    costs: CostArrays,
    first_bars: Ints,
    signals: Signals,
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
        point = first_point + run
        read_orders(signals, point, account.orders)
        _trade(bars, costs, first_bars, settings[point], account, equity[run], tallies[run], trades)


@step
def _trade(
    bars: BarArrays,
    costs: CostArrays,
    first_bars: Ints,
    settings: Records,
    account: Account,
    equity: Floats,
    tally: Any,
    trades: Records,
) -> None:
    """One grid point. It is long because the account's cash and clocks pass through all of it.

    A row is *settled* once no event can change it. One position, the `leader`, is valued then,
    along with the cash. Any others are added to `equity` as they open, up to the row `marked`.
    """
    rows = len(costs.years)
    first_row = rows - len(equity)
    account.queue[:] = _NEVER
    for symbol in range(len(first_bars)):
        clear(account, symbol)
        _await_entry(bars, settings, account, symbol, first_bars[symbol])

    cash = equity_at_open = 1.0
    settled = marked = exposed = sized = first_row
    leader, ruined = -1, False
    while True:
        event = account.queue[1]
        row = min(event >> (_SYMBOL_BITS + _PHASE_BITS), rows)
        if row > settled:
            closes = equity[settled - first_row :]
            solvent = settle(bars, costs, account, leader, cash, settled, row, marked, closes)
            ruined = solvent < row
            settled = solvent + ruined
        if ruined or row == rows:
            break
        symbol = event & ((1 << _SYMBOL_BITS) - 1)
        position = account.positions[symbol]
        bar = position.bar
        if position.side:
            cash += close_position(costs, account, position, tally, trades)
            reverses = position.reason in (SIGNAL, MAX_HOLDING) and (
                side_ordered(account.orders, bar - 1) == -position.side
            )
            clear(account, symbol)
            leader = -1 if leader == symbol else leader
            _await_entry(bars, settings, account, symbol, bar - reverses)
            continue

        tally.orders += 1
        if sized < row:
            sized, equity_at_open = row, cash
            if leader >= 0 or marked >= row:
                equity_at_open += held_worth(account.worth, bars.open_marks[row], costs.years[row])
        spend = min(size(settings, bar - 1) * equity_at_open, cash)
        if not spend > DUST * abs(equity_at_open):
            _await_entry(bars, settings, account, symbol, bar)
            continue
        cash -= spend
        open_position(bars, costs, account, position, spend, tally)
        _await_exit(bars, settings, account, position)
        if leader < 0:
            leader = symbol
        else:
            until = position.exit_row + (position.reason == END_OF_DATA)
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
            cash += close_position(costs, account, position, tally, trades)
    tally.rows = settled - first_row
    tally.exposed_rows -= max(exposed - settled, 0)
    equity[tally.rows - 1] = cash


@step
def _await_entry(
    bars: BarArrays, settings: Records, account: Account, symbol: int, bar: int
) -> None:
    """Queue the first entry that is decided at this bar's close or later."""
    position, end = account.positions[symbol], bars.starts[symbol + 1]
    decided = next_set(account.orders[OPENS], bar, end)
    position.exit_ordered = position.side_ordered = 0
    event = _NEVER
    if decided < end - 1:
        position.bar = decided + 1
        event = _event(row_of(bars, symbol, decided + 1), _ENTRY, symbol)
    elif decided < end:
        position.side_ordered = side_ordered(account.orders, decided)
        position.size_ordered = size(settings, decided)
    _enqueue(account.queue, symbol, event)


@step
def _await_exit(bars: BarArrays, settings: Records, account: Account, position: Any) -> None:
    """Find how a new position ends, and queue that. It is long because the rules' order matters.

    Prices are multiplied by the side, so that for a short too the stop is below and the target
    above.
    """
    side, entry, final = position.side, position.bar, bars.starts[position.symbol + 1] - 1
    best = side * position.entry_price
    stop = best * (1 - side * setting(settings[STOP], entry - 1))
    target = best * (1 + side * setting(settings[TARGET], entry - 1))
    trail = 1 - side * setting(settings[TRAIL], entry - 1)
    most_bars = setting(settings[MAX_BARS], entry - 1)
    last = entry + math.ceil(min(most_bars, final - entry + 1)) - 1
    wait = _DAY * setting(settings[MIN_DAYS], entry - 1)
    closes = account.orders[CLOSES_LONG if side > 0 else CLOSES_SHORT]
    worsts, bests = (bars.low, bars.high) if side > 0 else (bars.high, bars.low)
    rounding = DUST * position.entry_price

    floor = max(stop, best * trail)
    guarded = floor > -math.inf or target < math.inf
    reason, bar, quote, at_open = END_OF_DATA, entry, math.nan, False
    while True:
        if guarded:
            opening, reach = side * bars.open[bar], side * bests[bar]
            if side * worsts[bar] <= floor + rounding or reach >= target - rounding:
                at_open = opening <= floor + rounding or opening >= target - rounding
                lowest = opening if at_open else side * worsts[bar]
                stopped = lowest <= floor + rounding
                reason = (TRAILING_STOP if floor > stop else STOP_LOSS) if stopped else TAKE_PROFIT
                quote = side * (opening if at_open else floor if stopped else target)
                break
            floor = max(floor, reach * trail)
        else:
            bar = next_set(closes, bar, last)
        if is_set(closes, bar) and (not wait or _age(bars, entry, bar, final) >= wait):
            reason = SIGNAL
            break
        if bar == last:
            if bar - entry + 1 >= most_bars:
                reason = MAX_HOLDING
            break
        bar += 1

    ordered = reason in (SIGNAL, MAX_HOLDING)
    if ordered and bar < final:
        bar, quote, at_open = bar + 1, bars.open[bar + 1], True
    elif ordered or reason == END_OF_DATA:
        position.exit_ordered = ordered
        if ordered and side_ordered(account.orders, bar) == -side:
            position.side_ordered, position.size_ordered = -side, size(settings, bar)
        reason = DELISTED if bars.rows[bar] < len(bars.open_marks) - 1 else END_OF_DATA
        quote = bars.close[bar]
    position.bar, position.exit_quote = bar, quote
    position.exit_row = row_of(bars, position.symbol, bar)
    position.reason, position.at_open = reason, at_open and bar > entry
    position.stop, position.target = side * floor, side * target
    phase = _EXIT_AT_OPEN if position.at_open else _EXIT_LATER
    event = _event(position.exit_row, phase, position.symbol)
    _enqueue(account.queue, position.symbol, _NEVER if reason == END_OF_DATA else event)


@step
def _age(bars: BarArrays, entry: int, bar: int, final: int) -> int:
    """Seconds from the entry bar's open to the open after this bar."""
    next_row = bars.rows[bar + 1] if bar < final else bars.rows[bar] + 1
    return int(bars.seconds[next_row] - bars.seconds[bars.rows[entry]])


@step
def _event(row: int, phase: int, symbol: int) -> int:
    return (row << _PHASE_BITS | phase) << _SYMBOL_BITS | symbol


@step
def _enqueue(queue: Ints, symbol: int, event: int) -> None:
    node = len(queue) // 2 + symbol
    queue[node] = event
    while node > 1:
        event = min(event, queue[node ^ 1])
        node >>= 1
        queue[node] = event
