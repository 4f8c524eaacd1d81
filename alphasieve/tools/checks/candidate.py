"""A strategy that is being checked, and what it means for its edge to be gone."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.checks import Attribution, CheckStatus
from alphasieve.schemas.experiment import Edge
from alphasieve.tools.backtest import Backtest
from alphasieve.tools.backtest.weight_table import WeightTable
from alphasieve.tools.backtest.window import Obstacles
from alphasieve.tools.checks.attribution import attribute
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.text import ratio
from alphasieve.tools.training.fitted import Fitted

_LEAST_T = 1.0  # a smaller edge, or a smaller loss of edge, could not sway a test on the holdout
_STANDS_ALONE = 3.5  # a t statistic that the luckiest of a campaign's strategies seldom reaches


class Finding(NamedTuple):
    status: CheckStatus
    message: str


NO_EDGE = Finding("warning", "This cannot be checked: the strategy has no edge on these bars.")


@dataclass(frozen=True)
class Candidate:
    fitted: Fitted | WeightTable
    """A strategy, or the positions of one that was made elsewhere."""
    market: Market
    """It ends at the seal."""
    costs: Costs
    start: datetime | None
    """Of the bars that no model was fitted to."""

    @property
    def traded(self) -> CompiledStrategy | WeightTable:
        """What gives the timeframe and the symbols that are traded."""
        return self.fitted.strategy if isinstance(self.fitted, Fitted) else self.fitted

    @cached_property
    def run(self) -> Backtest:
        return self.fitted.backtest(self.market, self.costs, self.start)

    @cached_property
    def returns(self) -> DailyReturns:
        return DailyReturns.of(self.run)

    @cached_property
    def edge(self) -> Edge | None:
        """`None` if there is too little of one to take away."""
        edge = self.returns.edge()
        return edge if edge and edge.t_statistic >= _LEAST_T else None

    @cached_property
    def attribution(self) -> Attribution | None:
        return attribute(self.returns, self.market, self.traded.timeframe)

    @cached_property
    def source(self) -> Panel:
        """The stored bars that the strategy's own are built from, of all the symbols there are."""
        market, strategy = self.market, self.traded
        timeframe = max(
            bars.timeframe
            for bars in market.stored
            if bars.timeframe.builds(strategy.timeframe)
            and not set(strategy.symbols).isdisjoint(bars.symbols)
        )
        return market.panel(timeframe, market.symbols_at(timeframe))

    def under(
        self,
        *,
        costs: Costs | None = None,
        market: Market | None = None,
        delay: int = 0,
        obstacles: Obstacles | None = None,
    ) -> "Change":
        """Run it again with one assumption changed. Nothing is chosen or fitted again."""
        market, costs = market or self.market, costs or self.costs
        run = self.fitted.backtest(market, costs, self.start, delay, obstacles)
        return Change(self.edge, DailyReturns.of(run).edge())


class Change(NamedTuple):
    """An edge before and after an assumption was changed."""

    before: Edge | None
    after: Edge | None

    @property
    def kept(self) -> float:
        """The share of the alpha Sharpe that is left."""
        if self.before is None:
            return 1.0
        return self.after.alpha_sharpe / self.before.alpha_sharpe if self.after else 0.0

    @property
    def is_halved(self) -> bool:
        return self.kept < 1 / 2

    @property
    def is_gone(self) -> bool:
        """Over half is lost, and what is left is under a quarter or may well be luck."""
        before, after = (edge.t_statistic if edge else 0.0 for edge in self)
        is_luck = after < _STANDS_ALONE or self.kept < 1 / 4
        return self.is_halved and is_luck and before - after >= _LEAST_T

    def __str__(self) -> str:
        before, after = (ratio(edge.alpha_sharpe if edge else None) for edge in self)
        return f"its alpha Sharpe goes from {before} to {after}"
