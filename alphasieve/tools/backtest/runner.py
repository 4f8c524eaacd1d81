"""What a backtest and a sweep have in common: a strategy set up on a market, over a grid."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import BacktestError
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.inputs import first_defined, inputs_of
from alphasieve.tools.backtest.parameter_grid import Chunk, ParameterGrid
from alphasieve.tools.backtest.portfolio_trader import PortfolioTrader
from alphasieve.tools.backtest.records import Records
from alphasieve.tools.backtest.signal_trader import EQUAL_SHARE, SignalTrader, equal_shares
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import Evaluator, Term
from alphasieve.tools.formulas.membership import IN_UNIVERSE
from alphasieve.tools.strategy import CompiledStrategy

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""The built-in `map`, or a thread pool's."""


class Runner:
    """Loads the series that the grid's points read, and scores what its trader makes of them."""

    def __init__(
        self,
        strategy: CompiledStrategy,
        market: Market,
        grid: ParameterGrid,
        supplied: Mapping[str, Floats],
        delay: int = 0,
    ) -> None:
        self.grid = grid
        self._name, self._market = strategy.config.name, market
        self.panel = market.panel(strategy.timeframe, strategy.symbols)
        if self.panel.has(IN_UNIVERSE.name) and not strategy.rebalance:
            supplied = {**supplied, EQUAL_SHARE.name: equal_shares(self.panel)}
        self._evaluator = Evaluator(market, strategy.timeframe, strategy.symbols, supplied)
        self._series: dict[Term, Floats] = {}
        self.trader: SignalTrader | PortfolioTrader
        if strategy.rebalance:
            self.trader = PortfolioTrader(
                strategy.rules, strategy.rebalance, grid, self._evaluator, delay
            )
        else:
            self.trader = SignalTrader(strategy.rules, grid, self._evaluator, delay)

    def window(self, costs: Costs, start: datetime | None, earliest_row: int) -> Window:
        first_row = max(0 if start is None else self.panel.row_at(start), earliest_row)
        rows = len(self.panel.times) - first_row
        if rows < 2:
            raise BacktestError(
                f"{self._name} has {rows} {self.panel.timeframe} bars of {self._market.name} to "
                "trade on, and needs at least 2. Use more data, a finer timeframe or shorter "
                "windows."
            )
        return Window.of(self.panel, first_row, costs)

    def warm_row(self, spread: Map = map) -> int:
        """The first row on which all the rules' inputs exist, at every grid point."""
        series = self.grid.series_at(np.arange(self.grid.size))
        inputs = dict.fromkeys(part for term in series for part in inputs_of(term))
        return max(spread(lambda term: first_defined(term, self._evaluator), inputs), default=0)

    def load(self, points: Ints, spread: Map = map) -> Chunk:
        """The points, with each distinct series that they read. Earlier chunks lose the others."""
        terms = self.grid.series_at(points)
        for term in self._series.keys() - set(terms):
            del self._series[term]
        missing = [term for term in terms if term not in self._series]
        self._series |= zip(missing, spread(self.trader.series, missing), strict=True)
        return Chunk(points, self._series, self.trader.starts)

    def forget_subterms(self) -> None:
        """Free all but the series that are loaded."""
        self._evaluator.forget()

    def check(self, summaries: Records, tallies: Records) -> None:
        """Fail if any grid point's figures would mean nothing."""
        wasted = (tallies["orders"] > 0) & (tallies["trades"] == 0) & (tallies["blocked"] == 0)
        for point in np.flatnonzero(wasted).tolist():
            raise BacktestError(
                f"{self._at(point)} ordered {tallies['orders'][point]:,} entries and none became "
                "a trade: each time, a size, stop, target or holding limit was undefined or not "
                "above zero.",
                Remedy("Check the formulas under `constraints` with ", Command("evaluate"), "."),
            )
        for point in np.flatnonzero(
            ~np.isfinite(summaries["final"] + summaries["r_squared"])
        ).tolist():
            raise BacktestError(
                f"The equity of {self._at(point)} is not a finite number.",
                Remedy(
                    "Look for impossible prices or spreads with ",
                    Command(f"data show {self._market.name}"),
                    ".",
                ),
            )

    def _at(self, point: int) -> str:
        values = ", ".join(f"{name}={v:g}" for name, v in self.grid.values_at(point).items())
        return f"{self._name} with {values}" if values else self._name
