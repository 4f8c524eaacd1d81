import pytest

import alphasieve
from alphasieve.tools.simulation import MarketSpec, simulate
from alphasieve.tools.simulation.many_factors import ORACLE_SMOOTHING, planted_factors


def test_the_sum_of_the_factors_has_the_strength_after_costs_and_needs_the_drift():
    spec = MarketSpec(seed=3, years=12, symbols=30, edge="many_factors", strength=3)
    total = " + ".join(f"rank({formula})" for formula in planted_factors(spec))
    logic = {"weight": f"ewm(total - cs_mean(total), {ORACLE_SMOOTHING})", "rebalance": "daily"}
    book = {"name": "sum", "features": {"total": total}, "logic": logic, "portfolio": {"gross": 1}}
    without = MarketSpec(seed=3, years=12, symbols=30)
    planted = alphasieve.backtest(book, simulate(spec)).metrics.alpha_sharpe
    plain = alphasieve.backtest(book, simulate(without), 0, 0).metrics.alpha_sharpe
    assert planted - plain == pytest.approx(3, abs=0.3)
    assert abs(plain) < 0.9


def test_a_few_symbols_are_refused(cli):
    ran = cli("calibrate", "--edge", "many_factors", "--markets", "0", "--planted", "1")
    assert (ran.code, "30 symbols or more" in ran.err) == (2, True)
