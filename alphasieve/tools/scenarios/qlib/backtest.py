"""A ranked portfolio, traded by Qlib: a workspace is written, run, read and removed."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import StrategyError
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.parameter_grid import ParameterGrid
from alphasieve.tools.backtest.portfolio_kernel import Plan
from alphasieve.tools.backtest.portfolio_trader import PortfolioTrader
from alphasieve.tools.backtest.runner import Runner
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import Evaluator, bind
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.qlib.process import run_qrun
from alphasieve.tools.scenarios.qlib.results import QlibRun, read_results
from alphasieve.tools.scenarios.qlib.workspace import Job, write_workspace
from alphasieve.tools.strategy import CompiledStrategy


def require_runnable(strategy: CompiledStrategy) -> None:
    if "rank_by" not in strategy.rules:
        fault = "has entries and exits. Write `rank_by`, `top` and `rebalance` instead"
    elif "bottom" in strategy.rules:
        fault = "sells short. Remove `bottom`"
    elif strategy.timeframe != DAILY:
        fault = f"trades {strategy.timeframe} bars. Give it `timeframe: 1d`"
    else:
        return
    raise StrategyError(
        f"Qlib trades long ranked portfolios on daily bars, and {strategy.config.name} {fault}, "
        "or leave out --engine."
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
    """The window and the picks that our own engine would trade."""
    require_runnable(strategy)
    runner = Runner(strategy, market, ParameterGrid(parameters, {}), supplied, delay)
    window = runner.window(costs, start, skip_warm_up=True)
    assert isinstance(runner.trader, PortfolioTrader)  # noqa: S101 - it has `rank_by`
    (plan,) = runner.trader.plans(runner.load(np.arange(1)))
    inside = plan.rows > window.first_row + delay  # decided on a scored bar
    evaluator = Evaluator(market, strategy.timeframe, strategy.symbols, supplied)
    scores = evaluator.values(bind(strategy.rules["rank_by"], parameters))
    return Job(window, Plan(plan.rows[inside], plan.picks[inside], plan.weights[inside]), scores)


def run_job(job: Job, qrun: Path, seconds: float, progress: Progress = unwatched) -> QlibRun:
    with TemporaryDirectory(prefix="alphasieve-qlib-") as name:
        workspace = Path(name)
        write_workspace(workspace, job)
        run_qrun(qrun, workspace, seconds, progress)
        return read_results(workspace, job.window)
