import math

import numpy as np
import pytest

from alphasieve.schemas.errors import UsageError
from alphasieve.tools.backtest import costs_for, run_backtest
from alphasieve.tools.formulas import Evaluator
from alphasieve.tools.simulation import EDGE_KINDS, MarketSpec, oracle, simulate
from alphasieve.tools.simulation.edges import rule_of, traded
from alphasieve.tools.simulation.noise import draw_noise
from alphasieve.tools.simulation.planting import drift_for, drift_sides
from alphasieve.tools.strategy import compile_strategy, load_strategy


def alpha_sharpe(spec):
    market = simulate(spec)
    strategy = compile_strategy(load_strategy(oracle(spec)), market)
    return run_backtest(strategy, market, costs_for(market.venue)).metrics.alpha_sharpe


@pytest.mark.parametrize("timeframe", ["1d", "5m"])
@pytest.mark.parametrize("kind", EDGE_KINDS)
def test_the_drift_falls_exactly_on_the_bar_after_the_oracle_decides(kind, timeframe):
    years = 15 if timeframe == "1d" else 0.2
    spec = MarketSpec(3, years, symbols=5, timeframe=timeframe, edge=kind)
    rule, noise = rule_of(spec), draw_noise(spec, np.random.default_rng(0))
    drift = 0.05 * spec.bar_volatility
    sides = drift_sides(rule, noise, drift)
    market = noise.market(drift * sides)
    strategy = compile_strategy(load_strategy(oracle(spec)), market)
    evaluator = Evaluator(market, strategy.timeframe, strategy.symbols)
    decided = sum(
        {"entry": 1, "short_entry": -1}[name] * evaluator.values(term)
        for name, term in strategy.rules.items()
    )
    warm = rule.window + rule.hold + 20
    assert decided[warm:].any()
    np.testing.assert_array_equal(sides[warm + 1 :, traded(rule)], decided[warm:-1])


@pytest.mark.parametrize("kind", EDGE_KINDS)
def test_the_oracle_earns_the_strength_after_costs(kind):
    assert alpha_sharpe(MarketSpec(1, years=200, edge=kind)) == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize("strength", [0.5, 4])
def test_other_strengths_in_another_market(strength):
    spec = MarketSpec(2, 200, symbols=1, drift=0.15, edge="bar_reversal", strength=strength)
    assert alpha_sharpe(spec) == pytest.approx(strength, abs=0.25)


def test_an_intraday_oracle_earns_the_strength_after_costs():
    spec = MarketSpec(1, years=16, symbols=1, timeframe="5m", edge="calendar", strength=3)
    assert alpha_sharpe(spec) == pytest.approx(3, abs=3 / math.sqrt(16))


def test_the_drift_is_not_fitted_to_the_sample():
    specs = [MarketSpec(seed, years=1 + seed % 2, edge="calendar") for seed in range(40)]
    alike = [spec for spec in specs if rule_of(spec) == rule_of(specs[0])]
    assert len({drift_for(rule_of(spec), spec) for spec in alike}) == 1
    assert np.ptp([alpha_sharpe(spec) for spec in alike]) > 0.5


@pytest.mark.parametrize("kind", EDGE_KINDS)
def test_the_seed_chooses_the_rule(kind):
    assert len({str(oracle(MarketSpec(seed, edge=kind))) for seed in range(20)}) > 5


def test_a_market_without_an_edge_has_no_oracle():
    with pytest.raises(UsageError, match="no edge of one rule, so no oracle"):
        oracle(MarketSpec())
