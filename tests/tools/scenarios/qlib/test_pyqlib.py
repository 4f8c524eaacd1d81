"""Against Qlib itself, when ALPHASIEVE_TEST_QLIB names an environment that has it."""

import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasieve
from alphasieve.tools.backtest import costs_for, run_backtest
from alphasieve.tools.scenarios.qlib.engine import job_of
from alphasieve.tools.scenarios.qlib.qrun import find_qrun, run_job
from alphasieve.tools.scenarios.qlib.workspace import write_folder
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of, walk
from tests.tools.formulas.test_qlib import BY_PANDAS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SYMBOLS = ("AAA", "BBB", "CCC", "DDD", "EEE", "FFF")
LOGIC = {"rank_by": "$close / Ref($close, 10)", "top": 2, "rebalance": "weekly"}
STRATEGY = {"name": "momentum", "logic": LOGIC}

FEATURES = """
import json, sys, qlib
from qlib.data import D
qlib.init(provider_uri=sys.argv[1], kernels=1)
print(D.features(["AAA"], json.loads(sys.argv[2])).astype(float).to_json(orient="values"))
"""


def test_a_real_cycle_agrees_with_our_engine(real, research):
    table = walk(SYMBOLS, 500, holes=0.03)
    ours = research(table, STRATEGY).json["experiment"]
    theirs = research(table, STRATEGY, "--engine", "qlib", "--engine-env", real).json["experiment"]
    assert theirs["status"] == "completed"
    assert theirs["backtest_result"] == pytest.approx(ours["backtest_result"], rel=1e-3, abs=1e-5)
    assert None not in theirs["figures"].values()


def test_a_price_limit_delays_a_purchase_and_a_delisting_frees_its_money(real):
    days = pd.bdate_range("2020-01-06", periods=20)
    prices = {"AAA": [10] * 5 + [11, 12] + [15] * 3, "BBB": [5] * 15 + [5.25] * 5}
    table = pd.concat(
        pd.DataFrame({"symbol": symbol, "time": days[: len(own)], "close": np.array(own, float)})
        for symbol, own in prices.items()
    )
    market = market_of(
        table.assign(open=table.close, high=table.close, low=table.close), venue="china"
    )
    logic = {"rank_by": "close", "top": 1, "rebalance": "weekly"}
    strategy = compile_strategy({"name": "x", "logic": logic}, market)
    costs = costs_for(market.venue, 0, 0)
    run = run_job(job_of(strategy, market, costs, {}, {}), find_qrun(real), 300)
    ours = run_backtest(strategy, market, costs)
    assert ours.metrics.total_return == pytest.approx(15 / 11 - 1)
    assert run.metrics.total_return == pytest.approx(15 / 12 - 1, rel=1e-5)
    assert run.metrics.total_trades == 2


def test_every_operator_agrees_once_its_window_is_full(real, tmp_path):
    table = walk(("AAA",), 200)
    fields = {name: table[[name]].to_numpy() for name in table.columns[2:]}
    write_folder(tmp_path / "data", table.time.to_numpy("datetime64[s]"), ["AAA"], fields)
    command = [real / "bin" / "python", "-c", FEATURES, tmp_path / "data", json.dumps([*BY_PANDAS])]
    quiet = os.environ | {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
    printed = subprocess.run(command, env=quiet, stdout=subprocess.PIPE, check=True).stdout
    theirs = np.array(json.loads(printed.splitlines()[-1]), float)
    ours = alphasieve.evaluate([*BY_PANDAS], tmp_path / "data")
    for column, (text, values) in enumerate(ours.items()):
        assert_allclose(values.AAA[20:], theirs[20:, column], rtol=1e-4, atol=1e-5, err_msg=text)
