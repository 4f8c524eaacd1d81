"""Mined factors against Alpha158 with LightGBM, under the protocol of Qlib's benchmark table.

    python benchmarks/qlib_protocol.py FOLDER [--validation DATE] [--test DATE] [--end DATE]

The folder has `1d.parquet`, with `in_universe`, and the index in `index_1d.parquet`. The label is
close(t+2) / close(t+1) - 1. Both sides learn from the training years, may stop early on the
validation years, and are then frozen. The book holds 50 names and swaps at most 5 a day at the
close. It pays 5 bp to buy and 15 bp to sell, and trades nothing that has moved 9.5%.

The test years are spent each time that this runs on them, so develop with earlier dates.
"""

import argparse
import warnings
from datetime import UTC, datetime, timedelta
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd

import alphasieve
from alphasieve.schemas.seal import Split
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.factors.batch import BatchEvaluator, Cells
from alphasieve.tools.factors.library import Vocabulary, vocabulary_of
from alphasieve.tools.factors.mining import Miner
from alphasieve.tools.factors.scoring import (
    rank_correlations,
    row_correlations,
    standard_error,
    standard_ranks,
)
from alphasieve.tools.factors.screen import Screen, shards_of
from alphasieve.tools.formulas import Evaluator, Scope, members_of, parse
from alphasieve.tools.formulas.library.qlib import FACTORS
from alphasieve.tools.search.environment import environment_of

QLIB = {
    "learning_rate": 0.2, "max_depth": 8, "num_leaves": 210, "colsample_bytree": 0.8879,
    "lambda_l1": 205.6999, "lambda_l2": 580.9768,
}  # fmt: skip
OURS = {
    "learning_rate": 0.05, "num_leaves": 63, "min_data_in_leaf": 200, "feature_fraction": 0.2,
    "lambda_l2": 500,
}  # fmt: skip
GENERATIONS = 12
HELD, SWAPPED, BUYING, SELLING, LIMIT, DAYS_A_YEAR = 50, 5, 0.0005, 0.0015, 0.095, 238


def mined_formulas(training: alphasieve.Market, vocabulary: Vocabulary, seed: int) -> list[str]:
    """The library and what the miner adds, for a label of one day."""
    screen = Screen(training, training.symbols, vocabulary, horizon=1)

    def score(formulas: list[str], pool: tuple[str, ...]) -> list:
        return [found for shard in shards_of(formulas) for found in screen.scores(shard, pool)]

    miner = Miner(vocabulary, score, seed)
    pool, _ = miner.first_pool()
    for _ in range(GENERATIONS):
        pool, _ = miner.next_generation(pool)
    print(f"{len(pool.known)} known factors and {len(pool.mined)} mined", flush=True)
    return [factor.formula for factor in (*pool.known, *pool.mined)]


def z_scores(table: np.ndarray) -> np.ndarray:
    return (table - np.nanmean(table, 1, keepdims=True)) / np.nanstd(table, 1, keepdims=True)


def boosted(
    inputs: np.ndarray, labels: np.ndarray, parts: list[np.ndarray], settings: dict, seed: int
) -> np.ndarray:
    """Predictions for the last part, from the first, with the second to stop on."""
    options = settings | {"objective": "mse", "verbosity": -1, "seed": seed, "force_col_wise": True}
    fitted = lightgbm.Dataset(inputs[parts[0]], labels[parts[0]], params=options)
    tail = lightgbm.Dataset(inputs[parts[1]], labels[parts[1]], reference=fitted)
    stop = lightgbm.early_stopping(50, verbose=False)
    return lightgbm.train(options, fitted, 1_000, [tail], callbacks=[stop]).predict(
        inputs[parts[2]]
    )


