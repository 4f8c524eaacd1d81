import json
import math
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.linear_model import Ridge

from alphasieve.schemas.errors import TrainingDataError
from alphasieve.schemas.model import LabelSpec
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.training import ridge
from alphasieve.tools.training.fitting import predict
from alphasieve.tools.training.labels import values_to_regress
from alphasieve.tools.training.normalization import centred_ranks, z_scores
from alphasieve.tools.training.trained import TrainedModel
from tests.markets import market_of
from tests.tools.training.test_fitting import (
    boundary_of,
    fit,
    other_future,
    planted,
    strategy_on,
    walked,
)

SYMBOLS = ["AAA", "BBB", "CCC", *"DEFGHIJ"]
RANKS = {"label": {"kind": "rank", "horizon": 1}, "normalize": "rank"}
FEW_TREES = {"kind": "trees", "trees": {"rounds": 20}}


def wide(table, name):
    return table.pivot(index="time", columns="symbol", values=name)


def before(table, row):
    return table[table.time < np.unique(table.time)[row]]


@pytest.mark.parametrize(
    ("kind", "label", "normalize"),
    [
        ("ridge", "return", "none"),
        ("ridge", "forward_return", "zscore"),
        ("trees", "rank", "rank"),
        ("trees", "scaled_return", "none"),
        ("mlp", "zscore", "zscore"),
        ("gru", "return", "none"),
        ("ensemble", "rank", "rank"),
    ],
)
def test_each_regression_learns_a_planted_signal_and_names_its_source(kind, label, normalize):
    table = planted(lambda clue: clue, SYMBOLS, bars=400)
    report = fit(table, kind=kind, label={"kind": label, "horizon": 1}, normalize=normalize).report
    assert report.rank_ic > 0.5
    assert report.test_accuracy > 0.67
    assert report.test_loss < 0.55
    assert report.final_loss < 0.8 * report.initial_loss
    assert report.baselines.uninformed.loss == pytest.approx(math.log(2))
    first, second = report.contributions
    assert first.input == "clue"
    assert first.share > 0.8
    assert first.share + second.share == pytest.approx(1)


@pytest.mark.parametrize("kind", ["ridge", "trees"])
def test_noise_is_not_learned(kind):
    report = fit(planted(symbols=SYMBOLS), kind=kind, **RANKS).report
    assert report.test_loss == pytest.approx(math.log(2), abs=0.005)
    assert report.test_accuracy == pytest.approx(0.5, abs=0.03)


def test_ridge_equals_scikit_learns_at_every_refit(monkeypatch):
    monkeypatch.setattr(ridge, "_RUN_ROWS", 700)
    table = planted(lambda clue: clue, SYMBOLS, bars=600)
    block = {"inputs": ["clue", "volume"], "ridge": {"penalty": 0.5}, "refit_every": 100}
    found = walked(table, kind="ridge", normalize="rank", label={"kind": "return"}, **block)
    ranks = [(2 * wide(table, name).rank(axis=1) - 11) / 10 for name in block["inputs"]]
    inputs, opens = np.stack(ranks, 2), wide(table, "open")
    labels = (opens.shift(-6) / opens.shift(-1) - 1).to_numpy()
    for stop in (250, 350, 450, 550):
        x, y = inputs[: stop - 6].reshape(-1, 2), labels[: stop - 6].ravel()
        line = Ridge(alpha=0.5 * len(x)).fit(x / x.std(0), y)
        expected = line.predict(inputs[stop : stop + 100].reshape(-1, 2) / x.std(0))
        np.testing.assert_allclose(found[stop : stop + 100].ravel(), expected, atol=1e-7)


def test_trees_see_a_bend_and_an_ensemble_is_the_mean_of_its_kinds():
    table = planted(lambda clue: 2 * (clue.abs() - 0.8))
    label = {"kind": "return", "horizon": 1}
    kinds = ["ridge", "trees", "mlp"]
    alone = {kind: fit(table, kind=kind, label=label, missing="fill") for kind in kinds}
    assert alone["trees"].report.test_loss < 0.45 < 0.68 < alone["ridge"].report.test_loss
    together = fit(table, kind="ensemble", kinds=kinds, label=label)
    mean = np.mean([one.predictions for one in alone.values()], 0)
    np.testing.assert_allclose(together.predictions, mean)
    losses = {score.kind: score.loss for score in together.report.parts}
    assert losses == {kind: one.report.test_loss for kind, one in alone.items()}


