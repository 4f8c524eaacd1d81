import numpy as np
import pandas as pd
import pytest

import alphasieve
from tests.markets import walk
from tests.studies import prices, reverting, saved

FADE = {"name": "fade", "logic": {"weight": "-0.5 * sign(returns(close, 1))", "rebalance": "daily"}}


def closes(table):
    return table.pivot(index="time", columns="symbol", values="close")


def fading(table):
    moves = closes(table).pct_change()
    return -0.5 * moves / moves.abs()


@pytest.fixture
def audit(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(weights, table, *options):
        weights.to_csv("positions.csv")
        return cli("audit", "positions.csv", "--data", prices(tmp_path, table), *options, "--json")

    return run


def test_positions_earn_what_the_same_rule_earns_as_a_strategy(audit):
    table = reverting(600, pull=0.2)
    expected = alphasieve.backtest(FADE, table, costs={"fee_bps": 0.5}).metrics.total_return
    weights = fading(table)
    long = weights.stack().dropna().rename("weight").rename(str.lower, level="symbol")
    money = (1e6 * weights).assign(cash=1e6 * (1 - weights.sum(axis=1))).dropna()
    for written, unit in (
        (weights, None),
        (long, None),
        (100 * weights, "percent"),
        (money, "value"),
    ):
        result = audit(written, table, "--cost", "fee_bps=0.5", *["--unit", unit] * bool(unit)).json
        assert result["metrics"]["total_return"] == pytest.approx(expected)
    assert list(result["series"][0]["loadings"]) == ["benchmark"]


def statuses(result):
    return {check["name"]: check["status"] for check in result["checks"]}


def test_positions_that_knew_the_next_bar_are_not_credible(audit):
    table = walk(["AAA", "BBB"], 600)
    result = audit(-fading(table).shift(-1), table).json
    assert result["series"][0]["luck_probability"] < 0.001
    assert (result["verdict"], result["series"][0]["credible"]) == ("not_credible", False)
    assert statuses(result)["look_ahead"] == "failed"
    assert result["explanation"].startswith("Not credible. It failed the check `look_ahead`.")


def test_a_true_reversal_is_credible(audit):
    table = reverting(1_000, pull=0.3)
    result = audit(fading(table), table).json
    assert (result["verdict"], len(statuses(result))) == ("credible", 7)
    assert "confirmed" not in str(result)


def test_a_bounce_between_bid_and_ask_is_not_credible(audit):
    table = walk(["AAA", "BBB"], 1_000)
    close = table["close"] * (1 + np.random.default_rng(1).choice([-0.006, 0.006], len(table)))
    table = table.assign(close=close, open=close.groupby(table["symbol"]).shift()).dropna()
    ends = table[["open", "close"]]
    table = table.assign(high=ends.max(axis=1), low=ends.min(axis=1))
    result = audit(fading(table), table).json
    assert (result["verdict"], statuses(result)["spread"]) == ("not_credible", "failed")


def test_the_last_positions_are_held_for_one_more_period(audit):
    table = walk(["AAA", "BBB"], 400)
    monthly = pd.DataFrame(
        {"AAA": 1.0, "BBB": -0.3}, pd.date_range("2014-11", "2015-07", freq="ME")
    )
    result = audit(monthly, table).json
    assert (result["series"][0]["start"], result["series"][0]["end"]) == (
        "2015-02-02",
        "2015-07-31",
    )
    assert "2 rows of positions had no bars, and did not count." in result["notes"]


def test_positions_stop_at_the_seal_and_count_as_a_trial(cli, audit, tmp_path):
    table = reverting(600)
    study = ("--strategy", saved(tmp_path, FADE), "--data", prices(tmp_path, table))
    assert cli("research", *study).code == 0
    sealed, whole = (audit(fading(table), table, *o).json for o in ((), ("--include-holdout",)))
    assert sealed["series"][0]["periods"] < 480 < 595 < whole["series"][0]["periods"]
    assert any("Stopping at the seal" in note for note in sealed["notes"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda w: w.assign(GONE=0.1), "positions in GONE"),
        (lambda w: 100 * w, "--unit percent"),
        (lambda w: 0 * w, "holds no position"),
        (lambda w: w.shift(3_000, "D"), "days in common"),
    ],
)
def test_positions_that_cannot_be_traded_are_refused(audit, change, cause):
    table = walk(["AAA", "BBB"], 100)
    refused = audit(change(fading(table)), table)
    assert (refused.code, cause in refused.err) == (1, True), refused.err
