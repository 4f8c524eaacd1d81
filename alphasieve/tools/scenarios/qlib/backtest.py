"""Trading a ranked portfolio on Qlib: a workspace is written, run, read and removed.

`qrun` runs without a shell, without our secrets, and for a limited time.
"""

import os
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import BacktestError, StrategyError, UsageError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.parameter_grid import ParameterGrid
from alphasieve.tools.backtest.portfolio_kernel import Plan
from alphasieve.tools.backtest.portfolio_trader import PortfolioTrader
from alphasieve.tools.backtest.runner import Runner
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import Evaluator, bind
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.qlib.results import QlibRun, read_results
from alphasieve.tools.scenarios.qlib.workspace import CONFIG, Job, write_workspace
from alphasieve.tools.strategy import CompiledStrategy

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LANG", "LC_ALL")
_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_ALLOW_FILE_STORE": "true",  # Qlib's default store, which newer MLflow must be let use
    "GIT_PYTHON_REFRESH": "quiet",
}
_NAME_ENVIRONMENT = Remedy(
    "Give ",
    Option("engine_env", "PATH"),
    ", an environment that has Qlib: python -m venv PATH && PATH/bin/pip install pyqlib",
)
_POLL_SECONDS = 0.2
_LOG_BYTES, _LOG_LINES = 2_000, 8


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
        _run_qrun(qrun, workspace, seconds, progress)
        return read_results(workspace, job.window)


def find_qrun(environment: str | Path | None) -> Path:
    """Find the program from its virtual or conda environment, or from its own path."""
    if os.name != "posix":
        raise UsageError("The qlib engine runs on Linux and macOS. On Windows, use WSL.")
    if not environment:
        raise UsageError("The qlib engine needs its own environment.", _NAME_ENVIRONMENT)
    path = Path(os.path.expanduser(environment)).absolute()  # noqa: PTH111 - pathlib can raise
    qrun = path if path.name == "qrun" and not path.is_dir() else path / "bin" / "qrun"
    if not (qrun.is_file() and os.access(qrun, os.X_OK)):
        raise UsageError(f"There is no program at {qrun}.", _NAME_ENVIRONMENT)
    return qrun


def _run_qrun(qrun: Path, workspace: Path, seconds: float, progress: Progress = unwatched) -> None:
    """Run `qrun` and wait. However that ends, no process is left in its group."""
    log = workspace / "qrun.log"
    with log.open("wb") as output:
        try:
            process = subprocess.Popen(  # noqa: S603 - the user named the program
                [qrun, CONFIG],
                cwd=workspace,
                env=_environment_variables(workspace),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise BacktestError(
                f"{qrun} cannot be started: {error.strerror}. If its environment was moved, "
                "make it again."
            ) from error
    deadline = time.monotonic() + seconds
    try:
        while process.poll() is None:
            if time.monotonic() > deadline:
                raise BacktestError(
                    f"qrun was stopped at its time limit of {seconds:g} seconds.",
                    Remedy(
                        "Raise ",
                        Option("engine_timeout"),
                        f", or trade fewer symbols. {_end_of_log(log)}",
                    ),
                )
            progress(0, 1)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
    finally:
        # macOS refuses to signal a group that has only finished processes.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    if process.returncode:
        raise BacktestError(f"qrun failed with status {process.returncode}. {_end_of_log(log)}")


def _environment_variables(workspace: Path) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # Qlib records `git diff` of whatever repository it finds itself in.
    confined = {"GIT_CEILING_DIRECTORIES": str(workspace.parent)}
    return inherited | _SETTINGS | confined | dict.fromkeys(("HOME", "TMPDIR"), str(workspace))


def _end_of_log(log: Path) -> str:
    with log.open("rb") as stream:
        stream.seek(max(0, log.stat().st_size - _LOG_BYTES))
        lines = stream.read().decode(errors="replace").strip().splitlines()[-_LOG_LINES:]
    return "\n".join(["Its output ends:", *lines]) if lines else "It printed nothing."
