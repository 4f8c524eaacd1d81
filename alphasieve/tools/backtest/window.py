"""The rows that a run is scored on, and what the benchmark returned over them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.bar_arrays import per_panel
from alphasieve.tools.backtest.cost_arrays import CostArrays, cost_arrays
from alphasieve.tools.backtest.fills import FillRules, fill_rules, listed_until
from alphasieve.tools.backtest.intrinsics import kernel, reduction
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas import members_of
from alphasieve.tools.formulas.kernels.cells import read_only

_YEAR = np.timedelta64(31_557_600, "s")  # 365.25 days


@dataclass(frozen=True)
class Window:
    panel: Panel
    first_row: int
    costs: CostArrays
    fills: FillRules

    @classmethod
    def of(cls, panel: Panel, first_row: int, costs: Costs) -> Self:
        return cls(
            panel, first_row, cost_arrays(costs, panel), fill_rules(panel, bool(costs.capital))
        )

    @property
    def rows(self) -> int:
        return len(self.panel.times) - self.first_row

    @cached_property
    def benchmark_returns(self) -> Floats:
        """One for each scored row after the first."""
        return benchmark_returns(self.panel)[self.first_row + 1 :]

    @cached_property
    def benchmark(self) -> Floats:
        """The benchmark's equity, from 1."""
        return np.concatenate([[1.0], np.cumprod(1 + self.benchmark_returns)])

    def years(self, rows: Ints) -> Floats:
        """What the first so many scored rows span."""
        times = self.panel.times[self.first_row :]
        return np.asarray((times[rows - 1] - times[0]) / _YEAR, np.float64)


@per_panel
def benchmark_returns(panel: Panel) -> Floats:
    """Each row's return from the close before; 0 for the first.

    Weights are made equal at each session's last close, among the members of the universe that
    have had a price and will have another. Left to drift, they would end up as a bet on the past's
    few winners. Made equal on every intraday bar, they would earn the bounce between bid and ask.
    Currency pairs and futures take no capital to hold, so their benchmark is cash.
    """
    returns = np.zeros(len(panel.times))
    if panel.venue.market not in ("fx", "futures"):
        sessions = read_only(panel.sessions.view(np.int64))
        members = read_only(members_of(panel))
        marks, units = np.zeros((2, len(panel.symbols)))
        _hold_equally(
            panel.field("close"), sessions, members, listed_until(panel), marks, units, returns
        )
    return returns


@kernel
def _hold_equally(
    close: Floats,
    sessions: Ints,
    members: Bools,
    ends: Ints,
    marks: Floats,
    units: Floats,
    returns: Floats,
) -> None:
    worth = 0.0
    for row in range(len(close)):
        if row == 1 or sessions[row] != sessions[max(row - 1, 0)]:
            for symbol in range(len(marks)):
                member = (marks[symbol] > 0) & (ends[symbol] >= row) & members[row - 1, symbol]
                units[symbol] = 1 / marks[symbol] if member else 0.0
            worth = _worth(units, marks)
        for symbol in range(len(marks)):
            price = close[row, symbol]
            marks[symbol] = marks[symbol] if math.isnan(price) else price
        before, worth = worth, _worth(units, marks)
        returns[row] = worth / before - 1 if before else 0.0


@reduction
def _worth(units: Floats, marks: Floats) -> float:
    total = 0.0
    for symbol in range(len(units)):
        total += units[symbol] * marks[symbol]
    return total
