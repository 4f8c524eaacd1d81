"""The peers' side of the engine's benchmarks, each written the fastest way we know.

    .venv-peers/bin/python benchmarks/peers.py WORKLOAD INPUT.npz REPEATS

It prints JSON: the median seconds, and for each run its total return, then other figures.
"""

import json
import os
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pandas as pd
from timing import median_seconds

Inputs = Mapping[str, np.ndarray]
RAPTORBT_BATCH = 20
VECTORBT_CHUNK = 5


def crossings(fast: np.ndarray, slow: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the fast average crosses above the slow one, and below."""
    up, down = fast > slow, fast < slow
    up[1:] &= fast[:-1] <= slow[:-1]
    down[1:] &= fast[:-1] >= slow[:-1]
    return up, down


def in_groups(given: Inputs, size: int) -> list[list[tuple[int, int]]]:
    pairs = list(product(given["fast"].tolist(), given["slow"].tolist()))
    return [pairs[first : first + size] for first in range(0, len(pairs), size)]


def raptorbt_sweep(given: Inputs) -> list[tuple[float, ...]]:
    import raptorbt

    windows = [*given["fast"].tolist(), *given["slow"].tolist()]
    sma = {n: raptorbt.sma(given["close"], n) for n in windows}
    bars = [given[name] for name in ("nanoseconds", "open", "high", "low", "close", "volume")]
    config = raptorbt.BacktestConfig(fees=float(given["fee"]), fill_timing="next_bar_open")
    rows = []
    for pairs in in_groups(given, RAPTORBT_BATCH):
        items = [
            raptorbt.BatchSingleItem(f"{fast} {slow}", *crossings(sma[fast], sma[slow]))
            for fast, slow in pairs
        ]
        for _, result in raptorbt.batch_single_backtest(*bars, items, config):
            rows.append((result.metrics.total_return_pct / 100, result.metrics.total_trades))
    return rows


def vectorbt_sweep(given: Inputs) -> list[tuple[float, ...]]:
    import vectorbt as vbt

    windows = [*given["fast"].tolist(), *given["slow"].tolist()]
    close, opens = given["close"][:, None], given["open"][:, None]
    sma = {n: pd.Series(given["close"]).vbt.rolling_mean(n).to_numpy() for n in windows}

    def run(pairs: list[tuple[int, int]]) -> list[tuple[float, ...]]:
        orders = np.zeros((2, len(close), len(pairs)), np.bool_)
        for column, (fast, slow) in enumerate(pairs):
            orders[:, 1:, column] = [signal[:-1] for signal in crossings(sma[fast], sma[slow])]
        portfolio = vbt.Portfolio.from_signals(
            close, *orders, price=opens, fees=float(given["fee"]), freq="5min", engine="rust"
        )
        figures = portfolio.total_return(), portfolio.trades.count()
        figures += portfolio.sharpe_ratio(), portfolio.max_drawdown()
        return list(zip(*figures, strict=True))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return [row for rows in pool.map(run, in_groups(given, VECTORBT_CHUNK)) for row in rows]


def vectorbt_portfolio(given: Inputs) -> list[tuple[float, ...]]:
    import vectorbt as vbt

    close, top, lookback = given["close"], int(given["top"]), int(given["lookback"])
    weeks = (given["nanoseconds"] // (86_400 * 10**9) + 3) // 7  # 1970 began on a Thursday
    ranked = np.flatnonzero(np.diff(weeks))
    ranked = ranked[ranked >= lookback]
    scores = close[ranked] / close[ranked - lookback]
    weights = np.full(close.shape, np.nan)
    weights[ranked + 1] = 0.0
    weights[ranked[:, None] + 1, np.argpartition(-scores, top, axis=1)[:, :top]] = 1 / top
    portfolio = vbt.Portfolio.from_orders(
        close,
        weights,
        size_type="targetpercent",
        price=given["open"],
        val_price=given["open"],
        fees=float(given["fee"]),
        group_by=True,
        cash_sharing=True,
        call_seq="auto",
        freq="1D",
    )
    return [(portfolio.total_return(), portfolio.sharpe_ratio(), portfolio.max_drawdown())]


def vectorbt_weights(given: Inputs) -> list[tuple[float, ...]]:
    import vectorbt as vbt

    weights = np.vstack([np.full((1, given["weights"].shape[1]), np.nan), given["weights"][:-1]])
    portfolio = vbt.Portfolio.from_orders(
        given["close"],
        weights,
        size_type="targetpercent",
        price=given["open"],
        val_price=given["open"],
        fees=float(given["fee"]),
        group_by=True,
        cash_sharing=True,
        freq="1D",
        engine=str(given["engine"]),
        init_cash=1e6,  # it skips orders below a fixed size
    )
    value = portfolio.value()
    returns = value.vbt.to_returns().vbt.returns(freq="1D")
    return [
        (value.iloc[-1] / portfolio.init_cash - 1, returns.sharpe_ratio(), returns.max_drawdown())
    ]


def cvxportfolio_weights(given: Inputs) -> list[tuple[float, ...]]:
    """It values a book at the opens. The last of them is followed by the last close."""
    import cvxportfolio as cvx

    days = pd.DatetimeIndex(given["nanoseconds"][1:])
    days = days.append(days[-1:] + pd.Timedelta(days=1))
    prices = np.vstack([given["open"][1:], given["close"][-1:], given["close"][-1:]])
    names = [f"S{column}" for column in range(prices.shape[1])]
    returns = pd.DataFrame(prices[1:] / prices[:-1] - 1, days, names).assign(USDOLLAR=0.0)
    weights = pd.DataFrame(given["weights"], days, names)
    weights["USDOLLAR"] = 1 - weights.sum(axis=1)
    data = cvx.UserProvidedMarketData(returns, min_history=pd.Timedelta(0))
    costs = [cvx.TransactionCost(a=float(given["fee"]), b=None)]
    simulator = cvx.MarketSimulator(market_data=data, costs=costs)
    result = simulator.backtest(cvx.FixedWeights(weights), days[0], days[-1], initial_value=1e6)
    return [(result.final_value / 1e6 - 1, result.sharpe_ratio, result.drawdown.min())]


WORKLOADS = {
    work.__name__: work
    for work in (
        raptorbt_sweep, vectorbt_sweep, vectorbt_portfolio, vectorbt_weights, cvxportfolio_weights,
    )
}  # fmt: skip


def main() -> None:
    name, path, repeats = sys.argv[1:]
    work, given, results = WORKLOADS[name], dict(np.load(path)), []
    few = {key: given[key][:2] for key in ("fast", "slow") if key in given}
    if "weights" in given:
        few = {key: values[:10] for key, values in given.items() if values.ndim}
    work(given | few)  # imports and compiles
    seconds = median_seconds(lambda: results.append(work(given)), int(repeats))
    print(json.dumps({"seconds": seconds, "results": np.array(results[-1], float).tolist()}))


if __name__ == "__main__":
    main()
