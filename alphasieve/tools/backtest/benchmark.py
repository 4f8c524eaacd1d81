"""The benchmark: equal amounts of the traded symbols, held as somebody could have held them.

Made equal every day, it would sell each close that bounced to the ask and buy each one at the bid,
and trade at stale and locked closes too. That is worth many points a year either way (Blume and
Stambaugh, 1983), and would be every strategy's alpha. Never made equal, it would end up as a bet on
the past's few winners. So it is made equal once a month.
"""

import math

import numpy as np

from alphasieve.schemas.venue import WEEKDAY_MARKETS
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.bar_arrays import per_panel
from alphasieve.tools.backtest.fills import listed_until
from alphasieve.tools.backtest.intrinsics import kernel, reduction, step
from alphasieve.tools.backtest.records import Records
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas import members_of
from alphasieve.tools.formulas.kernels.cells import read_only

_STATE = np.dtype(
    [
        ("end", np.int64),  # the last row on which it is listed
        ("has_ranges", np.bool_),  # closes alone have none, and yet can be traded
        ("has_traded", np.bool_),  # in the latest session
    ]
)


@per_panel
def benchmark_returns(panel: Panel) -> Floats:
    """Each row's return from the close before; 0 for the first.

    Currency pairs and futures take no capital to hold, so their benchmark is cash.
    """
    returns = np.zeros(len(panel.times))
    if panel.venue.market not in WEEKDAY_MARKETS:
        days = read_only(panel.sessions.view(np.int64))
        months = panel.sessions.astype("datetime64[M]").view(np.int64)
        states = np.zeros(len(panel.symbols), _STATE)
        states["end"] = listed_until(panel)
        high, low, close = map(panel.field, ("high", "low", "close"))
        marks, units = np.zeros((2, len(states)))
        members = read_only(members_of(panel))
        _hold(high, low, close, days, months, members, states, marks, units, returns)
    return returns


@kernel
def _hold(
    high: Floats,
    low: Floats,
    close: Floats,
    days: Ints,
    months: Ints,
    members: Bools,
    states: Records,
    marks: Floats,
    units: Floats,
    returns: Floats,
) -> None:
    worth = 0.0
    for row in range(len(close)):
        if row == 1 or days[row] != days[max(row - 1, 0)]:
            _trade(row, months[row] != months[row - 1], members[row - 1], states, marks, units)
            worth = _worth(units, marks)
        for symbol in range(len(marks)):
            if not math.isnan(close[row, symbol]):
                state, has_range = states[symbol], high[row, symbol] > low[row, symbol]
                marks[symbol] = close[row, symbol]
                state.has_ranges |= has_range
                state.has_traded |= has_range or not state.has_ranges
        before, worth = worth, _worth(units, marks)
        returns[row] = worth / before - 1 if before else 0.0


@step
def _trade(
    row: int, is_new_month: bool, members: Bools, states: Records, marks: Floats, units: Floats
) -> None:
    """At the close before a session. A symbol that was halted or locked all day stays as it is.

    One that joins in mid-month gets the mean holding. Only the proportions of `units` matter.
    """
    total, count = 0.0, 0
    for symbol in range(len(marks)):
        if not (marks[symbol] > 0 and states[symbol].end >= row and members[symbol]):
            units[symbol], states[symbol].has_traded = 0.0, False
        elif units[symbol] and (states[symbol].has_traded or not is_new_month):
            total, count = total + units[symbol] * marks[symbol], count + 1
    share = total / count if count else 1.0
    for symbol in range(len(marks)):
        if states[symbol].has_traded and (is_new_month or not units[symbol]):
            units[symbol] = share / marks[symbol]
        states[symbol].has_traded = False


@reduction
def _worth(units: Floats, marks: Floats) -> float:
    total = 0.0
    for symbol in range(len(units)):
        total += units[symbol] * marks[symbol]
    return total
