"""Daily weights on 500 symbols, with costs: Alphasieve against vectorbt and cvxportfolio.

    python benchmarks/weights.py [--symbols N] [--days N] [--repeats N] [--seed N]

Every side is given the same table of weights, trades every symbol at each open for a 10 bp fee, and
scores the result, on one core. Final equities must agree, also for a leveraged book, which vectorbt
cannot trade. cvxportfolio takes minutes, so it is timed on a twentieth of the days.
"""

import argparse
from dataclasses import replace

import numpy as np
from timing import Seconds, median_seconds
from workloads import FEE_BPS, peer, print_times, setting, simulate

import alphasieve

STRATEGY = {
    "name": "weights",
    "logic": {"weight": "wanted", "rebalance": "daily"},
    "portfolio": {"max_leverage": 3},
}
# The gross weight of each book, and whether it has shorts.
BOOKS = {"long and short": (0.9, True), "leveraged": (2.5, False)}
PEERS = {
    "vectorbt, numba": ("vectorbt_weights", {"engine": "numba"}),
    "vectorbt, Rust": ("vectorbt_weights", {"engine": "rust"}),
    "cvxportfolio": ("cvxportfolio_weights", {}),
}
TOLERANCE = 1e-9


def weights_for(days: int, symbols: int, gross: float, shorts: bool, seed: int) -> np.ndarray:
    """Scores that keep 98% of their value from day to day, scaled to a gross weight."""
    scores = np.random.default_rng(seed).normal(size=(days, symbols))
    for day in range(1, days):
        scores[day] = 0.98 * scores[day - 1] + 0.2 * scores[day]
    scores = scores if shorts else abs(scores)
    return gross * scores / abs(scores).sum(axis=1, keepdims=True)


def with_column(market: alphasieve.Market, weights: np.ndarray) -> alphasieve.Market:
    (bars,) = market.stored
    columns = {**bars.columns, "wanted": weights.T.ravel()}
    return replace(market, stored=(replace(bars, columns=columns),))


def compare(
    market: alphasieve.Market, book: str, peers: list[str], repeats: int, seed: int
) -> dict[str, Seconds]:
    """Check that each peer ends with the same equity, and return everyone's time."""
    symbols = len(market.symbols)
    weights = weights_for(market.rows // symbols, symbols, *BOOKS[book], seed)
    ours = with_column(market, weights)

    def run() -> alphasieve.Metrics:
        return alphasieve.backtest(STRATEGY, ours, fee_bps=FEE_BPS, slippage_bps=0).metrics

    final, times = 1 + run().total_return, {"Alphasieve": median_seconds(run, 5 * repeats)}
    for name in peers:
        workload, settings = PEERS[name]
        given = {"weights": weights, "fee": FEE_BPS / 1e4, **settings}
        times[name], results = peer(workload, market, repeats, **given)
        apart = abs((1 + results[0, 0]) / final - 1)
        print(f"{book}, {name}: final equity within {apart:.1e}")
        if not apart < TOLERANCE:
            raise SystemExit("The results disagree, so the times mean nothing.")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--symbols", type=int, default=500)
    parser.add_argument("--days", type=int, default=5_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with setting(cores=1):
        *vectorbt, cvxportfolio = PEERS
        compare(simulate(30, 100, "1d"), "leveraged", [cvxportfolio], 1, options.seed)
        for days, peers in ((options.days, vectorbt), (options.days // 20, [cvxportfolio])):
            print(f"Weights on {options.symbols} symbols, {days:,} days, cores: 1")
            market = simulate(options.symbols, days, "1d")
            print_times(compare(market, "long and short", peers, options.repeats, options.seed))


if __name__ == "__main__":
    main()
