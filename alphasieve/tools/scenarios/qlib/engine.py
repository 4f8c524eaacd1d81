"""The scenario of ranked portfolios that Qlib trades and analyses.

Parameters and models are trained here, as on our own engine: a grid of `qrun`s would take hours.
"""

from collections.abc import Mapping
from datetime import datetime

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import StrategyError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.scenario import Environment
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.parameter_grid import ParameterGrid
from alphasieve.tools.backtest.portfolio_trader import PortfolioTrader
from alphasieve.tools.backtest.runner import Runner
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import Evaluator, bind
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.engine import Prepared
from alphasieve.tools.scenarios.qlib.qrun import find_qrun, run_job
from alphasieve.tools.scenarios.qlib.workspace import Job
from alphasieve.tools.scenarios.trading import TradingEngine
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.fitted import Fitted, Traded


class QlibEngine(TradingEngine):
    def prepare(self, strategy: StrategyConfig) -> Prepared:
        require_runnable(self._compile(strategy))
        return super().prepare(strategy)

    def _environment(self) -> Environment:
        find_qrun(self.scenario.engine_env)  # fails now, and not after the first training
        return super()._environment().but(portfolios_only=True)

    def _trade(
        self,
        fitted: Fitted,
        market: Market,
        costs: Costs,
        start: datetime | None,
        delay: int = 0,
        progress: Progress = unwatched,
    ) -> Traded:
        scenario, supplied = self.scenario, fitted.supplied(market)
        job = job_of(fitted.strategy, market, costs, fitted.parameters, supplied, start, delay)
        return run_job(job, find_qrun(scenario.engine_env), scenario.engine_timeout, progress)


_RULES = {"rank_by", "filter", "top", "keep_within", "max_position_size"}


def require_runnable(strategy: CompiledStrategy) -> None:
    if "rank_by" not in strategy.rules:
        kind = "a `weight`" if "weight" in strategy.rules else "entries and exits"
        fault = f"has {kind}. Write `rank_by`, `top` and `rebalance` instead"
    elif "bottom" in strategy.rules:
        fault = "sells short. Remove `bottom`"
    elif others := sorted(set(strategy.rules) - _RULES):
        fault = f"has `{others[0]}`, which Qlib cannot keep to. Remove it"
    elif strategy.timeframe != DAILY:
        fault = f"trades {strategy.timeframe} bars. Give it `timeframe: 1d`"
    else:
        return
    raise StrategyError(
        f"Qlib trades long ranked portfolios on daily bars, and {strategy.config.name} {fault}.",
        Remedy("Or leave out ", Option("engine"), " to use the built-in engine."),
    )


def job_of(
    strategy: CompiledStrategy,
    market: Market,
    costs: Costs,
    parameters: Mapping[str, float],
    supplied: Mapping[str, Floats],
    start: datetime | None = None,
    delay: int = 0,
) -> Job:
    """Work out the window and the picks that our own engine would trade."""
    require_runnable(strategy)
    runner = Runner(strategy, market, ParameterGrid(parameters, {}), supplied, delay)
    window = runner.window(costs, start, runner.warm_row())
    assert isinstance(runner.trader, PortfolioTrader)  # noqa: S101 - it has `rank_by`
    targets, _, _ = runner.trader.construct(runner.load(np.arange(1)), 0, window)
    evaluator = Evaluator(market, strategy.timeframe, strategy.symbols, supplied)
    scores = evaluator.values(bind(strategy.rules["rank_by"], parameters))
    return Job(window, targets, scores)
