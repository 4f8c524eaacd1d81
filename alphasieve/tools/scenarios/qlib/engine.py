"""The scenario of ranked portfolios that Qlib trades and analyses.

Parameters and models are trained here, as on our own engine: a grid of `qrun`s would take hours.
"""

from datetime import datetime

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.scenario import Environment
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.engine import Prepared
from alphasieve.tools.scenarios.qlib.backtest import find_qrun, job_of, require_runnable, run_job
from alphasieve.tools.scenarios.trading import TradingEngine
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
        run = run_job(job, find_qrun(scenario.engine_env), scenario.engine_timeout, progress)
        return Traded(run.metrics, DailyReturns(*run.daily), run.figures)
