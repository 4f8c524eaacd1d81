"""What holds for any strategy on any market, tried on seeded ones."""

import math
from collections import Counter
from datetime import UTC
from functools import cache

import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.errors import BacktestError
from alphasieve.tools.backtest import run_backtest, run_sweep
from alphasieve.tools.backtest.records import REASONS
from tests.markets import market_of
from tests.tools.backtest.cases import (
    DEAR,
    FREE,
    LARGE,
    random_strategy,
    rough_market,
    rough_table,
    simulate,
)
from tests.tools.backtest.reference import COUNTS

SEEDS = range(240)


@cache
def case(seed):
    market = rough_market(seed)
    costs = [FREE, DEAR, DEAR if market.venue.market == "fx" else LARGE][seed % 3]
    return random_strategy(seed, market), market, costs


def instant(panel, row):
    return panel.times[row].item().replace(tzinfo=UTC)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_kernels_agree_with_the_reference(seed):
    strategy, market, costs = case(seed)
    first_row = 25 * (seed % 5 == 0)
    start = instant(market.panel(strategy.timeframe, strategy.symbols), first_row)
    expected = simulate(strategy, market, costs, first_row=first_row)
    if expected.orders and not (expected.trades or expected.counts["blocked_orders"]):
        with pytest.raises(BacktestError, match="none became a trade"):
            run_backtest(strategy, market, costs, start=start)
        return
    result = run_backtest(strategy, market, costs, start=start)

    assert len(result.trades) == len(expected.trades)
    for trade, wanted in zip(result.trades, expected.trades, strict=True):
        found, wanted = trade.model_dump(), dict(wanted)
        assert found.pop("net_return") * wanted.pop("profit") >= -1e-20
        for price in ("entry_price", "exit_price"):
            assert math.isclose(found.pop(price), wanted.pop(price), rel_tol=1e-10)
        assert found == wanted
    np.testing.assert_allclose(result.equity, expected.equity, rtol=1e-9)
    np.testing.assert_allclose(result.benchmark, expected.benchmark(), rtol=1e-9)
    assert result.metrics.model_dump() == {
        name: None if value is None else pytest.approx(value, rel=1e-6, abs=1e-9)
        for name, value in expected.metrics().items()
    }
    np.testing.assert_allclose(result.weights, expected.weights, rtol=1e-7, atol=1e-12)
    if not costs.capital:
        assert result.hit_rate == pytest.approx(expected.hit_rate())


def test_the_seeded_cases_end_trades_and_hold_up_orders_in_every_way():
    seen, counted = Counter(), set()
    for seed in SEEDS:
        strategy, market, costs = case(seed)
        try:
            result = run_backtest(strategy, market, costs)
        except BacktestError:
            continue
        seen.update({(bool(strategy.rebalance), trade.exit_reason) for trade in result.trades})
        counted |= {(bool(strategy.rebalance), n) for n in COUNTS if getattr(result.metrics, n)}
    assert {reason for ranked, reason in seen if not ranked} == set(REASONS) - {"rebalance"}
    assert {reason for ranked, reason in seen if ranked} == set(REASONS) - {"signal", "max_holding"}
    assert len(counted) == 6


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_a_sweep_row_is_the_single_backtest(seed):
    strategy, market, costs = case(seed)
    try:
        sweep = run_sweep(strategy, market, costs, threads=1 + seed % 2)
    except BacktestError as error:
        values = str(error).split(" with ")[1].split(" ordered")[0].split(", ")
        parameters = {name: float(value) for name, value in (v.split("=") for v in values)}
        with pytest.raises(BacktestError, match="none became a trade"):
            run_backtest(strategy, market, costs, parameters=parameters)
        return
    assert len(sweep) == 9
    for parameters, metrics in sweep.rows():
        assert metrics == run_backtest(strategy, market, costs, parameters=parameters).metrics


@pytest.mark.parametrize("seed", range(60))
def test_changing_the_future_changes_nothing_before_it(seed):
    table = rough_table(seed)
    market = market_of(table)
    strategy = random_strategy(seed, market)
    cut = np.sort(table["time"].unique())[110]
    future = table["time"] > cut
    other = table.copy()
    scale = np.random.default_rng(seed).uniform(0.5, 2, (future.sum(), 1))
    other.loc[future, ["open", "high", "low", "close", "volume"]] *= scale

    results = [
        run_backtest(strategy, each, LARGE if seed % 3 else DEAR)
        for each in (market, market_of(other))
    ]

    day = str(cut)[:10]
    before, after = ([t for t in result.trades if t.exit_time <= day] for result in results)
    assert before == after
    for curve in ("equity", "benchmark", "weights"):
        np.testing.assert_array_equal(*(getattr(result, curve)[:111] for result in results))


@pytest.mark.parametrize("seed", range(1, 40, 2))
def test_cash_and_positions_add_up_to_equity(seed):
    """Replays the list of trades, whose units are fixed, against the closes."""
    market = market_of(rough_table(seed))
    result = run_backtest(random_strategy(seed, market), market, FREE)
    marks = np.nan_to_num(pd.DataFrame(result.panel.field("close")).ffill().to_numpy())
    cash, units = np.ones(len(marks)), np.zeros(marks.shape)
    for trade in result._records:
        signed = trade["side"] * trade["units"]
        cash[trade["entry_row"] :] -= signed * trade["entry_price"]
        cash[trade["exit_row"] :] += signed * trade["exit_price"]
        units[trade["entry_row"] : trade["exit_row"], trade["symbol"]] += signed

    worth = (cash + (units * marks).sum(axis=1))[: len(result.equity)]
    np.testing.assert_allclose(result.equity, worth, rtol=1e-9)
    assert result._records["profit"].sum() == pytest.approx(result.metrics.total_return)
