"""What a user is told about costs, fills and weights, by each way in."""

import json

import numpy as np
import pytest

import alphasieve
from tests.markets import walk

FREE = "--fee-bps", 0, "--slippage-bps", 0
BOOK = """
name: book
parameters:
  size: {default: 2, range: [1, 3], step: 1}
logic:
  weight: sign(returns(close, 20))
  rebalance: weekly
portfolio:
  gross: size
  max_leverage: 1.5
  band: 1%
constraints:
  stop_loss: 20%
"""


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A strategy with weights, and Taiwanese prices for it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.yaml").write_text(BOOK)
    walk(["1101", "2330", "2603"], 1_000).to_csv("prices.csv", index=False)
    return "book.yaml", "--data", "prices.csv"


def run_case(cli, shared, name, *options):
    folder = shared / "cases" / name
    (data,) = folder.glob("*.csv")
    return cli("backtest", folder / "s.yaml", "--data", data, *options, "--json").json


def test_nothing_is_sold_during_a_halt(cli, shared):
    result = run_case(cli, shared, "halted_zero_volume", *FREE)
    assert [(t["exit_time"], t["exit_price"]) for t in result["trades"]] == [("2023-03-10", 9.2)]
    assert result["metrics"]["total_return"] == pytest.approx(-0.08)
    assert any("blocked 1 order" in note for note in result["notes"])


def test_each_symbol_keeps_its_own_calendar_and_costs(cli, shared):
    coin, stock = run_case(cli, shared, "mixed_calendars")["trades"]
    assert (coin["exit_reason"], stock["exit_reason"]) == ("end_of_data", "end_of_data")
    assert coin["entry_price"] == pytest.approx(40_100 * 1.0005)
    assert stock["net_return"] == pytest.approx(483 / (481 * 1.0002 * 1.0001) - 1)


def test_adjusted_prices_of_trades_are_named(cli, shared):
    notes = run_case(cli, shared, "adjusted_trade_prices")["notes"]
    assert any("prices of trades are adjusted" in note for note in notes)


def test_one_cost_is_replaced_and_two_figures_name_what_they_drop(cli, files):
    one = cli(
        "backtest", *files, "--cost", "fee_bps=2", "--cost", "Borrow-Rate = 0.1", "--json"
    ).json
    assert [one["costs"][name] for name in ("fee_bps", "sales_tax_bps", "borrow_rate")] == [
        2,
        30,
        0.1,
    ]
    assert "dropped" not in json.dumps(one["notes"])
    for command in ("backtest", "sweep"):
        shown = cli(command, *files, *FREE, "--cost", "borrow_rate=0.1")
        assert "dropped: the tax on sales (sales_tax_bps=30), interest on" in shown.out + shown.err


@pytest.mark.parametrize("command", ["backtest", "campaign"])
@pytest.mark.parametrize(
    ("cost", "message"), [("fee_bps", "not a name and a number"), ("tax=1", "no cost `tax`")]
)
def test_a_cost_that_cannot_be_read_is_refused(cli, files, command, cost, message):
    refused = cli(command, *files[command == "campaign" :], "--cost", cost)
    assert refused.code == 2
    assert message in refused.err


def test_weights_and_caps_are_in_the_json_the_terminal_and_python(cli, files):
    found = cli("backtest", *files, "--json").json
    with pytest.warns(UserWarning, match="scaled down to `max_leverage`"):
        result = alphasieve.backtest(files[0], files[2])
    assert found["weights"][-1]["weights"] == pytest.approx(result.weights.iloc[-1].to_dict())
    assert len(found["weights"]) == len(result.weights) == 1_000
    assert result.weights.abs().sum(axis=1).median() == pytest.approx(1.5, abs=0.05)
    count = found["metrics"]["capped_rebalances"]
    assert f"`max_leverage` at {count} rebalances" in cli("backtest", *files).out
    swept = cli("sweep", *files, "--json").json
    assert [row["metrics"]["capped_rebalances"] for row in swept] == [0, count, count]


def test_a_size_above_the_equity_is_said_to_be_capped():
    logic, size = {"entry": "close > 0"}, "0.4 / (16 * std(returns(close, 1), 20))"
    strategy = {"name": "a", "logic": logic, "constraints": {"max_position_size": size}}
    with pytest.warns(UserWarning, match="`max_position_size` was capped"):
        assert alphasieve.backtest(strategy, walk()).metrics.capped_entries == 1


@pytest.mark.filterwarnings("ignore")
def test_the_live_period_stands_beside_the_whole():
    prices = walk(bars=400).assign(score=[np.nan] * 300 + [1.0] * 100)
    strategy = {"name": "late", "logic": {"entry": "score > 0"}}
    whole, late = (alphasieve.backtest(strategy, bars) for bars in (prices, prices[300:]))
    assert (whole.live.start, late.live) == ("2016-02-29", None)
    assert whole.live.metrics.model_dump() == pytest.approx(late.metrics.model_dump())
    assert abs(whole.metrics.sharpe) < abs(whole.live.metrics.sharpe)
    assert "live period" in whole.notes[0]


def test_a_book_is_researched_at_size_stored_exported_and_signalled(cli, files):
    size = "--capital", "5e7", "--cost", "impact=0.5"
    run = cli("research", "--strategy", *files, *size, "--bypass-gates", "--json").json
    experiment = run["experiment"]
    assert experiment["context"]["costs"]["capital"] == 5e7
    assert experiment["backtest_result"]["partial_orders"] > 0
    assert "carried over" in cli("experiments", "show", experiment["id"]).out

    positions = cli("signals", experiment["id"], "--json").json["positions"]
    assert {position["symbol"] for position in positions} == {"1101", "2330", "2603"}
    assert cli("experiments", "export", experiment["id"], "--out", "again.yaml").code == 0
    assert alphasieve.StrategyFactory().parse_config("again.yaml").portfolio.band == 0.01

    tested = cli("confirm", experiment["id"], "--cost", "fee_bps=1", "--json").json
    costs = tested["scenario"]["costs"]
    assert (costs["fee_bps"], costs["impact"], costs["capital"]) == (1, 0.5, 5e7)


def test_signals_say_when_their_levels_are_adjusted_prices(cli, tmp_path):
    walk(bars=1_000).assign(factor=2.5).to_csv(data := tmp_path / "prices.csv", index=False)
    (file := tmp_path / "s.yaml").write_text(
        "name: s\nlogic: {entry: true, entry_stop: high}\nconstraints: {stop_loss: 90%}"
    )
    run = cli("research", "--strategy", file, "--data", data, "--bypass-gates", "--json").json
    notes = cli("signals", run["experiment"]["id"], "--json").json["notes"]
    assert any("are adjusted prices" in note and "`factor`" in note for note in notes)
