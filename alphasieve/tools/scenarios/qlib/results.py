"""Reading what `qrun` leaves. Only text is read: Qlib's other results are pickles."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.errors import BacktestError
from alphasieve.schemas.record import Record
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.backtest.metrics import SUMMARY, metric_columns, metrics_at, summarise
from alphasieve.tools.backtest.records import DUST, TALLY, Records
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.scenarios.qlib.workspace import CAPITAL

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


@dataclass(frozen=True, eq=False)
class QlibRun:
    metrics: Metrics
    """The metrics of Qlib's account, by the same definitions as on our own engine."""
    figures: dict[str, float | None]
    """Qlib's own metrics. One that it recorded as undefined is `None`."""
    daily: tuple[Times, Floats, Floats]
    """Each session after the first, with the account's return and the benchmark's."""


def read_results(workspace: Path, window: Window) -> QlibRun:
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
    return QlibRun(metrics, figures, (sessions, returns, window.benchmark_returns))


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
