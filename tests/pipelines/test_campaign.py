import asyncio
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import alphasieve
from alphasieve.agents.trainer import Trainer
from alphasieve.pipelines.rounds import next_round
from alphasieve.schemas.errors import TrainingError
from alphasieve.tools.scenarios.trading import TradingEngine
from tests.markets import walk
from tests.studies import converse, prices, reverting, stored, substance

RULES = "no models"
REVERSALS = "mean reversion"


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Moves to another empty home."""
    return lambda name: monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / name))


def substances(result):
    return [substance(experiment) for experiment in result.experiments]


def test_rounds_cover_every_cycle_once():
    for wanted in (1, 7, 120, 2_000):
        cycles = []
        while len(cycles) < wanted:
            cycles += next_round(len(cycles), wanted)
        assert cycles == list(range(1, wanted + 1))


def test_a_planted_edge_is_confirmed_and_explained(cli, tmp_path):
    outcome = cli(
        "campaign", REVERSALS, "--data", prices(tmp_path, reverting()), "--cycles", 16, "--json"
    )
    result = outcome.json
    assert (outcome.code, result["verdict"]) == (0, "confirmed")
    assert [e["cycle"] for e in result["experiments"]] == list(range(1, 17))
    assert result["trials"] == sum(
        e["training_result"]["trials"]["count"] for e in result["experiments"]
    )
    assert len({e["meaning"] for e in result["experiments"]}) == 16
    holdout, evidence = result["holdout"], result["evidence"]
    assert (holdout["opening"], holdout["level"]) == (1, 0.025)
    assert holdout["p_value"] < 0.025
    assert holdout["start"] == result["scenario"]["split"]["holdout_start"]
    assert evidence["credible"]
    assert evidence["deflated_sharpe"] <= evidence["probabilistic_sharpe"]
    assert evidence["stress"]["doubled_costs"]["total_return"] < evidence["total_return"]
    assert (
        evidence["intervals"]["alpha"][0]
        < evidence["edge"]["alpha"]
        < evidence["intervals"]["alpha"][1]
    )
    assert [year["year"] for year in evidence["years"]] == [2015, 2016, 2017, 2018, 2019]
    assert "can show an alpha Sharpe of about" in outcome.err
    assert "is confirmed" in result["explanation"]

    children = [e for e in result["experiments"] if e["parent_id"]]
    assert children
    assert {e["parent_id"] for e in children} <= {e["id"] for e in result["experiments"]}
    statuses = {hypothesis.status for hypothesis in stored("hypotheses")}
    assert {"untested", "validated", "refuted"} <= statuses


async def test_noise_finds_nothing_and_leaves_the_seal_shut(tmp_path):
    data = str(prices(tmp_path, walk(["AAA", "BBB"], 1_000)))
    lines, error, state = await converse(tmp_path, {"task": "campaign", "data": data, "cycles": 8})
    assert error is None
    assert "Verdict: nothing found" in lines[-1][1]
    assert "does not mean that nothing is there" in lines[-1][1]
    assert [text for author, text in lines if author == "leaderboard"][-1].startswith("8 of 8")
    assert stored("seals")[0].openings == ()
    assert [key for key, value in state.items() if value] == ["operation_latest"]


async def test_workers_and_the_holdouts_prices_change_nothing_before_the_opening(fresh):
    """The edge stops at the seal in one market, and goes on in the other."""
    outcomes = []
    for until, workers in ((None, 1), (1_200, 4)):
        fresh(str(until))
        options = {"data": reverting(until=until), "cycles": 10, "workers": workers}
        outcomes.append([await alphasieve.run_campaign(REVERSALS, **options) for _ in range(2)])
    (lasting, after_success), (fading, after_failure) = outcomes
    assert (lasting.verdict, fading.verdict) == ("confirmed", "not_confirmed")
    assert substances(lasting) == substances(fading)
    assert lasting.evidence == fading.evidence
    # Nor does the next campaign know how the opening went.
    assert substances(after_success) == substances(after_failure)
    assert not {e.meaning for e in lasting.experiments} & {
        e.meaning for e in after_success.experiments
    }
    assert after_success.trials > lasting.trials
    assert (after_success.holdout.opening, after_success.holdout.level) == (2, 0.05 / 6)


async def test_a_killed_campaign_resumes_to_the_same_result(tmp_path, fresh, cli):
    data = prices(tmp_path, reverting())
    command = [Path(sys.executable).with_name("alphasieve"), "campaign", REVERSALS]
    with subprocess.Popen(
        [*command, "--data", data, "--cycles", "19"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        while len(stored("experiments")) < 7 and process.poll() is None:
            time.sleep(0.01)  # noqa: ASYNC251, RUF100
        assert [entry.state for entry in alphasieve.list_campaigns()] == ["running"]
        os.kill(process.pid, signal.SIGKILL)
    [operation], before = stored("operations"), stored("experiments")
    assert cli("operations", "list", "--json").json[0]["state"] == "interrupted"
    assert "interrupted" in cli("campaigns", "list").out
    assert f"campaign --resume {operation.id}" in cli("campaigns", "show", operation.id).out

    resumed = await alphasieve.run_campaign(resume=operation.id)
    assert all(experiment in resumed.experiments for experiment in before)
    again = await alphasieve.run_campaign(resume=operation.id)
    assert (again.holdout, len(stored("seals")[0].openings)) == (resumed.holdout, 1)

    fresh("uninterrupted")
    whole = await alphasieve.run_campaign(REVERSALS, data=data, cycles=19)
    assert substances(resumed) == substances(whole)
    assert (resumed.trials, resumed.evidence) == (whole.trials, whole.evidence)


def failing_on(monkeypatch, cycles):
    work = Trainer.work

    def sometimes(self, state):
        if self.context.cycle in cycles:
            raise TrainingError("The loss is not finite.")
        return work(self, state)

    monkeypatch.setattr(Trainer, "work", sometimes)


async def test_a_failed_cycle_does_not_end_the_campaign_and_is_not_designed_again(monkeypatch):
    failing_on(monkeypatch, {1, 5})
    result = await alphasieve.run_campaign(RULES, cycles=8)
    assert result.status == "completed"
    assert [e.cycle for e in result.experiments] == [2, 3, 4, 6, 7, 8]
    assert [(f.cycle, f.error) for f in result.failures] == [
        (c, "The loss is not finite.") for c in (1, 5)
    ]
    assert not {f.design.meaning for f in result.failures} & {e.meaning for e in result.experiments}


def broken_off(cli, monkeypatch, first):
    with monkeypatch.context() as broken:
        failing_on(broken, range(first, 99))
        outcome = cli("campaign", RULES, "--cycles", 12, "--seed", 1, "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["verdict"]) == (1, "failed", None)
    assert "cycles failed. The latest: The loss is not finite." in outcome.err
    assert len(outcome.json["experiments"]) == first - 1
    return "campaign", "--resume", outcome.json["id"], "--json"


def test_repeated_failures_end_it_and_a_resume_runs_those_cycles_again(cli, monkeypatch):
    resumed = cli(*broken_off(cli, monkeypatch, 6), "--cycles", 9).json
    assert (resumed["status"], resumed["failures"]) == ("completed", [])
    assert [e["cycle"] for e in resumed["experiments"]] == list(range(1, 10))
    assert len({e["meaning"] for e in resumed["experiments"]}) == 9


def test_a_resume_honours_or_refuses_each_option(cli, monkeypatch):
    resume = broken_off(cli, monkeypatch, 3)
    [before] = stored("operations")
    for options, words in (
        (["--seed", 2, "--fee-bps", 1], "Its --fee-bps and --seed cannot change"),
        (["another brief"], "Its brief cannot change"),
        (["--cycles", 1], "Give --cycles 2 or more"),
    ):
        refused = cli(*resume, *options)
        assert (refused.code, words in refused.err) == (2, True)
    assert stored("operations") == [before]
    ended = cli(*resume, RULES, "--seed", 1, "--cycles", 2).json
    assert (ended["verdict"], len(ended["experiments"])) == ("nothing_found", 2)
    assert "too late to change its --cycles" in cli(*resume, "--cycles", 5).err
    assert cli(*resume, "--cycles", 2, "--workers", 1).code == 0


def test_a_run_that_stopped_after_its_opening_announces_the_same_one(cli, monkeypatch, tmp_path):
    def broken(*_):
        raise TrainingError("Out of memory.")

    with monkeypatch.context() as patch:
        patch.setattr(TradingEngine, "test", broken)
        data = prices(tmp_path, reverting())
        first = cli("campaign", REVERSALS, "--data", data, "--cycles", 6, "--json")
    resumed = cli("campaign", "--resume", first.json["id"], "--json")
    assert "to test at 2.5%" in first.err
    assert "to test at 2.5%" in resumed.err
    assert resumed.json["holdout"]["level"] == 0.025


async def test_a_time_limit_ends_it_with_a_verdict():
    result = await alphasieve.run_campaign(minutes=1e-9)
    assert (result.ended_by, len(result.experiments), result.verdict) == (
        "time",
        1,
        "nothing_found",
    )


async def test_changed_data_cannot_be_resumed(tmp_path):
    first = await alphasieve.run_campaign(data=prices(tmp_path, walk()), cycles=1)
    prices(tmp_path, walk(seed=1))
    assert "cannot be resumed" in (await alphasieve.run_campaign(resume=first.id)).error


def test_calibrate_counts_both_kinds_of_error_and_leaves_the_ledger_alone(cli):
    sizes = ["--markets", 1, "--planted", 1, "--years", 3, "--cycles", 2, "--workers", 1]
    result = cli("calibrate", *sizes, "--mirages", 1, "--json").json
    assert [run["edge"] for run in result["runs"]] == [None, "bar_reversal", None]
    assert (result["runs"][2]["mirage"], result["runs"][2]["failed_checks"]) == (
        "bounce",
        ["spread"],
    )
    assert (result["mirage_confirmation_rate"], result["miss_rate_beside_a_mirage"]) == (0, None)
    assert (result["false_confirmation_rate"], result["miss_rate"]) == (0, 1)
    assert stored("ledger") == []


async def test_the_default_number_of_cycles_is_settled_before_a_resume_can_change_the_model():
    first = await alphasieve.run_campaign(minutes=1e-9)
    assert [operation.request["cycles"] for operation in stored("operations")] == [120]
    assert len(first.experiments) == 1


async def test_no_step_outlives_a_cancelled_run(monkeypatch):
    begun, ended = threading.Event(), threading.Event()

    def slow(self, state):
        begun.set()
        try:
            while True:
                self.context.progress(0, 1)
                time.sleep(0.01)
        finally:
            time.sleep(0.2)
            ended.set()

    monkeypatch.setattr(Trainer, "work", slow)
    run = asyncio.create_task(alphasieve.run_campaign(RULES, cycles=1))
    await asyncio.to_thread(begun.wait, 60)
    run.cancel()
    await asyncio.wait([run])
    assert ended.is_set()
    assert stored("operations")[0].state == "interrupted"
