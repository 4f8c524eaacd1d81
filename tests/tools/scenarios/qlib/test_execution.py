import json
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest

from alphasieve.schemas.errors import BacktestError, StoppedError
from alphasieve.tools.backtest import costs_for
from alphasieve.tools.scenarios.qlib.engine import job_of
from alphasieve.tools.scenarios.qlib.qrun import find_qrun, run_job
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of, walk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TABLE = walk(("AAA", "BBB", "CCC", "DDD", "EEE", "FFF"), 700)
LOGIC = {"rank_by": "$close / Ref($close, n)", "top": 2, "rebalance": "weekly"}
STRATEGY = {"name": "momentum", "logic": LOGIC}
STRATEGY["parameters"] = {"n": {"default": 10, "range": [5, 15], "step": 5}}


def on(environment):
    return "--engine", "qlib", "--engine-env", environment.path


def last_day(workspace):
    return (workspace / "data" / "calendars" / "day.txt").read_text().split()[-1]


def test_a_cycle_gives_the_native_result_and_qlibs_figures(research, stand_in, cli):
    # A symbol that is listed during validation has nothing to train on.
    table = TABLE[(TABLE.symbol != "FFF") | (TABLE.time > "2016-10-01")]
    ours = research(table, STRATEGY).json["experiment"]
    theirs = research(table, STRATEGY, *on(stand_in)).json["experiment"]
    assert theirs["backtest_result"] == pytest.approx(ours["backtest_result"], rel=1e-3, abs=1e-5)
    assert theirs["score"] == pytest.approx(ours["score"], abs=1e-4)
    assert theirs["figures"] == {
        "ic": 0.03, "icir": 0.2, "rank_ic": 0.04, "rank_icir": None,
        "excess_return": 0.1, "information_ratio": 1.5, "excess_drawdown": 0.25,
    }  # fmt: skip
    assert len(cli("experiments", "list", "--json").json) == 2


def files_of(workspace):
    files = [path for path in workspace.rglob("*") if path.is_file()]
    return {f.relative_to(workspace): f.read_bytes() for f in files if f.name != "process.json"}


def test_no_byte_of_a_workspace_depends_on_sealed_bars(research, stand_in, monkeypatch, tmp_path):
    split = research(TABLE, STRATEGY, *on(stand_in)).json["experiment"]["context"]["split"]
    sealed = TABLE.time >= split["holdout_start"][:10]
    other = pd.concat([TABLE[~sealed], walk(sorted({*TABLE.symbol}), 700, seed=9)[sealed]])
    monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / "another"))
    assert research(other, STRATEGY, *on(stand_in)).code == 0
    workspaces = stand_in.workspaces
    assert len(workspaces) == 4
    assert [*map(files_of, workspaces[:2])] == [*map(files_of, workspaces[2:])]
    assert {*map(last_day, workspaces)} == {f"{TABLE.time[~sealed].max():%Y-%m-%d}"}


def test_no_text_and_no_secret_reaches_qlib(research, stand_in, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "CANARY")
    table = TABLE.assign(symbol=TABLE.symbol + "{{CANARY}}", CANARY=TABLE.close)
    strategy = STRATEGY | {"name": "{{ CANARY }}", "logic": LOGIC | {"filter": "$CANARY > 0"}}
    assert research(table, strategy, *on(stand_in)).code == 0
    for workspace in stand_in.workspaces:
        for path in workspace.rglob("*"):
            assert "canary" not in str(path.relative_to(workspace)).lower()
            assert path.is_dir() or b"CANARY" not in path.read_bytes()
        process = json.loads((workspace / "process.json").read_text())
        assert process["MLFLOW_DISABLE_TELEMETRY"] == process["DO_NOT_TRACK"] == "true"
        assert not Path(process["cwd"]).exists()


