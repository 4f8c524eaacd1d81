import numpy as np
import pandas as pd
import pytest

from alphasieve.tools.training.scores import rank_ic


def test_rank_ic_is_the_mean_spearman_correlation_with_ties_and_gaps():
    rng = np.random.default_rng(0)
    x, y = rng.integers(6, size=(2, 60, 7)).astype(float)
    x[rng.random(x.shape) < 0.3], y[rng.random(x.shape) < 0.2] = np.nan, np.nan
    by_time = [
        pd.DataFrame({"x": a, "y": b}).corr("spearman", min_periods=3).loc["x", "y"]
        for a, b in zip(x, y, strict=True)
    ]
    assert rank_ic(x, y) == pytest.approx(np.nanmean(by_time))


def test_rank_ic_is_undefined_for_two_symbols_or_one_opinion():
    returns = np.random.default_rng(0).normal(size=(20, 5))
    assert rank_ic(returns[:, :2], returns[:, :2]) is None
    assert rank_ic(np.ones_like(returns), returns) is None
