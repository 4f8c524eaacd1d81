from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasieve
from alphasieve.schemas.dataset import Profile
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of, walk

PRICES = ["open", "high", "low", "close"]
SMALL = {"name": "small", "logic": {"entry": "market_cap < 1e9"}}

# The company has 1,000 shares, which become 4,000 in February. It pays 2% in January.
TODAY = walk(bars=40)
SPLIT = np.where(TODAY.time < "2015-02-04", 4.0, 1.0)
DIVIDEND = np.where(TODAY.time < "2015-01-14", 0.98, 1.0)
VALUE = 4_000 * TODAY.close.to_numpy()
TRADED = TODAY.assign(**TODAY[PRICES].mul(SPLIT, axis=0))
LAYOUTS = {
    "split-adjusted": TODAY.assign(adj_close=TODAY.close * DIVIDEND),
    "as traded": TRADED.assign(adj_close=TODAY.close * DIVIDEND),
    "qlib": TODAY.assign(**TODAY[PRICES].mul(DIVIDEND / 7, axis=0), factor=DIVIDEND / 7 / SPLIT),
}


def with_shares(table, shares=4_000):
    return replace(market_of(table), profiles={"AAA": Profile(shares=shares)})


def market_cap(market, timeframe=None):
    return alphasieve.evaluate("market_cap", market, timeframe=timeframe)["market_cap"]["AAA"]


def warnings(market):
    return " ".join(w.message for w in alphasieve.FieldValidator(market).validate(SMALL).warnings)


@pytest.mark.filterwarnings("ignore:.*not point in time")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_profile_gives_the_true_value_across_a_split_wherever_the_data_is_cut(layout):
    market = with_shares(LAYOUTS[layout])
    assert_allclose(market_cap(market), VALUE)
    assert_allclose(market_cap(market, "1w"), VALUE[4::5])
    for day in (datetime(2015, 2, 10, tzinfo=UTC), datetime(2015, 1, 27, tzinfo=UTC)):
        market = market.until(day)
        early = market_cap(market)
        assert_allclose(early, VALUE[: len(early)])
    assert "not point in time" in warnings(market)


@pytest.mark.parametrize("layout", ["as traded", "qlib"])
def test_a_column_of_shares_comes_before_the_profile_and_needs_no_warning(layout):
    market = with_shares(LAYOUTS[layout].assign(total_shares=4_000 / SPLIT), shares=1)
    assert_allclose(market_cap(market), VALUE)
    assert warnings(market) == ""


def test_reported_shares_follow_a_split_before_the_next_report():
    days = pd.to_datetime(["2015-01-01", "2015-02-20"]).to_numpy("datetime64[s]")
    counts = np.array([1_000.0, 4_000.0])
    shares = DatedField("shares", "", "quarterly", ("AAA",), np.zeros(2, int), days, days, counts)
    market = replace(market_of(LAYOUTS["as traded"]), reports={"shares": shares})
    assert_allclose(market_cap(market), VALUE)


@pytest.mark.parametrize("name", ["market_value", "market_cap"])
def test_a_dataset_keeps_its_own_market_value(name):
    table = TODAY.assign(total_shares=9, **{name: 5})
    assert set(market_cap(with_shares(table))) == {5}
    assert len({compile_strategy(SMALL, with_shares(table, n)).fingerprint for n in (1, 2)}) == 1


def test_the_shares_of_a_profile_enter_the_fingerprint_of_a_strategy_that_reads_them():
    plain = {"name": "plain", "logic": {"entry": "close > open"}}
    for strategy, distinct in ((SMALL, 2), (plain, 1)):
        keys = {compile_strategy(strategy, with_shares(TODAY, n)).fingerprint for n in (1, 2)}
        assert len(keys) == distinct


def test_prices_that_turnover_shows_to_be_adjusted_get_a_warning():
    turnover = TRADED.close * TRADED.volume * 1_000  # volume is in lots
    drifting = TODAY.assign(**TODAY[PRICES].mul(np.linspace(1, 2, 40), axis=0), turnover=turnover)
    assert "not the traded ones" in warnings(with_shares(drifting))
    assert "not the traded ones" not in warnings(with_shares(TRADED.assign(turnover=turnover)))


def test_data_without_shares_gets_the_fix():
    with pytest.raises(alphasieve.FieldValidationError, match="profiles that have `shares`"):
        compile_strategy(SMALL, market_of(TODAY))
