import json
import re

import numpy as np
import pytest

from alphasieve.firestore.store import open_store
from alphasieve.schemas.settings import read_settings
from alphasieve.tools.formulas import FUNCTIONS
from tests.loopback import Reply, Status
from tests.loopback.replies import ASSESSMENT, design
from tests.markets import walk

IN_FILE_SHAPE = {
    "name": "crossover",
    "description": "Trends last.",
    "parameters": {
        "short_window": 10,
        "long_window": {"default": 50, "range": [50, 60], "step": 10},
    },
    "features": {"rising": "short_ma > long_ma"},
    "logic": {"entry": "rising"},
    "constraints": {"stop_loss": "5%"},
}


def errors_in(request):
    return request.message.partition("</reply>")[2]


@pytest.fixture
def with_ratios(tmp_path):
    table = walk(("AAA", "BBB"), 600)
    table["pe"], table["pb"] = np.random.default_rng(0).uniform(1, 30, (2, len(table)))
    table.to_csv(tmp_path / "ratios.csv", index=False)
    return tmp_path / "ratios.csv"


def test_the_prompt_has_every_function_and_the_brief_as_plain_text(claude, research):
    brief = "Buy {dips} at {{ 7 * 7 }} or {% if x %} {state.key} {user:name?}."
    research(brief)
    (request,) = claude.asked("designer")
    assert all(f"`{function.signature}`" in request.instruction for function in FUNCTIONS.values())
    assert brief in request.message
    assert brief in claude.asked("assessor")[0].message


def test_the_example_in_the_prompt_runs_and_no_brief_leaves_no_section(claude, research):
    claude.script("designer", lambda asked: re.search(r'^\{"hyp.*', asked.instruction, re.M)[0])
    assert research().json["status"] == "completed"
    assert len(claude.requests) == 2
    assert not any("brief" in request.text.lower() for request in claude.requests)


@pytest.mark.parametrize("reply", [IN_FILE_SHAPE, {"rationale": "Why.", "strategy": IN_FILE_SHAPE}])
def test_a_reply_in_the_shape_of_a_strategy_file_is_taken(claude, research, reply):
    claude.script("designer", reply)
    experiment = research().json["experiment"]
    assert experiment["strategy"]["constraints"]["stop_loss"] == 0.05
    assert experiment["idea"]["hypothesis"] == "Trends last."


def test_a_portfolio_with_fixed_parameters_is_read(claude, research):
    logic = {"rank_by": "returns(close, n)", "filter": "", "top": 1, "rebalance": "weekly"}
    fixed = [{"name": "n", "default": 20.0, "range": None, "step": None}]
    claude.script("designer", design(logic=logic, parameters=fixed, features=[], constraints=[]))
    assert research().json["experiment"]["training_result"]["parameters"] == {"n": 20}


def test_a_safe_correction_is_made_and_shown_without_another_call(claude, research):
    claude.script("designer", design("rsi(clsoe, window) < 35"))
    outcome = research()
    assert outcome.json["experiment"]["strategy"]["logic"]["entry"] == "rsi(close, window) < 35"
    assert "Corrected logic.entry: clsoe -> close" in outcome.err
    assert len(claude.asked("designer")) == 1


FAULTS = {
    "logic.entry: .*'sentiment'": design("sentiment > 0 and stochastic(3) > 1"),
    "logic.entry: .*never": design("close > close"),
    "features: 'a' is defined 2 times": design(features=[{"name": "a", "formula": "1"}] * 2),
    "parameters: each entry must be an object": design(parameters=[14]),
    "Unknown key 'fee_bps'": design(fee_bps=0),
    "'logic' is missing": {"name": "half"},
    "no symbol 'AAPL'": design(symbols=["AAPL"]),
    "the grid has 2,999 points": design(
        parameters=[{"name": "window", "default": 5, "range": [2, 3_000], "step": 1}]
    ),
    "need 3,499 1d bars": design("close > sma(close, 3500)"),
    "__import__": design("__import__('os').getpid() > 0"),
}


