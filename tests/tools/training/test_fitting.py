import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import numpy as np
import pytest
from safetensors.numpy import load, save

from alphasieve.schemas.errors import StoppedError, StoreError, TrainingDataError, UsageError
from alphasieve.tools.datasets.sources import open_market
from alphasieve.tools.strategy import compile_strategy, load_strategy
from alphasieve.tools.training.fitting import fit_model, predict, walk_forward
from alphasieve.tools.training.trained import TrainedModel
from tests.markets import market_of, walk

LN2 = math.log(2)
LATE = datetime(2018, 3, 26, 12, tzinfo=UTC)  # 160 bars before the end of 1,000
KINDS = ["linear", "mlp", "gru"]
LABELS = [
    {"kind": "forward_return"},
    {"kind": "forward_return", "cross_sectional": True},
    {"kind": "triple_barrier"},
    {"kind": "zigzag"},
]


def planted(edge=lambda clue: 0 * clue, symbols=("AAA", "BBB", "CCC"), bars=900, **options):
    """`edge(clue)` is added, in deviations, to the move between the next two opens."""
    table = walk(symbols, bars, **options)
    table["clue"] = np.random.default_rng(1).standard_normal(len(table))
    by_symbol = table.groupby("symbol")["clue"]
    drift = by_symbol.transform(lambda clue: edge(clue).shift(2).fillna(0).cumsum())
    table[["open", "high", "low", "close"]] *= np.exp(0.01 * drift.to_numpy())[:, None]
    return table


def boundary_of(table, share=0.7):
    times = table.time.drop_duplicates().sort_values()
    row = int(len(times) * share)
    return row, times.iloc[row].replace(hour=12, tzinfo=UTC).to_pydatetime()


def strategy_on(market, **block):
    model = {"inputs": ["clue", "returns(close, 1)"], "label": {"horizon": 1}} | block
    config = {"name": "test", "model": model, "logic": {"entry": "prediction > 0"}}
    return compile_strategy(load_strategy(config), market)


def fit(table, seed=0, boundary=None, **block):
    market = market_of(table)
    start = boundary or boundary_of(table)[1]
    return fit_model(strategy_on(market, **block), market, start, seed=seed)


def walked(table, **block):
    market = market_of(table)
    return walk_forward(strategy_on(market, **block), market, seed=0)


def other_future(table, row):
    """Other prices and clues from a row on, and one symbol gone."""
    later = table.time >= np.unique(table.time)[row]
    changed, rng = table.copy(), np.random.default_rng(9)
    changed.loc[later, ["open", "high", "low", "close"]] *= rng.uniform(0.97, 1.1, (later.sum(), 1))
    changed.loc[later, "clue"] = rng.normal(5, 9, later.sum())
    return changed[~(later & (table.symbol == "CCC"))]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_learns_a_planted_signal(kind):
    table = planted(lambda clue: clue)
    result = fit(table, kind=kind)
    report = result.report
    assert report.test_accuracy > 0.68
    assert report.hit_rate > 0.68
    assert report.test_loss < 0.58
    assert report.final_loss < 0.85 * report.initial_loss
    assert report.baselines.uninformed.loss == LN2
    assert np.corrcoef(result.predictions[20:, 0], table.clue[20:900])[0, 1] > 0.9
    assert np.nanmax(np.abs(result.predictions)) <= 1


@pytest.mark.parametrize(
    ("kind", "label"),
    [("linear", LABELS[0]), ("mlp", LABELS[0]), ("gru", LABELS[1]), ("mlp", LABELS[2])],
)
def test_noise_is_not_learned_and_scores_ln_2_whatever_the_label(kind, label):
    report = fit(planted(), kind=kind, label=label | {"horizon": 2}).report
    assert report.test_loss == pytest.approx(LN2, abs=0.012)
    assert report.hit_rate == pytest.approx(0.5, abs=0.06)


def test_zigzag_accuracy_on_noise_is_no_edge_and_the_hit_rate_says_so():
    report = fit(planted(bars=2_000), inputs=["returns(close, 1)"], label=LABELS[3]).report
    assert report.test_accuracy > 0.55
    assert report.hit_rate == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("kind", ["triple_barrier", "zigzag"])
def test_a_planted_signal_is_learned_through_other_labels(kind):
    table = planted(lambda clue: 2 * clue)
    assert fit(table, inputs=["clue"], label={"kind": kind, "horizon": 2}).report.hit_rate > 0.65


def test_an_mlp_and_fuzzy_inputs_see_a_bend_that_the_linear_baseline_cannot():
    table = planted(lambda clue: 2 * (clue.abs() - 0.8))
    report = fit(table).report
    assert report.test_loss < 0.6 < 0.68 < report.baselines.linear.loss
    memberships = ["triangular(clue, -2, 0, 2)", "trapezoid(clue, 0, 2, 8, 9)", "clue < -1"]
    assert fit(table, kind="linear", inputs=memberships).report.test_loss < 0.6


