"""What a user sees of the checks, and how the search gets past what fails them."""

import numpy as np
import pytest

from tests.markets import walk
from tests.studies import REVERSAL, bouncing, prices, saved, stored, with_slow_edge

NAMES = [
    "costs", "spread", "look_ahead", "survivorship", "concentration", "exposure", "capacity",
]  # fmt: skip


def statuses(result):
    return {check["name"]: check["status"] for check in result["checks"]}


def openings():
    return [opening for seal in stored("seals") for opening in seal.openings]


def test_confirm_spends_no_opening_on_a_mirage_and_says_why(cli, tmp_path):
    command = "confirm", saved(tmp_path, REVERSAL), "--data", prices(tmp_path, bouncing())
    result = cli(*command, "--json").json
    assert list(statuses(result)) == NAMES
    assert (result["verdict"], statuses(result)["spread"]) == ("nothing_found", "failed")
    assert (result["holdout"], openings()) == (None, [])
    assert "add a `spread` column" in result["explanation"]
    assert "- spread (failed): Opens repeat" in cli("confirm", result["id"]).out
    assert "failed the check `spread`" in cli("signals", result["id"]).err
    for key in (result["id"], result["champion"]):
        cli("report", key, "--out", tmp_path / "report.html")
        assert "Opens repeat the last close" in (tmp_path / "report.html").read_text()


def test_a_campaign_that_finds_only_a_mirage_says_so(cli, tmp_path):
    data = prices(tmp_path, bouncing())
    result = cli("campaign", "reversal", "--data", data, "--cycles", 8, "--json").json
    failed = {e["id"] for e in result["experiments"] if e["failed_check"]}
    assert (result["verdict"], statuses(result)["spread"]) == ("nothing_found", "failed")
    assert result["champion"] in failed
    assert failed.isdisjoint(e["parent_id"] for e in result["experiments"])
    assert openings() == []


def test_a_leak_does_not_hide_the_honest_column_beside_it(cli, tmp_path):
    table = with_slow_edge(walk(["AAA", "BBB"], 1_500), 0.002)
    table["tip"] = table.groupby("symbol").close.shift(-1) / table.close - 1
    data = prices(tmp_path, table)
    result = cli("campaign", "mood, tip", "--data", data, "--cycles", 12, "--json").json
    best = max(result["experiments"], key=lambda e: e["score"] or -np.inf)
    assert (best["failed_check"]["name"], best["assessment"]["verdict"]) == ("look_ahead", "poor")
    assert (result["verdict"], statuses(result)["look_ahead"]) == ("confirmed", "warning")
    assert "The search passed over" in result["explanation"]
    assert result["attribution"]["unexplained"] > 0.1


@pytest.mark.parametrize(("brief", "shorts"), [("trend", False), ("trend, long-short", True)])
def test_the_search_stays_long_in_taiwan_unless_asked(cli, tmp_path, brief, shorts):
    data = prices(tmp_path, walk(["2330.TW", "2317.TW"], 400))
    result = cli("campaign", brief, "--data", data, "--cycles", 3, "--json").json
    logics = [experiment["strategy"]["logic"] for experiment in result["experiments"]]
    assert {bool(logic.get("short_entry") or logic.get("bottom")) for logic in logics} == {shorts}


def test_the_rollover_is_not_confirmed_at_the_costs_that_drop_it(cli, shared, tmp_path):
    sag = {"name": "sag", "logic": {"entry": 'time_between("17:00", "19:00", "New York")'}}
    data, costs = shared / "market/fx_broker/1h.parquet", ["--fee-bps", 0.2, "--slippage-bps", 0.2]
    result = cli("confirm", saved(tmp_path, sag), "--data", data, *costs, "--json").json
    assert (result["evidence"]["credible"], statuses(result)["costs"]) == (True, "failed")
    assert (result["verdict"], "rollover_bps" in result["explanation"]) == ("nothing_found", True)