def test_each_fault_is_sent_back_in_its_own_words(claude, research, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_LLM_REPAIRS", str(len(FAULTS)))
    claude.script("designer", *FAULTS.values(), design())
    assert research().json["status"] == "completed"
    repairs = claude.asked("designer")[1:]
    for fault, repair in zip(FAULTS, repairs, strict=True):
        assert re.search(fault, errors_in(repair))
    assert "stochastic" in errors_in(repairs[0])


def test_a_design_that_ignores_the_brief_is_sent_back(claude, research):
    both = 'rsi(close, window) < 35 and timeframe("1w", close > sma(close, 4))'
    claude.script("designer", design(), design(both, symbols=["SPX"]))
    context = research("Trade SPX on 1d and 1w bars.").json["experiment"]["context"]
    errors = errors_in(claude.asked("designer")[1])
    assert "asks for SPX, but the design trades COMP, SPX" in errors
    assert "asks for 1d, 1w bars, but the design reads 1d" in errors
    assert (context["symbols"], context["timeframes"]) == (["SPX"], ["1d", "1w"])


@pytest.mark.parametrize("brief", ["Trade AAPL.", "Use 5m bars."])
def test_a_brief_that_the_data_cannot_meet_costs_no_call(claude, research, brief):
    assert (research(brief).code, claude.requests) == (1, [])


def test_a_repeat_is_sent_back_and_nothing_stands_in_for_a_failed_designer(claude, research, cli):
    research()
    claude.script("designer", design("rsi(close,window)<35.0", name="renamed"))
    outcome = research()
    assert (outcome.code, outcome.json["experiment"]) == (1, None)
    assert "has already been run" in outcome.json["error"]
    assert len(cli("experiments", "list", "--json").json) == 1
    with open_store(read_settings()) as store:
        assert len(store.spending.find()) == 2 + 4


def test_fields_are_picked_first_and_the_design_is_held_to_them(server, research, with_ratios):
    picks = {"fields": ["earnings_yield"]}, {"idea": "Cheap is good.", "fields": ["PE", "close"]}
    server.script("field_picker", *picks)
    server.script("designer", design("pb < 10"), design("pe < 10"))
    outcome = research("--data", with_ratios, model=server.model)
    assert outcome.json["experiment"]["strategy"]["logic"]["entry"] == "pe < 10"
    assert "Corrected PE -> pe" in outcome.err
    (menu, repick), (writing, rewriting) = server.asked("field_picker"), server.asked("designer")
    assert ("`pe`" in menu.message, "`pb`" in menu.message) == (True, True)
    assert "no field 'earnings_yield'" in errors_in(repick)
    assert ("`pe`" in writing.message, "`pb`" in writing.message) == (True, False)
    assert "Cheap is good." in writing.message
    assert "The design reads pb" in errors_in(rewriting)


def test_a_stray_column_is_offered_without_a_call_to_pick_it(claude, research, tmp_path):
    table = walk(("AAA",), 600).assign(minutes=lambda bars: bars["volume"] % 5)
    table.to_csv(tmp_path / "bars.csv", index=False)
    claude.script("designer", design("minutes > 2"))
    assert research("--data", tmp_path / "bars.csv").code == 0
    assert [request.agent for request in claude.requests] == ["designer", "assessor"]


def test_prompts_depend_on_no_id_time_path_or_holdout_price(
    claude, research, tmp_path, monkeypatch
):
    table, prompts = walk(("AAA", "BBB"), 600), []
    for name, factor in (("first", 1), ("second", 1.5)):
        sealed = table["time"] >= table["time"].iloc[500]
        table.loc[sealed, ["open", "high", "low", "close"]] *= factor
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / name))
        claude.requests.clear()
        claude.script("designer", design(), design(symbols=["NOPE"]), design("close > open"))
        for _ in range(2):
            assert research("Buy dips.", "--data", tmp_path / f"{name}.csv").code == 0
        prompts.append([request.text for request in claude.requests])
    assert prompts[0] == prompts[1]
    assert len({request.instruction for request in claude.asked("designer")}) == 1


def test_a_campaign_shows_each_design_the_others_of_its_round_and_stops_at_its_budget(claude, cli):
    claude.script("designer", *(design(f"rsi(close, window) < {30 + n}") for n in range(8)))
    arguments = ("--model", "sonnet", "--cycles", 8, "--json")
    claude.script("assessor", Reply(json.dumps(ASSESSMENT), output=8_000))
    cli("campaign", *arguments, "--budget", 0.5)
    pending = [r.message.partition("# Being tested now")[2] for r in claude.asked("designer")]
    assert any(f"rsi(close, window) < {29 + n}" in shown for n, shown in enumerate(pending))
    assert len(claude.asked("assessor")) == 5
    with open_store(read_settings()) as store:
        assert store.usage_of({}).cost_usd <= 0.5


def test_a_campaign_shows_its_retries_and_loses_no_cycle_to_an_outage(claude, cli):
    claude.script("assessor", Status(529))
    failed = cli("campaign", "--model", "sonnet", "--cycles", 1, "--json")
    assert (failed.code, failed.err.count("--resume")) == (1, 1)
    assert "Trying again" in failed.err
    resumed = cli("campaign", "--resume", failed.json["id"], "--assessor-model", "search", "--json")
    assert (len(resumed.json["experiments"]), len(claude.asked("designer"))) == (1, 1)


def test_a_design_may_use_the_groups_that_its_prompt_lists(claude, research):
    logic = {
        "rank_by": "group_rank(returns(close, window), sector)",
        "top": 2,
        "rebalance": "weekly",
    }
    claude.script("designer", design(logic=logic, features=[], constraints=[]))
    experiment = research("--data", "simulated").json["experiment"]
    assert experiment["strategy"]["logic"]["rank_by"] == logic["rank_by"]
    (request,) = claude.asked("designer")
    assert "- `sector`: " in request.message


def test_a_design_may_hold_weights_with_a_volatility_target(claude, research):
    unused = dict.fromkeys(["rank_by", "top", "bottom", "keep_within"], "")
    logic = {"weight": "sign(returns(close, 250))", "rebalance": "monthly", **unused}
    sizing = [{"name": "volatility_target", "value": "10%"}, {"name": "max_leverage", "value": "2"}]
    claude.script("designer", design(logic=logic, portfolio=sizing, parameters=[], features=[]))
    strategy = research().json["experiment"]["strategy"]
    assert strategy["logic"]["weight"] == logic["weight"]
    assert strategy["portfolio"]["volatility_target"] == 0.1