def test_a_gru_remembers_its_own_symbols_earlier_bars():
    table = planted(lambda clue: 2 * clue.shift(3), holes=0.2)
    report = fit(table, kind="gru", inputs=["clue"], lookback=5).report
    assert report.test_loss < 0.5 < 0.68 < report.baselines.linear.loss


def test_a_cross_sectional_model_reports_its_rank_ic():
    table = planted(lambda clue: 0.5 * clue, symbols=list("ABCDEFGHIJ"), bars=400)
    report = fit(table, label={"horizon": 1, "cross_sectional": True}).report
    assert 0.3 < report.rank_ic < 0.5
    assert report.baselines.linear.rank_ic == pytest.approx(report.rank_ic, abs=0.03)
    assert report.baselines.uninformed.rank_ic is None


def test_labels_are_purged_at_the_tail_and_at_both_boundaries():
    report = fit(planted(symbols=["AAA"], bars=1_000), inputs=["clue"], label={"horizon": 9}).report
    assert report.training_rows + report.tail_rows == 700 - 2 * 10
    assert report.validation_rows == 300 - 10


@pytest.mark.parametrize(("kind", "label"), list(zip([*KINDS, "mlp"], LABELS, strict=True)))
def test_the_validation_window_has_no_say_in_the_model(kind, label):
    table = planted(holes=0.1)
    row, start = boundary_of(table)
    block = {"kind": kind, "label": label, "epochs": 3, "boundary": start}
    first, second = fit(table, **block), fit(other_future(table, row), **block)
    assert first.model.to_bytes() == second.model.to_bytes()
    assert first.report.test_loss != second.report.test_loss
    np.testing.assert_array_equal(first.predictions[:row], second.predictions[:row])


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("refit_every", [None, 200])
def test_walking_forward_the_future_changes_nothing_before_it(label, refit_every):
    table = planted(holes=0.1)
    block = {"label": label, "epochs": 2, "refit_every": refit_every}
    whole = walked(table, **block)
    first_fit = np.flatnonzero(np.isfinite(whole).any(1))[0]
    assert first_fit == 251
    np.testing.assert_array_equal(whole[:660], walked(other_future(table, 660), **block)[:660])
    shorter = table[table.time < np.unique(table.time)[660]]
    np.testing.assert_array_equal(whole[:660], walked(shorter, **block))


def test_a_walk_forward_waits_for_enough_labels():
    predictions = walked(planted(symbols=["AAA"]), inputs=["clue"], label={"horizon": 150})
    assert np.isnan(predictions[:562]).all()
    assert np.isfinite(predictions[562:]).all()


def test_refits_follow_a_signal_that_appears_in_the_validation_window():
    table = planted(lambda clue: 2 * clue * (np.arange(len(clue)) > 400))
    row, start = boundary_of(table, 0.45)
    block = {"boundary": start, "epochs": 5}
    once, refitted = fit(table, **block), fit(table, refit_every=100, **block)
    assert (once.report.fits, refitted.report.fits) == (1, 6)
    assert refitted.report.test_loss < 0.65 < 0.68 < once.report.test_loss
    assert refitted.report.baselines.linear.loss < 0.68
    assert np.isnan(refitted.predictions[: row - 100]).all()
    np.testing.assert_array_equal(once.predictions[row:][:100], refitted.predictions[row:][:100])
    changed = fit(other_future(table, row + 200), refit_every=100, **block)
    np.testing.assert_array_equal(
        changed.predictions[: row + 200], refitted.predictions[: row + 200]
    )


@pytest.mark.parametrize("block", [{"kind": "gru"}, {"refit_every": 200}])
def test_a_stored_model_repeats_its_predictions_and_carries_on_into_later_data(block):
    table = planted(lambda clue: clue, bars=1_200)
    research = table[table.time < table.time.iloc[900]]
    result = fit(research, epochs=5, **block)
    later = market_of(table)
    model = TrainedModel.from_bytes(result.model.to_bytes())
    predictions = predict(model, strategy_on(later, **block), later)
    np.testing.assert_array_equal(predictions[:900], result.predictions)
    assert np.corrcoef(predictions[900:, 0], table.clue[900:1_200])[0, 1] > 0.8


def test_symbols_with_different_dates_train_on_two_timeframes():
    table = planted(lambda clue: clue, bars=2_400, freq="5min")
    place = table.groupby("symbol").cumcount()
    table = table[
        ~((table.symbol == "BBB") & (place < 900) | (table.symbol == "CCC") & (place >= 700))
    ]
    market = market_of(table, "5m")
    strategy = strategy_on(market, inputs=["clue", 'timeframe("1h", returns(close, 2))'])
    result = fit_model(strategy, market, datetime(2015, 1, 11, tzinfo=UTC), seed=0)
    assert result.report.test_accuracy > 0.68
    # Three hourly closes come first, and the third shows on the 36th bar.
    assert np.isfinite(result.predictions).sum(0).tolist() == [2_400 - 35, 1_500 - 35, 700 - 35]
    np.testing.assert_array_equal(predict(result.model, strategy, market), result.predictions)


