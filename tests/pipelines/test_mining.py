"""Campaigns that mine: what they find, what they count, and that nothing else changes it."""

import asyncio
import json
from datetime import UTC, datetime

import numpy as np
import pytest
from distributed import LocalCluster

import alphasieve
from alphasieve.agents import miner
from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.seal import LedgerEntry, Trials
from alphasieve.tools.evidence.rivals import trials_from
from alphasieve.tools.factors import mining
from alphasieve.tools.search import book_search
from alphasieve.tools.simulation import MarketSpec, simulate
from tests.loopback import serving
from tests.loopback.replies import ASSESSMENT
from tests.markets import market_of, walk
from tests.studies import prices, stored, substance

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SYMBOLS = [f"S{number:02}" for number in range(30)]
HIDDEN = "change(rating, 20)"


@pytest.fixture(autouse=True)
def _short_mining(monkeypatch):
    monkeypatch.setattr(mining, "GENERATION", 64)
    for module in (miner, book_search):
        monkeypatch.setattr(module, "GENERATIONS", 2)


def rated(symbols=SYMBOLS, pull=0.0003):
    """Prices that follow the last month's change in a rating, whose level says nothing."""
    table = walk(symbols, bars=1_300)
    table["rating"] = np.random.default_rng(1).standard_normal(len(table))
    table["rating"] = table.groupby("symbol")["rating"].cumsum()
    news = table.groupby("symbol")["rating"].diff(20).groupby(table["symbol"]).shift().fillna(0)
    after = np.exp((pull * news).groupby(table["symbol"]).cumsum())
    before = after.groupby(table["symbol"]).shift(fill_value=1)
    table["open"], table["close"] = table["open"] * before, table["close"] * after
    ends = table[["open", "close"]]
    return table.assign(high=ends.max(axis=1) * 1.002, low=ends.min(axis=1) * 0.998)


def campaign(data, **options):
    result = asyncio.run(alphasieve.run_campaign(data=data, **options))
    assert (result.error, result.failures) == (None, ())
    return result


def test_a_mined_book_is_confirmed_and_runs_anywhere(cli, tmp_path, monkeypatch):
    data = prices(tmp_path, rated())
    result = campaign(data, cycles=2)
    champion = next(e for e in result.experiments if e.id == result.champion)
    assert result.verdict == "confirmed"
    assert result.holdout.metrics.exposure > 0.9
    best = cli("factors", "--data", data, "--json").json[0]
    assert "rating" in best["formula"]
    assert champion.strategy.features[best["name"]] == best["formula"]
    # The formulas raise the bar on the training window, and not on the bars after it.
    assert result.trials > 200
    assert result.evidence.validation_trials.count == 2
    assert result.evidence.edge == champion.validation_edge
    assert result.evidence.t_needed < 2
    assert cli("signals", result.id, "--json").code == 0
    assert cli("report", result.id, "--out", tmp_path / "page.html").code == 0
    page = (tmp_path / "page.html").read_text()
    assert "judged on the validation window alone" in page
    row = page.partition(f"<b>{best['name']}</b>")[2].partition("</tr>")[0]
    assert f"<td>{best['gain']:.2f}</td>" in row
    later = campaign(data, cycles=1, seed=1)
    [stage] = [stage for stage in stored("mining") if stage.operation_id == later.id]
    assert stage.pool.mined[0].name == best["name"]
    file = tmp_path / "book.yaml"
    file.write_text(cli("experiments", "export", result.id).out)
    monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / "elsewhere"))
    assert cli("backtest", file, "--data", data, "--json").json["metrics"]["alpha_sharpe"] > 2


def test_threads_a_break_and_later_bars_change_nothing_that_is_mined(tmp_path, monkeypatch):
    table = rated()
    whole = campaign(table, cycles=1, workers=1)
    pool = stored("mining")[0].pool
    assert pool.mined

    monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / "broken"))
    generation = mining.Miner.next_generation

    def breaking(self, pool):
        if pool.generation:
            raise StoreError("The disk is full.")
        return generation(self, pool)

    with monkeypatch.context() as patch:
        patch.setattr(mining.Miner, "next_generation", breaking)
        broken = asyncio.run(alphasieve.run_campaign(data=table, cycles=1, workers=3))
    resumed = campaign(table, resume=broken.id)
    assert list(map(substance, resumed.experiments)) == list(map(substance, whole.experiments))
    assert resumed.trials == whole.trials

    monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / "changed"))
    later = table["time"] >= whole.scenario.split.validation_start.replace(tzinfo=None)
    table.loc[later, ["open", "high", "low", "close", "rating"]] *= 1.2
    campaign(table, cycles=1)
    assert stored("mining")[0].pool == pool


