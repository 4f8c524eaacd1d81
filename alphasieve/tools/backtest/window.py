"""The rows that a run is scored on, and what the benchmark returned over them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.benchmark import benchmark_returns
from alphasieve.tools.backtest.cost_arrays import CostArrays, cost_arrays
from alphasieve.tools.backtest.fills import FillRules, fill_rules, with_blocks
from alphasieve.tools.data.panel import Panel

_YEAR = np.timedelta64(31_557_600, "s")  # 365.25 days


class Obstacles(NamedTuple):
    """What a check adds to the market's own costs and rules, by row and symbol."""

    slippage: Floats
    no_purchase: Bools
    no_sale: Bools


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

    def hindered(self, obstacles: Obstacles) -> Self:
        slippage = np.ascontiguousarray(self.costs.slippage + obstacles.slippage)
        fills = with_blocks(self.fills, obstacles.no_purchase, obstacles.no_sale)
        return replace(self, costs=self.costs._replace(slippage=slippage), fills=fills)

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