def test_a_value_runs_from_the_next_open_and_keeps_a_symbol_that_stops_trading():
    table = planted(symbols=["AAA", "BBB"], bars=12)
    opens, closes = (wide(table, name).to_numpy() for name in ("open", "close"))
    market = market_of(table.drop([3, *range(12 + 6, 24)]))
    found = values_to_regress(LabelSpec(kind="return", horizon=3), market.panel(DAILY, SYMBOLS[:2]))
    assert found[0, 0] == pytest.approx(opens[4, 0] / opens[1, 0] - 1)
    assert found[2, 0] == pytest.approx(opens[6, 0] / opens[4, 0] - 1)  # filled a bar late
    assert found[3, 1] == pytest.approx(closes[5, 1] / opens[4, 1] - 1)  # at its last close
    assert np.isnan([found[3, 0], *found[8:, 0], *found[5:, 1]]).all()


def test_a_value_does_not_start_at_an_open_that_stood_at_the_limit():
    opens = np.array([10, 10, 11, 12.1, 12.5, 12.6, 12.7, 12.8])
    days = pd.bdate_range("2015-01-05", periods=8)
    prices = dict.fromkeys(["open", "high", "low", "close"], opens)
    market = market_of(pd.DataFrame({"symbol": "SH600000", "time": days, **prices}), venue="china")
    found = values_to_regress(
        LabelSpec(kind="return", horizon=3), market.panel(DAILY, ["SH600000"])
    )
    assert found[1, 0] == pytest.approx(12.6 / 12.5 - 1)


def test_values_are_put_on_one_scale_on_each_bar():
    values = np.array([[5, 1, np.nan, 5, 9], [7, 7, 7, 7, 7], [np.nan, 2, *[np.nan] * 3]])
    np.testing.assert_allclose(centred_ranks(values)[0], [0, -0.75, np.nan, 0, 0.75])
    np.testing.assert_allclose(z_scores(values)[0], np.array([0, -1, np.nan, 0, 1]) * 2**0.5)
    for normalize in (centred_ranks, z_scores):
        assert not normalize(values)[1].any()
        assert np.isnan(normalize(values)[2]).all()


@pytest.mark.parametrize("normalize", ["rank", "zscore"])
def test_symbols_outside_the_universe_have_no_say(normalize):
    table = planted(lambda clue: clue, SYMBOLS, bars=400)
    table["in_universe"] = (table.symbol != "J") * 1.0
    block = RANKS | {"kind": "ridge", "normalize": normalize}
    whole = fit(table, **block).predictions
    assert np.isnan(whole[:, -1]).all()
    np.testing.assert_array_equal(
        whole[:, :-1], fit(table[table.symbol != "J"], **block).predictions
    )


@pytest.mark.parametrize(
    "block", [{"kind": "ridge"}, {"kind": "ridge", **RANKS}, FEW_TREES, {"missing": "fill"}]
)
def test_a_missing_input_counts_as_average(block):
    table = planted(lambda clue: clue, SYMBOLS, bars=400)
    table["sparse"] = table.volume.where(table.symbol < "D")
    result = fit(table, inputs=["clue", "sparse", "sma(close, 50)"], **block)
    assert result.report.rank_ic > 0.5
    assert np.isfinite(result.predictions).sum(0).tolist() == [400] * 3 + [351] * 7
    coverage = {one.input: one.coverage for one in result.report.contributions}
    assert (coverage["clue"], coverage["sparse"]) == (1, 0.3)
    dropped = fit(table, inputs=["clue", "sparse"], **block | {"missing": "drop"})
    assert np.isfinite(dropped.predictions).sum(0).tolist() == [400] * 3 + [0] * 7


@pytest.mark.parametrize(
    "block",
    [
        {"kind": "ridge", "label": {"kind": "scaled_return", "cross_sectional": True}},
        {"kind": "ridge", "label": {"kind": "zigzag"}},
        {"kind": "ensemble", "label": {"kind": "zscore", "horizon": 20}, "normalize": "zscore"},
    ],
)
def test_walking_forward_the_future_changes_nothing_before_it(block):
    table, block = planted(lambda clue: clue, holes=0.1), block | {"refit_every": 200}
    whole = walked(table, **block)
    assert np.isfinite(whole[640:660]).any()
    for row in (652, 660):
        np.testing.assert_array_equal(whole[:row], walked(other_future(table, row), **block)[:row])
        np.testing.assert_array_equal(whole[:row], walked(before(table, row), **block))


