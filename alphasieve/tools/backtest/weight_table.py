"""Positions that were decided elsewhere, which can be traded and checked as a strategy is."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Floats, Times, digest_of
from alphasieve.tools.backtest.result import Backtest, run_weights
from alphasieve.tools.backtest.window import Obstacles
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel


@dataclass(frozen=True, eq=False)
class WeightTable:
    name: str
    timeframe: Timeframe
    symbols: tuple[str, ...]
    """Sorted."""
    times: Times
    """Of the bars at whose closes the weights were decided."""
    weights: Floats
    """Signed shares of equity, with a row for each time and a column for each symbol."""

    @property
    def fingerprint(self) -> str:
        return digest_of(self.symbols, self.times, self.weights)[:16]

    def on_each_bar(self, panel: Panel) -> Floats:
        """The latest weights at each close of a panel. NaN before the first."""
        latest = np.searchsorted(self.times, panel.times, "right") - 1
        return np.where(latest[:, None] >= 0, self.weights[latest], np.nan)

    def backtest(
        self,
        market: Market,
        costs: Costs,
        start: datetime | None = None,
        delay: int = 0,
        obstacles: Obstacles | None = None,
    ) -> Backtest:
        """With `delay`, each row of weights is traded so many bars late."""
        panel = market.panel(self.timeframe, self.symbols)
        rows = np.searchsorted(panel.times, self.times) + delay
        kept = (rows >= (panel.row_at(start) if start else 0)) & (rows < len(panel.times))
        return run_weights(self.weights[kept], rows[kept], panel, costs, obstacles=obstacles)
