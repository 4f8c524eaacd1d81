import re

import numpy as np
import pytest

from tests.loopback.replies import design
from tests.markets import walk

NO_STOP = design(constraints=[])
DEPARTURE = {"phrase": "2% stop", "reason": "It is inside one day's noise."}


def problems(request):
    return request.message.partition("</reply>")[2]


def test_a_repair_that_drops_the_wished_stop_is_sent_back(claude, research):
    stopped = design(constraints=[{"name": "stop_loss", "value": "2%"}])
    claude.script("designer", design("rsi(close) < 35"), NO_STOP, stopped)
    result = research("RSI dips with a 2% stop").json
    first, _, last = claude.asked("designer")
    assert "- stop_loss: 0.02" in first.message
    assert 'asks for 0.02. Mend that, or add "2% stop" to `departures`' in problems(last)
    assert result["experiment"]["strategy"]["constraints"]["stop_loss"] == 0.02
    assert result["brief_reading"]["ignored"] == []


def test_a_declared_departure_leads_the_summary_and_strict_refuses_it(claude, cli):
    claude.script("designer", NO_STOP | {"departures": [DEPARTURE]})
    refused = cli("research", "RSI dips with a 2% stop", "--model", "sonnet", "--strict", "--json")
    assert (refused.code, refused.json["brief_reading"]["ignored"]) == (1, ["2% stop"])
    summary = cli("research", "RSI dips with a 2% stop", "--model", "sonnet").out
    assert summary.startswith('This is not what was asked. Ignored in the brief: "2% stop".')
    assert DEPARTURE["reason"] in summary
    assert "- Rationale: Sellers run out." in summary


def test_a_designer_may_decline(claude, research, cli):
    claude.script("designer", {"declined": "The data has no option prices."})
    outcome = research("sell covered calls")
    assert "declined to design this: The data has no option prices." in outcome.json["error"]
    assert (outcome.code, len(claude.requests)) == (1, 1)
    assert cli("experiments", "list", "--json").json == []


def test_what_code_cannot_read_is_ignored_unless_the_designer_vouches_for_it(claude, research):
    claude.script("designer", design(followed=["panic"]))
    reading = research("RSI dips after a panic, at full moon").json["brief_reading"]
    assert "panic" in reading["used"]
    assert reading["ignored"] == ["full moon"]


@pytest.mark.parametrize(
    ("brief", "fault"),
    [
        ("dips, short only", "side: the brief asks for short"),
        ("dips without a stop", "stop_loss: the brief rules it out"),
        ("dips, hold 3 to 5 days", "max_holding_bars: the brief asks for 3 to 5"),
        ("momentum, monthly", "rebalance: the brief asks for monthly"),
        ("buy when RSI(2) < 10", r"entry: the brief asks for rsi\(close, 2\) < 10"),
    ],
)
def test_each_kind_of_wish_is_checked(claude, research, monkeypatch, brief, fault):
    monkeypatch.setenv("ALPHASIEVE_LLM_REPAIRS", "0")
    error = research(brief).json["error"]
    assert re.search(fault, error)
    assert "timeframe:" not in error


def test_a_stated_rule_may_be_spelled_another_way(claude, research):
    logic = {"entry": "sma(close, 200) < close and level > rsi(close, 2)", "exit": "close > open"}
    fixed = [{"name": "level", "default": 10}]
    claude.script("designer", design(logic=logic, parameters=fixed, features=[]))
    assert research("buy when RSI(2) < 10 above the 200-day").json["status"] == "completed"
    assert len(claude.asked("designer")) == 1


def test_the_designer_and_the_user_are_told_when_a_field_ends(claude, research, cli, tmp_path):
    table = walk(("AAA", "BBB"), 600)
    table["mood"] = np.where(table["time"] < "2015-08-01", np.arange(len(table)) % 7, np.nan)
    table.to_csv(data := tmp_path / "mood.csv", index=False)
    claude.script("designer", design("mood > 3"), design())
    research("--data", data)
    asked, again = claude.asked("designer")
    assert "from 2015-01-05 to 2015-07-31, on 42% of training bars and 0% of" in asked.message
    assert re.search(r"Luck's bar: after 0 trials .* about 1\.\d", asked.message)
    assert "mood has no values in the validation window" in problems(again)
    fields = cli("fields", "--data", data, "--json").json["fields"]
    [mood] = [field for field in fields if field["canonical_name"] == "mood"]
    assert (mood["last_date"], mood["coverage"]) == ("2015-07-31", 0.25)
