import numpy as np
import pytest

from alphasieve.schemas.errors import BacktestError, StoppedError
from alphasieve.tools.backtest import run_backtest, run_sweep
from alphasieve.tools.backtest import sweep as sweeping
from alphasieve.tools.backtest.runner import Runner
from alphasieve.tools.backtest.signal_trader import SignalTrader
from tests.markets import market_of, walk
from tests.tools.backtest.cases import DEAR, FREE, market_with, simulate, strategy_of, table_of

GRID = {
    "fast": {"default": 4, "range": [2, 12], "step": 2},
    "band": {"default": 0.0, "range": [0, 0.01], "step": 0.005},
    "slow": {"default": 20, "range": [20, 60], "step": 10},
}
CROSSOVER = {
    "entry": "crosses_above(sma(close, fast), sma(close, slow) * (1 + band))",
    "exit": "crosses_below(sma(close, fast), sma(close, slow))",
}


@pytest.fixture(scope="module")
def case():
    """Long enough to span several of the comparison kernel's tiles."""
    market = market_of(walk(("AAA", "BBB", "CCC"), 700, holes=0.05))
    return strategy_of(market, CROSSOVER, GRID, stop_loss="fast * atr(5) / close"), market, DEAR


@pytest.fixture
def loaded(monkeypatch):
    """The formulas that sweeps have asked the evaluator for, and how many they held at once."""
    asked, held, series, load = [], [], SignalTrader.series, Runner.load

    def watched_load(*arguments):
        chunk = load(*arguments)
        held.append(len(chunk.series))
        return chunk

    monkeypatch.setattr(
        SignalTrader, "series", lambda t, term: asked.append(term) or series(t, term)
    )
    monkeypatch.setattr(Runner, "load", watched_load)
    return asked, held


def test_points_are_in_grid_order_and_keep_their_types(case):
    rows = run_sweep(*case).rows()
    assert len(rows) == 90
    assert [repr(list(rows[point][0].values())) for point in (0, 1, 5, 89)] == [
        "[2, 0.0, 20]", "[2, 0.0, 30]", "[2, 0.005, 20]", "[12, 0.01, 60]",
    ]  # fmt: skip
    for parameters, metrics in rows[::22]:
        assert metrics.total_return == pytest.approx(simulate(*case, parameters).equity[-1] - 1)


def test_threads_and_a_tight_memory_bound_change_no_bit(case, monkeypatch, loaded):
    expected = run_sweep(*case, blocks=4, threads=1)
    monkeypatch.setattr(sweeping, "_SERIES_BYTES", 4 * 8 * 2_100)

    found = run_sweep(*case, blocks=4, threads=3)

    assert max(loaded[1][1:]) <= 4
    assert found.rows() == expected.rows()
    np.testing.assert_array_equal(found.block_returns, expected.block_returns)


@pytest.mark.parametrize("room", [100, 8])
def test_only_the_shared_series_are_computed_and_each_once(case, loaded, monkeypatch, room):
    monkeypatch.setattr(sweeping, "_SERIES_BYTES", room * 8 * 2_100)
    run_sweep(*case)
    asked, held = loaded
    assert len(asked) == 6 + 5 + 6  # the averages and the stops
    assert max(held) <= room


def test_blocks_compound_to_the_totals_from_the_latest_warm_up(case):
    sweep = run_sweep(*case, blocks=7, skip_warm_up=True)
    slowest = run_backtest(*case, parameters=sweep.row(4)[0], skip_warm_up=True)
    assert sweep.first_row == slowest.first_row >= 59
    assert sweep.row(4)[1] == slowest.metrics
    totals = np.prod(1 + sweep.block_returns, axis=1) - 1
    np.testing.assert_allclose(totals, sweep.metrics["total_return"])
    benchmark = np.prod(1 + sweep.benchmark_block_returns) - 1
    assert benchmark == pytest.approx(slowest.metrics.benchmark_return)


def test_blocks_after_ruin_return_nothing():
    market = market_with(table_of([100, 100, 150, 300, 100, 100, 100]))
    sweep = run_sweep(strategy_of(market, {"short_entry": "close > 0"}), market, FREE, blocks=3)
    assert sweep.block_returns.tolist() == [[-0.5, -3, 0]]


def test_averages_that_are_equal_on_paper_tie_as_they_do_in_formulas():
    ticks = np.random.default_rng(0).integers(-1, 2, 600).cumsum()
    market = market_with(table_of((1.1 + ticks / 1e4).round(4).tolist()))
    logic = {"entry": "sma(close, 3) > sma(close, 6)", "short_entry": "sma(close, 3) == close"}
    strategy = strategy_of(market, logic)
    expected = simulate(strategy, market, FREE)
    np.testing.assert_allclose(run_backtest(strategy, market, FREE).equity, expected.equity)


def test_progress_is_reported_and_can_stop_the_sweep(case):
    seen = []
    run_sweep(*case, threads=2, progress=lambda *counts: seen.append(counts))
    assert seen == [(0, 90), (45, 90), (90, 90)]

    def stop(done, total):
        if done:
            raise StoppedError

    with pytest.raises(StoppedError):
        run_sweep(*case, threads=2, progress=stop)


def test_a_point_whose_orders_never_trade_is_named():
    market = market_of(walk())
    parameters = {"k": {"default": 1, "range": [0, 1], "step": 1}}
    strategy = strategy_of(market, {"entry": "close > 0"}, parameters, stop_loss="k / close")
    with pytest.raises(BacktestError, match="case with k=0 ordered 299 entries"):
        run_sweep(strategy, market, FREE)
