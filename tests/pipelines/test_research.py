import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

import alphasieve
from alphasieve.agents.assessor import RuleAssessor
from alphasieve.agents.trainer import Trainer
from alphasieve.schemas.errors import BacktestError, DataError, LlmError, TrainingDataError, explain
from alphasieve.schemas.remedies import for_chat
from tests.markets import walk
from tests.studies import CROSSOVER, converse, prices, saved, stored, substance


def authors(lines):
    return [author for author, _ in lines]


async def test_a_cycle_runs_every_step_and_stores_its_experiment(tmp_path):
    lines, error, state = await converse(tmp_path, "RSI on SPX and COMP")
    assert error is None
    assert authors(lines) == [
        "research", "search_designer", "load", "train", "training_gate", "backtest",
        "backtest_gate", "rule_assessor", "store", "alphasieve",
    ]  # fmt: skip
    [experiment], [operation] = stored("experiments"), stored("operations")
    assert (experiment.status, operation.state) == ("completed", "completed")
    assert (experiment.source, experiment.assessment.source) == ("search", "rules")
    assert experiment.context.brief == "RSI on SPX and COMP"
    assert experiment.idea.words_used == ("RSI", "SPX and COMP")
    assert experiment.id in lines[-1][1]
    assert state[f"training_{experiment.id}"]["result"]["test_accuracy"] > 0
    json.dumps(state, allow_nan=False)
    assert stored("checkpoints") == []


async def test_a_training_rejection_is_assessed_and_stored_with_no_backtest(tmp_path):
    lines, error, _ = await converse(
        tmp_path, {"strategy": CROSSOVER, "gates": {"min_accuracy": 0.9}}
    )
    [experiment] = stored("experiments")
    assert error is None
    assert "backtest" not in authors(lines)
    assert experiment.status == "gate_rejected_training"
    accuracy = experiment.training_result.test_accuracy
    assert experiment.gate_rejection_reason == f"accuracy_too_low ({accuracy:.1%} < 90.0%)"
    assert experiment.backtest_result is None
    assert experiment.assessment.verdict == "rejected"
    assert "accuracy_too_low" in experiment.assessment.observations[0]


async def test_a_backtest_rejection_is_stored_with_both_results(tmp_path):
    _, error, _ = await converse(tmp_path, {"strategy": CROSSOVER, "gates": {"min_win_rate": 0.9}})
    [experiment] = stored("experiments")
    assert error is None
    assert experiment.status == "gate_rejected_backtest"
    assert experiment.gate_rejection_reason.startswith("win_rate_too_low (")
    assert experiment.training_result.test_accuracy > 0
    assert experiment.backtest_result.total_trades > 0


@pytest.mark.parametrize(
    ("request_", "kind", "words"),
    [
        ({"data": "nowhere.csv"}, DataError, "no dataset, file or folder"),
        ({"brief": "RSI on TSLA"}, DataError, "names TSLA.*It has COMP, SPX"),
        ({"brief": "RSI on 5m bars"}, DataError, "cannot be built from the data's 1d"),
        (
            {"strategy": CROSSOVER | {"constraints": {"stop_loss": "close / 0"}}},
            BacktestError,
            "none became a trade",
        ),
        (
            {
                "strategy": CROSSOVER
                | {"model": {"inputs": ["close * 0"]}, "logic": {"entry": "prediction > 0"}}
            },
            TrainingDataError,
            "close \\* 0",
        ),
    ],
)
async def test_an_error_is_visible_and_stores_no_experiment(tmp_path, request_, kind, words):
    lines, error, _ = await converse(tmp_path, request_)
    with pytest.raises(kind, match=words):
        raise error
    [operation] = stored("operations")
    assert lines[-1] == ("alphasieve", f"Failed: {explain(error, for_chat)}")
    assert (operation.state, operation.error) == ("failed", explain(error))
    assert stored("experiments") == []


def test_a_failure_exits_with_one_and_shows_no_traceback(cli, tmp_path):
    outcome = cli("research", "--data", prices(tmp_path, walk(bars=30)), "--json")
    assert outcome.code == 1
    assert (outcome.json["status"], outcome.json["experiment"]) == ("failed", None)
    assert "needs at least 100" in outcome.json["error"]
    assert "needs at least 100" in outcome.err
    assert "Traceback" not in outcome.err
    assert cli("operations", "list", "--json").json[0]["error_type"] == "TrainingDataError"
    assert stored("seals") == []


def test_a_strategy_that_never_signals_is_a_rejection_unless_gates_are_bypassed(cli, tmp_path):
    file = saved(tmp_path, {"name": "never", "logic": {"entry": "rsi(close, 14) > 100"}})
    rejected = cli("research", "--strategy", file, "--json")
    assert (rejected.code, rejected.json["status"]) == (0, "gate_rejected")
    assert rejected.json["experiment"]["gate_rejection_reason"].startswith("no_signals")
    bypassed = cli("research", "--strategy", file, "--bypass-gates", "--json").json
    assert bypassed["status"] == "completed"
    assert bypassed["experiment"]["backtest_result"]["sharpe"] is None


def test_gates_come_from_a_file_and_a_wrong_key_is_bad_usage(cli, tmp_path):
    gates = tmp_path / "gates.yaml"
    gates.write_text("min_accuracy: 0.95\r\n", encoding="utf-16")
    assert cli("research", "--gates", gates, "--json").json["status"] == "gate_rejected"
    gates.write_text("min_acuracy: 0.95")
    outcome = cli("research", "--gates", gates)
    assert outcome.code == 2
    assert "gates.min_acuracy" in outcome.err


