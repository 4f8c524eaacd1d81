"""Tables, and folders laid out as on Kaggle."""

import numpy as np
import pandas as pd

from alphasieve.schemas.competition import Rules
from alphasieve.tools.evidence.rows import row_keys
from alphasieve.tools.scenarios.competition.competition_data import read_competition


def houses(rows=400, seed=0):
    """A price that rises with the area and depends on the district, with the usual blemishes."""
    rng = np.random.default_rng(seed)
    area, district = (
        rng.uniform(30, 200, rows).round(1),
        rng.choice(["north", "south", "port"], rows),
    )
    price = 2 * area + 80 * (district == "port") + rng.normal(0, 25, rows)
    return pd.DataFrame(
        {
            "Id": np.arange(rows) + 1,
            "Area (m²)": np.where(rng.random(rows) < 0.03, np.nan, area),
            "district": district,
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            "agent": [f"agent {number}" for number in rng.integers(0, 40, rows)],
            "price": price.round(2),
        }
    )


def laid_out(folder, table, target="price", sample=None, test_rows=60):
    """The last rows become the test file. Gives their true targets."""
    folder.mkdir(exist_ok=True)
    table[:-test_rows].to_csv(folder / "train.csv", index=False)
    table[-test_rows:].drop(columns=target).to_csv(folder / "test.csv", index=False)
    if sample is not None:
        sample.to_csv(folder / "sample_submission.csv", index=False)
    return table[-test_rows:][target].to_numpy()


def opened(folder, target="price", metric="rmse", **folds):
    """The contest, and its training rows as models see them."""
    contest = read_competition(folder, Rules(target=target, metric=metric, **folds))
    return contest, contest.training_table(row_keys(contest.content))
