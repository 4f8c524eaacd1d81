"""`compete` beside statsmodels' linear models, on rows of real tables that neither has seen.

    python benchmarks/competitions.py [CYCLES]

Both tables ship with statsmodels. A quarter of each, drawn at random, is the test file.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.stats import mannwhitneyu

import alphasieve


def auc(truth: np.ndarray, score: np.ndarray) -> float:
    return mannwhitneyu(score[truth], score[~truth]).statistic / (truth.sum() * (~truth).sum())


def rmse(truth: np.ndarray, value: np.ndarray) -> float:
    return np.sqrt(np.mean((value - truth) ** 2))


def main(cycles: int | None) -> None:
    fair = sm.datasets.fair.load_pandas().data.eval("affairs = affairs > 0")
    competitions = [
        ("fair", fair, "affairs", auc, sm.Logit),
        ("randhie", sm.datasets.randhie.load_pandas().data, "mdvis", rmse, sm.OLS),
    ]
    print("| Table | Test rows | Metric | `compete` | Linear | Champion |\n" + "|---" * 6 + "|")
    for name, table, target, metric, linear in competitions:
        rows = table.sample(frac=1, random_state=0)
        train, test = rows[: len(rows) * 3 // 4], rows[len(rows) * 3 // 4 :]
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ALPHASIEVE_HOME"], out = folder, Path(folder, "submission.csv")
            train.to_csv(Path(folder, "train.csv"), index=False)
            test.drop(columns=target).to_csv(Path(folder, "test.csv"), index=False)
            rules = {"target": target, "metric": metric.__name__, "model": "search"}
            result = asyncio.run(alphasieve.compete(folder, out=out, cycles=cycles, **rules))
            if result.error:
                raise SystemExit(result.error)
            ours = pd.read_csv(out)[target].to_numpy()
        known, new = (sm.add_constant(part.drop(columns=target)) for part in (train, test))
        theirs = linear(train[target] * 1, known).fit(disp=0).predict(new).to_numpy()
        truth = test[target].to_numpy()
        champion = next(e.strategy_name for e in result.experiments if e.id == result.champion)
        print(
            f"| `{name}` | {len(test):,} | {metric.__name__} | {metric(truth, ours):.4f} | "
            f"{metric(truth, theirs):.4f} | `{champion}` |",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else None)