@pytest.mark.parametrize("brief", ["{rsi} {{ 7 * 7 }} {% raw %}", "use {state.x} and [bold]RSI"])
async def test_braces_in_a_brief_are_plain_text(tmp_path, brief):
    _, error, _ = await converse(tmp_path, json.dumps({"task": "research", "brief": brief}))
    assert error is None
    assert stored("experiments")[0].context.brief == brief


async def test_a_broken_json_request_is_not_taken_for_a_brief(tmp_path):
    lines, error, _ = await converse(tmp_path, '{"task": "research", "brief": ')
    assert "not valid JSON" in str(error)
    assert authors(lines) == ["alphasieve"]


async def test_the_same_data_seed_and_history_give_the_same_and_the_next_run_differs(
    tmp_path, monkeypatch
):
    runs = []
    for home in ("one", "two"):
        monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / home))
        runs.append([(await alphasieve.start_research(seed=5)).experiment for _ in range(2)])
    assert list(map(substance, runs[0])) == list(map(substance, runs[1]))
    assert runs[0][0].meaning != runs[0][1].meaning


async def test_training_sees_the_training_window_alone(tmp_path, monkeypatch):
    table, other = walk(bars=500), walk(bars=500, seed=1)
    results = []
    for number, data in enumerate([table, table.where(table.index.to_series() < 300, other)]):
        monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / str(number)))
        results.append((await alphasieve.start_research(data=data, strategy=CROSSOVER)).experiment)
    one, two = (experiment.training_result for experiment in results)
    assert (one.parameters, one.metrics) == (two.parameters, two.metrics)
    assert results[0].backtest_result != results[1].backtest_result


async def test_a_model_trains_on_symbols_of_different_lengths_and_two_timeframes(home):
    table = walk(["AAA", "BBB"], 900)
    table = table[(table["symbol"] == "AAA") | (table["time"] > "2015-09")]
    strategy = {
        "name": "learned",
        "model": {"kind": "mlp", "inputs": ["rsi(close, 5)", 'timeframe("1w", returns(close, 2))']},
        "logic": {"entry": "zscore(prediction, 20) > 0"},
    }
    experiment = (await alphasieve.start_research(data=table, strategy=strategy)).experiment
    assert experiment.context.timeframes == ("1d", "1w")
    assert 0.6 < experiment.training_result.test_loss < 0.8
    assert experiment.backtest_result.total_trades > 0
    # It was fitted to the training window, so only validation counts as evidence.
    assert experiment.research_edge == experiment.validation_edge
    assert (home / "files" / experiment.weights).read_bytes()[8:9] == b"{"


def test_a_resumed_cycle_repeats_no_training(cli, monkeypatch):
    def refuse(*_):
        raise LlmError("The assessor is down.")

    with monkeypatch.context() as broken:
        broken.setattr(RuleAssessor, "work", refuse)
        failed = cli("research", "--json").json
    assert stored("experiments") == []
    monkeypatch.setattr(Trainer, "work", refuse)
    for _ in range(2):
        resumed = cli("research", "--resume", failed["operation_id"], "--json").json
        assert resumed["status"] == "completed"
    assert len(stored("experiments")) == len(stored("operations")) == 1


async def test_a_cancelled_run_is_marked_interrupted():
    async def begun():
        while not stored("experiments"):  # noqa: ASYNC110, RUF100
            await asyncio.sleep(0.02)

    running = asyncio.create_task(alphasieve.run_campaign())
    await asyncio.wait_for(begun(), 300)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert [operation.state for operation in stored("operations")] == ["interrupted"]


def test_adk_run_outlives_a_failure_and_prints_a_summary(tmp_path):
    adk = Path(sys.executable).with_name("adk")
    sessions = f"--session_service_uri=sqlite:///{tmp_path}/sessions.db"
    package = Path(alphasieve.__file__).parent
    done = subprocess.run(
        [adk, "run", sessions, "--artifact_service_uri=memory://", package],
        input="RSI on TSLA\nRSI on SPX\nexit\n",
        capture_output=True, text=True, cwd=tmp_path, check=False,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    assert "Nothing was run. The brief names TSLA" in done.stdout
    assert f"Stored as experiment {stored('experiments')[0].id}" in done.stdout


ALL_PAIRS = ("EURUSD", "GBPUSD", "USDJPY")


@pytest.mark.parametrize(
    ("brief", "symbols", "timeframes", "has_model"),
    [
        (
            "Design a simple RSI strategy for EURUSD 1h. Single indicator only.",
            ("EURUSD",),
            ("1h",),
            False,
        ),
        ("Train on EURUSD, GBPUSD, USDJPY. Use RSI indicator.", ALL_PAIRS, ("5m",), True),
        (
            "Use both 1h and 5m timeframes for EURUSD. RSI on both.",
            ("EURUSD",),
            ("5m", "1h"),
            False,
        ),
        (
            "Train on EURUSD, GBPUSD and USDJPY with both 1h and 5m timeframes.",
            ALL_PAIRS,
            ("5m", "1h"),
            True,
        ),
    ],
)
async def test_a_brief_on_real_fx_gets_what_it_asks_for(
    shared, brief, symbols, timeframes, has_model
):
    result = await alphasieve.start_research(brief, data=shared / "market/fx_histdata/5m.parquet")
    experiment = result.experiment
    assert result.status == "completed"
    assert (experiment.context.symbols, experiment.context.timeframes) == (symbols, timeframes)
    assert (experiment.strategy.model is not None) == has_model
    assert experiment.training_result.test_accuracy > 0
    assert experiment.backtest_result.total_trades > 0
    if "RSI" in brief:
        strategy = experiment.strategy
        readings = (
            strategy.model.inputs
            if has_model
            else [text for name, text in strategy.features.items() if not name.startswith("go_")]
        )
        assert all("rsi(close" in reading for reading in readings)
