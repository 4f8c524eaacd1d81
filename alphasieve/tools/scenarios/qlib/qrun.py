"""Running Qlib's `qrun` on a workspace, and reading what it leaves.

It runs without a shell, without our secrets, and for a limited time. Only its text files are read,
because its other results are pickles.
"""

import math
import os
import signal
import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from alphasieve.schemas.errors import BacktestError, UsageError
from alphasieve.schemas.record import Record
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.backtest.metrics import SUMMARY, metric_columns, metrics_at, summarise
from alphasieve.tools.backtest.records import DUST, TALLY, Records
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.qlib.workspace import CAPITAL, CONFIG, Job, write_workspace
from alphasieve.tools.training.fitted import Traded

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
FIGURES = {
    "ic": "IC",
    "icir": "ICIR",
    "rank_ic": "Rank IC",
    "rank_icir": "Rank ICIR",
    "excess_return": "1day.excess_return_with_cost.annualized_return",
    "information_ratio": "1day.excess_return_with_cost.information_ratio",
    "excess_drawdown": "1day.excess_return_with_cost.max_drawdown",
}
"""Our names for the metrics that Qlib must record."""

_CHECK = "Check that the environment has pyqlib 0.9 or later."


class _Fill(Record):
    code: str
    value: float
    """Negative for a sale."""
    cost: float


class _Day(Record):
    equity: float = Field(gt=0)
    fills: tuple[_Fill, ...]
    holdings: dict[str, float]
    """The value of each holding at the close."""


def run_job(job: Job, qrun: Path, seconds: float, progress: Progress = unwatched) -> Traded:
    """Write a workspace, run it, read the results and remove it."""
    with TemporaryDirectory(prefix="alphasieve-qlib-") as name:
        workspace = Path(name)
        write_workspace(workspace, job)
        _run_qrun(qrun, workspace, seconds, progress)
        return _read_results(workspace, job.window)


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


def _run_qrun(qrun: Path, workspace: Path, seconds: float, progress: Progress) -> None:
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


def _read_results(workspace: Path, window: Window) -> Traded:
    """Measure Qlib's account as our own engine would. Qlib's own metrics come as `figures`."""
    figures = {name: _metric(workspace, theirs) for name, theirs in FIGURES.items()}
    if figures["excess_drawdown"]:
        figures["excess_drawdown"] = -figures["excess_drawdown"]  # ours are positive
    days = _account(workspace / "account.json", window.rows)
    equity = np.array([[day.equity for day in days]]) / CAPITAL
    tallies, summaries = _tally(days), np.zeros(1, SUMMARY)
    summarise(equity, tallies, window.benchmark_returns, summaries)
    metrics = metrics_at(metric_columns(summaries, tallies, window), 0)
    sessions = window.panel.sessions[window.first_row + 1 :]
    returns = equity[0, 1:] / equity[0, :-1] - 1
    return Traded(metrics, DailyReturns(sessions, returns, window.benchmark_returns), figures)


def _metric(workspace: Path, name: str) -> float | None:
    """MLflow keeps a file for each, with lines of a time, a value and a step."""
    files = list(workspace.glob(f"mlruns/*/*/metrics/{name}"))
    if len(files) != 1:
        raise BacktestError(f"qrun finished without recording the metric {name!r}. {_CHECK}")
    text = files[0].read_text(encoding="utf-8", errors="replace")
    try:
        value = float(text.splitlines()[-1].split()[1])
    except (IndexError, ValueError):
        raise BacktestError(
            f"qrun recorded the metric {name!r} as {text[:60]!r}, which has no number. {_CHECK}"
        ) from None
    return value if math.isfinite(value) else None


def _account(file: Path, rows: int) -> list[_Day]:
    if not file.is_file():
        raise BacktestError(f"qrun finished without writing its account. {_CHECK}")
    try:
        days = TypeAdapter(list[_Day]).validate_json(file.read_bytes())
    except ValidationError as error:
        fault = error.errors()[0]
        raise BacktestError(
            f"qrun's account cannot be read at {list(fault['loc'])}: {fault['msg']}. {_CHECK}"
        ) from error
    if len(days) != rows:
        raise BacktestError(f"qrun's account has {len(days):,} days, not {rows:,}. {_CHECK}")
    return days


def _tally(days: list[_Day]) -> Records:
    """A trade runs from the first purchase to the full sale, or else to the last close."""
    paid: defaultdict[str, float] = defaultdict(float)
    profits = []
    for day in days:
        for fill in day.fills:
            paid[fill.code] += fill.value + fill.cost
            if fill.code not in day.holdings:
                profits.append(-paid.pop(fill.code))
    profits += [value - paid[code] for code, value in days[-1].holdings.items()]
    shares, fills = np.array(profits) / CAPITAL, [fill for day in days for fill in day.fills]
    tallies = np.zeros(1, TALLY)
    tallies["rows"], tallies["trades"] = len(days), len(shares)
    tallies["wins"] = np.count_nonzero(shares > DUST)
    tallies["gains"], tallies["losses"] = shares[shares > DUST].sum(), -shares[shares < -DUST].sum()
    tallies["exposed_rows"] = sum(bool(day.holdings) for day in days)
    tallies["traded"] = sum(abs(fill.value) for fill in fills) / CAPITAL
    tallies["costs"] = sum(fill.cost for fill in fills) / CAPITAL
    return tallies
