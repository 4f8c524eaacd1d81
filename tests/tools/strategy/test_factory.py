import shutil
from pathlib import Path

import pytest

from alphasieve import FieldValidator, StrategyFactory
from alphasieve.schemas.errors import ConfigParseError, FieldValidationError
from alphasieve.tools.datasets.sources import open_market

EXAMPLES = Path(__file__).parents[3] / "examples"
FACTORY = StrategyFactory()


def run_example(name, market):
    result = FieldValidator(market).validate(EXAMPLES / f"{name}.yaml")
    assert (result.errors, result.warnings) == ((), ())
    strategy = FACTORY.create_strategy(FACTORY.parse_config(EXAMPLES / f"{name}.yaml"))
    return FACTORY.execute(strategy, market)


@pytest.mark.parametrize("name", ["sma_crossover", "reversal", "breakout", "hedged_pair"])
def test_the_price_examples_trade_on_the_sample(name, home):
    assert run_example(name, open_market("sample", home)).metrics.total_trades >= 10


@pytest.fixture(scope="module")
def taiwan(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("taiwan")
    shutil.copy(shared / "market/tw_daily/1d_adjusted.parquet", folder)
    shutil.copytree(shared / "market/tw_fundamentals", folder, dirs_exist_ok=True)
    return open_market(folder, tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize("name", ["momentum_value", "quality_score", "value_quality"])
def test_the_factor_examples_trade_on_taiwan(name, taiwan):
    assert run_example(name, taiwan).metrics.total_trades >= 100


def test_neutral_momentum_is_as_long_as_it_is_short(home):
    result = run_example("neutral_momentum", open_market("simulated", home))
    held = result.weights.iloc[-500:]
    assert held.abs().sum(axis=1).mean() > 0.7
    assert held.sum(axis=1).abs().mean() < 0.05


def test_trend_and_carry_keep_near_their_volatility_target(shared, cli):
    file = shared / "market/futures/1d.parquet"
    assert not cli("data", "add", file, "--name", "futures", "--market", "futures").code
    run = cli("backtest", EXAMPLES / "trend_carry.yaml", "--data", "futures", "--json").json
    assert 0.09 < run["metrics"]["volatility"] < 0.16


def test_the_session_breakout_enters_in_the_morning(shared, home):
    market = open_market(shared / "market/fx_histdata/1h.parquet", home)
    trades = run_example("session_breakout", market).trades
    in_morning = [7 <= int(trade.entry_time[11:13]) < 12 for trade in trades]
    assert len(trades) > 500
    assert sum(in_morning) > 0.99 * len(trades)


def test_costs_reach_the_backtest(home):
    market, file = open_market("sample", home), EXAMPLES / "reversal.yaml"
    free, dear = (FACTORY.execute(file, market, fee_bps=bps, slippage_bps=0) for bps in (0, 50))
    assert free.metrics.total_return > dear.metrics.total_return


def test_parsing_leaves_fields_to_the_next_step():
    config = FACTORY.parse_config("name: x\nlogic: {entry: sentiment > 0}")
    with pytest.raises(FieldValidationError, match="sentiment"):
        FACTORY.create_strategy(config)
    with pytest.raises(ConfigParseError, match="circular"):
        FACTORY.parse_config("name: x\nfeatures: {a: a}\nlogic: {entry: a > 0}")


@pytest.mark.parametrize("step", [FACTORY.parse_config, FACTORY.create_strategy])
def test_a_rule_that_can_never_fire_is_named(step):
    with pytest.raises(ConfigParseError, match=r"line 2.*`entry` can never fire"):
        step("name: x\nlogic: {entry: close > 10 and close < 5}")
