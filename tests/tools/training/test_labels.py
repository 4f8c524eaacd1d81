import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.model import LabelSpec
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.training.labels import labels_known_before
from tests.markets import market_of, walk

NAN = np.nan
KINDS = ["forward_return", "triple_barrier", "zigzag"]


def bars(opens, highs=None, lows=None, symbol="AAA"):
    times = pd.date_range("2020-01-06", periods=len(opens), freq="B")
    prices = {"open": opens, "high": highs or opens, "low": lows or opens, "close": opens}
    return pd.DataFrame({"symbol": symbol, "time": times, **prices}).dropna()


def labels(table, stop=None, **spec):
    market = market_of(table)
    panel = market.panel(DAILY, market.symbols)
    return labels_known_before(stop or len(panel.times), LabelSpec(**spec), panel)


def test_a_forward_return_runs_from_the_next_open():
    table = bars([50, 100, 101, 101, 90, 99])
    np.testing.assert_array_equal(labels(table, horizon=1)[:, 0], [1, 0, -1, 1, NAN, NAN])
    np.testing.assert_array_equal(labels(table, horizon=2)[:, 0], [1, -1, -1, NAN, NAN, NAN])
    banded = labels(table, horizon=1, threshold=0.05)
    np.testing.assert_array_equal(banded[:, 0], [0, 0, -1, 1, NAN, NAN])
    assert np.isnan(labels(table, horizon=50)).all()


def test_a_cross_sectional_label_compares_with_the_median_symbol():
    rising = {"A": [1, 100, 101], "B": [1, 100, 105], "C": [1, 100, 102], "D": [1, 100, NAN]}
    table = pd.concat(bars(opens, symbol=symbol) for symbol, opens in rising.items())
    np.testing.assert_array_equal(
        labels(table, horizon=1, cross_sectional=True)[0], [-1, 1, 0, NAN]
    )


@pytest.mark.parametrize(
    ("opens", "highs", "lows", "expected"),
    [
        ([100, 100], [103, 101], [99, 90], 1),  # on the entry bar, before the fall
        ([100, 100], [101, 101], [99, 98], -1),  # a touch counts
        ([100, 100, 100], [101, 101, 110], [99, 99, 99], 0),  # after the horizon
        ([100, 100], [101, 103], [99, 97], 0),  # both in one bar
        ([100, 103], [101, 103], [99, 97], 1),  # both, but the open was first
        ([100], [101], [99], NAN),  # still open
    ],
)
def test_the_first_barrier_touched_decides(opens, highs, lows, expected):
    table = bars([70, *opens], [70, *highs], [70, *lows])
    label = labels(table, kind="triple_barrier", horizon=2, threshold=0.02)[0, 0]
    np.testing.assert_equal(label, expected)


def test_a_zigzag_leg_is_unknown_until_a_reversal_confirms_its_end():
    table = bars([105, 100, 104, 112, 109, 120, 115, 107, 100, 105, 111])
    for stop, known in [(7, []), (8, [1] * 4), (10, [1] * 4), (11, [1] * 4 + [-1] * 3)]:
        found = labels(table, stop, kind="zigzag", threshold=0.1)[:, 0]
        np.testing.assert_array_equal(found, [NAN, *known, *[NAN] * (stop - 1 - len(known))])


@pytest.mark.parametrize("kind", KINDS)
def test_a_label_counts_its_symbols_own_bars(kind):
    table = walk(("AAA", "BBB"), 300, holes=0.3)
    together = labels(table, kind=kind)
    alone = labels(table[table.symbol == "BBB"], kind=kind)[:, 0]
    present = np.isin(np.unique(table.time), table.time[table.symbol == "BBB"])
    assert np.isfinite(alone).sum() > 150
    np.testing.assert_array_equal(together[present, 1], alone)
    assert np.isnan(together[~present, 1]).all()


@pytest.mark.parametrize("kind", KINDS)
def test_a_label_once_known_never_changes(kind):
    table = walk(bars=200, seed=3)
    final = labels(table, kind=kind)
    for stop in range(60, 200, 7):
        early = labels(table, stop, kind=kind)
        np.testing.assert_array_equal(early, labels(table[:stop], kind=kind))
        known = np.isfinite(early)
        assert known.any()
        assert not known[-1].any()
        np.testing.assert_array_equal(early[known], final[:stop][known])


def test_unset_barriers_follow_the_volatility():
    calm, wild = (labels(walk(bars=2_000, vol=v), kind="triple_barrier") for v in (0.001, 0.02))
    for outcome in (-1, 0, 1):
        assert np.mean(calm == outcome) == pytest.approx(np.mean(wild == outcome), abs=0.03)
        assert np.mean(calm == outcome) > 0.2