def test_a_cluster_mines_the_same_factors(tmp_path, monkeypatch):
    campaign(rated(), cycles=1)
    pool = stored("mining")[0].pool
    monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / "remote"))
    with LocalCluster(
        n_workers=2, threads_per_worker=1, processes=False, protocol="tcp://", host="127.0.0.1",
        dashboard_address="127.0.0.1:0", local_directory=str(tmp_path),
    ) as workers:  # fmt: skip
        campaign(rated(), cycles=1, scheduler=workers.scheduler_address)
    assert stored("mining")[0].pool == pool


def test_a_default_campaign_ends_once_a_book_stands_out(monkeypatch):
    monkeypatch.setattr("alphasieve.services.operations.MIN_CYCLES", 2)
    result = campaign(rated())
    assert (result.ended_by, len(result.experiments)) == ("evidence", 2)


def test_effort_moves_to_rules_where_books_find_nothing():
    result = campaign(rated(pull=0), cycles=12)
    books = [experiment.strategy.is_book for experiment in result.experiments]
    assert books[0]
    assert not all(books)
    assert result.verdict == "nothing_found"


def test_a_book_without_mined_factors_is_judged_on_all_its_years(monkeypatch):
    monkeypatch.setattr(book_search, "_HISTORY_TURN", 1)
    market = simulate(MarketSpec(seed=2, years=10, symbols=30, edge="many_factors", strength=4))
    result = campaign(market, cycles=2, validation_start="2022-07-01", holdout_start="2023-01-01")
    mined, unmined = result.experiments
    assert mined.validation_edge.t_statistic < 1.9
    assert (result.champion, result.verdict) == (unmined.id, "confirmed")
    assert "sma(open / lag(close, 1) - 1, 60)" in unmined.strategy.features.values()
    assert not any(name.startswith("mined_") for name in unmined.strategy.features)
    # Its years include those that the miner scored on, so all those formulas raise its bar.
    assert result.evidence.validation_trials is None
    assert result.evidence.edge.t_statistic > result.evidence.t_needed > 3.2


def test_trees_get_alpha158_and_a_hedge_of_size_is_never_dropped(monkeypatch):
    opening = ("factors", "combination", *["construction"] * 5)
    monkeypatch.setattr(book_search, "_OPENING", opening)
    result = campaign(rated().assign(total_shares=1e6), cycles=7)
    books = [experiment.strategy for experiment in result.experiments]
    assert books[1].model.kind == "trees"
    assert books[1].features["alpha158_kmid"] == "(close - open) / open"
    assert all("rank(market_value)" in book.features["book_score"] for book in books)


def test_futures_are_timed_by_one_pooled_model():
    result = campaign(market_of(rated(SYMBOLS[:10]), venue="futures"), cycles=1)
    assert result.experiments[0].strategy.model.label.kind == "scaled_return"
    assert result.verdict == "confirmed"
    assert 0.07 < result.holdout.metrics.volatility < 0.14


@pytest.mark.parametrize(("symbols", "brief"), [(SYMBOLS[:20], None), (SYMBOLS, "RSI")])
def test_a_small_universe_or_another_wish_keeps_the_rule_search(symbols, brief):
    assert not campaign(rated(symbols), brief=brief, cycles=1).experiments[0].strategy.is_mined
    assert not stored("mining")


def test_a_language_model_proposes_factors_and_hears_what_they_added(monkeypatch):
    def reply(*formulas):
        factors = [{"hypothesis": "Ratings lead prices.", "formula": f} for f in formulas]
        return json.dumps({"factors": factors})

    monkeypatch.setattr(book_search, "_OPENING", ("factors", "factors"))
    with serving("claude", monkeypatch) as server:
        server.script("assessor", ASSESSMENT)
        server.script("designer", {})
        server.script(
            "factor_proposer",
            reply("close + volume"),
            reply(HIDDEN, "-returns(close, 5)", "close"),
            reply("skew(volume, 20)"),
        )
        asyncio.run(alphasieve.run_campaign(data=rated(), cycles=2, model="sonnet"))
        _, repair, second = server.asked("factor_proposer")
    assert "different units" in repair.message
    for said in ("Admitted.", "the pool already has it", "the level of a price"):
        assert said in second.message
    [factor] = [factor for factor in stored("factors") if factor.formula == HIDDEN]
    assert (factor.hypothesis, "sonnet" in factor.source) == ("Ratings lead prices.", True)


def test_only_trials_that_saw_a_window_count_on_it():
    def entry(count, year=None, later=0):
        until = year and datetime(year, 1, 1, tzinfo=UTC)
        trials = Trials(count=count, independent=count / 2)
        names = {"id": "a", "seal": "s", "command": "c", "strategy_name": "n"}
        return LedgerEntry(at=start, trials=trials, until=until, later=later, **names)

    start = datetime(2015, 1, 1, tzinfo=UTC)
    ledger = [entry(10_000, 2015), entry(300, 2015, later=1), entry(40), entry(8, 2016)]
    assert trials_from(start, ledger) == Trials(count=49, independent=25)