def ridge(inputs: np.ndarray, labels: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    x, y = inputs[parts[0]], labels[parts[0]]
    slopes = np.linalg.solve(x.T @ x / len(x) + 0.1 * np.eye(x.shape[1]), x.T @ y / len(x))
    return inputs[parts[2]] @ slopes


def top_k_returns(scores: np.ndarray, close: np.ndarray) -> np.ndarray:
    """Each day's return after costs. A score is traded at the next day's close."""
    marks = pd.DataFrame(close).ffill().to_numpy()
    moves = np.nan_to_num(marks[1:] / marks[:-1] - 1)
    values, cash, equity = np.zeros(close.shape[1]), 1.0, [1.0]
    for day, move in enumerate(moves):
        values *= 1 + move
        can_trade = ~np.isnan(close[day + 1]) & (np.abs(move) < LIMIT)
        score = np.nan_to_num(scores[day], nan=-np.inf)
        best = np.argsort(-score, kind="stable")
        held = values > 0
        fresh = best[~held[best] & (score[best] > -np.inf)][: SWAPPED + HELD - held.sum()]
        together = best[held[best] | np.isin(best, fresh)]
        selling = [symbol for symbol in together[-SWAPPED:] if held[symbol]]
        buying = fresh[: len(selling) + HELD - held.sum()]
        for symbol in (symbol for symbol in selling if can_trade[symbol]):
            cash, values[symbol] = cash + values[symbol] * (1 - SELLING), 0
        amount = 0.95 * cash / max(len(buying), 1)  # Qlib's default keeps a twentieth back
        for symbol in buying[can_trade[buying]]:
            cash, values[symbol] = cash - amount * (1 + BUYING), amount
        equity.append(cash + values.sum())
    return np.diff(equity) / equity[:-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name, default in (("validation", "2015"), ("test", "2017")):
        parser.add_argument(f"--{name}", type=datetime.fromisoformat, default=f"{default}-01-01")
    parser.add_argument("--end", type=datetime.fromisoformat, default="2020-08-01")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    starts = [options.validation, options.test, options.end]
    validation, test, end = (day.replace(tzinfo=UTC) - timedelta(hours=8) for day in starts)
    market = alphasieve.load_data(options.folder / "1d.parquet").until(end)
    environment = environment_of(market, Split(validation_start=validation, holdout_start=test))
    vocabulary = vocabulary_of(market, environment, pooled=False)
    own = mined_formulas(market.until(validation), vocabulary, options.seed)

    evaluator = Evaluator(market, DAILY, market.symbols)
    panel, close = evaluator.panel, evaluator.panel.field("close")
    cells, ahead = Cells(panel.present & members_of(panel)), np.full(panel.shape, np.nan)
    ahead[:-2] = close[2:] / close[1:-1] - 1
    returns, batch = cells.take(ahead), BatchEvaluator(evaluator, cells)

    def inputs_of(formulas: list[str], ranked: bool) -> np.ndarray:
        terms = [parse(formula, Scope(vocabulary.names)) for formula in formulas]
        tables = (table for shard in shards_of(terms) for table in batch.values(shard))
        return np.array([(standard_ranks(t) if ranked else t)[cells.filled] for t in tables]).T

    # A label reads two days ahead, so the last two days of a part are left out of it.
    row, first = cells.sources // panel.shape[1], panel.row_at(test)
    known, boundary = ~np.isnan(returns[cells.filled]), panel.row_at(validation)
    parts = [
        known & (row < boundary - 2),
        known & (row >= boundary) & (row < first - 2),
        row >= first,
    ]
    labels, alpha158 = z_scores(returns), list(FACTORS.values())
    plain, ranked = inputs_of(alpha158, False), inputs_of(own, True)
    baseline = boosted(plain, labels[cells.filled], parts, QLIB, options.seed)
    # Ranks hide how large a move was, which trees can use. A sum needs ranks and a tamer label.
    inputs = np.hstack([ranked, inputs_of(own, False), plain])
    trees = boosted(inputs, labels[cells.filled], parts, OURS, options.seed)
    inputs = np.hstack([ranked, inputs_of(alpha158, True)])
    blend = ((labels.clip(-3, 3) + standard_ranks(returns.astype(np.float32))) / 2)[cells.filled]
    ours = 0.75 * trees + 0.25 * ridge(inputs, blend.astype(np.float32), parts)

    index = pd.read_parquet(options.folder / "index_1d.parquet").set_index("time")["close"]
    index = index.reindex(panel.times[first:]).ffill().pct_change().to_numpy()[1:]
    print(f"{'':22} {'IC':>7} {'Rank IC':>8} {'Excess':>7} {'Ratio':>6}")
    daily = []
    for name, predictions in (("Alpha158 with LightGBM", baseline), ("Alphasieve", ours)):
        scores = np.full(panel.shape, np.nan)
        scores.ravel()[cells.sources[parts[2]]] = predictions
        pair = cells.take(scores), returns
        daily.append(np.array([row_correlations(*pair), rank_correlations(*pair)]))
        excess = top_k_returns(scores[first:], close[first:]) - index
        ic, rank_ic = np.nanmean(daily[-1], axis=1)
        ratio = excess.mean() / excess.std(ddof=1) * np.sqrt(DAYS_A_YEAR)
        print(f"{name:22} {ic:7.4f} {rank_ic:8.4f} {DAYS_A_YEAR * excess.mean():7.1%} {ratio:6.2f}")
    leads = [lead[~np.isnan(lead)] for lead in daily[1] - daily[0]]
    for name, lead in zip(("IC", "rank IC"), leads, strict=True):
        print(
            f"Our lead in {name}: {lead.mean():.4f}, with an error of {standard_error(lead, 1):.4f}"
        )
    if min(lead.mean() for lead in leads) <= 0:
        raise SystemExit("That is not ahead on both.")


if __name__ == "__main__":
    main()
