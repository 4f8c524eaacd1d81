"""Metrics, the benchmark, and the window that a run is scored on."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.errors import BacktestError, UsageError
from alphasieve.tools.backtest import run_backtest
from alphasieve.tools.simulation import MarketSpec
from alphasieve.tools.simulation.noise import draw_noise
from tests.markets import market_of, walk
from tests.tools.backtest.cases import DEAR, FREE, backtest, market_with, strategy_of, table_of

ALWAYS = {"entry": "close > 0"}
TREND = {"entry": "close > sma(close, 10)"}


def returns_a_year(result):
    """What the Sharpe ratio was annualised by."""
    returns = np.diff(result.equity) / result.equity[:-1]
    return (result.metrics.sharpe * returns.std(ddof=1) / returns.mean()) ** 2


def test_metrics_of_a_curve_that_is_worked_out_by_hand():
    metrics = backtest(market_with(table_of([100, (100, 110), 99, 99, 118.8])), ALWAYS).metrics
    returns, year = np.array([0.1, -0.1, 0, 0.2]), 365.25
    assert metrics.total_return == pytest.approx(0.188)
    assert metrics.annual_return == pytest.approx(1.188 ** (year / 4) - 1)
    assert metrics.sharpe == pytest.approx(0.05 / returns.std(ddof=1) * year**0.5)
    assert metrics.sortino == pytest.approx(year**0.5)
    assert (metrics.max_drawdown, metrics.max_drawdown_bars) == (pytest.approx(0.1), 2)
    assert (metrics.exposure, metrics.win_rate, metrics.profit_factor) == (1, 1, None)
    assert (metrics.beta, metrics.alpha) == pytest.approx((1, 0), abs=1e-9)
    assert metrics.alpha_sharpe is None


def test_never_signalling_is_zero_trades_and_undefined_ratios():
    result = backtest(market_of(walk()), {"entry": "close < 0"})
    metrics = result.metrics
    assert (metrics.total_trades, metrics.total_return, metrics.max_drawdown) == (0, 0, 0)
    assert (metrics.sharpe, metrics.sortino, metrics.win_rate, result.hit_rate) == (None,) * 4


def test_15_minute_stock_bars_annualise_by_about_6550():
    table = walk(bars=96 * 731, freq="15min", vol=0.001)
    clock = table["time"].dt
    holiday = clock.day_of_year.isin([5, 19, 47, 93, 145, 184, 250, 330, 358])
    open_hours = (clock.hour * 60 + clock.minute).between(14 * 60 + 30, 20 * 60 + 45)
    market = market_of(table[(clock.day_of_week < 5) & ~holiday & open_hours], "15m")
    assert returns_a_year(backtest(market, TREND)) == pytest.approx(6_550, rel=0.01)


def test_hourly_fx_annualises_by_about_6250_and_its_benchmark_is_cash(shared):
    table = pd.read_parquet(shared / "market/fx_histdata/1h.parquet")
    table = table.assign(time=table["time"].dt.tz_localize(None))
    result = backtest(market_of(table, "1h", "fx"), TREND)
    assert returns_a_year(result) == pytest.approx(6_250, rel=0.01)
    metrics = result.metrics
    assert (metrics.benchmark_return, metrics.beta) == (0, None)
    assert metrics.alpha == pytest.approx(metrics.sharpe * metrics.volatility)
    assert metrics.alpha_sharpe == pytest.approx(metrics.sharpe)


def test_drawdowns_are_exact_on_a_long_curve():
    for seed in range(10):
        result = backtest(market_of(walk(bars=3_000, seed=seed)), TREND)
        depth = 1 - result.equity / np.maximum.accumulate(result.equity)
        peaks = np.flatnonzero(np.append(depth < 1e-12, True))
        assert result.metrics.max_drawdown == pytest.approx(depth.max())
        assert result.metrics.max_drawdown_bars == np.diff(peaks).max() - 1


def test_the_benchmark_does_not_move_when_only_the_warm_up_changes():
    market = market_of(walk(("AAA", "BBB"), holes=0.05))
    short, long = (backtest(market, {"entry": f"close > sma(close, {n})"}) for n in (5, 200))
    assert short.metrics.benchmark_return == long.metrics.benchmark_return
    assert len(long.equity) == len(long.benchmark) == len(long.panel.times)


def test_the_benchmark_weighs_equally_whatever_is_listed():
    market = market_with(
        table_of([100, 110, 110, 121], "A"),
        table_of([None, 50, 75, 75], "B"),
        table_of([10, 9], "C"),
    )
    assert backtest(market, ALWAYS).benchmark.tolist() == pytest.approx([1, 1, 1.25, 1.25 * 1.04])


def test_the_benchmark_is_made_equal_each_month_but_not_at_a_locked_close():
    days = pd.to_datetime(["2024-01-29", "2024-01-30", "2024-01-31", "2024-02-01"])
    flat, rising = (
        table_of(x, s).assign(time=days) for x, s in (([1] * 4, "A"), ([1, 2, 3, 6], "B"))
    )
    for high, last in (([1, 3, 4, 7], 3), ([1, 3, 3, 7], 3.5)):
        market = market_with(flat, rising.assign(open=rising.close, low=rising.close, high=high))
        assert backtest(market, ALWAYS).benchmark.tolist() == pytest.approx([1, 1.5, 2, last])


@pytest.mark.parametrize("mirage", ["bounce", "stale", "limits"])
def test_a_fault_of_the_record_gives_the_benchmark_no_bias(mirage):
    spec = MarketSpec(years=10, symbols=20, volatility=0.5, mirage=mirage)
    noise = draw_noise(spec, np.random.default_rng(0))
    true, recorded = (backtest(noise.market(as_recorded=x), ALWAYS) for x in (False, True))
    assert abs(np.log(recorded.benchmark[-1] / true.benchmark[-1])) / spec.years < 0.01


def test_the_benchmark_holds_a_symbol_from_the_close_at_which_it_is_a_member():
    joiner = table_of([10, 20, 40, 80, 160], "B", in_universe=[0, 0, 1, 0, 0])
    result = backtest(market_with(table_of([100] * 5, "A", in_universe=1), joiner), ALWAYS)
    assert result.benchmark.tolist() == pytest.approx([1, 1, 1, 1.5, 1.5])


def test_daily_returns_compound_to_the_totals_and_match_daily_bars():
    market = market_of(walk(("AAA", "BBB"), 24 * 20, freq="h"), "1h")
    result = backtest(market, TREND, DEAR)
    sessions, ours, benchmark = result.daily()

    closes = pd.DataFrame(result.panel.field("close")).groupby(result.panel.sessions).last()
    np.testing.assert_array_equal(sessions, closes.index)
    held = (closes / result.panel.field("close")[0]).mean(axis=1)
    np.testing.assert_allclose(benchmark[1:], held.pct_change()[1:])
    assert np.prod(1 + ours) - 1 == pytest.approx(result.metrics.total_return)
    assert np.prod(1 + benchmark) - 1 == pytest.approx(result.metrics.benchmark_return)


def test_the_first_daily_bar_has_no_return():
    sessions, ours, _ = backtest(market_with(table_of([100, 100, 110])), ALWAYS).daily()
    assert [str(session)[:10] for session in sessions] == ["2024-01-02", "2024-01-03"]
    assert ours.tolist() == pytest.approx([0, 0.1])


def test_a_run_from_a_start_begins_flat_with_its_formulas_warm():
    market = market_with(table_of([1, 2, 3, 4, 5, 10]))
    strategy = strategy_of(market, {"entry": "close > sma(close, 3)"})
    result = run_backtest(strategy, market, FREE, start=datetime(2024, 1, 4, tzinfo=UTC))
    assert (result.first_row, result.equity.tolist()) == (3, [1, 1, 2])
    assert result.benchmark.tolist() == pytest.approx([1, 1.25, 2.5])


@pytest.mark.parametrize(
    ("logic", "first_row"),
    [
        ({"entry": "close > sma(sma(close, 10), 5) or close > open"}, 13),
        ({"entry": "sma(late, 3) > 0"}, 42),
        ({"entry": "close > 0", "exit": "bars_since(sma(close, 8) < 0) > 3"}, 7),
        ({"entry": "close > 0", "exit": "sma(bars_since(late > 0), 50) > 3"}, 40),
        ({"entry": "close > sma(close, 5) and close / (late - 1) > 0"}, 40),
        ({"rank_by": "-returns(close, 20)", "top": 1, "rebalance": "weekly"}, 20),
    ],
)
def test_warm_up_waits_for_fields_and_windows_but_not_for_events(logic, first_row):
    market = market_of(walk(bars=100).assign(late=[np.nan] * 40 + [1.0] * 60))
    result = run_backtest(strategy_of(market, logic), market, FREE, skip_warm_up=True)
    assert result.first_row == first_row


def test_a_delay_acts_on_the_same_decisions_later():
    market = market_of(walk(("AAA", "BBB"), holes=0.1))
    now = strategy_of(market, TREND, stop_loss="atr(5) / close", max_holding_bars=9)
    logic = {"entry": f"lag({TREND['entry']}, 2)"}
    late = backtest(market, logic, stop_loss="lag(atr(5) / close, 2)", max_holding_bars=9)
    assert run_backtest(now, market, FREE, delay=2).trades == late.trades != []


def test_what_cannot_be_run_is_refused():
    market = market_of(walk())
    strategy = strategy_of(market, {"entry": "close > sma(close, n)"}, {"n": 5})
    with pytest.raises(BacktestError, match="0 1d bars of test"):
        run_backtest(strategy, market, FREE, start=datetime(2030, 1, 1, tzinfo=UTC))
    with pytest.raises(UsageError, match=r"no parameter m\. It has n"):
        run_backtest(strategy, market, FREE, parameters={"m": 3})
    with pytest.raises(UsageError, match="future"):
        run_backtest(strategy, market, FREE, delay=-1)
