import subprocess
import sys

import pytest

import alphasieve
from tests.markets import walk
from tests.studies import CROSSOVER, prices, saved


def test_backtest_sweep_and_the_api_agree(cli, tmp_path):
    file, costs = saved(tmp_path, CROSSOVER), ("--fee-bps", 3, "--slippage-bps", 1)
    single = cli("backtest", file, *costs, "--json").json
    swept = cli("sweep", file, *costs, "--json").json
    assert [row["parameters"] for row in swept] == [{"window": w} for w in range(5, 26, 5)]
    assert swept[1]["metrics"] == pytest.approx(single["metrics"])
    assert len(single["trades"]) == single["metrics"]["total_trades"]
    frame = alphasieve.sweep(file, "sample", fee_bps=3, slippage_bps=1)
    assert frame.set_index("window").loc[10, "sharpe"] == pytest.approx(single["metrics"]["sharpe"])
    result = alphasieve.backtest(CROSSOVER, "sample", 3, 1)
    assert result.equity.iloc[-1] - 1 == pytest.approx(single["metrics"]["total_return"])
    assert "US defaults" in cli("backtest", file).out
    assert "The best 5 of 5 points" in cli("sweep", file).out


def test_evaluate_gives_one_row_per_bar_and_null_where_undefined(cli, tmp_path):
    table = walk(["AAA", "BBB"], 20, holes=0.2)
    rows = cli("evaluate", "-lag(close, 1)", "--data", prices(tmp_path, table), "--json").json
    assert [(r["symbol"], r["time"]) for r in rows] == list(
        zip(table["symbol"], table["time"].dt.strftime("%Y-%m-%d"), strict=True)
    )
    assert rows[0]["value"] is None
    assert rows[1]["value"] == pytest.approx(-table["close"][0])
    assert {row["value"] for row in cli("evaluate", "close > open", "--json").json} == {0, 1}


def test_experiments_and_operations_are_listed_paged_and_shown(cli):
    made = [cli("research", "RSI \x1b[2J[bold]", "--json").json for _ in range(3)]
    ids = [result["experiment"]["id"] for result in reversed(made)]
    assert [e["id"] for e in cli("experiments", "list", "--json").json] == ids
    page = cli("experiments", "list", "--limit", 1, "--after", ids[0], "--json").json
    assert page == [made[1]["experiment"]]
    shown = cli("experiments", "show", ids[0]).out
    assert "RSI \N{REPLACEMENT CHARACTER}[2J[bold]" in shown
    assert "rsi(close, window)" in shown
    assert ids[0] in cli("operations", "show", made[-1]["operation_id"]).out
    assert "completed" in cli("operations", "list").out


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["experiments", "show", "nothing"], 1, "No experiment, campaign or watchlist has the id"),
        (["research", "--resume", "nothing"], 1, "None of the stored operations"),
        (["research", "--fee-bps", "inf"], 2, "fee_bps"),
        (["research", "--holdout-start", "soon"], 2, "holdout_start"),
        (["research", "x" * 20_000], 2, "at most 10000 characters"),
        (["campaign", "--cycles", "99999"], 2, "cycles"),
        (["backtest", "missing.yaml"], 1, "cannot be read"),
        (["evaluate", "close.real"], 1, "ttribute"),
        (["evaluate", "close", "--timeframe", "soon"], 2, "not a timeframe"),
    ],
)
def test_failures_name_their_cause(cli, arguments, code, words):
    outcome = cli(*arguments)
    assert outcome.code == code
    assert words in outcome.err
    assert "Traceback" not in outcome.err


def test_debug_raises(cli):
    with pytest.raises(alphasieve.NotFoundError):
        cli("experiments", "show", "nothing", "--debug")


def test_a_home_that_cannot_be_written_fails_with_json(cli, home):
    home.write_text("a file, not a folder")
    outcome = cli("research", "--json")
    assert (outcome.code, outcome.json["status"]) == (1, "failed")
    assert "ALPHASIEVE_HOME" in outcome.err


def test_every_public_name_exists():
    assert all(getattr(alphasieve, name).__name__ == name for name in alphasieve.__all__)


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], ["numpy", "pydantic"]),
        (["backtest", "FILE"], ["pandas", "torch", "google.adk", "pyarrow"]),
        (["research"], ["torch", "anthropic", "openai", "distributed"]),
    ],
)
def test_commands_import_only_what_they_need(tmp_path, arguments, heavy):
    arguments = [str(saved(tmp_path, CROSSOVER)) if a == "FILE" else a for a in arguments]
    program = (
        "import atexit, sys; from alphasieve.cli.app import main;"
        f"atexit.register(lambda: print([m for m in {heavy} if m in sys.modules]));"
        f"main({arguments})"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "[]"