@pytest.mark.parametrize("block", [{"kind": "ridge"}, FEW_TREES, {"kind": "mlp", "epochs": 3}])
def test_a_stored_regression_goes_on_refitting_as_research_would_have(block):
    table = planted(lambda clue: 2 * clue * (np.arange(len(clue)) > 500), bars=1_000)
    block = block | {"label": {"kind": "return", "horizon": 1}, "refit_every": 150}
    start = boundary_of(table, 0.4)[1]
    stored = fit(before(table, 500), seed=3, boundary=start, **block).model.to_bytes()
    model, market = TrainedModel.from_bytes(stored), market_of(table)
    assert model.to_bytes() == stored
    found = predict(model, strategy_on(market, **block), market)
    np.testing.assert_array_equal(found, fit(table, seed=3, boundary=start, **block).predictions)
    assert np.corrcoef(found[850:, 0], table.clue[850:1_000])[0, 1] > 0.8
    recent = market_of(table[table.time > table.time[300]])
    with pytest.raises(TrainingDataError, match="began on 2015-01-05, but this data begins on"):
        predict(model, strategy_on(recent, **block), recent)


@pytest.mark.parametrize(
    ("symbols", "block", "message"),
    [
        (1, {"normalize": "rank"}, "trades only one. Remove it"),
        (1, {"label": {"kind": "rank"}}, "trade two or more symbols"),
        (3, {"inputs": ["clue", "month()"], **RANKS}, r"'month\(\)' is the same for every symbol"),
        (3, {"inputs": ["clue", "sma(close, 999)"]}, "is undefined on all"),
    ],
)
def test_what_cannot_be_learned_from_is_named(symbols, block, message):
    with pytest.raises(TrainingDataError, match=message):
        fit(planted(symbols=SYMBOLS[:symbols]), kind="ridge", **block)


_THREADED = """
import sys, threadpoolctl, lightgbm
from alphasieve.tools.training import trees
from tests.tools.training.test_fitting import fit, planted
trees._THREADED_VALUES = 0
table, digests = planted(lambda clue: clue, list("ABCDEFGHIJ")), []
for threads, seed in ((1, 0), (3, 0), (1, 1)):
    with threadpoolctl.threadpool_limits(threads):
        digests.append(fit(table, seed, kind="ensemble", trees={"rounds": 10}).model.digest)
assert digests[0] == digests[1] != digests[2]
assert "torch" not in sys.modules
"""


def test_the_seed_decides_the_trees_whatever_the_threads_and_torch_stays_away():
    passive = os.environ | {"OMP_WAIT_POLICY": "passive"}
    subprocess.run([sys.executable, "-c", _THREADED], check=True, env=passive)


def test_a_combined_model_is_confirmed_reported_exported_and_signalled(cli, tmp_path):
    prices, file, page = tmp_path / "prices.csv", tmp_path / "s.yaml", tmp_path / "page.html"
    # An effect that is strong and soon gone would be refused as a look at the future.
    lasting = planted(lambda clue: clue.rolling(30).mean(), SYMBOLS, bars=1_500)
    lasting.to_csv(prices, index=False)
    model = {"kind": "ensemble", "inputs": ["hint", "returns(close, 1)"], "refit_every": 100}
    strategy = {
        "name": "combined",
        "features": {"hint": "-sma(clue, 30)"},
        "model": model | RANKS | {"trees": {"rounds": 10}},
        "logic": {"rank_by": "prediction", "top": 3, "rebalance": "daily"},
    }
    file.write_text(yaml.safe_dump(strategy))
    result = cli("confirm", file, "--data", prices, "--json").json
    assert result["verdict"] == "confirmed", result["explanation"]
    (experiment,) = result["experiments"]
    first = experiment["training_result"]["model"]["contributions"][0]
    assert first["input"] == "hint"
    assert first["coefficient"] < 0
    assert "It leans most on hint" in " ".join(experiment["assessment"]["observations"])
    assert cli("report", experiment["id"], "--out", page).code == 0
    assert "Its trees alone" in page.read_text()
    assert "What each input contributes" in page.read_text()
    assert len(cli("signals", experiment["id"], "--json").json["positions"]) == 3
    assert cli("experiments", "export", experiment["id"], "--out", tmp_path / "out.yaml").code == 0
    assert yaml.safe_load((tmp_path / "out.yaml").read_text())["model"] == strategy["model"]


@pytest.mark.parametrize(
    ("block", "said"),
    [
        ({"kind": "trees", "leaves": 7}, "It belongs under `trees`"),
        ({"kind": "ridge", "ridge": {"penalti": 1}}, "penalty"),
        ({"kind": "mlp"}, "can never fire"),
        ({"kind": "ridge", "label": {"kind": "zscore"}}, None),
    ],
)
def test_the_validator_knows_the_new_keys_and_ranges(cli, tmp_path, block, said):
    model = {"inputs": ["close"]} | block
    file = tmp_path / "s.json"
    file.write_text(json.dumps({"name": "s", "model": model, "logic": {"entry": "prediction > 1"}}))
    outcome = cli("validate", file)
    assert outcome.code == (said is not None)
    assert (said or "") in outcome.out + outcome.err
