"""Attachments, paths and datasets, and the factors and audits that are asked for with them."""

import numpy as np
import pandas as pd

from tests.markets import walk
from tests.studies import CROSSOVER, converse, prices, said, saved, stored


def datasets():
    return [e.context.dataset for e in sorted(stored("experiments"), key=lambda e: e.timestamp)]


async def test_a_path_or_a_name_becomes_the_data_and_stays(tmp_path, cli):
    file = prices(tmp_path, walk(["AAA"], 400), "my prices.csv")
    cli("data", "add", prices(tmp_path, walk(["BBB"], 400, seed=1)), "--name", "mine")
    assert "Symbols: AAA" in await said(tmp_path, f"RSI dips on {file}, long only")
    assert "Symbols: BBB" in await said(tmp_path, "what is in mine?")
    await said(tmp_path, "breakouts")
    await said(tmp_path, "MACD on mine")
    assert datasets() == [str(file), str(file), "mine"]
    _, error, _ = await converse(tmp_path, "RSI dips on gone.csv")
    assert "no file or folder called 'gone.csv'" in str(error)
    assert len(stored("operations")) == 3


async def test_an_attachment_stays_in_the_home_and_a_strategy_file_runs(tmp_path, home):
    export = walk(["AAA"], 400).drop(columns="symbol").to_csv(index=False).encode()
    answer = await said(tmp_path, "here is my data", files={"../../ACME.csv": export})
    assert "Symbols: ACME" in answer
    assert stored("operations") == []
    strategy = {"mine.yaml": saved(tmp_path, CROSSOVER).read_bytes()}
    await said(tmp_path, "run this", files=strategy)
    [kept] = home.glob("attachments/*/ACME.csv")
    assert (datasets(), stored("experiments")[0].source) == ([str(kept)], "user")
    assert "design a new strategy" in await said(tmp_path, "again, short only")


async def test_a_factor_in_words_counts_its_trials(tmp_path, cli):
    data = prices(tmp_path, walk(list("ABCDEF"), 200))
    answer = await said(tmp_path, f"measure the factor -returns(close, 5) on {data}")
    [report] = cli("factor", "-returns(close, 5)", "--data", data, "--json").json
    assert f"| {report['horizons'][0]['t_statistic']:.2f} |" in answer
    assert len(stored("ledger")) == 3
    assert "No factor has been mined" in await said(tmp_path, "which factors were mined?")


async def test_an_audit_in_words_weighs_the_variants_that_were_tried(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.01, 750)
    days = pd.bdate_range("2020-01-01", periods=750)
    returns = pd.DataFrame({"date": days, "return": noise - noise.mean() + 0.001})
    files = {"returns.csv": returns.to_csv(index=False).encode()}
    assert "Audit: credible" in await said(tmp_path, "is this luck?", files=files)
    assert "Audit: not credible" in await said(tmp_path, "audit it, I tried 500", files=files)
    assert stored("operations") == []