def test_a_seed_decides_the_result_whatever_runs_beside_it():
    table, jobs = planted(), [(kind, seed) for kind in ("mlp", "gru") for seed in (0, -1)]

    def run(job):
        result = fit(table, kind=job[0], seed=job[1], epochs=3)
        return result.model.to_bytes(), result.predictions.tobytes(), result.report

    alone = [run(job) for job in jobs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, jobs)) == alone
    assert len(set(alone)) == len(jobs)


def test_progress_rises_to_the_end_and_can_stop_the_work():
    table, seen = planted(), []
    market, start = market_of(table), boundary_of(table)[1]
    fit_model(strategy_on(market), market, start, seed=0, progress=lambda d, t: seen.append(d / t))
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)

    def stop_in_training(done, total):
        if done / total > 0.1:
            raise StoppedError

    endless = strategy_on(market, epochs=200, patience=200, hidden=[256] * 4, seeds=8)
    with pytest.raises(StoppedError):
        fit_model(endless, market, start, seed=0, progress=stop_in_training)


@pytest.mark.parametrize(
    ("bars", "block", "message"),
    [
        (90, {}, r"leaves 4\d rows to fit.*only 62 bars\. Use a longer history"),
        (900, {"inputs": ["clue", "sma(close, 600)"]}, r"'sma\(close, 600\)', is defined on 31\."),
        (900, {"inputs": ["clue / (close - close)"]}, "0 rows to fit.*is defined on 0"),
        (900, {"inputs": ["clue", "close > 0"]}, "'close > 0' is 1 on all 630 training rows"),
        (900, {"label": {"horizon": 600}}, r"label \(horizon 600\).*Lower its horizon"),
        (900, {"label": {"kind": "zigzag", "threshold": 0.9}}, "zigzag label.*or threshold"),
        (900, {"label": {"threshold": 0.5}}, r"flat on all \d+ training rows.*Lower the label's"),
        (900, {"label": {"cross_sectional": True}}, "trade two or more symbols"),
        (
            1_000,
            {"label": {"horizon": 150}, "inputs": ["clue"], "boundary": LATE},
            "validation window leaves 9 rows",
        ),
        (900, {"refit_every": 2}, "refits over 900 bars, and the limit is 100. Raise it to 10"),
    ],
)
def test_unusable_data_says_what_is_short_and_the_fix(bars, block, message):
    with pytest.raises(TrainingDataError, match=message):
        fit(planted(symbols=["AAA"], bars=bars), **block)


@pytest.mark.parametrize(("year", "window"), [(1990, "training"), (2050, "validation")])
def test_a_boundary_outside_the_data_is_an_empty_window(year, window):
    with pytest.raises(TrainingDataError, match=f"The {window} window leaves 0 rows.*only 0 bars"):
        fit(planted(), boundary=datetime(year, 1, 1, tzinfo=UTC))


def test_a_walk_forward_with_nothing_to_predict_is_an_error():
    with pytest.raises(TrainingDataError, match="cover only 199 bars"):
        walked(planted(bars=200))
    with pytest.raises(TrainingDataError, match=r"sma\(close, 999\)"):
        walked(planted(), inputs=["sma(close, 999)"])


def test_a_model_refuses_other_inputs_and_other_formats():
    table = planted()
    market, model = market_of(table), fit(table, epochs=1).model
    with pytest.raises(UsageError, match=r"trained on \['clue', 'returns\(close, 1\)'\] on 1d"):
        predict(model, strategy_on(market, inputs=["clue", "returns(close, 2)"]), market)
    for damaged in (b"", model.to_bytes()[:-9], save({"other": np.zeros(1)})):
        with pytest.raises(StoreError, match="not an Alphasieve model"):
            TrainedModel.from_bytes(damaged)
    newer = np.frombuffer(json.dumps({"version": 3}).encode(), np.uint8)
    with pytest.raises(StoreError, match="format 3"):
        TrainedModel.from_bytes(save(load(model.to_bytes()) | {"header": newer}))


def test_importing_the_package_leaves_torch_alone():
    check = "import sys, alphasieve.tools.training.fitting; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_on_real_prices_a_model_stays_near_the_uninformed_loss(shared, home):
    market = open_market(shared / "market/fx_histdata/1h.parquet", home)
    inputs = ["rsi(close, 14)", 'timeframe("4h", rsi(close, 14))']
    strategy = strategy_on(market, inputs=inputs, label={"horizon": 12})
    report = fit_model(strategy, market, datetime(2019, 6, 1, tzinfo=UTC), seed=0).report
    assert report.validation_rows > 10_000
    assert report.test_loss == pytest.approx(LN2, abs=0.01)
    assert 0.45 < report.test_accuracy < 0.56
