"""Judging a book by its days. One that only resizes its positions makes few round trips."""

from collections.abc import Mapping

import numpy as np

from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest import Backtest, Sweep
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.text import counted

DAYS_HELD, WINNING_DAYS = "Days in the market", "Share of winning days"
"""The names of the two figures, which are stored with an experiment."""

Figures = Mapping[str, float | None]


def holds_on(strategy: StrategyConfig) -> bool:
    """Whether it is written to resize or keep its positions, where plain ranks would close them."""
    logic = strategy.logic
    return any((logic.weight, logic.keep_within, strategy.portfolio.trade_rate))


def day_figures(strategy: StrategyConfig, run: Backtest, returns: DailyReturns) -> Figures:
    """These stand in for the number of trades and their win rate. Other strategies have none."""
    if not (holds_on(strategy) or (strategy.logic.rebalance and _closed_nothing(run))):
        return {}
    held = returns.strategy[returns.strategy != 0]
    return {DAYS_HELD: len(held), WINNING_DAYS: float(np.mean(held > 0)) if len(held) else None}


def _closed_nothing(run: Backtest) -> bool:
    trades = run.metrics.total_trades
    return trades <= len(run.panel.symbols) and trades == len(run.holdings)


def too_little(metrics: Metrics, figures: Figures, trades: int, days: int) -> str | None:
    """What a run did, in words, if that is less than so many trades, or for a book so many days."""
    if (held := figures.get(DAYS_HELD)) is not None:
        return f"{counted(int(held), 'day')} in the market" if held < days else None
    return counted(metrics.total_trades, "trade") if metrics.total_trades < trades else None


def activity(strategy: StrategyConfig, sweep: Sweep) -> Floats:
    """Each grid point's trades. A book that holds on has enough as soon as it holds anything."""
    trades = sweep.metrics["total_trades"]
    return np.where(trades > 0, np.inf, 0.0) if holds_on(strategy) else trades
