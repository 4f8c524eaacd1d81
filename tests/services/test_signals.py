import pytest

import alphasieve
from tests.markets import walk
from tests.studies import CROSSOVER, REVERSAL, prices, reverting, saved, stored

RANKED = {
    "name": "ranked",
    "logic": {"rank_by": "returns(close, 5)", "top": 1, "rebalance": "weekly"},
}
LEARNED = {
    "name": "learned",
    "model": {"kind": "linear", "inputs": ["returns(close, 1)"], "label": {"horizon": 1}},
    "logic": {"entry": "prediction > 0", "short_entry": "prediction < 0"},
}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def up_to(table, bars):
    return table.groupby("symbol").head(bars)


def researched(cli, tmp_path, strategy, table):
    arguments = ["--strategy", saved(tmp_path, strategy), "--data", prices(tmp_path, table)]
    return cli("research", *arguments, "--json").json["experiment"]


@pytest.mark.parametrize("strategy", [CROSSOVER | {"constraints": {"max_holding_bars": 3}}, RANKED])
def test_signals_are_what_the_backtest_goes_on_to_hold(cli, tmp_path, strategy):
    table = walk(["AAA", "BBB", "CCC"], 420)
    key = researched(cli, tmp_path, strategy, up_to(table, 400))["id"]
    frozen = cli("experiments", "export", key, "--out", tmp_path / "frozen.yaml", "--json").json
    assert frozen["metadata"]["experiment"] == key
    for bars in range(400, 407):
        data = prices(tmp_path, up_to(table, bars), "latest.csv")
        signals = cli("signals", key, "--data", data, "--json").json
        run = alphasieve.backtest(
            tmp_path / "frozen.yaml", up_to(table, bars + 1), include_holdout=True
        )
        held = {(t.symbol, t.side) for t in run.trades if t.exit_reason == "end_of_data"}
        assert {(p["symbol"], p["side"]) for p in signals["positions"]} == held
    assert signals["logged"] == 7


def test_a_stored_model_gives_signals(cli, tmp_path):
    table = reverting()
    key = researched(cli, tmp_path, LEARNED, table)["id"]
    sides = {p["symbol"]: p["side"] for p in cli("signals", key, "--json").json["positions"]}
    moves = table.groupby("symbol")["close"].apply(lambda closes: closes.diff().iloc[-1])
    assert sides == {symbol: "short" if move > 0 else "long" for symbol, move in moves.items()}


def test_the_forward_record_starts_where_the_holdout_test_ended(cli, tmp_path):
    table = reverting(bars=1_700, until=1_500)
    data = prices(tmp_path, up_to(table, 1_500))
    campaign = cli("confirm", saved(tmp_path, REVERSAL), "--data", data, "--json").json["id"]
    at_once = cli("signals", campaign, "--json").json
    assert (at_once["verdict"], at_once["forward"]) == ("confirmed", None)
    assert stored("seals")[0].looks == ()

    prices(tmp_path, table)
    forward = cli("signals", campaign, "--json").json["forward"]
    assert (forward["days"], forward["expected_from"]) == (200, "holdout")
    equity = alphasieve.backtest(REVERSAL, data, include_holdout=True).equity
    assert forward["total_return"] == pytest.approx(
        equity.iloc[-1] / equity.iloc[-201] - 1, abs=1e-3
    )
    assert "below what its holdout led one to expect" in cli("signals", campaign).out
    assert [look.command for look in stored("seals")[0].looks] == ["signals", "backtest"]
    assert len(stored("signals")) == 2


def test_an_untested_strategy_shows_nothing_of_the_holdout_that_it_had(cli, tmp_path):
    key = researched(cli, tmp_path, REVERSAL, reverting())["operation_id"]
    assert cli("signals", key, "--json").json["forward"] is None
    assert "never tested on the holdout" in cli("signals", key).out


def test_a_look_is_recorded_whenever_sealed_bars_are_shown_and_only_then(cli, tmp_path):
    table = reverting()
    key = researched(cli, tmp_path, REVERSAL, table)["id"]
    cli("signals", key)
    cli("signals", key, "--data", prices(tmp_path, up_to(table, 1_300), "older.csv"))
    assert cli("signals", key, "--json").json["forward"]["days"] == 200
    assert len(stored("seals")[0].looks) == 1

    later = prices(tmp_path, reverting(bars=1_600), "later.csv")
    cli("backtest", saved(tmp_path, REVERSAL), "--data", later, "--include-holdout")
    cli("data", "reseal", later)
    assert cli("signals", key, "--data", later, "--json").json["forward"]["days"] == 300
    assert stored("seals")[0].looks == ()


def test_a_verdict_at_other_costs_says_so(cli, tmp_path):
    key = researched(cli, tmp_path, REVERSAL, reverting())["id"]
    cli("confirm", key)
    assert "other costs" not in cli("signals", key).err
    cli("confirm", key, "--fee-bps", 0, "--slippage-bps", 0)
    assert "Its holdout test was at other costs" in cli("signals", key).err
