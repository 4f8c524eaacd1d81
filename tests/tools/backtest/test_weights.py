"""The rules for weights. Tests write them in the column `w`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import alphasieve
from alphasieve.schemas.errors import UsageError
from alphasieve.tools.backtest import costs_for, run_backtest, run_weights
from tests.markets import market_of, walk
from tests.tools.backtest.cases import DEAR, FREE, market_with, strategy_of, table_of

WEIGHT = {"weight": "w", "rebalance": "daily"}


def run(market, costs=FREE, logic=WEIGHT, **portfolio):
    return run_backtest(strategy_of(market, logic, portfolio=portfolio), market, costs)


def weighted(wanted, bars=(100, 100), venue="generic"):
    return market_with(*(table_of(bars, s, w=w) for s, w in wanted.items()), venue=venue)


@pytest.mark.parametrize(
    ("portfolio", "expected", "capped"),
    [
        ({}, [0.75, -0.25, 0], 1),
        ({"max_leverage": 3}, [1.5, -0.5, 0], 0),
        ({"gross": 4}, [3, -1, 0], 0),
        ({"gross": "50%"}, [0.375, -0.125, 0], 0),
        ({"gross": 4, "max_weight": 2}, [2, -1, 0], 0),
        ({"gross": 4, "max_weight": 2, "max_leverage": 1.5}, [1, -0.5, 0], 1),
        ({"gross": 2, "trade_rate": 0.5}, [0.75, -0.25, 0], 0),
        ({"gross": 2, "band": 0.6}, [1.5, 0, 0], 0),
    ],
)
def test_the_steps_from_a_weight_to_a_position(portfolio, expected, capped):
    result = run(weighted({"A": 1.5, "B": -0.5, "C": np.nan}), **portfolio)
    assert result.weights[-1].tolist() == pytest.approx(expected)
    assert result.metrics.capped_rebalances == capped


def test_a_band_never_keeps_a_symbol_whose_target_is_zero():
    result = run(weighted({"A": [0.5, 0.45, 0.15, 0, 0]}, [100] * 5), band=0.2)
    assert result.weights[:, 0].tolist() == pytest.approx([0, 0.5, 0.5, 0.15, 0])


def test_a_weight_is_zero_outside_the_filter_and_the_universe():
    tables = [
        table_of([100, 100], name, w=0.2, in_universe=member, liquid=liquid)
        for name, member, liquid in (("A", 1, 1), ("B", 0, 1), ("C", 1, 0))
    ]
    result = run(market_with(*tables), logic=WEIGHT | {"filter": "liquid > 0"})
    assert result.weights[-1].tolist() == pytest.approx([0.2, 0, 0])


def test_costs_come_out_of_cash_and_do_not_shrink_the_order():
    result = run(weighted({"A": 1.0}, [100, (100, 110)]), FREE.but(fee_bps=100))
    assert result.equity[-1] == pytest.approx(1.1 - 0.01)


@pytest.mark.parametrize(
    ("venue", "given", "rate"),
    [("us", {}, 0.05), ("us", {"margin_rate": 0.2}, 0.2), ("futures", {}, 0)],
)
def test_borrowed_cash_pays_the_markets_rate(venue, given, rate):
    market = weighted({"A": 3.0}, [100] * 3, venue)
    costs = costs_for(market.venue, costs={"fee_bps": 0, "slippage_bps": 0} | given)
    assert run(market, costs, max_leverage=3).metrics.costs_paid == pytest.approx(2 * rate / 365)


@pytest.mark.parametrize(("correlation", "hedge"), [(0, 1), (0.9, 1), (0.9, -1)])
def test_a_volatility_target_allows_for_correlation(correlation, hedge):
    mix = [[1, correlation], [correlation, 1]]
    returns = np.random.default_rng(3).multivariate_normal([0, 0], mix, 1_500) * 0.01
    prices = 100 * np.cumprod(1 + returns, axis=0)
    tables = [
        table_of(list(zip([100, *own[:-1]], own, strict=True)), name, freq="B", w=w)
        for name, own, w in zip("AB", prices.T, (1, hedge), strict=True)
    ]
    result = run(market_with(*tables), volatility_target=0.1, max_leverage=10)
    assert result.metrics.volatility == pytest.approx(0.1, rel=0.1)


def test_a_symbol_is_not_sold_because_its_own_market_is_closed():
    coin = table_of([10] * 14, "BTC-USD", w=0.5)
    market = market_with(coin, table_of([100] * 10, "SPY", freq="B", w=0.5), venue="crypto")
    trades = run(replace(market, markets={"SPY": "us"})).trades
    assert [(t.symbol, t.exit_reason) for t in trades] == [
        ("BTC-USD", "end_of_data"),
        ("SPY", "end_of_data"),
    ]


def test_the_next_orders_keep_to_the_band_and_the_trade_rate():
    market = weighted({"A": [0.4, 0.22], "B": [0.4, -0.6], "C": [0, 0.3]})
    orders = run(market, band=0.05, trade_rate=0.5, max_leverage=2).orders
    assert [(o.symbol, o.action, o.side, o.weight) for o in orders] == [
        ("B", "exit", "long", 0),
        ("B", "enter", "short", 0.2),
        ("C", "enter", "long", 0.15),
    ]


def test_an_outside_table_is_traded_as_a_formula_is_and_a_large_book_keeps_its_trades():
    table = walk([f"S{number:03}" for number in range(150)], 300, holes=0.02)
    market = market_of(table.assign(w=np.random.default_rng(0).normal(0, 0.01, len(table))))
    ours = run(market, DEAR, max_leverage=9)
    panel = ours.panel
    outside = run_weights(panel.field("w"), np.arange(300), panel, DEAR)
    assert outside.metrics == ours.metrics
    assert len(outside.trades) == ours.metrics.total_trades > 20_000
    gains = np.nansum(outside._records["profit"])
    assert gains == pytest.approx(ours.metrics.total_return, rel=0.01)  # all but the interest
    with pytest.raises(UsageError, match="must rise"):
        run_weights(panel.field("w")[:2], np.array([5, 5]), panel, DEAR)
    with pytest.raises(UsageError, match="2 rows of 150"):
        run_weights(np.zeros((2, 3)), np.arange(2), panel, DEAR)


@pytest.mark.filterwarnings("ignore")
def test_trend_following_on_futures_realises_its_target(shared):
    logic = {
        "weight": "sign(returns(close, 250)) / std(returns(close, 1), 60)",
        "rebalance": "weekly",
    }
    strategy = {
        "name": "trend",
        "logic": logic,
        "portfolio": {"volatility_target": 0.12, "max_leverage": 20},
    }
    result = alphasieve.backtest(strategy, shared / "market/futures/1d.parquet", 0, 0)
    returns = result.equity.pct_change()["1985":"2009"]
    assert 0.09 < result.metrics.volatility < 0.16
    assert returns.mean() / returns.std() * 260**0.5 == pytest.approx(1.28, abs=0.25)
    assert (result.metrics.benchmark_return, result.metrics.beta) == (0, None)


def test_a_close_is_not_traded_on_at_another_exchanges_earlier_open():
    """B's bars begin in the middle of A's, so A's close holds half of the move of B's next bar."""
    path = 100 * np.exp(np.random.default_rng(0).normal(0, 0.003, 2_001).cumsum())
    times = pd.date_range("2020-01-06", periods=len(path) - 2, freq="30min")
    opens, closes = path[:-2], path[2:]
    table = pd.DataFrame({"time": times, "open": opens, "close": closes}).assign(
        symbol=np.resize(["A", "B"], len(times)),
        high=np.maximum(opens, closes),
        low=np.minimum(opens, closes),
    )
    # A's weight is either 0 or nearly all, and B gets what is left of a fixed gross.
    weight = 'where(is_symbol("A"), 1000 * (close < open), 1)'
    book = {"name": "x", "logic": {"weight": weight, "rebalance": "bar"}, "portfolio": {"gross": 1}}
    run = alphasieve.backtest(book, market_of(table, "1h", "futures"), 0, 0)
    assert run.metrics.total_trades > 100
    assert abs(np.log1p(run.metrics.total_return)) < 0.3