def test_a_campaign_searches_what_qlib_can_run(cli, stand_in, tmp_path):
    TABLE.to_parquet(tmp_path / "bars.parquet")
    data = "--data", tmp_path / "bars.parquet"
    campaign = cli("campaign", *data, "--cycles", 4, *on(stand_in), "--json").json
    assert len(campaign["experiments"]) == 4
    assert all(e["strategy"]["logic"]["rank_by"] for e in campaign["experiments"])
    assert campaign["trials"] >= 4
    assert (campaign["verdict"], campaign["holdout"]) == ("nothing_found", None)
    assert max(map(last_day, stand_in.workspaces)) < "2017-03-01"


def test_an_opening_runs_the_holdout_once_on_qlib(research, stand_in):
    result = research(TABLE, STRATEGY, *on(stand_in), command=["confirm"]).json
    assert result["verdict"] == "not_confirmed"
    assert result["holdout"]["metrics"]["total_trades"] > 10
    *before, opened = map(last_day, stand_in.workspaces)
    assert max(before) < result["holdout"]["start"][:10] < opened


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("no Rank IC", "without recording the metric 'Rank IC'"),
        ("empty IC", "the metric 'IC' as ''"),
        ("no account", "without writing its account"),
        ("short", "days, not"),
        ("nan equity", "[3, 'equity']"),
        ("crash", "No module named 'qlib'"),
    ],
)
def test_a_broken_run_is_an_error_and_no_experiment(research, stand_in, cli, fault, said):
    stand_in.fail(fault)
    outcome = research(TABLE, STRATEGY, *on(stand_in))
    assert (outcome.code, outcome.json["status"]) == (1, "failed")
    assert said in outcome.json["error"]
    assert cli("experiments", "list", "--json").json == []


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"logic": {"entry": "close > sma(close, n)"}}, "has entries and exits"),
        ({"logic": LOGIC | {"bottom": 2}}, "sells short"),
        ({"timeframe": "1w"}, "trades 1w bars"),
    ],
)
def test_what_qlib_cannot_trade_is_refused_before_it_runs(research, stand_in, change, said):
    assert said in research(TABLE, STRATEGY | change, *on(stand_in)).json["error"]
    assert stand_in.workspaces == []


@pytest.mark.parametrize("options", [(), ("--engine-env", "nowhere")])
def test_an_environment_without_qlib_is_bad_usage(research, options):
    outcome = research(TABLE, STRATEGY, "--engine", "qlib", *options)
    assert outcome.code == 2
    assert "--engine-env" in outcome.err


def job(table=TABLE):
    market = market_of(table)
    return job_of(compile_strategy(STRATEGY, market), market, costs_for(market.venue), {"n": 5}, {})


def test_costs_that_qlib_cannot_charge_are_refused():
    with pytest.raises(BacktestError, match="slippage_bps"):
        job(TABLE.assign(spread=0.02))


def assert_ended(stand_in):
    command = ["ps", "-o", "stat=", "-p", (stand_in.path / "child").read_text()]
    for _ in range(100):
        if subprocess.run(command, capture_output=True, text=True).stdout.strip()[:1] in ("", "Z"):
            return
        time.sleep(0.05)
    pytest.fail("A process of qrun's is still running.")


def test_the_time_limit_ends_the_whole_group(stand_in):
    def wait_for_child(*_):
        while not (stand_in.path / "child").exists():
            time.sleep(0.05)

    stand_in.fail("hang")
    with pytest.raises(BacktestError, match=r"time limit of 0\.5 seconds"):
        run_job(job(), find_qrun(stand_in.path), 0.5, wait_for_child)
    assert_ended(stand_in)


def test_so_does_being_stopped(stand_in):
    def stop(*_):
        if (child := stand_in.path / "child").exists() and child.read_text():
            raise StoppedError

    stand_in.fail("hang")
    with pytest.raises(StoppedError):
        run_job(job(), find_qrun(stand_in.path), 50, stop)
    assert_ended(stand_in)


def test_and_so_does_finishing(stand_in):
    stand_in.fail("orphan")
    assert run_job(job(), find_qrun(stand_in.path / "bin" / "qrun"), 50).metrics.total_trades
    assert_ended(stand_in)
