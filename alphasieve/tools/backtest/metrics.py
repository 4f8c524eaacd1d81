"""From equity curves to the figures that are reported."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from alphasieve.schemas.backtest import Metrics
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.intrinsics import greater, kernel, lesser, reduction
from alphasieve.tools.backtest.records import DUST, Curves, Records
from alphasieve.tools.backtest.window import Window

SUMMARY = np.dtype(
    [
        ("final", np.float64),
        ("trough", np.float64),  # the lowest that equity was, as a share of its peak so far
        ("longest", np.float64),  # the most rows that it spent below a peak
        # Sums over the returns r, the benchmark's returns b, and the equity that earned them:
        *((name, np.float64) for name in ("r", "r_squared", "loss_squared", "r_times_b", "equity")),
    ]
)

_NOISE = 1e-14
"""A deviation of returns that is only the rounding of equity."""
_SPAN = 256


@kernel
def summarise(equity: Floats, tallies: Records, benchmark: Floats, summaries: Records) -> None:
    """Add each curve to its summary, which starts zeroed."""
    for run in range(len(equity)):
        curve, summary = equity[run, : tallies[run].rows], summaries[run]
        peak, trough, peaked, longest = 1.0, 1.0, 0, 0
        for start in range(1, len(curve), _SPAN):
            span = curve[start : start + _SPAN]
            low, high = _sum_returns(curve[start - 1 :], span, benchmark[start - 1 :], summary)
            # Most spans stay below the peak, and need not be followed row by row.
            if high < peak * (1 - DUST):
                trough, longest = (
                    min(trough, low / peak),
                    max(longest, start + len(span) - 1 - peaked),
                )
                continue
            for i in range(len(span)):
                peaked = start + i if span[i] >= peak * (1 - DUST) else peaked
                peak, longest = max(peak, span[i]), max(longest, start + i - peaked)
                if span[i] < trough * peak * (1 - DUST):
                    trough = span[i] / peak
        summary.final, summary.trough, summary.longest = curve[-1], trough, longest


@reduction
def _sum_returns(
    before: Floats, after: Floats, benchmark: Floats, summary: Any
) -> tuple[float, float]:
    """Also gives the lowest and the highest equity."""
    equity = r_sum = r_squared = loss_squared = r_times_b = 0.0
    low = high = after[0]
    for i in range(len(after)):
        r = (after[i] - before[i]) / before[i]
        equity += before[i]
        r_sum += r
        r_squared += r * r
        loss_squared += r * lesser(r, 0.0)
        r_times_b += r * benchmark[i]
        low, high = lesser(low, after[i]), greater(high, after[i])
    summary.equity += equity
    summary.r += r_sum
    summary.r_squared += r_squared
    summary.loss_squared += loss_squared
    summary.r_times_b += r_times_b
    return low, high


def summaries_of(curves: Curves, window: Window) -> Records:
    summaries = np.zeros(len(curves.tallies), SUMMARY)
    summarise(*curves, window.benchmark_returns, summaries)
    return summaries


def metric_columns(summaries: Records, tallies: Records, window: Window) -> dict[str, Floats]:
    """Every field of `Metrics` for each run; NaN where it is undefined."""
    count, years = tallies["rows"] - 1.0, window.years(tallies["rows"])
    b, b_squared = _benchmark_sums(window.benchmark_returns, tallies["rows"] - 1)
    with np.errstate(all="ignore"):
        per_year = count / years
        mean, benchmark_mean = summaries["r"] / count, b / count
        variation = _about_mean(summaries["r_squared"], summaries["r"] * mean, count)
        benchmark_variation = _about_mean(b_squared, b * benchmark_mean, count)
        covariation = summaries["r_times_b"] - summaries["r"] * benchmark_mean
        has_beta = benchmark_variation > 0
        beta = np.where(has_beta, covariation / benchmark_variation, 0.0)
        alpha = mean - beta * benchmark_mean
        unexplained = _about_mean(variation, beta * covariation, count)
        deviation = np.sqrt(variation / (count - 1))
        columns = {
            "total_return": summaries["final"] - 1,
            "annual_return": np.expm1(np.log(summaries["final"]) / years),
            "volatility": deviation * np.sqrt(per_year),
            "sharpe": mean / deviation * np.sqrt(per_year),
            "sortino": mean
            * np.sqrt(per_year * count / _above_noise(summaries["loss_squared"], count)),
            "max_drawdown": 1 - summaries["trough"],
            "max_drawdown_bars": summaries["longest"],
            "total_trades": tallies["trades"],
            "win_rate": tallies["wins"] / tallies["trades"],
            "profit_factor": tallies["gains"] / tallies["losses"],
            "exposure": tallies["exposed_rows"] / count,
            "turnover": tallies["traded"] / (summaries["equity"] / count) / years,
            "costs_paid": tallies["costs"],
            "benchmark_return": window.benchmark[tallies["rows"] - 1] - 1,
            "alpha": alpha * per_year,
            "beta": np.where(has_beta, beta, np.nan),
            "alpha_sharpe": alpha * np.sqrt(per_year * (count - 1 - has_beta) / unexplained),
            "blocked_orders": tallies["blocked"],
            "partial_orders": tallies["partial"],
            "capped_entries": tallies["capped_entries"],
            "capped_rebalances": tallies["capped_rebalances"],
        }
    return {name: np.where(np.isfinite(values), values, np.nan) for name, values in columns.items()}


def metrics_at(columns: Mapping[str, Floats], run: int) -> Metrics:
    figures = {name: float(values[run]) for name, values in columns.items()}
    return Metrics.model_validate({k: None if math.isnan(v) else v for k, v in figures.items()})


def _benchmark_sums(returns: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """The sum of the first so many returns, and of their squares: ruin ends some runs early."""
    return np.cumsum(returns)[counts - 1], np.cumsum(returns**2)[counts - 1]


def _about_mean(squares: Floats, explained: Floats, count: Floats) -> Floats:
    """What is left of a sum of squares; 0 if the subtraction leaves nothing but rounding."""
    left = squares - explained
    return _above_noise(np.where(left > DUST * squares, left, 0.0), count)


def _above_noise(squares: Floats, count: Floats) -> Floats:
    return np.where(squares > count * _NOISE**2, squares, 0.0)
